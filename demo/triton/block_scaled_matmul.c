/* c = a * b in the OCP microscaling formats: 8-bit a and 4-bit b, where each 32 values along K share a power of two. */
#include "compare.h"

enum { BM = 96, BN = 128, BK = 128, GROUP = 32 };

/* a is [M][K] and b is [K / 2][N]; their scales are [M][K / 32] and [N][K / 32]. */
static void scaled_matmul(tl_view(float, 2) c, tl_view(tl_e4m3, 2) a, tl_view(tl_e8m0, 2) a_scale,
                          tl_view(tl_e2m1x2, 2) b, tl_view(tl_e8m0, 2) b_scale) {
  tl_grid(p, tl_cdiv(c.shape[0], BM), q, tl_cdiv(c.shape[1], BN)) {
    tl_descriptor(tl_e4m3, BM, BK) lefts = tl_make_descriptor(a);
    tl_descriptor(tl_e2m1x2, BK / 2, BN) rights = tl_make_descriptor(b);
    tl_descriptor(tl_e8m0, BM, BK / GROUP) left_scales = tl_make_descriptor(a_scale);
    tl_descriptor(tl_e8m0, BN, BK / GROUP) right_scales = tl_make_descriptor(b_scale);
    tl_descriptor(float, BM, BN) results = tl_make_descriptor(c);
    float acc[BM][BN] = {{0}};
    for (tl_index k = 0; k < a.shape[1]; k += BK) {
      tl_e4m3 left[BM][BK];
      tl_e2m1x2 right[BK / 2][BN];
      tl_e8m0 left_scale[BM][BK / GROUP], right_scale[BN][BK / GROUP];
      tl_descriptor_load(left, lefts, (p * BM, k));
      tl_descriptor_load(right, rights, (k / 2, q * BN));
      tl_descriptor_load(left_scale, left_scales, (p * BM, k / GROUP));
      tl_descriptor_load(right_scale, right_scales, (q * BN, k / GROUP));
      tl_dot_scaled(acc, left, left_scale, right, right_scale);
    }
    tl_descriptor_store(results, (p * BM, q * BN), acc);
  }
}

int main(void) {
  enum { M = 100, N = 150, K = 192 };
  static tl_e4m3 a[M][K];
  static tl_e2m1x2 b[K / 2][N];
  static tl_e8m0 a_scale[M][K / GROUP], b_scale[N][K / GROUP];
  static float c[M][N];
  tl_each(i, M, k, K) a[i][k] = tl_cast(tl_e4m3, tl_randn(1, i * K + k), tl_rtne);
  tl_each(k, K / 2, j, N) b[k][j].bits = tl_randint(2, k * N + j);
  tl_each(i, M, g, K / GROUP) a_scale[i][g].bits = 124 + tl_randint(3, i * K + g) % 4;
  tl_each(j, N, g, K / GROUP) b_scale[j][g].bits = 124 + tl_randint(4, j * K + g) % 4;
  scaled_matmul(tl_view_of(c), tl_view_of(a), tl_view_of(a_scale), tl_view_of(b), tl_view_of(b_scale));
  for (int i = 0; i < M; i++)
    for (int j = 0; j < N; j++) {
      double sum = 0;
      for (int k = 0; k < K; k++)
        sum += tl_cast(double, a[i][k]) * tl_cast(double, a_scale[i][k / GROUP]) * tl_e2m1_unpack(b[k / 2][j], k % 2) *
               tl_cast(double, b_scale[j][k / GROUP]);
      compare(c[i][j], sum);
    }
  return conclude("block-scaled matmul", 1e-5);
}
