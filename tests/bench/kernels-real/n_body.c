// The softened gravity on each of N bodies; a holds the x, y and z arrays, and b the masses.
// case small: floats=400 range=1 M=1 N=100 p=0 q=0
// case large: floats=9100 range=1 M=1 N=3000 p=0 q=0
// tags: compute-bound
#include "kernel.h"
#ifndef PEER
KERNEL {
  const float *x = a, *y = a + N, *z = a + 2 * N, *mass = b;
  tl_grid(i, N) {
    float ax = 0, ay = 0, az = 0;
    tl_each(j, N) {
      float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
      float inverse = tl_rsqrt(dx * dx + dy * dy + dz * dz + 0.01f);
      float pull = mass[j] * inverse * inverse * inverse;
      tl_reduce_add(ax, dx * pull);
      tl_reduce_add(ay, dy * pull);
      tl_reduce_add(az, dz * pull);
    }
    out[i] = ax, out[N + i] = ay, out[2 * N + i] = az;
  }
}
#else
#ifndef ISPC
#define rsqrt(x) (1 / sqrtf(x))
#endif
KERNEL {
  ROWS(i, N) {
    float ax = 0, ay = 0, az = 0;
    LANES(j, N) {
      float dx = a[j] - a[i], dy = a[N + j] - a[N + i], dz = a[2 * N + j] - a[2 * N + i];
      float inverse = rsqrt(dx * dx + dy * dy + dz * dz + 0.01f);
      float pull = b[j] * inverse * inverse * inverse;
      ax += dx * pull, ay += dy * pull, az += dz * pull;
    }
    out[i] = ALL_SUM(ax), out[N + i] = ALL_SUM(ay), out[2 * N + i] = ALL_SUM(az);
  }
}
#endif
