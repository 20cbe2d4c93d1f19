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

Status trowel_entries_reserve_ahead(Entries *entries, tl_index count, double growth) {
  enum { MOST_GROWTH = 256 };
  if (count <= entries->capacity || growth <= 1) return trowel_entries_reserve(entries, count);
  return trowel_entries_reserve(entries, (tl_index)((growth < MOST_GROWTH ? growth : MOST_GROWTH) * count));
}

#define DEFINE_COMPARE(name, type)                                                             \
  SPECIALISED void name(const type *restrict column, tl_index count, int8_t *restrict steps) { \
    for (tl_index at = 0; at < count; at++) {                                                  \
      int8_t step = steps[at];                                                                 \
      step = column[at] > column[at - 1] ? STEP_UP : step;                                     \
      steps[at] = column[at] < column[at - 1] ? STEP_DOWN : step;                              \
    }                                                                                          \
  }
FOR_EACH_INTEGER(DEFINE_COMPARE, compare)

CLONED static void compare_level(Array column, tl_index count, int8_t *steps) {
  BY_INTEGER(column.width, compare, column.data, count, steps);
}

void trowel_entries_compare(const Entries *entries, int first_level, int end_level, tl_index first, tl_index count,
                            int8_t *steps) {
  memset(steps, STEP_NONE, count);
  for (int level = end_level - 1; level >= first_level; level--)
    compare_level(array_from(entries->columns[level], first), count, steps);
}

bool trowel_entries_are_sorted(const Entries *entries, int level) {
  for (tl_index first = 1; first < entries->count; first += TILE) {
    int8_t steps[TILE];
    tl_index count = lesser(TILE, entries->count - first);
    trowel_entries_compare(entries, level, entries->rank, first, count, steps);
    if (memchr(steps, STEP_DOWN, count)) return false;
  }
  return true;
}
