// A dense layer with bias and ReLU: M inputs of p features, and N rows of weights followed by the biases.
// case small: floats=9000 range=1 M=20 N=84 p=100 q=0
// case large: floats=2400000 range=1 M=200 N=3072 p=768 q=0
// tags: blas compute-bound
#include "kernel.h"
#ifndef PEER
enum { BM = 64, BN = 64, BK = 64 };
KERNEL {
  tl_grid(pn, tl_cdiv(N, BN), pm, tl_cdiv(M, BM)) {
    const int m0 = pm * BM, n0 = pn * BN;
    float acc[BM][BN] = {0}, x[BM][BK], w[BK][BN];
    for (int k0 = 0; k0 < p; k0 += BK) {
      tl_each(i, BM, k, BK) x[i][k] = tl_load(a + (m0 + i) * p + k0 + k, m0 + i < M && k0 + k < p);
      tl_each(k, BK, j, BN) w[k][j] = tl_load(b + (n0 + j) * p + k0 + k, n0 + j < N && k0 + k < p);
      tl_dot(acc, x, w);
    }
    tl_each(i, BM, j, BN) {
      float y = acc[i][j] + tl_load(b + N * p + n0 + j, n0 + j < N);
      tl_store(out + (m0 + i) * N + n0 + j, y > 0 ? y : 0, m0 + i < M && n0 + j < N);
    }
  }
}
#elif defined BLAS
#include <cblas.h>
KERNEL {
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, M, N, p, 1, a, p, b, p, 0, out, N);
  ROWS(i, M)
    LANES(j, N) out[i * N + j] = fmaxf(out[i * N + j] + b[N * p + j], 0);
}
#else
KERNEL {
  ROWS(i, M)
    ROWS(j, N) {
      float sum = 0;
      LANES(k, p) sum += a[i * p + k] * b[j * p + k];
      uniform float y = ALL_SUM(sum) + b[N * p + j];
      out[i * N + j] = y > 0 ? y : 0;
    }
}
#endif
