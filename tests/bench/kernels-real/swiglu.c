// SwiGLU: each of M rows holds N gates and then N values.
// case small: floats=12000 range=1 M=8 N=700 p=0 q=0
// case large: floats=5700000 range=1 M=256 N=11008 p=0 q=0
#include "kernel.h"
#ifndef PEER
enum { BLOCK = 1024 };
static inline float silu(float x) { return x * tl_sigmoid(x); }
KERNEL {
  tl_grid(row, M, block, tl_cdiv(N, BLOCK)) {
    const float *gates = a + row * 2 * N, *values = gates + N;
    float gate[BLOCK], value[BLOCK];
    tl_index first = block * BLOCK;
    tl_each(i, BLOCK) gate[i] = tl_load(gates + first + i, first + i < N);
    tl_each(i, BLOCK) value[i] = tl_load(values + first + i, first + i < N);
    tl_each(i, BLOCK) tl_store(out + row * N + first + i, silu(gate[i]) * value[i], first + i < N);
  }
}
#else
KERNEL {
  ROWS(i, M)
    LANES(j, N) {
      float gate = a[i * 2 * N + j];
      out[i * N + j] = gate / (1 + expf(-gate)) * a[i * 2 * N + N + j];
    }
}
#endif
