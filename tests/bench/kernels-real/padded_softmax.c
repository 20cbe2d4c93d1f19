// Softmax as a Triton tutorial writes it: whole tiles of offsets, masks and values, padded with -inf.
// case small: floats=40000 range=1 M=256 N=120 p=0 q=0
// case large: floats=1600000 range=1 M=2048 N=781 p=0 q=0
#include "kernel.h"
#ifndef PEER
enum { BLOCK = 1024 };
KERNEL {
  tl_grid(row, M) {
    tl_index at[BLOCK];
    bool inside[BLOCK];
    float x[BLOCK], e[BLOCK], top = -INFINITY, sum = 0;
    tl_each(j, BLOCK) at[j] = row * N + j;
    tl_each(j, BLOCK) inside[j] = j < N;
    tl_each(j, BLOCK) x[j] = tl_load(a + at[j], inside[j], -INFINITY);
    tl_each(j, BLOCK) tl_reduce_max(top, x[j]);
    tl_each(j, BLOCK) e[j] = tl_exp(x[j] - top);
    tl_each(j, BLOCK) tl_reduce_add(sum, e[j]);
    tl_each(j, BLOCK) tl_store(out + at[j], e[j] / sum, inside[j]);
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
    uniform float sum = ALL_SUM(part_sum);
    LANES(j, N) out[i * N + j] /= sum;
  }
}
#endif
