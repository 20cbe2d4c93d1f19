/* A tile as lines along one axis. The macros here expect the constant trowel_axis, and see the tile as an array
   [before][along][after], whose lanes are trowel_before, trowel_along and trowel_after. */
#ifndef TROWEL_TILE_LINES_H
#define TROWEL_TILE_LINES_H

#include "tile.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

#define TROWEL_AROUND(t) \
  TROWEL_AS(t, [TROWEL_BEFORE(t, trowel_axis)][TROWEL_ALONG(t, trowel_axis)][TROWEL_AFTER(t, trowel_axis)])

/* The element at `position` on the current line. */
#define TROWEL_LINE(t, position) TROWEL_AROUND(t)[trowel_before][position][trowel_after]

#define TROWEL_FOR_BEFORE \
  for (tl_index trowel_before = 0; trowel_before < TROWEL_BEFORE(trowel_in, trowel_axis); trowel_before++)
#define TROWEL_EACH_BEFORE(t, ...) TROWEL_LANES(trowel_before, TROWEL_BEFORE(t, trowel_axis), __VA_ARGS__)
#define TROWEL_EACH_ALONG(t, ...) TROWEL_LANES(trowel_along, TROWEL_ALONG(t, trowel_axis), __VA_ARGS__)
#define TROWEL_EACH_AFTER(t, ...) TROWEL_LANES(trowel_after, TROWEL_AFTER(t, trowel_axis), __VA_ARGS__)
#define TROWEL_EACH_LINE(t, ...) TROWEL_EACH_BEFORE(t, TROWEL_EACH_AFTER(t, __VA_ARGS__))
#define TROWEL_EACH_AROUND(t, ...) TROWEL_EACH_BEFORE(t, TROWEL_EACH_ALONG(t, TROWEL_EACH_AFTER(t, __VA_ARGS__)))

/* The macro for a reduction's arguments: `whole` for a tile, or `along` for a result, a tile and an axis.
   Any other count is an error whose message ends in `advice`. */
#define TROWEL_BY_FORM(whole, along, operation, advice, ...) \
  TROWEL_EITHER(1, whole, 3, along, operation "(tile) or " operation "(out, tile, axis)" advice, __VA_ARGS__)

/* Declares trowel_out, trowel_in and trowel_axis, for an operation with one result for each line. */
#define TROWEL_OPEN_REDUCTION(out, in, axis, operation)                 \
  TROWEL_RESULT(trowel_out, out, operation);                            \
  TROWEL_TILE(trowel_in, in, operation);                                \
  TROWEL_AXIS_OF(trowel_axis, axis, TROWEL_RANK(trowel_in), operation); \
  TROWEL_VERIFY_REDUCED(trowel_out, trowel_in, operation);              \
  TROWEL_VERIFY_APART(trowel_out, out, trowel_in, in, operation)
#define TROWEL_VERIFY_REDUCED(t, u, operation)                                                        \
  TROWEL_VERIFY(TROWEL_LACKS_AXIS(t, u, trowel_axis) |                                                \
                    (TROWEL_SAME_SHAPE_BUT(t, u, trowel_axis) & (TROWEL_ALONG(t, trowel_axis) == 1)), \
                operation ": the result must be the input without the axis, or with an extent of 1 there")

/* The result in t for the current line of u. */
#define TROWEL_REDUCED(t, u) \
  TROWEL_AS(t, [TROWEL_BEFORE(u, trowel_axis)][TROWEL_AFTER(u, trowel_axis)])[trowel_before][trowel_after]

#endif
