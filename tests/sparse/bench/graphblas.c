/* SuiteSparse:GraphBLAS. It has no file functions. It may put work off, so each run waits for its result.
   Only the benchmark installs its header, and lint must pass without it. */
#if __has_include(<GraphBLAS.h>)
#include <GraphBLAS.h>

#include "contender.h"

static GrB_Matrix a, b, result;
static GrB_Index *rows, *columns;
static bool is_started;

static void check(GrB_Info status) {
  if (status == GrB_SUCCESS) return;
  fprintf(stderr, "GraphBLAS failed with status %d\n", status);
  exit(EXIT_FAILURE);
}

static void *allocate(size_t bytes) {
  void *memory = malloc(bytes);
  check(memory ? GrB_SUCCESS : GrB_OUT_OF_MEMORY);
  return memory;
}

static void free_coordinates(void) {
  free(rows);
  free(columns);
  rows = columns = NULL;
}

/* It takes only 64-bit coordinates. Widening them is not timed. */
static void widen(Triplets triplets) {
  free_coordinates();
  rows = allocate(triplets.count * sizeof *rows);
  columns = allocate(triplets.count * sizeof *columns);
  for (int64_t at = 0; at < triplets.count; at++) rows[at] = triplets.rows[at], columns[at] = triplets.columns[at];
}

static void build(GrB_Matrix *matrix, const Problem *problem, Triplets triplets) {
  check(GrB_Matrix_new(matrix, GrB_FP64, problem->size, problem->size));
  check(GrB_Matrix_build_FP64(*matrix, rows, columns, triplets.values, triplets.count, GrB_PLUS_FP64));
  check(GrB_Matrix_wait(*matrix, GrB_MATERIALIZE));
}

static void prepare(const Problem *problem) {
  if (!is_started) check(GrB_init(GrB_NONBLOCKING));
  is_started = true;
  check(GxB_Global_Option_set(GxB_GLOBAL_NTHREADS, problem->threads));
  widen(problem->a);
  if (problem->operation != ASSEMBLE) build(&a, problem, problem->a);
  if (problem->operation == PRODUCT) {
    widen(problem->b);
    build(&b, problem, problem->b);
  } else if (problem->operation == SPMV || problem->operation == SPMM) {
    size_t bytes = problem->size * problem->dense_columns * sizeof(double);
    void *dense = memcpy(allocate(bytes), problem->dense, bytes);
    check(GrB_Matrix_new(&b, GrB_FP64, problem->size, problem->dense_columns));
    check((problem->operation == SPMV ? GxB_Matrix_pack_FullC : GxB_Matrix_pack_FullR)(b, &dense, bytes, false, NULL));
  }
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
    build(&result, problem, problem->a);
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

static void finish(void) {
  GrB_Matrix_free(&a);
  GrB_Matrix_free(&b);
  free_coordinates();
}

const Contender graphblas = {prepare, run, report, discard, finish};
#endif
