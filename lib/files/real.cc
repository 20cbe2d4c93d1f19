/* fast_float and Dragonbox, for C. Both are headers, and nothing here needs the C++ runtime. */
#include "real.h"

#include <dragonbox/dragonbox.h>
#include <fast_float/fast_float.h>

template <typename Real>
static Decimal shortest(Real number) {
  auto decimal = jkj::dragonbox::to_decimal(number, jkj::dragonbox::policy::sign::ignore);
  return {decimal.significand, decimal.exponent};
}

template <typename Real>
static bool round_to(Decimal decimal, bool is_negative, Real *number) {
  auto binary = fast_float::compute_float<fast_float::binary_format<Real>>(decimal.exponent, decimal.digits);
  if (binary.power2 < 0 || binary.power2 == fast_float::binary_format<Real>::infinite_power()) return false;
  fast_float::to_float(is_negative, binary, *number);
  return true;
}

[[gnu::flatten]] bool trowel_round_to_double(Decimal decimal, bool is_negative, double *number) {
  return round_to(decimal, is_negative, number);
}

bool trowel_round_to_float(Decimal decimal, bool is_negative, float *number) {
  return round_to(decimal, is_negative, number);
}

const char *trowel_parse_double(const char *start, const char *end, double *number) {
  return fast_float::from_chars(start, end, *number).ptr;
}

const char *trowel_parse_float(const char *start, const char *end, float *number) {
  return fast_float::from_chars(start, end, *number).ptr;
}

[[gnu::flatten]] Decimal trowel_shortest_double(double number) { return shortest(number); }
Decimal trowel_shortest_float(float number) { return shortest(number); }
