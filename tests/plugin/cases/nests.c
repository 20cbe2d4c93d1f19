// Nests that are reshaped: tiles made wide, rows away from the borders, windows, and grids as the vector's axis.
#include "cases.h"

// expect: vectorised
// never: 16 lanes
KERNEL_OF(tiles_of_bytes, uint8_t, uint8_t) {
  tl_grid(down, tl_cdiv(rows, 4), across, tl_cdiv(columns, 16))
    tl_each(i, 4, j, 16) {
      tl_index row = down * 4 + i, column = across * 16 + j;
      if (row < rows && column < columns) y[row * p + column] = x[row * columns + column + s] + 1;
    }
}
GIVES(tiles_of_bytes, "y: 101 102 . 103 104", .rows = 2, .columns = 2, .p = 3);

// expect: store: contiguous
KERNEL(tiles_of_a_triangle) {
  tl_grid(down, tl_cdiv(rows, 4), across, tl_cdiv(rows, 8))
    tl_each(i, 4, j, 8) {
      int row = down * 4 + i, column = across * 8 + j;
      if (row < rows && column <= row) y[row * rows + column] = x[row] - w[column];
    }
}

// expect: reduction
KERNEL(band_times_a_vector) {
  tl_grid(row, length) {
    float sum = 0;
    tl_each(k, 2 * r + 1) {
      bool inside = row + k - r >= 0 && row + k - r < length;
      tl_reduce_add(sum, tl_load(m + row * (2 * r + 1) + k, inside) * 1.0f * tl_load(m + row + k - r, inside));
    }
    y[row] = sum;
  }
}

// expect: load: contiguous
KERNEL(rows_clamped_at_both_borders) {
  tl_each(i, rows, j, columns)
    y[i * columns + j] = x[tl_clamp(i - 1, 0, rows - 1) * columns + j] - x[tl_clamp(i + 2, 0, rows - 1) * columns + j];
}
GIVES(rows_clamped_at_both_borders, "y: -2 -2 -1", .rows = 3, .columns = 1);

// expect: runs inside the lanes of another axis
// expect: load: contiguous
KERNEL_OF(grid_of_column_sums, int, int) {
  tl_grid(j, length) {
    unsigned sum = 0;
    tl_each(i, rows) tl_reduce_add(sum, x[i * length + j]);
    y[j] = sum;
  }
}
GIVES(grid_of_column_sums, "y: 202 204", .length = 2, .rows = 2);

// expect: fused with another lane loop
// never: reduction
KERNEL_OF(window_of_lanes, int, int16_t) {
  tl_each(j, length) {
    int sum = 0;
    tl_each(down, 3, right, 3) tl_reduce_add(sum, x[down * p + j + right]);
    y[j] = sum;
  }
}
GIVES(window_of_lanes, "y: 954", .length = 1, .p = 5);

// expect: load: contiguous, mask: uniform, range
KERNEL(zeros_outside_a_window) {
  float most = -1;
  tl_each(i, length) {
    y[i] = f && i >= a && i < b ? x[i] * x[i] : i;
    tl_reduce_max(most, y[i]);
  }
  z[0] = most;
}
GIVES(zeros_outside_a_window, "y: 0 10201 2", .length = 3, .f = 1, .a = 1, .b = 2);

// expect: folded for several outer lanes at once
KERNEL_OF(dot_products_of_blocks, int, int8_t) {
  tl_each(block, rows) {
    int dot = 0;
    tl_each(j, 16) tl_reduce_add(dot, x[16 * block + j] * w[16 * block + j]);
    y[block] = dot;
  }
}

// expect: vectorised
KERNEL(prefetched) {
  tl_each(i, length) {
    __builtin_prefetch(w + idx[i]);
    y[i] = x[i];
  }
}
GIVES(prefetched, "y: 100 101", .length = 2);

// expect: load: transposed
// expect: store: transposed
KERNEL(filter_along_each_row) {
  tl_each(i, rows) {
    float state = 0;
    for (int k = 0; k < columns; k++) y[i * columns + k] = state = 0.5f * state + x[i * columns + k];
  }
}
GIVES(filter_along_each_row, "y: 100 151 177.5 191.75 199.875 / 105 158.5 186.25 201.125 209.5625", .rows = 2,
      .columns = 5);

// expect: store: transposed
KERNEL(filter_backwards_in_place) {
  tl_each(i, rows) {
    float state = 0;
    for (int k = columns - 1; k >= 0; k--) y[i * columns + k] = state = 0.5f * state + y[i * columns + k];
  }
}

// expect: load: interleaved
KERNEL(decimating_filter) {
  tl_each(i, length) {
    float sum = 0;
    for (int k = 0; k < columns; k++) sum += x[4 * i + k];
    y[i] = sum;
  }
}
GIVES(decimating_filter, "y: 510 530", .length = 2, .columns = 5);

// expect: store: transposed
KERNEL(long_records_in_place) {
  tl_each(i, length)
    for (int field = 0; field < 4; field++) y[i * p + field] += x[i] * field;
}

// expect: store: contiguous
KERNEL(passes_down_each_column) {
  tl_each(j, columns) {
    float total = 0;
    for (int i = 0; i < rows; i++) total += y[i * columns + j] = x[i * columns + j];
    for (int i = 0; i < rows; i++) y[i * columns + j] -= total;
  }
}
GIVES(passes_down_each_column, "y: -102 -103 / -100 -101", .rows = 2, .columns = 2);

// expect: vectorised
KERNEL(binary_search) {
  tl_each(i, length) {
    int below = 0;
    for (int half = 4; half; half /= 2) below += w[below + half] < x[i] ? half : 0;
    y[i] = below;
  }
}

// expect: load: contiguous, mask: range
KERNEL(triangle_times_vector) {
  tl_grid(i, rows) {
    float sum = 0;
    tl_each(j, columns) tl_reduce_add(sum, tl_load(x + i * columns + j, j <= i + s) * w[j]);
    y[i] = sum;
  }
}

// expect: vectorised
// never: overlap tested
KERNEL(arrays_of_one_struct) {
  struct {
    float to[3][5][16], from[5][3][16];
  } *both = (void *)y;
  tl_each(j, 3, i, 5, k, 16) both->to[j][i][k] = both->from[i][j][k];
}
