// Quantises each row to int8 by its largest magnitude; the M scales come first in the output.
// case small: floats=13000 range=1 M=40 N=300 p=0 q=0
// case large: floats=4200000 range=1 M=1024 N=4096 p=0 q=0
// tags: exact
#include "kernel.h"
#ifndef PEER
KERNEL {
  int8_t *codes = (int8_t *)(out + M);
  tl_grid(row, M) {
    const float *x = a + row * N;
    float largest = 1e-12f;
    tl_each(j, N) tl_reduce_max(largest, tl_abs(x[j]));
    const float scale = 127 / largest;
    tl_each(j, N) codes[row * N + j] = (int8_t)tl_rint(x[j] * scale);
    out[row] = scale;
  }
}
#else
#ifdef ISPC
#define fabsf abs
#define rintf round
#endif
KERNEL {
  uniform int8_t *uniform codes = (uniform int8_t * uniform)(out + M);
  ROWS(i, M) {
    float part = 1e-12f;
    LANES(j, N) part = fmaxf(part, fabsf(a[i * N + j]));
    uniform float largest = ALL_MAX(part);
    uniform float scale = 127 / largest;
    LANES(j, N) codes[i * N + j] = (int8_t)rintf(a[i * N + j] * scale);
    out[i] = scale;
  }
}
#endif
