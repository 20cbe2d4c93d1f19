/* SpMV. `width` is that of the columns. */
#ifndef TROWEL_LIB_TYPED_SPMV_H
#define TROWEL_LIB_TYPED_SPMV_H

#include "value.h"

enum { LONG_ROW = 64, SHORT_ROW = 16, BATCH = 512 };

/* Two terms at once. Loading their values as one vector leaves more of the load ports to x. */
#if defined VALUE_c128 || defined VALUE_c64
typedef Value Pair;
SPECIALISED Pair multiply_pair(const Value *values, Value a, Value b) { return values[0] * a + values[1] * b; }
SPECIALISED Value fold_pair(Pair pair) { return pair; }
#else
typedef Value Pair __attribute__((vector_size(2 * sizeof(Value)), aligned(sizeof(Value)), may_alias));
SPECIALISED Pair multiply_pair(const Value *values, Value a, Value b) { return *(const Pair *)values * (Pair){a, b}; }
SPECIALISED Value fold_pair(Pair pair) { return pair[0] + pair[1]; }
#endif

SPECIALISED Pair terms_at(int width, const Rows *a, const Value *x, tl_index at) {
  return multiply_pair((const Value *)a->values + at, x[load_integer(width, a->columns.data, at)],
                       x[load_integer(width, a->columns.data, at + 1)]);
}

SPECIALISED Value gather_and_sum(int width, const Rows *a, const Value *x, tl_index first, tl_index end) {
  const Value *values = a->values;
  const void *columns = a->columns.data;
  Value sum = 0;
  tl_each_range(at, first, end)
    tl_reduce_add(sum, tl_load(values + at) * tl_load(x + load_integer(width, columns, at)));
  return sum;
}

/* Out of line, so that the loop over short rows keeps its registers. */
CLONED static Value dot_long_row(const Rows *a, const Value *x, tl_index first, tl_index end) {
  return BY_WIDTH(a->columns.width, gather_and_sum, a, x, first, end);
}

/* A short row would spend longer on setting up a gather and folding its lanes than on its pairs. */
SPECIALISED Value dot_short_row(int width, const Rows *a, const Value *x, tl_index at, tl_index end) {
  prefetch_entries(width, a, at);
  tl_index count = end - at;
  Value last = 0;
  Pair sums = {0}, others = {0};
  if (count & 1) last = ((const Value *)a->values)[end - 1] * x[load_integer(width, a->columns.data, end - 1)];
  if (count & 2) {
    others = terms_at(width, a, x, at);
    at += 2;
  }
  for (; at < end - 1; at += 4) {
    sums += terms_at(width, a, x, at);
    others += terms_at(width, a, x, at + 2);
  }
  return fold_pair(sums + others) + last;
}

SPECIALISED void spmv_by_rows(int pointer_width, int width, Value *y, const Rows *matrix, const Value *x,
                              tl_index first, tl_index end) {
  Rows a = *matrix;
  for (tl_index row = first, start = array_get(a.pointers, first); row < end; row++) {
    tl_index stop = load_integer(pointer_width, a.pointers.data, row + 1);
    if (__builtin_expect(stop - start < LONG_ROW, true))
      y[row_number(&a, row)] = dot_short_row(width, &a, x, start, stop);
    else
      y[row_number(&a, row)] = dot_long_row(matrix, x, start, stop);
    start = stop;
  }
}

/* The mask comes from a table, so that a short row takes no branch on its length. */
SPECIALISED Value sum_terms(const Value *terms, tl_index count) {
  static const int64_t ramp[2 * SHORT_ROW] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
  Value sum = 0;
  if (__builtin_expect(count > SHORT_ROW, false)) {
    tl_each(lane, count) tl_reduce_add(sum, tl_load(terms + lane));
    return sum;
  }
  const int64_t *is_live = ramp + SHORT_ROW - count;
  tl_each(lane, SHORT_ROW) {
    Value term = tl_load(terms + lane);
    tl_reduce_add(sum, is_live[lane] ? term : 0);
  }
  return sum;
}

SPECIALISED void multiply_batch(int width, bool prefetches, Value *terms, const Rows *a, const Value *x, tl_index first,
                                tl_index count) {
  tl_index ahead = lesser(8 * AHEAD, a->entries - first - count);
#pragma GCC unroll 4
  for (tl_index at = first; at < first + count; at++) {
    if (prefetches) __builtin_prefetch(x + load_integer(width, a->columns.data, at + ahead));
    terms[at - first] = ((const Value *)a->values)[at] * x[load_integer(width, a->columns.data, at)];
  }
}

/* When x is read out of the cache, a mispredicted row end would cancel the loads in flight. So a batch of rows is
   multiplied in one flat loop, and summed afterwards. */
SPECIALISED void spmv_by_batches(int width, bool prefetches, Value *y, const Rows *matrix, const Value *x, tl_index row,
                                 tl_index end) {
  Rows a = *matrix;
  const Value *values = a.values;
  Value terms[BATCH + SHORT_ROW] = {0};
  while (row < end) {
    tl_index first = array_get(a.pointers, row), count = lesser(BATCH, a.entries - first);
    tl_index next = array_get(a.pointers, row + 1);
    if (next - first > BATCH) {
      y[row_number(&a, row++)] = dot_long_row(matrix, x, first, next);
      continue;
    }
    multiply_batch(width, prefetches, terms, &a, x, first, count);
    for (tl_index start = first; row < end && (next = array_get(a.pointers, row + 1)) <= first + count; start = next) {
      prefetch_bytes(values + start + BATCH, 128);
      __builtin_prefetch((const char *)a.columns.data + (start + 2 * BATCH) * width);
      y[row_number(&a, row++)] = sum_terms(terms + (start - first), next - start);
    }
  }
}

SPECIALISED void spmv_of(int width, void *y, const Rows *a, const void *x, tl_index first, tl_index end) {
  tl_index spread = width >= 4 && a->entries > 8 * BATCH ? column_spread(a) : 0;
  if (spread > 16 * CACHED_VALUES)
    spmv_by_batches(width, true, y, a, x, first, end);
  else if (spread > CACHED_VALUES)
    spmv_by_batches(width, false, y, a, x, first, end);
  else
    BY_WIDTH(a->pointers.width, spmv_by_rows, width, y, a, x, first, end);
}

CLONED static void spmv(void *y, const Rows *a, const void *x, tl_index first, tl_index end) {
  BY_WIDTH(a->columns.width, spmv_of, y, a, x, first, end);
}

#endif
