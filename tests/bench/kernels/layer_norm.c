// Layer normalisation of each row, in blocks; b holds the weights, then the biases.
// case short: floats=52000 range=1 M=512 N=100 p=0 q=0
// case long: floats=1600000 range=1 M=512 N=3001 p=0 q=0
#include "kernel.h"
#ifndef PEER
enum { BLOCK = 1024 };
KERNEL {
  tl_grid(row, M) {
    const float *x = a + row * N;
    float mean = 0, variance = 0;
    for (tl_index at = 0; at < N; at += BLOCK)
      tl_each(j, BLOCK) tl_reduce_add(mean, tl_load(x + at + j, at + j < N));
    mean /= N;
    for (tl_index at = 0; at < N; at += BLOCK)
      tl_each(j, BLOCK)
        if (at + j < N) {
          float centred = tl_load(x + at + j) - mean;
          tl_reduce_add(variance, centred * centred);
        }
    float scale = 1 / tl_sqrt(variance / N + 1e-5f);
    for (tl_index at = 0; at < N; at += BLOCK)
      tl_each(j, BLOCK) {
        tl_index col = at + j;
        bool inside = col < N;
        float y = (tl_load(x + col, inside) - mean) * scale;
        tl_store(out + row * N + col, y * tl_load(b + col, inside) + tl_load(b + N + col, inside), inside);
      }
  }
}
#else
KERNEL {
  ROWS(i, M) {
    float sum = 0, squares = 0;
    LANES(j, N) sum += a[i * N + j];
    uniform float mean = ALL_SUM(sum) / N;
    LANES(j, N) squares += (a[i * N + j] - mean) * (a[i * N + j] - mean);
    uniform float scale = 1 / sqrtf(ALL_SUM(squares) / N + 1e-5f);
    LANES(j, N) out[i * N + j] = (a[i * N + j] - mean) * scale * b[j] + b[N + j];
  }
}
#endif
