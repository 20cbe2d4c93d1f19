// Adds a residual to each of M tokens of N features, then applies RMS normalisation with the weights that end b.
// case small: floats=26000 range=1 M=64 N=288 p=0 q=0
// case large: floats=4300000 range=1 M=1024 N=4096 p=0 q=0
#include "kernel.h"
#ifndef PEER
static void rms_norm(float *o, const float *x, const float *residual, const float *weight, int size) {
  float squares = 0;
  tl_each(j, size) {
    o[j] = x[j] + residual[j];
    tl_reduce_add(squares, o[j] * o[j]);
  }
  float scale = tl_rsqrt(squares / size + 1e-5f);
  tl_each(j, size) o[j] = weight[j] * (scale * o[j]);
}
KERNEL {
  for (int token = 0; token < M; token++) rms_norm(out + token * N, a + token * N, b + token * N, b + M * N, N);
}
#else
KERNEL {
  ROWS(i, M) {
    float squares = 0;
    LANES(j, N) {
      float sum = a[i * N + j] + b[i * N + j];
      out[i * N + j] = sum;
      squares += sum * sum;
    }
    uniform float scale = 1 / sqrtf(ALL_SUM(squares) / N + 1e-5f);
    LANES(j, N) out[i * N + j] = b[M * N + j] * (scale * out[i * N + j]);
  }
}
#endif
