/* Stores that pass the cache by. */
#ifndef TROWEL_STREAMING_H
#define TROWEL_STREAMING_H

#include "tile.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

/* tl_store_streaming(pointer, tile[, count]): stores the tile, or at most its first `count` elements, past the cache
   where the target can. Other threads may see these stores late, until this one calls tl_streaming_fence. */
#define tl_store_streaming(...)                                                                                    \
  TROWEL_EITHER(2, TROWEL_STREAM_ALL, 3, TROWEL_STREAM, "tl_store_streaming(pointer, tile[, count])", __VA_ARGS__) \
  (__VA_ARGS__)

#if defined __SSE2__ && defined __GNUC__ && !defined __TINYC__

#ifdef __AVX__
typedef long long trowel_stream_word __attribute__((__vector_size__(32), __may_alias__));
#define TROWEL_STREAM_WORD __builtin_ia32_movntdq256
#else
typedef long long trowel_stream_word __attribute__((__vector_size__(16), __may_alias__));
#define TROWEL_STREAM_WORD __builtin_ia32_movntdq
#endif
#ifdef __clang__
#undef TROWEL_STREAM_WORD
#define TROWEL_STREAM_WORD(to, word) __builtin_nontemporal_store(word, to)
#endif

/* Only whole cache lines bypass the cache: part of one would have to be merged in memory. */
static inline void trowel_stream(void *to, const void *from, size_t size) {
  size_t at = TROWEL_LESSER(-(uintptr_t)to % TROWEL_CACHE_LINE, size), end = size - (size - at) % TROWEL_CACHE_LINE;
  if (at > 0) __builtin_memcpy(to, from, at);
  for (trowel_stream_word word; at < end; at += sizeof word) {
    __builtin_memcpy(&word, (const char *)from + at, sizeof word);
    TROWEL_STREAM_WORD((trowel_stream_word *)((char *)to + at), word);
  }
  if (end < size) __builtin_memcpy((char *)to + end, (const char *)from + end, size - end);
}
TROWEL_INLINE void tl_streaming_fence(void) { __builtin_ia32_sfence(); }

#else
static inline void trowel_stream(void *to, const void *from, size_t size) { TROWEL_COPY_BYTES(to, from, size); }
TROWEL_INLINE void tl_streaming_fence(void) {}
#endif

#define TROWEL_STREAM_ALL(pointer, tile) TROWEL_STREAM(pointer, tile, TROWEL_SIZE(trowel_in))
#define TROWEL_STREAM(pointer, tile, count)                                                               \
  __extension__({                                                                                         \
    TROWEL_TILE(trowel_in, tile, "tl_store_streaming");                                                   \
    const tl_index trowel_count = (tl_index)(count);                                                      \
    typedef __typeof__(*(pointer)) trowel_target;                                                         \
    TROWEL_VERIFY(TROWEL_IS(trowel_target, TROWEL_ELEMENT(trowel_in)),                                    \
                  "tl_store_streaming: the element types differ");                                        \
    TROWEL_VERIFY_WRITABLE(trowel_target, "tl_store_streaming");                                          \
    if (trowel_count > 0)                                                                                 \
      trowel_stream(pointer, trowel_in,                                                                   \
                    (size_t)TROWEL_LESSER(trowel_count, TROWEL_SIZE(trowel_in)) * sizeof(trowel_target)); \
  })

#endif
