/* Element-wise operations that C lacks. */
#ifndef TROWEL_ARITHMETIC_H
#define TROWEL_ARITHMETIC_H

#include "convert.h"
#include "index.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

/* The lesser or greater operand, in the type of a + b. Of a NaN and a number, the plain forms give the number and
   the _nan forms the NaN. */
#define tl_minimum(a, b) TROWEL_EXTREME(TROWEL_NAME, TROWEL_NAME, a, b, >, TROWEL_FIRST_IS_NAN)
#define tl_maximum(a, b) TROWEL_EXTREME(TROWEL_NAME, TROWEL_NAME, a, b, <, TROWEL_FIRST_IS_NAN)
#define tl_minimum_nan(a, b) TROWEL_EXTREME(TROWEL_NAME, TROWEL_NAME, a, b, >, TROWEL_SECOND_IS_NAN)
#define tl_maximum_nan(a, b) TROWEL_EXTREME(TROWEL_NAME, TROWEL_NAME, a, b, <, TROWEL_SECOND_IS_NAN)

/* The upper half of the double-width product, in the type of a + b, signed or not. */
#define tl_mulhi(a, b) TROWEL_CALL_2(TROWEL_GENERIC_INTEGER, trowel_mulhi, TROWEL_TYPE((a) + (b)), a, b)

/* tl_saturate(type, value): the value held to the finite range of the type. Into an integer, a fraction is dropped
   and a NaN is zero; into a floating type, it rounds to nearest and a NaN stays. */
#define tl_saturate(type, ...) TROWEL_SATURATE(TROWEL_NAME, TROWEL_NAME, TROWEL_NAME, TROWEL_NAME, type, __VA_ARGS__)

#define TROWEL_REAL_PART(x) TROWEL_CHOOSE(TROWEL_IS_REAL(__typeof__(x)), x, 0.0F)
#define TROWEL_IS_NAN(x) (TROWEL_REAL_PART(x) != TROWEL_REAL_PART(x))
#define TROWEL_FIRST_IS_NAN(first, second) TROWEL_IS_NAN(first)
#define TROWEL_SECOND_IS_NAN(first, second) TROWEL_IS_NAN(second)
#define TROWEL_EXTREME(first, second, a, b, loses_to, prefers_second)           \
  __extension__({                                                               \
    TROWEL_LET(first, TROWEL_CAST(TROWEL_TYPE((a) + (b)), a));                  \
    TROWEL_LET(second, TROWEL_CAST(__typeof__(first), b));                      \
    ((first loses_to second) | prefers_second(first, second)) ? second : first; \
  })

TROWEL_INLINE uint64_t trowel_upper_product(uint64_t a, uint64_t b) {
#ifdef __SIZEOF_INT128__
  return (uint64_t)(__extension__(unsigned __int128) a * b >> 64);
#else
  uint64_t a_low = (uint32_t)a, b_low = (uint32_t)b, middle = (a >> 32) * b_low + (a_low * b_low >> 32);
  return (a >> 32) * (b >> 32) + (middle >> 32) + ((a_low * (b >> 32) + (uint32_t)middle) >> 32);
#endif
}

#define TROWEL_DEFINE_SIGNED_MULHI(suffix, type)                                               \
  TROWEL_INLINE type TROWEL_VARIANT(trowel_mulhi, suffix)(type a, type b) {                    \
    if (sizeof a == 4) return (type)((int64_t)a * b >> 32);                                    \
    return (type)(trowel_upper_product((uint64_t)a, (uint64_t)b) - (uint64_t)(a < 0 ? b : 0) - \
                  (uint64_t)(b < 0 ? a : 0));                                                  \
  }
#define TROWEL_DEFINE_UNSIGNED_MULHI(suffix, type)                                     \
  TROWEL_INLINE type TROWEL_VARIANT(trowel_mulhi, suffix)(type a, type b) {            \
    return (type)(sizeof a == 4 ? (uint64_t)a * b >> 32 : trowel_upper_product(a, b)); \
  }
TROWEL_SIGNED_TYPES(TROWEL_DEFINE_SIGNED_MULHI)
TROWEL_UNSIGNED_TYPES(TROWEL_DEFINE_UNSIGNED_MULHI)

/* The greatest finite value of a floating type, and zero for an integer type. */
#define TROWEL_LARGEST(type)                                                                                   \
  (TROWEL_IS(type, tl_e4m3) * 448.0 + TROWEL_IS(type, tl_e5m2) * 57344.0 + TROWEL_IS(type, tl_f16) * 65504.0 + \
   TROWEL_IS(type, tl_bf16) * 0x1.fep127 + TROWEL_IS(type, float) * 0x1.fffffep127 +                           \
   TROWEL_IS(type, double) * 0x1.fffffffffffffp1023)

#define TROWEL_SATURATE(from, wide, held, target, type, ...)                                                     \
  __extension__({                                                                                                \
    TROWEL_LET(from, __VA_ARGS__);                                                                               \
    typedef TROWEL_ARITHMETIC(type) target;                                                                      \
    TROWEL_VERIFY(sizeof from <= 8 && sizeof(target) <= 8, "tl_saturate: the types may have up to 64 bits");     \
    TROWEL_VERIFY(!TROWEL_IS(type, tl_e8m0), "tl_saturate: nothing converts to tl_e8m0; set its bits");          \
    TROWEL_LET(wide, TROWEL_CHOOSE(TROWEL_IS(type, double), (double)TROWEL_WIDEN(from), +TROWEL_WIDEN(from)));   \
    TROWEL_LET(held, TROWEL_HOLD(wide)(wide, TROWEL_LARGEST(type), TROWEL_LEAST(target), TROWEL_MOST(target)));  \
    TROWEL_CHOOSE(                                                                                               \
        TROWEL_IS_REAL(target), TROWEL_CONVERT(type, held, tl_rtne),                                             \
        (target)(TROWEL_IS_REAL(__typeof__(wide)) && wide > held ? (target)TROWEL_MOST(target) : (target)held)); \
  })

/* trowel_hold clamps to [-largest, largest] or, where that is zero, to what its own type has of [least, most]. */
#ifdef __cplusplus
#define TROWEL_HOLD(x) trowel_hold
#else
#define TROWEL_HOLD(x) \
  _Generic(x, TROWEL_INTEGER_CASES(trowel_hold), float : trowel_hold_float, default : trowel_hold_double)
#endif
#define TROWEL_DEFINE_INTEGER_HOLD(suffix, type)                                                                 \
  TROWEL_INLINE type TROWEL_VARIANT(trowel_hold, suffix)(type x, double largest, int64_t least, uint64_t most) { \
    if (largest > 65504) return x; /* Only the formats up to tl_f16 are narrower than an integer. */             \
    int64_t low = largest > 0 ? -(int64_t)largest : least, own_low = TROWEL_LEAST(type);                         \
    uint64_t high = largest > 0 ? (uint64_t)largest : most, own_high = TROWEL_MOST(type);                        \
    return tl_clamp(x, (type)(low > own_low ? low : own_low), (type)(high < own_high ? high : own_high));        \
  }
#define TROWEL_DEFINE_REAL_HOLD(suffix, type, digits)                                                            \
  TROWEL_INLINE type TROWEL_VARIANT(trowel_hold, suffix)(type x, double largest, int64_t least, uint64_t most) { \
    if (largest > 0) return tl_clamp(x, (type)-largest, (type)largest);                                          \
    return tl_clamp(x == x ? x : 0, (type)least, (type)(most - (most >> digits)));                               \
  }
TROWEL_SIGNED_TYPES(TROWEL_DEFINE_INTEGER_HOLD)
TROWEL_UNSIGNED_TYPES(TROWEL_DEFINE_INTEGER_HOLD)
TROWEL_DEFINE_REAL_HOLD(float, float, 24)
TROWEL_DEFINE_REAL_HOLD(double, double, 53)

#endif
