// Depthwise 3 x 3 convolution with zero padding and ReLU6 on an M x N image of q <= BLOCK channels, channels last.
// case small: floats=8000 range=1 M=14 N=14 p=0 q=40
// case large: floats=1300000 range=1 M=112 N=112 p=0 q=96
#include "kernel.h"
#ifndef PEER
enum { BLOCK = 128 };
KERNEL {
  tl_grid(y, M, x, N) {
    float acc[BLOCK];
    tl_each(c, BLOCK) acc[c] = tl_load(b + 9 * q + c, c < q);
    for (int tap = 0; tap < 9; tap++) {
      int row = y + tap / 3 - 1, column = x + tap % 3 - 1;
      if (row < 0 || row >= M || column < 0 || column >= N) continue;
      tl_each(c, BLOCK) acc[c] += tl_load(a + (row * N + column) * q + c, c < q) * tl_load(b + tap * q + c, c < q);
    }
    tl_each(c, BLOCK) tl_store(out + (y * N + x) * q + c, tl_clamp(acc[c], 0, 6), c < q);
  }
}
#else
KERNEL {
  ROWS(y, M)
    ROWS(x, N)
      LANES(c, q) {
        float acc = b[9 * q + c];
        ROWS(dy, 3)
          ROWS(dx, 3) {
            uniform int row = y + dy - 1, column = x + dx - 1;
            if (row >= 0 && row < M && column >= 0 && column < N)
              acc += a[(row * N + column) * q + c] * b[(dy * 3 + dx) * q + c];
          }
        out[(y * N + x) * q + c] = clamp(acc, 0.0f, 6.0f);
      }
}
#endif
