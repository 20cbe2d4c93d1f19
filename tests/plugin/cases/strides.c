// Addresses that are linear in the lanes.
// also: -O2 -DFIXED_SHAPES
// also: -O2 -DELEMENT=uint8_t
// also: -O3 -DELEMENT=double
#include "cases.h"

// expect: load: contiguous, mask: none.
KERNEL(contiguous) { LOAD_ROW(x + s + i); }
GIVES(contiguous, "y: 103 104 105 106", .length = 4, .s = 3);

// expect: load: contiguous, mask: none.
KERNEL(constant_offset) { LOAD_ROW(&x[4 + i]); }
GIVES(constant_offset, "y: 104 105 106 107", .length = 4);

// expect: load: uniform
KERNEL(uniform_address) { LOAD_ROW(x + s); }
GIVES(uniform_address, "y: 102 102 102 102", .length = 4, .s = 2);

// expect: load: uniform, mask: per lane.
KERNEL(uniform_address_with_no_live_lane) { LOAD_ROW(x + s, m[i], -1); }

// expect: load: stride 3
KERNEL(constant_stride) { LOAD_ROW(x + 1 + 3 * i); }
GIVES(constant_stride, "y: 101 104 107 110", .length = 4);

// expect: load: stride 9
KERNEL(wide_constant_stride) { LOAD_ROW(x + 9 * i); }

// expect: load: run-time stride
KERNEL(run_time_stride) { LOAD_ROW(x + p * i); }
GIVES(run_time_stride, "y: 100 105 110 115", .length = 4, .p = 5);

// expect: load: reversed
KERNEL(reversed) { LOAD_ROW(x + n - 1 - i); }
GIVES(reversed, "y: 105 104 103 102", .length = 4, .n = 6);

// expect: load: reversed
KERNEL(subtracted_lane) { LOAD_ROW(&x[n - i]); }
GIVES(subtracted_lane, "y: 105 104 103 102", .length = 4, .n = 5);

// expect: store: reversed
KERNEL(reversed_store) {
  tl_each(i, length) tl_store(y + length - 1 - i, x[i]);
}
GIVES(reversed_store, "y: 102 101 100 .", .length = 3);

// expect: load: contiguous, mask: none.
KERNEL(row_major) { LOAD_TILE(x + p * (r + i) + s + j); }
GIVES(row_major, "y: 112 113 114 115 / 122 123 124 125", .rows = 2, .columns = 4, .p = 10, .r = 1, .s = 2);
GIVES(row_major, "y: 108 109 110 111 / 112 113 114 115", .rows = 2, .columns = 4, .p = 4, .r = 2);

// expect: load: transposed
KERNEL(column_major) { LOAD_TILE(x + i + p * j); }
GIVES(column_major, "y: 100 110 120 130 / 101 111 121 131", .rows = 2, .columns = 4, .p = 10);
GIVES(column_major, "y: 100 104 / 101 105", .rows = 2, .columns = 2, .p = 4);

KERNEL(transposed_store) {
  tl_each(i, rows, j, columns) y[j * rows + i] = x[i * columns + j];
}

KERNEL(both_strides_at_run_time) { LOAD_TILE(x + i * s + j * p, i < a && j < b, -1); }

// expect: load: contiguous, mask: none.
// never: run-time stride
KERNEL(first_axis_is_contiguous) {
  tl_each(j, columns, i, rows) y[i * columns + j] = x[i * p + j];
}

// expect: load: contiguous, mask: none.
KERNEL(short_last_axis) {
  tl_each(i, length, j, 3) y[3 * i + j] = x[3 * i + j] + w[3 * i + j];
}

// expect: load: contiguous, mask: none.
KERNEL(broadcast_row) { LOAD_TILE(x + j); }
GIVES(broadcast_row, "y: 100 101 102 103 / 100 101 102 103", .rows = 2, .columns = 4);

// expect: load: contiguous, mask: none.
KERNEL(axis_of_one) {
  tl_each(i, 1, j, columns) y[j] = tl_load(x + 8 * (r + i) + j);
}
GIVES(axis_of_one, "y: 108 109 110 111", .columns = 4, .r = 1);

// expect: load: contiguous, mask: none.
KERNEL(three_axes) { LOAD_STACK(x + 20 * i + 5 * j + k); }
GIVES(three_axes, "y: 100 101 / 105 106 / 120 121 / 125 126", .r = 2, .rows = 2, .columns = 2);

// expect: load: contiguous, mask: none.
KERNEL(four_axes) {
  tl_each(i, 2, j, r, k, t, l, columns) y[((i * r + j) * t + k) * columns + l] = x[i + p * j + k + l];
}

// expect: load: run-time stride
KERNEL(diagonal) { LOAD_ROW(x + p * i + i); }
GIVES(diagonal, "y: 100 105 110 115", .length = 4, .p = 4);

// expect: load: contiguous, mask: none.
KERNEL(sliding_window) { LOAD_TILE(x + i + j); }
GIVES(sliding_window, "y: 100 101 102 103 / 101 102 103 104", .rows = 2, .columns = 4);

// expect: store: stride 2
KERNEL(strided_store) {
  tl_each(i, length) tl_store(y + 1 + 2 * i, 200 + i);
}
GIVES(strided_store, "y: . 200 . 201 . 202 . 203 .", .length = 4);

// expect: load: interleaved
KERNEL(interleaved_pairs) {
  tl_each(i, length) y[i] = x[2 * i] - x[2 * i + 1];
}

// expect: load: interleaved
KERNEL(interleaved_triples) {
  tl_each(i, length) y[i] = x[3 * i] + 2 * x[3 * i + 1] - x[3 * i + 2];
}

// expect: load: interleaved
KERNEL(interleaved_with_last_member_unread) {
  tl_each(i, length) y[i] = x[4 * i] + 2 * x[4 * i + 1] - x[4 * i + 2];
}

// expect: store: interleaved
KERNEL(interleaved_stores) {
  tl_each(i, length) {
    y[3 * i + 2] = x[i];
    y[3 * i] = w[i];
    y[3 * i + 1] = 7;
  }
}
GIVES(interleaved_stores, "y: 100 7 100 101 7 101 .", .length = 2);

// expect: load: interleaved
// expect: store: interleaved
KERNEL(interleaved_swap_in_place) {
  tl_each(i, length) {
    ELEMENT first = x[2 * i], second = x[2 * i + 1];
    x[2 * i] = second;
    x[2 * i + 1] = first;
  }
}
GIVES(interleaved_swap_in_place, "x: 101 100 103 102 104", .length = 2);

// expect: load: interleaved
KERNEL(fields_of_structs) {
  const struct { ELEMENT first, second; } *pairs = (const void *)x;
  tl_each(i, length) y[i] = pairs[i].first * pairs[i].second;
}

/* Its shuffles include one that GCC 12 miscompiles on eight doubles. */
// expect: store: stride 6
KERNEL_OF(every_sixth_double, double, double) {
  tl_each(i, length / 6) y[6 * i] = x[i];
}

typedef tl_view(ELEMENT, 2) Matrix;

// expect: strides of 1 tested at run time
__attribute__((noipa)) static void add_neighbour(Matrix to, Matrix from) {
  tl_each(i, to.shape[0], j, to.shape[1]) *tl_at(to, i, j) = *tl_at(from, i, j) + tl_view_load(from, (i, j - 1));
}
KERNEL(views_as_parameters) {
  add_neighbour((Matrix){y, {rows, columns}, {columns, 1}}, (Matrix){x, {rows, columns}, {columns, f ? p : 1}});
}
GIVES(views_as_parameters, "y: 100 201 / 102 205", .rows = 2, .columns = 2);
