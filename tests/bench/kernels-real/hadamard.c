// The Walsh-Hadamard transform of M rows of N, a power of two. One lane loop covers each stage's butterflies.
// case small: floats=20000 range=1 M=32 N=128 p=0 q=0
// case large: floats=2100000 range=1 M=512 N=4096 p=0 q=0
#include "kernel.h"
#ifndef PEER
KERNEL {
  tl_grid(row, M) {
    float *x = out + row * N;
    tl_each(j, N) x[j] = a[row * N + j];
    for (int half = 1; half < N; half *= 2)
      tl_each(k, N / 2) {
        tl_index j = k / half * 2 * half + k % half;
        float low = x[j], high = x[j + half];
        x[j] = low + high;
        x[j + half] = low - high;
      }
  }
}
#else
KERNEL {
  ROWS(row, M) {
    uniform float *uniform x = out + row * N;
    LANES(j, N) x[j] = a[row * N + j];
    for (uniform int span = 1; span < N; span *= 2)
      for (uniform int first = 0; first < N; first += 2 * span)
        LANES(j, span) {
          float low = x[first + j], high = x[first + j + span];
          x[first + j] = low + high;
          x[first + j + span] = low - high;
        }
  }
}
#endif
