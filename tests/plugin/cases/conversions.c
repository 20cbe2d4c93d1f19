// Index arithmetic that changes width or wraps, and pointers that change type.
// also: -O2 -DFIXED_SHAPES
// also: -O2 -fwrapv
#include "cases.h"

// expect: load: contiguous, mask: range.
KERNEL(sum_that_wraps_in_32_bits) { LOAD_ROW(x + i, (int)(edge + i) < 5, -1); }
GIVES(sum_that_wraps_in_32_bits, "y: -1 -1 102 103", .length = 4, .edge = 2147483646);

// expect: load: contiguous, mask: none.
KERNEL(unsigned_index_that_wraps) { LOAD_ROW(x + (edge + (unsigned)i)); }

// expect: load: wrapped columns
KERNEL(index_that_wraps_in_a_byte) { LOAD_ROW(x + (uint8_t)(s + i)); }
GIVES(index_that_wraps_in_a_byte, "y: 354 355 100 101", .length = 4, .s = -2);

// expect: load: contiguous, mask: range.
KERNEL(lane_held_in_an_int) {
  tl_each(lane, length) {
    int i = lane;
    tl_store(y + i, x[s + i], s + i < n);
  }
}

// expect: load: contiguous, mask: range.
KERNEL(widened_offset) { LOAD_ROW(x + (long)(s + (int)i), (long)(s + (int)i) < n, 11); }
GIVES(widened_offset, "y: 101 102 103 11", .length = 4, .s = 1, .n = 4);

// expect: load: contiguous, mask: none.
KERNEL(loaded_offset) { LOAD_ROW(x + (long)idx[0] + i); }
GIVES(loaded_offset, "y: 105 106", .length = 2);

// expect: load: contiguous, mask: none.
KERNEL_OF(offset_past_32_bits, int64_t, int64_t) { LOAD_ROW(x + (long)r * p + i); }
GIVES(offset_past_32_bits, "y: 2149580900 2149580901", .length = 2, .r = 1025, .p = 2097152);

// expect: load: contiguous, mask: none.
KERNEL_OF(byte_offset_past_32_bits, uint8_t, uint8_t) { LOAD_ROW(x + far + i); }
GIVES(byte_offset_past_32_bits, "y: 2149580900 2149580901", .length = 2, .far = 2149580800);

// expect: load: gather
KERNEL(gather_past_32_bits) { LOAD_ROW(x + (far + idx[i])); }

// expect: load: contiguous, mask: none.
KERNEL_OF(retyped_base, uint8_t, uint32_t) { LOAD_ROW((uint8_t *)(x + 1) + i); }
GIVES(retyped_base, "y: 101 0 0 0 102", .length = 5);

// expect: load: contiguous, mask: none.
KERNEL(base_from_an_integer) { LOAD_ROW((ELEMENT *)((uintptr_t)x + 2 * sizeof *x) + i); }
GIVES(base_from_an_integer, "y: 102 103", .length = 2);

struct view {
  int *data;
  int length, stride;
};

static __attribute__((noipa)) const struct view *hidden(const struct view *view) { return view; }

// expect: load: run-time stride
KERNEL_OF(base_loaded_from_memory, int, int) {
  const struct view *view = hidden(&(struct view){x, n, p});
  LOAD_ROW(view->data + i * view->stride, i < view->length, -1);
}
GIVES(base_loaded_from_memory, "y: 100 102 -1", .length = 3, .n = 2, .p = 2);

// expect: load: contiguous, mask: per lane.
KERNEL(mask_of_bools) {
  bool live[MAX_LENGTH];
  tl_each(i, length) live[length - 1 - i] = m[i];
  LOAD_ROW(x + i, live[i], -1);
}
GIVES(mask_of_bools, "y: -1 101 -1 103", .length = 4);

// expect: vectorised
KERNEL_OF(double_rounded_to_float_and_back, double, double) {
  tl_each(i, length) y[i] = (float)(x[i] / 3);
}
