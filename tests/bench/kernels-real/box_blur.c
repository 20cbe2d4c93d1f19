// A horizontal blur of radius q, with the border repeated.
// case small: floats=9000 range=1 M=64 N=120 p=0 q=3
// case large: floats=2100000 range=1 M=1080 N=1920 p=0 q=8
#include "kernel.h"
#ifndef PEER
KERNEL {
  tl_grid(y, M)
    tl_each(x, N) {
      float sum = 0;
      for (int d = -q; d <= q; d++) sum += a[y * N + tl_clamp(x + d, 0, N - 1)];
      out[y * N + x] = sum / (2 * q + 1);
    }
}
#else
KERNEL {
  ROWS(y, M)
    LANES(x, N) {
      float sum = 0;
      for (uniform int d = -q; d <= q; d++) sum += a[y * N + clamp(x + d, 0, N - 1)];
      out[y * N + x] = sum / (2 * q + 1);
    }
}
#endif
