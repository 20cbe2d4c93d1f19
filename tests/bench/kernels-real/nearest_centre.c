// The squared distance from each of M points of N features to the nearest of q centres, as in k-means.
// case small: floats=5000 range=1 M=200 N=24 p=0 q=10
// case large: floats=520000 range=1 M=4000 N=128 p=0 q=64
#include "kernel.h"
#ifndef PEER
static inline float squared_distance(const float *u, const float *v, size_t size) {
  float sum = 0;
  tl_each(k, size) tl_reduce_add(sum, (u[k] - v[k]) * (u[k] - v[k]));
  return sum;
}
KERNEL {
  tl_grid(point, M) {
    float best = INFINITY;
    tl_each(centre, q) tl_reduce_min(best, squared_distance(a + point * N, b + centre * N, N));
    out[point] = best;
  }
}
#else
KERNEL {
  ROWS(point, M) {
    uniform float best = 1e30f;
    ROWS(centre, q) {
      float sum = 0;
      LANES(k, N) sum += (a[point * N + k] - b[centre * N + k]) * (a[point * N + k] - b[centre * N + k]);
      uniform float distance = ALL_SUM(sum);
      if (distance < best) best = distance;
    }
    out[point] = best;
  }
}
#endif
