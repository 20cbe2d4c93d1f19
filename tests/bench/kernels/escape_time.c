// Mandelbrot escape counts in fixed point, up to q steps: each lane loops for its own time.
// case small: floats=4000 range=1 M=48 N=75 p=0 q=64
// case large: floats=200000 range=1 M=360 N=515 p=0 q=128
// tags: exact
#include "kernel.h"
#ifndef PEER
KERNEL {
  int step = (3 << 12) / N;
  tl_each(i, M, j, N) {
    int re = (int)j * step - (2 << 12), im = (int)i * step - (1 << 12), x = 0, y = 0, count = 0;
    for (; count < q && x * x + y * y <= 4 << 24; count++) {
      int next = ((x * x - y * y) >> 12) + re;
      y = (x * y >> 11) + im;
      x = next;
    }
    tl_store(out + i * N + j, count);
  }
}
#else
KERNEL {
  uniform int step = (3 << 12) / N;
  ROWS(i, M)
    LANES(j, N) {
      int re = j * step - (2 << 12), im = i * step - (1 << 12), x = 0, y = 0, count = 0;
      for (; count < q && x * x + y * y <= 4 << 24; count++) {
        int next = ((x * x - y * y) >> 12) + re;
        y = (x * y >> 11) + im;
        x = next;
      }
      out[i * N + j] = count;
    }
}
#endif
