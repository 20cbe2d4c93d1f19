#include "entries.h"

void trowel_entries_start(Entries *entries, int rank, tl_sparse_type type) {
  *entries = (Entries){.rank = rank, .type = type};
  for (int level = 0; level < rank; level++) entries->columns[level].width = sizeof(uint64_t);
  entries->columns[rank].width = tl_sparse_type_size(type);
}

void trowel_entries_free(Entries *entries) {
  for (int column = 0; column <= entries->rank; column++) array_free(&entries->columns[column]);
  entries->count = entries->capacity = 0;
}

Status trowel_entries_reserve(Entries *entries, tl_index count) {
  if (count <= entries->capacity && entries->capacity > 0) return TL_SPARSE_OK;
  tl_index capacity = greater(count, 2 * entries->capacity);
  for (Array *column = entries->columns; column <= entries->columns + entries->rank; column++)
    TRY(trowel_array_reshape(column, entries->count, capacity, column->width));
  entries->capacity = capacity;
  return TL_SPARSE_OK;
}

SPECIALISED void compare_column(int width, const void *restrict column, tl_index count, int8_t *restrict steps) {
  for (tl_index at = 0; at < count; at++) {
    uint64_t before = load_integer(width, column, at - 1), here = load_integer(width, column, at);
    int8_t step = (here > before) - (here < before);
    steps[at] = step ? step : steps[at];
  }
}

CLONED static void compare_level(Array column, tl_index count, int8_t *steps) {
  BY_WIDTH(column.width, compare_column, column.data, count, steps);
}

void trowel_entries_compare(const Entries *entries, int first_level, int end_level, tl_index first, tl_index count,
                            int8_t *steps) {
  memset(steps, STEP_NONE, count);
  for (int level = end_level - 1; level >= first_level; level--)
    compare_level(array_from(entries->columns[level], first), count, steps);
}
