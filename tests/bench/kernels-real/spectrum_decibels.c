// The weighted power, in decibels, of M frames of N interleaved complex bins.
// case small: floats=4200 range=1 M=8 N=257 p=0 q=0
// case large: floats=2100000 range=1 M=1000 N=1025 p=0 q=0
#include "kernel.h"
#ifndef PEER
typedef struct {
  float re, im;
} Complex;

KERNEL {
  const Complex *bins = (const Complex *)a;
  for (unsigned frame = 0; frame < (unsigned)M; frame++, bins += N, out += N)
    tl_each(k, N) {
      float power = bins[k].re * bins[k].re + bins[k].im * bins[k].im;
      out[k] = 4.3429448f * tl_log(power > 1e-10f ? power : 1e-10f) + b[k];
    }
}
#else
KERNEL {
  ROWS(frame, M)
    LANES(k, N) {
      float re = a[2 * (frame * N + k)], im = a[2 * (frame * N + k) + 1];
      out[frame * N + k] = 4.3429448f * logf(fmaxf(re * re + im * im, 1e-10f)) + b[k];
    }
}
#endif
