// Maps N bytes through a table of 256.
// case small: floats=1200 range=1 M=1 N=4099 p=0 q=0
// case large: floats=1600000 range=1 M=1 N=6220800 p=0 q=0
#include "kernel.h"
#ifndef PEER
KERNEL {
  const uint8_t *in = (const uint8_t *)a, *table = (const uint8_t *)b;
  tl_each(i, N) ((uint8_t *)out)[i] = table[in[i]];
}
#else
KERNEL {
  const uniform uint8_t *uniform from = (const uniform uint8_t *uniform)a;
  const uniform uint8_t *uniform table = (const uniform uint8_t *uniform)b;
  LANES(i, N) ((uniform uint8_t * uniform) out)[i] = table[from[i]];
}
#endif
