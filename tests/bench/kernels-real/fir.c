// A filter of q taps over N samples.
// case small: floats=1200 range=1 M=1 N=1000 p=0 q=15
// case large: floats=500000 range=1 M=1 N=480000 p=0 q=64
#include "kernel.h"
#ifndef PEER
KERNEL {
  tl_each(i, N) {
    float sum = 0;
    for (int t = 0; t < q; t++) sum += b[t] * a[i + t];
    out[i] = sum;
  }
}
#else
KERNEL {
  LANES(i, N) {
    float sum = 0;
    ROWS(t, q) sum += b[t] * a[i + t];
    out[i] = sum;
  }
}
#endif
