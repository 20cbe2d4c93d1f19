// A sparse matrix of M rows with q entries each, times a vector.
// case small: floats=9000 range=1000 M=400 N=1 p=0 q=20
// case large: floats=4100000 range=100000 M=100000 N=1 p=0 q=40
#include "kernel.h"
#ifndef PEER
KERNEL {
  tl_grid(i, M) {
    float sum = 0;
    tl_each(k, q) {
      int at = idx[i * q + k];
      tl_reduce_add(sum, b[i * q + k] * tl_load(a + at, at >= 0));
    }
    out[i] = sum;
  }
}
#else
KERNEL {
  ROWS(i, M) {
    float sum = 0;
    LANES(k, q) {
      int at = idx[i * q + k];
      if (at >= 0) sum += b[i * q + k] * a[at];
    }
    out[i] = ALL_SUM(sum);
  }
}
#endif
