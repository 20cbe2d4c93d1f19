// One step of heat diffusion on the interior of a p x M x N box: a seven-point stencil.
// case small: floats=14000 range=1 M=24 N=24 p=24 q=0
// case large: floats=8000000 range=1 M=200 N=200 p=200 q=0
#include "kernel.h"
#ifndef PEER
typedef struct {
  size_t nx, ny, nz;
  float rate;
} Box;

static inline size_t cell(const Box *box, size_t x, size_t y, size_t z) { return (z * box->ny + y) * box->nx + x; }

static void diffuse(float *next, const float *u, const Box *box) {
  for (size_t z = 1; z + 1 < box->nz; z++)
    for (size_t y = 1; y + 1 < box->ny; y++)
      tl_each_range(x, 1, box->nx - 1) {
        float around = u[cell(box, x - 1, y, z)] + u[cell(box, x + 1, y, z)] + u[cell(box, x, y - 1, z)] +
                       u[cell(box, x, y + 1, z)] + u[cell(box, x, y, z - 1)] + u[cell(box, x, y, z + 1)];
        float here = u[cell(box, x, y, z)];
        next[cell(box, x, y, z)] = here + box->rate * (around - 6 * here);
      }
}

KERNEL {
  const Box box = {N, M, p, 0.1f};
  diffuse(out, a, &box);
}
#else
KERNEL {
  ROWS(z, p - 2)
    ROWS(y, M - 2)
      LANES(x, N - 2) {
        int at = ((z + 1) * M + y + 1) * N + x + 1;
        float around = a[at - 1] + a[at + 1] + a[at - N] + a[at + N] + a[at - M * N] + a[at + M * N];
        out[at] = a[at] + 0.1f * (around - 6 * a[at]);
      }
}
#endif
