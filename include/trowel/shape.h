/* Shape operations. Each writes its first tile, whose declared shape must be the one that the operation gives.
   An axis is a constant, and -1 is the last. */
#ifndef TROWEL_SHAPE_H
#define TROWEL_SHAPE_H

#include "tile_lines.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

/* out[i] = first + i, for an integer `first`. */
#define tl_arange(out, first)                                                                                          \
  __extension__({                                                                                                      \
    TROWEL_RESULT_TILE(trowel_out, out, "tl_arange");                                                                  \
    TROWEL_LET(trowel_first, first);                                                                                   \
    TROWEL_VERIFY(TROWEL_RANK(trowel_out) == 1, "tl_arange: the tile must have one axis");                             \
    TROWEL_VERIFY(!TROWEL_IS_REAL(__typeof__(trowel_first)), "tl_arange: the start must be an integer");               \
    TROWEL_LANES(trowel_i, TROWEL_SIZE(trowel_out),                                                                    \
                 TROWEL_FLAT(trowel_out)[trowel_i] = (TROWEL_ELEMENT(trowel_out))((tl_index)trowel_first + trowel_i)); \
  })

/* Assigns one value to every element. */
#define tl_splat(out, ...)                                                               \
  __extension__({                                                                        \
    TROWEL_RESULT_TILE(trowel_out, out, "tl_splat");                                     \
    const TROWEL_ELEMENT(trowel_out) trowel_value = (__VA_ARGS__);                       \
    TROWEL_EACH_ELEMENT(trowel_out, TROWEL_AXES(trowel_out) TROWEL_HERE = trowel_value); \
  })

/* Repeats `in` along its axes of extent 1, and along any leading axes that it lacks. */
#define tl_broadcast(out, in)                                                                                      \
  __extension__({                                                                                                  \
    TROWEL_MOVE(out, in, "tl_broadcast");                                                                          \
    TROWEL_CONSTANT(trowel_added, TROWEL_RANK(trowel_out) - TROWEL_RANK(trowel_in));                               \
    TROWEL_VERIFY((trowel_added >= 0) & TROWEL_ALL_AXES(TROWEL_STRETCHES, trowel_added),                           \
                  "tl_broadcast: only an axis of extent 1 can change its extent");                                 \
    TROWEL_EACH_ELEMENT(trowel_out, TROWEL_AXES(trowel_out) TROWEL_HERE =                                          \
                                        TROWEL_AXES(trowel_in) TROWEL_SUBSCRIPTS(TROWEL_STRETCHED, trowel_added)); \
  })

/* tl_trans(out, in[, order]): axis k of `out` is axis order[k] of `in`. By default the last two axes swap. */
#define tl_trans(...) \
  TROWEL_EITHER(2, TROWEL_TRANS_LAST, 3, TROWEL_TRANS_ORDER, "tl_trans(out, in[, order])", __VA_ARGS__)(__VA_ARGS__)

/* The same elements in row-major order, in any shape with as many. */
#define tl_reshape(out, in)                                                                                        \
  __extension__({                                                                                                  \
    TROWEL_MOVE(out, in, "tl_reshape");                                                                            \
    TROWEL_VERIFY(TROWEL_SIZE(trowel_out) == TROWEL_SIZE(trowel_in), "tl_reshape: the count of elements changes"); \
    TROWEL_COPY_AS(trowel_out);                                                                                    \
  })

/* Inserts an axis of extent 1, which is `axis` of the result. */
#define tl_expand_dims(out, in, axis)                                                                         \
  __extension__({                                                                                             \
    TROWEL_MOVE(out, in, "tl_expand_dims");                                                                   \
    TROWEL_AXIS_OF(trowel_axis, axis, TROWEL_RANK(trowel_out), "tl_expand_dims");                             \
    TROWEL_VERIFY(                                                                                            \
        TROWEL_LACKS_AXIS(trowel_in, trowel_out, trowel_axis) & (TROWEL_ALONG(trowel_out, trowel_axis) == 1), \
        "tl_expand_dims: the result must be the input with an axis of extent 1 inserted");                    \
    TROWEL_COPY_AS(trowel_out);                                                                               \
  })

/* out[...][0] = a[...] and out[...][1] = b[...]. */
#define tl_join(out, a, b)                                               \
  __extension__({                                                        \
    TROWEL_MOVE_TWO(out, a, b, "tl_join");                               \
    TROWEL_VERIFY_PAIRS(trowel_out, trowel_in, trowel_other, "tl_join"); \
    TROWEL_ZIP;                                                          \
  })

/* The same pairs, merged into the last axis. */
#define tl_interleave(out, a, b)                                                                     \
  __extension__({                                                                                    \
    TROWEL_MOVE_TWO(out, a, b, "tl_interleave");                                                     \
    TROWEL_VERIFY(TROWEL_SAME_SHAPE(trowel_in, trowel_other) &                                       \
                      TROWEL_SAME_SHAPE_BUT(trowel_out, trowel_in, TROWEL_RANK(trowel_in) - 1) &     \
                      (TROWEL_SIZE(trowel_out) == 2 * TROWEL_SIZE(trowel_in)),                       \
                  "tl_interleave: the inputs need one shape, and the result twice their last axis"); \
    TROWEL_ZIP;                                                                                      \
  })

/* a[...] = in[...][0] and b[...] = in[...][1]. */
#define tl_split(a, b, in)                                                           \
  __extension__({                                                                    \
    TROWEL_MOVE(a, in, "tl_split");                                                  \
    TROWEL_RESULT_TILE(trowel_other, b, "tl_split");                                 \
    TROWEL_VERIFY_ELEMENTS(trowel_other, trowel_in, "tl_split");                     \
    TROWEL_VERIFY_APART(trowel_other, b, trowel_in, in, "tl_split");                 \
    TROWEL_VERIFY_PAIRS(trowel_in, trowel_out, trowel_other, "tl_split");            \
    TROWEL_EACH_ELEMENT(trowel_out, {                                                \
      TROWEL_AXES(trowel_out) TROWEL_HERE = TROWEL_PAIR(trowel_in, trowel_out)[0];   \
      TROWEL_AXES(trowel_other) TROWEL_HERE = TROWEL_PAIR(trowel_in, trowel_out)[1]; \
    });                                                                              \
  })

/* tl_cat(out, a, b[, axis]): b after a, along axis 0 by default. */
#define tl_cat(...) \
  TROWEL_EITHER(3, TROWEL_CAT_FIRST, 4, TROWEL_CAT, "tl_cat(out, a, b[, axis])", __VA_ARGS__)(__VA_ARGS__)

/* Reverses one axis. */
#define tl_flip(out, in, axis)                                                                               \
  __extension__({                                                                                            \
    TROWEL_MOVE(out, in, "tl_flip");                                                                         \
    TROWEL_AXIS_OF(trowel_axis, axis, TROWEL_RANK(trowel_in), "tl_flip");                                    \
    TROWEL_VERIFY(TROWEL_SAME_SHAPE(trowel_out, trowel_in), "tl_flip: the shapes differ");                   \
    TROWEL_EACH_AROUND(trowel_out, TROWEL_LINE(trowel_out, trowel_along) = TROWEL_LINE(                      \
                                       trowel_in, TROWEL_ALONG(trowel_in, trowel_axis) - 1 - trowel_along)); \
  })

/* Along axis 1 of a matrix, out[i][j] = in[i][index[i][j]]; and so on for other axes and ranks. */
#define tl_gather(out, in, index, axis)                                                                                \
  __extension__({                                                                                                      \
    TROWEL_MOVE(out, in, "tl_gather");                                                                                 \
    TROWEL_TILE(trowel_index, index, "tl_gather");                                                                     \
    TROWEL_AXIS_OF(trowel_axis, axis, TROWEL_RANK(trowel_in), "tl_gather");                                            \
    TROWEL_VERIFY_INTEGERS(trowel_index, "tl_gather");                                                                 \
    TROWEL_VERIFY(TROWEL_SAME_SHAPE(trowel_out, trowel_index),                                                         \
                  "tl_gather: the result must have the shape of the indices");                                         \
    TROWEL_VERIFY(TROWEL_SAME_SHAPE_BUT(trowel_in, trowel_index, trowel_axis),                                         \
                  "tl_gather: the input and the indices must agree on every other axis");                              \
    TROWEL_EACH_AROUND(trowel_out, {                                                                                   \
      const tl_index trowel_from = (tl_index)TROWEL_LINE(trowel_index, trowel_along);                                  \
      TROWEL_CHECKED(trowel_check_index, "tl_gather", trowel_axis, trowel_from, TROWEL_ALONG(trowel_in, trowel_axis)); \
      TROWEL_LINE(trowel_out, trowel_along) = TROWEL_LINE(trowel_in, trowel_from);                                     \
    });                                                                                                                \
  })

/* Declares trowel_out and trowel_in, and for two inputs trowel_other. */
#define TROWEL_MOVE(out, in, operation)           \
  TROWEL_RESULT_TILE(trowel_out, out, operation); \
  TROWEL_SOURCE(trowel_in, out, in, operation)
#define TROWEL_MOVE_TWO(out, a, b, operation) \
  TROWEL_MOVE(out, a, operation);             \
  TROWEL_SOURCE(trowel_other, out, b, operation)
#define TROWEL_SOURCE(t, out, in, operation)        \
  TROWEL_TILE(t, in, operation);                    \
  TROWEL_VERIFY_ELEMENTS(trowel_out, t, operation); \
  TROWEL_VERIFY_APART(trowel_out, out, t, in, operation)

#define TROWEL_COPY_AS(t) \
  TROWEL_EACH_ELEMENT(t, TROWEL_AXES(t) TROWEL_HERE = TROWEL_AS(trowel_in, TROWEL_DIMENSIONS(t)) TROWEL_HERE)

#define TROWEL_SUBSCRIPTS(subscript, ...)                                                                      \
  [subscript(0, __VA_ARGS__)][subscript(1, __VA_ARGS__)][subscript(2, __VA_ARGS__)][subscript(3, __VA_ARGS__)] \
                             [subscript(4, __VA_ARGS__)]

/* The lane whose constant among a to e equals `wanted`, or zero. */
#define TROWEL_LANE_WHERE(wanted, a, b, c, d, e)                                                   \
  (((a) == (wanted)) * trowel_i0 + ((b) == (wanted)) * trowel_i1 + ((c) == (wanted)) * trowel_i2 + \
   ((d) == (wanted)) * trowel_i3 + ((e) == (wanted)) * trowel_i4)

#define TROWEL_STRETCHES(digit, added)         \
  ((TROWEL_DIMENSION(trowel_in, digit) == 1) | \
   (TROWEL_DIMENSION(trowel_in, digit) == TROWEL_ALONG(trowel_out, digit + (added))))
#define TROWEL_STRETCHED(digit, added) \
  (TROWEL_DIMENSION(trowel_in, digit) > 1) * TROWEL_LANE_WHERE(digit + (added), 0, 1, 2, 3, 4)

#define TROWEL_TRANS_ORDER(out, in, order)                                 \
  __extension__({                                                          \
    TROWEL_MOVE(out, in, "tl_trans");                                      \
    TROWEL_VERIFY(TROWEL_IS_PERMUTATION(order, TROWEL_RANK(trowel_in)),    \
                  "tl_trans: the order is not a permutation of the axes"); \
    TROWEL_SPREAD(TROWEL_PERMUTE, "tl_trans", order, -1);                  \
  })
#define TROWEL_TRANS_LAST(out, in)                                                                         \
  __extension__({                                                                                          \
    TROWEL_MOVE(out, in, "tl_trans");                                                                      \
    TROWEL_VERIFY(TROWEL_RANK(trowel_in) > 1, "tl_trans: with no order, the tile needs two axes to swap"); \
    TROWEL_PERMUTE("tl_trans", TROWEL_SWAPPED(0), TROWEL_SWAPPED(1), TROWEL_SWAPPED(2), TROWEL_SWAPPED(3), \
                   TROWEL_SWAPPED(4));                                                                     \
  })
#define TROWEL_SWAPPED(digit) digit + (digit == TROWEL_RANK(trowel_in) - 2) - (digit == TROWEL_RANK(trowel_in) - 1)
#define TROWEL_PERMUTE(operation, a, b, c, d, e)                                                                       \
  TROWEL_CONSTANT(trowel_order_0, a);                                                                                  \
  TROWEL_CONSTANT(trowel_order_1, b);                                                                                  \
  TROWEL_CONSTANT(trowel_order_2, c);                                                                                  \
  TROWEL_CONSTANT(trowel_order_3, d);                                                                                  \
  TROWEL_CONSTANT(trowel_order_4, e);                                                                                  \
  TROWEL_VERIFY((TROWEL_RANK(trowel_out) == TROWEL_RANK(trowel_in)) & TROWEL_ALL_AXES(TROWEL_PERMUTES, trowel_order_), \
                operation ": the result must have the same extents in the given order");                               \
  TROWEL_EACH_ELEMENT(trowel_out, TROWEL_AXES(trowel_out) TROWEL_HERE =                                                \
                                      TROWEL_AXES(trowel_in) TROWEL_SUBSCRIPTS(TROWEL_PERMUTED, trowel_order_))
#define TROWEL_PERMUTES(digit, order) (TROWEL_DIMENSION(trowel_out, digit) == TROWEL_ALONG(trowel_in, order##digit))
#define TROWEL_PERMUTED(digit, order) TROWEL_LANE_WHERE(digit, order##0, order##1, order##2, order##3, order##4)

#define TROWEL_VERIFY_PAIRS(pairs, a, b, operation)                                    \
  TROWEL_VERIFY(TROWEL_ALONG(pairs, TROWEL_RANK(pairs) - 1) == 2,                      \
                operation ": the joined tile needs a last axis of 2");                 \
  TROWEL_VERIFY(TROWEL_SAME_SHAPE(a, b) & TROWEL_LACKS_AXIS(a, pairs, TROWEL_RANK(a)), \
                operation ": each half must be the joined tile without its last axis")
#define TROWEL_PAIR(pairs, half) TROWEL_AS(pairs, TROWEL_DIMENSIONS(half)[2]) TROWEL_HERE
#define TROWEL_ZIP                                                                 \
  TROWEL_EACH_ELEMENT(trowel_in, {                                                 \
    TROWEL_PAIR(trowel_out, trowel_in)[0] = TROWEL_AXES(trowel_in) TROWEL_HERE;    \
    TROWEL_PAIR(trowel_out, trowel_in)[1] = TROWEL_AXES(trowel_other) TROWEL_HERE; \
  })

#define TROWEL_CAT_FIRST(out, a, b) TROWEL_CAT(out, a, b, 0)
#define TROWEL_CAT(out, a, b, axis)                                                                                 \
  __extension__({                                                                                                   \
    TROWEL_MOVE_TWO(out, a, b, "tl_cat");                                                                           \
    TROWEL_AXIS_OF(trowel_axis, axis, TROWEL_RANK(trowel_in), "tl_cat");                                            \
    TROWEL_VERIFY(TROWEL_SAME_SHAPE_BUT(trowel_out, trowel_in, trowel_axis) &                                       \
                      TROWEL_SAME_SHAPE_BUT(trowel_out, trowel_other, trowel_axis) &                                \
                      (TROWEL_SIZE(trowel_out) == TROWEL_SIZE(trowel_in) + TROWEL_SIZE(trowel_other)),              \
                  "tl_cat: the extents must add up along the axis and agree on the others");                        \
    TROWEL_EACH_AROUND(trowel_in, TROWEL_LINE(trowel_out, trowel_along) = TROWEL_LINE(trowel_in, trowel_along));    \
    TROWEL_EACH_AROUND(trowel_other, TROWEL_LINE(trowel_out, TROWEL_ALONG(trowel_in, trowel_axis) + trowel_along) = \
                                         TROWEL_LINE(trowel_other, trowel_along));                                  \
  })

#endif
