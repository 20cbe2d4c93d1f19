/* harness ROUNDS TOLERANCE FLOATS RANGE M N p q LIBRARY...
   Prints a line for each library: "wrong" if its output is not that of the first library, else its best seconds a call.
   TOLERANCE is relative to the largest output, and zero asks for the same bytes. Every check comes before any timing.
   The libraries then take turns, so that a drift in the machine's speed falls on all of them. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <dlfcn.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { FIRST_LIBRARY = 9, MOST_LIBRARIES = 32, PAGE = 4096 };
static const double ROUND_SECONDS = 0.003, SLOW_SECONDS = 0.05;

typedef void Kernel(float *, const float *, const float *, const int *, int, int, int, int);

typedef struct {
  size_t count;
  float *out, *a, *b, *want;
  int *idx, sizes[4];
} Case;

typedef struct {
  Kernel *kernel;
  bool is_right;
  double seconds;
} Entrant;

static _Noreturn void stop(const char *why) {
  fprintf(stderr, "harness: %s\n", why);
  exit(2);
}

/* Each buffer starts at its own offset in a page, so that none aliases another in the cache. */
static void *buffer(size_t count, int slot) {
  char *pages = aligned_alloc(PAGE, (count * sizeof(float) / PAGE + 3) * PAGE);
  if (!pages) stop("out of memory");
  return pages + 832 * slot;
}

/* Values lie in [-1, 1), and one index in sixteen is -1. */
static Case make_case(char **numbers) {
  const size_t count = strtoul(numbers[0], NULL, 10);
  const long range = strtol(numbers[1], NULL, 10);
  if (range < 1) stop("the range of indices must be positive");
  Case made = {count, buffer(count, 0), buffer(count, 1), buffer(count, 2), buffer(count, 3), buffer(count, 4), {0}};
  for (int i = 0; i < 4; i++) made.sizes[i] = (int)strtol(numbers[2 + i], NULL, 10);
  for (size_t i = 0; i < count; i++) {
    made.a[i] = 2 * drand48() - 1;
    made.b[i] = 2 * drand48() - 1;
    made.idx[i] = lrand48() % 16 ? lrand48() % range : -1;
  }
  return made;
}

static Kernel *load(const char *path) {
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL), *kernel = library ? dlsym(library, "kernel") : NULL;
  if (!kernel) stop(dlerror());
  return (Kernel *)kernel;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double seconds_a_call(Kernel *kernel, const Case *c, long calls) {
  const double start = now();
  for (long call = 0; call < calls; call++)
    kernel(c->out, c->a, c->b, c->idx, c->sizes[0], c->sizes[1], c->sizes[2], c->sizes[3]);
  return (now() - start) / (double)calls;
}

static bool is_right(const Case *c, double tolerance) {
  if (memcmp((void *)c->out, (void *)c->want, c->count * sizeof(float)) == 0) return true;
  float largest = 0;
  for (size_t i = 0; i < c->count; i++) largest = fmaxf(largest, fabsf(c->want[i]));
  for (size_t i = 0; i < c->count; i++)
    if (!(fabsf(c->out[i] - c->want[i]) < tolerance * largest)) return false;
  return true;
}

int main(int argc, char **argv) {
  const int count = argc - FIRST_LIBRARY;
  if (count < 1 || count > MOST_LIBRARIES) stop("takes ROUNDS TOLERANCE FLOATS RANGE M N p q and 1 to 32 libraries");
  const long rounds = strtol(argv[1], NULL, 10);
  const Case c = make_case(argv + 3);
  Entrant entrants[MOST_LIBRARIES];
  for (int i = 0; i < count; i++) {
    entrants[i].kernel = load(argv[FIRST_LIBRARY + i]);
    memset(c.out, 0, c.count * sizeof(float));
    entrants[i].seconds = seconds_a_call(entrants[i].kernel, &c, 1);
    if (i == 0) memcpy(c.want, c.out, c.count * sizeof(float));
    entrants[i].is_right = is_right(&c, strtod(argv[2], NULL));
  }
  for (long round = 0; round < rounds; round++)
    for (Entrant *entrant = entrants; entrant < entrants + count; entrant++) {
      if (!entrant->is_right || (round > 0 && entrant->seconds > SLOW_SECONDS)) continue;
      const long calls = 1 + (long)(ROUND_SECONDS / entrant->seconds);
      entrant->seconds = fmin(entrant->seconds, seconds_a_call(entrant->kernel, &c, calls));
    }
  for (int i = 0; i < count; i++) {
    if (entrants[i].is_right)
      printf("%.5g\n", entrants[i].seconds);
    else
      puts("wrong");
  }
}
