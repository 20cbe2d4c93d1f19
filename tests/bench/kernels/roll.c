// Shifts an M x N torus by (p, q): wraps stacked and side by side at once.
// case small: floats=20000 range=1 M=100 N=150 p=37 q=101
// case large: floats=2100000 range=1 M=1080 N=1920 p=700 q=333
// tags: exact wraparound
#include "kernel.h"
#ifndef PEER
enum { ROWS_AT_ONCE = 8, COLS_AT_ONCE = 512 };
KERNEL {
  tl_grid(tile_row, tl_cdiv(M, ROWS_AT_ONCE), tile_col, tl_cdiv(N, COLS_AT_ONCE))
    tl_each(i, ROWS_AT_ONCE, j, COLS_AT_ONCE) {
      tl_index row = tile_row * ROWS_AT_ONCE + i, col = tile_col * COLS_AT_ONCE + j;
      tl_store(out + row * N + col, tl_load(a + (row + p) % M * N + (col + q) % N), row < M && col < N);
    }
}
#else
KERNEL {
  ROWS(i, M)
    LANES(j, N) out[i * N + j] = a[(i + p) % M * N + (j + q) % N];
}
#endif
