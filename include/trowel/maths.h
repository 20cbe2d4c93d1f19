/* Maths that vectorises. A float argument gives a float; a double or an integer gives a double.
   Every result is within 3.5 ULP over the whole range, subnormals included, when rounding is to nearest.
   NaNs, infinities and zeros give what libm gives. errno and the floating-point flags are unspecified. */
#ifndef TROWEL_MATHS_H
#define TROWEL_MATHS_H

#include "markers.h"
#include "maths_base.h"
#include "maths_coefficients.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

#define tl_exp(x) TROWEL_MATHS(trowel_exp, x, x)
#define tl_exp2(x) TROWEL_MATHS(trowel_exp2, x, x)
#define tl_expm1(x) TROWEL_MATHS(trowel_expm1, x, x)
#define tl_log(x) TROWEL_MATHS(trowel_log, x, x)
#define tl_log2(x) TROWEL_MATHS(trowel_log2, x, x)
#define tl_log1p(x) TROWEL_MATHS(trowel_log1p, x, x)
#define tl_sin(x) TROWEL_MATHS(trowel_sin, x, x)
#define tl_cos(x) TROWEL_MATHS(trowel_cos, x, x)
#define tl_tanh(x) TROWEL_MATHS(trowel_tanh, x, x)
#define tl_erf(x) TROWEL_MATHS(trowel_erf, x, x)
#define tl_sigmoid(x) TROWEL_MATHS(trowel_sigmoid, x, x) /* 1 / (1 + exp(-x)) */
#define tl_rsqrt(x) TROWEL_MATHS(trowel_rsqrt, x, x)     /* 1 / sqrt(x) */
#define tl_pow(x, y) TROWEL_MATHS(trowel_pow, (x) + (y), x, y)

/* These have the bits of their namesakes in libm. */
#define tl_sqrt(x) TROWEL_MATHS(trowel_sqrt, x, x)
#define tl_floor(x) TROWEL_MATHS(trowel_floor, x, x)
#define tl_ceil(x) TROWEL_MATHS(trowel_ceil, x, x)
#define tl_trunc(x) TROWEL_MATHS(trowel_trunc, x, x)
#define tl_round(x) TROWEL_MATHS(trowel_round, x, x) /* Halves go away from zero. */
#define tl_rint(x) TROWEL_MATHS(trowel_rint, x, x)   /* Halves go to the even neighbour. */
#define tl_fma(a, b, c) TROWEL_MATHS(trowel_fma, (a) + (b) + (c), a, b, c)

/* The magnitude, in the promoted type of any arithmetic x. The most negative integer is its own magnitude. */
#define tl_abs(x) TROWEL_ABS(x)

#define TROWEL_MATHS_TYPES "a maths function takes float, double or an integer, not long double"

/* TROWEL_MATHS(name, probe, arguments...) calls name_float or name_double, by the type of the unevaluated probe. */
#ifdef __cplusplus
template <typename Type, auto ForFloat, auto ForDouble, typename... Arguments>
TROWEL_INLINE auto trowel_call_maths(Arguments... arguments) {
  static_assert(!trowel_is<Type, long double>, TROWEL_MATHS_TYPES);
  if constexpr (trowel_is<Type, float>)
    return ForFloat(static_cast<float>(arguments)...);
  else
    return ForDouble(static_cast<double>(arguments)...);
}
#define TROWEL_MATHS(name, probe, ...) (trowel_call_maths<TROWEL_TYPE(probe), name##_float, name##_double>(__VA_ARGS__))
#define TROWEL_ABS(x) trowel_magnitude(+(x))
#else
/* clang-format off */
#define TROWEL_MATHS(name, probe, ...)                                              \
  (TROWEL_REQUIRE(_Generic((probe), long double: 0, default: 1), TROWEL_MATHS_TYPES), \
   _Generic((probe), float: name##_float, default: name##_double)(__VA_ARGS__))
#define TROWEL_ABS(x)                                                                                    \
  _Generic((x) + 0, TROWEL_INTEGER_CASES(trowel_magnitude), float: trowel_magnitude_float, \
           double: trowel_magnitude_double, long double: trowel_magnitude_long_double)(x)
/* clang-format on */
#endif

#define TROWEL_DEFINE_MAGNITUDE(suffix, type, magnitude) \
  TROWEL_INLINE type TROWEL_VARIANT(trowel_magnitude, suffix)(type x) { return magnitude; }
#define TROWEL_DEFINE_SIGNED_MAGNITUDE(suffix, type) \
  TROWEL_DEFINE_MAGNITUDE(suffix, type, x < 0 ? (type)(0 - (unsigned type)x) : x)
#define TROWEL_DEFINE_UNSIGNED_MAGNITUDE(suffix, type) TROWEL_DEFINE_MAGNITUDE(suffix, type, x)
TROWEL_SIGNED_TYPES(TROWEL_DEFINE_SIGNED_MAGNITUDE)
TROWEL_UNSIGNED_TYPES(TROWEL_DEFINE_UNSIGNED_MAGNITUDE)
TROWEL_DEFINE_MAGNITUDE(float, float, TROWEL_LIBM(fabsf)(x))
TROWEL_DEFINE_MAGNITUDE(double, double, TROWEL_LIBM(fabs)(x))
TROWEL_DEFINE_MAGNITUDE(long_double, long double, TROWEL_LIBM(fabsl)(x))

#define TROWEL_PICK(for_float, for_double) for_float
#include "maths_real.h"
#undef TROWEL_PICK

#define TROWEL_PICK(for_float, for_double) for_double
#include "maths_real.h"
#undef TROWEL_PICK

#endif
