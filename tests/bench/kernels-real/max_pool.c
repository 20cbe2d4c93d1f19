// 3 x 3 max pooling with stride 2 and padding 1, over q planes of M x N.
// case small: floats=13000 range=1 M=28 N=28 p=0 q=16
// case large: floats=810000 range=1 M=112 N=112 p=0 q=64
// tags: exact
#include "kernel.h"
#ifndef PEER
KERNEL {
  const int height = (M + 1) / 2, width = (N + 1) / 2;
  tl_grid(plane, q) {
    tl_each(i, height, j, width) {
      float best = -INFINITY;
      for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
          int y = 2 * i + dy, x = 2 * j + dx;
          float value = tl_load(a + (plane * M + y) * N + x, y >= 0 && y < M && x >= 0 && x < N, -INFINITY);
          if (value > best) best = value;
        }
      out[(plane * height + i) * width + j] = best;
    }
  }
}
#else
KERNEL {
  uniform int height = (M + 1) / 2, width = (N + 1) / 2;
  ROWS(plane, q)
    ROWS(i, height)
      LANES(j, width) {
        float best = -1e30f;
        ROWS(dy, 3)
          ROWS(dx, 3) {
            uniform int y = 2 * i + dy - 1;
            int x = 2 * j + dx - 1;
            if (y >= 0 && y < M)
              if (x >= 0 && x < N) best = fmaxf(best, a[(plane * M + y) * N + x]);
          }
        out[(plane * height + i) * width + j] = best;
      }
}
#endif
