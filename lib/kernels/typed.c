/* The kernels, in Trowel. This file is compiled once for each value type, with -DVALUE_f32 and so on. */
#include <trowel/access.h>
#include <trowel/lanes.h>
#include <trowel/reduce.h>

#include "kernels.h"

/* clang-format off */
#if defined VALUE_f32
typedef float Value;
#define KERNELS trowel_kernels_f32
#elif defined VALUE_i64
typedef int64_t Value;
#define KERNELS trowel_kernels_i64
#elif defined VALUE_i32
typedef int32_t Value;
#define KERNELS trowel_kernels_i32
#elif defined VALUE_i16
typedef int16_t Value;
#define KERNELS trowel_kernels_i16
#elif defined VALUE_i8
typedef int8_t Value;
#define KERNELS trowel_kernels_i8
#elif defined VALUE_c128
typedef double _Complex Value;
#define KERNELS trowel_kernels_c128
#elif defined VALUE_c64
typedef float _Complex Value;
#define KERNELS trowel_kernels_c64
#else
typedef double Value;
#define KERNELS trowel_kernels_f64
#endif
/* clang-format on */

enum {
  LANES = 256 / sizeof(Value) < 64 ? 256 / sizeof(Value) : 64, /* Of a dense row, kept in registers. */
  AHEAD = 16,                                                  /* How many entries ahead dense rows are fetched. */
  STREAM_AHEAD = 384,                                          /* The same for the matrix's own arrays. */
  CACHED_VALUES = (512 << 10) / sizeof(Value), /* Accesses that spread no wider than this need no prefetching. */
};

static bool is_scattered(const Rows *a, tl_index columns) { return column_spread(a) > CACHED_VALUES / columns; }

SPECIALISED void prefetch_lanes(const Value *start, tl_index lanes) {
#pragma GCC unroll 4
  for (tl_index lane = 0; lane < lanes; lane += 64 / sizeof(Value)) __builtin_prefetch(start + lane);
  __builtin_prefetch(start + lanes - 1);
}

/* ---- SpMV ---- */

enum { LONG_ROW = 64, SHORT_ROW = 16, BATCH = 512 };

/* A short row would spend longer on setting up a gather and folding its lanes than on two scalar chains. */
SPECIALISED Value dot_row(int width, const Value *values, const void *columns, const Value *x, tl_index at,
                          tl_index end) {
  Value sum = 0, other = 0;
  if (__builtin_expect(end - at >= LONG_ROW, false)) {
    tl_each_range(lane, at, end)
      tl_reduce_add(sum, tl_load(values + lane) * tl_load(x + load_integer(width, columns, lane)));
    return sum;
  }
  __builtin_prefetch(values + at + STREAM_AHEAD);
  __builtin_prefetch((const char *)columns + (at + STREAM_AHEAD) * width);
  for (; at + 1 < end; at += 2) {
    sum += values[at] * x[load_integer(width, columns, at)];
    other += values[at + 1] * x[load_integer(width, columns, at + 1)];
  }
  if (at < end) sum += values[at] * x[load_integer(width, columns, at)];
  return sum + other;
}

SPECIALISED void spmv_by_rows(int pointer_width, int width, Value *y, Rows a, const Value *x, tl_index first,
                              tl_index end) {
  for (tl_index row = first, start = array_get(a.pointers, first); row < end; row++) {
    tl_index stop = load_integer(pointer_width, a.pointers.data, row + 1);
    y[row_number(&a, row)] = dot_row(width, a.values, a.columns.data, x, start, stop);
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

/* When x is read out of the cache, a mispredicted row end would cancel the loads in flight. So a batch of rows is
   multiplied in one flat loop, and summed afterwards. */
SPECIALISED void spmv_by_batches(int width, bool prefetches, Value *y, Rows a, const Value *x, tl_index row,
                                 tl_index end) {
  const Value *values = a.values;
  Value terms[BATCH + SHORT_ROW] = {0};
  while (row < end) {
    tl_index first = array_get(a.pointers, row), count = lesser(BATCH, a.entries - first);
    tl_index next = array_get(a.pointers, row + 1), ahead = lesser(8 * AHEAD, a.entries - first - count);
    if (next - first > BATCH) {
      y[row_number(&a, row++)] = dot_row(width, values, a.columns.data, x, first, next);
      continue;
    }
#pragma GCC unroll 4
    for (tl_index at = first; at < first + count; at++) {
      if (prefetches) __builtin_prefetch(x + load_integer(width, a.columns.data, at + ahead));
      terms[at - first] = values[at] * x[load_integer(width, a.columns.data, at)];
    }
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
    spmv_by_batches(width, true, y, *a, x, first, end);
  else if (spread > CACHED_VALUES)
    spmv_by_batches(width, false, y, *a, x, first, end);
  else
    BY_WIDTH(a->pointers.width, spmv_by_rows, width, y, *a, x, first, end);
}

CLONED static void spmv(void *y, const Rows *a, const void *x, tl_index first, tl_index end) {
  BY_WIDTH(a->columns.width, spmv_of, y, a, x, first, end);
}

/* ---- SpMM ---- */

/* A dense operand, from the column at which a tile starts. */
typedef struct {
  const Value *data;
  tl_index stride;
  bool prefetches;
} Dense;

/* The row that an entry selects. */
SPECIALISED const Value *fetch_row(tl_index lanes, Dense dense, const Rows *a, tl_index at) {
  if (dense.prefetches)
    prefetch_lanes(dense.data + array_get(a->columns, lesser(at + AHEAD, a->entries - 1)) * dense.stride, lanes);
  return dense.data + array_get(a->columns, at) * dense.stride;
}

/* sums = one sparse row times the first `lanes` columns of a dense matrix. */
SPECIALISED void combine_rows(tl_index lanes, Value sums[LANES], const Rows *a, tl_index row, Dense dense) {
  const Value *values = a->values;
  tl_each(lane, lanes) sums[lane] = 0;
  for (tl_index at = array_get(a->pointers, row), end = array_get(a->pointers, row + 1); at < end; at++) {
    const Value *source = fetch_row(lanes, dense, a, at);
    Value scale = values[at];
    tl_each(lane, lanes) sums[lane] += scale * tl_load(source + lane);
  }
}

/* Fetches a coming row of the result and, as in a band, the one row of b that it may be the first to use. */
SPECIALISED void prefetch_streams(tl_index lanes, const Value *c, const Rows *a, tl_index row, Dense b) {
  enum { ROWS_AHEAD = 8 };
  prefetch_lanes(c + ROWS_AHEAD * b.stride, lanes);
  tl_index coming = array_get(a->pointers, lesser(row + ROWS_AHEAD, a->count));
  if (!b.prefetches && coming > 0) prefetch_lanes(b.data + array_get(a->columns, coming - 1) * b.stride, lanes);
}

SPECIALISED void spmm_tile(tl_index lanes, Value *c, const Rows *a, tl_index row, Dense b) {
  Value sums[LANES];
  if (a->count * b.stride > CACHED_VALUES) prefetch_streams(lanes, c, a, row, b);
  combine_rows(lanes, sums, a, row, b);
  tl_each(lane, lanes) tl_store(c + lane, sums[lane]);
}

CLONED static void spmm(void *c, const Rows *matrix, const void *dense, tl_index columns, tl_index first,
                        tl_index end) {
  Rows a = *matrix;
  bool prefetches = is_scattered(matrix, columns);
  for (tl_index row = first; row < end; row++) {
    Value *out = (Value *)c + row_number(&a, row) * columns;
    Dense b = {dense, columns, prefetches};
    tl_index left = columns;
    for (; left >= LANES; left -= LANES, out += LANES, b.data += LANES) spmm_tile(LANES, out, &a, row, b);
    if (left > 0) spmm_tile(left, out, &a, row, b);
  }
}

/* ---- SDDMM ---- */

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

/* ---- Sparse times sparse ---- */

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

SPECIALISED void expand_row_of(int width, tl_sparse_workspace *workspace, Rows a, Rows b, tl_index row,
                               bool prefetches) {
  Terms terms;
  tl_index count = 0;
  for (tl_index at = array_get(a.pointers, row), end = array_get(a.pointers, row + 1); at < end; at++) {
    if (prefetches) prefetch_terms(width, &a, &b, at);
    Value scale = ((const Value *)a.values)[at];
    tl_index inner = array_get(a.columns, at), stop = array_get(b.pointers, inner + 1);
    for (tl_index first = array_get(b.pointers, inner); first < stop; first += BURST) {
      if (count >= MOST_TERMS) add_terms(workspace, &terms, count), count = 0;
      list_burst(width, &terms, count, &b, first, scale);
      count += lesser(stop - first, BURST);
    }
  }
  add_terms(workspace, &terms, count);
}

CLONED static void expand_row(tl_sparse_workspace *workspace, const Rows *a, const Rows *b, tl_index row,
                              bool prefetches) {
  BY_WIDTH(b->columns.width, expand_row_of, workspace, *a, *b, row, prefetches);
}

SPECIALISED void expand_narrow_row_of(int width, Value *sums, bool *filled, Rows a, Rows b, tl_index row) {
  for (tl_index at = array_get(a.pointers, row), end = array_get(a.pointers, row + 1); at < end; at++) {
    Value scale = ((const Value *)a.values)[at];
    tl_index inner = array_get(a.columns, at), stop = array_get(b.pointers, inner + 1);
    for (tl_index term = array_get(b.pointers, inner); term < stop; term++) {
      tl_index column = load_integer(width, b.columns.data, term);
      sums[column] += scale * ((const Value *)b.values)[term];
      filled[column] = true;
    }
  }
}

static void expand_narrow_row(tl_sparse_workspace *workspace, const Rows *a, const Rows *b, tl_index row) {
  BY_WIDTH(b->columns.width, expand_narrow_row_of, workspace->values, workspace->filled, *a, *b, row);
}

/* ---- MTTKRP ---- */

/* A fibre's entries share a row of the middle factor, so it multiplies their sum once. */
SPECIALISED void mttkrp_tile(tl_index lanes, Value *out, const Rows *slices, const Rows *fibres, tl_index slice,
                             Dense middle, Dense inner) {
  Value totals[LANES], sums[LANES];
  tl_each(lane, lanes) totals[lane] = 0;
  for (tl_index fibre = array_get(slices->pointers, slice), end = array_get(slices->pointers, slice + 1); fibre < end;
       fibre++) {
    const Value *factor = fetch_row(lanes, middle, slices, fibre);
    combine_rows(lanes, sums, fibres, fibre, inner);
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

const Kernels KERNELS = {spmv, spmm, sddmm, expand_row, expand_narrow_row, mttkrp};
