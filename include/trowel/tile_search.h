/* The index of the first extreme of a tile that is not a NaN. */
#ifndef TROWEL_TILE_SEARCH_H
#define TROWEL_TILE_SEARCH_H

#include "lanes.h"
#include "reduce.h"
#include "tile_lines.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

/* tl_argmax(tile) yields that index in row-major order. tl_argmax(out, tile, axis) finds it along one axis, in an `out`
   that lacks that axis or keeps it with extent 1. */
#define tl_argmax(...) TROWEL_SEARCH(tl_reduce_argmax, >, TROWEL_LOWEST, "tl_argmax", __VA_ARGS__)
#define tl_argmin(...) TROWEL_SEARCH(tl_reduce_argmin, <, TROWEL_HIGHEST, "tl_argmin", __VA_ARGS__)

#define TROWEL_SEARCH(fold, beats, identity, operation, ...)                          \
  TROWEL_BY_FORM(TROWEL_SEARCH_WHOLE, TROWEL_SEARCH_AXIS, operation, "", __VA_ARGS__) \
  (TROWEL_NAME, fold, beats, identity, operation, __VA_ARGS__)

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

#endif
