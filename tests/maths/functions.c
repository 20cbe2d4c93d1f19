#include "functions.h"

#include <trowel.h>

#ifdef __FAST_MATH__
const bool is_fast_math = true;
#else
const bool is_fast_math = false;
#endif

#define DEFINE_OVER(name, type, result)                                 \
  void name(type *out, const type *x, const type *y, ptrdiff_t count) { \
    (void)y;                                                            \
    tl_each(i, count) out[i] = result;                                  \
  }
#define DEFINE(name, ...) \
  DEFINE_OVER(name##_floats, float, tl_##name(__VA_ARGS__)) DEFINE_OVER(name##_doubles, double, tl_##name(__VA_ARGS__))

DEFINE(exp, x[i])
DEFINE(exp2, x[i])
DEFINE(expm1, x[i])
DEFINE(log, x[i])
DEFINE(log2, x[i])
DEFINE(log1p, x[i])
DEFINE(sin, x[i])
DEFINE(cos, x[i])
DEFINE(tanh, x[i])
DEFINE(erf, x[i])
DEFINE(sigmoid, x[i])
DEFINE(rsqrt, x[i])
DEFINE(pow, x[i], y[i])
DEFINE(sqrt, x[i])
DEFINE(floor, x[i])
DEFINE(ceil, x[i])
DEFINE(trunc, x[i])
DEFINE(round, x[i])
DEFINE(rint, x[i])
DEFINE(abs, x[i])
