// Element-wise arithmetic: narrow lanes, conversions, operations that can trap, and maths.
#include "cases.h"

KERNEL_OF(saturating_bytes, uint8_t, uint8_t) {
  tl_each(i, length) y[i] = tl_clamp(x[i] + w[s + i], 0, 255);
}
GIVES(saturating_bytes, "y: 252 254 255", .length = 3, .s = 52);

KERNEL_OF(saturating_shorts, int16_t, int16_t) {
  tl_each(i, length) y[i] = tl_clamp(x[i] - w[i], INT16_MIN, INT16_MAX);
}

KERNEL_OF(average_of_bytes, uint8_t, uint8_t) {
  tl_each(i, length) y[i] = (x[i] + w[i] + 1) >> 1;
}

KERNEL_OF(blend_of_bytes, uint8_t, uint8_t) {
  tl_each(i, length) y[i] = (x[i] * z[i] + w[i] * (255 - z[i]) + 127) / 255;
}

KERNEL_OF(high_half_of_a_product, int16_t, int16_t) {
  tl_each(i, length) y[i] = x[i] * w[i] >> 16;
}

KERNEL_OF(bytes_to_doubles, double, int8_t) {
  tl_each(i, length) y[i] = x[i] * 0.5;
}
GIVES(bytes_to_doubles, "y: 50 50.5", .length = 2);

KERNEL_OF(floats_to_bytes, uint8_t, float) {
  tl_each(i, length) y[i] = tl_clamp(x[i] * 2.55f, 0, 255);
}
GIVES(floats_to_bytes, "y: 255 255", .length = 2);

KERNEL_OF(unsigned_words_to_floats, float, uint64_t) {
  tl_each(i, length) y[i] = x[i];
}

KERNEL_OF(words_to_bytes, int8_t, int64_t) {
  tl_each(i, length) y[i] = x[i] >> (w[i] & 63);
}

KERNEL_OF(product_of_words, uint64_t, uint64_t) {
  tl_each(i, length) y[i] = x[i] * w[i];
}

KERNEL_OF(division_by_a_constant, int, int) {
  tl_each(i, length) y[i] = x[i] / 7 + x[i] % 10;
}

KERNEL_OF(division_under_a_mask, int, int) {
  tl_each(i, length) tl_store(y + i, x[i] / w[i], w[i] > 0);
}

KERNEL_OF(uniform_division_with_no_live_lane, int, int) {
  tl_each(i, length) tl_store(y + i, x[i] + (int)edge / s, i < a);
}
GIVES(uniform_division_with_no_live_lane, "y: . .", .length = 2, .s = 0, .a = 0);
GIVES(uniform_division_with_no_live_lane, "y: . .", .length = 2, .edge = 0x80000000, .s = -1, .a = 0);

KERNEL(zero_times_infinity) {
  tl_each(i, length) y[i] = tl_load(x + i, i < a) * INFINITY;
}
GIVES(zero_times_infinity, "y: inf NaN", .length = 2, .a = 1);

KERNEL(comparisons_with_nans) {
  tl_each(i, length) y[i] = !(x[i] < w[i]) + 2 * (x[i] != w[i]) + (x[i] > 1 ? x[i] : 1);
}

// never: one lane at a time
KERNEL(vector_maths) {
  tl_each(i, length) y[i] = tl_exp(x[i]) + tl_sqrt(w[i]);
}

// never: one lane at a time
KERNEL_OF(vector_maths_on_doubles, double, double) {
  tl_each(i, length) y[i] = tl_exp(x[i]) + tl_sqrt(w[i]);
}

// expect: expf is made one lane at a time
// expect: tl_exp
KERNEL(call_of_libm) {
  tl_each(i, length) y[i] = 2 * expf(x[i]) + w[i];
}

// expect: stays scalar
KERNEL(long_doubles) {
  tl_each(i, length) y[i] = (long double)x[i] * w[i] + 1;
}

KERNEL_OF(saturating_difference_of_bytes, uint8_t, uint8_t) {
  tl_each(i, length) y[i] = tl_clamp(x[i] - w[i], 0, 255) ^ tl_clamp(x[i] - 101, 0, 255);
}
GIVES(saturating_difference_of_bytes, "y: 0 0 1 2", .length = 4);

KERNEL_OF(words_clamped_to_bytes, uint8_t, int32_t) {
  tl_each(i, length) y[i] = tl_clamp(x[i] >> 1, 0, 255);
}
GIVES(words_clamped_to_bytes, "y: 50 50 51", .length = 3);

KERNEL_OF(words_clamped_to_shorts, uint16_t, int32_t) {
  tl_each(i, length) y[i] = tl_clamp(x[i], 0, 65535) + (int16_t)tl_clamp(w[i], -32768, 32767);
}

KERNEL_OF(division_by_data, int, int) {
  tl_each(i, length) tl_store(y + i, x[i] / w[i] ^ x[i] % w[i], w[i] != 0 && w[i] != -1);
}

KERNEL_OF(unsigned_division_by_one_value, unsigned, unsigned) {
  tl_each(i, length) y[i] = x[i] / (edge | 1) + 3 * (x[i] % (edge | 1));
}
GIVES(unsigned_division_by_one_value, "y: 20 23", .length = 2, .edge = 7);

KERNEL(lane_as_a_float) {
  tl_each(i, length) y[i] = (float)(i - s) + (float)(i % n) + (float)(far + i);
}
GIVES(lane_as_a_float, "y: -2 1 2", .length = 3, .s = 2, .n = 2);

// never: call
KERNEL_OF(bit_builtins, uint32_t, uint32_t) {
  tl_each(i, length) y[i] = __builtin_popcount(x[i]) + __builtin_bswap32(w[i]);
}

// never: call
KERNEL(rounding_of_libm) {
  tl_each(i, length) y[i] = roundf(x[i] / 4) + lrintf(tl_clamp(w[i] == w[i] ? w[i] / 4 : 0, -1e6f, 1e6f)) % 2;
}

// expect: fmaxf is made one lane at a time, for rare arguments only
KERNEL(extremes_of_libm) {
  tl_each(i, length) y[i] = fminf(fmaxf(x[i], 0.5f), 101.0f);
}
GIVES(extremes_of_libm, "y: 100 101 101", .length = 3);

KERNEL(extremes_that_skip_nans) {
  tl_each(i, length) y[i] = tl_maximum(x[i], w[i]) - tl_minimum(x[i], w[0]);
}

// expect: vectorised
KERNEL_OF(byte_of_a_wide_product, uint8_t, uint8_t) {
  tl_each(i, length) y[i] = (x[i] - 7) * (a + 1000) >> 8;
}
