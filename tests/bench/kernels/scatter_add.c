// Adds each of M rows of N <= BLOCK floats to the row that idx names; indices repeat.
// case cached: floats=120000 range=500 M=2000 N=50 p=0 q=0
// case large: floats=20000000 range=200000 M=100000 N=100 p=0 q=0
#include "kernel.h"
#ifndef PEER
enum { BLOCK = 128 };
KERNEL {
  tl_each(i, M, j, BLOCK) {
    tl_index row = tl_load(idx + i);
    if (row >= 0 && j < N) out[row * N + j] += tl_load(a + i * N + j);
  }
}
#else
KERNEL {
  ROWS(i, M) {
    uniform int row = idx[i];
    if (row >= 0)
      LANES(j, N) out[row * N + j] += a[i * N + j];
  }
}
#endif
