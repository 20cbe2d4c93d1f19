#include <stdio.h>
#include <stdlib.h>
#include <trowel/sparse.h>

#include "contender.h"

static tl_sparse *a, *b, *result;

static void check(tl_sparse_status status) {
  if (status == TL_SPARSE_OK) return;
  fprintf(stderr, "%s\n", tl_sparse_message());
  exit(EXIT_FAILURE);
}

static tl_sparse *assemble(const Problem *problem, Matrix entries) {
  tl_sparse *matrix;
  tl_sparse_encoding csr = tl_sparse_csr();
  check(tl_sparse_from_coordinates(&matrix, &csr, TL_SPARSE_F64, (tl_index[]){problem->size, problem->size},
                                   entries.count, (const void *[]){entries.rows, entries.columns}, 32, entries.values));
  return matrix;
}

static tl_sparse *copy_csr(const Problem *problem, Matrix csr) {
  int32_t *rows = malloc(csr.count * sizeof *rows);
  if (!rows) abort();
  for (int32_t row = 0; row < problem->size; row++)
    for (int32_t at = csr.rows[row]; at < csr.rows[row + 1]; at++) rows[at] = row;
  tl_sparse *matrix = assemble(problem, (Matrix){csr.count, rows, csr.columns, csr.values});
  free(rows);
  return matrix;
}

static void prepare(const Problem *problem) {
  if (problem->operation != READ && problem->operation != ASSEMBLE) a = copy_csr(problem, problem->a);
  if (problem->operation == PRODUCT) b = copy_csr(problem, problem->b);
}

static void run(const Problem *problem) {
  tl_sparse_encoding encoding = problem->operation == TRANSPOSE ? tl_sparse_csc() : tl_sparse_csr();
  switch (problem->operation) {
  case READ: check(tl_sparse_read(&result, problem->path, &(tl_sparse_read_options){.encoding = &encoding})); break;
  case WRITE: check(tl_sparse_write(a, problem->path, NULL)); break;
  case ASSEMBLE: result = assemble(problem, problem->a); break;
  case TRANSPOSE: check(tl_sparse_copy(&result, a, &encoding, TL_SPARSE_F64)); break;
  case SPMV: check(tl_sparse_spmv(problem->out, a, problem->dense, TL_SPARSE_F64)); break;
  case SPMM: check(tl_sparse_spmm(problem->out, a, problem->dense, problem->dense_columns, TL_SPARSE_F64)); break;
  case PRODUCT: check(tl_sparse_spgemm(&result, a, b, NULL));
  }
}

static bool add_to_row(void *sums, const tl_index *coordinates, const void *value) {
  ((double *)sums)[coordinates[0]] += *(const double *)value;
  return true;
}

static void report(const Problem *problem) {
  if (result) check(tl_sparse_for_each(result, add_to_row, problem->out));
}

static void discard(void) {
  tl_sparse_release(result);
  result = NULL;
}

const Contender trowel = {prepare, run, report, discard};
