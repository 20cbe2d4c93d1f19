// Shape operations, views and conversions that cancel. tests/operations/folds holds each kernel that has a line
// `costs as: NAME` to the code size and the stack of that one.
#include "cases.h"

enum { M = 8, N = 48 };

#define LOAD(tile)    \
  ELEMENT tile[M][N]; \
  tl_each(i, M, j, N) tile[i][j] = x[i * p + j]
#define STORE(tile) \
  tl_each(i, M, j, N) y[i * p + j] = tile[i][j]
#define MATRIX(base) tl_make_view(base, (rows, columns), (p, 1))
#define COPY(to, from) \
  tl_each(i, rows, j, columns) *tl_at(to, i, j) = *tl_at(from, i, j)

KERNEL(copy_by_a_tile) {
  LOAD(tile);
  STORE(tile);
}

// expect: lane loop: removed
// costs as: copy_by_a_tile
KERNEL(trans_of_trans) {
  ELEMENT turned[N][M], back[M][N];
  LOAD(tile);
  tl_trans(turned, tile);
  tl_trans(back, turned);
  STORE(back);
}

// expect: lane loop: removed
// costs as: copy_by_a_tile
KERNEL(reshape_of_reshape) {
  ELEMENT other[N / 2][2][M], back[M][N];
  LOAD(tile);
  tl_reshape(other, tile);
  tl_reshape(back, other);
  STORE(back);
}

// expect: load: contiguous, mask: none
// costs as: copy_by_a_tile
KERNEL(conversion_to_the_same_type) {
  LOAD(tile);
  tl_each(i, M, j, N) y[i * p + j] = tl_cast(ELEMENT, tl_bitcast(ELEMENT, tile[i][j]));
}

KERNEL(fill) {
  tl_each(i, M, j, N) y[i * p + j] = s;
}

// expect: lane loop: removed
// costs as: fill
KERNEL(broadcast_of_a_splat) {
  ELEMENT row[N], tile[M][N];
  tl_splat(row, s);
  tl_broadcast(tile, row);
  STORE(tile);
}

// expect: lane loop: removed
// costs as: fill
KERNEL(expand_dims_of_a_splat) {
  ELEMENT tile[M][N], deeper[1][M][N];
  tl_splat(tile, s);
  tl_expand_dims(deeper, tile, 0);
  STORE(deeper[0]);
}

// expect: lane loop: removed
// costs as: fill
KERNEL(reshape_of_a_splat) {
  ELEMENT line[M * N], tile[M][N];
  tl_splat(line, s);
  tl_reshape(tile, line);
  STORE(tile);
}

// costs as: fill
KERNEL(range_of_one_element) {
  int range[1];
  tl_arange(range, s);
  tl_each(i, M, j, N) y[i * p + j] = range[0];
}

KERNEL(fill_with_zero) {
  tl_each(i, M, j, N) y[i * p + j] = 0;
}

// costs as: fill_with_zero
KERNEL(conversion_of_a_zero) {
  tl_each(i, M, j, N) y[i * p + j] = tl_cast(ELEMENT, tl_cast(tl_e4m3, tl_cast(tl_f16, 0.0, tl_rtz), tl_rtne));
}

KERNEL(broadcast_once) {
  ELEMENT row[N];
  tl_each(j, N) row[j] = x[j];
  tl_each(i, M, j, N) y[i * p + j] = row[j];
}

// expect: lane loop: removed
// costs as: broadcast_once
KERNEL(broadcast_of_broadcast) {
  ELEMENT row[N], plane[M][N], stack[1][M][N];
  tl_each(j, N) row[j] = x[j];
  tl_broadcast(plane, row);
  tl_broadcast(stack, plane);
  STORE(stack[0]);
}

KERNEL(copy_by_pointers) {
  tl_each(i, rows, j, columns) y[i * p + j] = x[i * p + j];
}

// expect: load: contiguous, mask: none
// costs as: copy_by_pointers
KERNEL(view_trans_of_trans) { COPY(MATRIX(y), tl_view_permute(tl_view_permute(MATRIX(x), (1, 0)), (1, 0))); }

// expect: load: contiguous, mask: none
// costs as: copy_by_pointers
KERNEL(view_offset_of_zero) { COPY(MATRIX(y), tl_subview(MATRIX(x), (0, 0), (rows, columns))); }

KERNEL(copy_densely) {
  tl_each(i, rows, j, columns) y[i * columns + j] = x[i * columns + j];
}

// expect: load: contiguous, mask: none
// costs as: copy_densely
KERNEL(view_reshape_of_reshape) {
  tl_view(ELEMENT, 1) line = tl_view_reshape(tl_make_view(x, (rows, columns)), ((tl_index)rows * columns));
  COPY(tl_make_view(y, (rows, columns)), tl_view_reshape(line, (rows, columns)));
}

KERNEL(load_a_block) {
  ELEMENT tile[M][N];
  tl_block_ptr(ELEMENT, M, N) block = tl_make_block_ptr(MATRIX(x), (a, b));
  tl_block_load(tile, block);
  STORE(tile);
}

// costs as: load_a_block
KERNEL(advance_of_zero) {
  ELEMENT tile[M][N];
  tl_block_ptr(ELEMENT, M, N) block = tl_make_block_ptr(MATRIX(x), (a, b));
  tl_block_load(tile, tl_advance(block, (0, 0)));
  STORE(tile);
}
