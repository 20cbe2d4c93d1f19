/* tl_dot: the matrix product of two tiles, added to a third. */
#ifndef TROWEL_DOT_H
#define TROWEL_DOT_H

#include "base.h"

/* tl_dot(acc, a, b): acc[M][N] += a[M][K] * b[K][N], on arrays of float, of double, or of int8_t into int32_t. */
#define tl_dot(acc, a, b)                                                                                       \
  (TROWEL_REQUIRE(TROWEL_LENGTH(acc) == TROWEL_LENGTH(a) && TROWEL_LENGTH((acc)[0]) == TROWEL_LENGTH((b)[0]) && \
                      TROWEL_LENGTH((a)[0]) == TROWEL_LENGTH(b),                                                \
                  "tl_dot needs the shapes acc[M][N], a[M][K] and b[K][N]"),                                    \
   TROWEL_DOT_FOR((acc)[0][0])(TROWEL_LENGTH(acc), TROWEL_LENGTH((acc)[0]), TROWEL_LENGTH(b), (acc)[0],         \
                               TROWEL_LENGTH((acc)[0]), (a)[0], TROWEL_LENGTH((a)[0]), (b)[0], TROWEL_LENGTH((b)[0])))

#define TROWEL_LENGTH(array) ((tl_index)(sizeof(array) / sizeof((array)[0])))

#if defined __GNUC__ && !defined __clang__
#define TROWEL_DOT_ENTRY static __attribute__((__noipa__, __nothrow__, __unused__))
#else
#define TROWEL_DOT_ENTRY static __attribute__((__unused__))
#endif

#define TROWEL_DEFINE_DOT(name, sum, term)                                                                           \
  TROWEL_DOT_ENTRY void name(tl_index rows, tl_index columns, tl_index depth, sum *acc, tl_index acc_stride,         \
                             const term *a, tl_index a_stride, const term *b, tl_index b_stride) {                   \
    for (tl_index i = 0; i < rows; i++)                                                                              \
      for (tl_index k = 0; k < depth; k++)                                                                           \
        for (tl_index j = 0; j < columns; j++) acc[i * acc_stride + j] += a[i * a_stride + k] * b[k * b_stride + j]; \
  }
TROWEL_DEFINE_DOT(trowel_dot_float, float, float)
TROWEL_DEFINE_DOT(trowel_dot_double, double, double)
TROWEL_DEFINE_DOT(trowel_dot_int8, int32_t, int8_t)

#ifdef __cplusplus
static constexpr auto &trowel_dot_for(float) { return trowel_dot_float; }
static constexpr auto &trowel_dot_for(double) { return trowel_dot_double; }
static constexpr auto &trowel_dot_for(int32_t) { return trowel_dot_int8; }
#define TROWEL_DOT_FOR(element) trowel_dot_for(TROWEL_TYPE(element)())
#else
#define TROWEL_DOT_FOR(element) \
  _Generic((element), float : trowel_dot_float, double : trowel_dot_double, int32_t : trowel_dot_int8)
#endif

#endif
