/* Constants and minimax polynomials, written by tests/maths/coefficients.sollya. Change that, not this. */
#ifndef TROWEL_MATHS_COEFFICIENTS_H
#define TROWEL_MATHS_COEFFICIENTS_H

#include "maths_base.h"

#define TROWEL_LOG2_E_float (0x1.715476p0f)
#define TROWEL_LN2_float (0x1.62e43p-1f)
#define TROWEL_LN2_1_float (0x1.62e4p-1f)
#define TROWEL_LN2_2_float (0x1.7f7d1cp-20f)
#define TROWEL_INVERSE_PI_float (0x1.45f306p-2f)
#define TROWEL_PI_1_float (0x1.921fb6p1f)
#define TROWEL_PI_2_float (-0x1.777a5cp-24f)
#define TROWEL_PI_3_float (-0x1.ee59dap-49f)
#define TROWEL_THIRD_1_float (0x1.555556p-2f)
#define TROWEL_THIRD_2_float (-0x1.555556p-27f)
#define TROWEL_SQRT_HALF_float (0x1.6a09e6p-1f)

/* (exp(x) - 1) / x, for |x| <= log(2) / 2. */
TROWEL_INLINE float trowel_exp_polynomial_float(float x) {
  const float from3 = trowel_mad_float(0x1.0fa386p-7f, x, 0x1.573acep-5f);
  const float from2 = trowel_mad_float(from3, x, 0x1.555a7ap-3f);
  const float from1 = trowel_mad_float(from2, x, 0x1.fffdc4p-2f);
  const float from0 = trowel_mad_float(from1, x, 0x1.fffff6p-1f);
  return from0;
}

/* (exp2(x) - 1) / x, for |x| <= 1 / 2. */
TROWEL_INLINE float trowel_exp2_polynomial_float(float x) {
  const float from3 = trowel_mad_float(0x1.5bfd58p-10f, x, 0x1.3ceaf8p-7f);
  const float from2 = trowel_mad_float(from3, x, 0x1.c6b69ap-5f);
  const float from1 = trowel_mad_float(from2, x, 0x1.ebf9bap-3f);
  const float from0 = trowel_mad_float(from1, x, 0x1.62e42ap-1f);
  return from0;
}

/* (expm1(x) - x) / x^2, for |x| <= log(2) / 2. */
TROWEL_INLINE float trowel_expm1_polynomial_float(float x) {
  const float from3 = trowel_mad_float(0x1.6b7376p-10f, x, 0x1.12279ep-7f);
  const float from2 = trowel_mad_float(from3, x, 0x1.555716p-5f);
  const float from1 = trowel_mad_float(from2, x, 0x1.5554bp-3f);
  const float from0 = trowel_mad_float(from1, x, 0x1.fffffep-2f);
  return from0;
}

/* (log1p(x) - x) / x^2, for 1 + x within a factor sqrt(2) of 1. */
TROWEL_INLINE float trowel_log_polynomial_float(float x) {
  const float from0_by2 = trowel_mad_float(0x1.5556f4p-2f, x, -0x1.fffffap-2f);
  const float from2_by2 = trowel_mad_float(0x1.98d2a8p-3f, x, -0x1.0004b4p-2f);
  const float from4_by2 = trowel_mad_float(0x1.31825ep-3f, x, -0x1.5358e8p-3f);
  const float from6_by2 = trowel_mad_float(0x1.6618dep-4f, x, -0x1.252096p-3f);
  const float x2 = x * x;
  const float from4 = trowel_mad_float(from6_by2, x2, from4_by2);
  const float from2 = trowel_mad_float(from4, x2, from2_by2);
  const float from0 = trowel_mad_float(from2, x2, from0_by2);
  return from0;
}

/* (atanh(s) - s - s^3 / 3) / s^5 as a function of x = s^2, for |s| <= 0.1716. */
TROWEL_INLINE float trowel_atanh_polynomial_float(float x) {
  const float from1 = trowel_mad_float(0x1.dfa11ep-4f, x, 0x1.24528p-3f);
  const float from0 = trowel_mad_float(from1, x, 0x1.999ap-3f);
  return from0;
}

/* (sin(r) - r) / r^3 as a function of x = r^2, for |r| a little past pi / 2. */
TROWEL_INLINE float trowel_sin_polynomial_float(float x) {
  const float from2 = trowel_mad_float(0x1.59dd24p-19f, x, -0x1.9f278ap-13f);
  const float from1 = trowel_mad_float(from2, x, 0x1.110d4p-7f);
  const float from0 = trowel_mad_float(from1, x, -0x1.555542p-3f);
  return from0;
}

/* -log(erfc(x)) / x - 1, from 0 to where erf(x) rounds to 1. */
TROWEL_INLINE float trowel_erf_polynomial_float(float x) {
  const float from0_by2 = trowel_mad_float(0x1.45f28ep-1f, x, 0x1.06ebaep-3f);
  const float from2_by2 = trowel_mad_float(-0x1.3cb132p-6f, x, 0x1.a5239ap-4f);
  const float from4_by2 = trowel_mad_float(0x1.46ad5ep-10f, x, 0x1.c346e2p-13f);
  const float from6_by2 = trowel_mad_float(0x1.5464fep-15f, x, -0x1.8df7ccp-12f);
  const float x2 = x * x;
  const float from4 = trowel_mad_float(from6_by2, x2, from4_by2);
  const float from2 = trowel_mad_float(from4, x2, from2_by2);
  const float from0 = trowel_mad_float(from2, x2, from0_by2);
  return from0;
}

#define TROWEL_LOG2_E_double (0x1.71547652b82fep0)
#define TROWEL_LN2_double (0x1.62e42fefa39efp-1)
#define TROWEL_LN2_1_double (0x1.62e42fefa4p-1)
#define TROWEL_LN2_2_double (-0x1.8432a1b0e2634p-43)
#define TROWEL_INVERSE_PI_double (0x1.45f306dc9c883p-2)
#define TROWEL_PI_1_double (0x1.921fb54442d18p1)
#define TROWEL_PI_2_double (0x1.1a62633145c07p-53)
#define TROWEL_PI_3_double (-0x1.f1976b7ed8fbcp-109)
#define TROWEL_SHORT_PI_1_double (0x1.921fb54p1)
#define TROWEL_SHORT_PI_2_double (0x1.10b4612p-29)
#define TROWEL_SHORT_PI_3_double (-0x1.676733bp-59)
#define TROWEL_SHORT_PI_4_double (0x1.701b839a25205p-91)
#define TROWEL_THIRD_1_double (0x1.5555555555555p-2)
#define TROWEL_THIRD_2_double (0x1.5555555555555p-56)
#define TROWEL_SQRT_HALF_double (0x1.6a09e667f3bcdp-1)

/* (exp(x) - 1) / x, for |x| <= log(2) / 2. */
TROWEL_INLINE double trowel_exp_polynomial_double(double x) {
  const double from0_by2 = trowel_mad_double(0x1.000000000000cp-1, x, 0x1p0);
  const double from2_by2 = trowel_mad_double(0x1.555555554fe59p-5, x, 0x1.555555555551bp-3);
  const double from4_by2 = trowel_mad_double(0x1.6c16c185ee646p-10, x, 0x1.111111111fa15p-7);
  const double from6_by2 = trowel_mad_double(0x1.a0199603d8278p-16, x, 0x1.a01a01558745ap-13);
  const double from8_by2 = trowel_mad_double(0x1.28b0b201d6be4p-22, x, 0x1.71dec61c4de33p-19);
  const double x2 = x * x;
  const double from0_by4 = trowel_mad_double(from2_by2, x2, from0_by2);
  const double from4_by4 = trowel_mad_double(from6_by2, x2, from4_by2);
  const double from8_by4 = trowel_mad_double(0x1.ae14987870ea1p-26, x2, from8_by2);
  const double x4 = x2 * x2;
  const double from4 = trowel_mad_double(from8_by4, x4, from4_by4);
  const double from0 = trowel_mad_double(from4, x4, from0_by4);
  return from0;
}

/* (exp2(x) - 1) / x, for |x| <= 1 / 2. */
TROWEL_INLINE double trowel_exp2_polynomial_double(double x) {
  const double from0_by2 = trowel_mad_double(0x1.ebfbdff82c5a6p-3, x, 0x1.62e42fefa39efp-1);
  const double from2_by2 = trowel_mad_double(0x1.3b2ab6fb9fda6p-7, x, 0x1.c6b08d704a12cp-5);
  const double from4_by2 = trowel_mad_double(0x1.4309130f6cbdbp-13, x, 0x1.5d87fe789e96fp-10);
  const double from6_by2 = trowel_mad_double(0x1.62bfc6596be12p-20, x, 0x1.ffcbfc6685f06p-17);
  const double from8_by2 = trowel_mad_double(0x1.e61d43321746dp-28, x, 0x1.b52522bc15f8fp-24);
  const double x2 = x * x;
  const double from0_by4 = trowel_mad_double(from2_by2, x2, from0_by2);
  const double from4_by4 = trowel_mad_double(from6_by2, x2, from4_by2);
  const double from8_by4 = trowel_mad_double(0x1.e973179a994acp-32, x2, from8_by2);
  const double x4 = x2 * x2;
  const double from4 = trowel_mad_double(from8_by4, x4, from4_by4);
  const double from0 = trowel_mad_double(from4, x4, from0_by4);
  return from0;
}

/* (expm1(x) - x) / x^2, for |x| <= log(2) / 2. */
TROWEL_INLINE double trowel_expm1_polynomial_double(double x) {
  const double from0_by2 = trowel_mad_double(0x1.5555555555559p-3, x, 0x1p-1);
  const double from2_by2 = trowel_mad_double(0x1.111111110f655p-7, x, 0x1.555555555554dp-5);
  const double from4_by2 = trowel_mad_double(0x1.a01a01b0036d9p-13, x, 0x1.6c16c16c1aafep-10);
  const double from6_by2 = trowel_mad_double(0x1.71ddf80f86bfep-19, x, 0x1.a01a018e0f1d8p-16);
  const double from8_by2 = trowel_mad_double(0x1.af5f2c464c9c2p-26, x, 0x1.27e51339881a6p-22);
  const double x2 = x * x;
  const double from0_by4 = trowel_mad_double(from2_by2, x2, from0_by2);
  const double from4_by4 = trowel_mad_double(from6_by2, x2, from4_by2);
  const double from8_by4 = trowel_mad_double(0x1.1f1a36b0a9e8ap-29, x2, from8_by2);
  const double x4 = x2 * x2;
  const double from4 = trowel_mad_double(from8_by4, x4, from4_by4);
  const double from0 = trowel_mad_double(from4, x4, from0_by4);
  return from0;
}

/* (2 atanh(s) - 2 s) / s^3 as a function of x = s^2, for |s| <= 0.1716. */
TROWEL_INLINE double trowel_log_polynomial_double(double x) {
  const double from0_by2 = trowel_mad_double(0x1.999999997ff2bp-2, x, 0x1.5555555555592p-1);
  const double from2_by2 = trowel_mad_double(0x1.c71c5214811cdp-3, x, 0x1.24924941e0829p-2);
  const double from4_by2 = trowel_mad_double(0x1.39a1e2daf37a4p-3, x, 0x1.74663d04574f6p-3);
  const double x2 = x * x;
  const double from4 = trowel_mad_double(0x1.2f041b8e6ae83p-3, x2, from4_by2);
  const double from2 = trowel_mad_double(from4, x2, from2_by2);
  const double from0 = trowel_mad_double(from2, x2, from0_by2);
  return from0;
}

/* (atanh(s) - s - s^3 / 3) / s^5 as a function of x = s^2, for |s| <= 0.1716. */
TROWEL_INLINE double trowel_atanh_polynomial_double(double x) {
  const double from0_by2 = trowel_mad_double(0x1.2492492457d62p-3, x, 0x1.9999999999b3p-3);
  const double from2_by2 = trowel_mad_double(0x1.745ce9e27fce6p-4, x, 0x1.c71c722d673p-4);
  const double from4_by2 = trowel_mad_double(0x1.0f7fe08912a63p-4, x, 0x1.3b1eec502348bp-4);
  const double x2 = x * x;
  const double from4 = trowel_mad_double(0x1.0e431a3cc47f4p-4, x2, from4_by2);
  const double from2 = trowel_mad_double(from4, x2, from2_by2);
  const double from0 = trowel_mad_double(from2, x2, from0_by2);
  return from0;
}

/* (sin(r) - r) / r^3 as a function of x = r^2, for |r| a little past pi / 2. */
TROWEL_INLINE double trowel_sin_polynomial_double(double x) {
  const double from0_by2 = trowel_mad_double(0x1.11111111110c9p-7, x, -0x1.5555555555555p-3);
  const double from2_by2 = trowel_mad_double(0x1.71de3a52aa9abp-19, x, -0x1.a01a01a014eb4p-13);
  const double from4_by2 = trowel_mad_double(0x1.6123ce49d0d2cp-33, x, -0x1.ae6454d94abc6p-26);
  const double from6_by2 = trowel_mad_double(0x1.883bd0166d823p-49, x, -0x1.ae43da36da269p-41);
  const double x2 = x * x;
  const double from4 = trowel_mad_double(from6_by2, x2, from4_by2);
  const double from2 = trowel_mad_double(from4, x2, from2_by2);
  const double from0 = trowel_mad_double(from2, x2, from0_by2);
  return from0;
}

/* -log(erfc(x)) / x - 1, from 0 to where erf(x) rounds to 1. */
TROWEL_INLINE double trowel_erf_polynomial_double(double x) {
  const double from0_by2 = trowel_mad_double(0x1.45f306dc9c8e3p-1, x, 0x1.06eba8214db68p-3);
  const double from2_by2 = trowel_mad_double(-0x1.396685903ff7p-6, x, 0x1.a4f4e2a1a8bf4p-4);
  const double from4_by2 = trowel_mad_double(0x1.bca6931eb0596p-10, x, -0x1.b6b6a35fcbfe7p-13);
  const double from6_by2 = trowel_mad_double(0x1.b29e98b5b05ecp-16, x, -0x1.3566461f30d27p-11);
  const double from8_by2 = trowel_mad_double(-0x1.f027e5e3fdca3p-16, x, 0x1.0e3122091613dp-14);
  const double from10_by2 = trowel_mad_double(0x1.a4c1abf12297ep-19, x, 0x1.a9138541c0c9fp-19);
  const double from12_by2 = trowel_mad_double(0x1.32613dcf2075p-21, x, -0x1.118ab3b1d37b1p-19);
  const double from14_by2 = trowel_mad_double(-0x1.1b5f7d6cbcc2dp-24, x, -0x1.8905876faa121p-27);
  const double from16_by2 = trowel_mad_double(-0x1.73c49777a006ap-27, x, 0x1.2a2e32d7c5875p-25);
  const double from18_by2 = trowel_mad_double(-0x1.a0160a589d38bp-32, x, 0x1.461d22c11fe0cp-29);
  const double from20_by2 = trowel_mad_double(-0x1.ddac1cb62c88ep-39, x, 0x1.7d38b3fd13d2p-35);
  const double from22_by2 = trowel_mad_double(-0x1.05e922beccddcp-48, x, 0x1.6f60f566dd208p-43);
  const double x2 = x * x;
  const double from0_by4 = trowel_mad_double(from2_by2, x2, from0_by2);
  const double from4_by4 = trowel_mad_double(from6_by2, x2, from4_by2);
  const double from8_by4 = trowel_mad_double(from10_by2, x2, from8_by2);
  const double from12_by4 = trowel_mad_double(from14_by2, x2, from12_by2);
  const double from16_by4 = trowel_mad_double(from18_by2, x2, from16_by2);
  const double from20_by4 = trowel_mad_double(from22_by2, x2, from20_by2);
  const double x4 = x2 * x2;
  const double from0_by8 = trowel_mad_double(from4_by4, x4, from0_by4);
  const double from8_by8 = trowel_mad_double(from12_by4, x4, from8_by4);
  const double from16_by8 = trowel_mad_double(from20_by4, x4, from16_by4);
  const double x8 = x4 * x4;
  const double from8 = trowel_mad_double(from16_by8, x8, from8_by8);
  const double from0 = trowel_mad_double(from8, x8, from0_by8);
  return from0;
}

#endif
