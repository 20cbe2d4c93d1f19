/* The types that the maths macros take and give. Compiles as C and as C++. */
#include <limits.h>
#include <math.h>
#include <stdio.h>

#include <trowel.h>

static int failures;

static void report(bool passed, const char *name) {
  printf("%sok %s\n", passed ? "" : "not ", name);
  failures += !passed;
}
#define CHECK(...) report(__VA_ARGS__, #__VA_ARGS__)

/* NOLINTBEGIN(bugprone-macro-repeated-side-effects) */
int main(void) {
  const volatile float one = 1;
  CHECK(sizeof tl_exp(one) == sizeof(float) && sizeof tl_exp(1.0) == sizeof(double));
  CHECK(sizeof tl_sqrt(4) == sizeof(double) && tl_sqrt((char)4) == 2);
  CHECK(sizeof tl_pow(one, 2) == sizeof(float) && sizeof tl_pow(one, 2.0) == sizeof(double));
  CHECK(tl_pow(2, 10) == 1024 && tl_pow(-2.0f, 3) == -8);
  CHECK(tl_exp(0.0f) == 1 && tl_exp(0.0) == 1 && tl_log(one) == 0 && tl_sigmoid(0.0f) == 0.5f);
  CHECK(tl_exp2(-149.0f) == ldexpf(1, -149) && tl_exp2(1023) == 0x1p1023 && tl_log2(ldexp(1, -1074)) == -1074);
  CHECK(tl_exp(-INFINITY) == 0 && tl_sigmoid(-INFINITY) == 0 && tl_sigmoid(INFINITY) == 1);
  CHECK(tl_tanh(INFINITY) == 1 && tl_erf(-INFINITY) == -1 && tl_erf(6.0) == 1 && tl_expm1(-INFINITY) == -1);
  CHECK(tl_fma(one + 0x1p-20f, one - 0x1p-20f, -1) == -0x1p-40f && tl_fma(1 + 0x1p-40, 1 - 0x1p-40, -one) == -0x1p-80);
  CHECK(tl_abs(-3) == 3 && sizeof tl_abs((int8_t)-3) == sizeof(int) && tl_abs(INT_MIN) == INT_MIN);
  CHECK(tl_abs(LLONG_MIN + 1) == LLONG_MAX && tl_abs(UINT_MAX) == UINT_MAX && tl_abs(-0.1L) == 0.1L);
  int calls = 0;
  CHECK(tl_floor(tl_pow(++calls, 2)) == 1 && tl_abs(++calls) == 2 && tl_fma(1, 1, ++calls) == 4 && calls == 3);
  return failures != 0;
}
/* NOLINTEND(bugprone-macro-repeated-side-effects) */
