// Causal attention of one head over M tokens of 64 features; a holds Q, b holds K and then V.
// case short: floats=26000 range=1 M=200 N=0 p=0 q=0
// case long: floats=270000 range=1 M=2040 N=0 p=0 q=0
// tags: blas compute-bound
#include "kernel.h"
#define D 64
#ifndef PEER
enum { BM = 48, BN = 64 };
KERNEL {
  tl_grid(block, tl_cdiv(M, BM)) {
    tl_index m0 = block * BM;
    float query[BM][D], acc[BM][D] = {0}, top[BM], sum[BM] = {0};
    tl_each(i, BM) top[i] = -INFINITY;
    tl_each(i, BM, d, D) query[i][d] = 0.125f * tl_load(a + (m0 + i) * D + d, m0 + i < M);
    for (tl_index n0 = 0; n0 < m0 + BM && n0 < M; n0 += BN) {
      float key[D][BN], value[BN][D], score[BM][BN] = {0}, new_top[BM], rescale[BM];
      tl_each(d, D, j, BN) key[d][j] = tl_load(b + (n0 + j) * D + d, n0 + j < M);
      tl_each(j, BN, d, D) value[j][d] = tl_load(b + (M + n0 + j) * D + d, n0 + j < M);
      tl_dot(score, query, key);
      tl_each(i, BM, j, BN)
        if (n0 + j > m0 + i) score[i][j] = -INFINITY;
      tl_each(i, BM) new_top[i] = top[i];
      tl_each(i, BM, j, BN) tl_reduce_max(new_top[i], score[i][j]);
      tl_each(i, BM) {
        rescale[i] = tl_exp(top[i] - new_top[i]);
        top[i] = new_top[i];
        sum[i] *= rescale[i];
      }
      tl_each(i, BM, j, BN) {
        score[i][j] = tl_exp(score[i][j] - top[i]);
        tl_reduce_add(sum[i], score[i][j]);
      }
      tl_each(i, BM, d, D) acc[i][d] *= rescale[i];
      tl_dot(acc, score, value);
    }
    tl_each(i, BM, d, D) tl_store(out + (m0 + i) * D + d, acc[i][d] / sum[i], m0 + i < M);
  }
}
#elif defined BLAS
#include <cblas.h>
KERNEL {
  static float score[64 * 2048];
  for (int m0 = 0; m0 < M; m0 += 64) {
    int rows = M - m0 < 64 ? M - m0 : 64, cols = m0 + rows;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, rows, cols, D, 0.125f, a + m0 * D, D, b, D, 0, score, cols);
    ROWS(i, rows) {
      float *s = score + i * cols, top = -1e30f, sum = 0;
      int seen = m0 + i + 1;
      LANES(j, seen) top = fmaxf(top, s[j]);
      LANES(j, seen) sum += s[j] = expf(s[j] - top);
      LANES(j, seen) s[j] /= sum;
      LANES(j, cols - seen) s[seen + j] = 0;
    }
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, D, cols, 1, score, cols, b + M * D, D, 0, out + m0 * D,
                D);
  }
}
#else
KERNEL {
  uniform float s[2048];
  ROWS(i, M) {
    uniform float top = -1e30f;
    float part = 0;
    ROWS(j, i + 1) {
      float dot = 0;
      LANES(d, D) dot += a[i * D + d] * b[j * D + d];
      s[j] = 0.125f * ALL_SUM(dot);
      top = fmaxf(top, s[j]);
    }
    LANES(j, i + 1) {
      s[j] = expf(s[j] - top);
      part += s[j];
    }
    uniform float scale = 1 / ALL_SUM(part);
    LANES(d, D) out[i * D + d] = 0;
    ROWS(j, i + 1)
      LANES(d, D) out[i * D + d] += s[j] * scale * b[(M + j) * D + d];
  }
}
#endif
