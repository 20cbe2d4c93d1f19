// The pull on each of N nodes from up to q neighbours, listed slot by slot; an index of -1 is an empty slot.
// case small: floats=7000 range=500 M=1 N=500 p=0 q=12
// case large: floats=2500000 range=200000 M=1 N=200000 p=0 q=12
#include "kernel.h"
#ifndef PEER
enum { BLOCK = 128 };
KERNEL {
  tl_grid(block, tl_cdiv(N, BLOCK)) {
    float force[BLOCK] = {0};
    for (int slot = 0; slot < q; slot++)
      tl_each(i, BLOCK) {
        int node = block * BLOCK + i;
        int other = tl_load(idx + slot * N + node, node < N, -1);
        if (other >= 0) force[i] += b[slot * N + node] * (a[other] - a[node]);
      }
    tl_each(i, BLOCK) tl_store(out + block * BLOCK + i, force[i], block * BLOCK + i < N);
  }
}
#else
KERNEL {
  LANES(node, N) {
    float force = 0;
    ROWS(slot, q) {
      int other = idx[slot * N + node];
      if (other >= 0) force += b[slot * N + node] * (a[other] - a[node]);
    }
    out[node] = force;
  }
}
#endif
