// Running sum along each row.
// case short: floats=52000 range=1 M=512 N=100 p=0 q=0
// case long: floats=1600000 range=1 M=512 N=3001 p=0 q=0
#include "kernel.h"
#ifndef PEER
KERNEL {
  tl_grid(row, M) {
    float sum = 0;
    tl_each(j, N) tl_store(out + row * N + j, tl_scan_add(sum, tl_load(a + row * N + j)));
  }
}
#elif defined ISPC
KERNEL {
  ROWS(i, M) {
    uniform float sum = 0;
    LANES(j, N) {
      float x = a[i * N + j];
      out[i * N + j] = sum + exclusive_scan_add(x) + x;
      sum += reduce_add(x);
    }
  }
}
#else
KERNEL {
  ROWS(i, M) {
    float sum = 0;
    LANES(j, N) out[i * N + j] = sum += a[i * N + j];
  }
}
#endif
