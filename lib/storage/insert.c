/* Insertion, an entry or a workspace at a time. Entries wait in a list until insertion ends. */
#include "tensor.h"

tl_sparse_status tl_sparse_empty(tl_sparse **result, const tl_sparse_encoding *encoding, tl_sparse_type type,
                                 const tl_index *sizes) {
  TRY(tl_sparse_from_coordinates(result, encoding, type, sizes, 0, NULL, 64, NULL));
  (*result)->insertion = INSERTION_ALLOWED;
  return TL_SPARSE_OK;
}

static Status check_insertable(const tl_sparse *tensor) {
  REQUIRE(tensor, "the tensor is NULL");
  REQUIRE(tensor->insertion != INSERTION_CLOSED,
          "only a tensor from tl_sparse_empty takes insertions, and only until tl_sparse_end_insert");
  return TL_SPARSE_OK;
}

static Status check_order(const tl_sparse *tensor, const tl_index *by_level) {
  const Entries *entries = tensor->inserted;
  if (!entries || entries->count == 0) return TL_SPARSE_OK;
  for (int level = 0; level <= last_level(tensor); level++) {
    tl_index previous = array_get(entries->columns[level], entries->count - 1);
    if (by_level[level] > previous) return TL_SPARSE_OK;
    REQUIRE(by_level[level] == previous, "insertion out of order: coordinate %td in dimension %d comes after %td",
            by_level[level], tensor->encoding.order[level], previous);
  }
  return FAIL(TL_SPARSE_INVALID, "insertion out of order: the entry repeats the one before");
}

/* Appends `count` entries at `coordinates`, with innermost coordinates from `innermost` on, and leaves the last two
   columns for the caller to fill. On failure nothing changes. */
static Status append(tl_sparse *tensor, const tl_index *coordinates, tl_index innermost, tl_index count) {
  int last = last_level(tensor), width;
  tl_index by_level[MAX_RANK];
  for (int level = 0; level <= last; level++) {
    by_level[level] = level < last ? coordinates[tensor->encoding.order[level]] : innermost;
    TRY(trowel_check_coordinate(tensor, level, by_level[level]));
  }
  TRY(check_order(tensor, by_level));
  if (!tensor->inserted) {
    tensor->inserted = allocate(1, sizeof *tensor->inserted);
    if (!tensor->inserted) return TL_SPARSE_NO_MEMORY;
  }
  Entries *entries = tensor->inserted;
  if (tensor->insertion != INSERTION_OPEN) trowel_start_entries_for(entries, tensor);
  Status status = TL_SPARSE_OK;
  if (!is_dense_level(tensor, last)) status = trowel_pointer_width(&tensor->encoding, entries->count + count, &width);
  if (status == TL_SPARSE_OK) status = trowel_entries_reserve(entries, entries->count + count);
  if (status != TL_SPARSE_OK) {
    if (entries->count == 0) trowel_entries_free(entries);
    return status;
  }
  tensor->insertion = INSERTION_OPEN;
  for (int level = 0; level < last; level++)
    for (tl_index at = 0; at < count; at++) array_set(entries->columns[level], entries->count + at, by_level[level]);
  entries->count += count;
  return TL_SPARSE_OK;
}

tl_sparse_status tl_sparse_insert(tl_sparse *tensor, const tl_index *coordinates, const void *value) {
  TRY(check_insertable(tensor));
  REQUIRE(coordinates && value, "the coordinates or the value are NULL");
  tl_index innermost = coordinates[tensor->encoding.order[last_level(tensor)]];
  TRY(append(tensor, coordinates, innermost, 1));
  Entries *entries = tensor->inserted;
  array_set(entries->columns[last_level(tensor)], entries->count - 1, innermost);
  memcpy(array_at(entry_values(entries), entries->count - 1), value, tensor->values.width);
  return TL_SPARSE_OK;
}

tl_sparse_status tl_sparse_end_insert(tl_sparse *tensor) {
  TRY(check_insertable(tensor));
  if (tensor->insertion == INSERTION_OPEN) {
    SCOPED_TENSOR tl_sparse *built = NULL;
    TRY(trowel_tensor_new(&built, &tensor->encoding, tensor->type, tensor->sizes));
    TRY(trowel_build_levels(built, tensor->inserted));
    trowel_tensor_replace(tensor, &built);
  }
  tensor->insertion = INSERTION_CLOSED;
  return TL_SPARSE_OK;
}

tl_sparse_status tl_sparse_expand(tl_sparse_workspace **result, const tl_sparse *tensor) {
  CLEAR_RESULT(result);
  REQUIRE(tensor, "the tensor is NULL");
  return trowel_workspace_new(result, tensor->type, level_size(tensor, last_level(tensor)));
}

/* Checks that `added` lists filled coordinates, each once. */
static Status check_added(const tl_sparse *tensor, tl_sparse_workspace *workspace) {
  REQUIRE(workspace->count > 0 && workspace->count <= workspace->size, "the workspace's count, %td, is out of range",
          workspace->count);
  const tl_index *added = workspace->added;
  Range range = trowel_array_range(borrow(added, sizeof *added), workspace->count);
  TRY(trowel_check_coordinate(tensor, last_level(tensor), range.most));
  tl_index good = 0;
  for (; good < workspace->count && workspace->filled[added[good]]; good++) workspace->filled[added[good]] = false;
  for (tl_index at = 0; at < good; at++) workspace->filled[added[at]] = true;
  REQUIRE(good == workspace->count, "the workspace adds coordinate %td twice, or without filling it", added[good]);
  return TL_SPARSE_OK;
}

tl_sparse_status tl_sparse_compress(tl_sparse *tensor, const tl_index *coordinates, tl_sparse_workspace *workspace) {
  TRY(check_insertable(tensor));
  int last = last_level(tensor);
  REQUIRE(workspace && (coordinates || last == 0), "the coordinates or the workspace are NULL");
  REQUIRE(workspace->type == tensor->type && workspace->size == level_size(tensor, last),
          "the workspace was expanded for another type or size");
  tl_index count = workspace->count;
  if (count == 0) return TL_SPARSE_OK;
  TRY(check_added(tensor, workspace));
  TRY(append(tensor, coordinates, trowel_array_range(borrow(workspace->added, sizeof(tl_index)), count).least, count));
  Entries *entries = tensor->inserted;
  trowel_workspace_drain(workspace, array_from(entries->columns[last], entries->count - count),
                         array_from(entry_values(entries), entries->count - count));
  return TL_SPARSE_OK;
}
