/* The dense workspace of expand and compress. Only the pages that are touched take memory. */
#include "../sort/keys.h"
#include "tensor.h"

/* When one coordinate in this many is filled, they are put in order by scanning the flags, or else by a bitmap. */
enum { SCAN_DENSITY = 3, BITMAP_DENSITY = 256 };

Status trowel_workspace_new(tl_sparse_workspace **result, tl_sparse_type type, tl_index size) {
  if (size > UINT32_MAX) return FAIL(TL_SPARSE_OVERFLOW, "a workspace of size %td is past the limit of 2^32 - 1", size);
  tl_sparse_workspace *workspace = allocate(1, sizeof *workspace);
  if (!workspace) return TL_SPARSE_NO_MEMORY;
  *workspace = (tl_sparse_workspace){
      .values = trowel_allocate_zeros(size, tl_sparse_type_size(type)),
      .filled = trowel_allocate_zeros(size, sizeof(bool)),
      /* Only a list that fills less than a third of the size is sorted, so the rest of this array is its scratch. */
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

static const uint64_t *sort_few(uint64_t *added, tl_index count, tl_index size) {
  uint32_t keys[MOST_RANKED];
  uint16_t ranks[MOST_RANKED];
  trowel_array_copy(borrow(keys, sizeof *keys), borrow(added, sizeof *added), count);
  trowel_find_ranks(ranks, keys, count, size);
  for (tl_index at = 0; at < count; at++) added[ranks[at]] = keys[at];
  return added;
}

static const uint64_t *scan_flags(uint64_t *added, tl_index count, const bool *filled) {
  for (tl_index coordinate = 0, found = 0; found < count; coordinate++) {
    added[found] = coordinate;
    found += filled[coordinate];
  }
  return added;
}

/* The filled coordinates in order, somewhere in `added`. */
static const uint64_t *sort_added(const tl_sparse_workspace *workspace) {
  tl_index count = workspace->count, size = workspace->size;
  uint64_t *added = (uint64_t *)workspace->added, *spare = added + count;
  if (count <= MOST_RANKED) return sort_few(added, count, size);
  if (count >= size / SCAN_DENSITY) return scan_flags(added, count, workspace->filled);
  if (count < size / BITMAP_DENSITY) return trowel_sort_keys(added, spare, count, 0, bit_length(size - 1));
  trowel_sort_by_bitmap(spare, added, count, size, spare + count);
  return spare;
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
