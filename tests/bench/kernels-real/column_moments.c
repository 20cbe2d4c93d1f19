// The mean and variance of each of N columns over M rows, summed in double, as batch normalisation needs.
// case small: floats=13000 range=1 M=128 N=100 p=0 q=0
// case large: floats=4200000 range=1 M=8192 N=500 p=0 q=0
#include "kernel.h"
#ifndef PEER
enum { BLOCK = 64 };
KERNEL {
  tl_grid(block, tl_cdiv(N, BLOCK)) {
    const tl_index first = block * BLOCK, width = N - first < BLOCK ? N - first : BLOCK;
    double sum[BLOCK] = {0}, squares[BLOCK] = {0};
    tl_each(i, M, j, width) {
      double x = a[i * N + first + j];
      tl_reduce_add(sum[j], x);
      tl_reduce_add(squares[j], x * x);
    }
    tl_each(j, width) {
      double mean = sum[j] / M;
      out[first + j] = mean;
      out[N + first + j] = squares[j] / M - mean * mean;
    }
  }
}
#else
KERNEL {
  uniform double sum[512], squares[512];
  LANES(j, N) sum[j] = squares[j] = 0;
  ROWS(i, M)
    LANES(j, N) {
      double x = a[i * N + j];
      sum[j] += x;
      squares[j] += x * x;
    }
  LANES(j, N) {
    double mean = sum[j] / M;
    out[j] = mean;
    out[N + j] = squares[j] / M - mean * mean;
  }
}
#endif
