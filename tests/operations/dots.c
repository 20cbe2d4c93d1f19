/* The wider dots. The values are small multiples of powers of two, so every order gives the same bits. */
#include "expect.h"

/* More than one panel on each axis, and no whole number of them. */
enum { M = 50, N = 134, K = 160 };

#define DRAW(type, array) FOR(n, sizeof(array) / sizeof(type))((type *)(void *)(array))[n] = tl_cast(type, draw(9) - 4)

#define DEFINE_BATCHED(name, sum, left, right)                                         \
  static void name(void) {                                                             \
    static sum acc[2][3][5][N];                                                        \
    static left a[2][3][5][K];                                                         \
    static right b[2][3][K][N];                                                        \
    FILL(sum, acc, 1);                                                                 \
    DRAW(left, a);                                                                     \
    DRAW(right, b);                                                                    \
    EXPECT_EVALUATIONS(3, tl_dot_batched(ONCE_TILE(acc), ONCE_TILE(a), ONCE_TILE(b))); \
    FOR(p, 2) FOR(q, 3) FOR(i, 5) FOR(j, N) {                                          \
      sum wanted = 1;                                                                  \
      FOR(k, K) wanted += tl_cast(sum, a[p][q][i][k]) * tl_cast(sum, b[p][q][k][j]);   \
      EXPECT(acc[p][q][i][j] == wanted);                                               \
    }                                                                                  \
  }
DEFINE_BATCHED(floats, float, float, float)
DEFINE_BATCHED(halves, float, tl_f16, tl_bf16)
DEFINE_BATCHED(eighths, float, tl_e4m3, tl_e5m2)
DEFINE_BATCHED(bytes, int32_t, int8_t, int8_t)

/* A column-major accumulator, a reversed left operand, and one transposed right operand for the whole batch. */
static void strided_views(int m, int columns, int k) {
  static double sums[2][N][M], left[2][M][K], right[N][K];
  memset(sums, 0, sizeof sums);
  DRAW(double, left);
  DRAW(double, right);
  tl_view(double, 3) acc = tl_make_view(sums[0][0], (2, m, columns), (N * M, 1, M));
  tl_view(double, 3) a = tl_view_flip(tl_subview(tl_view_of(left), (0, 0, 0), (2, m, k)), 2);
  tl_view(const double, 3) b =
      tl_view_broadcast(tl_make_view((const double *)right[0], (k, columns), (1, K)), (2, k, columns));
  tl_dot_views(acc, a, b);
  FOR(p, 2) FOR(i, M) FOR(j, N) {
    double wanted = 0;
    FOR(l, i < m && j < columns ? k : 0) wanted += left[p][i][k - 1 - l] * right[j][l];
    EXPECT(sums[p][j][i] == wanted);
  }
}

static const float fp4_values[16] = {0, 0.5F, 1, 1.5F, 2, 3, 4, 6, -0.0F, -0.5F, -1, -1.5F, -2, -3, -4, -6};
static uint8_t a_codes[M][K], b_codes[K][N];
static tl_e8m0 a_scale[M][K / 32], b_scale[N][K / 32];
static float product[M][N];

/* Checks the product and clears it. */
static bool is_product(bool scales_a, bool scales_b) {
  bool agrees = true;
  FOR(i, M) FOR(j, N) {
    float wanted = 0;
    FOR(k, K) {
      int exponent = scales_a * (a_scale[i][k / 32].bits - 127) + scales_b * (b_scale[j][k / 32].bits - 127);
      wanted += fp4_values[a_codes[i][k]] * fp4_values[b_codes[k][j]] * (float)(1 << (exponent + 2)) / 4;
    }
    agrees &= product[i][j] == wanted;
    product[i][j] = 0;
  }
  return agrees;
}

static void scaled(void) {
  static tl_e2m1x2 a_along_k[M][K / 2], a_along_m[M / 2][K], b_along_k[K / 2][N], b_along_n[K][N / 2];
  static tl_e4m3 a[M][K];
  static tl_e5m2 b[K][N];
  FILL(uint8_t, a_codes, draw(16));
  FILL(uint8_t, b_codes, draw(16));
  FILL(uint8_t, a_scale, 126 + draw(3));
  FILL(uint8_t, b_scale, 126 + draw(3));
  FOR(i, M) FOR(k, K) {
    a_along_k[i][k / 2].bits |= a_codes[i][k] << k % 2 * 4;
    a_along_m[i / 2][k].bits |= a_codes[i][k] << i % 2 * 4;
    a[i][k] = tl_cast(tl_e4m3, fp4_values[a_codes[i][k]], tl_rtz);
  }
  FOR(k, K) FOR(j, N) {
    b_along_k[k / 2][j].bits |= b_codes[k][j] << k % 2 * 4;
    b_along_n[k][j / 2].bits |= b_codes[k][j] << j % 2 * 4;
    b[k][j] = tl_cast(tl_e5m2, fp4_values[b_codes[k][j]], tl_rtz);
  }
  tl_dot_scaled(product, a_along_k, a_scale, b_along_k, b_scale);
  EXPECT(is_product(true, true));
  tl_dot_scaled(product, a_along_m, a_scale, b_along_n, tl_no_scale);
  EXPECT(is_product(true, false));
  tl_dot_scaled(product, a, tl_no_scale, b, b_scale);
  EXPECT(is_product(false, true));
  a_scale[3][4].bits = 255;
  tl_dot_scaled(product, a, a_scale, b_along_k, b_scale);
  EXPECT(isnan(product[3][0]) && !isnan(product[2][0]));
}

int main(void) {
  floats();
  halves();
  eighths();
  bytes();
  strided_views(M, N, K);
  strided_views(1, 3, 2);
  strided_views(4, 4, 0);
  scaled();
  return failures != 0;
}
