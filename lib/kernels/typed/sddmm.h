/* SDDMM. */
#ifndef TROWEL_LIB_TYPED_SDDMM_H
#define TROWEL_LIB_TYPED_SDDMM_H

#include "value.h"

CLONED static void sddmm(void *sample, const Walk *walk, const void *left, const void *right, tl_index columns) {
  Value *values = (Value *)sample + walk->first;
  const uint64_t *rows = walk->coordinates[0], *others = walk->coordinates[1];
  for (tl_index at = 0, count = walk->count; at < count; at++) {
    prefetch_lanes((const Value *)right + others[lesser(at + AHEAD, count - 1)] * columns, lesser(columns, LANES));
    const Value *a = (const Value *)left + rows[at] * columns, *b = (const Value *)right + others[at] * columns;
    Value dot = 0;
    tl_each(lane, columns) tl_reduce_add(dot, tl_load(a + lane) * tl_load(b + lane));
    values[at] *= dot;
  }
}

#endif
