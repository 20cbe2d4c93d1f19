/* What run.py asks of each library. contenders.py mirrors these types. */
#ifndef TROWEL_TESTS_SPARSE_CONTENDER_H
#define TROWEL_TESTS_SPARSE_CONTENDER_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { READ, WRITE, ASSEMBLE, TRANSPOSE, SPMV, SPMM, PRODUCT } Operation;

/* CSR, whose `rows` are its pointers; or, to assemble, entries in no order. */
typedef struct {
  int64_t count;
  const int32_t *rows, *columns;
  const double *values;
} Matrix;

typedef struct {
  Operation operation;
  int threads;
  int64_t size, dense_columns; /* The matrices are square. */
  Matrix a, b;                 /* b is the right factor of a product. */
  const double *dense;         /* Row-major. */
  double *out;                 /* The dense result; for a sparse one, the sums of its rows. */
  const char *path;
} Problem;

/* Only `run` is timed. A process serves one problem, and frees nothing else. */
typedef struct {
  void (*prepare)(const Problem *problem);
  void (*run)(const Problem *problem);
  void (*report)(const Problem *problem); /* Fills `out`, if `run` does not. */
  void (*discard)(void);                  /* Frees what `run` made, if anything. */
} Contender;

extern const Contender trowel, graphblas, eigen;

void prepare_contender(const Contender *contender, const Problem *problem);
double time_run(const Contender *contender, const Problem *problem); /* In seconds. */
void report_result(const Contender *contender, const Problem *problem);

#ifdef __cplusplus
}
#endif

#endif
