/* MTTKRP, a tile of columns at a time. */
#ifndef TROWEL_LIB_TYPED_MTTKRP_H
#define TROWEL_LIB_TYPED_MTTKRP_H

#include "dense_rows.h"

/* A fibre's entries share a row of the middle factor, so it multiplies their sum once. */
SPECIALISED void mttkrp_tile(tl_index lanes, Value *out, const Rows *slices, const Rows *fibres, tl_index slice,
                             Dense middle, Dense inner) {
  Value totals[LANES], sums[LANES];
  tl_each(lane, lanes) totals[lane] = 0;
  for (tl_index fibre = array_get(slices->pointers, slice), end = array_get(slices->pointers, slice + 1); fibre < end;
       fibre++) {
    const Value *factor = fetch_row(slices->columns.width, lanes, middle, slices, fibre);
    combine_rows(fibres->columns.width, lanes, sums, fibres, fibre, inner);
    tl_each(lane, lanes) totals[lane] += sums[lane] * tl_load(factor + lane);
  }
  tl_each(lane, lanes) tl_store(out + lane, totals[lane]);
}

CLONED static void mttkrp(void *result, const Rows *outer_rows, const Rows *inner_rows, const void *middle_factor,
                          const void *inner_factor, tl_index columns, tl_index first, tl_index end) {
  Rows slices = *outer_rows, fibres = *inner_rows;
  bool prefetches = is_scattered(outer_rows, columns) || is_scattered(inner_rows, columns);
  for (tl_index slice = first; slice < end; slice++) {
    Value *out = (Value *)result + row_number(&slices, slice) * columns;
    Dense middle = {middle_factor, columns, prefetches}, inner = {inner_factor, columns, prefetches};
    tl_index left = columns;
    for (; left >= LANES; left -= LANES, out += LANES, middle.data += LANES, inner.data += LANES)
      mttkrp_tile(LANES, out, &slices, &fibres, slice, middle, inner);
    if (left > 0) mttkrp_tile(left, out, &slices, &fibres, slice, middle, inner);
  }
}

#endif
