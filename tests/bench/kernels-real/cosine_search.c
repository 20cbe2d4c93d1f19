// The cosine similarity of a unit query with each of M rows of N features.
// case small: floats=60000 range=1 M=500 N=100 p=0 q=0
// case large: floats=8000000 range=1 M=20000 N=384 p=0 q=0
#include "kernel.h"
#ifndef PEER
KERNEL {
  tl_grid(row, M) {
    float dot = 0, squares = 0;
    tl_each(j, N) {
      tl_reduce_add(dot, a[row * N + j] * b[j]);
      tl_reduce_add(squares, a[row * N + j] * a[row * N + j]);
    }
    out[row] = dot / tl_sqrt(squares);
  }
}
#else
KERNEL {
  ROWS(row, M) {
    float dot = 0, squares = 0;
    LANES(j, N) {
      dot += a[row * N + j] * b[j];
      squares += a[row * N + j] * a[row * N + j];
    }
    out[row] = ALL_SUM(dot) / sqrtf(ALL_SUM(squares));
  }
}
#endif
