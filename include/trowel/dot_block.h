/* The microkernel of tl_dot. A panel is a few vectors across and goes a block of rows at a time, whose sums stay in
   registers while the terms go by.
   A ragged panel's last vector steps back to end on the last column, so a few columns get the same bits twice. */
#ifndef TROWEL_DOT_BLOCK_H
#define TROWEL_DOT_BLOCK_H

#include "dot_vector.h"

enum {
  TROWEL_DOT_WIDTH = TROWEL_VECTOR_REGISTERS / 8,    /* The most vectors across a panel. */
  TROWEL_DOT_HEIGHT = 8,                             /* The most rows in a block: each takes an address register. */
  TROWEL_DOT_SUMS = TROWEL_VECTOR_REGISTERS * 3 / 4, /* The most vectors in a block. */
  TROWEL_DOT_BUSY_SUMS = 8                           /* The fewest that hide the latency of a multiply-add. */
};

typedef struct {
  char *start;
  tl_index stride; /* In bytes. */
} trowel_matrix;

typedef struct {
  trowel_matrix acc, a, b;
  trowel_matrix first_sums; /* `acc`, or zeros. */
  trowel_matrix next_b;     /* What to prefetch: the rows that the next panel is likely to read. */
  tl_index rows, steps;     /* A step takes one lane of each row of `a`, and one row of `b`. */
  int words, b_words;       /* The columns of `acc`, and of `b` with its padding. */
} trowel_panel;

TROWEL_INLINE trowel_matrix trowel_matrix_at(const void *start, tl_index stride, size_t element_size) {
  const trowel_matrix matrix = {(char *)(uintptr_t)start, (tl_index)((size_t)stride * element_size)};
  return matrix;
}

TROWEL_INLINE trowel_matrix trowel_matrix_from(trowel_matrix matrix, tl_index row, tl_index bytes) {
  matrix.start += row * matrix.stride + bytes;
  return matrix;
}

/* The first word of vector `j` in a row of `words`. */
TROWEL_INLINE tl_index trowel_vector_start(int j, int width, int words) {
  return j == 0 || j < width - 1 ? j * TROWEL_VECTOR_WORDS : words - TROWEL_VECTOR_WORDS;
}

/* Vector `j` of a row of `words`. Only a lone vector can be short. */
TROWEL_INLINE trowel_words trowel_load_part(const char *row, int j, int width, int words) {
  return width == 1 ? trowel_load_words(row, words)
                    : trowel_load_vector(row + 4 * trowel_vector_start(j, width, words));
}

TROWEL_INLINE void trowel_store_part(char *row, int j, int width, int words, trowel_words vector) {
  if (width == 1)
    trowel_store_words(row, vector, words);
  else
    trowel_store_vector(row + 4 * trowel_vector_start(j, width, words), vector);
}

TROWEL_INLINE tl_index trowel_vectors_for(tl_index words) {
  return (tl_index)((size_t)(words + TROWEL_VECTOR_WORDS - 1) / TROWEL_VECTOR_WORDS);
}

/* The excess is what the bias of an int8 `a` adds to each column. It follows the last row of `b`. */
TROWEL_INLINE bool trowel_has_excess(trowel_dot_kind kind) { return kind == TROWEL_DOT_INT8 && TROWEL_WORD_BIAS != 0; }
TROWEL_INLINE const char *trowel_excess(const trowel_panel *panel) {
  return trowel_matrix_from(panel->b, panel->steps, 0).start;
}

/* Has the compiler read the panel afresh. It would otherwise carry each row's address from block to block, and spill.
 */
TROWEL_INLINE const trowel_panel *trowel_reread(const trowel_panel *panel) {
  __asm__ __volatile__("" : "+r"(panel));
  return panel;
}

/* What a block prefetches: each of a panel's first blocks takes one cache line of every row of `next_b`. */
TROWEL_INLINE trowel_matrix trowel_prefetch_share(const trowel_panel *panel, size_t block) {
  const bool has_share = block <= TROWEL_DOT_WIDTH * TROWEL_VECTOR_BYTES / TROWEL_CACHE_LINE;
  return has_share ? trowel_matrix_from(panel->next_b, 0, (tl_index)block * TROWEL_CACHE_LINE)
                   : trowel_matrix_at(panel->b.start, 0, 0);
}

typedef trowel_words trowel_sums_row[TROWEL_DOT_WIDTH];

/* Adds every step to the sums of the rows of `a` that `a_rows` point at. Only the largest block has time
   to prefetch `next` meanwhile. */
TROWEL_INLINE void trowel_dot_steps(trowel_dot_kind kind, int height, int width, trowel_sums_row *sums,
                                    const char *const *a_rows, const trowel_panel *panel, trowel_matrix next) {
  const tl_index end = panel->steps * trowel_lane_bytes(kind);
  const int b_words = panel->b_words;
  trowel_matrix b = panel->b;
  tl_index at = 0;
  do {
    if (width == TROWEL_DOT_WIDTH && height * width == TROWEL_DOT_SUMS) __builtin_prefetch(next.start, 0, 2);
    trowel_words right[TROWEL_DOT_WIDTH];
    TROWEL_UNROLL for (int j = 0; j < width; j++) {
      right[j] = trowel_in_register(trowel_load_part(b.start, j, width, b_words));
    }
    TROWEL_UNROLL for (int i = 0; i < height; i++) {
      const trowel_words left = trowel_broadcast(kind, a_rows[i] + at);
      TROWEL_UNROLL for (int j = 0; j < width; j++) {
        sums[i][j] = trowel_multiply_add(kind, sums[i][j], left, right[j]);
      }
    }
    b.start += b.stride;
    next.start += next.stride;
  } while ((at += trowel_lane_bytes(kind)) < end);
}

/* Updates `live` rows from `row` on, in a block of constant `height` and `width`.
   Rows past the live ones repeat the last, and are not stored. */
TROWEL_INLINE void trowel_dot_block(trowel_dot_kind kind, int height, int width, const trowel_panel *panel,
                                    tl_index row, tl_index live) {
  trowel_sums_row sums[TROWEL_DOT_HEIGHT];
  const char *a_rows[TROWEL_DOT_HEIGHT];
  panel = trowel_reread(panel);
  const char *from = trowel_matrix_from(panel->first_sums, row, 0).start,
             *a = trowel_matrix_from(panel->a, row, 0).start;
  TROWEL_UNROLL for (int i = 0; i < height; i++) {
    if (i > 0 && i < live) from += panel->first_sums.stride, a += panel->a.stride;
    a_rows[i] = a;
    TROWEL_UNROLL for (int j = 0; j < width; j++) sums[i][j] = trowel_load_part(from, j, width, panel->words);
  }
  trowel_dot_steps(kind, height, width, sums, a_rows, panel,
                   trowel_prefetch_share(panel, (size_t)row / (size_t)height));
  panel = trowel_reread(panel);
  trowel_matrix to = trowel_matrix_from(panel->acc, row, 0);
  const int words = panel->words;
  TROWEL_UNROLL for (int i = 0; i < height; i++, to.start += to.stride) {
    if (i > 0 && i >= live) break;
    TROWEL_UNROLL for (int j = 0; j < width; j++) {
      if (trowel_has_excess(kind)) sums[i][j] -= trowel_load_vector(trowel_excess(panel) + j * TROWEL_VECTOR_BYTES);
      trowel_store_part(to.start, j, width, words, sums[i][j]);
    }
  }
}

/* Covers a panel of constant `width` with the tallest blocks that fit in registers, then the lowest that run at speed.
   The widest panels, which do most of the work, have a height between, since low blocks wait for `b`. */
TROWEL_INLINE void trowel_dot_rows(trowel_dot_kind kind, int width, const trowel_panel *panel, tl_index row) {
  const int tall = TROWEL_DOT_SUMS / width < TROWEL_DOT_HEIGHT ? TROWEL_DOT_SUMS / width : TROWEL_DOT_HEIGHT;
  const int low = (TROWEL_DOT_BUSY_SUMS + width - 1) / width;
  const int middle = width == TROWEL_DOT_WIDTH && 2 * low < tall ? 2 * low : 0;
  if (tall > low)
    for (; row + tall <= panel->rows; row += tall) {
      if (middle && row + tall < panel->rows && row + 2 * middle >= panel->rows) break;
      trowel_dot_block(kind, tall, width, panel, row, tall);
    }
  if (middle)
    for (; row + low < panel->rows; row += middle) trowel_dot_block(kind, middle, width, panel, row, panel->rows - row);
  for (; row < panel->rows; row += low) trowel_dot_block(kind, low, width, panel, row, panel->rows - row);
}

#endif
