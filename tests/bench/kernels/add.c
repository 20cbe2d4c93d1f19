// Masked vector add.
// case small: floats=2000 range=1 M=1 N=1531 p=0 q=0
// case large: floats=16000000 range=1 M=1 N=15999989 p=0 q=0
// tags: exact
#include "kernel.h"
#ifndef PEER
enum { BLOCK = 1024 };
KERNEL {
  tl_grid(block, tl_cdiv(N, BLOCK))
    tl_each(i, BLOCK) {
      tl_index at = block * BLOCK + i;
      tl_store(out + at, tl_load(a + at, at < N) + tl_load(b + at, at < N), at < N);
    }
}
#else
KERNEL {
  LANES(j, N) out[j] = a[j] + b[j];
}
#endif
