/* Measures the maths functions against libm's next wider type.
     accuracy [SAMPLES]              special values, and SAMPLES seeded arguments of each kind
     accuracy every-float [NAME...]  all 2^32 arguments
   Each result ends in a digest of the bits, by which two builds can be compared. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <float.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tgmath.h>

#include "functions.h"

enum { BATCH = 1 << 10 };
#ifndef SAMPLES
#define SAMPLES (4L * BATCH)
#endif

typedef struct {
  const char *name;
  OverFloats *over_floats;
  OverDoubles *over_doubles;
  double (*for_float)(double, double);
  long double (*for_double)(long double, long double);
  double bound, low, high;
} Function;

#define DEFINE_REFERENCES(name, formula, ...)                                     \
  static double name##_for_float(double x, double y) { return (void)y, formula; } \
  static long double name##_for_double(long double x, long double y) { return (void)y, formula; }
FOR_EACH_FUNCTION(DEFINE_REFERENCES)

#define ROW(name, formula, ...) \
  {#name, name##_floats, name##_doubles, name##_for_float, name##_for_double, __VA_ARGS__},
static const Function FUNCTIONS[] = {FOR_EACH_FUNCTION(ROW)};
#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef struct {
  const Function *function;
  bool is_float;
  double worst, worst_x, worst_y;
  uint64_t digest;
} Trial;

/* In units of the spacing at the true value. A wrong sign, NaN or infinity is an infinite error.
   Fast maths is held only to the spacing at 1 or above. */
static double error_in_ulp(bool is_float, double got, long double want) {
  const double rounded = is_float ? (float)want : (double)want;
  if (isnan(got) || isnan(rounded)) return isnan(got) && isnan(rounded) ? 0 : INFINITY;
  if (is_fast_math) return (double)(fabs(got - want) / fmax(fabs(want), 1) / (is_float ? FLT_EPSILON : DBL_EPSILON));
  if (!signbit(got) != !signbit(rounded)) return INFINITY;
  if (isinf(got) || isinf(rounded) || want == 0) return got == rounded ? 0 : INFINITY;
  const int least = is_float ? FLT_MIN_EXP : DBL_MIN_EXP, exponent = ilogb(want) + 1;
  return (double)ldexp(fabs(got - want),
                       (is_float ? FLT_MANT_DIG : DBL_MANT_DIG) - (exponent < least ? least : exponent));
}

static void judge(Trial *trial, double x, double y, double got) {
  const Function *function = trial->function;
  const long double want = trial->is_float ? function->for_float(x, y) : function->for_double(x, y);
  const long double least_ulp = fabs(want) * (trial->is_float ? FLT_EPSILON : DBL_EPSILON) / 2;
  const bool is_no_record = isfinite(got) && fabs(got - want) <= trial->worst * least_ulp && isfinite(want) && got != 0;
  const double error = is_no_record ? 0 : error_in_ulp(trial->is_float, got, want);
  if (error > trial->worst) trial->worst = error, trial->worst_x = x, trial->worst_y = y;
  uint64_t bits = 0;
  if (!isnan(got)) memcpy(&bits, &got, sizeof bits);
  trial->digest = (trial->digest ^ bits ^ bits >> 32) * 0x100000001b3;
}

static void try_batch(Trial *trial, const double *x, const double *y, int count) {
  static float narrow_x[BATCH], narrow_y[BATCH], narrow_out[BATCH];
  static double out[BATCH];
  if (trial->is_float) {
    for (int i = 0; i < count; i++) narrow_x[i] = (float)x[i], narrow_y[i] = (float)y[i];
    trial->function->over_floats(narrow_out, narrow_x, narrow_y, count);
    for (int i = 0; i < count; i++) judge(trial, narrow_x[i], narrow_y[i], narrow_out[i]);
  } else {
    trial->function->over_doubles(out, x, y, count);
    for (int i = 0; i < count; i++) judge(trial, x[i], y[i], out[i]);
  }
}

static double neighbour(bool is_float, double x, double towards) {
  return is_float ? nextafter((float)x, (float)towards) : nextafter(x, towards);
}

/* Both signs and both neighbours of each edge of either type, in every pair for pow. */
static void try_edges(Trial *trial) {
  const double edges[] = {0,
                          0.5,
                          1,
                          1.5,
                          2,
                          2.5,
                          3,
                          4,
                          6,
                          10,
                          20,
                          64,
                          128,
                          149,
                          150,
                          1024,
                          1074,
                          1075,
                          0x1p-64,
                          0x1p20,
                          0x1p23,
                          0x1p24,
                          0x1p52,
                          0x1p53,
                          0x1p70,
                          M_SQRT2,
                          M_SQRT1_2,
                          M_PI,
                          M_PI_2,
                          log(FLT_MAX),
                          log(FLT_MIN),
                          log(DBL_MAX),
                          log(DBL_MIN),
                          FLT_TRUE_MIN,
                          FLT_MIN,
                          FLT_MAX,
                          DBL_TRUE_MIN,
                          DBL_MIN,
                          DBL_MAX,
                          INFINITY,
                          NAN,
                          nan("0x1fffffff00fff")};
  double x[BATCH], y[BATCH];
  int count = 0;
  for (size_t i = 0; i < 2 * COUNT(edges); i++) {
    const double edge = i % 2 ? -edges[i / 2] : edges[i / 2];
    x[count++] = edge;
    x[count++] = neighbour(trial->is_float, edge, INFINITY);
    x[count++] = neighbour(trial->is_float, edge, -INFINITY);
  }
  for (int partner = 0; partner < (trial->function->over_floats == pow_floats ? count : 1); partner++) {
    for (int i = 0; i < count; i++) y[i] = x[partner];
    try_batch(trial, x, y, count);
  }
}

static double between(double low, double high) { return low + (high - low) * (drand48() + 0x1p-48 * drand48()); }

static double any_size(int least, int most) {
  const double size = exp2(between(least, most));
  return lrand48() % 2 ? size : -size;
}

typedef enum { USUAL, ANY, MODERATE, NEAR_ONE, NEAR_QUARTER_TURN, NEAR_OVERFLOW, KINDS } Kind;

static double draw(const Trial *trial, Kind kind) {
  switch (kind) {
  case ANY: return trial->is_float ? any_size(-150, 128) : any_size(-1075, 1024);
  case MODERATE: return any_size(-6, 24);
  case NEAR_ONE: return lrand48() % 2 ? between(0.6, 1.6) : 1 + any_size(trial->is_float ? -24 : -53, 0);
  case NEAR_QUARTER_TURN: return (double)(round(any_size(0, 23)) * acosl(0));
  case NEAR_OVERFLOW: return between(-1, 1) * (trial->is_float ? 155 : 1080);
  default: return between(trial->function->low, trial->function->high);
  }
}

/* An exponent that spreads x^y over the whole range. */
static double draw_exponent(const Trial *trial, Kind kind, double x) {
  if (kind == USUAL) return between(-8, 8);
  const double y = draw(trial, NEAR_OVERFLOW) / log2(fabs(trial->is_float ? (float)x : x));
  return x < 0 ? round(y) : y;
}

static void try_samples(Trial *trial, Kind kind, long samples) {
  double x[BATCH], y[BATCH] = {0};
  for (long done = 0; done < samples; done += BATCH) {
    for (int i = 0; i < BATCH; i++) {
      x[i] = draw(trial, kind);
      if (trial->function->over_floats == pow_floats) y[i] = draw_exponent(trial, kind, x[i]);
    }
    try_batch(trial, x, y, BATCH);
  }
}

/* Within a run of equal results the error is largest at an end, so only ends are judged. For pow, y is 2.2. */
static void try_every_float(Trial *trial) {
  float x[BATCH], y[BATCH], out[BATCH];
  uint32_t bits[BATCH];
  for (int i = 0; i < BATCH; i++) y[i] = 2.2f;
  for (uint64_t first = 0; first >> 32 == 0; first += BATCH) {
    for (int i = 0; i < BATCH; i++) bits[i] = (uint32_t)first + i;
    memcpy(x, bits, sizeof x);
    trial->function->over_floats(out, x, y, BATCH);
    memcpy(bits, out, sizeof bits);
    for (int i = 0; i < BATCH; i++) {
      const bool is_end = i == 0 || i == BATCH - 1 || bits[i] != bits[i - 1] || bits[i] != bits[i + 1];
      if (is_end) judge(trial, x[i], y[i], out[i]);
    }
  }
}

/* Fast maths gives up the special values and the careful reductions, which costs an ULP of the argument. */
static bool report(const Trial *trial) {
  const double exact = 0.5005, promised = trial->function->bound ? trial->function->bound : exact;
  const bool passed = trial->worst <= (is_fast_math ? 128 : promised);
  printf("%sok %s on %s: %.2f ULP at %a, %a; digest %016llx\n", passed ? "" : "not ", trial->function->name,
         trial->is_float ? "float" : "double", trial->worst, trial->worst_x, trial->worst_y,
         (unsigned long long)trial->digest);
  return passed;
}

static bool is_named(const char *name, char **names) {
  for (char **other = names; *other; other++)
    if (strcmp(*other, name) == 0) return true;
  return !*names;
}

int main(int argc, char **argv) {
  const bool every_float = argc > 1 && strcmp(argv[1], "every-float") == 0;
  const long samples = argc > 1 ? strtol(argv[1], NULL, 10) : SAMPLES;
  bool passed = true;
  for (size_t i = 0; i < 2 * COUNT(FUNCTIONS); i++) {
    Trial trial = {.function = &FUNCTIONS[i / 2], .is_float = i % 2 == 0};
    srand48(1);
    if (every_float) {
      if (!trial.is_float || !is_named(trial.function->name, argv + 2)) continue;
      try_every_float(&trial);
    } else if (is_fast_math) {
      try_samples(&trial, USUAL, samples);
    } else {
      try_edges(&trial);
      for (Kind kind = USUAL; kind < KINDS; kind++) try_samples(&trial, kind, samples);
    }
    passed &= report(&trial);
  }
  return !passed;
}
