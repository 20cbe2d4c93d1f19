/* Conversions and element-wise arithmetic. Each small float is checked against its definition: every code, and every
   value at which the rounding changes. Given the name of a format, it also rounds every float to that. */
#include "expect.h"

#include <float.h>
#include <limits.h>

enum { BATCH = 4096 };

typedef struct {
  const char *name;
  int mantissa, bias, sign_bit;
  int last;          /* The greatest finite code. */
  bool has_infinity; /* At the code after it. */
  void (*widen)(float *, const int *);
  void (*from_floats)(int *nearest, int *inward, const float *);
  void (*from_doubles)(int *nearest, int *inward, const double *);
} Format;

#define DEFINE_NARROW(name, type, source)                             \
  static void name(int *nearest, int *inward, const source *values) { \
    tl_each(i, BATCH) {                                               \
      nearest[i] = tl_cast(type, values[i], tl_rtne).bits;            \
      inward[i] = tl_cast(type, values[i], tl_rtz).bits;              \
    }                                                                 \
  }
#define DEFINE_FORMAT(name, word, ...)                                                   \
  static void widen_##name(float *values, const int *codes) {                            \
    tl_each(i, BATCH) values[i] = tl_cast(float, tl_bitcast(tl_##name, (word)codes[i])); \
  }                                                                                      \
  DEFINE_NARROW(floats_to_##name, tl_##name, float)                                      \
  DEFINE_NARROW(doubles_to_##name, tl_##name, double)                                    \
  static const Format name = {#name, __VA_ARGS__, widen_##name, floats_to_##name, doubles_to_##name};
DEFINE_FORMAT(f16, uint16_t, 10, 15, 0x8000, 0x7bff, true)
DEFINE_FORMAT(bf16, uint16_t, 7, 127, 0x8000, 0x7f7f, true)
DEFINE_FORMAT(e4m3, uint8_t, 3, 7, 0x80, 0x7e, false)
DEFINE_FORMAT(e5m2, uint8_t, 2, 15, 0x80, 0x7b, true)

/* The value of each positive code, were the one after the last finite too. */
static double values[0x8000];

static void tabulate(const Format *format) {
  FOR(code, format->last + 2) {
    int exponent = code >> format->mantissa, fraction = code % (1 << format->mantissa);
    values[code] = ldexp(exponent ? fraction + (1 << format->mantissa) : fraction,
                         (exponent ? exponent : 1) - format->bias - format->mantissa);
  }
}

static bool is_nan_code(const Format *format, int code) {
  return (code & ~format->sign_bit) > format->last + format->has_infinity;
}

static void every_code(const Format *format) {
  static int codes[BATCH];
  static float got[BATCH];
  for (int first = 0; first < 2 * format->sign_bit; first += BATCH) {
    FILL(int, codes, (first + n) % (2 * format->sign_bit));
    format->widen(got, codes);
    FOR(i, BATCH) {
      int code = codes[i] & ~format->sign_bit;
      EXPECT(is_nan_code(format, code) ? got[i] != got[i]
                                       : fabs(got[i]) == (code > format->last ? INFINITY : values[code]));
      EXPECT(!signbit(got[i]) == (code == codes[i]));
    }
  }
}

/* Whether the codes are the value's two roundings. */
static bool is_rounded(const Format *format, double value, int nearest, int inward) {
  if (value != value) return is_nan_code(format, nearest) && is_nan_code(format, inward);
  int sign = signbit(value) ? format->sign_bit : 0, below = inward ^ sign, most = format->last + format->has_infinity;
  double size = fabs(value);
  if (size == INFINITY) return below == most && nearest == inward;
  if (below > format->last || values[below] > size || (below < format->last && values[below + 1] <= size)) return false;
  double middle = (values[below] + values[below + 1]) / 2;
  int up = below < most && (size > middle || (size == middle && below % 2));
  return (nearest ^ sign) == below + up;
}

static int nearest[BATCH], inward[BATCH];
static float floats[BATCH];
static double doubles[BATCH];

static void check_floats(const Format *format) {
  format->from_floats(nearest, inward, floats);
  FOR(i, BATCH) EXPECT(is_rounded(format, floats[i], nearest[i], inward[i]));
}

/* Each value and each midpoint, with its neighbours in float and in double, of both signs; then far values. */
static void every_boundary(const Format *format) {
  const double far[] = {INFINITY, NAN, DBL_MAX, FLT_MAX, DBL_MIN, FLT_MIN, 1e5, 500};
  for (int first = 0; first < 12 * (format->last + 9); first += BATCH) {
    FOR(i, BATCH) {
      int n = first + i, code = n / 12, step = n % 3 - 1;
      double point = code > format->last ? far[code % 8] : (values[code] + values[code + n / 3 % 2]) / 2;
      point = n / 6 % 2 ? -point : point;
      doubles[i] = step ? nextafter(point, step * (double)INFINITY) : point;
      floats[i] = step ? nextafterf((float)point, (float)step * INFINITY) : (float)point;
    }
    check_floats(format);
    format->from_doubles(nearest, inward, doubles);
    FOR(i, BATCH) EXPECT(is_rounded(format, doubles[i], nearest[i], inward[i]));
  }
}

static void every_float(const Format *format) {
  for (uint64_t first = 0; first >> 32 == 0; first += BATCH) {
    FILL(float, floats, tl_bitcast(float, (uint32_t)(first + n)));
    check_floats(format);
  }
}

static void microscaling(void) {
  const float sizes[8] = {0, 0.5F, 1, 1.5F, 2, 3, 4, 6};
  FOR(bits, 256) {
    tl_e2m1x2 pair = {(uint8_t)bits};
    float first = tl_e2m1_unpack(pair, 0), second = tl_e2m1_unpack(pair, 1);
    EXPECT(first == (bits & 8 ? -1 : 1) * sizes[bits & 7] && second == (bits & 128 ? -1 : 1) * sizes[bits >> 4 & 7]);
    EXPECT(tl_e2m1_pack(first, second, tl_rtne).bits == bits && tl_e2m1_pack(first, second, tl_rtz).bits == bits);
    tl_e8m0 scale = {(uint8_t)bits};
    EXPECT(bits == 255 ? isnan(tl_cast(float, scale)) != 0 : tl_cast(float, scale) == ldexp(1, bits - 127));
  }
  FOR(code, 7) {
    float middle = (sizes[code] + sizes[code + 1]) / 2;
    EXPECT(tl_e2m1_pack(middle, 0, tl_rtne).bits == code + code % 2 && tl_e2m1_pack(middle, 0, tl_rtz).bits == code);
  }
  EXPECT(tl_e2m1_pack(100, -INFINITY, tl_rtne).bits == 0xf7);
}

static void casts(void) {
  const tl_f16 signalling = {0x7c01}, third = {0x3555};
  EXPECT(tl_cast(tl_f16, signalling).bits == 0x7c01 && tl_cast(tl_bf16, third, tl_rtne).bits == 0x3eab);
  EXPECT(tl_cast(int, tl_cast(tl_f16, 2049)) == 2048 && tl_cast(unsigned char, 300) == 44 && tl_cast(int, -2.9) == -2);
  EXPECT(tl_cast(tl_bf16, 0x1010001).bits == 0x4b81); /* By way of a float it would be a tie. */
  EXPECT(tl_cast(float, 0.1, tl_rtne) == 0.1F && tl_cast(float, -0.1, tl_rtz) == -nextafterf(0.1F, 0));
  EXPECT(tl_cast(float, 1e300, tl_rtz) == FLT_MAX && tl_cast(double, 0.1F) == (double)0.1F);
  EXPECT(tl_bitcast(uint32_t, 1.0F) == 0x3f800000 && tl_bitcast(double, (int64_t)1 << 62) == 2);
  EXPECT_EVALUATIONS(2, (void)tl_cast(tl_f16, ONCE(1.0), ONCE(tl_rtz)));
}

static void saturation(void) {
  EXPECT(tl_saturate(uint8_t, 300) == 255 && tl_saturate(uint8_t, -1) == 0 && tl_saturate(int8_t, 200U) == 127);
  EXPECT(tl_saturate(int, UINT64_MAX) == INT_MAX && tl_saturate(uint64_t, -1) == 0 && tl_saturate(int64_t, -5) == -5);
  EXPECT(tl_saturate(int64_t, UINT64_MAX) == INT64_MAX && tl_saturate(unsigned, INT64_MAX) == UINT_MAX);
  EXPECT(tl_saturate(int, 2147483648.0F) == INT_MAX && tl_saturate(int, 2147483520.0F) == 2147483520);
  EXPECT(tl_saturate(int, -INFINITY) == INT_MIN && tl_saturate(int, NAN) == 0 && tl_saturate(int8_t, -3.9) == -3);
  EXPECT(tl_saturate(uint64_t, 1e30) == UINT64_MAX && tl_saturate(int64_t, -1e30F) == INT64_MIN);
  EXPECT(tl_saturate(tl_f16, 1e9F).bits == 0x7bff && tl_saturate(tl_e5m2, -100000).bits == 0xfb);
  EXPECT(tl_saturate(tl_bf16, INFINITY).bits == 0x7f7f && tl_saturate(tl_f16, UINT_MAX).bits == 0x7bff);
  EXPECT(tl_saturate(float, -1e300) == -FLT_MAX && tl_saturate(double, INFINITY) == DBL_MAX);
  EXPECT(isnan(tl_cast(float, tl_saturate(tl_f16, NAN))) && tl_saturate(uint8_t, tl_cast(tl_f16, 999)) == 255);
  EXPECT_EVALUATIONS(1, (void)tl_saturate(short, ONCE(1.0F)));
}

static void arithmetic(void) {
  EXPECT(tl_minimum(2, 1.5) == 1.5 && tl_maximum(-1, 3) == 3 && tl_minimum(tl_maximum(1, 2), tl_maximum(3, 0)) == 2);
  EXPECT(tl_minimum(NAN, 1) == 1 && tl_minimum(1, NAN) == 1 && tl_maximum(NAN, 1) == 1 && tl_maximum(1, NAN) == 1);
  EXPECT(isnan(tl_minimum_nan(NAN, 1)) && isnan(tl_minimum_nan(1, NAN)) && tl_minimum_nan(1, 2) == 1);
  EXPECT(isnan(tl_maximum_nan(NAN, 1)) && isnan(tl_maximum_nan(1, NAN)) && tl_maximum_nan(1, 2) == 2);
  EXPECT(tl_mulhi(UINT_MAX, UINT_MAX) == UINT_MAX - 1 && tl_mulhi(INT_MIN, 6) == -3 && tl_mulhi(-1, 1) == -1);
  EXPECT(tl_mulhi(UINT64_MAX, UINT64_MAX) == UINT64_MAX - 1 && tl_mulhi(INT64_MIN, INT64_MIN) == (int64_t)1 << 62);
  EXPECT(tl_mulhi(0x123456789abcdef0U, 0xfedcba9876543210U) == 0x121fa00ad77d7422U && tl_mulhi(INT64_MAX, -4) == -2);
  EXPECT_EVALUATIONS(4, (void)tl_mulhi(tl_minimum(ONCE(1), ONCE(2)), tl_maximum(ONCE(1), ONCE(2))));
}

int main(int argc, char **argv) {
  const Format *formats[] = {&f16, &bf16, &e4m3, &e5m2};
  FOR(i, 4) {
    tabulate(formats[i]);
    every_code(formats[i]);
    every_boundary(formats[i]);
    if (argc > 1 && strcmp(argv[1], formats[i]->name) == 0) every_float(formats[i]);
  }
  microscaling();
  casts();
  saturation();
  arithmetic();
  return failures != 0;
}
