/* Sorting and top-k along the last axis of a tile.
   A NaN is greater than every number, and -0 is less than +0. */
#ifndef TROWEL_SORT_H
#define TROWEL_SORT_H

#include "lanes.h"
#include "tile_lines.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

typedef enum tl_order { tl_ascending, tl_descending } tl_order;

/* tl_sort(out, in[, order]): ascending by default. `out` may be `in` itself. */
#define tl_sort(...) \
  TROWEL_EITHER(2, TROWEL_SORT_ASCENDING, 3, TROWEL_SORT, "tl_sort(out, in[, order])", __VA_ARGS__)(__VA_ARGS__)

/* tl_topk(out, in[, order]): the first k of that sort, where k is the last extent of `out`. Descending by default. */
#define tl_topk(...) \
  TROWEL_EITHER(2, TROWEL_TOPK_DESCENDING, 3, TROWEL_TOPK, "tl_topk(out, in[, order])", __VA_ARGS__)(__VA_ARGS__)

/* The keys of one line live on the stack, twice over. */
#define TROWEL_LONGEST_SORT 16384

/* How far the network reads past each end of its buffers: half of the widest vector. */
#define TROWEL_SORT_MARGIN 8

TROWEL_INLINE tl_index trowel_power_of_two(tl_index at_least) {
  tl_index power = 1;
  while (power < at_least) power *= 2;
  return power;
}

#define TROWEL_WIDTH(narrow, wide) narrow
#include "sort_keys.h"
#undef TROWEL_WIDTH

#define TROWEL_WIDTH(narrow, wide) wide
#include "sort_keys.h"
#undef TROWEL_WIDTH

#define TROWEL_SORT_ASCENDING(out, in) TROWEL_SORT(out, in, tl_ascending)
#define TROWEL_TOPK_DESCENDING(out, in) TROWEL_TOPK(out, in, tl_descending)
#define TROWEL_SORT(out, in, order) \
  TROWEL_SORT_LINES(out, in, order, "tl_sort", TROWEL_SAME_SHAPE(trowel_out, trowel_in), "the shapes differ")
#define TROWEL_TOPK(out, in, order)                                                                                    \
  TROWEL_SORT_LINES(                                                                                                   \
      out, in, order, "tl_topk",                                                                                       \
      TROWEL_SAME_SHAPE_BUT(trowel_out, trowel_in, trowel_axis) & (TROWEL_SIZE(trowel_out) <= TROWEL_SIZE(trowel_in)), \
      "the result must be the input with its last axis no longer")

/* A line is the last axis. Where each lane can have a line, and few elements are wanted of it, insertion is fastest. */
#define TROWEL_SORT_LINES(out, in, order, operation, fits, complaint)                                               \
  __extension__({                                                                                                   \
    TROWEL_RESULT_TILE(trowel_out, out, operation);                                                                 \
    TROWEL_TILE(trowel_in, in, operation);                                                                          \
    TROWEL_CONSTANT(trowel_axis, TROWEL_RANK(trowel_in) - 1);                                                       \
    TROWEL_CONSTANT(trowel_lines, TROWEL_BEFORE(trowel_in, trowel_axis));                                           \
    TROWEL_CONSTANT(trowel_length, TROWEL_ALONG(trowel_in, trowel_axis));                                           \
    TROWEL_CONSTANT(trowel_wanted, TROWEL_ALONG(trowel_out, trowel_axis));                                          \
    TROWEL_VERIFY(fits, operation ": " complaint);                                                                  \
    TROWEL_VERIFY_ELEMENTS(trowel_out, trowel_in, operation);                                                       \
    TROWEL_VERIFY(sizeof(TROWEL_ELEMENT(trowel_in)) <= 8, operation ": an element may have up to 64 bits");         \
    TROWEL_VERIFY(trowel_length <= TROWEL_LONGEST_SORT, operation ": the last axis may have up to 16384 elements"); \
    const tl_order trowel_order = (order);                                                                          \
    const tl_index trowel_after = 0;                                                                                \
    typedef TROWEL_SUM_TYPE(trowel_in) trowel_wide;                                                                 \
    typedef __typeof__(TROWEL_CHOOSE(sizeof(trowel_wide) == 4, (int32_t)0, (int64_t)0)) trowel_key;                 \
    if ((TROWEL_KEY_LANES >= 8) & (trowel_lines >= TROWEL_KEY_LANES) & (trowel_wanted <= TROWEL_KEY_LANES)) {       \
      TROWEL_INSERT_LINES                                                                                           \
    } else {                                                                                                        \
      TROWEL_NETWORK_LINES                                                                                          \
    }                                                                                                               \
  })
#define TROWEL_KEY_LANES TROWEL_LANES_OF(trowel_key)
#define TROWEL_LAST_KEY (trowel_key) TROWEL_MOST(trowel_key)

/* Between a key and the element at trowel_before and trowel_along. */
#define TROWEL_READ_KEY(key)                                      \
  TROWEL_READ(trowel_item, TROWEL_LINE(trowel_in, trowel_along)); \
  key = TROWEL_MAP_KEY(trowel_to_key, tl_bitcast(trowel_key, (trowel_wide)trowel_item))
#define TROWEL_WRITE_KEY(key)                                                                    \
  const trowel_wide trowel_item = tl_bitcast(trowel_wide, TROWEL_MAP_KEY(trowel_from_key, key)); \
  TROWEL_LINE(trowel_out, trowel_along) = TROWEL_CONVERT(TROWEL_ELEMENT(trowel_out), trowel_item, tl_rtne)
#define TROWEL_MAP_KEY(map, key) \
  (trowel_key)(sizeof(trowel_key) == 4 ? map##32((int32_t)(key), TROWEL_KEY_KIND) : map##64(key, TROWEL_KEY_KIND))
#define TROWEL_KEY_KIND TROWEL_IS_REAL(trowel_wide), TROWEL_IS_SIGNED(trowel_wide), trowel_order

#ifdef TROWEL_PLUGIN
/* Each lane keeps the least keys of its line in order. The last group of lines steps back to end on the last line. */
#define TROWEL_INSERT_LINES                                                                           \
  for (tl_index trowel_group = 0; trowel_group < trowel_lines; trowel_group += TROWEL_KEY_LANES) {    \
    const tl_index trowel_first = TROWEL_LESSER(trowel_group, trowel_lines - TROWEL_KEY_LANES);       \
    trowel_key trowel_least[trowel_wanted][TROWEL_KEY_LANES];                                         \
    tl_each(trowel_along, trowel_wanted, trowel_l, TROWEL_KEY_LANES)                                  \
      trowel_least[trowel_along][trowel_l] = TROWEL_LAST_KEY;                                         \
    for (tl_index trowel_done = 0; trowel_done < trowel_length; trowel_done += TROWEL_INSERT_CHUNK) { \
      TROWEL_INSERT_KEYS(TROWEL_LESSER(trowel_length - trowel_done, TROWEL_INSERT_CHUNK))             \
    }                                                                                                 \
    tl_each(trowel_l, TROWEL_KEY_LANES, trowel_along, trowel_wanted) {                                \
      const tl_index trowel_before = trowel_first + trowel_l;                                         \
      TROWEL_WRITE_KEY(trowel_least[trowel_along][trowel_l]);                                         \
    }                                                                                                 \
  }
#define TROWEL_INSERT_CHUNK 128
#define TROWEL_INSERT_KEYS(count)                                                                  \
  trowel_key trowel_keys[TROWEL_INSERT_CHUNK][TROWEL_KEY_LANES];                                   \
  tl_each(trowel_j, count, trowel_l, TROWEL_KEY_LANES) {                                           \
    const tl_index trowel_before = trowel_first + trowel_l, trowel_along = trowel_done + trowel_j; \
    TROWEL_READ_KEY(trowel_keys[trowel_j][trowel_l]);                                              \
  }                                                                                                \
  tl_each(trowel_j, count, trowel_l, TROWEL_KEY_LANES) {                                           \
    trowel_key trowel_moving = trowel_keys[trowel_j][trowel_l];                                    \
    for (int trowel_place = 0; trowel_place < trowel_wanted; trowel_place++) {                     \
      const trowel_key trowel_held = trowel_least[trowel_place][trowel_l];                         \
      trowel_least[trowel_place][trowel_l] = TROWEL_LESSER(trowel_held, trowel_moving);            \
      trowel_moving = trowel_held < trowel_moving ? trowel_moving : trowel_held;                   \
    }                                                                                              \
  }
#else
#define TROWEL_INSERT_LINES
#endif

/* Lines are padded to a power of two, and short ones share a buffer so that the lane loops stay long. */
#define TROWEL_NETWORK_LINES                                                                                         \
  TROWEL_CONSTANT(trowel_run,                                                                                        \
                  TROWEL_SMEAR(TROWEL_SMEAR(TROWEL_SMEAR(TROWEL_SMEAR(trowel_length - 1, 1), 2), 4), 8) + 1);        \
  TROWEL_CONSTANT(trowel_selects, (trowel_run >= 128) & ((int)trowel_wanted < (int)trowel_length));                  \
  TROWEL_CONSTANT(trowel_batch, TROWEL_LESSER((int)trowel_lines, 1 + !trowel_selects * 511 / trowel_run));           \
  for (tl_index trowel_first = 0; trowel_first < trowel_lines; trowel_first += trowel_batch) {                       \
    const tl_index trowel_count = TROWEL_LESSER(trowel_lines - trowel_first, trowel_batch);                          \
    trowel_key trowel_buffers[2][trowel_batch * trowel_run + 32] __attribute__((__aligned__(64)));                   \
    trowel_key *trowel_keys = trowel_buffers[0] + 16, *trowel_spare = trowel_buffers[1] + 16;                        \
    TROWEL_EACH_BUFFERED_LINE({                                                                                      \
      TROWEL_EACH_ALONG(trowel_in, TROWEL_READ_KEY(trowel_line[trowel_along]));                                      \
      TROWEL_LANES(trowel_i, (int)trowel_run - (int)trowel_length,                                                   \
                   trowel_line[trowel_length + trowel_i] = TROWEL_LAST_KEY);                                         \
    });                                                                                                              \
    trowel_keys = trowel_selects                                                                                     \
                      ? TROWEL_KEYED(trowel_select)(trowel_keys, trowel_spare, trowel_run, trowel_wanted)            \
                      : TROWEL_KEYED(trowel_sort)(trowel_keys, trowel_spare, trowel_count * trowel_run, trowel_run); \
    TROWEL_EACH_BUFFERED_LINE(TROWEL_EACH_ALONG(trowel_out, TROWEL_WRITE_KEY(trowel_line[trowel_along])));           \
  }
#define TROWEL_EACH_BUFFERED_LINE(...)                                                                        \
  for (tl_index trowel_before = trowel_first; trowel_before < trowel_first + trowel_count; trowel_before++) { \
    trowel_key *trowel_line = trowel_keys + (trowel_before - trowel_first) * trowel_run;                      \
    __VA_ARGS__                                                                                               \
  }
#define TROWEL_SMEAR(bits, by) ((bits) | (bits) >> (by))

/* The function of this name for the width of trowel_key. */
#define TROWEL_KEYED(name) TROWEL_CHOOSE(sizeof(trowel_key) == 4, &name##32, &name##64)

#endif
