// Indices that are linear only piece by piece: remainders, quotients and clamps.
// also: -O2 -DFIXED_SHAPES
// also: -O2 -DELEMENT=int16_t
#include "cases.h"

// expect: load: wrapped columns, mask: none.
KERNEL(ring_buffer) { LOAD_ROW(x + (s + i) % n); }
GIVES(ring_buffer, "y: 106 107 100 101", .length = 4, .s = 6, .n = 8);
GIVES(ring_buffer, "y: 101 102 100 101 102 100 101 102", .length = 8, .s = 1, .n = 3);
GIVES(ring_buffer, "y: 101 102 103 104", .length = 4, .s = 9, .n = 8);

// expect: load: wrapped columns, mask: none.
KERNEL(columns_wrap) { LOAD_TILE(x + p * (r + i) + (6 + j) % n); }
GIVES(columns_wrap, "y: 122 123 116 117 / 130 131 124 125", .rows = 2, .columns = 4, .p = 8, .r = 2, .n = 8);
GIVES(columns_wrap, "y: 116 117 110 111 / 126 127 120 121", .rows = 2, .columns = 4, .p = 10, .r = 1, .n = 8);

// expect: load: wrapped rows, mask: none.
KERNEL(rows_wrap) { LOAD_TILE(x + b + p * ((s + i) % n) + j); }
GIVES(rows_wrap, "y: 116 117 / 124 125 / 100 101 / 108 109", .rows = 4, .columns = 2, .p = 8, .s = 2, .n = 4);
GIVES(rows_wrap, "y: 117 118 / 125 126 / 101 102 / 109 110", .rows = 4, .columns = 2, .p = 8, .s = 2, .n = 4, .b = 1);
GIVES(rows_wrap, "y: 104 105 / 108 109 / . .", .rows = 2, .columns = 2, .p = 4, .s = 1, .n = 8);
GIVES(rows_wrap, "y: 150 151 / 160 161 / 100 101 / 110 111", .rows = 4, .columns = 2, .p = 10, .s = 5, .n = 7);

// expect: lane loop: vectorised
// never: gather
KERNEL(rows_wrap_column_major) { LOAD_TILE(x + (2 + i) % n + p * (1 + j)); }
GIVES(rows_wrap_column_major, "y: 106 110 / 107 111 / 104 108 / 105 109", .rows = 4, .columns = 2, .p = 4, .n = 4);

// expect: load: wrapped rows, wrapped columns, mask: none.
KERNEL(torus) { LOAD_TILE(x + n * ((s + i) % a) + (s + j) % n); }
GIVES(torus, "y: 110 111 108 109 / 102 103 100 101", .rows = 2, .columns = 4, .s = 2, .a = 3, .n = 4);
GIVES(torus, "y: 103 102 / 101 100", .rows = 2, .columns = 2, .s = 1, .a = 2, .n = 2);

// expect: load: periodic
KERNEL(torus_of_constant_size) { LOAD_TILE(x + 4 * ((2 + i) % 3) + (2 + j) % 4); }
GIVES(torus_of_constant_size, "y: 110 111 108 109 / 102 103 100 101", .rows = 2, .columns = 4);

// expect: load: wrapped columns, mask: range.
KERNEL(masked_wrap) { LOAD_ROW(x + (s + i) % n, i < a, -1); }
GIVES(masked_wrap, "y: 102 100 101 102 100 101 -1 -1", .length = 8, .s = 5, .n = 3, .a = 6);
GIVES(masked_wrap, "y: 106 107 100 -1", .length = 4, .s = 6, .n = 8, .a = 3);

// expect: load: wrapped columns, mask: range.
KERNEL(masked_wrapped_columns) { LOAD_TILE(x + 8 * i + (6 + j) % n, j < a, -1); }
GIVES(masked_wrapped_columns, "y: 106 107 100 -1 / 114 115 108 -1", .rows = 2, .columns = 4, .n = 8, .a = 3);

// expect: load: wrapped columns, mask: uniform.
KERNEL(wrapped_columns_of_chosen_rows) { LOAD_TILE(x + 8 * i + (6 + j) % n, m[i], -1); }
GIVES(wrapped_columns_of_chosen_rows, "y: 106 107 100 101 / -1 -1 -1 -1", .rows = 2, .columns = 4, .n = 8);

// expect: load: wrapped columns, mask: uniform.
KERNEL(modulus_of_zero_under_a_mask) { LOAD_ROW(x + (s + i) % a, a != 0, -1); }
GIVES(modulus_of_zero_under_a_mask, "y: -1 -1", .length = 2, .a = 0);

// expect: load: periodic, mask: none.
KERNEL(power_of_two_wrap) { LOAD_ROW(x + ((s + i) & 7)); }
GIVES(power_of_two_wrap, "y: 106 107 100 101", .length = 4, .s = 6);

// expect: load: wrapped columns, mask: none.
KERNEL(long_power_of_two_wrap) { LOAD_ROW(x + ((s + i) & 127)); }

// expect: load: wrapped columns, mask: none.
KERNEL(floor_modulo_by_hand) { LOAD_ROW(x + ((s + i) % n + n) % n); }
GIVES(floor_modulo_by_hand, "y: 106 107 100 101", .length = 4, .s = -2, .n = 8);

// expect: load: wrapped columns, mask: none.
KERNEL(floor_modulo) { LOAD_ROW(x + tl_mod(s + i, n)); }
GIVES(floor_modulo, "y: 106 107 100 101", .length = 4, .s = -2, .n = 8);

// expect: load: wrapped columns, mask: none.
KERNEL(wrap_by_subtraction) { LOAD_ROW(x + (s + i >= n ? s + i - n : s + i)); }

// expect: load: wrapped columns, reversed
KERNEL(wrap_backwards) { LOAD_ROW(x + tl_mod(s - i, n)); }

// expect: load: wrapped columns, mask: none.
KERNEL(offset_after_modulo) { LOAD_ROW(x + b + (s + i) % n); }
GIVES(offset_after_modulo, "y: 112 113 110 111", .length = 4, .b = 10, .s = 2, .n = 4);
GIVES(offset_after_modulo, "y: 114 115 116 109", .length = 4, .b = 16, .s = -10, .n = 8);

// expect: load: wrapped columns, stride 2
KERNEL(strided_wrap) { LOAD_ROW(x + 2 * ((2 + i) % n)); }
GIVES(strided_wrap, "y: 104 106 100 102", .length = 4, .n = 4);

// expect: load: wrapped columns, stride 2
KERNEL(lane_added_to_its_remainder) { LOAD_ROW(x + i % n + i); }
GIVES(lane_added_to_its_remainder, "y: 100 102 104 106 104 106 108 110", .length = 8, .n = 4);

// expect: load: periodic
KERNEL(nested_modulo) { LOAD_ROW(x + (3 + i) % 5 % 3); }
GIVES(nested_modulo, "y: 100 101 100 101 102 100 101 100", .length = 8);

// expect: load: periodic
KERNEL(repeat_in_threes) { LOAD_ROW(x + i / 3); }
GIVES(repeat_in_threes, "y: 100 100 100 101 101 101 102 102", .length = 8);

// expect: load: periodic
KERNEL(swapped_pairs) { LOAD_ROW(x + ((s + i) ^ 1)); }
GIVES(swapped_pairs, "y: 100 103 102 105 104", .length = 5, .s = 1);

// expect: load: wrapped columns
KERNEL(repeat_at_run_time) { LOAD_ROW(x + i / n); }
GIVES(repeat_at_run_time, "y: 100 100 100 101 101", .length = 5, .n = 3);

// expect: load: repeated
KERNEL(bits_of_words) {
  tl_each(i, length) y[i] = m[i / 32] >> i % 32 & 1 ? x[i] : 0;
}

// expect: load: repeated
KERNEL(repeat_by_division) { LOAD_ROW(x + i / 4); }
GIVES(repeat_by_division, "y: 100 100 100 100 101 101 101 101", .length = 8);

// expect: load: repeated, mask: none.
KERNEL(repeat_by_shift) { LOAD_ROW(x + ((s + i) >> 5)); }

// expect: load: wrapped columns, mask: none.
KERNEL(flat_index_split) { LOAD_ROW(x + 10 * ((s + i) / n) + (s + i) % n); }
GIVES(flat_index_split, "y: 101 102 110 111 112 120 121 122", .length = 8, .s = 1, .n = 3);

// expect: load: clamped, mask: none.
KERNEL(clamp_by_hand) { LOAD_ROW(x + (s + i < 0 ? 0 : s + i > n ? n : s + i)); }
GIVES(clamp_by_hand, "y: 100 100 100 101 102 103 104 104", .length = 8, .s = -2, .n = 4);

// expect: load: clamped, mask: none.
KERNEL(clamp_to_edge) { LOAD_ROW(x + tl_clamp(s + i, 0, n)); }
GIVES(clamp_to_edge, "y: 100 100 100 101 102 103 104 104", .length = 8, .s = -2, .n = 4);

// expect: load: clamped, mask: none.
KERNEL(mirror_at_edge) { LOAD_ROW(x + (s + i < 0 ? -(s + i) : s + i)); }
GIVES(mirror_at_edge, "y: 102 101 100 101", .length = 4, .s = -2);

// expect: store: wrapped columns
KERNEL(wrapped_store) {
  tl_each(i, length) tl_store(y + (s + i) % n, 200 + i);
}
GIVES(wrapped_store, "y: 202 203 . . . . 200 201", .length = 4, .s = 6, .n = 8);
GIVES(wrapped_store, "y: 206 207 205 . . . . .", .length = 8, .n = 3);

// expect: store: wrapped rows, wrapped columns, mask: range.
KERNEL(masked_store_on_a_torus) {
  tl_each(i, rows, j, columns) tl_store(y + (r + i) % t * n + (s + j) % n, x[i * columns + j], i < a && j < b);
}

// expect: wrapped columns
KERNEL(cursor_that_is_reset) {
  int at = s;
  tl_each(i, length) {
    y[i] = x[at];
    if (++at == n) at = 0;
  }
  z[0] = at;
}
GIVES(cursor_that_is_reset, "y: 102 100 101 102", .length = 4, .s = 2, .n = 3);
GIVES(cursor_that_is_reset, "y: 104 105", .length = 2, .s = 4, .n = 3);

// expect: wrapped columns
KERNEL(cursor_with_a_remainder) {
  int at = s;
  tl_each(i, length) y[i] = x[at], at = (at + 1) % n;
}
GIVES(cursor_with_a_remainder, "y: 102 100 101", .length = 3, .s = 2, .n = 3);

// expect: vectorised
KERNEL(low_bits_of_a_quotient) {
  tl_each(i, 16) y[i] = x[(i / 4) ^ 3];
}
GIVES(low_bits_of_a_quotient, "y: 103 103 103 103 102 102 102 102 101 101 101 101 100 100 100 100", .length = 0);
