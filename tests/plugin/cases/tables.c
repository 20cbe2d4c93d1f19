// Small tables, and several updates through indices.
#include "cases.h"

// expect: load: gather
KERNEL_OF(table_of_bytes, uint8_t, uint8_t) {
  tl_each(i, length) y[i] = w[x[i]];
}

// expect: load: gather
KERNEL_OF(table_with_signed_indices, int16_t, int16_t) {
  tl_each(i, length) y[i] = tl_load(w + (int8_t)x[i], m[i]);
}

// expect: load: gather
KERNEL(table_of_a_few_floats) {
  tl_each(i, length) y[i] = x[idx[i] & 15];
}

// expect: load: gather
KERNEL(declared_table) {
  static const float squares[40] = {0, 1, 4, 9, [39] = 1521};
  tl_each(i, length) y[i] = squares[(i + (unsigned)idx[i] % 8) % 40] - squares[tl_clamp(i - 1, 0, 3)];
}

// expect: replaced by the table's value
KERNEL_OF(constant_weights, uint8_t, uint8_t) {
  static const int weights[3] = {1, 2, 1};
  tl_each(i, length) {
    int sum = 0;
    tl_each(k, 3) sum += weights[k] * x[i + k];
    y[i] = sum >> 2;
  }
}
GIVES(constant_weights, "y: 101 102", .length = 2);

// expect: replaced by the table's value
KERNEL(local_weights) {
  float weights[3];
  weights[0] = weights[2] = -1, weights[1] = 3;
  tl_each(i, length) {
    float sum = 0;
    for (int k = 0; k < 3; k++) sum += weights[k] * x[i + k];
    y[i] = sum;
  }
}
GIVES(local_weights, "y: 101 102", .length = 2);

// expect: store: scatter
KERNEL(deposit_on_two_cells) {
  tl_each(i, length)
    if (m[i]) {
      y[idx[i]] += x[i];
      y[idx[i] + 1] -= w[i];
    }
}

// expect: store: scatter
KERNEL(greatest_for_each_index) {
  tl_each(i, length)
    if (x[i] > y[idx[i]]) y[idx[i]] = x[i];
}

// expect: load: gather
KERNEL(indices_bounded_by_their_mask) {
  tl_each(i, length) y[i] = tl_load(x + idx[i] * p + m[i], idx[i] >= 0 && idx[i] < rows && m[i] >= 0 && m[i] < columns);
}

// expect: load: gather
KERNEL(delay_line) {
  tl_each(i, length) y[i] = x[(i - (idx[i] & 7)) & (n - 1)];
}

// expect: store: contiguous
KERNEL(mask_of_bits) {
  tl_each(i, length) y[i] = (unsigned)m[i / 8] >> i % 8 & 1 ? x[i] : 0;
}

// expect: load: gather
KERNEL(tables_picked_by_strided_codes) {
  tl_each(i, length) y[i] = tl_load(w + tl_load(idx + 16 * i, i < a));
}
