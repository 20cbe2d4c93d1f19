/* Sorts a whole list of entries, doing only what its order so far leaves to do. */
#include "run.h"

static Status own_columns(Entries *entries, const int *widths) {
  for (int index = 0; index <= entries->rank; index++) {
    Array *column = &entries->columns[index];
    if (column->is_borrowed || column->width != widths[index])
      TRY(trowel_array_reshape(column, entries->count, entries->count, widths[index]));
  }
  return TL_SPARSE_OK;
}

Status trowel_entries_sort(Entries *entries, const int *widths) {
  /* Entries that are in order on their last levels, as a transposed matrix is, need sorting only on the others. */
  Run run = {.entries = entries, .widths = widths, .count = entries->count};
  while (run.end_level < entries->rank && !trowel_entries_are_sorted(entries, run.end_level)) run.end_level++;
  entries->capacity = entries->count;
  /* A short run's scratch is twice the list's size. A list that owns its values, as a file's does, is kept leaner. */
  if (run.count > (entry_values(entries).is_borrowed ? LONG_RUN / 4 : LONG_RUN / 32)) {
    TRY(trowel_sort_long_run(run));
    return own_columns(entries, widths);
  }
  TRY(own_columns(entries, widths));
  if (run.end_level == 0) return TL_SPARSE_OK;
  SCOPED_MEMORY uint64_t *scratch = allocate_scratch(run.count);
  if (!scratch) return TL_SPARSE_NO_MEMORY;
  trowel_sort_short_run(run, scratch);
  return TL_SPARSE_OK;
}
