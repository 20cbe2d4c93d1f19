// Counts N bytes into 256 bins.
// case small: floats=1200 range=1 M=1 N=4000 p=0 q=0
// case large: floats=600000 range=1 M=1 N=2073600 p=0 q=0
#include "kernel.h"
#ifndef PEER
KERNEL {
  const uint8_t *in = (const uint8_t *)a;
  tl_each(i, 256) out[i] = 0;
  tl_each(i, N) out[in[i]] += 1;
}
#else
KERNEL {
  const uniform uint8_t *uniform from = (const uniform uint8_t *uniform)a;
  LANES(i, 256) out[i] = 0;
  ROWS(i, N) out[from[i]] += 1;
}
#endif
