/* What these examples share: seeded inputs, and a comparison with what plain loops give. */
#ifndef DEMO_TRITON_COMPARE_H
#define DEMO_TRITON_COMPARE_H

#include <math.h>
#include <stdio.h>
#include <trowel.h>

static double worst_error;

/* Fills x with standard normal numbers. */
static inline void randomise(float *x, tl_index count, uint64_t seed) {
  tl_each(i, count) x[i] = tl_randn(seed, i);
}

static inline void compare(double got, double wanted) {
  worst_error = tl_maximum_nan(worst_error, fabs(got - wanted) / (1 + fabs(wanted)));
}

/* Prints the outcome and returns the exit status. */
static inline int conclude(const char *name, double tolerance) {
  bool agrees = worst_error <= tolerance;
  printf("%s %s (largest error %.1e)\n", agrees ? "ok" : "not ok", name, worst_error);
  return !agrees;
}

#endif
