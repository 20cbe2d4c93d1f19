// Gathers N elements by index and scales them; an index of -1 reads the first.
// case small: floats=3000 range=2000 M=1 N=2500 p=0 q=0
// case large: floats=2100000 range=200000 M=1 N=2000000 p=0 q=0
#include "kernel.h"
#ifndef PEER
KERNEL {
  tl_each(i, N) out[i] = b[i] * a[idx[i] + 1];
}
#else
KERNEL {
  LANES(i, N) out[i] = b[i] * a[idx[i] + 1];
}
#endif
