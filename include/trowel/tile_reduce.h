/* Reductions of a whole tile or along one axis, on the folds of reduce.h and with their freedom of order. */
#ifndef TROWEL_TILE_REDUCE_H
#define TROWEL_TILE_REDUCE_H

#include "reduce.h"
#include "tile_lines.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

/* tl_sum(tile) yields the sum of all elements: an int for narrower integers, and a float for small floats.
   tl_sum(out, tile, axis) sums along one axis in the type of `out`, which lacks that axis or keeps it with extent 1. */
#define tl_sum(...) TROWEL_REDUCTION(tl_reduce_add, TROWEL_NONE, "tl_sum", "", __VA_ARGS__)
#define tl_product(...) TROWEL_REDUCTION(tl_reduce_mul, TROWEL_ONE, "tl_product", "", __VA_ARGS__)
#define tl_max(...) \
  TROWEL_REDUCTION(tl_reduce_max, TROWEL_LOWEST, "tl_max", "; for two values, use tl_maximum", __VA_ARGS__)
#define tl_min(...) \
  TROWEL_REDUCTION(tl_reduce_min, TROWEL_HIGHEST, "tl_min", "; for two values, use tl_minimum", __VA_ARGS__)
#define tl_and_sum(...) TROWEL_REDUCTION(tl_reduce_and, TROWEL_ALL_BITS, "tl_and_sum", "", __VA_ARGS__)
#define tl_or_sum(...) TROWEL_REDUCTION(tl_reduce_or, TROWEL_NO_BITS, "tl_or_sum", "", __VA_ARGS__)
#define tl_xor_sum(...) TROWEL_REDUCTION(tl_reduce_xor, TROWEL_NO_BITS, "tl_xor_sum", "", __VA_ARGS__)

/* The identities. */
#define TROWEL_NONE(type) (type)0
#define TROWEL_ONE(type) (type)1
#define TROWEL_ALL_BITS(type) TROWEL_BIT_PATTERN(type, -1)
#define TROWEL_NO_BITS(type) TROWEL_BIT_PATTERN(type, 0)
#define TROWEL_BIT_PATTERN(type, value)                                                           \
  __extension__({                                                                                 \
    TROWEL_VERIFY(TROWEL_IS_INTEGER(type), "tl_and_sum, tl_or_sum and tl_xor_sum take integers"); \
    (type)(value);                                                                                \
  })

#define TROWEL_REDUCTION(fold, identity, operation, advice, ...)                          \
  TROWEL_BY_FORM(TROWEL_REDUCE_WHOLE, TROWEL_REDUCE_AXIS, operation, advice, __VA_ARGS__) \
  (TROWEL_NAME, fold, identity, operation, __VA_ARGS__)

#define TROWEL_DECLARE_SUM(operation)            \
  typedef TROWEL_ELEMENT(trowel_out) trowel_sum; \
  TROWEL_VERIFY(!TROWEL_IS_SMALL(trowel_sum), operation ": a small float cannot accumulate; make the result a float")

#define TROWEL_REDUCE_WHOLE(t, fold, identity, operation, tile)                   \
  __extension__({                                                                 \
    TROWEL_TILE(t, tile, operation);                                              \
    typedef TROWEL_SUM_TYPE(t) TROWEL_JOIN(t, _type);                             \
    TROWEL_JOIN(t, _type) TROWEL_JOIN(t, _acc) = identity(TROWEL_JOIN(t, _type)); \
    TROWEL_EACH_ELEMENT(t, {                                                      \
      TROWEL_READ(trowel_item, TROWEL_AXES(t) TROWEL_HERE);                       \
      fold(TROWEL_JOIN(t, _acc), trowel_item);                                    \
    });                                                                           \
    TROWEL_JOIN(t, _acc);                                                         \
  })

/* Along the fastest axis, each line has a scalar accumulator. Along another, the result itself accumulates. */
#define TROWEL_REDUCE_AXIS(unused, fold, identity, operation, out, in, axis)                                        \
  __extension__({                                                                                                   \
    TROWEL_OPEN_REDUCTION(out, in, axis, operation);                                                                \
    TROWEL_DECLARE_SUM(operation);                                                                                  \
    if (TROWEL_AFTER(trowel_in, trowel_axis) == 1) {                                                                \
      TROWEL_EACH_LINE(trowel_in, {                                                                                 \
        trowel_sum trowel_acc = identity(trowel_sum);                                                               \
        TROWEL_EACH_ALONG(trowel_in, TROWEL_FOLD_AT_LINE(fold, trowel_acc, trowel_along));                          \
        TROWEL_REDUCED(trowel_out, trowel_in) = trowel_acc;                                                         \
      })                                                                                                            \
    } else {                                                                                                        \
      TROWEL_EACH_LINE(trowel_in, TROWEL_REDUCED(trowel_out, trowel_in) = identity(trowel_sum));                    \
      TROWEL_EACH_AROUND(trowel_in, TROWEL_FOLD_AT_LINE(fold, TROWEL_REDUCED(trowel_out, trowel_in), trowel_along)) \
    }                                                                                                               \
  })
#define TROWEL_FOLD_AT_LINE(fold, acc, position)              \
  TROWEL_READ(trowel_item, TROWEL_LINE(trowel_in, position)); \
  fold(acc, trowel_item)

#endif
