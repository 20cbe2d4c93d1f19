// Luma of N interleaved RGB pixels: three loads of stride 3.
// case small: floats=6000 range=1 M=1 N=1917 p=0 q=0
// case large: floats=6300000 range=1 M=1 N=2073600 p=0 q=0
#include "kernel.h"
#ifndef PEER
KERNEL {
  tl_each(i, N)
    tl_store(out + i, 0.299f * tl_load(a + 3 * i) + 0.587f * tl_load(a + 3 * i + 1) + 0.114f * tl_load(a + 3 * i + 2));
}
#else
KERNEL {
  LANES(i, N) out[i] = 0.299f * a[3 * i] + 0.587f * a[3 * i + 1] + 0.114f * a[3 * i + 2];
}
#endif
