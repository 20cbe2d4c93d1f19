/* What a file of generated kernels includes: the harness, and helpers for lane bodies to call. */
#ifndef FUZZ_PRELUDE_H
#define FUZZ_PRELUDE_H

#include "kernel.h"

#define KERNEL(number) FUNCTION(number)

/* Calls that the compiler cannot see into. Each ends a region. */
__attribute__((noipa, unused)) static tl_index hidden(tl_index value) { return value; }
__attribute__((noipa, unused)) static void *hidden_pointer(void *pointer) { return pointer; }

/* The entries of a constant table. Up to 256 differ from each other, and some have the top bit of a byte set. */
#define ENTRIES_1(at) (((at)*167 + 13) % 256)
#define ENTRIES_2(at) ENTRIES_1(at), ENTRIES_1((at) + 1)
#define ENTRIES_4(at) ENTRIES_2(at), ENTRIES_2((at) + 2)
#define ENTRIES_8(at) ENTRIES_4(at), ENTRIES_4((at) + 4)
#define ENTRIES_16(at) ENTRIES_8(at), ENTRIES_8((at) + 8)
#define ENTRIES_32(at) ENTRIES_16(at), ENTRIES_16((at) + 16)
#define ENTRIES_64(at) ENTRIES_32(at), ENTRIES_32((at) + 32)
#define ENTRIES_128(at) ENTRIES_64(at), ENTRIES_64((at) + 64)
#define ENTRIES_256(at) ENTRIES_128(at), ENTRIES_128((at) + 128)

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
