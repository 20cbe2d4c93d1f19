// A filter of p taps that keeps N samples, one in four.
// case small: floats=10000 range=1 M=1 N=500 p=32 q=0
// case large: floats=1100000 range=1 M=1 N=250000 p=48 q=0
#include "kernel.h"
#ifndef PEER
KERNEL {
  tl_each(i, N) {
    float sum = 0;
    for (int tap = 0; tap < p; tap++) sum += b[tap] * a[4 * i + tap];
    out[i] = sum;
  }
}
#else
KERNEL {
  ROWS(i, N) {
    float sum = 0;
    LANES(tap, p) sum += b[tap] * a[4 * i + tap];
    out[i] = ALL_SUM(sum);
  }
}
#endif
