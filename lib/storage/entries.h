/* A list of entries: what files, coordinates, insertions and conversions all become on the way to a tensor. */
#ifndef TROWEL_LIB_ENTRIES_H
#define TROWEL_LIB_ENTRIES_H

#include "array.h"

/* One column of coordinates a level, then columns[rank], the values. */
typedef struct {
  int rank;
  tl_sparse_type type;
  tl_index count, capacity;
  Array columns[MAX_RANK + 1];
} Entries;

static inline Array entry_values(const Entries *entries) { return entries->columns[entries->rank]; }

/* An empty list with 64-bit coordinates; a column's width may be changed until room is reserved. */
void trowel_entries_start(Entries *entries, int rank, tl_sparse_type type);
void trowel_entries_free(Entries *entries);

/* Makes room for `count` entries in all. The capacity at least doubles when it grows. */
Status trowel_entries_reserve(Entries *entries, tl_index count);

/* The same for a list that will be about `growth` times as long when it is done. Growing a large block is slow, so this
   reserves for the end at once, within reason; memory that is never touched costs nothing. */
Status trowel_entries_reserve_ahead(Entries *entries, tl_index count, double growth);
#define GROWTH_MARGIN 1.1 /* For a growth that is only an estimate. */

/* Sets steps[k] to how entry first + k compares with the one before it on the levels [first_level, end_level).
   `first` is at least 1. */
enum { STEP_DOWN = -1, STEP_NONE, STEP_UP };
void trowel_entries_compare(const Entries *entries, int first_level, int end_level, tl_index first, tl_index count,
                            int8_t *steps);

/* Are the entries in order on the levels from this one on? */
bool trowel_entries_are_sorted(const Entries *entries, int level);

/* Replaces each run of equal entries in a sorted list by their sum. If there are `pointers`, they cut the list into
   `rows` parts that are sorted and summed separately, and they move with the entries. */
Status trowel_sum_duplicates(Entries *entries, uint32_t *pointers, tl_index rows);

/* Sorts by coordinates, stably, and leaves each column as its own memory with the width that `widths` gives. */
Status trowel_entries_sort(Entries *entries, const int *widths);

#endif
