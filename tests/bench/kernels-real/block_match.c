// The sum of absolute differences of a 16 x 16 block against M x N positions of an image p bytes wide.
// case small: floats=2000 range=1 M=16 N=16 p=64 q=0
// case large: floats=70000 range=1 M=200 N=200 p=512 q=0
#include "kernel.h"
#ifndef PEER
KERNEL {
  const uint8_t *image = (const uint8_t *)a, *block = (const uint8_t *)b;
  tl_grid(y, M, x, N) {
    int sum = 0;
    tl_each(i, 16, j, 16) tl_reduce_add(sum, tl_abs(image[(y + i) * p + x + j] - block[i * p + j]));
    out[y * N + x] = sum;
  }
}
#else
KERNEL {
  const uniform uint8_t *uniform image = (const uniform uint8_t *uniform)a;
  const uniform uint8_t *uniform block = (const uniform uint8_t *uniform)b;
  ROWS(y, M)
    ROWS(x, N) {
      int sum = 0;
      ROWS(i, 16)
        LANES(j, 16) {
          int d = (int)image[(y + i) * p + x + j] - (int)block[i * p + j];
          sum += d < 0 ? -d : d;
        }
      out[y * N + x] = ALL_SUM(sum);
    }
}
#endif
