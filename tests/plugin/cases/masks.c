// Masks that are ranges of lanes, uniform flags, or neither.
// also: -O2 -DFIXED_SHAPES
// also: -O2 -DELEMENT=uint8_t
// also: -O2 -DELEMENT=int16_t
#include "cases.h"

// expect: load: contiguous, mask: range.
KERNEL(tail) { LOAD_ROW(x + s + i, s + i < a, -1); }
GIVES(tail, "y: 108 109 110 111 112 -1 -1 -1", .length = 8, .s = 8, .a = 13);
GIVES(tail, "y: -1 -1 -1 -1", .length = 4, .s = 100, .a = 4);
GIVES(tail, "y: 104 105 106 -1", .length = 4, .s = 4, .a = 7);

// expect: load: contiguous, mask: range.
KERNEL(prefix) { LOAD_ROW(x + i, i < a, -1); }
GIVES(prefix, "y: 100 101 102 103", .length = 4, .a = 99);
GIVES(prefix, "y: -1 -1 -1 -1", .length = 4, .a = -3);
GIVES(prefix, "y: 100 101 102 103 104 105 106 107 -1", .length = 9, .a = 8);
GIVES(prefix, "y: 100 101 102 103 104 105 106 107 108", .length = 9, .a = 9);
GIVES(prefix, "y: 100 .", .length = 1, .a = 9);
GIVES(prefix, "y: 100 101 -1 .", .length = 3, .a = 2);
GIVES(prefix, "y: 100 101 102 103 104 105 106 .", .length = 7, .a = 7);
GIVES(prefix, "y: 100 101 102 103 104 105 106 107 108 109 110 111 112 113 114 115 116 .", .length = 17, .a = 17);

// expect: load: contiguous, mask: range.
KERNEL(shrinking_bound) { LOAD_ROW(x + i, i < n - 4 * t, -1); }
GIVES(shrinking_bound, "y: 100 101 -1 -1", .length = 4, .n = 6, .t = 1);

// expect: load: contiguous, mask: uniform, range.
KERNEL(box) { LOAD_TILE(x + 10 * i + j, i < a && j < b, -1); }
GIVES(box, "y: 100 101 102 -1 / -1 -1 -1 -1", .rows = 2, .columns = 4, .a = 1, .b = 3);

// expect: load: contiguous, mask: range.
KERNEL(two_bounds) { LOAD_ROW(x + i, i < a && i < b, -1); }
GIVES(two_bounds, "y: 100 101 -1 -1", .length = 4, .a = 3, .b = 2);

// expect: load: contiguous, mask: range.
KERNEL(window) { LOAD_ROW(x + s + i, s + i >= 0 && s + i < n, -1); }
GIVES(window, "y: -1 -1 100 101 102 103 -1 -1", .length = 8, .s = -2, .n = 4);

// expect: load: contiguous, mask: range.
KERNEL(lower_bound) { LOAD_ROW(x + s + i, s + i >= 0, -1); }
GIVES(lower_bound, "y: -1 -1 100 101 102 103 104 105", .length = 8, .s = -2);

// expect: load: contiguous, mask: range.
KERNEL(unsigned_window) { LOAD_ROW(x + s + i, (unsigned)(s + i) < (unsigned)n, -1); }
GIVES(unsigned_window, "y: -1 -1 100 101 102 103 -1 -1", .length = 8, .s = -2, .n = 4);

// expect: load: contiguous, mask: range.
KERNEL(open_and_closed_bounds) { LOAD_ROW(x + i, a < i && i <= b, -1); }
GIVES(open_and_closed_bounds, "y: -1 -1 -1 103 104 105 -1 -1", .length = 8, .a = 2, .b = 5);

// expect: load: contiguous, mask: range.
KERNEL(closed_bounds) { LOAD_ROW(x + i, i >= a && i <= b, -1); }
GIVES(closed_bounds, "y: -1 -1 102 103 104 105 -1 -1", .length = 8, .a = 2, .b = 5);

// expect: load: contiguous, mask: range.
KERNEL(bound_on_the_left) { LOAD_ROW(x + i, n < i, -1); }
GIVES(bound_on_the_left, "y: -1 -1 102 103", .length = 4, .n = 1);

// expect: load: contiguous, mask: range.
KERNEL(one_lane) { LOAD_ROW(x + i, i == a, -1); }
GIVES(one_lane, "y: -1 -1 102 -1", .length = 4, .a = 2);

// expect: load: contiguous, mask: range.
KERNEL(all_but_one_lane) { LOAD_ROW(x + i, i != a, -1); }

// expect: load: stride 2, mask: range.
KERNEL(scaled_bound) { LOAD_ROW(x + 2 * i, 2 * i < n, -1); }
GIVES(scaled_bound, "y: 100 102 104 -1", .length = 4, .n = 5);

// expect: load: stride 2, mask: uniform, range.
KERNEL(scaled_windows) {
  LOAD_TILE(x + p * (3 * i + s) + 2 * j, 3 * i + s >= 0 && 3 * i + s < a && 2 * j >= 0 && 2 * j < b, -1);
}
GIVES(scaled_windows, "y: 100 102 / 103 105", .rows = 2, .columns = 2, .p = 1, .a = 6, .b = 4);
GIVES(scaled_windows, "y: -1 -1 / 120 122", .rows = 2, .columns = 2, .p = 10, .s = -1, .a = 6, .b = 4);

// expect: load: reversed, mask: range.
KERNEL(descending) { LOAD_ROW(x + n - 1 - i, n - 1 - i >= 0, -1); }
GIVES(descending, "y: 102 101 100 -1", .length = 4, .n = 3);

// expect: load: contiguous, mask: uniform.
KERNEL(flag) { LOAD_ROW(x + i, f, -1); }
GIVES(flag, "y: -1 -1 -1 -1", .length = 4, .f = 0);

// expect: load: contiguous, mask: uniform, range.
KERNEL(flag_and_tail) { LOAD_ROW(x + i, f && i < n, -1); }
GIVES(flag_and_tail, "y: -1 -1 -1 -1", .length = 4, .f = 0, .n = 3);
GIVES(flag_and_tail, "y: 100 101 102 103 -1 -1 -1 -1", .length = 8, .f = 1, .n = 4);
GIVES(flag_and_tail, "y: -1 -1 -1 -1 -1 -1 -1 -1", .length = 8, .f = 0, .n = 4);

// expect: load: contiguous, mask: uniform.
KERNEL(uniform_comparison) { LOAD_TILE(x + 4 * i + j, r < 2, -1); }
GIVES(uniform_comparison, "y: -1 -1 -1 -1 / -1 -1 -1 -1", .rows = 2, .columns = 4, .r = 5);

// expect: load: contiguous, mask: uniform, range.
KERNEL(mask_on_an_axis_of_one) {
  tl_each(i, 1, j, columns) y[j] = tl_load(x + 8 * (r + i) + j, r + i < 2 && j < n, -1);
}
GIVES(mask_on_an_axis_of_one, "y: 100 101 102 103 104 105 106 107", .columns = 8, .n = 8, .r = 0);
GIVES(mask_on_an_axis_of_one, "y: 108 109 110 111 112 113 114 115", .columns = 8, .n = 8, .r = 1);
GIVES(mask_on_an_axis_of_one, "y: -1 -1 -1 -1 -1 -1 -1 -1", .columns = 8, .n = 8, .r = 2);

// expect: load: contiguous, mask: none.
KERNEL(always_true) { LOAD_ROW(x + i, i < length, -1); }

// never: load
KERNEL(always_false) {
  tl_each(i, length) {
    y[i] = tl_load(x + i, i >= length);
    tl_store(z + i, 1, i < 0);
  }
}
GIVES(always_false, "y: 0 0 .", .length = 2);

// expect: load: contiguous, mask: range.
KERNEL(triangle) { LOAD_TILE(x + columns * i + j, j <= i, -1); }
GIVES(triangle, "y: 100 -1 -1 -1 / 104 105 -1 -1 / 108 109 110 -1 / 112 113 114 115", .rows = 4, .columns = 4);

// expect: load: contiguous, mask: range.
KERNEL(shifted_triangle) { LOAD_TILE(x + 3 * i + j, j < i + s, -1); }
GIVES(shifted_triangle, "y: 100 -1 -1 / 103 104 -1 / 106 107 108", .rows = 3, .columns = 3, .s = 1);

// expect: load: contiguous, mask: range.
KERNEL(band) { LOAD_TILE(x + 4 * i + j, j >= i && j < i + n, -1); }
GIVES(band, "y: 100 101 -1 -1 / -1 105 106 -1 / -1 -1 110 111", .rows = 3, .columns = 4, .n = 2);

// expect: load: contiguous, mask: range.
KERNEL(bound_on_flat_offset) { LOAD_TILE(x + 4 * i + j, 4 * i + j < n, -1); }
GIVES(bound_on_flat_offset, "y: 100 101 102 103 / 104 105 -1 -1", .rows = 2, .columns = 4, .n = 6);

// expect: load: contiguous, mask: range.
KERNEL(ragged_rows) { LOAD_TILE(x + 10 * i + j, j < idx[1 + i], -1); }
GIVES(ragged_rows, "y: -1 -1 -1 -1 / 110 111 112 -1", .rows = 2, .columns = 4);

// expect: load: contiguous, mask: range.
KERNEL(outside_a_window) { LOAD_ROW(x + i, i < a || !(i < b), -1); }
GIVES(outside_a_window, "y: 100 101 -1 -1 -1 -1 106 107", .length = 8, .a = 2, .b = 6);

// expect: load: contiguous, mask: per lane.
KERNEL(periodic) { LOAD_ROW(x + i, (i & 3) < 2, -1); }
GIVES(periodic, "y: 100 101 -1 -1 104 105 -1 -1", .length = 8);

// expect: load: contiguous, mask: per lane.
KERNEL(loaded_mask) { LOAD_ROW(x + i, m[i], -1); }
GIVES(loaded_mask, "y: 100 -1 102 -1 -1 105 106 -1", .length = 8);

// expect: load: contiguous, mask: per lane.
KERNEL(constant_table_as_mask) {
  static const int table[4] = {1, 0, 0, 1};
  LOAD_ROW(x + i, table[i % 4], -1);
}
GIVES(constant_table_as_mask, "y: 100 -1 -1 103", .length = 4);

// expect: load: contiguous, mask: uniform, range.
KERNEL(loaded_rows_and_tail) { LOAD_TILE(x + 10 * i + j, m[i] && j < n, -1); }
GIVES(loaded_rows_and_tail, "y: 100 101 102 -1 / -1 -1 -1 -1", .rows = 2, .columns = 4, .n = 3);

// expect: load: contiguous, mask: uniform.
KERNEL(loaded_rows) { LOAD_TILE(x + b + 8 * i + j, m[i], -1); }
GIVES(loaded_rows, "y: 103 104 / -1 -1", .rows = 2, .columns = 2, .b = 3);

// expect: load: contiguous, mask: uniform, per lane.
KERNEL(loaded_on_both_axes) { LOAD_TILE(x + 10 * i + j, m[i] && m[j], -1); }
GIVES(loaded_on_both_axes, "y: 100 -1 102 -1 / -1 -1 -1 -1", .rows = 2, .columns = 4);

// expect: load: contiguous, mask: uniform.
KERNEL(loaded_on_first_of_three_axes) { LOAD_STACK(x + 4 * i + 2 * j + k, idx[i] < 4, -1); }
GIVES(loaded_on_first_of_three_axes, "y: -1 -1 / -1 -1 / 104 105 / 106 107", .r = 2, .rows = 2, .columns = 2);

// expect: load: contiguous, mask: range.
KERNEL(other_by_lane) { LOAD_ROW(x + i, i < a, 50 + i); }
GIVES(other_by_lane, "y: 100 101 52 53", .length = 4, .a = 2);

// expect: load: contiguous, mask: range.
KERNEL(padded_with_zero) { LOAD_ROW(x + s + i, s + i >= 0 && s + i < n, 0); }
GIVES(padded_with_zero, "y: 104 105 0 0", .length = 4, .s = 4, .n = 6);
GIVES(padded_with_zero, "y: 100 101 0 0 0 0 0 0", .length = 8, .n = 2);
GIVES(padded_with_zero, "y: 0 0 100 101", .length = 4, .s = -2, .n = 6);

// expect: load: contiguous, mask: range.
KERNEL_OF(padded_with_nan, float, float) { LOAD_ROW(x + 4 + i, 4 + i < n, NAN); }
GIVES(padded_with_nan, "y: 104 105 NaN NaN", .length = 4, .n = 6);

// expect: store: contiguous, mask: range.
KERNEL(store_with_tail) {
  tl_each(i, length) tl_store(y + s + i, 200 + i, s + i < a);
}
GIVES(store_with_tail, "y: 200 . . . . . . .", .length = 8, .a = 1);
GIVES(store_with_tail, "y: . . . . 200 201 . .", .length = 4, .s = 4, .a = 6);

// expect: store: contiguous, mask: per lane.
KERNEL(store_keeps_gaps) {
  tl_each(i, length) tl_store(y + i, 200 + i, m[i]);
}
GIVES(store_keeps_gaps, "y: 200 . 202 . . 205 206 .", .length = 8);

// expect: load: contiguous, mask: uniform, range.
KERNEL(convolution_with_halo) {
  tl_grid(row, rows)
    tl_each(column, columns) {
      ELEMENT sum = 0;
      for (int down = -1; down <= 1; down++)
        for (int right = -1; right <= 1; right++) {
          tl_index i = row + down, j = column + right;
          sum += w[3 * down + right + 4] * tl_load(x + i * columns + j, i >= 0 && i < rows && j >= 0 && j < columns);
        }
      y[row * columns + column] = sum;
    }
}
