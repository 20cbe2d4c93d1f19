/* Copies of tl_dot's int8 operands, in which consecutive terms share a word, as the target's multiply-add takes them.
 */
#ifndef TROWEL_DOT_INT8_H
#define TROWEL_DOT_INT8_H

#include "dot_block.h"

#if TROWEL_WORD_TERMS == 4
typedef int8_t trowel_term;
#elif TROWEL_WORD_TERMS == 2
typedef int16_t trowel_term;
#else
typedef int32_t trowel_term;
#endif

/* Copies one row of int8 `a` into whole words. */
TROWEL_INLINE void trowel_widen_row(trowel_term *__restrict to, const char *__restrict from, tl_index depth) {
  const int8_t bias = (int8_t)(TROWEL_WORD_BIAS & 0xff);
  tl_index k = 0;
  for (; k + 16 <= depth; k += 16)
    for (int lane = 0; lane < 16; lane++) to[k + lane] = (trowel_term)((int8_t)from[k + lane] ^ bias);
  for (; k < depth; k++) to[k] = (trowel_term)((int8_t)from[k] ^ bias);
  for (; k % TROWEL_WORD_TERMS; k++) to[k] = 0;
}

/* Loads `count` bytes, at least one and at most one a word, and sign-extends each to a word. */
TROWEL_INLINE trowel_words trowel_load_bytes(const char *from, int count) {
#if TROWEL_VECTOR_BYTES == 64
  typedef char bytes __attribute__((__vector_size__(16)));
#ifdef __clang__
  const bytes *source = (const bytes *)from;
#else
  const char *source = from;
#endif
  const bytes zeros = {0}, narrow = __builtin_ia32_loaddquqi128_mask(source, zeros, trowel_first_words(count));
#elif TROWEL_VECTOR_BYTES == 32
  uint64_t packed = 0;
  if (count == TROWEL_VECTOR_WORDS)
    __builtin_memcpy(&packed, from, sizeof packed);
  else
    while (count-- > 0) packed = packed << 8 | (uint8_t)from[count];
  const uint64_t narrow __attribute__((__vector_size__(16))) = {packed, 0};
#endif
#if TROWEL_VECTOR_BYTES > 16
  trowel_words wide;
  __asm__("vpmovsxbd {%1, %0|%0, %1}" : "=" TROWEL_REGISTER(wide) : TROWEL_REGISTER(narrow));
  return wide;
#else
  const int8_t *terms = (const int8_t *)from;
  const trowel_ints wide = {terms[0], count > 1 ? terms[1] : 0, count > 2 ? terms[2] : 0, count > 3 ? terms[3] : 0};
  return (trowel_words)wide;
#endif
}

/* Copies `depth` rows of int8 `b`, with consecutive terms sharing a word. One more row gets what the bias of `a` will
   add to each column. */
TROWEL_INLINE void trowel_interleave_panel(trowel_words *to, const trowel_panel *panel, tl_index depth) {
  const int bits = 32 / TROWEL_WORD_TERMS, width = (int)trowel_vectors_for(panel->words);
  const trowel_words zeros = {0};
  for (int j = 0; j < width; j++) {
    const char *from = panel->b.start + trowel_vector_start(j, width, panel->words);
    const int count = (int)TROWEL_LESSER(panel->words, TROWEL_VECTOR_WORDS);
    trowel_words excess = zeros;
    for (tl_index step = 0; step < panel->steps; step++) {
      trowel_words words = zeros;
      TROWEL_UNROLL for (int term = 0; term < TROWEL_WORD_TERMS; term++) {
        const tl_index k = step * TROWEL_WORD_TERMS + term;
        if (k >= depth) break;
        const trowel_words row = trowel_load_bytes(from + k * panel->b.stride, count);
        words |= (row & (UINT32_MAX >> (32 - bits))) << (term * bits);
      }
      to[step * width + j] = words;
      if (TROWEL_WORD_BIAS) excess = trowel_multiply_add_words(excess, zeros + TROWEL_WORD_BIAS, words);
    }
    to[panel->steps * width + j] = excess;
  }
}

#endif
