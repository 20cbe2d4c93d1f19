/* Reductions and scans with the user's own combiner, on up to five values at once.

   For results (x, y) and inputs (a, b), the combiner is `void combine(X *x, Y *y, X next_x, Y next_y)`: it folds a
   later state into an earlier one. The first input is a tile. Each other is a tile of that shape, or a scalar for all
   of it.

   The plugin cannot know that a function is associative, so under the plugin these macros regroup the steps
   themselves, into lane loops whose lanes are independent. */
#ifndef TROWEL_COMBINE_H
#define TROWEL_COMBINE_H

#include "tile_scan.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

/* The combiner must be associative and commutative. Each result has a shape that tl_sum would take. */
#define tl_reduce(results, inputs, axis, combine)                                  \
  __extension__({                                                                  \
    TROWEL_OPEN_STATES(results, inputs, axis, "tl_reduce", TROWEL_VERIFY_REDUCED); \
    TROWEL_REDUCE_STATES(TROWEL_COUNT results, combine);                           \
  })

/* tl_associative_scan(results, inputs, axis, combine[, direction]): the combiner need only be associative.
   A result may be its own input. */
#define tl_associative_scan(...)                                                                 \
  TROWEL_EITHER(4, TROWEL_SCAN_STATES_FORWARD, 5, TROWEL_SCAN_STATES,                            \
                "tl_associative_scan(results, inputs, axis, combine[, direction])", __VA_ARGS__) \
  (__VA_ARGS__)

/* each(k, ...) for k below n, and the k-th item of a list. */
#define TROWEL_REPEAT(n, ...) TROWEL_JOIN(TROWEL_REPEAT_, n)(__VA_ARGS__)
#define TROWEL_REPEAT_1(each, ...) each(0, __VA_ARGS__)
#define TROWEL_REPEAT_2(each, ...) TROWEL_REPEAT_1(each, __VA_ARGS__) each(1, __VA_ARGS__)
#define TROWEL_REPEAT_3(each, ...) TROWEL_REPEAT_2(each, __VA_ARGS__) each(2, __VA_ARGS__)
#define TROWEL_REPEAT_4(each, ...) TROWEL_REPEAT_3(each, __VA_ARGS__) each(3, __VA_ARGS__)
#define TROWEL_REPEAT_5(each, ...) TROWEL_REPEAT_4(each, __VA_ARGS__) each(4, __VA_ARGS__)
#define TROWEL_ITEM(k, list) TROWEL_SPREAD(TROWEL_ITEM_##k, ~, list, 0)
#define TROWEL_ITEM_0(unused, a, b, c, d, e) a
#define TROWEL_ITEM_1(unused, a, b, c, d, e) b
#define TROWEL_ITEM_2(unused, a, b, c, d, e) c
#define TROWEL_ITEM_3(unused, a, b, c, d, e) d
#define TROWEL_ITEM_4(unused, a, b, c, d, e) e

/* Value k of the state has the result trowel_outK, the input trowel_inK and the type trowel_stateK. */
#define TROWEL_OPEN_STATES(results, inputs, axis, operation, verify)                                                   \
  TROWEL_VERIFY(TROWEL_LIST_LENGTH(results) == TROWEL_LIST_LENGTH(inputs), operation ": each input needs one result"); \
  TROWEL_SHAPE(trowel_in, __typeof__(TROWEL_ITEM(0, inputs)));                                                         \
  TROWEL_VERIFY(TROWEL_RANK(trowel_in) > 0, operation ": the first input must be a tile");                             \
  TROWEL_AXIS_OF(trowel_axis, axis, TROWEL_RANK(trowel_in), operation);                                                \
  TROWEL_REPEAT(TROWEL_COUNT results, TROWEL_OPEN_STATE, results, inputs, operation, verify)                           \
  const tl_index trowel_extent = TROWEL_ALONG(trowel_in, trowel_axis)
#define TROWEL_OPEN_STATE(k, results, inputs, operation, verify)                                       \
  TROWEL_RESULT(trowel_out##k, TROWEL_ITEM(k, results), operation);                                    \
  verify(trowel_out##k, trowel_in, operation);                                                         \
  typedef TROWEL_ELEMENT(trowel_out##k) trowel_state##k;                                               \
  TROWEL_SHAPE(trowel_in##k, __typeof__(TROWEL_ITEM(k, inputs)));                                      \
  TROWEL_CONSTANT(trowel_varies##k, TROWEL_RANK(trowel_in##k) > 0);                                    \
  TROWEL_VERIFY((trowel_varies##k == 0) | TROWEL_SAME_SHAPE(trowel_in##k, trowel_in),                  \
                operation ": the inputs differ in shape");                                             \
  TROWEL_LET(trowel_given##k, (TROWEL_ITEM(k, inputs)) - 0);                                           \
  TROWEL_ELEMENT(trowel_in##k) trowel_scalar##k = TROWEL_CHOOSE(trowel_varies##k, 0, trowel_given##k); \
  TROWEL_LET(trowel_in##k, TROWEL_CHOOSE(trowel_varies##k, trowel_given##k, &trowel_scalar##k));

/* A place is a macro that names value k of the state at a position. */
#define TROWEL_INPUT(k, position)                                                            \
  (*(TROWEL_ELEMENT(trowel_in##k)(*)[TROWEL_BEFORE(trowel_in##k, trowel_axis)][TROWEL_ALONG( \
      trowel_in##k, trowel_axis)][TROWEL_AFTER(trowel_in##k, trowel_axis)])                  \
       trowel_in##k)[trowel_varies##k * trowel_before][trowel_varies##k * (position)][trowel_varies##k * trowel_after]
#define TROWEL_TOTAL(k, unused) TROWEL_REDUCED(trowel_out##k, trowel_in)
#define TROWEL_PARTIAL(k, position) trowel_partial##k[position]
#define TROWEL_SOURCE_STEP(k, n) TROWEL_INPUT(k, TROWEL_STEP(trowel_in, n))
#define TROWEL_RESULT_STEP(k, n) TROWEL_LINE(trowel_out##k, TROWEL_STEP(trowel_in, n))
#define TROWEL_DECLARE(k, name, count) trowel_state##k name##k[count];

/* to[at] = from[from_at], and to[at] = combine(left[left_at], right[right_at]), on all n values. */
#define TROWEL_ASSIGN(n, ...) TROWEL_REPEAT(n, TROWEL_ASSIGN_ONE, __VA_ARGS__)
#define TROWEL_ASSIGN_ONE(k, to, at, from, from_at) to(k, at) = (trowel_state##k)from(k, from_at);
#define TROWEL_COMBINE(n, combine, to, at, left, left_at, right, right_at) \
  {                                                                        \
    TROWEL_REPEAT(n, TROWEL_BEGIN_ONE, left, left_at)                      \
    TROWEL_ABSORB(n, combine, right, right_at);                            \
    TROWEL_REPEAT(n, TROWEL_END_ONE, to, at)                               \
  }
#define TROWEL_ABSORB(n, combine, place, at) \
  combine(TROWEL_REST(~TROWEL_REPEAT(n, TROWEL_PASS_EARLIER, ~) TROWEL_REPEAT(n, TROWEL_PASS_LATER, place, at)))
#define TROWEL_BEGIN_ONE(k, place, at) trowel_state##k trowel_value##k = place(k, at);
#define TROWEL_PASS_EARLIER(k, unused) , &trowel_value##k
#define TROWEL_PASS_LATER(k, place, at) , (trowel_state##k)place(k, at)
#define TROWEL_END_ONE(k, place, at) place(k, at) = trowel_value##k;
#define TROWEL_REST(...) TROWEL_REST_NOW(__VA_ARGS__)
#define TROWEL_REST_NOW(first, ...) __VA_ARGS__

/* Along a slower axis, the lanes run across the lines. */
#define TROWEL_ACROSS_LINES(n, combine, result, source)                      \
  TROWEL_EACH_AFTER(trowel_in, TROWEL_ASSIGN(n, result, 0, source, 0));      \
  for (tl_index trowel_step = 1; trowel_step < trowel_extent; trowel_step++) \
  TROWEL_EACH_AFTER(trowel_in,                                               \
                    TROWEL_COMBINE(n, combine, result, trowel_step, result, trowel_step - 1, source, trowel_step))

#define TROWEL_REDUCE_STATES(n, combine)                          \
  TROWEL_FOR_BEFORE {                                             \
    if (TROWEL_AFTER(trowel_in, trowel_axis) > 1) {               \
      TROWEL_ACROSS_LINES(n, combine, TROWEL_TOTAL, TROWEL_INPUT) \
    } else {                                                      \
      const tl_index trowel_after = 0;                            \
      TROWEL_REDUCE_LINE(n, combine)                              \
    }                                                             \
  }

/* Partial state l takes every element at l modulo their count, enough for four vectors of float. They are then halved.
 */
#define TROWEL_REDUCE_LINE(n, combine)                                                                                \
  TROWEL_CONSTANT(trowel_most_parts, TROWEL_LANES_OF(trowel_state0) > 1 ? 4 * TROWEL_LANES_OF(float) : 1);            \
  TROWEL_CONSTANT(trowel_parts, TROWEL_LESSER((int)trowel_most_parts, TROWEL_ALONG(trowel_in, trowel_axis)));         \
  TROWEL_REPEAT(n, TROWEL_DECLARE, trowel_partial, trowel_parts)                                                      \
  TROWEL_LANES(trowel_l, trowel_parts, TROWEL_ASSIGN(n, TROWEL_PARTIAL, trowel_l, TROWEL_INPUT, trowel_l));           \
  for (tl_index trowel_step = trowel_parts; trowel_step + trowel_parts <= trowel_extent; trowel_step += trowel_parts) \
    TROWEL_ADVANCE_PARTS(n, combine, trowel_parts, TROWEL_INPUT, trowel_step);                                        \
  TROWEL_ADVANCE_PARTS(n, combine, TROWEL_ALONG(trowel_in, trowel_axis) % trowel_parts, TROWEL_INPUT,                 \
                       trowel_extent - trowel_extent % trowel_parts);                                                 \
  TROWEL_HALVE(n, combine, 32);                                                                                       \
  TROWEL_HALVE(n, combine, 16);                                                                                       \
  TROWEL_HALVE(n, combine, 8);                                                                                        \
  TROWEL_HALVE(n, combine, 4);                                                                                        \
  TROWEL_HALVE(n, combine, 2);                                                                                        \
  TROWEL_HALVE(n, combine, 1);                                                                                        \
  TROWEL_ASSIGN(n, TROWEL_TOTAL, 0, TROWEL_PARTIAL, 0)
#define TROWEL_HALVE(n, combine, half) \
  if (trowel_parts > half)             \
  TROWEL_ADVANCE_PARTS(n, combine, TROWEL_LESSER(trowel_parts - half, half), TROWEL_PARTIAL, half)
#define TROWEL_ADVANCE_PARTS(n, combine, count, from, first) \
  TROWEL_LANES(trowel_l, count,                              \
               TROWEL_COMBINE(n, combine, TROWEL_PARTIAL, trowel_l, TROWEL_PARTIAL, trowel_l, from, first + trowel_l))

#define TROWEL_VERIFY_SCANNED(t, u, operation) TROWEL_VERIFY(TROWEL_SAME_SHAPE(t, u), operation ": the shapes differ")
#define TROWEL_SCAN_STATES_FORWARD(...) TROWEL_SCAN_STATES(__VA_ARGS__, tl_forward)
#define TROWEL_SCAN_STATES(results, inputs, axis, combine, direction)                        \
  __extension__({                                                                            \
    TROWEL_OPEN_STATES(results, inputs, axis, "tl_associative_scan", TROWEL_VERIFY_SCANNED); \
    const tl_direction trowel_direction = (direction);                                       \
    TROWEL_SCAN_LINES(TROWEL_COUNT results, combine);                                        \
  })

#define TROWEL_SCAN_LINES(n, combine)                                                                           \
  TROWEL_FOR_BEFORE {                                                                                           \
    if (TROWEL_AFTER(trowel_in, trowel_axis) > 1 || TROWEL_LANES_OF(trowel_state0) < 8 || trowel_extent < 48) { \
      TROWEL_ACROSS_LINES(n, combine, TROWEL_RESULT_STEP, TROWEL_SOURCE_STEP)                                   \
    } else {                                                                                                    \
      const tl_index trowel_after = 0;                                                                          \
      for (tl_index trowel_first = 0; trowel_first < trowel_extent; trowel_first += TROWEL_SCAN_CHUNK) {        \
        const tl_index trowel_count = TROWEL_LESSER(trowel_extent - trowel_first, TROWEL_SCAN_CHUNK);           \
        TROWEL_SCAN_BY_WINDOWS(n, combine)                                                                      \
      }                                                                                                         \
    }                                                                                                           \
  }

/* The first 16 results of a chunk come one by one. Each later one is the result 16 before it, combined with the window
   of the 16 elements since. A window is four quads, and a quad is four elements. */
#define TROWEL_SCAN_CHUNK 512
#define TROWEL_SCAN_BY_WINDOWS(n, combine)                                                                            \
  TROWEL_REPEAT(n, TROWEL_DECLARE, trowel_quad, TROWEL_SCAN_CHUNK)                                                    \
  tl_each_range(trowel_l, 4, trowel_count) {                                                                          \
    TROWEL_COMBINE_FOUR(n, combine, TROWEL_QUAD, trowel_l, TROWEL_SOURCE_STEP, trowel_first + trowel_l, 1)            \
  }                                                                                                                   \
  if (trowel_first == 0) {                                                                                            \
    TROWEL_ASSIGN(n, TROWEL_RESULT_STEP, 0, TROWEL_SOURCE_STEP, 0)                                                    \
  }                                                                                                                   \
  for (tl_index trowel_step = trowel_first + (trowel_first == 0);                                                     \
       trowel_step < trowel_first + TROWEL_LESSER(trowel_count, 16); trowel_step++) {                                 \
    TROWEL_COMBINE(n, combine, TROWEL_RESULT_STEP, trowel_step, TROWEL_RESULT_STEP, trowel_step - 1,                  \
                   TROWEL_SOURCE_STEP, trowel_step)                                                                   \
  }                                                                                                                   \
  for (tl_index trowel_step = 16; trowel_step < trowel_count; trowel_step += 16) {                                    \
    tl_each_range(trowel_l, 0, trowel_extent % 16 ? TROWEL_LESSER(trowel_count - trowel_step, 16) : 16) {             \
      TROWEL_REPEAT(n, TROWEL_DECLARE, trowel_window, 1)                                                              \
      const tl_index trowel_at = trowel_first + trowel_step + trowel_l;                                               \
      TROWEL_COMBINE_FOUR(n, combine, TROWEL_WINDOW, 0, TROWEL_QUAD, trowel_step + trowel_l, 4)                       \
      TROWEL_COMBINE(n, combine, TROWEL_RESULT_STEP, trowel_at, TROWEL_RESULT_STEP, trowel_at - 16, TROWEL_WINDOW, 0) \
    }                                                                                                                 \
  }
#define TROWEL_QUAD(k, position) trowel_quad##k[(position)-4]
#define TROWEL_WINDOW(k, position) trowel_window##k[position]
#define TROWEL_COMBINE_FOUR(n, combine, to, at, from, last, gap) \
  {                                                              \
    TROWEL_REPEAT(n, TROWEL_BEGIN_ONE, from, last - 3 * gap)     \
    TROWEL_ABSORB(n, combine, from, last - 2 * gap);             \
    TROWEL_ABSORB(n, combine, from, last - gap);                 \
    TROWEL_ABSORB(n, combine, from, last);                       \
    TROWEL_REPEAT(n, TROWEL_END_ONE, to, at)                     \
  }

#endif
