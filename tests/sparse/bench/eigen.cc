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

void make_list(Triplets triplets) {
  list.resize(triplets.count);
  for (int64_t at = 0; at < triplets.count; at++)
    list[at] = {triplets.rows[at], triplets.columns[at], triplets.values[at]};
}

void build(Csr &matrix, const Problem *problem) {
  matrix.resize(problem->size, problem->size);
  matrix.setFromTriplets(list.begin(), list.end());
}

void prepare(const Problem *problem) {
  Eigen::setNbThreads(problem->threads);
  make_list(problem->a);
  if (problem->operation != READ && problem->operation != ASSEMBLE) build(a, problem);
  if (problem->operation != PRODUCT) return;
  make_list(problem->b);
  build(b, problem);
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
  case ASSEMBLE: build(result, problem); break;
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

void finish() {
  Csr().swap(a);
  Csr().swap(b);
  decltype(list)().swap(list);
}

} // namespace

const Contender eigen = {prepare, run, report, discard, finish};
#endif
