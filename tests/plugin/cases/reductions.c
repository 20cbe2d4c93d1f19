// Reductions, positions of extremes, and scans.
// also: -O3 -DELEMENT=double
// also: -O2 -DELEMENT=int16_t
#include "cases.h"

// expect: reduction
KERNEL(sum) {
  ELEMENT total = 0;
  tl_each(i, length) tl_reduce_add(total, tl_load(x + i, i < n, 0));
  y[0] = total;
}
GIVES(sum, "y: 201", .length = 8, .n = 2);

// expect: reduction
KERNEL_OF(sum_of_negative_zeros, float, float) {
  float total = -0.0f;
  tl_each(i, length) tl_reduce_add(total, -fabsf(0 * x[i]));
  y[0] = total;
}

// expect: stays scalar: a float sum or product must keep its order
KERNEL_OF(unmarked_sum_keeps_its_order, float, float) {
  float total = 0;
  tl_each(i, length) total += x[i];
  y[0] = total;
}

// expect: reduction
KERNEL(product) {
  ELEMENT total = 3;
  tl_each(i, length) tl_reduce_mul(total, m[i] ? -1 : 1);
  y[0] = total;
}
GIVES(product, "y: -3", .length = 6);

// expect: reduction
KERNEL(greatest_and_least) {
  ELEMENT top = -100, bottom = 120;
  tl_each(i, length) {
    tl_reduce_max(top, x[i]);
    if (m[i]) tl_reduce_min(bottom, w[i]);
  }
  y[0] = top, y[1] = bottom;
}
GIVES(greatest_and_least, "y: 103 100", .length = 4);
GIVES(greatest_and_least, "y: -100 120", .length = 0);

// expect: reduction
KERNEL_OF(bitwise_folds, uint16_t, uint16_t) {
  uint16_t all = 0xffff, any = 0, parity = 0;
  tl_each(i, length) {
    tl_reduce_and(all, x[i]);
    tl_reduce_or(any, x[i]);
    tl_reduce_xor(parity, x[i]);
  }
  y[0] = all, y[1] = any, y[2] = parity;
}
GIVES(bitwise_folds, "y: 100 103 103", .length = 3);

/* In lane order the sum never overflows; by even and odd lanes it would. */
// expect: reduction
KERNEL_OF(signed_sum_that_cancels, int, int) {
  int total = 0;
  tl_each(i, length) tl_reduce_add(total, (i & 1 ? -1 : 1) * (INT32_MAX - 200 - idx[i]));
  y[0] = total;
}

// expect: reduction
KERNEL_OF(widening_dot_product, int32_t, int8_t) {
  int32_t total = 0;
  tl_each(i, length) tl_reduce_add(total, x[i] * w[i]);
  y[0] = total;
}
GIVES(widening_dot_product, "y: 20201", .length = 2);

// expect: reduction
KERNEL_OF(sum_of_absolute_differences, uint32_t, uint8_t) {
  uint32_t total = 0;
  tl_each(i, length) tl_reduce_add(total, x[i] > w[i] ? x[i] - w[i] : w[i] - x[i]);
  y[0] = total;
}

// expect: reduction
KERNEL(along_rows) {
  ELEMENT totals[MAX_ROWS] = {0};
  tl_each(i, rows, j, columns) tl_reduce_add(totals[i], x[i * columns + j]);
  tl_each(i, rows) y[i] = totals[i];
}
GIVES(along_rows, "y: 201 205", .rows = 2, .columns = 2);

KERNEL(along_columns) {
  ELEMENT totals[MAX_COLUMNS] = {0};
  tl_each(i, rows, j, columns) tl_reduce_add(totals[j], x[i * columns + j]);
  tl_each(j, columns) y[j] = totals[j];
}
GIVES(along_columns, "y: 202 204", .rows = 2, .columns = 2);

// expect: kept in a register
KERNEL(accumulator_in_memory) {
  tl_each(i, rows, j, columns) tl_reduce_add(y[i], x[i * columns + j]);
}

KERNEL(accumulator_that_no_lane_touches) {
  tl_each(i, length)
    if (m[i]) tl_reduce_max(y[0], x[i]);
}

KERNEL(accumulator_among_its_terms) {
  tl_each(i, length) tl_reduce_add(x[s], x[i]);
}
GIVES(accumulator_among_its_terms, "x: 100 504 102", .length = 3, .s = 1);

// expect: scan
KERNEL(accumulator_read_by_the_body) {
  ELEMENT total = 0;
  tl_each(i, length) {
    y[i] = total;
    tl_reduce_add(total, x[i]);
  }
}
GIVES(accumulator_read_by_the_body, "y: 0 100 201", .length = 3);

// expect: selection
KERNEL_OF(first_greatest, int, ELEMENT) {
  ELEMENT best = -3;
  tl_index at = -1;
  tl_each(i, length) tl_reduce_argmax(best, at, x[i], i);
  y[0] = at;
}
GIVES(first_greatest, "y: 4", .length = 5);

// expect: selection
KERNEL_OF(first_least_of_a_tile, int, int) {
  int best = INT32_MAX, at = -1;
  tl_each(i, rows, j, columns) tl_reduce_argmin(best, at, idx[i * columns + j], 100 * i + j);
  y[0] = best, y[1] = at;
}
GIVES(first_least_of_a_tile, "y: 0 1", .rows = 3, .columns = 8);

// expect: scan
KERNEL(running_sum) {
  ELEMENT total = 0;
  tl_each(i, length) y[i] = tl_scan_add(total, x[i]);
  z[0] = total;
}
GIVES(running_sum, "y: 100 201 303", .length = 3);

// expect: scan
KERNEL(running_greatest_of_live_lanes) {
  ELEMENT top = -9;
  tl_each(i, length)
    if (m[i]) y[i] = tl_scan_max(top, x[i]);
}
GIVES(running_greatest_of_live_lanes, "y: 100 . 102 .", .length = 4);

KERNEL(running_sums_down_columns) {
  ELEMENT totals[MAX_COLUMNS] = {0};
  tl_each(i, rows, j, columns) y[i * columns + j] = tl_scan_add(totals[j], x[i * columns + j]);
}
GIVES(running_sums_down_columns, "y: 100 101 / 202 204", .rows = 2, .columns = 2);

// expect: scan
KERNEL(compaction) {
  int count = 0;
  tl_each(i, length)
    if (m[i]) y[count++] = x[i];
}
GIVES(compaction, "y: 100 102 105 106 .", .length = 8);

// expect: scan
KERNEL_OF(compaction_of_two_arrays_by_a_pointer, double, float) {
  double *next = y;
  int count = 0;
  tl_each(i, length) {
    if (m[i] && i >= a) *next++ = x[i];
    int slot = tl_scan_add(count, !m[i]);
    tl_store(idx + slot - 1, i, !m[i]);
  }
  z[0] = (double)(next - y);
}

// expect: selection
KERNEL(last_value_whose_first_lanes_ignore_data) {
  int last = 0;
  tl_each(i, length) {
    int value = (idx[i] & 255) * (i >= 17);
    if (m[i]) last = value;
  }
  y[0] = (float)last;
}

// expect: stays scalar
KERNEL(value_that_leaves_by_four_exits) {
  int places[300];
  float most = 0;
  tl_each(i, 300) places[i] = i - 2;
  tl_each(i, 300) {
    tl_reduce_max(most, x[places[i]]);
    if (!(m[places[i]] && places[i] < far && i < b)) break;
    x[i] = 1;
  }
  x[5] = most;
}

// expect: reduction
KERNEL_OF(extremes_of_bytes, int, uint8_t) {
  int least = a, most = b;
  tl_each(i, length) {
    tl_reduce_min(least, x[i]);
    tl_reduce_max(most, x[i]);
  }
  y[0] = least;
  y[1] = most;
}
GIVES(extremes_of_bytes, "y: 100 102", .length = 3, .a = 1000, .b = -5);
GIVES(extremes_of_bytes, "y: 1000 -5", .length = 0, .a = 1000, .b = -5);
