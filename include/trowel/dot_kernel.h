/* The kernel behind tl_dot. The accumulator is cut into panels a few vectors wide, and each panel into blocks of rows
   that stay in registers while the terms go by. A panel of `b` is read in place, or from a copy.
   A ragged panel's last vector steps back to end on the last column, so a few columns get the same bits twice. */
#ifndef TROWEL_DOT_KERNEL_H
#define TROWEL_DOT_KERNEL_H

#include "dot_vector.h"

enum {
  TROWEL_DOT_WIDTH = TROWEL_VECTOR_REGISTERS / 8,    /* The most vectors across a panel. */
  TROWEL_DOT_HEIGHT = 8,                             /* The most rows in a block: each takes an address register. */
  TROWEL_DOT_SUMS = TROWEL_VECTOR_REGISTERS * 3 / 4, /* The most vectors in a block. */
  TROWEL_DOT_BUSY_SUMS = 8,                          /* The fewest that hide the latency of a multiply-add. */
  TROWEL_DOT_STRIP_SUMS = 4,                         /* The vectors in a block of a strip, each with four rows. */
  TROWEL_DOT_STEPS = 128,                            /* The most rows in a copy of `b`, which should fit in L1. */
  TROWEL_DOT_INT8_STEPS = 64,                        /* The same for int8, where `a` is copied too, */
  TROWEL_DOT_INT8_ROWS = 96                          /* this many rows at a time. */
};

typedef struct {
  char *start;
  tl_index stride; /* In bytes. */
} trowel_matrix;

typedef struct {
  trowel_matrix acc, a, b;
  tl_index rows, steps; /* A step takes one lane of each row of `a`, and one row of `b`. */
  int words, b_words;   /* The columns of `acc`, and of `b` with its padding. */
  int width;            /* In vectors. */
} trowel_panel;

TROWEL_INLINE trowel_matrix trowel_matrix_at(const void *start, tl_index stride, size_t element_size) {
  const trowel_matrix matrix = {(char *)(uintptr_t)start, (tl_index)((size_t)stride * element_size)};
  return matrix;
}

TROWEL_INLINE trowel_matrix trowel_matrix_from(trowel_matrix matrix, tl_index row, tl_index bytes) {
  matrix.start += row * matrix.stride + bytes;
  return matrix;
}

TROWEL_INLINE tl_index trowel_dot_least(tl_index x, tl_index y) { return x < y ? x : y; }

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

/* The microkernel: updates `live` rows from `row` on, in a block of constant `height` and `width`.
   Rows past the live ones repeat the last, and so store the same bits in the same place. */
TROWEL_INLINE void trowel_dot_block(trowel_dot_kind kind, int height, int width, const trowel_panel *panel,
                                    tl_index row, tl_index live) {
  trowel_words sums[TROWEL_DOT_HEIGHT][TROWEL_DOT_WIDTH];
  const char *a[TROWEL_DOT_HEIGHT];
  TROWEL_UNROLL for (int i = 0; i < height; i++) {
    const tl_index at = row + trowel_dot_least(i, live - 1);
    const char *acc = panel->acc.start + at * panel->acc.stride;
    a[i] = panel->a.start + at * panel->a.stride;
    TROWEL_UNROLL for (int j = 0; j < width; j++) sums[i][j] = trowel_load_part(acc, j, width, panel->words);
  }
  tl_index step = 0;
  do {
    const char *b = panel->b.start + step * panel->b.stride;
    trowel_words right[TROWEL_DOT_WIDTH];
    TROWEL_UNROLL for (int j = 0; j < width; j++) {
      right[j] = trowel_in_register(trowel_load_vector(b + 4 * trowel_vector_start(j, width, panel->b_words)));
    }
    TROWEL_UNROLL for (int i = 0; i < height; i++) {
      const trowel_words left = trowel_broadcast(kind, a[i] + step * trowel_lane_bytes(kind));
      TROWEL_UNROLL for (int j = 0; j < width; j++) {
        sums[i][j] = trowel_in_register(trowel_multiply_add(kind, sums[i][j], left, right[j]));
      }
    }
  } while (++step < panel->steps);
  if (kind == TROWEL_DOT_INT8 && TROWEL_WORD_BIAS != 0) {
    const char *excess = panel->b.start + panel->steps * panel->b.stride;
    TROWEL_UNROLL for (int i = 0; i < height; i++) {
      TROWEL_UNROLL for (int j = 0; j < width; j++) sums[i][j] -= trowel_load_vector(excess + j * TROWEL_VECTOR_BYTES);
    }
  }
  TROWEL_UNROLL for (int i = 0; i < height; i++) {
    char *acc = panel->acc.start + (row + trowel_dot_least(i, live - 1)) * panel->acc.stride;
    TROWEL_UNROLL for (int j = 0; j < width; j++) trowel_store_part(acc, j, width, panel->words, sums[i][j]);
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

/* A strip is a panel of at most four words. With enough rows, it goes four rows to a vector. */
TROWEL_INLINE bool trowel_is_strip(tl_index rows, tl_index words) {
  return TROWEL_VECTOR_BYTES == 64 && words <= 4 && rows >= 4 * TROWEL_DOT_STRIP_SUMS;
}

#if TROWEL_VECTOR_BYTES == 64
/* Takes the steps whose terms lie in the first `words` of each row of `a`: at most four. */
TROWEL_INLINE void trowel_strip_steps(trowel_dot_kind kind, trowel_words *sums, trowel_matrix a, const char *b,
                                      int words) {
  const int lane_words = (int)trowel_lane_bytes(kind) / 4;
  TROWEL_UNROLL for (int i = 0; i < TROWEL_DOT_STRIP_SUMS; i++, a.start += 4 * a.stride) {
    const trowel_words terms =
        words == 4 ? trowel_load_quads(a.start, a.stride) : trowel_load_short_quads(a.start, a.stride, words);
    TROWEL_UNROLL for (int lane = 0; lane < 4 / lane_words; lane++) {
      if (lane * lane_words >= words) break;
      sums[i] = trowel_multiply_add(kind, sums[i], trowel_broadcast_in_quads(kind, terms, lane),
                                    trowel_repeat_quad(b + lane * TROWEL_VECTOR_BYTES));
    }
  }
}

/* The microkernel of a strip, whose `b` is a copy. */
TROWEL_INLINE void trowel_strip_block(trowel_dot_kind kind, const trowel_panel *panel, tl_index row) {
  const trowel_matrix acc = trowel_matrix_from(panel->acc, row, 0);
  trowel_words sums[TROWEL_DOT_STRIP_SUMS];
  TROWEL_UNROLL for (int i = 0; i < TROWEL_DOT_STRIP_SUMS; i++) {
    sums[i] = trowel_load_short_quads(acc.start + 4 * i * acc.stride, acc.stride, panel->words);
  }
  const tl_index lane_words = trowel_lane_bytes(kind) / 4;
  trowel_matrix a = trowel_matrix_from(panel->a, row, 0);
  const char *b = panel->b.start;
  tl_index words = panel->steps * lane_words;
  for (; words >= 4; words -= 4, a.start += 16, b += 4 / lane_words * TROWEL_VECTOR_BYTES)
    trowel_strip_steps(kind, sums, a, b, 4);
  if (words > 0) trowel_strip_steps(kind, sums, a, b, (int)words);
  TROWEL_UNROLL for (int i = 0; i < TROWEL_DOT_STRIP_SUMS; i++) {
    if (kind == TROWEL_DOT_INT8 && TROWEL_WORD_BIAS != 0)
      sums[i] -= trowel_repeat_quad(panel->b.start + panel->steps * panel->b.stride);
    trowel_store_short_quads(acc.start + 4 * i * acc.stride, acc.stride, sums[i], panel->words);
  }
}
#endif

TROWEL_INLINE void trowel_dot_panel(trowel_dot_kind kind, const trowel_panel *panel) {
  tl_index row = 0;
#if TROWEL_VECTOR_BYTES == 64
  for (; trowel_is_strip(panel->rows - row, panel->words); row += 4 * TROWEL_DOT_STRIP_SUMS)
    trowel_strip_block(kind, panel, row);
#endif
  if (panel->width == 1) trowel_dot_rows(kind, 1, panel, row);
  if (panel->width == 2) trowel_dot_rows(kind, 2, panel, 0);
#if TROWEL_VECTOR_REGISTERS == 32
  if (panel->width == 3) trowel_dot_rows(kind, 3, panel, 0);
  if (panel->width == 4) trowel_dot_rows(kind, 4, panel, 0);
#endif
}

/* Must a panel's `b` be copied, to pad it, or is that faster? Rows a multiple of 1 KiB apart evict each other from L1,
   which only the widest panels have enough work to hide. */
TROWEL_INLINE bool trowel_dot_wants_copy(const trowel_panel *panel) {
  if (panel->words < TROWEL_VECTOR_WORDS) return true;
  return TROWEL_VECTOR_BYTES < 64 && panel->rows >= 16 && panel->b.stride % 1024 == 0;
}

TROWEL_INLINE void trowel_copy_panel(trowel_words *to, const trowel_panel *panel) {
  for (tl_index step = 0; step < panel->steps; step++, to += panel->width) {
    const char *from = panel->b.start + step * panel->b.stride;
    TROWEL_UNROLL for (int j = 0; j < TROWEL_DOT_WIDTH; j++) {
      if (j < panel->width) to[j] = trowel_load_part(from, j, panel->width, panel->words);
    }
  }
}

/* Copies `depth` rows of int8 `b`, with consecutive terms sharing a word. One more row gets what the bias of `a` will
   add to each column. */
TROWEL_INLINE void trowel_interleave_panel(trowel_words *to, const trowel_panel *panel, tl_index depth) {
  const int bits = 32 / TROWEL_WORD_TERMS;
  const trowel_words zeros = {0};
  for (int j = 0; j < panel->width; j++) {
    const char *from = panel->b.start + trowel_vector_start(j, panel->width, panel->words);
    const int count = (int)trowel_dot_least(panel->words, TROWEL_VECTOR_WORDS);
    trowel_words excess = zeros;
    for (tl_index step = 0; step < panel->steps; step++) {
      trowel_words words = zeros;
      TROWEL_UNROLL for (int term = 0; term < TROWEL_WORD_TERMS; term++) {
        const tl_index k = step * TROWEL_WORD_TERMS + term;
        if (k >= depth) break;
        const trowel_words row = trowel_load_bytes(from + k * panel->b.stride, count);
        words |= (row & (UINT32_MAX >> (32 - bits))) << (term * bits);
      }
      to[step * panel->width + j] = words;
      if (TROWEL_WORD_BIAS) excess = trowel_multiply_add_words(excess, zeros + TROWEL_WORD_BIAS, words);
    }
    to[panel->steps * panel->width + j] = excess;
  }
}

TROWEL_INLINE tl_index trowel_vectors_for(tl_index words) {
  return (tl_index)((size_t)(words + TROWEL_VECTOR_WORDS - 1) / TROWEL_VECTOR_WORDS);
}

/* How many of the `words` that remain go in the next panel. Narrow panels are slow, so the last two share evenly, and
   the ragged one gets the larger half. A strip is cut off the end only if two of its blocks repay the extra pass. */
TROWEL_INLINE int trowel_panel_words(tl_index rows, tl_index words) {
  const tl_index ragged = words & (TROWEL_VECTOR_WORDS - 1);
  if (words > ragged && trowel_is_strip(rows / 2, ragged)) words -= ragged;
  const tl_index vectors = trowel_vectors_for(words);
  if (vectors <= TROWEL_DOT_WIDTH) return (int)words;
  return (int)trowel_dot_least(vectors / 2, TROWEL_DOT_WIDTH) * TROWEL_VECTOR_WORDS;
}

/* Stops the compiler from setting up every kind of block ahead of the first panel, which a small dot would feel. */
TROWEL_INLINE void trowel_hide_panel(trowel_panel *panel) {
  __asm__ __volatile__(""
                       : "+r"(panel->rows), "+r"(panel->steps), "+r"(panel->a.start), "+r"(panel->a.stride),
                         "+r"(panel->acc.stride));
}

/* Adds the product of `depth` terms, few enough for one copy of a panel. For int8, `a` is already in words. */
TROWEL_INLINE void trowel_dot_panels(trowel_dot_kind kind, tl_index rows, tl_index columns, tl_index depth,
                                     trowel_matrix acc, trowel_matrix a, trowel_matrix b, trowel_words *copy) {
  const bool is_int8 = kind == TROWEL_DOT_INT8;
  const tl_index words = columns * (trowel_lane_bytes(kind) / 4);
  for (tl_index done = 0; done < words;) {
    trowel_panel panel;
    panel.words = panel.b_words = trowel_panel_words(rows, words - done);
    panel.width = (int)trowel_vectors_for(panel.words);
    panel.rows = rows;
    panel.steps = is_int8 ? (depth + TROWEL_WORD_TERMS - 1) / TROWEL_WORD_TERMS : depth;
    panel.acc = trowel_matrix_from(acc, 0, done * 4);
    panel.a = a;
    panel.b = trowel_matrix_from(b, 0, is_int8 ? done : done * 4);
    if (is_int8 || trowel_dot_wants_copy(&panel)) {
      if (is_int8)
        trowel_interleave_panel(copy, &panel, depth);
      else
        trowel_copy_panel(copy, &panel);
      panel.b = trowel_matrix_at(copy, panel.width, sizeof *copy);
      panel.b_words = panel.width * TROWEL_VECTOR_WORDS;
    }
    trowel_hide_panel(&panel);
    trowel_dot_panel(kind, &panel);
    done += panel.words;
  }
}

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

TROWEL_INLINE void trowel_dot_int8_tiles(tl_index rows, tl_index columns, tl_index depth, trowel_matrix acc,
                                         trowel_matrix a, trowel_matrix b) {
  enum { MOST_TERMS = TROWEL_DOT_INT8_STEPS * TROWEL_WORD_TERMS };
  trowel_words b_copy[(TROWEL_DOT_INT8_STEPS + 1) * TROWEL_DOT_WIDTH];
  trowel_term a_copy[TROWEL_DOT_INT8_ROWS][MOST_TERMS];
  for (tl_index row = 0; row < rows; row += TROWEL_DOT_INT8_ROWS)
    for (tl_index k = 0; k < depth; k += MOST_TERMS) {
      const tl_index height = trowel_dot_least(rows - row, TROWEL_DOT_INT8_ROWS);
      const tl_index terms = trowel_dot_least(depth - k, MOST_TERMS);
      for (tl_index i = 0; i < height; i++) trowel_widen_row(a_copy[i], trowel_matrix_from(a, row + i, k).start, terms);
      trowel_dot_panels(TROWEL_DOT_INT8, height, columns, terms, trowel_matrix_from(acc, row, 0),
                        trowel_matrix_at(a_copy, 1, sizeof a_copy[0]), trowel_matrix_from(b, k, 0), b_copy);
    }
}

TROWEL_INLINE void trowel_dot_real_tiles(trowel_dot_kind kind, tl_index rows, tl_index columns, tl_index depth,
                                         trowel_matrix acc, trowel_matrix a, trowel_matrix b) {
  trowel_words b_copy[TROWEL_DOT_STEPS * TROWEL_DOT_WIDTH];
  for (tl_index k = 0; k < depth; k += TROWEL_DOT_STEPS)
    trowel_dot_panels(kind, rows, columns, trowel_dot_least(depth - k, TROWEL_DOT_STEPS), acc,
                      trowel_matrix_from(a, 0, k * trowel_lane_bytes(kind)), trowel_matrix_from(b, k, 0), b_copy);
}

TROWEL_INLINE void trowel_dot_tiles(trowel_dot_kind kind, tl_index rows, tl_index columns, tl_index depth,
                                    trowel_matrix acc, trowel_matrix a, trowel_matrix b) {
  if (rows <= 0 || columns <= 0) return;
  if (kind == TROWEL_DOT_INT8)
    trowel_dot_int8_tiles(rows, columns, depth, acc, a, b);
  else
    trowel_dot_real_tiles(kind, rows, columns, depth, acc, a, b);
}

#endif
