/* Volatile accesses, and hints to the cache and the compiler. */
#ifndef TROWEL_HINTS_H
#define TROWEL_HINTS_H

#include "access.h"
#include "check.h"
#include "streaming.h"

/* As tl_load and tl_store, but every access happens, once and in order. A lane loop with one stays scalar. */
#define tl_load_volatile(...) \
  TROWEL_IF_COUNT(1, TROWEL_LOAD_VOLATILE_ALL, TROWEL_LOAD_VOLATILE, __VA_ARGS__)(__VA_ARGS__)
#define tl_store_volatile(pointer, ...) tl_store(TROWEL_VOLATILE(pointer), __VA_ARGS__)

/* Asks for `count` elements to be brought into the cache; the _once form, for data that will be read one time only.
   Neither can fault. Call them outside lane loops, for the next tile. */
#define tl_prefetch(pointer, count) trowel_prefetch(pointer, (tl_index)(count) * (tl_index)sizeof *(pointer), false)
#define tl_prefetch_once(pointer, count) trowel_prefetch(pointer, (tl_index)(count) * (tl_index)sizeof *(pointer), true)

/* A promise that the compiler may use, and that TROWEL_CHECK tests. */
#define tl_assume(condition) TROWEL_ASSUME(TROWEL_NAME, condition, #condition)

/* Yields an integer, with the promise that it is a multiple of n. */
#define tl_multiple_of(value, n) TROWEL_MULTIPLE_OF(TROWEL_NAME, value, n)

#define TROWEL_VOLATILE(pointer) ((volatile __typeof__(*(pointer)) *)(pointer))
#define TROWEL_LOAD_VOLATILE_ALL(pointer) tl_load(TROWEL_VOLATILE(pointer))
#define TROWEL_LOAD_VOLATILE(pointer, ...) tl_load(TROWEL_VOLATILE(pointer), __VA_ARGS__)

#ifdef __TINYC__
#define TROWEL_UNREACHABLE (void)0
#define TROWEL_PREFETCH(address, locality) (void)(address)
#else
#define TROWEL_UNREACHABLE __builtin_unreachable()
#define TROWEL_PREFETCH(address, locality) __builtin_prefetch(address, 0, locality)
#endif

#define TROWEL_ASSUME(holds, condition, text)         \
  __extension__({                                     \
    const bool holds = (condition);                   \
    tl_assert(holds, "tl_assume: %s is false", text); \
    if (!holds) TROWEL_UNREACHABLE;                   \
  })
#define TROWEL_MULTIPLE_OF(multiple, value, n)                                \
  __extension__({                                                             \
    TROWEL_LET(multiple, value);                                              \
    TROWEL_ASSUME(TROWEL_NAME, multiple % (n) == 0, #value " % " #n " == 0"); \
    multiple;                                                                 \
  })

TROWEL_INLINE void trowel_prefetch(const void *start, tl_index size, bool once) {
  for (tl_index at = -(tl_index)((uintptr_t)start % TROWEL_CACHE_LINE); at < size; at += TROWEL_CACHE_LINE) {
    if (once)
      TROWEL_PREFETCH((const char *)start + at, 0);
    else
      TROWEL_PREFETCH((const char *)start + at, 3);
  }
}

#endif
