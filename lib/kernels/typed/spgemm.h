/* One row of a product of sparse matrices. */
#ifndef TROWEL_LIB_TYPED_SPGEMM_H
#define TROWEL_LIB_TYPED_SPGEMM_H

#include "value.h"

enum { BURST = 16, MOST_TERMS = 512 };

/* Products that wait to be added to the workspace. Listing them first keeps the ends of b's short rows, which no branch
   predictor can guess, out of the loop that misses the cache. */
typedef struct {
  uint32_t columns[MOST_TERMS + BURST];
  Value values[MOST_TERMS + BURST];
} Terms;

SPECIALISED void add_terms(tl_sparse_workspace *shared, const Terms *terms, tl_index count) {
  tl_sparse_workspace workspace = *shared;
  Value *sums = workspace.values;
#pragma GCC unroll 4
  for (tl_index at = 0; at < count; at++)
    sums[tl_sparse_touch(&workspace, terms->columns[at])] += terms->values[at]; // NOLINT(clang-analyzer-core.*): set.
  shared->count = workspace.count;
}

/* A whole burst runs on into b's next row, and the surplus is then overwritten. Only the end of b cuts one short. */
SPECIALISED void list_burst(int width, Terms *terms, tl_index count, const Rows *b, tl_index first, Value scale) {
  const void *columns = (const char *)b->columns.data + first * width;
  const Value *values = (const Value *)b->values + first;
  if (__builtin_expect(first + BURST <= b->entries, true)) {
    tl_each(lane, BURST) terms->columns[count + lane] = load_integer(width, columns, lane);
    tl_each(lane, BURST) terms->values[count + lane] = scale * tl_load(values + lane);
    return;
  }
  for (tl_index at = 0; at < b->entries - first; at++) {
    terms->columns[count + at] = load_integer(width, columns, at);
    terms->values[count + at] = scale * values[at];
  }
}

/* Fetches, in two stages, the rows of b that coming entries of a select. */
SPECIALISED void prefetch_terms(int width, const Rows *a, const Rows *b, tl_index at) {
  if (at + 2 * AHEAD >= a->entries) return;
  __builtin_prefetch(array_at(b->pointers, array_get(a->columns, at + 2 * AHEAD)));
  tl_index first = array_get(b->pointers, array_get(a->columns, at + AHEAD));
  prefetch_bytes((const char *)b->columns.data + first * width, 128);
  prefetch_lanes((const Value *)b->values + first, BURST);
}

/* Lists a row's terms, and returns how many are left after any that overflowed into the workspace. */
SPECIALISED tl_index list_terms(int width, Terms *terms, tl_sparse_workspace *workspace, Rows a, Rows b, tl_index row,
                                bool prefetches) {
  tl_index count = 0;
  for (tl_index at = array_get(a.pointers, row), end = array_get(a.pointers, row + 1); at < end; at++) {
    if (prefetches) prefetch_terms(width, &a, &b, at);
    Value scale = ((const Value *)a.values)[at];
    tl_index inner = array_get(a.columns, at), stop = array_get(b.pointers, inner + 1);
    for (tl_index first = array_get(b.pointers, inner); first < stop; first += BURST) {
      if (count >= MOST_TERMS) add_terms(workspace, terms, count), count = 0;
      list_burst(width, terms, count, &b, first, scale);
      count += lesser(stop - first, BURST);
    }
  }
  return count;
}

SPECIALISED tl_index place_terms(int width, void *columns, Value *values, const Terms *terms, const uint16_t *ranks,
                                 tl_index count) {
#pragma GCC unroll 4
  for (tl_index at = 0; at < count; at++) {
    tl_index rank = ranks[at];
    store_integer(width, columns, rank, terms->columns[at]);
    values[rank] = terms->values[at];
  }
  return count;
}

/* Terms of one column have one rank, so they are summed there, and the ranks that none has are then left out. */
SPECIALISED tl_index merge_terms(int width, void *columns, Value *values, const Terms *terms, const uint16_t *ranks,
                                 tl_index count) {
  static const uint32_t UNUSED = UINT32_MAX; /* No workspace is that wide. */
  Terms merged;
  memset(merged.columns, 0xff, count * sizeof *merged.columns);
  memset(merged.values, 0, count * sizeof *merged.values);
#pragma GCC unroll 4
  for (tl_index at = 0; at < count; at++) {
    merged.columns[ranks[at]] = terms->columns[at];
    merged.values[ranks[at]] += terms->values[at];
  }
  tl_index kept = 0;
#pragma GCC unroll 4
  for (tl_index rank = 0; rank < count; rank++) {
    store_integer(width, columns, kept, merged.columns[rank]);
    values[kept] = merged.values[rank];
    kept += merged.columns[rank] != UNUSED;
  }
  return kept;
}

CLONED static tl_index multiply_row(tl_sparse_workspace *workspace, const Rows *a, const Rows *b, tl_index row,
                                    bool prefetches, Array columns, void *values) {
  Terms terms;
  tl_index count = BY_WIDTH(b->columns.width, list_terms, &terms, workspace, *a, *b, row, prefetches);
  if (count > MOST_RANKED || workspace->count > 0) {
    add_terms(workspace, &terms, count);
    return 0;
  }
  /* Terms land out of order, which the hardware cannot fetch ahead for. */
  prefetch_bytes((Value *)values + MOST_RANKED, count * sizeof(Value));
  prefetch_bytes(array_at(columns, MOST_RANKED), count * columns.width);
  uint16_t ranks[MOST_RANKED];
  if (trowel_find_ranks(ranks, terms.columns, count, workspace->size))
    return BY_WIDTH(columns.width, place_terms, columns.data, values, &terms, ranks, count);
  return BY_WIDTH(columns.width, merge_terms, columns.data, values, &terms, ranks, count);
}

SPECIALISED void add_narrow_row(int pointer_width, int width, Value *sums, bool *filled, Rows a, Rows b, tl_index row) {
  for (tl_index at = array_get(a.pointers, row), end = array_get(a.pointers, row + 1); at < end; at++) {
    Value scale = ((const Value *)a.values)[at];
    tl_index inner = array_get(a.columns, at), stop = load_integer(pointer_width, b.pointers.data, inner + 1);
    for (tl_index term = load_integer(pointer_width, b.pointers.data, inner); term < stop; term++) {
      tl_index column = load_integer(width, b.columns.data, term);
      sums[column] += scale * ((const Value *)b.values)[term];
      filled[column] = true;
    }
  }
}

SPECIALISED void expand_narrow_row_of(int width, tl_sparse_workspace *workspace, const Rows *a, const Rows *b,
                                      tl_index row) {
  BY_WIDTH(b->pointers.width, add_narrow_row, width, workspace->values, workspace->filled, *a, *b, row);
}

static void expand_narrow_row(tl_sparse_workspace *workspace, const Rows *a, const Rows *b, tl_index row) {
  BY_WIDTH(b->columns.width, expand_narrow_row_of, workspace, a, b, row);
}

#endif
