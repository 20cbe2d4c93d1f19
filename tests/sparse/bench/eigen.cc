/* Eigen. Only the benchmark installs its headers, and lint must pass without them. */
#if __has_include(<Eigen/SparseCore>)
#include <Eigen/SparseCore>
#include <unsupported/Eigen/SparseExtra>

#include "contender.h"

namespace {

using Csr = Eigen::SparseMatrix<double, Eigen::RowMajor>;
using Csc = Eigen::SparseMatrix<double, Eigen::ColMajor>;
using Dense = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Csr a, b, result;
Csc transposed;
std::vector<Eigen::Triplet<double>> list;

Csr copy_csr(const Problem *problem, Matrix csr) {
  return Eigen::Map<const Csr>(problem->size, problem->size, csr.count, csr.rows, csr.columns, csr.values);
}

void prepare(const Problem *problem) {
  Eigen::setNbThreads(problem->threads);
  if (problem->operation == ASSEMBLE) {
    const Matrix &entries = problem->a;
    list.reserve(entries.count);
    for (int64_t at = 0; at < entries.count; at++)
      list.emplace_back(entries.rows[at], entries.columns[at], entries.values[at]);
  } else if (problem->operation != READ) {
    copy_csr(problem, problem->a).swap(a);
  }
  if (problem->operation == PRODUCT) copy_csr(problem, problem->b).swap(b);
}

void assemble(const Problem *problem) {
  result.resize(problem->size, problem->size);
  result.setFromTriplets(list.begin(), list.end());
}

template <typename Shape>
void multiply_dense(const Problem *problem) {
  Eigen::Map<Shape>(problem->out, problem->size, problem->dense_columns).noalias() =
      a * Eigen::Map<const Shape>(problem->dense, problem->size, problem->dense_columns);
}

void run(const Problem *problem) {
  switch (problem->operation) {
  case READ: Eigen::loadMarket(result, problem->path); break;
  case WRITE: Eigen::saveMarket(a, problem->path); break;
  case ASSEMBLE: assemble(problem); break;
  case TRANSPOSE: transposed = a; break;
  case SPMV: multiply_dense<Eigen::VectorXd>(problem); break;
  case SPMM: multiply_dense<Dense>(problem); break;
  case PRODUCT: result = a * b;
  }
}

void report(const Problem *problem) {
  Eigen::Map<Eigen::VectorXd> sums(problem->out, problem->size);
  if (result.rows()) sums = result * Eigen::VectorXd::Ones(problem->size);
  if (transposed.rows()) sums = transposed * Eigen::VectorXd::Ones(problem->size);
}

void discard() {
  Csr().swap(result);
  Csc().swap(transposed);
}

} // namespace

const Contender eigen = {prepare, run, report, discard};
#endif
