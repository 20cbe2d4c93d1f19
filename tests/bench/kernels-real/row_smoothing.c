// A one-pole filter along each of M rows of N samples. The rows are the lanes.
// case small: floats=40000 range=1 M=64 N=500 p=0 q=0
// case large: floats=2100000 range=1 M=1080 N=1920 p=0 q=0
#include "kernel.h"
#ifndef PEER
KERNEL {
  tl_each(row, M) {
    float state = 0;
    for (int k = 0; k < N; k++) out[row * N + k] = state = 0.9f * state + a[row * N + k];
  }
}
#else
KERNEL {
  LANES(row, M) {
    float state = 0;
    ROWS(k, N) {
      state = 0.9f * state + a[row * N + k];
      out[row * N + k] = state;
    }
  }
}
#endif
