// Several elements for each lane: pixels, stereo frames and neighbours in a table.
// also: -O2 -DELEMENT=uint8_t
// also: -O2 -DELEMENT=int16_t
// also: -O3 -DELEMENT=double
#include "cases.h"

// expect: load: interleaved
// expect: store: interleaved
KERNEL(mirrored_and_swapped) {
  tl_each(i, length) {
    ELEMENT *from = x + 3 * (length - 1 - i), red = from[0], green = from[1], blue = from[2];
    y[3 * i] = blue, y[3 * i + 1] = green, y[3 * i + 2] = red;
  }
}
GIVES(mirrored_and_swapped, "y: 105 104 103 102 101 100", .length = 2);

// expect: store: interleaved
KERNEL(stored_backwards_under_a_mask) {
  tl_each(i, length, c, 2) tl_store(y - 2 * i + c, x[i] + c, i >= a);
}

// never: gather
KERNEL(mean_of_neighbouring_pixels) {
  tl_each(i, length, c, 4) y[4 * i + c] = (x[8 * i + c] + x[8 * i + 4 + c]) / 2;
}
GIVES(mean_of_neighbouring_pixels, "y: 102 103 104 105", .length = 1);

// expect: load: interleaved
KERNEL(channels_with_gains_and_a_shared_term) {
  tl_each(i, length, c, 3) y[3 * i + c] = tl_load(x + 3 * i + c, i < a) * (c + 1) - x[3 * i + 2];
}
GIVES(channels_with_gains_and_a_shared_term, "y: -2 100 204", .length = 1, .a = 1);

// expect: load: interleaved
KERNEL_OF(fields_of_a_word, float, int8_t) {
  tl_each(i, length) y[i] = x[4 * i + 1] * 0.5f + (uint8_t)w[4 * i] - x[4 * i + 2];
}

// expect: reduction
// expect: load: interleaved
KERNEL_OF(peak_of_each_channel, int, int16_t) {
  int peak[2] = {0};
  tl_each(i, length, c, 2) tl_reduce_max(peak[c], tl_abs(tl_load(x + 2 * i + c, i < a)));
  y[0] = peak[0], y[1] = peak[1];
}
GIVES(peak_of_each_channel, "y: 102 103", .length = 3, .a = 2);

// expect: load: gather
KERNEL(neighbours_in_a_table) {
  tl_each(i, length) y[i] = x[idx[i]] - x[idx[i] + 1] + x[idx[i] + 2];
}

// expect: load: interleaved
KERNEL(records_to_planes) {
  tl_each(c, 3, i, length) y[c * length + i] = x[3 * i + c] + c;
}
GIVES(records_to_planes, "y: 100 103 / 102 105 / 104 107", .length = 2);

// expect: store: interleaved
KERNEL(planes_to_records) {
  tl_each(c, 4, i, length) y[4 * i + c] = x[c * length + i];
}
GIVES(planes_to_records, "y: 100 102 104 106 / 101 103 105 107", .length = 2);
