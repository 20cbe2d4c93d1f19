// The position of the first largest element of each row.
// case short: floats=52000 range=1 M=512 N=100 p=0 q=0
// case long: floats=1700000 range=1 M=32 N=50257 p=0 q=0
// tags: exact
#include "kernel.h"
#ifndef PEER
KERNEL {
  tl_grid(row, M) {
    float best = -INFINITY;
    tl_index at = 0;
    tl_each(j, N) tl_reduce_argmax(best, at, tl_load(a + row * N + j), j);
    tl_store(out + row, at);
  }
}
#else
KERNEL {
  ROWS(row, M) {
    float best = -1e30f;
    int at = 0;
    LANES(j, N)
      if (a[row * N + j] > best) {
        best = a[row * N + j];
        at = j;
      }
#ifdef ISPC
    out[row] = reduce_min(best == reduce_max(best) ? at : N);
#else
    out[row] = at;
#endif
  }
}
#endif
