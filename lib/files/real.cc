/* fast_float and Dragonbox, for C. Both are headers, and nothing here needs the C++ runtime. */
#include "real.h"

#include <dragonbox/dragonbox.h>
#include <fast_float/fast_float.h>

template <typename Real>
static Decimal shortest(Real number) {
  auto decimal = jkj::dragonbox::to_decimal(number, jkj::dragonbox::policy::sign::ignore);
  return {decimal.significand, decimal.exponent};
}

const char *trowel_parse_double(const char *start, const char *end, double *number) {
  return fast_float::from_chars(start, end, *number).ptr;
}

const char *trowel_parse_float(const char *start, const char *end, float *number) {
  return fast_float::from_chars(start, end, *number).ptr;
}

Decimal trowel_shortest_double(double number) { return shortest(number); }
Decimal trowel_shortest_float(float number) { return shortest(number); }
