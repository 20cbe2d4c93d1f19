/* Scans of a whole tile or along one axis, on the folds of reduce.h and with their freedom of order. */
#ifndef TROWEL_TILE_SCAN_H
#define TROWEL_TILE_SCAN_H

#include "tile_reduce.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

/* tl_cumsum(out, in[, axis[, direction]]): the running sums in the type of `out`, which may be `in` itself.
   With no axis, it runs through the whole tile in row-major order. */
#define tl_cumsum(...) TROWEL_SCAN(__VA_ARGS__)(tl_scan_add, TROWEL_NONE, "tl_cumsum", __VA_ARGS__)
#define tl_cumprod(...) TROWEL_SCAN(__VA_ARGS__)(tl_scan_mul, TROWEL_ONE, "tl_cumprod", __VA_ARGS__)
#define tl_cummax(...) TROWEL_SCAN(__VA_ARGS__)(tl_scan_max, TROWEL_LOWEST, "tl_cummax", __VA_ARGS__)
#define tl_cummin(...) TROWEL_SCAN(__VA_ARGS__)(tl_scan_min, TROWEL_HIGHEST, "tl_cummin", __VA_ARGS__)

typedef enum tl_direction { tl_forward, tl_reverse } tl_direction;

#define TROWEL_SCAN(...)                                                                                     \
  TROWEL_IF_COUNT(2, TROWEL_SCAN_WHOLE,                                                                      \
                  TROWEL_EITHER(3, TROWEL_SCAN_FORWARD, 4, TROWEL_SCAN_AXIS,                                 \
                                "tl_cumsum(out, in[, axis[, direction]]), and so for its kin", __VA_ARGS__), \
                  __VA_ARGS__)

#define TROWEL_OPEN_SCAN(out, in, operation)                                                \
  TROWEL_RESULT_TILE(trowel_out, out, operation);                                           \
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
