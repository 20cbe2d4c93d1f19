/* The dense workspace of expand and compress. Only the pages that are touched take memory. */
#include "tensor.h"

/* Coordinates that fill one in this many of their range are put in order by scanning the flags. */
enum { SCAN_DENSITY = 6 };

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

static const uint64_t *sort_added(const tl_sparse_workspace *workspace) {
  uint64_t *added = (uint64_t *)workspace->added;
  tl_index count = workspace->count;
  Range range = trowel_array_range(borrow(added, sizeof *added), count);
  if (range.most - range.least >= (uint64_t)count * SCAN_DENSITY)
    return trowel_sort_keys(added, added + count, count, 0, bit_length(range.most));
  const bool *filled = workspace->filled;
  for (uint64_t coordinate = range.least, found = 0; coordinate <= range.most && found < (uint64_t)count;
       coordinate++) {
    added[found] = coordinate;
    found += filled[coordinate];
  }
  return added;
}

SPECIALISED void move_values(int width, void *to, void *values, bool *filled, const uint64_t *sorted, tl_index count) {
  for (tl_index at = 0; at < count; at++) {
    uint64_t coordinate = sorted[at];
    move_element(width, to, at, values, coordinate);
    memset((char *)values + coordinate * width, 0, width);
    filled[coordinate] = false;
  }
}

void trowel_workspace_drain(tl_sparse_workspace *workspace, Array coordinates, Array values) {
  const uint64_t *sorted = sort_added(workspace);
  trowel_array_copy(coordinates, borrow(sorted, sizeof *sorted), workspace->count);
  BY_ANY_WIDTH(values.width, move_values, values.data, workspace->values, workspace->filled, sorted, workspace->count);
  workspace->count = 0;
}
