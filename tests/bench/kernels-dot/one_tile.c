// One tl_dot on whole tiles where they lie: the microkernel and nothing else.
// case only: floats=17000 range=1 M=96 N=128 p=128 q=0
// tags: blas
#include "kernel.h"
#ifndef PEER
enum { BM = 96, BN = 128, BK = 128 };
KERNEL { tl_dot(*(float(*)[BM][BN])out, *(const float(*)[BM][BK])a, *(const float(*)[BK][BN])b); }
#elif defined BLAS
#include <cblas.h>
KERNEL { cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, M, N, p, 1, a, p, b, N, 1, out, N); }
#else
KERNEL {
  ROWS(i, M)
    ROWS(k, p)
      LANES(j, N) out[i * N + j] += a[i * p + k] * b[k * N + j];
}
#endif
