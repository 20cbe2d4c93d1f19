/* What a file of generated kernels includes: the harness, and helpers for lane bodies to call. */
#ifndef FUZZ_PRELUDE_H
#define FUZZ_PRELUDE_H

#include "kernel.h"

#define KERNEL(number) FUNCTION(number)

#define DEFINE_HELPERS(type)                                                                                  \
  typedef struct {                                                                                            \
    type x, y, z;                                                                                             \
  } point_##type;                                                                                             \
  static inline type padded_##type(const type *from, tl_index at, tl_index end) {                             \
    if (at < 0) return 1;                                                                                     \
    return tl_load(from + at, at < end);                                                                      \
  }                                                                                                           \
  static inline type smoothed_##type(const type *from, tl_index at, tl_index end) {                           \
    type sum = 0;                                                                                             \
    for (int tap = -2; tap <= 2; tap++) sum += padded_##type(from, at + tap, end);                            \
    return sum - padded_##type(from, tl_clamp(at - 3, 0, end), end) + padded_##type(from, end - 1 - at, end); \
  }                                                                                                           \
  static inline void put_##type(type *to, tl_index at, tl_index end, type value) {                            \
    if (at >= end) return;                                                                                    \
    to[at] = value;                                                                                           \
  }

DEFINE_HELPERS(int8_t)
DEFINE_HELPERS(uint8_t)
DEFINE_HELPERS(int16_t)
DEFINE_HELPERS(uint16_t)
DEFINE_HELPERS(int32_t)
DEFINE_HELPERS(uint32_t)
DEFINE_HELPERS(int64_t)
DEFINE_HELPERS(uint64_t)
DEFINE_HELPERS(float)
DEFINE_HELPERS(double)

#endif
