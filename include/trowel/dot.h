/* tl_dot: the matrix product of two tiles, added to a third. */
#ifndef TROWEL_DOT_H
#define TROWEL_DOT_H

#include <assert.h>

#include "generic.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

/* tl_dot(acc, a, b): acc[M][N] += a[M][K] * b[K][N], on arrays of float, of double, or of int8_t into int32_t, where
   sums wrap. `acc` must not overlap an operand. Lengths that only the running program knows are checked by assert. */
#define tl_dot(acc, a, b)                                      \
  (__extension__({                                             \
    TROWEL_POINT_AT(trowel_dot_acc, acc);                      \
    TROWEL_POINT_AT(trowel_dot_a, a);                          \
    TROWEL_POINT_AT(trowel_dot_b, b);                          \
    TROWEL_DOT(*trowel_dot_acc, *trowel_dot_a, *trowel_dot_b); \
  }))

/* Each tl_dot ends in one call of trowel_dot_float, trowel_dot_double or trowel_dot_int8. The plugin finds these by
   name and rewrites their arguments, so GCC must neither inline nor clone them. They promise:
   - Strides count elements between rows and may have any value; nothing need be aligned beyond its type.
   - No element outside the extents is touched, and an extent of zero or less adds nothing.
   - An element takes its terms in order of depth, so its bits depend on no other row, column, stride or address.
   - With `starts_at_zero`, which only the plugin sets, the accumulator is taken as +0 and need not be initialised. */
#define TROWEL_CLEAR_SUMS             \
  for (tl_index i = 0; i < rows; i++) \
    for (tl_index j = 0; j < columns; j++) acc[i * acc_stride + j] = 0
#if defined __GNUC__ && !defined __TINYC__
#include "dot_kernel.h"
#define TROWEL_DOT_BODY(kind, sum, term)                                          \
  const trowel_product product = {rows,                                           \
                                  columns,                                        \
                                  depth,                                          \
                                  trowel_matrix_at(acc, acc_stride, sizeof(sum)), \
                                  trowel_matrix_at(a, a_stride, sizeof(term)),    \
                                  trowel_matrix_at(b, b_stride, sizeof(term)),    \
                                  starts_at_zero};                                \
  if (starts_at_zero && depth <= 0) TROWEL_CLEAR_SUMS;                            \
  trowel_dot_tiles(kind, product)
#else
/* Adding in `sum` makes integers wrap. */
#define TROWEL_DOT_BODY(kind, sum, term) \
  if (starts_at_zero) TROWEL_CLEAR_SUMS; \
  for (tl_index i = 0; i < rows; i++)    \
    for (tl_index k = 0; k < depth; k++) \
      for (tl_index j = 0; j < columns; j++) acc[i * acc_stride + j] += (sum)(a[i * a_stride + k] * b[k * b_stride + j])
#endif

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wattributes"

TROWEL_OUT_OF_LINE void trowel_dot_float(tl_index rows, tl_index columns, tl_index depth, float *acc,
                                         tl_index acc_stride, const float *a, tl_index a_stride, const float *b,
                                         tl_index b_stride, bool starts_at_zero) {
  TROWEL_DOT_BODY(TROWEL_DOT_FLOAT, float, float);
}

TROWEL_OUT_OF_LINE void trowel_dot_double(tl_index rows, tl_index columns, tl_index depth, double *acc,
                                          tl_index acc_stride, const double *a, tl_index a_stride, const double *b,
                                          tl_index b_stride, bool starts_at_zero) {
  TROWEL_DOT_BODY(TROWEL_DOT_DOUBLE, double, double);
}

TROWEL_OUT_OF_LINE void trowel_dot_int8(tl_index rows, tl_index columns, tl_index depth, int32_t *acc,
                                        tl_index acc_stride, const int8_t *a, tl_index a_stride, const int8_t *b,
                                        tl_index b_stride, bool starts_at_zero) {
  TROWEL_DOT_BODY(TROWEL_DOT_INT8, uint32_t, int8_t);
}

#pragma GCC diagnostic pop

/* Declares a pointer to the array. __typeof__ would evaluate a variable-length array a second time. */
#if defined __cplusplus
#define TROWEL_POINT_AT(name, array) \
  auto &&name##_array = (array);     \
  auto name = &name##_array
#elif defined __TINYC__
#define TROWEL_POINT_AT(name, array) __typeof__(array) *name = (void *)(array)
#else
#define TROWEL_POINT_AT(name, array) __auto_type name = &(array)
#endif

#define TROWEL_DOT(acc, a, b)                                                                                \
  TROWEL_VERIFY(TROWEL_IS_MATRIX(acc) && TROWEL_IS_MATRIX(a) && TROWEL_IS_MATRIX(b),                         \
                "tl_dot takes two-dimensional arrays, not pointers");                                        \
  TROWEL_VERIFY(TROWEL_DOT_TAKES(acc, a, b, float, float) || TROWEL_DOT_TAKES(acc, a, b, double, double) ||  \
                    TROWEL_DOT_TAKES(acc, a, b, int32_t, int8_t),                                            \
                "tl_dot multiplies float into float, double into double, or int8_t into int32_t");           \
  TROWEL_VERIFY(TROWEL_DOT_LENGTHS(TROWEL_MAY_MATCH, acc, a, b),                                             \
                "tl_dot needs the shapes acc[M][N], a[M][K] and b[K][N]");                                   \
  const bool trowel_agrees = TROWEL_DOT_LENGTHS(TROWEL_MATCH, acc, a, b);                                    \
  assert(trowel_agrees && "tl_dot needs the shapes acc[M][N], a[M][K] and b[K][N]");                         \
  if (trowel_agrees) TROWEL_DOT_FOR(acc)                                                                     \
  (TROWEL_LENGTH(acc), TROWEL_LENGTH((acc)[0]), TROWEL_LENGTH(b), (acc)[0], TROWEL_LENGTH((acc)[0]), (a)[0], \
   TROWEL_LENGTH((a)[0]), (b)[0], TROWEL_LENGTH((b)[0]), false)

#define TROWEL_LENGTH(array) ((tl_index)(sizeof(array) / sizeof((array)[0])))
#define TROWEL_HAS_LENGTH(x) !TROWEL_IS(__typeof__(x), __typeof__(&(x)[0]))
#define TROWEL_IS_MATRIX(x) (TROWEL_HAS_LENGTH(x) && TROWEL_HAS_LENGTH((x)[0]))
#define TROWEL_DOT_LENGTHS(agree, acc, a, b) (agree(acc, a) && agree((acc)[0], (b)[0]) && agree((a)[0], b))
#define TROWEL_MATCH(x, y) (TROWEL_LENGTH(x) == TROWEL_LENGTH(y))
/* A constant, as a variable-length array is compatible with every length. */
#define TROWEL_MAY_MATCH(x, y) TROWEL_IS(char[TROWEL_LENGTH(x)], char[TROWEL_LENGTH(y)])

/* Comparing pointers keeps the qualifiers: only an operand may be const. */
#define TROWEL_HOLDS(x, type) TROWEL_IS(__typeof__(&(x)[0][0]), type *)
#define TROWEL_OFFERS(x, type) (TROWEL_HOLDS(x, type) || TROWEL_HOLDS(x, const type))
#define TROWEL_DOT_TAKES(acc, a, b, sum, term) \
  (TROWEL_HOLDS(acc, sum) && TROWEL_OFFERS(a, term) && TROWEL_OFFERS(b, term))
#define TROWEL_DOT_FOR(acc)                                 \
  TROWEL_CHOOSE(TROWEL_HOLDS(acc, float), trowel_dot_float, \
                TROWEL_CHOOSE(TROWEL_HOLDS(acc, double), trowel_dot_double, trowel_dot_int8))

#endif
