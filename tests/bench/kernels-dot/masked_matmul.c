// out = a (M x p) times b (p x N), with masked edges.
// case small: floats=10000 range=1 M=96 N=100 p=72 q=0
// case large: floats=1100000 range=1 M=1000 N=1010 p=1020 q=0
// tags: blas
#include "kernel.h"
#ifndef PEER
enum { BM = 96, BN = 128, BK = 128 };
KERNEL {
  tl_grid(tile_row, tl_cdiv(M, BM), tile_col, tl_cdiv(N, BN)) {
    tl_index m0 = tile_row * BM, n0 = tile_col * BN;
    float acc[BM][BN] = {0};
    for (tl_index k0 = 0; k0 < p; k0 += BK) {
      float left[BM][BK], right[BK][BN];
      tl_each(i, BM, k, BK) left[i][k] = tl_load(a + (m0 + i) * p + k0 + k, m0 + i < M && k0 + k < p);
      tl_each(k, BK, j, BN) right[k][j] = tl_load(b + (k0 + k) * N + n0 + j, k0 + k < p && n0 + j < N);
      tl_dot(acc, left, right);
    }
    tl_each(i, BM, j, BN) tl_store(out + (m0 + i) * N + n0 + j, acc[i][j], m0 + i < M && n0 + j < N);
  }
}
#elif defined BLAS
#include <cblas.h>
KERNEL { cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, M, N, p, 1, a, p, b, N, 0, out, N); }
#else
KERNEL {
  ROWS(i, M) {
    LANES(j, N) out[i * N + j] = 0;
    ROWS(k, p)
      LANES(j, N) out[i * N + j] += a[i * p + k] * b[k * N + j];
  }
}
#endif
