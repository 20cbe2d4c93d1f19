/* Sums of a dense matrix's rows, picked and scaled by a sparse row: the core of SpMM and MTTKRP. */
#ifndef TROWEL_LIB_TYPED_DENSE_ROWS_H
#define TROWEL_LIB_TYPED_DENSE_ROWS_H

#include "value.h"

/* A dense operand, from the column at which a tile starts. */
typedef struct {
  const Value *data;
  tl_index stride;
  bool prefetches;
} Dense;

/* Do neighbouring entries pick rows so far apart that fetching each one ahead is worth its cost? */
static bool is_scattered(const Rows *a, tl_index columns) { return column_spread(a) > 8 * CACHED_VALUES / columns; }

/* The row that an entry picks. `width` is that of the columns. */
SPECIALISED const Value *fetch_row(int width, tl_index lanes, Dense dense, const Rows *a, tl_index at) {
  const void *columns = a->columns.data;
  if (dense.prefetches)
    prefetch_lanes(dense.data + load_integer(width, columns, lesser(at + AHEAD, a->entries - 1)) * dense.stride, lanes);
  return dense.data + load_integer(width, columns, at) * dense.stride;
}

/* sums = one sparse row times the first `lanes` columns of a dense matrix. */
SPECIALISED void combine_rows(int width, tl_index lanes, Value sums[LANES], const Rows *a, tl_index row, Dense dense) {
  const Value *values = a->values;
  tl_index first = array_get(a->pointers, row), end = array_get(a->pointers, row + 1);
  tl_each(lane, lanes) sums[lane] = 0;
  for (tl_index at = first; at < end; at++) {
    const Value *source = fetch_row(width, lanes, dense, a, at);
    Value scale = values[at];
    tl_each(lane, lanes) sums[lane] += scale * tl_load(source + lane);
  }
}

#endif
