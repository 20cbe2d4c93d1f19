/* Builds a tensor's levels, from the top, out of sorted and distinct entries.

   While a level is built, `starts` says which entries lie under each position of the level above: those from
   starts[p] to starts[p + 1]. A compressed level and the singletons after it are built together, as one group. */
#include "tensor.h"

/* ---- Dense levels ---- */

static Status count_dense_positions(tl_sparse *tensor, int level) {
  tl_index *positions = &tensor->levels[level].positions;
  if (__builtin_mul_overflow(count_parents(tensor, level), level_size(tensor, level), positions) ||
      *positions == PTRDIFF_MAX)
    return FAIL(TL_SPARSE_OVERFLOW, "dense level %d would have 2^63 positions or more", level);
  return TL_SPARSE_OK;
}

SPECIALISED void mark_ends(int column_width, int width, void *ends, const void *column, tl_index first, tl_index end) {
#pragma GCC unroll 4
  for (tl_index at = first; at < end; at++) store_integer(width, ends, load_integer(column_width, column, at), at + 1);
}

/* Each entry marks the end of its position, and positions with no entry then take the end before them. */
SPECIALISED void split_starts(int width, void *split, Array starts, tl_index parents, tl_index size, Array column) {
  for (tl_index parent = 0; parent < parents; parent++)
    BY_WIDTH(column.width, mark_ends, width, (char *)split + (parent * size + 1) * width, column.data,
             array_get(starts, parent), array_get(starts, parent + 1));
  tl_index end = 0;
  for (tl_index position = 1; position <= parents * size; position++) {
    end = greater(end, load_integer(width, split, position));
    store_integer(width, split, position, end);
  }
}

Status trowel_split_starts(Array *starts, tl_index parents, tl_index size, Array column) {
  Array split;
  TRY(array_allocate_zeros(&split, parents * size + 1, starts->width));
  BY_WIDTH(split.width, split_starts, split.data, *starts, parents, size, column);
  array_free(starts);
  *starts = split;
  return TL_SPARSE_OK;
}

static Status build_dense(tl_sparse *tensor, const Entries *entries, int level, Array *starts) {
  TRY(count_dense_positions(tensor, level));
  return trowel_split_starts(starts, count_parents(tensor, level), level_size(tensor, level), entries->columns[level]);
}

static Status build_last_dense(tl_sparse *tensor, const Entries *entries, Array starts) {
  int level = last_level(tensor);
  TRY(count_dense_positions(tensor, level));
  Array values = entry_values(entries), column = entries->columns[level];
  TRY(array_allocate_zeros(&tensor->values, tl_sparse_count(tensor), values.width));
  for (tl_index parent = 0, at = 0; parent < count_parents(tensor, level); parent++) {
    void *run = array_at(tensor->values, parent * level_size(tensor, level));
    for (tl_index end = array_get(starts, parent + 1); at < end; at++)
      BY_ANY_WIDTH(values.width, move_element, run, array_get(column, at), values.data, at);
  }
  return TL_SPARSE_OK;
}

/* ---- Compressed and singleton levels ---- */

/* Counts the entries that differ from the one before on the levels before `end_level`, and lists them if asked. */
static tl_index list_heads(const Entries *entries, int end_level, const Array *heads) {
  tl_index found = entries->count > 0;
  if (heads) array_set(*heads, 0, 0);
  for (tl_index first = 1; first < entries->count; first += TILE) {
    int8_t steps[TILE];
    uint64_t listed[TILE];
    tl_index count = lesser(TILE, entries->count - first), fresh = 0;
    trowel_entries_compare(entries, 0, end_level, first, count, steps);
    for (tl_index at = 0; at < count; at++) {
      listed[fresh] = first + at;
      fresh += steps[at];
    }
    if (heads) trowel_array_copy(array_from(*heads, found), borrow(listed, sizeof *listed), fresh);
    found += fresh;
  }
  if (heads) array_set(*heads, found, entries->count);
  return found;
}

static Status build_group(tl_sparse *tensor, const Entries *entries, int level, int end_level, Array *starts) {
  tl_index count = list_heads(entries, end_level, NULL), parents = count_parents(tensor, level);
  SCOPED(array_free) Array heads = {0};
  TRY(array_allocate(&heads, count + 1, starts->width));
  list_heads(entries, end_level, &heads);

  int width;
  Array *pointers = &tensor->levels[level].pointers;
  TRY(trowel_pointer_width(&tensor->encoding, count, &width));
  TRY(array_allocate(pointers, parents + 1, width));
  for (tl_index parent = 0, head = 0; parent <= parents; parent++) {
    while (array_get(heads, head) < array_get(*starts, parent)) head++;
    array_set(*pointers, parent, head);
  }
  array_free(starts);

  for (; level < end_level; level++) {
    Array column = entries->columns[level], *indices = &tensor->levels[level].indices;
    tensor->levels[level].positions = count;
    TRY(array_allocate(indices, count, column.width));
    for (tl_index head = 0; head < count; head++) array_set(*indices, head, array_get(column, array_get(heads, head)));
  }
  *starts = array_take(&heads);
  return TL_SPARSE_OK;
}

/* The last group has a position for each entry, so its arrays are the list's own. */
static Status build_last_group(tl_sparse *tensor, Entries *entries, int level, Array *starts) {
  int width;
  tl_index count = entries->count, parents = count_parents(tensor, level);
  TRY(trowel_pointer_width(&tensor->encoding, count, &width));
  TRY(trowel_array_reshape(starts, parents + 1, parents + 1, width));
  entries->capacity = count;
  for (Array *column = entries->columns + level; column <= entries->columns + entries->rank; column++)
    TRY(trowel_array_trim(column, count));
  tensor->levels[level].pointers = array_take(starts);
  for (; level < entries->rank; level++) {
    tensor->levels[level].positions = count;
    tensor->levels[level].indices = array_take(&entries->columns[level]);
  }
  tensor->values = array_take(&entries->columns[entries->rank]);
  return TL_SPARSE_OK;
}

/* ---- The whole tensor ---- */

Status trowel_build_levels(tl_sparse *tensor, Entries *entries) {
  SCOPED(array_free) Array starts = {0};
  TRY(array_allocate_zeros(&starts, 2, narrowest_width(entries->count)));
  array_set(starts, 1, entries->count);
  for (int level = 0, end_level = 1;; level = end_level++) {
    while (end_level < entries->rank && tensor->encoding.levels[end_level] == TL_SPARSE_SINGLETON) end_level++;
    bool is_dense = is_dense_level(tensor, level);
    if (end_level == entries->rank)
      return is_dense ? build_last_dense(tensor, entries, starts) : build_last_group(tensor, entries, level, &starts);
    TRY(is_dense ? build_dense(tensor, entries, level, &starts)
                 : build_group(tensor, entries, level, end_level, &starts));
  }
}
