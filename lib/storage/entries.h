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

/* Sets steps[k] to how entry first + k compares with the one before it on the levels [first_level, end_level).
   `first` is at least 1. */
enum { STEP_DOWN = -1, STEP_NONE, STEP_UP };
void trowel_entries_compare(const Entries *entries, int first_level, int end_level, tl_index first, tl_index count,
                            int8_t *steps);

/* Sorts by coordinates, stably, and leaves each column as its own memory with the width that `widths` gives. */
Status trowel_entries_sort(Entries *entries, const int *widths);

/* Sorts fewer than 2^32 keys by their bits [low_bit, low_bit + bits). The higher bits are all zero, and the lower ones
   are already in order. The result is in `keys` or in `spare`, which is as long; returns which. */
uint64_t *trowel_sort_keys(uint64_t *keys, uint64_t *spare, tl_index count, int low_bit, int bits);

#endif
