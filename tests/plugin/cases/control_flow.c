// Branches, exits, inner loops and helpers in a lane body; and one file at every kind of build.
// also: -O0
// also: -Og -g
// also: -O1
// also: -Os
// also: -O3 -g -fcompare-debug
// also: -O2 -flto
// also: -O2 -fopenmp
// also: -O2 -fsanitize=address,undefined
// also: -O2 -fnon-call-exceptions -fexceptions -frounding-math
// also: -O2 -fPIC -fno-strict-aliasing --param=ggc-min-expand=0 --param=ggc-min-heapsize=4096
#include "cases.h"

KERNEL(if_and_else) {
  tl_each(i, length) {
    if (x[i] > 2)
      y[i] = w[i];
    else if (i < n)
      z[i] = x[i] + 1;
  }
}

KERNEL(switch_by_lane) {
  tl_each(i, length) switch (idx[i]) {
    case 0: y[i] = x[i]; break;
    case 3: y[i] = w[i] + 10; break;
    default: y[i] = 1;
    }
}
GIVES(switch_by_lane, "y: 1 101 112 113", .length = 4);

// expect: store: contiguous, mask: per lane.
KERNEL(continue_skips_a_lane) {
  tl_each(i, length) {
    if (!m[i]) continue;
    y[i] = x[i];
  }
}
GIVES(continue_skips_a_lane, "y: 100 . 102 .", .length = 4);

KERNEL(break_ends_the_last_axis) {
  tl_each(i, rows, j, columns) {
    if (idx[i + j] == 0) break;
    y[i * columns + j] = x[j];
  }
}
GIVES(break_ends_the_last_axis, "y: 100 . / . . / 100 101", .rows = 3, .columns = 2);

// expect: store: contiguous, mask: none.
KERNEL(break_at_a_bound) {
  tl_each(i, length) {
    if (i >= n) break;
    y[i] = x[i];
  }
}
GIVES(break_at_a_bound, "y: 100 101 .", .length = 4, .n = 2);

// expect: no remark
KERNEL(unconditional_break) {
  tl_each(i, length) {
    y[i] = x[i];
    break;
  }
}
GIVES(unconditional_break, "y: 100 .", .length = 4);

// expect: stays scalar: it may stop early
KERNEL(return_from_a_lane) {
  tl_each(i, length) {
    if (idx[i] == 3) return;
    y[i] = x[i];
  }
  z[0] = 1;
}
GIVES(return_from_a_lane, "y: 100 101 . .", .length = 4);
GIVES(return_from_a_lane, "z: .", .length = 4);

// expect: store: contiguous, mask: none.
KERNEL(return_between_loops) {
  ELEMENT values[MAX_LENGTH];
  tl_each(i, length) values[i] = x[i];
  if (!f) return;
  tl_each(i, length) y[i] = values[i];
}
GIVES(return_between_loops, "y: . .", .length = 2, .f = 0);

// expect: stays scalar
KERNEL(goto_out_of_a_nest) {
  tl_each(i, rows, j, columns) {
    if (idx[i * columns + j] == 7) goto done;
    y[i * columns + j] = 1;
  }
  z[0] = 1;
done:
  z[1] = 2;
}
GIVES(goto_out_of_a_nest, "y: 1 1 1 / 1 . .", .rows = 2, .columns = 3);
GIVES(goto_out_of_a_nest, "z: . 2", .rows = 2, .columns = 3);

// expect: stays scalar
KERNEL(lane_changed_by_the_body) {
  tl_each(i, length) y[i += idx[i] & 1] = 1;
}
GIVES(lane_changed_by_the_body, "y: . 1 . 1 .", .length = 4);

KERNEL_OF(trips_differ_by_lane, int, int) {
  tl_each(i, length) {
    int rest = x[i], digits = 0;
    while (rest > 0) rest /= 4, digits++;
    y[i] = digits;
  }
}
GIVES(trips_differ_by_lane, "y: 4 4", .length = 2);

// expect: load: contiguous, mask: range.
KERNEL(inner_loop_of_run_time_trips) {
  tl_each(i, length) {
    ELEMENT sum = 0;
    for (int tap = 0; tap < t; tap++) sum += w[tap] * tl_load(x + i + tap, i + tap < n);
    y[i] = sum;
  }
}

static inline ELEMENT sample(const ELEMENT *image, tl_index row, tl_index column, int rows, int columns) {
  if (row < 0 || row >= rows) return 0;
  return image[row * columns + tl_clamp(column, 0, columns - 1)];
}

static inline ELEMENT large_helper(const ELEMENT *image, tl_index row, tl_index column, int rows, int columns) {
  return sample(image, row - 1, column, rows, columns) + sample(image, row + 1, column, rows, columns) +
         sample(image, row, column - 1, rows, columns) + sample(image, row, column + 1, rows, columns) -
         4 * sample(image, row, column, rows, columns);
}

KERNEL(helpers) {
  tl_each(i, rows, j, columns)
    y[i * columns + j] = large_helper(x, i, j, rows, columns) * large_helper(w, i, j, rows, columns);
}

KERNEL(values_used_after_the_loop) {
  ELEMENT last = -1, last_live = -1;
  tl_each(i, length) {
    y[i] = last = x[i] + 1;
    if (m[i]) last_live = x[i];
  }
  z[0] = last, z[1] = last_live;
}
GIVES(values_used_after_the_loop, "z: 105 102", .length = 5);
GIVES(values_used_after_the_loop, "z: -1 -1", .length = 0);

// expect: load: contiguous, mask: none.
// expect: store: contiguous, mask: none.
KERNEL(pointers_bumped_by_each_lane) {
  tl_each(i, length) *y++ = *x++;
}

KERNEL(programs_of_a_grid) {
  float values[MAX_ROWS][MAX_COLUMNS] = {0};
  tl_grid(row, rows, block, tl_cdiv(columns, 32))
    tl_each(lane, 32) {
      tl_index column = block * 32 + lane;
      tl_store(&values[row][column], x[row * p + column], column < columns);
    }
  LOAD_TILE(&values[i][j]);
}

KERNEL(marked_fold_and_dot) {
  float sums[2][8] = {0}, left[2][4], right[4][8], total = 0;
  tl_each(i, 2, k, 4) left[i][k] = x[4 * i + k];
  tl_each(k, 4, j, 8) right[k][j] = w[8 * k + j];
  tl_dot(sums, left, right);
  tl_each(i, 2, j, 8) tl_reduce_add(total, sums[i][j]);
  y[0] = total;
}

// expect: no remark
KERNEL(markers_outside_a_lane_loop) {
  ELEMENT total = tl_load(x, f, 2);
  tl_reduce_add(total, 1);
  tl_store(y, total, s > 0);
}
GIVES(markers_outside_a_lane_loop, "y: 3", .f = 0, .s = 1);

// expect: vectorised
KERNEL(inner_loop_that_stops_at_once) {
  tl_each(i, length) {
    bool is_early = i < a;
    float value = tl_load(x + i, is_early);
    for (int k = 0; k < r; k++) {
      value += 1;
      if (is_early) break;
    }
    y[i] = value;
  }
}
GIVES(inner_loop_that_stops_at_once, "y: 101 102 3", .length = 3, .a = 2, .r = 3);

// expect: stays scalar: it may stop early
KERNEL(copy_that_may_stop_early) {
  ELEMENT tile[MAX_COLUMNS] = {0};
  tl_each(i, columns) tile[i] += x[i];
  tl_each(i, columns, j, rows) {
    if (m[i + j]) break;
    tl_store(y + idx[i + j], tile[columns - 1 - i], j < rows);
  }
}

// expect: stays scalar: it may stop early
KERNEL(row_pass_that_may_stop_early) {
  tl_grid(i, rows) {
    tl_each(j, columns) {
      if (x[i * columns + j] < 0) break;
      z[j] = 1;
    }
    tl_each(j, columns) y[i * columns + j] = tl_exp(w[j] / 64);
  }
}
