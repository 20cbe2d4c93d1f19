// Copies an M x N matrix with run-time strides (p, q) into row-major order.
// case small: floats=20000 range=1 M=100 N=150 p=1 q=100
// case large: floats=4100000 range=1 M=2000 N=2001 p=1 q=2000
// case unit: floats=20000 range=1 M=100 N=150 p=150 q=1
// tags: exact
#include "kernel.h"
#ifndef PEER
enum { TILE = 64 };
KERNEL {
  tl_grid(tile_row, tl_cdiv(M, TILE), tile_col, tl_cdiv(N, TILE))
    tl_each(i, TILE, j, TILE) {
      tl_index row = tile_row * TILE + i, col = tile_col * TILE + j;
      tl_store(out + row * N + col, tl_load(a + row * p + col * q), row < M && col < N);
    }
}
#else
KERNEL {
  for (uniform int i0 = 0; i0 < M; i0 += 64)
    for (uniform int j0 = 0; j0 < N; j0 += 64)
      ROWS(i, M - i0 < 64 ? M - i0 : 64)
        LANES(j, N - j0 < 64 ? N - j0 : 64) out[(i0 + i) * N + j0 + j] = a[(i0 + i) * p + (j0 + j) * q];
}
#endif
