/* c = leaky_relu(a * b) on half-precision matrices with any strides, summed in float, in grouped order. */
#include "compare.h"

enum { BM = 96, BN = 128, BK = 128, GROUP = 4 };

typedef tl_view(tl_f16, 2) Matrix;

tl_inline float leaky_relu(float x) { return x >= 0 ? x : 0.01F * x; }

static void matmul(Matrix c, Matrix a, Matrix b) {
  tl_grid_grouped(p, tl_cdiv(c.shape[0], BM), q, tl_cdiv(c.shape[1], BN), GROUP) {
    tl_block_ptr(tl_f16, BM, BK) a_block = tl_make_block_ptr(a, (p * BM, 0));
    tl_block_ptr(tl_f16, BK, BN) b_block = tl_make_block_ptr(b, (0, q * BN));
    float acc[BM][BN] = {{0}};
    for (tl_index k = 0; k < a.shape[1]; k += BK) {
      tl_f16 left[BM][BK], right[BK][BN];
      tl_block_load(left, a_block);
      tl_block_load(right, b_block);
      tl_dot_batched(acc, left, right);
      a_block = tl_advance(a_block, (0, BK));
      b_block = tl_advance(b_block, (BK, 0));
    }
    tl_each(i, BM, j, BN) tl_view_store(c, (p * BM + i, q * BN + j), tl_cast(tl_f16, leaky_relu(acc[i][j]), tl_rtne));
  }
}

int main(void) {
  enum { M = 450, N = 141, K = 150 };
  static tl_f16 a[M][K], b_transposed[N][K], c[M][N];
  tl_each(i, M, k, K) a[i][k] = tl_cast(tl_f16, tl_randn(1, i * K + k), tl_rtne);
  tl_each(j, N, k, K) b_transposed[j][k] = tl_cast(tl_f16, tl_randn(2, j * K + k), tl_rtne);
  matmul(tl_view_of(c), tl_view_of(a), tl_view_permute(tl_view_of(b_transposed), (1, 0)));
  for (int i = 0; i < M; i++)
    for (int j = 0; j < N; j++) {
      double sum = 0;
      for (int k = 0; k < K; k++) sum += tl_cast(double, a[i][k]) * tl_cast(double, b_transposed[j][k]);
      compare(tl_cast(double, c[i][j]), leaky_relu((float)sum));
    }
  return conclude("matmul", 1e-3);
}
