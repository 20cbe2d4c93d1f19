// Softmax of each row of an M x N matrix, N <= BLOCK.
// case short: floats=40000 range=1 M=512 N=77 p=0 q=0
// case long: floats=1600000 range=1 M=2048 N=781 p=0 q=0
#include "kernel.h"
#ifndef PEER
enum { BLOCK = 1024 };
KERNEL {
  tl_grid(row, M) {
    float x[BLOCK], top = -INFINITY, sum = 0;
    tl_each(j, N) x[j] = tl_load(a + row * N + j);
    tl_each(j, N) tl_reduce_max(top, x[j]);
    tl_each(j, N) x[j] = tl_exp(x[j] - top);
    tl_each(j, N) tl_reduce_add(sum, x[j]);
    tl_each(j, BLOCK) tl_store(out + row * N + j, x[j] * (1 / sum), j < N);
  }
}
#else
KERNEL {
  ROWS(i, M) {
    float part_top = -1e30f, part_sum = 0;
    LANES(j, N) part_top = fmaxf(part_top, a[i * N + j]);
    uniform float top = ALL_MAX(part_top);
    LANES(j, N) {
      float e = expf(a[i * N + j] - top);
      out[i * N + j] = e;
      part_sum += e;
    }
    uniform float scale = 1 / ALL_SUM(part_sum);
    LANES(j, N) out[i * N + j] *= scale;
  }
}
#endif
