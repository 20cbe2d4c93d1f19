/* What run.py asks of each library. contenders.py mirrors these types. */
#ifndef TROWEL_TESTS_SPARSE_CONTENDER_H
#define TROWEL_TESTS_SPARSE_CONTENDER_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { READ, WRITE, ASSEMBLE, TRANSPOSE, SPMV, SPMM, PRODUCT } Operation;

typedef struct {
  int64_t count;
  const int32_t *rows, *columns;
  const double *values;
} Triplets;

typedef struct {
  Operation operation;
  int threads;
  int64_t size, dense_columns; /* The matrices are square. */
  Triplets a, b;               /* In no order to assemble, else sorted. b is the right factor of a product. */
  const double *dense;         /* Row-major. */
  double *out;                 /* The dense result; for a sparse one, the sums of its rows. */
  const char *path;
} Problem;

/* Only `run` is timed. */
typedef struct {
  void (*prepare)(const Problem *problem);
  void (*run)(const Problem *problem);
  void (*report)(const Problem *problem); /* Fills `out`, if `run` does not. */
  void (*discard)(void);                  /* Frees what `run` made. */
  void (*finish)(void);                   /* Frees what `prepare` made. */
} Contender;

extern const Contender trowel, graphblas, eigen;

/* The fastest of the runs that fit in about `budget` seconds, or of `least_runs` if that is more. */
double time_contender(const Contender *contender, const Problem *problem, double budget, int least_runs);

#ifdef __cplusplus
}
#endif

#endif
