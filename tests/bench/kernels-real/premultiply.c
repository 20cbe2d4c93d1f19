// Multiplies the colours of N RGBA pixels by their alpha.
// case small: floats=1100 range=1 M=1 N=1021 p=0 q=0
// case large: floats=2100000 range=1 M=1 N=2073600 p=0 q=0
#include "kernel.h"
#ifndef PEER
KERNEL {
  const uint8_t *in = (const uint8_t *)a;
  uint8_t *to = (uint8_t *)out;
  tl_each(i, N, c, 4) to[4 * i + c] = c == 3 ? in[4 * i + 3] : in[4 * i + c] * in[4 * i + 3] / 255;
}
#else
KERNEL {
  const uniform uint8_t *uniform from = (const uniform uint8_t *uniform)a;
  uniform uint8_t *uniform to = (uniform uint8_t * uniform) out;
  LANES(i, N) {
    int alpha = from[4 * i + 3];
    ROWS(c, 3) to[4 * i + c] = (int)from[4 * i + c] * alpha / 255;
    to[4 * i + 3] = alpha;
  }
}
#endif
