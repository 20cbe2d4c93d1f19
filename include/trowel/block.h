/* Block pointers and tensor descriptors: a view, a position in it, and the constant shape of the tiles that they move.
   Loads and stores check both ends of every axis. */
#ifndef TROWEL_BLOCK_H
#define TROWEL_BLOCK_H

#include "index.h"
#include "view.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

/* tl_block_ptr(element, extents...): the type, with the members `view` and `offset`. In C each use is a new type, so
   give it a typedef to pass it to a function. `tile` is always null; its type holds the block's shape. */
#define tl_block_ptr(element, ...)                                 \
  struct {                                                         \
    TROWEL_BLOCK_VIEW(element, TROWEL_COUNT(__VA_ARGS__)) view;    \
    tl_index offset[TROWEL_COUNT(__VA_ARGS__)];                    \
    element(*tile) TROWEL_BY_COUNT(TROWEL_BRACKETS_, __VA_ARGS__); \
  }

/* A descriptor is a block pointer whose offsets are given with each access. */
#define tl_descriptor tl_block_ptr

/* Initialisers for those types. */
#define tl_make_block_ptr(view, offsets) \
  { TROWEL_VIEW_FOR(TROWEL_NAME, view, offsets), {TROWEL_JOIN(TROWEL_OFFSETS_, TROWEL_COUNT offsets) offsets}, NULL }
#define tl_make_descriptor(view) \
  { view, {0}, NULL }

/* The block pointer moved by so many elements on each axis. */
#define tl_advance(block, steps) TROWEL_ADVANCE(TROWEL_NAME, block, steps)

/* tl_block_load(tile, block[, other]): elements outside the view are `other`, which defaults to zero.
   The tile has the block's shape, less any leading axes of extent 1. */
#define tl_block_load(...)                                                                                           \
  TROWEL_EITHER(2, TROWEL_BLOCK_LOAD_ZERO, 3, TROWEL_BLOCK_LOAD, "tl_block_load(tile, block[, other])", __VA_ARGS__) \
  (__VA_ARGS__)

/* Padding from the view itself. For a b c: wrap is b c|a b c|a b, clamp is a a|a b c|c c, and mirror is b a|a b c|c b.
   An empty view gives zeros. */
#define tl_block_load_wrap(tile, block) TROWEL_BLOCK_EXTEND(tile, block, trowel_wrap, "tl_block_load_wrap")
#define tl_block_load_clamp(tile, block) TROWEL_BLOCK_EXTEND(tile, block, trowel_clamp_edge, "tl_block_load_clamp")
#define tl_block_load_mirror(tile, block) TROWEL_BLOCK_EXTEND(tile, block, trowel_mirror, "tl_block_load_mirror")

/* Stores the part of the tile that lies inside the view. */
#define tl_block_store(block, tile)                                                             \
  __extension__({                                                                               \
    TROWEL_OPEN_BLOCK(tile, block, "tl_block_store");                                           \
    TROWEL_VERIFY_WRITABLE(TROWEL_ELEMENT(trowel_window), "tl_block_store");                    \
    TROWEL_IF_WHOLE(tl_store(TROWEL_BLOCK_ADDRESS, TROWEL_BLOCK_ELEMENT))                       \
    TROWEL_EACH_IN_BLOCK(tl_store(TROWEL_BLOCK_ADDRESS, TROWEL_BLOCK_ELEMENT, TROWEL_IS_LIVE)); \
  })

/* Applies tl_atomic_add, or another of that family, to the part that lies inside the view. */
#define tl_block_atomic(atomic, block, tile)                                                    \
  __extension__({                                                                               \
    TROWEL_OPEN_BLOCK(tile, block, "tl_block_atomic");                                          \
    TROWEL_VERIFY_WRITABLE(TROWEL_ELEMENT(trowel_window), "tl_block_atomic");                   \
    TROWEL_EACH_IN_BLOCK(atomic(TROWEL_BLOCK_ADDRESS, TROWEL_BLOCK_ELEMENT, TROWEL_BLOCK_HAS)); \
  })

/* tl_descriptor_load(tile, descriptor, offsets[, other]) and tl_descriptor_store(descriptor, offsets, tile). */
#define tl_descriptor_load(...)                                                        \
  TROWEL_EITHER(3, TROWEL_DESCRIPTOR_LOAD_ZERO, 4, TROWEL_DESCRIPTOR_LOAD,             \
                "tl_descriptor_load(tile, descriptor, offsets[, other])", __VA_ARGS__) \
  (__VA_ARGS__)
#define tl_descriptor_store(descriptor, offsets, tile) tl_block_store(tl_advance(descriptor, offsets), tile)

/* Row i of the tile is the block at (rows[i], column) of a descriptor whose block is one row.
   Where a row repeats in a scatter, the last wins. */
#define tl_descriptor_gather(tile, descriptor, rows, column)                                   \
  TROWEL_EACH_ROW(tile, descriptor, rows, column, "tl_descriptor_gather",                      \
                  TROWEL_VERIFY_WRITABLE(TROWEL_ELEMENT(trowel_tile), "tl_descriptor_gather"); \
                  TROWEL_ROW_ELEMENT = tl_load(TROWEL_BLOCK_ADDRESS, TROWEL_BLOCK_HAS))
#define tl_descriptor_scatter(descriptor, rows, column, tile)                                     \
  TROWEL_EACH_ROW(tile, descriptor, rows, column, "tl_descriptor_scatter",                        \
                  TROWEL_VERIFY_WRITABLE(TROWEL_ELEMENT(trowel_window), "tl_descriptor_scatter"); \
                  tl_store(TROWEL_BLOCK_ADDRESS, TROWEL_ROW_ELEMENT, TROWEL_BLOCK_HAS))

#define TROWEL_BLOCK_VIEW(element, rank) tl_view(element, rank)
#define TROWEL_BRACKETS_1(a) [a]
#define TROWEL_BRACKETS_2(a, b) [a][b]
#define TROWEL_BRACKETS_3(a, b, c) [a][b][c]
#define TROWEL_BRACKETS_4(a, b, c, d) [a][b][c][d]
#define TROWEL_BRACKETS_5(a, b, c, d, e) [a][b][c][d][e]
#define TROWEL_OFFSETS_1(a) (tl_index)(a)
#define TROWEL_OFFSETS_2(a, ...) (tl_index)(a), TROWEL_OFFSETS_1(__VA_ARGS__)
#define TROWEL_OFFSETS_3(a, ...) (tl_index)(a), TROWEL_OFFSETS_2(__VA_ARGS__)
#define TROWEL_OFFSETS_4(a, ...) (tl_index)(a), TROWEL_OFFSETS_3(__VA_ARGS__)
#define TROWEL_OFFSETS_5(a, ...) (tl_index)(a), TROWEL_OFFSETS_4(__VA_ARGS__)

#define TROWEL_VIEW_FOR(v, view, offsets)                                       \
  __extension__({                                                               \
    TROWEL_LET(v, view);                                                        \
    TROWEL_VERIFY(TROWEL_LIST_LENGTH(offsets) == tl_view_rank(v),               \
                  "tl_make_block_ptr: each axis of the view needs one offset"); \
    v;                                                                          \
  })

#define TROWEL_ADVANCE(b, block, steps)                                                                        \
  __extension__({                                                                                              \
    TROWEL_LET(b, block);                                                                                      \
    TROWEL_VERIFY(TROWEL_LIST_LENGTH(steps) == tl_view_rank(b.view), "each axis of a block needs one offset"); \
    TROWEL_INDICES(TROWEL_PART(b, by), steps, 0);                                                              \
    trowel_add_indices((tl_index *)b.offset, TROWEL_PART(b, by), tl_view_rank(b.view));                        \
    b;                                                                                                         \
  })

TROWEL_INLINE void trowel_add_indices(tl_index *at, const tl_index *steps, int rank) {
  TROWEL_EACH_AXIS(axis, {
    if (axis < rank) at[axis] += steps[axis];
  });
}

/* The lanes of a block that lie inside its view: [first, end) on each axis. */
typedef struct {
  tl_index first[TROWEL_MOST_AXES], end[TROWEL_MOST_AXES];
  bool is_whole;
} trowel_live_lanes;

/* Both bounds are held to the block, so that the plugin can use them without knowing how large a view may be. */
TROWEL_INLINE void trowel_find_live(trowel_live_lanes *live, const tl_index *extent, const tl_index *offset,
                                    const tl_index *shape, int rank) {
  live->is_whole = true;
  TROWEL_EACH_AXIS(axis, {
    live->first[axis] = axis < rank ? tl_clamp(-offset[axis], 0, extent[axis]) : 0;
    live->end[axis] = axis < rank ? tl_clamp(shape[axis] - offset[axis], 0, extent[axis]) : 1;
    live->is_whole &= live->end[axis] - live->first[axis] == extent[axis];
  });
}

TROWEL_INLINE bool trowel_is_live(const trowel_live_lanes *live, int rank, tl_index a, tl_index b, tl_index c,
                                  tl_index d, tl_index e) {
  const tl_index lane[] = {a, b, c, d, e};
  bool is_live = true;
  TROWEL_EACH_AXIS(axis, {
    if (axis < rank) is_live = is_live && lane[axis] >= live->first[axis] && lane[axis] < live->end[axis];
  });
  return is_live;
}

/* Declares trowel_block, its shape trowel_window, and the tile trowel_tile. */
#define TROWEL_OPEN(block, array, operation)                   \
  TROWEL_LET(trowel_block, block);                             \
  TROWEL_SHAPE(trowel_window, __typeof__(*trowel_block.tile)); \
  TROWEL_TILE(trowel_tile, array, operation);                  \
  TROWEL_VERIFY_ELEMENTS(trowel_tile, trowel_window, operation)
#define TROWEL_OPEN_BLOCK(tile, block, operation)                                                              \
  TROWEL_OPEN(block, tile, operation);                                                                         \
  TROWEL_VERIFY((TROWEL_RANK(trowel_tile) <= TROWEL_RANK(trowel_window)) &                                     \
                    TROWEL_ALL_AXES(TROWEL_FITS_BLOCK, TROWEL_RANK(trowel_window) - TROWEL_RANK(trowel_tile)), \
                operation ": the tile does not have the shape of the block")
#define TROWEL_OPEN_LOAD(tile, block, operation) \
  TROWEL_OPEN_BLOCK(tile, block, operation);     \
  TROWEL_VERIFY_WRITABLE(TROWEL_ELEMENT(trowel_tile), operation)
#define TROWEL_FITS_BLOCK(digit, dropped) \
  (TROWEL_DIMENSION(trowel_window, digit) == TROWEL_ALONG(trowel_tile, digit - (dropped)))

/* Runs the statement for each element of the block, with trowel_at as its indices in the view. */
#define TROWEL_EACH_IN_BLOCK(...)                                        \
  TROWEL_EACH_ELEMENT(trowel_window, {                                   \
    TROWEL_PLACE(trowel_i0, trowel_i1, trowel_i2, trowel_i3, trowel_i4); \
    __VA_ARGS__;                                                         \
  })
#define TROWEL_PLACE(...)               \
  tl_index trowel_at[] = {__VA_ARGS__}; \
  trowel_add_indices(trowel_at, trowel_block.offset, TROWEL_RANK(trowel_window))
#define TROWEL_BLOCK_ELEMENT TROWEL_AS(trowel_tile, TROWEL_DIMENSIONS(trowel_window)) TROWEL_HERE
#define TROWEL_BLOCK_ADDRESS TROWEL_ADDRESS(trowel_block.view, trowel_at)
#define TROWEL_BLOCK_HAS TROWEL_HAS(trowel_block.view, trowel_at)

/* Declares trowel_live. Then a block that lies wholly inside its view takes the given statement for each element, and
   any other the statement that follows. The plugin finds interiors itself, and must see a tile filled in one place. */
#define TROWEL_IF_WHOLE(...)                                                                   \
  TROWEL_EXTENTS(trowel_extents, trowel_window);                                               \
  trowel_live_lanes trowel_live;                                                               \
  trowel_find_live(&trowel_live, trowel_extents, trowel_block.offset, trowel_block.view.shape, \
                   TROWEL_RANK(trowel_window));                                                \
  TROWEL_WITHOUT_PLUGIN(if (trowel_live.is_whole) { TROWEL_EACH_IN_BLOCK(__VA_ARGS__) } else)
#define TROWEL_IS_LIVE \
  trowel_is_live(&trowel_live, TROWEL_RANK(trowel_window), trowel_i0, trowel_i1, trowel_i2, trowel_i3, trowel_i4)
#define TROWEL_BLOCK_COPY TROWEL_BLOCK_ELEMENT = tl_load(TROWEL_BLOCK_ADDRESS)

#define TROWEL_BLOCK_LOAD_ZERO(tile, block) TROWEL_BLOCK_LOAD(tile, block, TROWEL_ZERO(TROWEL_ELEMENT(trowel_tile)))
#define TROWEL_BLOCK_LOAD(tile, block, other)                                                                 \
  __extension__({                                                                                             \
    TROWEL_OPEN_LOAD(tile, block, "tl_block_load");                                                           \
    const TROWEL_ELEMENT(trowel_tile) trowel_other = (other);                                                 \
    TROWEL_IF_WHOLE(TROWEL_BLOCK_COPY)                                                                        \
    TROWEL_EACH_IN_BLOCK(TROWEL_BLOCK_ELEMENT = tl_load(TROWEL_BLOCK_ADDRESS, TROWEL_IS_LIVE, trowel_other)); \
  })
#define TROWEL_DESCRIPTOR_LOAD_ZERO(tile, descriptor, offsets) \
  TROWEL_BLOCK_LOAD_ZERO(tile, tl_advance(descriptor, offsets))
#define TROWEL_DESCRIPTOR_LOAD(tile, descriptor, offsets, other) \
  TROWEL_BLOCK_LOAD(tile, tl_advance(descriptor, offsets), other)

/* Each maps any index into an axis that is not empty. */
TROWEL_INLINE tl_index trowel_wrap(tl_index index, tl_index extent) { return tl_mod(index, extent); }
TROWEL_INLINE tl_index trowel_clamp_edge(tl_index index, tl_index extent) { return tl_clamp(index, 0, extent - 1); }
TROWEL_INLINE tl_index trowel_mirror(tl_index index, tl_index extent) {
  tl_index phase = tl_mod(index, 2 * extent);
  return phase < extent ? phase : 2 * extent - 1 - phase;
}

#define TROWEL_BLOCK_EXTEND(tile, block, map, operation)                                                  \
  __extension__({                                                                                         \
    TROWEL_OPEN_LOAD(tile, block, operation);                                                             \
    TROWEL_INDICES(trowel_origin, (0), 0);                                                                \
    TROWEL_IF_WHOLE(TROWEL_BLOCK_COPY)                                                                    \
    if (TROWEL_HAS(trowel_block.view, trowel_origin)) {                                                   \
      TROWEL_EACH_IN_BLOCK({                                                                              \
        TROWEL_EACH_AXIS(trowel_axis, TROWEL_MAP_AXIS(map, trowel_axis % TROWEL_RANK(trowel_window)));    \
        TROWEL_BLOCK_COPY;                                                                                \
      })                                                                                                  \
    } else {                                                                                              \
      TROWEL_EACH_ELEMENT(trowel_window, TROWEL_BLOCK_ELEMENT = TROWEL_ZERO(TROWEL_ELEMENT(trowel_tile))) \
    }                                                                                                     \
  })
#define TROWEL_MAP_AXIS(map, valid_axis)        \
  if (trowel_axis < TROWEL_RANK(trowel_window)) \
  trowel_at[trowel_axis] = map(trowel_at[trowel_axis], trowel_block.view.shape[valid_axis])

#define TROWEL_ROW_ELEMENT TROWEL_AXES(trowel_tile) TROWEL_HERE
#define TROWEL_EACH_ROW(tile, descriptor, rows, column, operation, ...)                                        \
  __extension__({                                                                                              \
    TROWEL_OPEN(descriptor, tile, operation);                                                                  \
    TROWEL_TILE(trowel_rows, rows, operation);                                                                 \
    TROWEL_VERIFY_INTEGERS(trowel_rows, operation);                                                            \
    const tl_index trowel_column = (tl_index)(column);                                                         \
    TROWEL_VERIFY((TROWEL_RANK(trowel_window) == 2) & (TROWEL_DIMENSION(trowel_window, 0) == 1),               \
                  operation ": the block must be one row of a matrix");                                        \
    TROWEL_VERIFY(                                                                                             \
        TROWEL_SAME_SHAPE_BUT(trowel_tile, trowel_window, 0) & TROWEL_LACKS_AXIS(trowel_rows, trowel_tile, 1), \
        operation ": the tile needs one row as wide as the block for each index");                             \
    TROWEL_EACH_ELEMENT(trowel_tile, {                                                                         \
      TROWEL_PLACE((tl_index)TROWEL_FLAT(trowel_rows)[trowel_i0], trowel_column + trowel_i1, 0, 0, 0);         \
      __VA_ARGS__;                                                                                             \
    });                                                                                                        \
  })

#endif
