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
};

SPECIALISED void prefetch_lanes(const Value *start, tl_index lanes) {
  for (tl_index lane = 0; lane < lanes; lane += 64 / sizeof(Value)) __builtin_prefetch(start + lane);
  __builtin_prefetch(start + lanes - 1);
}

/* ---- SpMV ---- */

SPECIALISED void spmv_rows(int width, Value *y, const Rows *matrix, const Value *x, tl_index first, tl_index end) {
  Rows a = *matrix;
  const Value *values = a.values;
  for (tl_index row = first, start = array_get(a.pointers, first); row < end; row++) {
    tl_index stop = array_get(a.pointers, row + 1);
    Value sum = 0;
    tl_each_range(at, start, stop)
      tl_reduce_add(sum, tl_load(values + at) * tl_load(x + load_integer(width, a.columns.data, at)));
    y[row_number(&a, row)] = sum;
    start = stop;
  }
}

CLONED static void spmv(void *y, const Rows *a, const void *x, tl_index first, tl_index end) {
  BY_WIDTH(a->columns.width, spmv_rows, y, a, x, first, end);
}

/* ---- SpMM ---- */

/* sums = one sparse row times the first `lanes` columns of a dense matrix. */
SPECIALISED void combine_rows(tl_index lanes, Value sums[LANES], const Rows *a, tl_index row, const Value *dense,
                              tl_index stride) {
  const Value *values = a->values;
  tl_each(lane, lanes) sums[lane] = 0;
  for (tl_index at = array_get(a->pointers, row), end = array_get(a->pointers, row + 1); at < end; at++) {
    prefetch_lanes(dense + array_get(a->columns, lesser(at + AHEAD, a->entries - 1)) * stride, lanes);
    const Value *source = dense + array_get(a->columns, at) * stride;
    Value scale = values[at];
    tl_each(lane, lanes) sums[lane] += scale * tl_load(source + lane);
  }
}

SPECIALISED void spmm_tile(tl_index lanes, Value *c, const Rows *a, tl_index row, const Value *b, tl_index columns) {
  Value sums[LANES];
  combine_rows(lanes, sums, a, row, b, columns);
  tl_each(lane, lanes) tl_store(c + lane, sums[lane]);
}

CLONED static void spmm(void *c, const Rows *matrix, const void *dense, tl_index columns, tl_index first,
                        tl_index end) {
  Rows a = *matrix;
  const Value *b = dense;
  for (tl_index row = first; row < end; row++) {
    Value *out = (Value *)c + row_number(&a, row) * columns;
    tl_index column = 0;
    for (; column + LANES <= columns; column += LANES) spmm_tile(LANES, out + column, &a, row, b + column, columns);
    if (column < columns) spmm_tile(columns - column, out + column, &a, row, b + column, columns);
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

SPECIALISED void scatter_row(int width, tl_sparse_workspace *workspace, const Rows *b, tl_index row, Value scale) {
  const Value *values = b->values;
  Value *sums = workspace->values;
  tl_index first = array_get(b->pointers, row), end = array_get(b->pointers, row + 1);
  for (tl_index at = first; at < end; at++) {
    tl_index column = tl_sparse_touch(workspace, load_integer(width, b->columns.data, at));
    tl_store(sums + column, tl_load(sums + column) + scale * tl_load(values + at));
  }
}

SPECIALISED void expand_row_of(int width, tl_sparse_workspace *shared, const Rows *left, const Rows *right,
                               tl_index row) {
  tl_sparse_workspace workspace = *shared;
  Rows a = *left, b = *right;
  const Value *scales = a.values;
  for (tl_index at = array_get(a.pointers, row), end = array_get(a.pointers, row + 1); at < end; at++) {
    __builtin_prefetch(array_at(b.pointers, array_get(a.columns, lesser(at + 2 * AHEAD, a.entries - 1))));
    tl_index coming = array_get(b.pointers, array_get(a.columns, lesser(at + AHEAD, a.entries - 1)));
    __builtin_prefetch((const char *)b.columns.data + coming * width);
    __builtin_prefetch((const char *)b.columns.data + (coming + 8) * width);
    prefetch_lanes((const Value *)b.values + coming, 12);
    scatter_row(width, &workspace, &b, array_get(a.columns, at), scales[at]);
  }
  shared->count = workspace.count;
}

CLONED static void expand_row(tl_sparse_workspace *workspace, const Rows *a, const Rows *b, tl_index row) {
  BY_WIDTH(b->columns.width, expand_row_of, workspace, a, b, row);
}

/* ---- MTTKRP ---- */

/* A fibre's entries share a row of the middle factor, so it multiplies their sum once. */
SPECIALISED void mttkrp_tile(tl_index lanes, Value *out, const Rows *slices, const Rows *fibres, tl_index slice,
                             const Value *middle, const Value *inner, tl_index columns) {
  Value totals[LANES], sums[LANES];
  tl_each(lane, lanes) totals[lane] = 0;
  for (tl_index fibre = array_get(slices->pointers, slice), end = array_get(slices->pointers, slice + 1); fibre < end;
       fibre++) {
    prefetch_lanes(middle + array_get(slices->columns, lesser(fibre + AHEAD, slices->entries - 1)) * columns, lanes);
    const Value *factor = middle + array_get(slices->columns, fibre) * columns;
    combine_rows(lanes, sums, fibres, fibre, inner, columns);
    tl_each(lane, lanes) totals[lane] += sums[lane] * tl_load(factor + lane);
  }
  tl_each(lane, lanes) tl_store(out + lane, totals[lane]);
}

CLONED static void mttkrp(void *result, const Rows *outer_rows, const Rows *inner_rows, const void *middle_factor,
                          const void *inner_factor, tl_index columns, tl_index first, tl_index end) {
  Rows slices = *outer_rows, fibres = *inner_rows;
  const Value *middle = middle_factor, *inner = inner_factor;
  for (tl_index slice = first; slice < end; slice++) {
    Value *out = (Value *)result + row_number(&slices, slice) * columns;
    tl_index column = 0;
    for (; column + LANES <= columns; column += LANES)
      mttkrp_tile(LANES, out + column, &slices, &fibres, slice, middle + column, inner + column, columns);
    if (column < columns)
      mttkrp_tile(columns - column, out + column, &slices, &fibres, slice, middle + column, inner + column, columns);
  }
}

const Kernels KERNELS = {spmv, spmm, sddmm, expand_row, mttkrp};
