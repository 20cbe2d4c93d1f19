// Sums q gathered rows of N <= BLOCK floats for each of M bags; an index of -1 is padding.
// case cached: floats=70000 range=1000 M=256 N=64 p=0 q=20
// case large: floats=26000000 range=400000 M=16384 N=60 p=0 q=40
#include "kernel.h"
#ifndef PEER
enum { BLOCK = 64 };
KERNEL {
  tl_grid(bag, M) {
    float acc[BLOCK] = {0};
    tl_each(k, q, j, BLOCK) {
      tl_index row = tl_load(idx + bag * q + k);
      tl_reduce_add(acc[j], tl_load(a + row * N + j, row >= 0 && j < N));
    }
    tl_each(j, BLOCK) tl_store(out + bag * N + j, acc[j], j < N);
  }
}
#else
KERNEL {
  ROWS(bag, M) {
    LANES(j, N) out[bag * N + j] = 0;
    ROWS(k, q) {
      uniform int row = idx[bag * q + k];
      if (row >= 0)
        LANES(j, N) out[bag * N + j] += a[row * N + j];
    }
  }
}
#endif
