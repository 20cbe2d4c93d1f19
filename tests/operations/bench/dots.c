/* The wider dots, and matrix-vector products on 4-bit weights. */
#include "data.h"

#define PRODUCT d->out.product[0]
#define MULTIPLY(acc, left, right) FOR(i, M) FOR(k, K) FOR(j, N)(acc)[i][j] += (left) * (right)
#define REAL(x) tl_cast(float, x)
#define SCALES (REAL(d->a_scale[i][k / 32]) * REAL(d->b_scale[j][k / 32]))

TROWEL(dot_batched) { tl_dot_batched(d->out.product, d->a, d->b); }
PLAIN(dot_batched) { FOR(p, 2) MULTIPLY(d->out.product[p], d->a[p][i][k], d->b[p][k][j]); }

TROWEL(dot_views) {
  tl_index depth = d->width - C + K;
  tl_dot_views(tl_view_of(PRODUCT), tl_make_view((float *)d->a, (M, depth), (1, M)),
               tl_make_view((float *)d->b, (depth, N)));
}
PLAIN(dot_views) { MULTIPLY(PRODUCT, ((float *)d->a)[k * M + i], d->b[0][k][j]); }

TROWEL(dot_f16) { tl_dot_batched(d->out.product, d->a_f16, d->b_f16); }
PLAIN(dot_f16) { FOR(p, 2) MULTIPLY(d->out.product[p], REAL(d->a_f16[p][i][k]), REAL(d->b_f16[p][k][j])); }

TROWEL(dot_bf16) { tl_dot_batched(PRODUCT, d->a_bf16, d->b_bf16); }
PLAIN(dot_bf16) { MULTIPLY(PRODUCT, REAL(d->a_bf16[i][k]), REAL(d->b_bf16[k][j])); }

TROWEL(dot_scaled_fp8) { tl_dot_scaled(PRODUCT, d->a_e4m3, d->a_scale, d->b_e5m2, d->b_scale); }
PLAIN(dot_scaled_fp8) { MULTIPLY(PRODUCT, REAL(d->a_e4m3[i][k]) * SCALES, REAL(d->b_e5m2[k][j])); }

TROWEL(dot_scaled_fp4) { tl_dot_scaled(PRODUCT, d->a_fp4, d->a_scale, d->b_fp4, d->b_scale); }
PLAIN(dot_scaled_fp4) {
  MULTIPLY(PRODUCT, tl_e2m1_unpack(d->a_fp4[i][k / 2], k % 2) * SCALES, tl_e2m1_unpack(d->b_fp4[k / 2][j], k % 2));
}

/* Each row has 4 C weights. Byte j of a block holds weights j and j + 16, each plus 8. */
#define MATVEC(x)                                                                                            \
  tl_grid(row, R) {                                                                                          \
    float sums[16] = {0};                                                                                    \
    FOR(b, d->width / 8) {                                                                                   \
      const Quantised *block = &d->weights[row][b];                                                          \
      float scale = REAL(block->scale);                                                                      \
      tl_each(j, 16) {                                                                                       \
        int pair = block->pairs[j];                                                                          \
        sums[j] += scale * (((pair & 15) - 8) * (x)[b * 32 + j] + ((pair >> 4) - 8) * (x)[b * 32 + 16 + j]); \
      }                                                                                                      \
    }                                                                                                        \
    d->out.lines[0][row] = tl_sum(sums);                                                                     \
  }

TROWEL(matvec_q4_float) { MATVEC((const float *)d->x); }
TROWEL(matvec_q4_int8) { MATVEC(d->activations); }

#if defined __AVX2__ && defined __FMA__ && defined __F16C__ && !defined SUBJECT
#include <immintrin.h>

static inline __m256i weights_of(const Quantised *block) {
  __m128i pairs = _mm_loadu_si128((const __m128i *)block->pairs);
  __m256i nibbles = _mm256_and_si256(_mm256_set_m128i(_mm_srli_epi16(pairs, 4), pairs), _mm256_set1_epi8(15));
  return _mm256_sub_epi8(nibbles, _mm256_set1_epi8(8));
}

static inline __m256 scale_of(const Quantised *block) {
  return _mm256_cvtph_ps(_mm_set1_epi16((short)block->scale.bits));
}
static inline __m256 floats_of(__m128i bytes) { return _mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(bytes)); }

static inline __m256 float_products(const Quantised *block, const float *x) {
  __m256i weights = weights_of(block);
  __m128i low = _mm256_castsi256_si128(weights), high = _mm256_extracti128_si256(weights, 1);
  __m256 sum = _mm256_mul_ps(floats_of(low), _mm256_loadu_ps(x));
  sum = _mm256_fmadd_ps(floats_of(_mm_srli_si128(low, 8)), _mm256_loadu_ps(x + 8), sum);
  sum = _mm256_fmadd_ps(floats_of(high), _mm256_loadu_ps(x + 16), sum);
  return _mm256_fmadd_ps(floats_of(_mm_srli_si128(high, 8)), _mm256_loadu_ps(x + 24), sum);
}

static inline __m256 byte_products(const Quantised *block, const int8_t *x) {
  __m256i weights = weights_of(block), terms = _mm256_sign_epi8(_mm256_loadu_si256((const __m256i *)x), weights);
  __m256i halves = _mm256_maddubs_epi16(_mm256_abs_epi8(weights), terms);
  return _mm256_cvtepi32_ps(_mm256_madd_epi16(halves, _mm256_set1_epi16(1)));
}

static inline float total_of(__m256 sums) {
  __m128 four = _mm_add_ps(_mm256_castps256_ps128(sums), _mm256_extractf128_ps(sums, 1));
  __m128 two = _mm_add_ps(four, _mm_movehl_ps(four, four));
  return _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)));
}

#define MATVEC_INTRINSICS(products, x)                                                                   \
  FOR(row, R) {                                                                                          \
    const Quantised *blocks = d->weights[row];                                                           \
    __m256 even = _mm256_setzero_ps(), odd = even;                                                       \
    for (tl_index b = 0; b < d->width / 8; b += 2) {                                                     \
      even = _mm256_fmadd_ps(scale_of(blocks + b), products(blocks + b, (x) + b * 32), even);            \
      odd = _mm256_fmadd_ps(scale_of(blocks + b + 1), products(blocks + b + 1, (x) + b * 32 + 32), odd); \
    }                                                                                                    \
    d->out.lines[0][row] = total_of(_mm256_add_ps(even, odd));                                           \
  }

INTRINSICS(matvec_q4_float) { MATVEC_INTRINSICS(float_products, (const float *)d->x); }
INTRINSICS(matvec_q4_int8) { MATVEC_INTRINSICS(byte_products, d->activations); }
#endif
