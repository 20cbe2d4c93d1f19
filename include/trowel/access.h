/* Masked loads and stores. A lane that is off evaluates neither its pointer nor its value. */
#ifndef TROWEL_ACCESS_H
#define TROWEL_ACCESS_H

#include "markers.h"

/* The accesses come before the pragma, which would hide the compiler's warnings about them. */
#define TROWEL_LOAD_AS(type, pointer, mask, other) \
  TROWEL_CAST(type, TROWEL_MARK_LOAD(mask) ? *(pointer) : TROWEL_CAST(type, other))
#define TROWEL_STORE_3(pointer, value, mask) (TROWEL_MARK_STORE(mask) ? (void)(*(pointer) = (value)) : (void)0)

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

/* tl_load(pointer[, mask[, other]]): *pointer where the mask holds, else `other`, which defaults to zero. */
#define tl_load(...) TROWEL_BY_COUNT(TROWEL_LOAD_, __VA_ARGS__)

#define TROWEL_LOAD_1(pointer) TROWEL_LOAD_2(pointer, true)
#define TROWEL_LOAD_2(pointer, mask) TROWEL_LOAD_3(pointer, mask, TROWEL_ZERO(TROWEL_TYPE(*(pointer))))
#define TROWEL_LOAD_3(pointer, mask, other) TROWEL_LOAD_AS(TROWEL_TYPE(*(pointer)), pointer, mask, other)
#define TROWEL_LOAD_4(...) (TROWEL_MISUSE("tl_load takes a pointer, then optionally a mask and another value"), 0)
#define TROWEL_LOAD_5 TROWEL_LOAD_4

/* tl_store(pointer, value[, mask]): assigns to *pointer where the mask holds. */
#define tl_store(...) TROWEL_BY_COUNT(TROWEL_STORE_, __VA_ARGS__)

#define TROWEL_STORE_2(pointer, value) TROWEL_STORE_3(pointer, value, true)
#define TROWEL_STORE_1(...) TROWEL_MISUSE("tl_store takes a pointer and a value, then optionally a mask")
#define TROWEL_STORE_4 TROWEL_STORE_1
#define TROWEL_STORE_5 TROWEL_STORE_1

#endif
