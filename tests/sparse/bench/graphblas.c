/* SuiteSparse:GraphBLAS. It has no file functions. It may put work off, so each run waits for its result.
   Only the benchmark installs its header, and lint must pass without it. */
#if __has_include(<GraphBLAS.h>)
#include <GraphBLAS.h>

#include "contender.h"

static GrB_Matrix a, b, result;
static GrB_Index *rows, *columns;

static void check(GrB_Info status) {
  if (status == GrB_SUCCESS) return;
  fprintf(stderr, "GraphBLAS failed with status %d\n", status);
  exit(EXIT_FAILURE);
}

static void *allocate(size_t bytes) {
  void *memory = malloc(bytes + 1);
  check(memory ? GrB_SUCCESS : GrB_OUT_OF_MEMORY);
  return memory;
}

static void *copy(const void *memory, size_t bytes) { return memcpy(allocate(bytes), memory, bytes); }

/* It takes only 64-bit coordinates. Widening them is not timed. */
static GrB_Index *widen(const int32_t *numbers, int64_t count) {
  GrB_Index *wide = allocate(count * sizeof *wide);
  for (int64_t at = 0; at < count; at++) wide[at] = numbers[at];
  return wide;
}

static GrB_Matrix copy_csr(const Problem *problem, Matrix csr) {
  GrB_Matrix matrix;
  GrB_Index *pointers = widen(csr.rows, problem->size + 1), *indices = widen(csr.columns, csr.count);
  void *values = copy(csr.values, csr.count * sizeof(double));
  check(GrB_Matrix_new(&matrix, GrB_FP64, problem->size, problem->size));
  check(GxB_Matrix_pack_CSR(matrix, &pointers, &indices, &values, (problem->size + 1) * sizeof *pointers,
                            csr.count * sizeof *indices, csr.count * sizeof(double), false, false, NULL));
  return matrix;
}

static GrB_Matrix copy_dense(const Problem *problem) {
  GrB_Matrix matrix;
  size_t bytes = problem->size * problem->dense_columns * sizeof(double);
  void *dense = copy(problem->dense, bytes);
  check(GrB_Matrix_new(&matrix, GrB_FP64, problem->size, problem->dense_columns));
  check(
      (problem->operation == SPMV ? GxB_Matrix_pack_FullC : GxB_Matrix_pack_FullR)(matrix, &dense, bytes, false, NULL));
  return matrix;
}

static void prepare(const Problem *problem) {
  check(GrB_init(GrB_NONBLOCKING));
  check(GxB_Global_Option_set(GxB_GLOBAL_NTHREADS, problem->threads));
  if (problem->operation == ASSEMBLE) {
    rows = widen(problem->a.rows, problem->a.count);
    columns = widen(problem->a.columns, problem->a.count);
    return;
  }
  a = copy_csr(problem, problem->a);
  if (problem->operation == PRODUCT) b = copy_csr(problem, problem->b);
  if (problem->operation == SPMV || problem->operation == SPMM) b = copy_dense(problem);
}

/* Accumulating into a full matrix of zeros is its fastest way to a dense product. */
static void multiply_dense(const Problem *problem) {
  GrB_Index size = problem->size, width = problem->dense_columns;
  check(GrB_Matrix_new(&result, GrB_FP64, size, width));
  if (width == 1) check(GxB_Matrix_Option_set(result, GxB_FORMAT, GxB_BY_COL));
  check(GrB_Matrix_assign_FP64(result, NULL, NULL, 0, GrB_ALL, size, GrB_ALL, width, NULL));
  check(GrB_mxm(result, NULL, GrB_PLUS_FP64, GrB_PLUS_TIMES_SEMIRING_FP64, a, b, NULL));
}

static void run(const Problem *problem) {
  if (problem->operation == ASSEMBLE) {
    check(GrB_Matrix_new(&result, GrB_FP64, problem->size, problem->size));
    check(GrB_Matrix_build_FP64(result, rows, columns, problem->a.values, problem->a.count, GrB_PLUS_FP64));
  } else if (problem->operation == SPMV || problem->operation == SPMM) {
    multiply_dense(problem);
  } else {
    check(GrB_Matrix_new(&result, GrB_FP64, problem->size, problem->size));
    check(problem->operation == TRANSPOSE ? GrB_transpose(result, NULL, NULL, a, NULL)
                                          : GrB_mxm(result, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, a, b, NULL));
  }
  check(GrB_Matrix_wait(result, GrB_MATERIALIZE));
}

static void report(const Problem *problem) {
  if (problem->operation == SPMV || problem->operation == SPMM) {
    void *dense;
    GrB_Index bytes;
    check(GxB_Matrix_unpack_FullR(result, &dense, &bytes, NULL, NULL));
    memcpy(problem->out, dense, problem->size * problem->dense_columns * sizeof(double));
    free(dense);
    return;
  }
  GrB_Vector sums;
  check(GrB_Vector_new(&sums, GrB_FP64, problem->size));
  check(GrB_Matrix_reduce_Monoid(sums, NULL, NULL, GrB_PLUS_MONOID_FP64, result,
                                 problem->operation == TRANSPOSE ? GrB_DESC_T0 : NULL));
  for (int64_t row = 0; row < problem->size; row++) GrB_Vector_extractElement_FP64(problem->out + row, sums, row);
  GrB_Vector_free(&sums);
}

static void discard(void) { GrB_Matrix_free(&result); }

const Contender graphblas = {prepare, run, report, discard};
#endif
