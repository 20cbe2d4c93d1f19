// Rotary position embedding of M tokens of N heads of p features, in adjacent pairs; b holds cosines, then sines.
// case small: floats=13000 range=1 M=32 N=8 p=48 q=0
// case large: floats=4200000 range=1 M=1024 N=32 p=128 q=0
#include "kernel.h"
#ifndef PEER
KERNEL {
  const size_t heads = N, size = p, pairs = size / 2;
  const float *cosines = b, *sines = b + M * pairs;
  tl_grid(token, M) {
    tl_each(head, heads, i, pairs) {
      size_t at = (token * heads + head) * size + 2 * i;
      float c = cosines[token * pairs + i], s = sines[token * pairs + i];
      float even = a[at], odd = a[at + 1];
      out[at] = even * c - odd * s;
      out[at + 1] = even * s + odd * c;
    }
  }
}
#else
KERNEL {
  ROWS(token, M)
    ROWS(head, N)
      LANES(i, p / 2) {
        int at = (token * N + head) * p + 2 * i;
        float c = b[token * (p / 2) + i], s = b[(M + token) * (p / 2) + i];
        float even = a[at], odd = a[at + 1];
        out[at] = even * c - odd * s;
        out[at + 1] = even * s + odd * c;
      }
}
#endif
