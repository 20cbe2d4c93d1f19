/* Conversions between the arithmetic types and the small floats. */
#ifndef TROWEL_CONVERT_H
#define TROWEL_CONVERT_H

#include "small_floats.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

/* tl_cast(type, value[, rounding]): C's conversion, extended to the small floats.
   From one floating type to another that lacks some of its values, the rounding must be given: tl_rtne or tl_rtz. */
#define tl_cast(...)                                                                                           \
  TROWEL_EITHER(2, TROWEL_CAST_EXACT, 3, TROWEL_CAST_ROUNDED, "tl_cast(type, value[, rounding])", __VA_ARGS__) \
  (TROWEL_NAME, TROWEL_NAME, __VA_ARGS__)

/* Kinds of type. */
#define TROWEL_IS_SMALL(type) \
  (TROWEL_IS(type, tl_f16) | TROWEL_IS(type, tl_bf16) | TROWEL_IS(type, tl_e4m3) | TROWEL_IS(type, tl_e5m2))
#define TROWEL_IS_REAL(type) (TROWEL_IS(type, float) | TROWEL_IS(type, double) | TROWEL_IS(type, long double))
#define TROWEL_IS_SIGNED(type) ((type)-1 < (type)1)

/* One bit for each floating type whose values all belong to this one; none for an integer type. */
#define TROWEL_SUBSETS(type)                                                                           \
  (TROWEL_IS(type, tl_e4m3) * 0x1 + TROWEL_IS(type, tl_e5m2) * 0x2 + TROWEL_IS(type, tl_f16) * 0x7 +   \
   TROWEL_IS(type, tl_bf16) * 0x1b + TROWEL_IS(type, tl_e8m0) * 0x10 + TROWEL_IS(type, float) * 0x3f + \
   TROWEL_IS(type, double) * 0x7f + TROWEL_IS(type, long double) * 0xff)
#define TROWEL_IS_INTEGER(type) (TROWEL_SUBSETS(type) == 0)
#define TROWEL_NARROWS(to, from) (TROWEL_SUBSETS(to) != 0 && (TROWEL_SUBSETS(from) & ~TROWEL_SUBSETS(to)) != 0)

/* The ends of an arithmetic type: the infinities, for a floating one. */
#define TROWEL_HIGHEST(type) (TROWEL_IS_REAL(type) ? (type)trowel_infinity() : (type)TROWEL_MOST(type))
#define TROWEL_LOWEST(type) (TROWEL_IS_REAL(type) ? (type)-trowel_infinity() : (type)TROWEL_LEAST(type))
#define TROWEL_MOST(type) trowel_most(TROWEL_IS(type, bool) ? 1 : sizeof(type) * 8, TROWEL_IS_SIGNED(type))
#define TROWEL_LEAST(type) (TROWEL_IS_SIGNED(type) ? -(int64_t)TROWEL_MOST(type) - 1 : 0)

TROWEL_INLINE uint64_t trowel_most(size_t bits, bool is_signed) {
  return UINT64_MAX >> (bits < 64 ? 64 - bits : 0) >> is_signed;
}

TROWEL_INLINE float trowel_float_toward_zero(double value) {
  float nearest = (float)value;
  bool is_outward = value < 0 ? (double)nearest < value : (double)nearest > value;
  return trowel_float_of(trowel_bits_of(nearest) - is_outward);
}

/* Rounds to odd: a second rounding, to a small float, then gives what one rounding would. */
TROWEL_INLINE float trowel_float_to_odd(double value) {
  float inward = trowel_float_toward_zero(value);
  return trowel_float_of(trowel_bits_of(inward) | ((double)inward != value));
}

/* TROWEL_WIDEN(x) is a float for a small float, and otherwise x itself, which it must be safe to repeat.
   TROWEL_ARITHMETIC(type) is its type. TROWEL_SMALL(type, value, rounding) makes a small float from a float. */
#ifdef __cplusplus
template <typename Type>
TROWEL_INLINE Type trowel_widen(Type x) {
  return x;
}
template <typename Type>
TROWEL_INLINE float trowel_narrow(const Type *, float value, tl_rounding) {
  return value;
}
TROWEL_INLINE float trowel_widen(tl_e8m0 x) { return trowel_widen_e8m0(x); }
#define TROWEL_DEFINE_OVERLOADS(suffix, type)                                         \
  TROWEL_INLINE float trowel_widen(type x) { return trowel_widen_##suffix(x); }       \
  TROWEL_INLINE type trowel_narrow(const type *, float value, tl_rounding rounding) { \
    return trowel_narrow_##suffix(value, rounding);                                   \
  }
TROWEL_SMALL_FLOATS(TROWEL_DEFINE_OVERLOADS)
#define TROWEL_WIDEN(x) trowel_widen(x)
#define TROWEL_SMALL(type, value, rounding) trowel_narrow(static_cast<const type *>(nullptr), value, rounding)
#else
/* clang-format off */
#define TROWEL_WIDEN_IF(suffix, x, otherwise)                    \
  __builtin_choose_expr(TROWEL_IS(__typeof__(x), tl_##suffix),   \
    trowel_widen_##suffix(__builtin_choose_expr(TROWEL_IS(__typeof__(x), tl_##suffix), x, (tl_##suffix){0})), otherwise)
#define TROWEL_WIDEN(x) \
  TROWEL_WIDEN_IF(f16, x, TROWEL_WIDEN_IF(bf16, x, TROWEL_WIDEN_IF(e4m3, x, TROWEL_WIDEN_IF(e5m2, x, TROWEL_WIDEN_IF(e8m0, x, x)))))
#define TROWEL_NARROW_CASE(suffix, type) const type *: trowel_narrow_##suffix,
#define TROWEL_SMALL(type, value, rounding) \
  _Generic((type const *)0, TROWEL_SMALL_FLOATS(TROWEL_NARROW_CASE) default: trowel_narrow_f16)(value, rounding)
/* clang-format on */
#endif
#define TROWEL_ARITHMETIC(type) \
  __typeof__(TROWEL_CHOOSE(TROWEL_IS_SMALL(type) | TROWEL_IS(type, tl_e8m0), 0.0F, *(type *)1))

/* An arithmetic variable as any type. A float or a 16-bit integer needs no first rounding. */
#define TROWEL_CONVERT(type, wide, rounding)                                                                        \
  TROWEL_CHOOSE(                                                                                                    \
      TROWEL_IS_SMALL(type),                                                                                        \
      TROWEL_SMALL(type, TROWEL_FITS_FLOAT(__typeof__(wide)) ? (float)(wide) : trowel_float_to_odd((double)(wide)), \
                   rounding),                                                                                       \
      TROWEL_CHOOSE(TROWEL_IS(type, float),                                                                         \
                    (rounding) == tl_rtz ? trowel_float_toward_zero((double)(wide)) : (float)(wide),                \
                    (TROWEL_ARITHMETIC(type))(wide)))
#define TROWEL_FITS_FLOAT(type) (TROWEL_IS(type, float) | (sizeof(type) <= 2))

#define TROWEL_CAST_EXACT(from, wide, type, value)                                                       \
  __extension__({                                                                                        \
    TROWEL_LET(from, value);                                                                             \
    TROWEL_VERIFY(!TROWEL_NARROWS(type, __typeof__(from)),                                               \
                  "tl_cast: a narrowing float conversion needs a rounding mode: add tl_rtne or tl_rtz"); \
    TROWEL_CAST_VARIABLE(from, wide, type, tl_rtne);                                                     \
  })
#define TROWEL_CAST_ROUNDED(from, wide, type, value, rounding)                                   \
  __extension__({                                                                                \
    TROWEL_LET(from, value);                                                                     \
    TROWEL_VERIFY(TROWEL_SUBSETS(type) != 0,                                                     \
                  "tl_cast: a rounding mode needs a floating type; to an integer, use tl_rint"); \
    const tl_rounding TROWEL_JOIN(from, _rounding) = (rounding);                                 \
    TROWEL_CAST_VARIABLE(from, wide, type, TROWEL_JOIN(from, _rounding));                        \
  })
#define TROWEL_CAST_VARIABLE(from, wide, type, rounding)                                                    \
  TROWEL_VERIFY(!TROWEL_IS(__typeof__(from), long double), "tl_cast: convert a long double with a C cast"); \
  TROWEL_VERIFY(TROWEL_IS(type, tl_e8m0) <= TROWEL_IS(__typeof__(from), tl_e8m0),                           \
                "tl_cast: nothing converts to tl_e8m0; set its bits");                                      \
  TROWEL_LET(wide, TROWEL_WIDEN(from));                                                                     \
  TROWEL_CHOOSE(TROWEL_IS(type, __typeof__(from)), from, TROWEL_CONVERT(type, wide, rounding))

#endif
