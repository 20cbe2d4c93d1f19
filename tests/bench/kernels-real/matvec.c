// An M x N matrix times a vector, summed straight into the output.
// case small: floats=10000 range=1 M=64 N=100 p=0 q=0
// case large: floats=4200000 range=1 M=2048 N=2048 p=0 q=0
#include "kernel.h"
#ifndef PEER
KERNEL {
  tl_each(i, M) out[i] = 0;
  tl_each(i, M, j, N) tl_reduce_add(out[i], a[i * N + j] * b[j]);
}
#else
KERNEL {
  ROWS(i, M) {
    float sum = 0;
    LANES(j, N) sum += a[i * N + j] * b[j];
    out[i] = ALL_SUM(sum);
  }
}
#endif
