// Adds a bias to each row and applies the tanh form of GELU, in Triton's style: tiles of offsets, masks and values.
// case small: floats=13000 range=1 M=32 N=380 p=0 q=0
// case large: floats=1600000 range=1 M=512 N=3072 p=0 q=0
// tags: compute-bound
#include "kernel.h"
#ifndef PEER
enum { BLOCK = 256 };
KERNEL {
  tl_grid(row, M, block, tl_cdiv(N, BLOCK)) {
    int offsets[BLOCK];
    bool mask[BLOCK];
    float x[BLOCK];
    tl_each(i, BLOCK) offsets[i] = block * BLOCK + i;
    tl_each(i, BLOCK) mask[i] = offsets[i] < N;
    tl_each(i, BLOCK) x[i] = tl_load(a + row * N + offsets[i], mask[i]) + tl_load(b + offsets[i], mask[i]);
    tl_each(i, BLOCK) x[i] = 0.5f * x[i] * (1 + tl_tanh(0.7978846f * (x[i] + 0.044715f * x[i] * x[i] * x[i])));
    tl_each(i, BLOCK) tl_store(out + row * N + offsets[i], x[i], mask[i]);
  }
}
#else
#ifdef ISPC
static inline float tanhf(float x) { return 1 - 2 / (exp(2 * x) + 1); }
#endif
KERNEL {
  ROWS(i, M)
    LANES(j, N) {
      float x = a[i * N + j] + b[j];
      out[i * N + j] = 0.5f * x * (1 + tanhf(0.7978846f * (x + 0.044715f * x * x * x)));
    }
}
#endif
