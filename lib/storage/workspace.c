/* The dense workspace of expand and compress. Only the pages that are touched take memory. */
#include "tensor.h"

enum {
  FEW_COORDINATES = 160,
  SCAN_DENSITY = 8, /* When one coordinate in this many is filled, scanning the flags puts them in order. */
};

Status trowel_workspace_new(tl_sparse_workspace **result, tl_sparse_type type, tl_index size) {
  if (size > UINT32_MAX) return FAIL(TL_SPARSE_OVERFLOW, "a workspace of size %td is past the limit of 2^32 - 1", size);
  tl_sparse_workspace *workspace = allocate(1, sizeof *workspace);
  if (!workspace) return TL_SPARSE_NO_MEMORY;
  *workspace = (tl_sparse_workspace){
      .values = trowel_allocate_zeros(size, tl_sparse_type_size(type)),
      .filled = trowel_allocate_zeros(size, sizeof(bool)),
      /* Only a list that fills less than half of the size is sorted, so the rest of this array is its scratch. */
      .added = allocate(size + 1, sizeof(tl_index)),
      .size = size,
      .type = type,
  };
  if (!workspace->values || !workspace->filled || !workspace->added) {
    tl_sparse_release_workspace(workspace);
    return TL_SPARSE_NO_MEMORY;
  }
  *result = workspace;
  return TL_SPARSE_OK;
}

void tl_sparse_release_workspace(tl_sparse_workspace *workspace) {
  if (!workspace) return;
  free(workspace->values);
  free(workspace->filled);
  free(workspace->added);
  free(workspace);
}

/* Each coordinate's place is the number of smaller ones. For a short list, these vector comparisons beat any sort that
   branches or counts. */
#define DEFINE_RANK_SORT(name, Key, LEAST, MOST)                                                             \
  SPECIALISED void name(uint64_t *added, tl_index count) {                                                   \
    enum { LANES = 64 / sizeof(Key) };                                                                       \
    Key keys[FEW_COORDINATES + 2 * LANES];                                                                   \
    for (tl_index at = 0; at < count; at++) keys[at] = (int64_t)added[at] + LEAST;                           \
    for (int lane = 0; lane < LANES; lane++) keys[count + lane] = MOST;                                      \
    for (tl_index first = 0; first < count; first += LANES) {                                                \
      Key ranks[LANES] = {0};                                                                                \
      for (const Key *other = keys; other < keys + count; other += 4)                                        \
        for (int lane = 0; lane < LANES; lane++) {                                                           \
          Key key = keys[first + lane];                                                                      \
          ranks[lane] +=                                                                                     \
              (Key)(other[0] < key) + (Key)(other[1] < key) + (Key)(other[2] < key) + (Key)(other[3] < key); \
        }                                                                                                    \
      for (int lane = 0, lanes = lesser(LANES, count - first); lane < lanes; lane++)                         \
        added[ranks[lane]] = (int64_t)keys[first + lane] - LEAST;                                            \
    }                                                                                                        \
  }
DEFINE_RANK_SORT(sort_16, int16_t, INT16_MIN, INT16_MAX)
DEFINE_RANK_SORT(sort_32, int32_t, INT32_MIN, INT32_MAX)

CLONED static void sort_by_ranks(uint64_t *added, tl_index count, tl_index size) {
  if (size <= 1 << 16)
    sort_16(added, count);
  else
    sort_32(added, count);
}

static const uint64_t *sort_added(const tl_sparse_workspace *workspace) {
  uint64_t *added = (uint64_t *)workspace->added;
  tl_index count = workspace->count;
  if (count < FEW_COORDINATES) {
    sort_by_ranks(added, count, workspace->size);
    return added;
  }
  if (count < workspace->size / SCAN_DENSITY)
    return trowel_sort_keys(added, added + count, count, 0, bit_length(workspace->size - 1));
  const bool *filled = workspace->filled;
  for (tl_index coordinate = 0, found = 0; found < count; coordinate++) {
    added[found] = coordinate;
    found += filled[coordinate];
  }
  return added;
}

/* Moves one coordinate and its value to position `at` of the output. */
SPECIALISED void move_out(int index_width, int width, tl_sparse_workspace workspace, tl_index coordinate,
                          void *coordinates, void *values, tl_index at) {
  store_integer(index_width, coordinates, at, coordinate);
  move_element(width, values, at, workspace.values, coordinate);
  memset((char *)workspace.values + coordinate * width, 0, width);
  workspace.filled[coordinate] = false;
}

SPECIALISED void drain(int index_width, int width, tl_sparse_workspace workspace, const uint64_t *sorted,
                       void *coordinates, void *values) {
  for (tl_index at = 0; at < workspace.count; at++)
    move_out(index_width, width, workspace, sorted[at], coordinates, values, at);
}

SPECIALISED void drain_of(int width, tl_sparse_workspace workspace, const uint64_t *sorted, Array coordinates,
                          void *values) {
  BY_WIDTH(coordinates.width, drain, width, workspace, sorted, coordinates.data, values);
}

void trowel_workspace_drain(tl_sparse_workspace *workspace, Array coordinates, Array values) {
  const uint64_t *sorted = sort_added(workspace);
  BY_ANY_WIDTH(values.width, drain_of, *workspace, sorted, coordinates, values.data);
  workspace->count = 0;
}

SPECIALISED tl_index sweep(int index_width, int width, tl_sparse_workspace workspace, tl_index first, tl_index end,
                           void *coordinates, void *values) {
  tl_index count = 0;
  for (tl_index coordinate = first; coordinate < end; coordinate++) {
    bool is_filled = workspace.filled[coordinate];
    move_out(index_width, width, workspace, coordinate, coordinates, values, count);
    count += is_filled;
  }
  return count;
}

SPECIALISED tl_index sweep_of(int width, tl_sparse_workspace workspace, tl_index first, tl_index end, Array coordinates,
                              void *values) {
  return BY_WIDTH(coordinates.width, sweep, width, workspace, first, end, coordinates.data, values);
}

tl_index trowel_workspace_sweep(tl_sparse_workspace *workspace, tl_index first, tl_index end, Array coordinates,
                                Array values) {
  return BY_ANY_WIDTH(values.width, sweep_of, *workspace, first, end, coordinates, values.data);
}
