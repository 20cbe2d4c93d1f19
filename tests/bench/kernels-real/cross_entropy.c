// The loss of each of M rows of N logits against the label in idx; a label of -1 is ignored.
// case small: floats=26000 range=100 M=256 N=100 p=0 q=0
// case large: floats=2100000 range=32000 M=64 N=32000 p=0 q=0
#include "kernel.h"
#ifndef PEER
enum { BLOCK = 512 };
KERNEL {
  tl_grid(row, M) {
    const float *logits = a + row * N;
    float top = -INFINITY, sum = 0;
    for (int start = 0; start < N; start += BLOCK)
      tl_each(i, BLOCK) tl_reduce_max(top, tl_load(logits + start + i, start + i < N, -INFINITY));
    for (int start = 0; start < N; start += BLOCK)
      tl_each(i, BLOCK) tl_reduce_add(sum, tl_exp(tl_load(logits + start + i, start + i < N, -INFINITY) - top));
    int label = idx[row];
    out[row] = label < 0 ? 0 : top + tl_log(sum) - logits[label];
  }
}
#else
KERNEL {
  ROWS(i, M) {
    float part = -1e30f, sum = 0;
    LANES(j, N) part = fmaxf(part, a[i * N + j]);
    uniform float top = ALL_MAX(part);
    LANES(j, N) sum += expf(a[i * N + j] - top);
    uniform float total = top + logf(ALL_SUM(sum));
    out[i] = idx[i] < 0 ? 0 : total - a[i * N + idx[i]];
  }
}
#endif
