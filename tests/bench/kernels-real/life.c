// One generation of the Game of Life on an M x N torus of bytes.
// case small: floats=2000 range=1 M=64 N=100 p=0 q=0
// case large: floats=300000 range=1 M=1000 N=1000 p=0 q=0
#include "kernel.h"
#ifndef PEER
KERNEL {
  const uint8_t *cells = (const uint8_t *)a;
  tl_each(y, M, x, N) {
    int around = 0;
    for (int dy = -1; dy <= 1; dy++)
      for (int dx = -1; dx <= 1; dx++) around += cells[tl_mod(y + dy, M) * N + tl_mod(x + dx, N)] & 1;
    ((uint8_t *)out)[y * N + x] = around == 3 || (around == 4 && (cells[y * N + x] & 1));
  }
}
#else
KERNEL {
  const uniform uint8_t *uniform cells = (const uniform uint8_t *uniform)a;
  ROWS(y, M)
    LANES(x, N) {
      int around = 0;
      for (uniform int dy = -1; dy <= 1; dy++)
        for (uniform int dx = -1; dx <= 1; dx++) {
          uniform int v = y + dy < 0 ? M - 1 : y + dy == M ? 0 : y + dy;
          int u = x + dx < 0 ? N - 1 : x + dx == N ? 0 : x + dx;
          around += cells[v * N + u] & 1;
        }
      ((uniform uint8_t * uniform) out)[y * N + x] = around == 3 || (around == 4 && (cells[y * N + x] & 1));
    }
}
#endif
