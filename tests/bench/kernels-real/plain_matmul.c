// out = a (M x p) times b (p x N), written as three loops.
// case small: floats=5000 range=1 M=30 N=52 p=40 q=0
// case large: floats=300000 range=1 M=256 N=500 p=300 q=0
#include "kernel.h"
#ifndef PEER
KERNEL {
  tl_each(i, M, j, N) {
    float sum = 0;
    for (int k = 0; k < p; k++) sum += a[i * p + k] * b[k * N + j];
    out[i * N + j] = sum;
  }
}
#else
KERNEL {
  ROWS(i, M) {
    LANES(j, N) out[i * N + j] = 0;
    ROWS(k, p)
      LANES(j, N) out[i * N + j] += a[i * p + k] * b[k * N + j];
  }
}
#endif
