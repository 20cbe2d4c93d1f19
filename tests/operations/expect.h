/* What the tests of the operations share. Each file is a program, in both C11 and C++17, that prints what fails. */
#ifndef OPERATIONS_EXPECT_H
#define OPERATIONS_EXPECT_H

#include <trowel.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

static int failures, evaluations;

static inline void expect(bool holds, const char *file, int line, const char *text) {
  if (!holds && failures++ < 20) printf("%s:%d: expected %s\n", file, line, text);
}
#define EXPECT(...) expect(__VA_ARGS__, __FILE__, __LINE__, #__VA_ARGS__)

/* The array holds exactly these values, in row-major order. */
#define EXPECT_ALL(type, array, ...)                                                                       \
  do {                                                                                                     \
    const type wanted[] = {__VA_ARGS__};                                                                   \
    expect(sizeof wanted == sizeof(array) && same_bytes(wanted, array, sizeof wanted), __FILE__, __LINE__, \
           #array " = " #__VA_ARGS__);                                                                     \
  } while (0)
static inline bool same_bytes(const void *a, const void *b, size_t size) { return memcmp(a, b, size) == 0; }

/* ONCE(x) is the value x and ONCE_TILE(x) the array x, counted. */
static inline int count(void) {
  evaluations++;
  return 0;
}
#define ONCE(x) (count(), (x))
#define ONCE_TILE(x) (&(x))[count()]
#define EXPECT_EVALUATIONS(wanted, ...)                                          \
  do {                                                                           \
    evaluations = 0;                                                             \
    __VA_ARGS__;                                                                 \
    expect(evaluations == (wanted), __FILE__, __LINE__, #wanted " evaluations"); \
  } while (0)

/* A plain loop, for the expected values. */
#define FOR(i, n) for (int i = 0; i < (int)(n); i++)

/* A value that the optimiser cannot see. */
static inline int hidden(int value) {
  volatile int copy = value;
  return copy;
}

/* Seeded, and below `limit`. */
static inline int draw(int limit) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (int)((state >> 33) % (uint64_t)limit);
}

/* Sets element n of an array of any rank to an expression of n. */
#define FILL(type, array, ...) FOR(n, sizeof(array) / sizeof(type))((type *)(void *)(array))[n] = (type)(__VA_ARGS__)

#endif
