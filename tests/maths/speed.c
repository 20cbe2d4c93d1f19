/* Prints the nanoseconds an element of each maths function, beside libm and the widest vector forms in glibc's libmvec
   and in SLEEF. A library or function that is missing shows as a dash, and a wrong result fails the run. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "functions.h"

/* The width, and its letter in the vector function ABI. */
#if defined __AVX512F__
enum { VECTOR_BYTES = 64, ABI = 'e' };
#elif defined __AVX2__
enum { VECTOR_BYTES = 32, ABI = 'd' };
#elif defined __aarch64__
enum { VECTOR_BYTES = 16, ABI = 'n' };
#else
enum { VECTOR_BYTES = 16, ABI = 'b' };
#endif
enum { VECTORS = 8192 / VECTOR_BYTES, ROUNDS = 9, CALLS = 100 };

/* Floats and doubles travel in the same registers, and a function of one argument ignores a second. */
typedef double Vector __attribute__((vector_size(VECTOR_BYTES)));
typedef union {
  Vector vectors[VECTORS];
  float floats[VECTORS * sizeof(Vector) / sizeof(float)];
  double doubles[VECTORS * sizeof(Vector) / sizeof(double)];
} Array;

typedef struct {
  const char *name;
  OverFloats *over_floats;
  OverDoubles *over_doubles;
  double bound, low, high;
} Function;

#define ROW(name, formula, ...) {#name, name##_floats, name##_doubles, __VA_ARGS__},
static const Function FUNCTIONS[] = {FOR_EACH_FUNCTION(ROW)};

typedef enum { TROWEL, LIBMVEC, SLEEF, LIBM, CONTENDERS } Contender;
static Array x, y, out, want;

static int count_of(bool is_float) { return (int)(sizeof x / (is_float ? sizeof(float) : sizeof(double))); }
static double get(const Array *array, bool is_float, int i) { return is_float ? array->floats[i] : array->doubles[i]; }

static void fill(Array *array, bool is_float, double low, double high) {
  for (int i = 0; i < count_of(is_float); i++) {
    const double value = low + (high - low) * drand48();
    if (is_float)
      array->floats[i] = (float)value;
    else
      array->doubles[i] = value;
  }
}

static void *look_up(const char *library, const char *symbol) {
  void *handle = dlopen(library, RTLD_NOW);
  return handle ? dlsym(handle, symbol) : NULL;
}

/* SLEEF's 3.5 ULP form is taken where it has one, else its 1 ULP form. */
static void *find(Contender contender, const char *name, bool is_float) {
  const int lanes = count_of(is_float) / VECTORS;
  const char *suffix = is_float ? "f" : "";
  char symbol[64];
  if (contender == SLEEF) {
    snprintf(symbol, sizeof symbol, "Sleef_%s%c%d_u35", name, is_float ? 'f' : 'd', lanes);
    void *faster = look_up("libsleef.so", symbol);
    memcpy(symbol + strlen(symbol) - 2, "10", sizeof "10");
    return faster ? faster : look_up("libsleef.so", symbol);
  }
  if (contender == LIBM)
    snprintf(symbol, sizeof symbol, "%s%s", name, suffix);
  else
    snprintf(symbol, sizeof symbol, "_ZGV%cN%d%s_%s%s", ABI, lanes, strcmp(name, "pow") == 0 ? "vv" : "v", name,
             suffix);
  return look_up(contender == LIBM ? "libm.so.6" : "libmvec.so.1", symbol);
}

static void run(Contender contender, const Function *function, void *peer, bool is_float) {
  const int count = count_of(is_float);
  if (contender == TROWEL && is_float)
    function->over_floats(out.floats, x.floats, y.floats, count);
  else if (contender == TROWEL)
    function->over_doubles(out.doubles, x.doubles, y.doubles, count);
  else if (contender != LIBM)
    for (int i = 0; i < VECTORS; i++) out.vectors[i] = ((Vector(*)(Vector, Vector))peer)(x.vectors[i], y.vectors[i]);
  else if (is_float)
    for (int i = 0; i < count; i++) out.floats[i] = ((float (*)(float, float))peer)(x.floats[i], y.floats[i]);
  else
    for (int i = 0; i < count; i++) out.doubles[i] = ((double (*)(double, double))peer)(x.doubles[i], y.doubles[i]);
}

static double nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static bool agrees(bool is_float) {
  for (int i = 0; i < count_of(is_float); i++)
    if (!(fabs(get(&out, is_float, i) / get(&want, is_float, i) - 1) < (is_float ? 1e-6 : 2e-15))) return false;
  return true;
}

static bool print_time(Contender contender, const Function *function, bool is_float) {
  void *peer = contender == TROWEL ? NULL : find(contender, function->name, is_float);
  if (contender != TROWEL && !peer) return printf(" - |"), true;
  run(contender, function, peer, is_float);
  if (contender == TROWEL) want = out;
  if (!agrees(is_float)) return printf(" differs |"), false;
  double best = INFINITY;
  for (int round = 0; round < ROUNDS; round++) {
    const double start = nanoseconds();
    for (int call = 0; call < CALLS; call++) run(contender, function, peer, is_float);
    best = fmin(best, nanoseconds() - start);
  }
  printf(" %.2f |", best / CALLS / count_of(is_float));
  return true;
}

int main(void) {
  bool passed = true;
  puts(
      "| Function | float | libmvec | SLEEF | libm | double | libmvec | SLEEF | libm "
      "|\n|---|--:|--:|--:|--:|--:|--:|--:|--:|");
  for (const Function *function = FUNCTIONS; function->bound > 0; function++) {
    printf("| `tl_%s` |", function->name);
    for (int is_float = 1; is_float >= 0; is_float--) {
      fill(&x, is_float, function->low, function->high);
      fill(&y, is_float, -8, 8);
      for (Contender contender = TROWEL; contender < CONTENDERS; contender++)
        passed &= print_time(contender, function, is_float);
    }
    puts("");
  }
  return !passed;
}
