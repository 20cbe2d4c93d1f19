/* One signature for every kernel, and the few words that let one peer source compile as C and as ISPC.
   A kernel file holds the Trowel source and, under PEER, the loop that a user would write instead. */
#ifndef KERNEL_H
#define KERNEL_H

#ifdef ISPC

#define KERNEL                                                                                                       \
  export void kernel(uniform float out[], const uniform float a[], const uniform float b[], const uniform int idx[], \
                     uniform int M, uniform int N, uniform int p, uniform int q)
#define LANES(j, n) foreach(j = 0 ...(n))
#define ALL_SUM(x) reduce_add(x)
#define ALL_MAX(x) reduce_max(x)
#define expf exp
#define logf log
#define sqrtf sqrt
#define fmaxf max
#define uint8_t unsigned int8
#define int8_t int8
#define uint16_t unsigned int16

#elif defined PEER

#include <math.h>
#include <stdint.h>
#define KERNEL                                                                                                       \
  void kernel(float *restrict out, const float *restrict a, const float *restrict b, const int *restrict idx, int M, \
              int N, int p, int q)
#define LANES(j, n) for (int j = 0; j < (n); j++)
#define ALL_SUM(x) (x)
#define ALL_MAX(x) (x)
#define uniform
#define clamp(x, lo, hi) ((x) < (lo) ? (lo) : (x) > (hi) ? (hi) : (x))

#else

#include <math.h>
#include <trowel.h>
#ifdef PLAIN
#include "plain.h"
#endif
#define KERNEL void kernel(float *out, const float *a, const float *b, const int *idx, int M, int N, int p, int q)

#endif

#define ROWS(i, n) for (uniform int i = 0; i < (n); i++)

#endif
