/* Index arithmetic. Each result has the type that C's usual conversions give the operands. */
#ifndef TROWEL_INDEX_H
#define TROWEL_INDEX_H

#include "base.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

/* The quotient rounded up; the sum a + b is never formed, so nothing overflows. */
#define tl_cdiv(a, b) TROWEL_CALL_2(TROWEL_GENERIC_INTEGER, trowel_cdiv, TROWEL_TYPE((a) + (b)), a, b)

/* The remainder with the sign of n: an index in [0, n) for a positive n. */
#define tl_mod(a, n) TROWEL_CALL_2(TROWEL_GENERIC_INTEGER, trowel_mod, TROWEL_TYPE((a) + (n)), a, n)

/* x held to [lo, hi], for any arithmetic type. A NaN stays a NaN. */
#define tl_clamp(x, lo, hi) TROWEL_CLAMP_AS(TROWEL_TYPE((x) + (lo) + (hi)), x, lo, hi)

#define TROWEL_CALL_2(pick, name, type, a, b) pick(name, (type)0)(TROWEL_CAST(type, a), TROWEL_CAST(type, b))
#define TROWEL_CLAMP_AS(type, x, lo, hi) \
  TROWEL_GENERIC(trowel_clamp, (type)0)(TROWEL_CAST(type, x), TROWEL_CAST(type, lo), TROWEL_CAST(type, hi))

#define TROWEL_DEFINE_SIGNED(suffix, type)                                 \
  TROWEL_INLINE type TROWEL_VARIANT(trowel_cdiv, suffix)(type a, type b) { \
    return a / b + (b > 0 ? a % b > 0 : a % b < 0);                        \
  }                                                                        \
  TROWEL_INLINE type TROWEL_VARIANT(trowel_mod, suffix)(type a, type n) {  \
    type rest = a % n;                                                     \
    return (n > 0 ? rest < 0 : rest > 0) ? rest + n : rest;                \
  }
#define TROWEL_DEFINE_UNSIGNED(suffix, type)                                                             \
  TROWEL_INLINE type TROWEL_VARIANT(trowel_cdiv, suffix)(type a, type b) { return a / b + (a % b > 0); } \
  TROWEL_INLINE type TROWEL_VARIANT(trowel_mod, suffix)(type a, type n) { return a % n; }
#define TROWEL_DEFINE_CLAMP(suffix, type)                                             \
  TROWEL_INLINE type TROWEL_VARIANT(trowel_clamp, suffix)(type x, type lo, type hi) { \
    type raised = x < lo ? lo : x;                                                    \
    return raised > hi ? hi : raised;                                                 \
  }

TROWEL_SIGNED_TYPES(TROWEL_DEFINE_SIGNED)
TROWEL_UNSIGNED_TYPES(TROWEL_DEFINE_UNSIGNED)
TROWEL_ARITHMETIC_TYPES(TROWEL_DEFINE_CLAMP)

#endif
