// An M x N matrix of 4-bit weights, two to a byte with a scale for each 32, times a float vector; b ends in the scales.
// case small: floats=5000 range=1 M=96 N=288 p=0 q=0
// case large: floats=1100000 range=1 M=2048 N=4096 p=0 q=0
#include "kernel.h"
#ifndef PEER
KERNEL {
  const int groups = N / 32;
  tl_grid(row, M) {
    const uint8_t *packed = (const uint8_t *)a + row * (N / 2);
    const float *scales = b + N + row * groups;
    float sum = 0;
    tl_each(group, groups, j, 16) {
      uint8_t byte = packed[group * 16 + j];
      float pair = ((byte & 15) - 8) * b[group * 32 + j] + ((byte >> 4) - 8) * b[group * 32 + 16 + j];
      tl_reduce_add(sum, scales[group] * pair);
    }
    out[row] = sum;
  }
}
#else
KERNEL {
  const uniform uint8_t *uniform packed = (const uniform uint8_t *uniform)a;
  ROWS(row, M) {
    float sum = 0;
    ROWS(group, N / 32)
      LANES(j, 16) {
        int byte = packed[row * (N / 2) + group * 16 + j];
        float pair = ((byte & 15) - 8) * b[group * 32 + j] + ((byte >> 4) - 8) * b[group * 32 + 16 + j];
        sum += b[N + row * (N / 32) + group] * pair;
      }
    out[row] = ALL_SUM(sum);
  }
}
#endif
