/* Floating-point formats narrower than float. They are for storage: each is a struct that holds its bits, the same on
   every compiler, and tl_cast converts it. The conversions have no branches, so that they vectorise. */
#ifndef TROWEL_SMALL_FLOATS_H
#define TROWEL_SMALL_FLOATS_H

#include "generic.h"

/* clang-format off */
typedef struct tl_f16 { uint16_t bits; } tl_f16;       /* IEEE 754 binary16 */
typedef struct tl_bf16 { uint16_t bits; } tl_bf16;     /* the upper half of a float */
typedef struct tl_e4m3 { uint8_t bits; } tl_e4m3;      /* OCP FP8, up to 448, with no infinity */
typedef struct tl_e5m2 { uint8_t bits; } tl_e5m2;      /* OCP FP8, the upper half of a tl_f16 */
typedef struct tl_e8m0 { uint8_t bits; } tl_e8m0;      /* OCP scale: 2^(bits - 127), or NaN for 255 */
typedef struct tl_e2m1x2 { uint8_t bits; } tl_e2m1x2;  /* two OCP FP4 values, the first in the low half */

#define TROWEL_SMALL_FLOATS(each) each(f16, tl_f16) each(bf16, tl_bf16) each(e4m3, tl_e4m3) each(e5m2, tl_e5m2)
#define TROWEL_ELEMENT_TYPES(each) \
  TROWEL_ARITHMETIC_TYPES(each) TROWEL_SMALL_FLOATS(each) each(e8m0, tl_e8m0) each(e2m1x2, tl_e2m1x2)
/* clang-format on */

/* To nearest, with ties to even; toward zero. */
typedef enum tl_rounding { tl_rtne, tl_rtz } tl_rounding;

#if defined __aarch64__ && defined __ARM_FP16_FORMAT_IEEE
#define TROWEL_HARDWARE_HALF __fp16
#elif defined __F16C__ && defined __FLT16_MAX__
#define TROWEL_HARDWARE_HALF _Float16
#endif

TROWEL_INLINE uint32_t trowel_bits_of(float value) { return tl_bitcast(uint32_t, value); }
TROWEL_INLINE float trowel_float_of(uint32_t bits) { return tl_bitcast(float, bits); }
TROWEL_INLINE float trowel_two_to(int exponent) { return trowel_float_of((uint32_t)(exponent + 127) << 23); }
TROWEL_INLINE float trowel_infinity(void) { return trowel_two_to(128); }
TROWEL_INLINE int32_t trowel_magnitude_of(float value) { return (int32_t)(trowel_bits_of(value) & 0x7fffffff); }

TROWEL_INLINE float trowel_half_value(uint32_t bits) {
#ifdef TROWEL_HARDWARE_HALF
  return (float)tl_bitcast(TROWEL_HARDWARE_HALF, (uint16_t)bits);
#else
  int32_t code = (int32_t)(bits & 0x7fff);
  uint32_t normal = ((uint32_t)code << 13) + (code >= 0x7c00 ? 224U << 23 : 112U << 23);
  uint32_t subnormal = trowel_bits_of((float)code * trowel_two_to(-24));
  uint32_t is_subnormal = -(uint32_t)(code < 0x400); /* A mask: compilers turn ?: around a product into a branch. */
  return trowel_float_of((subnormal & is_subnormal) | (normal & ~is_subnormal) | (bits & 0x8000) << 16);
#endif
}

TROWEL_INLINE float trowel_widen_f16(tl_f16 x) { return trowel_half_value(x.bits); }
TROWEL_INLINE float trowel_widen_bf16(tl_bf16 x) { return trowel_float_of((uint32_t)x.bits << 16); }
TROWEL_INLINE float trowel_widen_e5m2(tl_e5m2 x) { return trowel_half_value((uint32_t)x.bits << 8); }

/* Moved under the mantissa of a half, a narrower format differs from it only by a power of two. */
TROWEL_INLINE float trowel_widen_e4m3(tl_e4m3 x) {
  uint32_t code = x.bits & 0x7fU;
  return trowel_half_value((x.bits & 0x80U) << 8 | (code == 0x7f ? 0x7e00 : code << 7)) * 256;
}

TROWEL_INLINE float trowel_widen_e8m0(tl_e8m0 x) {
  uint32_t bits = x.bits;
  return trowel_float_of(bits << 23 | (bits == 0 || bits == 255 ? 1U << 22 : 0));
}

/* The first (0) or second (1) value of a pair. */
TROWEL_INLINE float tl_e2m1_unpack(tl_e2m1x2 pair, tl_index which) {
  uint32_t code = which ? pair.bits >> 4 : pair.bits;
  return trowel_half_value((code & 8) << 12 | (code & 7) << 9) * 16384;
}

/* The code of |value| in a format with these mantissa bits and bias, or `most` if that is less or the value is a NaN.
 */
TROWEL_INLINE uint32_t trowel_encode(float value, int mantissa, int bias, int32_t most, tl_rounding rounding) {
  const int dropped = 23 - mantissa;
  const int32_t least_normal = (128 - bias) << 23, largest = least_normal + ((most - (1 << mantissa)) << dropped);
  const int32_t magnitude = TROWEL_LESSER(trowel_magnitude_of(value), largest);
  if (rounding == tl_rtz) {
    /* Each part sees only its own side of the least normal number, so that the two add up. */
    const int32_t below = TROWEL_LESSER(magnitude, least_normal);
    const float subnormals = trowel_float_of((uint32_t)below) * trowel_two_to(bias - 1 + mantissa);
    return (uint32_t)((int32_t)subnormals + ((magnitude - below) >> dropped));
  }

  /* The shifter's last place is the format's at this magnitude, so the sum rounds, and ends in the significand. */
  const uint32_t binade = (uint32_t)(magnitude > least_normal ? magnitude : least_normal) & 0x7f800000;
  const uint32_t shifter = binade + ((uint32_t)dropped << 23);
  const uint32_t significand =
      trowel_bits_of(trowel_float_of((uint32_t)magnitude) + trowel_float_of(shifter)) - shifter;
  return significand + ((binade - (uint32_t)least_normal) >> dropped);
}

/* The bits of a value in a format with five exponent bits, infinities and NaNs. */
TROWEL_INLINE uint32_t trowel_encode_ieee(float value, int mantissa, tl_rounding rounding) {
  const int32_t infinity = 31 << mantissa, magnitude = trowel_magnitude_of(value);
  const uint32_t code = rounding == tl_rtz
                            ? trowel_encode(value, mantissa, 15, infinity - 1, tl_rtz) + (magnitude >= 0x7f800000)
                            : trowel_encode(value, mantissa, 15, infinity, tl_rtne);
  const uint32_t quiet = magnitude > 0x7f800000 ? 1U << (mantissa - 1) : 0;
  return code | quiet | trowel_bits_of(value) >> 31 << (mantissa + 5);
}

TROWEL_INLINE tl_f16 trowel_narrow_f16(float value, tl_rounding rounding) {
  tl_f16 result;
#ifdef TROWEL_HARDWARE_HALF
  /* The hardware rounds to nearest; toward zero is one code less where that went outward. */
  uint16_t nearest = tl_bitcast(uint16_t, (TROWEL_HARDWARE_HALF)value);
  int32_t magnitude = trowel_magnitude_of(value);
  bool is_outward =
      rounding == tl_rtz && (trowel_magnitude_of(trowel_half_value(nearest)) > magnitude) & (magnitude < 0x7f800000);
  result.bits = (uint16_t)(nearest - is_outward);
#else
  result.bits = (uint16_t)trowel_encode_ieee(value, 10, rounding);
#endif
  return result;
}

TROWEL_INLINE tl_e5m2 trowel_narrow_e5m2(float value, tl_rounding rounding) {
  tl_e5m2 result = {(uint8_t)trowel_encode_ieee(value, 2, rounding)};
  return result;
}

TROWEL_INLINE tl_bf16 trowel_narrow_bf16(float value, tl_rounding rounding) {
  uint32_t bits = trowel_bits_of(value);
  uint32_t rounded = rounding == tl_rtz ? bits : bits + 0x7fff + (bits >> 16 & 1);
  tl_bf16 result = {(uint16_t)((trowel_magnitude_of(value) > 0x7f800000 ? bits | 1U << 22 : rounded) >> 16)};
  return result;
}

/* With no infinity to overflow to, it saturates. */
TROWEL_INLINE tl_e4m3 trowel_narrow_e4m3(float value, tl_rounding rounding) {
  const uint32_t code = trowel_encode(value, 3, 7, 0x7e, rounding) | (trowel_magnitude_of(value) > 0x7f800000);
  tl_e4m3 result = {(uint8_t)(code | trowel_bits_of(value) >> 31 << 7)};
  return result;
}

TROWEL_INLINE uint32_t trowel_encode_e2m1(float value, tl_rounding rounding) {
  return trowel_encode(value, 1, 1, 7, rounding) | trowel_bits_of(value) >> 31 << 3;
}

/* Two values as a pair. The format has neither infinity nor NaN: both saturate to 6, with their sign. */
TROWEL_INLINE tl_e2m1x2 tl_e2m1_pack(float first, float second, tl_rounding rounding) {
  tl_e2m1x2 pair = {(uint8_t)(trowel_encode_e2m1(first, rounding) | trowel_encode_e2m1(second, rounding) << 4)};
  return pair;
}

#endif
