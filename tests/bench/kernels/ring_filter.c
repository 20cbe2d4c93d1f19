// M outputs of a q-tap filter over a ring buffer of N samples whose head is at p.
// case small: floats=1100 range=1 M=256 N=1000 p=900 q=31
// case large: floats=49000 range=1 M=40000 N=48000 p=30000 q=127
// tags: wraparound compute-bound
#include "kernel.h"
#ifndef PEER
enum { BLOCK = 64 };
KERNEL {
  tl_grid(block, tl_cdiv(M, BLOCK)) {
    float acc[BLOCK] = {0};
    for (tl_index tap = 0; tap < q; tap++)
      tl_each(i, BLOCK) acc[i] += b[tap] * tl_load(a + (p + block * BLOCK + i + tap) % N);
    tl_each(i, BLOCK) tl_store(out + block * BLOCK + i, acc[i], block * BLOCK + i < M);
  }
}
#else
KERNEL {
  LANES(i, M) {
    float acc = 0;
    ROWS(tap, q) {
      int at = p + i + tap;
      acc += b[tap] * a[at >= N ? at - N : at];
    }
    out[i] = acc;
  }
}
#endif
