/* Each maths function over arrays. Only functions.c is built with the flags under test. */
#ifndef FUNCTIONS_H
#define FUNCTIONS_H

#include <stdbool.h>
#include <stddef.h>

/* each(name, the libm function of x and y that it stands for, bound in ULP, low, high): a bound of zero asks for
   libm's bits, and most use lies between low and high. */
/* clang-format off */
#define FOR_EACH_FUNCTION(each) \
  each(exp, exp(x), 3.5, -80, 80) \
  each(exp2, exp2(x), 3.5, -120, 120) \
  each(expm1, expm1(x), 3.5, -4, 4) \
  each(log, log(x), 3.5, 0.01, 4) \
  each(log2, log2(x), 3.5, 0.01, 4) \
  each(log1p, log1p(x), 3.5, -0.9, 3) \
  each(sin, sin(x), 3.5, -10, 10) \
  each(cos, cos(x), 3.5, -10, 10) \
  each(tanh, tanh(x), 3.5, -4, 4) \
  each(erf, erf(x), 3.5, -4, 4) \
  each(sigmoid, 1 / (1 + exp(-x)), 3.5, -20, 20) \
  each(rsqrt, 1 / sqrt(x), 3.5, 0.01, 4) \
  each(pow, pow(x, y), 3.5, 0.01, 8) \
  each(sqrt, sqrt(x), 0, 0.01, 4) \
  each(floor, floor(x), 0, -9, 9) \
  each(ceil, ceil(x), 0, -9, 9) \
  each(trunc, trunc(x), 0, -9, 9) \
  each(round, round(x), 0, -9, 9) \
  each(rint, rint(x), 0, -9, 9) \
  each(abs, fabs(x), 0, -9, 9)
/* clang-format on */

typedef void OverFloats(float *out, const float *x, const float *y, ptrdiff_t count);
typedef void OverDoubles(double *out, const double *x, const double *y, ptrdiff_t count);

#define DECLARE(name, ...)  \
  OverFloats name##_floats; \
  OverDoubles name##_doubles;
FOR_EACH_FUNCTION(DECLARE)

extern const bool is_fast_math;

#endif
