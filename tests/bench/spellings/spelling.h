/* A file here holds one kernel, written in several ways that should all run at the same speed. */
#ifndef SPELLING_H
#define SPELLING_H

#include <trowel.h>

/* The parameters are those of ../kernel.h. Without `no_icf` GCC could make one spelling a call of another. */
#define SPELLING(name)                                                                                               \
  __attribute__((no_icf)) void name(float *out, const float *a, const float *b, const int *idx, int M, int N, int p, \
                                    int q)

/* A function that is compiled knowing nothing of its caller, as if it were in another file. */
#define SEPARATE static __attribute__((noipa))

typedef struct {
  float *out;
  const float *a, *b;
  const int *idx;
  int rows, columns, p, q;
} Problem;

#define PROBLEM (&(Problem){out, a, b, idx, M, N, p, q})

#endif
