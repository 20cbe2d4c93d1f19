/* Reductions and scans of a whole tile or along one axis, on the folds of reduce.h and with their freedom of order. */
#ifndef TROWEL_TILE_REDUCE_H
#define TROWEL_TILE_REDUCE_H

#include "lanes.h"
#include "reduce.h"
#include "shape.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

/* tl_sum(tile) yields the sum of all elements: an int for narrower integers, and a float for small floats.
   tl_sum(out, tile, axis) sums along one axis in the type of `out`, which lacks that axis or keeps it with extent 1. */
#define tl_sum(...) TROWEL_REDUCTION(__VA_ARGS__)(TROWEL_NAME, tl_reduce_add, TROWEL_NONE, "tl_sum", __VA_ARGS__)
#define tl_product(...) TROWEL_REDUCTION(__VA_ARGS__)(TROWEL_NAME, tl_reduce_mul, TROWEL_ONE, "tl_product", __VA_ARGS__)
#define tl_max(...) TROWEL_REDUCTION(__VA_ARGS__)(TROWEL_NAME, tl_reduce_max, TROWEL_LOWEST, "tl_max", __VA_ARGS__)
#define tl_min(...) TROWEL_REDUCTION(__VA_ARGS__)(TROWEL_NAME, tl_reduce_min, TROWEL_HIGHEST, "tl_min", __VA_ARGS__)
#define tl_and_sum(...) TROWEL_REDUCTION(__VA_ARGS__)(TROWEL_NAME, tl_reduce_and, TROWEL_ALL, "tl_and_sum", __VA_ARGS__)
#define tl_or_sum(...) TROWEL_REDUCTION(__VA_ARGS__)(TROWEL_NAME, tl_reduce_or, TROWEL_NONE, "tl_or_sum", __VA_ARGS__)
#define tl_xor_sum(...) \
  TROWEL_REDUCTION(__VA_ARGS__)(TROWEL_NAME, tl_reduce_xor, TROWEL_NONE, "tl_xor_sum", __VA_ARGS__)

/* The same two forms, for the index of the first extreme that is not a NaN. That of a whole tile is row-major. */
#define tl_argmax(...) \
  TROWEL_SEARCH(__VA_ARGS__)(TROWEL_NAME, tl_reduce_argmax, >, TROWEL_LOWEST, "tl_argmax", __VA_ARGS__)
#define tl_argmin(...) \
  TROWEL_SEARCH(__VA_ARGS__)(TROWEL_NAME, tl_reduce_argmin, <, TROWEL_HIGHEST, "tl_argmin", __VA_ARGS__)

/* tl_cumsum(out, in[, axis[, direction]]): the running sums in the type of `out`, which may be `in` itself.
   With no axis, it runs through the whole tile in row-major order. */
#define tl_cumsum(...) TROWEL_SCAN(__VA_ARGS__)(tl_scan_add, TROWEL_NONE, "tl_cumsum", __VA_ARGS__)
#define tl_cumprod(...) TROWEL_SCAN(__VA_ARGS__)(tl_scan_mul, TROWEL_ONE, "tl_cumprod", __VA_ARGS__)
#define tl_cummax(...) TROWEL_SCAN(__VA_ARGS__)(tl_scan_max, TROWEL_LOWEST, "tl_cummax", __VA_ARGS__)
#define tl_cummin(...) TROWEL_SCAN(__VA_ARGS__)(tl_scan_min, TROWEL_HIGHEST, "tl_cummin", __VA_ARGS__)

typedef enum tl_direction { tl_forward, tl_reverse } tl_direction;

#define TROWEL_NONE(type) (type)0
#define TROWEL_ONE(type) (type)1
#define TROWEL_ALL(type) (type) - 1

#define TROWEL_REDUCTION(...) TROWEL_IF_COUNT(1, TROWEL_REDUCE_WHOLE, TROWEL_REDUCE_AXIS, __VA_ARGS__)
#define TROWEL_SEARCH(...) TROWEL_IF_COUNT(1, TROWEL_SEARCH_WHOLE, TROWEL_SEARCH_AXIS, __VA_ARGS__)
#define TROWEL_SCAN(...)                                                                                        \
  TROWEL_IF_COUNT(2, TROWEL_SCAN_WHOLE, TROWEL_IF_COUNT(3, TROWEL_SCAN_FORWARD, TROWEL_SCAN_AXIS, __VA_ARGS__), \
                  __VA_ARGS__)

/* Declares `name` as an element, widened if it is a small float. */
#define TROWEL_READ(name, ...)                          \
  TROWEL_LET(TROWEL_JOIN(name, _element), __VA_ARGS__); \
  TROWEL_LET(name, TROWEL_WIDEN(TROWEL_JOIN(name, _element)))
#define TROWEL_SUM_TYPE(t) __typeof__(+(TROWEL_ARITHMETIC(TROWEL_ELEMENT(t)))0)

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

/* Declares trowel_out, trowel_in and trowel_axis. */
#define TROWEL_OPEN_REDUCTION(out, in, axis, operation)                 \
  TROWEL_RESULT(trowel_out, out);                                       \
  TROWEL_TILE(trowel_in, in, operation);                                \
  TROWEL_AXIS_OF(trowel_axis, axis, TROWEL_RANK(trowel_in), operation); \
  TROWEL_VERIFY_REDUCED(trowel_out, trowel_in, operation);              \
  TROWEL_VERIFY_APART(trowel_out, out, trowel_in, in, operation)
#define TROWEL_VERIFY_REDUCED(t, u, operation)                                                        \
  TROWEL_VERIFY(TROWEL_LACKS_AXIS(t, u, trowel_axis) |                                                \
                    (TROWEL_SAME_SHAPE_BUT(t, u, trowel_axis) & (TROWEL_ALONG(t, trowel_axis) == 1)), \
                operation ": the result must be the input without the axis, or with an extent of 1 there")
#define TROWEL_REDUCED(t, u) \
  TROWEL_AS(t, [TROWEL_BEFORE(u, trowel_axis)][TROWEL_AFTER(u, trowel_axis)])[trowel_before][trowel_after]

#define TROWEL_FOR_BEFORE \
  for (tl_index trowel_before = 0; trowel_before < TROWEL_BEFORE(trowel_in, trowel_axis); trowel_before++)
#define TROWEL_EACH_BEFORE(t, ...) TROWEL_LANES(trowel_before, TROWEL_BEFORE(t, trowel_axis), __VA_ARGS__)
#define TROWEL_EACH_ALONG(t, ...) TROWEL_LANES(trowel_along, TROWEL_ALONG(t, trowel_axis), __VA_ARGS__)
#define TROWEL_EACH_AFTER(t, ...) TROWEL_LANES(trowel_after, TROWEL_AFTER(t, trowel_axis), __VA_ARGS__)
#define TROWEL_EACH_LINE(t, ...) TROWEL_EACH_BEFORE(t, TROWEL_EACH_AFTER(t, __VA_ARGS__))

/* Along the fastest axis, each line has a scalar accumulator. Along another, the result itself accumulates. */
#define TROWEL_REDUCE_AXIS(unused, fold, identity, operation, out, in, axis)                             \
  __extension__({                                                                                        \
    TROWEL_OPEN_REDUCTION(out, in, axis, operation);                                                     \
    TROWEL_DECLARE_SUM(operation);                                                                       \
    if (TROWEL_AFTER(trowel_in, trowel_axis) == 1) {                                                     \
      TROWEL_EACH_LINE(trowel_in, {                                                                      \
        trowel_sum trowel_acc = identity(trowel_sum);                                                    \
        TROWEL_EACH_ALONG(trowel_in, TROWEL_FOLD_AT_LINE(fold, trowel_acc, trowel_along));               \
        TROWEL_REDUCED(trowel_out, trowel_in) = trowel_acc;                                              \
      })                                                                                                 \
    } else {                                                                                             \
      TROWEL_EACH_LINE(trowel_in, TROWEL_REDUCED(trowel_out, trowel_in) = identity(trowel_sum));         \
      TROWEL_EACH_AROUND(trowel_in, trowel_axis,                                                         \
                         TROWEL_FOLD_AT_LINE(fold, TROWEL_REDUCED(trowel_out, trowel_in), trowel_along)) \
    }                                                                                                    \
  })
#define TROWEL_FOLD_AT_LINE(fold, acc, position)              \
  TROWEL_READ(trowel_item, TROWEL_LINE(trowel_in, position)); \
  fold(acc, trowel_item)

/* `found` becomes the index of the extreme among `count` elements, which are spelled with trowel_along. */
#define TROWEL_FIND(fold, best, found, count, element) \
  TROWEL_LANES(trowel_along, count, {                  \
    TROWEL_READ(trowel_item, element);                 \
    fold(best, found, trowel_item, trowel_along);      \
  })

/* Where nothing beat an infinite identity, the first element that equals it comes before the NaNs. */
#define TROWEL_PASS_NANS(identity, best, found, count, element)             \
  if (TROWEL_IS_REAL(trowel_kind) && best == identity(trowel_kind))         \
    for (int trowel_along = (count)-1; trowel_along >= 0; trowel_along--) { \
      TROWEL_READ(trowel_item, element);                                    \
      found = (trowel_kind)trowel_item == best ? trowel_along : found;      \
    }

/* Declares trowel_found for one line. */
#define TROWEL_SEARCH_LINE(fold, identity, count, element)      \
  trowel_kind trowel_best = identity(trowel_kind);              \
  int trowel_found = 0;                                         \
  TROWEL_FIND(fold, trowel_best, trowel_found, count, element); \
  TROWEL_PASS_NANS(identity, trowel_best, trowel_found, count, element)

#define TROWEL_SEARCH_WHOLE(t, fold, beats, identity, operation, tile)                \
  __extension__({                                                                     \
    TROWEL_TILE(t, tile, operation);                                                  \
    typedef TROWEL_SUM_TYPE(t) trowel_kind;                                           \
    TROWEL_SEARCH_LINE(fold, identity, TROWEL_SIZE(t), TROWEL_FLAT(t)[trowel_along]); \
    (tl_index) trowel_found;                                                          \
  })
#define TROWEL_SEARCH_AXIS(unused, fold, beats, identity, operation, out, in, axis)              \
  __extension__({                                                                                \
    TROWEL_OPEN_REDUCTION(out, in, axis, operation);                                             \
    TROWEL_VERIFY_INTEGERS(trowel_out, operation);                                               \
    typedef TROWEL_SUM_TYPE(trowel_in) trowel_kind;                                              \
    TROWEL_CONSTANT(trowel_length, TROWEL_ALONG(trowel_in, trowel_axis));                        \
    TROWEL_CONSTANT(trowel_lines, TROWEL_AFTER(trowel_in, trowel_axis));                         \
    if (trowel_lines == 1) {                                                                     \
      TROWEL_EACH_LINE(trowel_in, {                                                              \
        TROWEL_SEARCH_LINE(fold, identity, trowel_length, TROWEL_LINE(trowel_in, trowel_along)); \
        TROWEL_REDUCED(trowel_out, trowel_in) = (TROWEL_ELEMENT(trowel_out))trowel_found;        \
      })                                                                                         \
    } else {                                                                                     \
      TROWEL_FOR_BEFORE { TROWEL_SEARCH_ACROSS(beats, identity) }                                \
    }                                                                                            \
  })

/* Along a slower axis, so many neighbouring lines advance together, so many steps between stores of their state. */
#define TROWEL_SEARCH_WIDTH 1024
#define TROWEL_SEARCH_STEPS 4
#define TROWEL_SEARCH_ACROSS(beats, identity)                                                                          \
  TROWEL_CONSTANT(trowel_width, TROWEL_LESSER(trowel_lines, TROWEL_SEARCH_WIDTH));                                     \
  for (tl_index trowel_first = 0; trowel_first < trowel_lines; trowel_first += trowel_width) {                         \
    const tl_index trowel_count = TROWEL_LESSER(trowel_lines - trowel_first, (tl_index)trowel_width);                  \
    trowel_kind trowel_best[trowel_width];                                                                             \
    int trowel_found[trowel_width], trowel_unbeaten = 0;                                                               \
    tl_each(trowel_j, trowel_count) trowel_best[trowel_j] = identity(trowel_kind), trowel_found[trowel_j] = 0;         \
    for (int trowel_step = 0; trowel_step < trowel_length; trowel_step += TROWEL_SEARCH_STEPS)                         \
      TROWEL_EACH_NEIGHBOUR(TROWEL_SEARCH_ON(beats, trowel_best[trowel_j], trowel_found[trowel_j]));                   \
    tl_each(trowel_j, trowel_count) trowel_unbeaten += trowel_best[trowel_j] == identity(trowel_kind);                 \
    for (tl_index trowel_j = 0, trowel_after = trowel_first; trowel_unbeaten > 0; trowel_j++, trowel_after++) {        \
      trowel_unbeaten -= trowel_best[trowel_j] == identity(trowel_kind);                                               \
      TROWEL_PASS_NANS(identity, trowel_best[trowel_j], trowel_found[trowel_j], trowel_length,                         \
                       TROWEL_LINE(trowel_in, trowel_along))                                                           \
    }                                                                                                                  \
    TROWEL_EACH_NEIGHBOUR(TROWEL_REDUCED(trowel_out, trowel_in) = (TROWEL_ELEMENT(trowel_out))trowel_found[trowel_j]); \
  }
#define TROWEL_EACH_NEIGHBOUR(...)                         \
  tl_each(trowel_j, trowel_count) {                        \
    const tl_index trowel_after = trowel_first + trowel_j; \
    __VA_ARGS__;                                           \
  }

/* The next steps of one line. Those past its end repeat the last, which cannot beat itself. */
#define TROWEL_SEARCH_ON(beats, best, found)                                           \
  trowel_kind trowel_leader = best;                                                    \
  int trowel_place = found;                                                            \
  for (int trowel_n = 0; trowel_n < TROWEL_SEARCH_STEPS; trowel_n++) {                 \
    const int trowel_along = TROWEL_LESSER(trowel_step + trowel_n, trowel_length - 1); \
    TROWEL_READ(trowel_item, TROWEL_LINE(trowel_in, trowel_along));                    \
    trowel_place = trowel_item beats trowel_leader ? trowel_along : trowel_place;      \
    trowel_leader = trowel_item beats trowel_leader ? trowel_item : trowel_leader;     \
  }                                                                                    \
  best = trowel_leader, found = trowel_place

#define TROWEL_OPEN_SCAN(out, in, operation)                                                \
  TROWEL_TILE(trowel_out, out, operation);                                                  \
  TROWEL_TILE(trowel_in, in, operation);                                                    \
  TROWEL_VERIFY(TROWEL_SAME_SHAPE(trowel_out, trowel_in), operation ": the shapes differ"); \
  TROWEL_DECLARE_SUM(operation)
#define TROWEL_SCAN_WHOLE(scan, identity, operation, out, in)            \
  __extension__({                                                        \
    TROWEL_OPEN_SCAN(out, in, operation);                                \
    trowel_sum trowel_acc = identity(trowel_sum);                        \
    TROWEL_LANES(trowel_i, TROWEL_SIZE(trowel_in), {                     \
      TROWEL_READ(trowel_item, TROWEL_FLAT(trowel_in)[trowel_i]);        \
      TROWEL_FLAT(trowel_out)[trowel_i] = scan(trowel_acc, trowel_item); \
    });                                                                  \
  })
#define TROWEL_SCAN_FORWARD(...) TROWEL_SCAN_AXIS(__VA_ARGS__, tl_forward)

/* The position of a scan's n-th step. */
#define TROWEL_STEP(t, n) (trowel_direction == tl_reverse ? TROWEL_ALONG(t, trowel_axis) - 1 - (n) : (n))

#define TROWEL_SCAN_AXIS(scan, identity, operation, out, in, axis, direction)                                \
  __extension__({                                                                                            \
    TROWEL_OPEN_SCAN(out, in, operation);                                                                    \
    TROWEL_AXIS_OF(trowel_axis, axis, TROWEL_RANK(trowel_in), operation);                                    \
    const tl_direction trowel_direction = (direction);                                                       \
    if (TROWEL_AFTER(trowel_in, trowel_axis) == 1) {                                                         \
      TROWEL_EACH_LINE(trowel_in, {                                                                          \
        trowel_sum trowel_acc = identity(trowel_sum);                                                        \
        TROWEL_EACH_ALONG(trowel_in, TROWEL_SCAN_STEP(scan));                                                \
      })                                                                                                     \
    } else {                                                                                                 \
      TROWEL_EACH_BEFORE(trowel_in, {                                                                        \
        for (tl_index trowel_along = 0; trowel_along < TROWEL_ALONG(trowel_in, trowel_axis); trowel_along++) \
          TROWEL_EACH_AFTER(trowel_in, {                                                                     \
            trowel_sum trowel_acc = trowel_along > 0                                                         \
                                        ? TROWEL_LINE(trowel_out, TROWEL_STEP(trowel_in, trowel_along - 1))  \
                                        : identity(trowel_sum);                                              \
            TROWEL_SCAN_STEP(scan);                                                                          \
          });                                                                                                \
      })                                                                                                     \
    }                                                                                                        \
  })
#define TROWEL_SCAN_STEP(scan)                                                            \
  TROWEL_READ(trowel_item, TROWEL_LINE(trowel_in, TROWEL_STEP(trowel_in, trowel_along))); \
  TROWEL_LINE(trowel_out, TROWEL_STEP(trowel_in, trowel_along)) = scan(trowel_acc, trowel_item)

#endif
