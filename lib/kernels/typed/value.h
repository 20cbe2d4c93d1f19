/* The value type that -DVALUE_f32 and its kin select, and what the kernels share. */
#ifndef TROWEL_LIB_TYPED_VALUE_H
#define TROWEL_LIB_TYPED_VALUE_H

#include <trowel/access.h>
#include <trowel/hints.h>
#include <trowel/lanes.h>
#include <trowel/reduce.h>

#include "../kernels.h"

/* clang-format off */
#if defined VALUE_f32
typedef float Value;
#define KERNELS trowel_kernels_f32
#elif defined VALUE_i64
typedef int64_t Value;
#define KERNELS trowel_kernels_i64
#elif defined VALUE_i32
typedef int32_t Value;
#define KERNELS trowel_kernels_i32
#elif defined VALUE_i16
typedef int16_t Value;
#define KERNELS trowel_kernels_i16
#elif defined VALUE_i8
typedef int8_t Value;
#define KERNELS trowel_kernels_i8
#elif defined VALUE_c128
typedef double _Complex Value;
#define KERNELS trowel_kernels_c128
#elif defined VALUE_c64
typedef float _Complex Value;
#define KERNELS trowel_kernels_c64
#else
typedef double Value;
#define KERNELS trowel_kernels_f64
#endif
/* clang-format on */

enum {
  LANES = 256 / sizeof(Value) < 64 ? 256 / sizeof(Value) : 64, /* Of a dense row, kept in registers. */
  AHEAD = 16,                                                  /* How many entries ahead dense rows are fetched. */
  STREAM_AHEAD = 384,                                          /* The same for the matrix's own arrays. */
  CACHED_VALUES = (512 << 10) / sizeof(Value),                 /* What the second-level cache is sure to hold. */
};

SPECIALISED void prefetch_lanes(const Value *start, tl_index lanes) {
#pragma GCC unroll 4
  for (tl_index lane = 0; lane < lanes; lane += 64 / sizeof(Value)) __builtin_prefetch(start + lane);
  __builtin_prefetch(start + lanes - 1);
}

/* Fetches the matrix's arrays well ahead of entry `at`. */
SPECIALISED void prefetch_entries(int width, const Rows *a, tl_index at) {
  __builtin_prefetch((const Value *)a->values + at + STREAM_AHEAD);
  __builtin_prefetch((const char *)a->columns.data + (at + STREAM_AHEAD) * width);
}

#endif
