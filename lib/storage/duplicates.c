/* Sums the duplicates in a sorted list, and closes the gaps. They are found by comparing a tile at a time. */
#include "entries.h"
#include "value.h"

typedef struct {
  Entries *entries;
  tl_index kept, waiting; /* The entries from `waiting` on are still where they were. */
  uint32_t *pointers;     /* Those from `row` on are too. */
  tl_index row;
} Merge;

/* Keeps the waiting entries before `end`, by moving them down to follow those that are kept. */
static void keep_until(Merge *merge, tl_index end) {
  const Entries *entries = merge->entries;
  tl_index kept = merge->kept, first = merge->waiting;
  for (const Array *column = entries->columns; kept < first && column <= entries->columns + entries->rank; column++)
    memmove(array_at(*column, kept), array_at(*column, first), (end - first) * column->width);
  merge->kept += end - first;
  merge->waiting = end;
}

/* Moves the pointers up to a waiting entry, and returns where its row ends. */
static tl_index find_row_end(Merge *merge, tl_index at) {
  if (!merge->pointers) return merge->entries->count;
  uint32_t *pointer = merge->pointers + merge->row, dropped = merge->waiting - merge->kept;
  for (; *pointer <= at; pointer++) *pointer -= dropped;
  merge->row = pointer - merge->pointers;
  return *pointer;
}

static bool are_equal(const Entries *entries, tl_index a, tl_index b) {
  for (int level = entries->rank - 1; level >= 0; level--)
    if (array_get(entries->columns[level], a) != array_get(entries->columns[level], b)) return false;
  return true;
}

/* The end of the run of equal entries that goes through `at`. */
static tl_index find_run_end(const Entries *entries, tl_index at, tl_index limit) {
  tl_index end = at + 1;
  while (end < limit && are_equal(entries, at, end)) end++;
  return end;
}

/* Sums the equal entries [head, end). A repeat in the next row leaves only one. */
static Status sum_run(Merge *merge, tl_index head, tl_index end) {
  const Entries *entries = merge->entries;
  Array run = array_from(entry_values(entries), head);
  Status status = end - head > 1 ? trowel_sum_values(entries->type, run.data, run, end - head) : TL_SPARSE_OK;
  if (status != TL_SPARSE_OK) return FAIL(status, "summing duplicate entries: %s", tl_sparse_message());
  keep_until(merge, head + 1);
  merge->waiting = end;
  return TL_SPARSE_OK;
}

/* Deals with a tile of the waiting entries, but for its last, which may start a run. */
static Status merge_tile(Merge *merge) {
  int8_t steps[TILE];
  tl_index first = merge->waiting, count = lesser(TILE, merge->entries->count - first - 1);
  trowel_entries_compare(merge->entries, 0, merge->entries->rank, first + 1, count, steps);
  for (tl_index at = 0; at < count; at = merge->waiting - first) {
    const int8_t *repeat = memchr(steps + at, STEP_NONE, count - at);
    if (!repeat) {
      keep_until(merge, first + count);
      break;
    }
    tl_index head = first + (repeat - steps), limit = find_row_end(merge, head), last = repeat - steps + 1;
    while (last < count && first + last < limit && steps[last] == STEP_NONE) last++;
    tl_index end = last < count ? first + last + 1 : find_run_end(merge->entries, first + last, limit);
    TRY(sum_run(merge, head, lesser(end, limit)));
  }
  return TL_SPARSE_OK;
}

Status trowel_sum_duplicates(Entries *entries, uint32_t *pointers, tl_index rows) {
  Merge merge = {entries, .pointers = pointers};
  while (merge.waiting + 1 < entries->count) TRY(merge_tile(&merge));
  keep_until(&merge, entries->count);
  uint32_t dropped = entries->count - merge.kept;
  for (tl_index row = merge.row; pointers && dropped && row <= rows; row++) pointers[row] -= dropped;
  entries->count = merge.kept;
  return TL_SPARSE_OK;
}
