// Indices that come from memory, or are no linear function of the lanes.
// also: -O2 -DFIXED_SHAPES
// also: -O2 -DELEMENT=int64_t
// also: -Os -DELEMENT=uint8_t
#include "cases.h"

// expect: load: gather
KERNEL(gather) { LOAD_ROW(x + idx[i]); }
GIVES(gather, "y: 105 100 103 103 107 101 102 106", .length = 8);

// expect: load: gather, mask: range.
KERNEL(gather_defaults_to_zero) { LOAD_ROW(x + idx[i], i < a); }
GIVES(gather_defaults_to_zero, "y: 105 100 0 0", .length = 4, .a = 2);

// expect: load: gather, mask: range, per lane.
KERNEL(gather_of_valid_indices) { LOAD_ROW(x + idx[i], idx[i] < n && i < a, -1); }
GIVES(gather_of_valid_indices, "y: 105 100 103 103 -1 101 102 -1", .length = 8, .n = 6, .a = 7);

// expect: load: periodic, mask: per lane.
KERNEL(far_address_of_an_off_lane) { LOAD_ROW(x + ((i & 1) ? 10000 : 0), !(i & 1), -1); }
GIVES(far_address_of_an_off_lane, "y: 100 -1 100 -1", .length = 4);

// expect: load: row gather
KERNEL(row_gather) { LOAD_TILE(x + 10 * idx[i] + j); }
GIVES(row_gather, "y: 150 151 152 153 / 100 101 102 103", .rows = 2, .columns = 4);

// expect: load: gather
KERNEL(column_gather) { LOAD_TILE(x + 10 * i + idx[j]); }
GIVES(column_gather, "y: 105 100 103 103 / 115 110 113 113", .rows = 2, .columns = 4);

// expect: load: row gather
KERNEL(gathered_row_plus_remainder) { LOAD_TILE(x + 10 * (idx[i] + i % 2) + j); }
GIVES(gathered_row_plus_remainder, "y: 150 151 / 110 111 / 130 131 / 140 141", .rows = 4, .columns = 2);

// expect: load: gather
KERNEL(gather_on_two_axes) { LOAD_TILE(x + 10 * idx[i] + idx[4 + j]); }
GIVES(gather_on_two_axes, "y: 157 151 152 156 / 107 101 102 106", .rows = 2, .columns = 4);
GIVES(gather_on_two_axes, "y: 157 151 / 107 101", .rows = 2, .columns = 2);

// expect: load: gather
KERNEL(index_of_both_lanes) { LOAD_TILE(x + idx[4 * i + j]); }
GIVES(index_of_both_lanes, "y: 105 100 103 103 / 107 101 102 106", .rows = 2, .columns = 4);

// expect: load: gather
KERNEL(product_of_lanes) { LOAD_ROW(x + i * i); }
GIVES(product_of_lanes, "y: 100 101 104 109", .length = 4);

// expect: store: scatter
KERNEL(scatter_with_duplicates) {
  tl_each(i, length) tl_store(y + idx[i], 200 + i);
}
GIVES(scatter_with_duplicates, "y: 201 . . 203 . 200 . .", .length = 4);

// expect: store: scatter
KERNEL(masked_scatter) {
  tl_each(i, length) tl_store(y + idx[i], x[i] + w[i], m[i]);
}

// expect: store: row scatter
KERNEL(row_scatter_adds_repeated_rows) {
  tl_each(i, rows, j, columns) x[idx[i] * columns + j] += w[i * columns + j];
}
GIVES(row_scatter_adds_repeated_rows, "x: 201 101 102 308 104 205", .rows = 4, .columns = 1);

/* A prefetch of a later row must not read indices past the last. */
// expect: load: row gather
KERNEL(sum_of_gathered_rows) {
  ELEMENT sums[64] = {0};
  tl_each(k, length, j, 64) tl_reduce_add(sums[j], tl_load(x + idx[k] * columns + j, idx[k] >= 0 && j < columns));
  tl_each(j, 64) tl_store(y + j, sums[j], j < columns);
}
GIVES(sum_of_gathered_rows, "y: 210 212 .", .length = 2, .columns = 2);

// expect: load: clamped, mask: none.
KERNEL(base_chosen_by_lane) { LOAD_ROW((m[i] ? x : x + 50) + i); }
GIVES(base_chosen_by_lane, "y: 100 151 102 153", .length = 4);

// expect: load: contiguous, mask: none.
KERNEL(base_chosen_by_branch) { LOAD_ROW((f ? x : w + 50) + i); }
GIVES(base_chosen_by_branch, "y: 150 151", .length = 2, .f = 0);

// expect: load: gather, mask: per lane.
KERNEL(neighbours_under_their_own_masks) {
  tl_each(i, length) y[i] = tl_load(x + idx[i] - 1, idx[i] > 0, 1) - 2 * tl_load(x + idx[i], idx[i] < n + 7);
}
GIVES(neighbours_under_their_own_masks, "y: 104 -199 -104", .length = 3, .n = -3);

// expect: load: gather
KERNEL(ring_at_a_loaded_delay) { LOAD_ROW(x + tl_mod(far + 3 * i - idx[i], n)); }
GIVES(ring_at_a_loaded_delay, "y: 102 103 103 106", .length = 4, .n = 7);

// expect: lane loop: vectorised
KERNEL_OF(long_quotients, int64_t, int) {
  tl_each(i, length) y[i] = (x[i] * (int64_t)40000 + i) / n + (x[i] - i * 70000) % 1000003;
}
GIVES(long_quotients, "y: 571528 507244", .length = 2, .n = 7);
