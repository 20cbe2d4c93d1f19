// Bilinear resize of a p x q image to M x N, with positions in 16.16 fixed point.
// case small: floats=13000 range=1 M=112 N=112 p=75 q=100
// case large: floats=2100000 range=1 M=720 N=1280 p=1080 q=1920
#include "kernel.h"
#ifndef PEER
static inline float lerp(float from, float to, float t) { return from + t * (to - from); }
KERNEL {
  const int step_y = ((p - 1) << 16) / M, step_x = ((q - 1) << 16) / N;
  tl_grid(i, M) {
    int y = (int)i * step_y;
    const float *upper = a + (y >> 16) * q, *lower = upper + q;
    tl_each(j, N) {
      int x = (int)j * step_x, left = x >> 16;
      float t = (x & 0xffff) / 65536.0f;
      out[i * N + j] =
          lerp(lerp(upper[left], upper[left + 1], t), lerp(lower[left], lower[left + 1], t), (y & 0xffff) / 65536.0f);
    }
  }
}
#else
static inline float between(float from, float to, float t) { return from + t * (to - from); }
KERNEL {
  uniform int step_y = ((p - 1) << 16) / M, step_x = ((q - 1) << 16) / N;
  ROWS(i, M)
    LANES(j, N) {
      uniform int y = i * step_y;
      int x = j * step_x;
      int at = (y >> 16) * q + (x >> 16);
      float t = (x & 0xffff) * (1 / 65536.0f);
      out[i * N + j] =
          between(between(a[at], a[at + 1], t), between(a[at + q], a[at + q + 1], t), (y & 0xffff) * (1 / 65536.0f));
    }
}
#endif
