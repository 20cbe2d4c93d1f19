/* A strip is a panel of tl_dot with at most four words across. With AVX-512 that would leave most of a vector idle, so
   four rows share one. */
#ifndef TROWEL_DOT_STRIP_H
#define TROWEL_DOT_STRIP_H

#include "dot_block.h"

enum { TROWEL_DOT_STRIP_SUMS = 4, TROWEL_DOT_STRIP_ROWS = 4 * TROWEL_DOT_STRIP_SUMS }; /* Of one block. */

TROWEL_INLINE bool trowel_is_strip(tl_index rows, tl_index words) {
  return TROWEL_VECTOR_BYTES == 64 && words <= 4 && rows >= TROWEL_DOT_STRIP_ROWS;
}

#if TROWEL_VECTOR_BYTES == 64

/* A quad is four words. A vector of quads holds a short piece of each of four rows. */
typedef uint32_t trowel_quad __attribute__((__vector_size__(16), __aligned__(1), __may_alias__));

TROWEL_INLINE trowel_words trowel_load_quads(const char *from, tl_index stride) {
  trowel_words quads;
  __asm__("" : "+r"(from)); /* Or the compiler keeps a pointer for each row, and runs out of registers. */
  __asm__(
      "vmovups {%1, %x0|%x0, %1}\n\t"
      "vinsertf32x4 {$1, %2, %0, %0|%0, %0, %2, 1}\n\t"
      "vinsertf32x4 {$2, %3, %0, %0|%0, %0, %3, 2}\n\t"
      "vinsertf32x4 {$3, %4, %0, %0|%0, %0, %4, 3}"
      : "=v"(quads)
      : "m"(*(const trowel_quad *)from), "m"(*(const trowel_quad *)(from + stride)),
        "m"(*(const trowel_quad *)(from + 2 * stride)), "m"(*(const trowel_quad *)(from + 3 * stride)));
  return quads;
}

/* Where a vector starts if its quad `index` is at `quad`. */
TROWEL_INLINE int *trowel_vector_around(const char *quad, int index) {
  return (int *)((uintptr_t)quad - (size_t)index * sizeof(trowel_quad));
}

/* Loads the first `count` words of each quad, and zeros the rest. */
TROWEL_INLINE trowel_words trowel_load_short_quads(const char *from, tl_index stride, int count) {
  trowel_ints quads = {0};
  TROWEL_UNROLL for (int i = 0; i < 4; i++) {
    const uint16_t mask = (uint16_t)(trowel_first_words(count) << 4 * i);
    quads = __builtin_ia32_loaddqusi512_mask(trowel_vector_around(from + i * stride, i), quads, mask);
  }
  return (trowel_words)quads;
}

TROWEL_INLINE void trowel_store_short_quads(char *to, tl_index stride, trowel_words quads, int count) {
  TROWEL_UNROLL for (int i = 0; i < 4; i++) {
    const uint16_t mask = (uint16_t)(trowel_first_words(count) << 4 * i);
    __builtin_ia32_storedqusi512_mask(trowel_vector_around(to + i * stride, i), (trowel_ints)quads, mask);
  }
}

/* Loads the first `count` words of one quad into all four. */
TROWEL_INLINE trowel_words trowel_repeat_quad(const char *from, int count) {
  trowel_words quads;
  if (count == 4)
    __asm__("vbroadcastf32x4 {%1, %0|%0, %1}" : "=v"(quads) : "m"(*(const trowel_quad *)from));
  else
    __asm__("vshufi32x4 {$0, %1, %1, %0|%0, %1, %1, 0}" : "=v"(quads) : "v"(trowel_load_words(from, count)));
  return quads;
}

#define TROWEL_SHUFFLE_QUADS(quads, order) __asm__(TROWEL_X86("vpshufd") : "=v"(quads) : "v"(quads), "i"(order))

/* Fills each quad with its own lane number `lane`. */
TROWEL_INLINE trowel_words trowel_broadcast_in_quads(trowel_dot_kind kind, trowel_words quads, int lane) {
  if (kind == TROWEL_DOT_DOUBLE) {
    if (lane == 0) TROWEL_SHUFFLE_QUADS(quads, 0x44);
    if (lane == 1) TROWEL_SHUFFLE_QUADS(quads, 0xee);
    return quads;
  }
  if (lane == 0) TROWEL_SHUFFLE_QUADS(quads, 0x00);
  if (lane == 1) TROWEL_SHUFFLE_QUADS(quads, 0x55);
  if (lane == 2) TROWEL_SHUFFLE_QUADS(quads, 0xaa);
  if (lane == 3) TROWEL_SHUFFLE_QUADS(quads, 0xff);
  return quads;
}

/* Takes the steps whose terms lie in the first `a_words` of each row of `a`: at most four. */
TROWEL_INLINE void trowel_strip_steps(trowel_dot_kind kind, trowel_words *sums, trowel_matrix a, int a_words,
                                      trowel_matrix b, int b_words) {
  const int lane_words = (int)trowel_lane_bytes(kind) / 4;
  trowel_words terms[TROWEL_DOT_STRIP_SUMS];
  TROWEL_UNROLL for (int i = 0; i < TROWEL_DOT_STRIP_SUMS; i++, a.start += 4 * a.stride) {
    terms[i] =
        a_words == 4 ? trowel_load_quads(a.start, a.stride) : trowel_load_short_quads(a.start, a.stride, a_words);
  }
  TROWEL_UNROLL for (int lane = 0; lane < 4 / lane_words; lane++) {
    if (lane * lane_words >= a_words) break;
    const trowel_words right = trowel_repeat_quad(b.start + lane * b.stride, b_words);
    TROWEL_UNROLL for (int i = 0; i < TROWEL_DOT_STRIP_SUMS; i++) {
      sums[i] = trowel_multiply_add(kind, sums[i], trowel_broadcast_in_quads(kind, terms[i], lane), right);
    }
  }
}

/* Updates TROWEL_DOT_STRIP_ROWS rows from `row` on. */
TROWEL_INLINE void trowel_strip_block(trowel_dot_kind kind, const trowel_panel *panel, tl_index row) {
  const trowel_matrix acc = trowel_matrix_from(panel->acc, row, 0),
                      first = trowel_matrix_from(panel->first_sums, row, 0);
  const int words = panel->words;
  trowel_words sums[TROWEL_DOT_STRIP_SUMS];
  TROWEL_UNROLL for (int i = 0; i < TROWEL_DOT_STRIP_SUMS; i++) {
    sums[i] = trowel_load_short_quads(first.start + 4 * i * first.stride, first.stride, words);
  }
  const tl_index lane_words = trowel_lane_bytes(kind) / 4;
  trowel_matrix a = trowel_matrix_from(panel->a, row, 0), b = panel->b;
  tl_index a_words = panel->steps * lane_words;
  for (; a_words >= 4; a_words -= 4, a.start += 16, b.start += 4 / lane_words * b.stride)
    trowel_strip_steps(kind, sums, a, 4, b, words);
  if (a_words > 0) trowel_strip_steps(kind, sums, a, (int)a_words, b, words);
  TROWEL_UNROLL for (int i = 0; i < TROWEL_DOT_STRIP_SUMS; i++) {
    if (trowel_has_excess(kind)) sums[i] -= trowel_repeat_quad(trowel_excess(panel), 4);
    trowel_store_short_quads(acc.start + 4 * i * acc.stride, acc.stride, sums[i], words);
  }
}

#endif

#endif
