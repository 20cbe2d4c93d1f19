// Softmax over M classes for each of N pixels, with the classes in planes.
// case small: floats=10000 range=1 M=21 N=300 p=0 q=0
// case large: floats=2100000 range=1 M=21 N=100000 p=0 q=0
#include "kernel.h"
#ifndef PEER
KERNEL {
  tl_each(j, N) {
    float top = -INFINITY, sum = 0;
    for (int i = 0; i < M; i++) top = tl_maximum(top, a[i * N + j]);
    for (int i = 0; i < M; i++) sum += out[i * N + j] = tl_exp(a[i * N + j] - top);
    for (int i = 0; i < M; i++) out[i * N + j] *= 1 / sum;
  }
}
#else
KERNEL {
  LANES(j, N) {
    float top = -1e30f, sum = 0;
    ROWS(i, M) top = fmaxf(top, a[i * N + j]);
    ROWS(i, M) {
      float power = expf(a[i * N + j] - top);
      out[i * N + j] = power;
      sum += power;
    }
    ROWS(i, M) out[i * N + j] *= 1 / sum;
  }
}
#endif
