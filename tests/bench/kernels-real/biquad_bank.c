// A low-pass biquad on each of N <= MOST interleaved channels of M frames; b holds each channel's gain.
// case small: floats=4000 range=1 M=128 N=24 p=0 q=0
// case large: floats=3100000 range=1 M=48000 N=64 p=0 q=0
#include "kernel.h"
#define MOST 64
#ifndef PEER
typedef struct {
  float b0, b1, b2, a1, a2;
  float z1[MOST], z2[MOST];
} Filter;

static void filter_frame(Filter *f, float *y, const float *x, const float *gain, int channels) {
  tl_each(c, channels) {
    float in = gain[c] * x[c], result = f->b0 * in + f->z1[c];
    f->z1[c] = f->b1 * in - f->a1 * result + f->z2[c];
    f->z2[c] = f->b2 * in - f->a2 * result;
    y[c] = result;
  }
}

KERNEL {
  Filter filter = {.b0 = 0.0675f, .b1 = 0.135f, .b2 = 0.0675f, .a1 = -1.143f, .a2 = 0.4128f};
  for (int frame = 0; frame < M; frame++) filter_frame(&filter, out + frame * N, a + frame * N, b, N);
}
#else
KERNEL {
  uniform float z1[MOST], z2[MOST];
  LANES(c, N) z1[c] = z2[c] = 0;
  ROWS(frame, M)
    LANES(c, N) {
      float x = b[c] * a[frame * N + c];
      float result = 0.0675f * x + z1[c];
      z1[c] = 0.135f * x + 1.143f * result + z2[c];
      z2[c] = 0.0675f * x - 0.4128f * result;
      out[frame * N + c] = result;
    }
}
#endif
