/* Maths that vectorises, on float and double. */
#ifndef TROWEL_MATHS_H
#define TROWEL_MATHS_H

#include "base.h"

#ifdef __TINYC__
#include <math.h>
#define TROWEL_LIBM(name) name
#else
#define TROWEL_LIBM(name) __builtin_##name
#endif

#ifdef __cplusplus
#define TROWEL_REAL(name, x) (sizeof(x) == sizeof(float) ? name##_float(x) : name##_double(x))
#else
#define TROWEL_REAL(name, x) _Generic((x), float : name##_float, default : name##_double)(x)
#endif

#define tl_exp(x) TROWEL_REAL(trowel_exp, x)
#define tl_sqrt(x) TROWEL_REAL(trowel_sqrt, x)

TROWEL_INLINE uint32_t trowel_bits_float(float x) {
  union {
    float real;
    uint32_t bits;
  } both = {x};
  return both.bits;
}

TROWEL_INLINE float trowel_from_bits_float(uint32_t bits) {
  union {
    uint32_t bits;
    float real;
  } both = {bits};
  return both.real;
}

TROWEL_INLINE float trowel_mad_float(float a, float b, float c) {
#if defined __FP_FAST_FMAF || defined __FMA__ || defined __ARM_FEATURE_FMA
  return __builtin_fmaf(a, b, c);
#else
  return a * b + c;
#endif
}

TROWEL_INLINE float trowel_exp_float(float x) {
  const float shifter = 0x1.8p23f + 254;
  x = x < -176.0f ? -176.0f : x;
  x = x > 89.0f ? 89.0f : x;
  float shifted = trowel_mad_float(x, 0x1.715476p0f, shifter), n = shifted - shifter;
  float r = trowel_mad_float(n, -0x1.7f7d1cp-20f, trowel_mad_float(n, -0x1.62e4p-1f, x));
  float p = trowel_mad_float(r, 0x1.0fa386p-7f, 0x1.573acep-5f);
  p = trowel_mad_float(r, trowel_mad_float(r, p, 0x1.555a7ap-3f), 0x1.fffdc4p-2f);
  p = trowel_mad_float(r, trowel_mad_float(r, p, 0x1.fffff6p-1f), 1);
  uint32_t twice = trowel_bits_float(shifted), half = twice << 22 & 0x7f800000;
  return p * trowel_from_bits_float(half) * trowel_from_bits_float((twice << 23) - half);
}

TROWEL_INLINE double trowel_exp_double(double x) { return TROWEL_LIBM(exp)(x); }
TROWEL_INLINE float trowel_sqrt_float(float x) { return TROWEL_LIBM(sqrtf)(x); }
TROWEL_INLINE double trowel_sqrt_double(double x) { return TROWEL_LIBM(sqrt)(x); }

#endif
