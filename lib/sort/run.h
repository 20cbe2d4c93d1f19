/* Sorting entries of any rank in linear time. A long run is dealt into buckets, and each is then a short run. */
#ifndef TROWEL_LIB_RUN_H
#define TROWEL_LIB_RUN_H

#include "../storage/entries.h"

enum { LONG_RUN = USUAL_OR_FUZZING(1 << 17, 32) }; /* A run of up to this many entries fits in the cache. */

/* The entries [first, first + count), which agree before `level` and need no sorting from `end_level` on. */
typedef struct {
  Entries *entries;
  const int *widths; /* What each column should end up with. */
  tl_index first, count;
  int level, end_level;
} Run;

static inline Array run_column(Run run, int column) { return array_from(run.entries->columns[column], run.first); }

static inline uint64_t *allocate_scratch(tl_index count) { return allocate(3 * count, sizeof(uint64_t)); }

/* Sorts in place. The columns are the list's own, and the scratch was allocated for a run as long. */
void trowel_sort_short_run(Run run, uint64_t *scratch);

/* A run that is the whole list may borrow its columns: those that move become its own. */
Status trowel_sort_long_run(Run run);

#endif
