// 3 x 3 convolution with zero padding: masks bounded on both sides.
// case small: floats=4000 range=1 M=56 N=56 p=0 q=0
// case large: floats=2100000 range=1 M=1080 N=1920 p=0 q=0
#include "kernel.h"
#ifndef PEER
KERNEL {
  tl_grid(row, M)
    tl_each(col, N) {
      float acc = 0;
      for (int dy = 0; dy < 3; dy++)
        for (int dx = 0; dx < 3; dx++) {
          tl_index y = row + dy - 1, x = col + dx - 1;
          acc += b[dy * 3 + dx] * tl_load(a + y * N + x, y >= 0 && y < M && x >= 0 && x < N);
        }
      tl_store(out + row * N + col, acc);
    }
}
#else
KERNEL {
  ROWS(i, M)
    LANES(j, N) {
      float acc = 0;
      ROWS(dy, 3)
        ROWS(dx, 3) {
          uniform int y = i + dy - 1;
          int x = j + dx - 1;
          if (y >= 0 && y < M)
            if (x >= 0 && x < N) acc += b[dy * 3 + dx] * a[y * N + x];
        }
      out[i * N + j] = acc;
    }
}
#endif
