/* The kernel behind tl_dot: it cuts the product into panels whose `b` fits in L1. */
#ifndef TROWEL_DOT_KERNEL_H
#define TROWEL_DOT_KERNEL_H

#include "dot_int8.h"
#include "dot_strip.h"

enum {
  TROWEL_DOT_STEPS = 128,     /* The most rows in a panel of `b`. */
  TROWEL_DOT_INT8_STEPS = 64, /* The same for int8, where `a` is copied too, */
  TROWEL_DOT_INT8_ROWS = 96,  /* this many rows at a time. */
  TROWEL_DOT_NEAR_ROWS = 512  /* The most bytes between rows of `b` that the processor prefetches by itself. */
};

typedef struct {
  tl_index rows, columns, depth;
  trowel_matrix acc, a, b;
  bool starts_at_zero;
} trowel_product;

TROWEL_INLINE void trowel_dot_panel_of(trowel_dot_kind kind, const trowel_panel *panel) {
  const tl_index width = trowel_vectors_for(panel->words);
  tl_index row = 0;
#if TROWEL_VECTOR_BYTES == 64
  for (; trowel_is_strip(panel->rows - row, panel->words); row += TROWEL_DOT_STRIP_ROWS)
    trowel_strip_block(kind, panel, row);
#endif
  if (width == 1) trowel_dot_rows(kind, 1, panel, row);
  if (width == 2) trowel_dot_rows(kind, 2, panel, 0);
#if TROWEL_VECTOR_REGISTERS == 32
  if (width == 3) trowel_dot_rows(kind, 3, panel, 0);
  if (width == 4) trowel_dot_rows(kind, 4, panel, 0);
#endif
}

/* Out of line, the blocks have every register to themselves. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wattributes"
TROWEL_OUT_OF_LINE void trowel_panel_float(const trowel_panel *panel) { trowel_dot_panel_of(TROWEL_DOT_FLOAT, panel); }
TROWEL_OUT_OF_LINE void trowel_panel_double(const trowel_panel *panel) {
  trowel_dot_panel_of(TROWEL_DOT_DOUBLE, panel);
}
TROWEL_OUT_OF_LINE void trowel_panel_int8(const trowel_panel *panel) { trowel_dot_panel_of(TROWEL_DOT_INT8, panel); }
#pragma GCC diagnostic pop

TROWEL_INLINE void trowel_dot_panel(trowel_dot_kind kind, const trowel_panel *panel) {
  if (kind == TROWEL_DOT_FLOAT) trowel_panel_float(panel);
  if (kind == TROWEL_DOT_DOUBLE) trowel_panel_double(panel);
  if (kind == TROWEL_DOT_INT8) trowel_panel_int8(panel);
}

/* Rows of `b` a multiple of 1 KiB apart evict each other from L1, which only the widest panels have the work to hide.
 */
TROWEL_INLINE bool trowel_dot_wants_copy(const trowel_panel *panel) {
  return TROWEL_VECTOR_BYTES < 64 && panel->rows >= 16 && panel->b.stride % 1024 == 0;
}

TROWEL_INLINE void trowel_copy_panel(trowel_words *to, const trowel_panel *panel) {
  const int width = (int)trowel_vectors_for(panel->words);
  for (tl_index step = 0; step < panel->steps; step++, to += width) {
    const char *from = panel->b.start + step * panel->b.stride;
    TROWEL_UNROLL for (int j = 0; j < TROWEL_DOT_WIDTH; j++) {
      if (j < width) to[j] = trowel_load_part(from, j, width, panel->words);
    }
  }
}

/* Turns a panel to a copy of its `b`, where that is needed or faster. */
TROWEL_INLINE void trowel_pack_panel(trowel_dot_kind kind, trowel_panel *panel, tl_index depth, trowel_words *copy) {
  if (kind == TROWEL_DOT_INT8)
    trowel_interleave_panel(copy, panel, depth);
  else if (trowel_dot_wants_copy(panel))
    trowel_copy_panel(copy, panel);
  else
    return;
  panel->b_words = (int)trowel_vectors_for(panel->words) * TROWEL_VECTOR_WORDS;
  panel->b = trowel_matrix_at(copy, panel->b_words, 4);
}

/* The part of `b` that is read after a panel. For the last panel that is a guess, which only a prefetch acts on: a loop
   over depth, in this dot or around it, goes on with the rows below. */
TROWEL_INLINE trowel_matrix trowel_next_panel(trowel_matrix b, tl_index depth, tl_index done, tl_index words) {
  return done < words ? trowel_matrix_from(b, 0, done * 4) : trowel_matrix_from(b, depth, 0);
}

/* How many of the `words` that remain go in the next panel. Narrow panels are slow, so the last two share evenly, and
   the ragged one gets the larger half. A strip is cut off the end only if two of its blocks repay the extra pass. */
TROWEL_INLINE int trowel_panel_words(tl_index rows, tl_index words) {
  const tl_index ragged = words & (TROWEL_VECTOR_WORDS - 1);
  if (words > ragged && trowel_is_strip(rows / 2, ragged)) words -= ragged;
  const tl_index vectors = trowel_vectors_for(words);
  if (vectors <= TROWEL_DOT_WIDTH) return (int)words;
  return (int)TROWEL_LESSER(vectors / 2, (tl_index)TROWEL_DOT_WIDTH) * TROWEL_VECTOR_WORDS;
}

/* GCC assigns a whole struct with one wide load, which has to wait for the narrow stores that made it. */
TROWEL_INLINE void trowel_set_matrix(trowel_matrix *to, trowel_matrix from) {
  to->start = from.start;
  to->stride = from.stride;
}

/* A product shallow enough for one panel of `b`. For int8, `a` is already in words. */
TROWEL_INLINE void trowel_dot_panels(trowel_dot_kind kind, trowel_product product, trowel_words *copy) {
  const bool is_int8 = kind == TROWEL_DOT_INT8, is_far = !is_int8 && product.b.stride > TROWEL_DOT_NEAR_ROWS;
  const tl_index words = product.columns * (trowel_lane_bytes(kind) / 4);
  static const trowel_sums_row zeros = {{0}};
  trowel_panel panel;
  panel.rows = product.rows;
  panel.steps = is_int8 ? (product.depth + TROWEL_WORD_TERMS - 1) / TROWEL_WORD_TERMS : product.depth;
  trowel_set_matrix(&panel.a, product.a);
  panel.next_b = trowel_matrix_at(product.b.start, 0, 0);
  for (tl_index done = 0; done < words; done += panel.words) {
    panel.words = panel.b_words = trowel_panel_words(product.rows, words - done);
    panel.acc = trowel_matrix_from(product.acc, 0, done * 4);
    trowel_set_matrix(&panel.first_sums, product.starts_at_zero ? trowel_matrix_at(zeros, 0, 0) : panel.acc);
    panel.b = trowel_matrix_from(product.b, 0, is_int8 ? done : done * 4);
    if (is_far) panel.next_b = trowel_next_panel(product.b, product.depth, done + panel.words, words);
    trowel_pack_panel(kind, &panel, product.depth, copy);
    trowel_dot_panel(kind, &panel);
  }
}

/* The part of a product that has at most `depth` terms, from term `first` on. */
TROWEL_INLINE trowel_product trowel_product_terms(trowel_product product, tl_index first, tl_index depth,
                                                  tl_index term_bytes) {
  product.depth = TROWEL_LESSER(product.depth - first, depth);
  product.a = trowel_matrix_from(product.a, 0, first * term_bytes);
  product.b = trowel_matrix_from(product.b, first, 0);
  product.starts_at_zero &= first == 0;
  return product;
}

TROWEL_INLINE void trowel_dot_int8_tiles(trowel_product product) {
  enum { MOST_TERMS = TROWEL_DOT_INT8_STEPS * TROWEL_WORD_TERMS };
  trowel_words b_copy[(TROWEL_DOT_INT8_STEPS + 1) * TROWEL_DOT_WIDTH];
  trowel_term a_copy[TROWEL_DOT_INT8_ROWS][MOST_TERMS];
  for (tl_index row = 0; row < product.rows; row += TROWEL_DOT_INT8_ROWS)
    for (tl_index k = 0; k < product.depth; k += MOST_TERMS) {
      trowel_product part = trowel_product_terms(product, k, MOST_TERMS, 1);
      part.rows = TROWEL_LESSER(product.rows - row, (tl_index)TROWEL_DOT_INT8_ROWS);
      for (tl_index i = 0; i < part.rows; i++)
        trowel_widen_row(a_copy[i], trowel_matrix_from(part.a, row + i, 0).start, part.depth);
      part.a = trowel_matrix_at(a_copy, 1, sizeof a_copy[0]);
      part.acc = trowel_matrix_from(part.acc, row, 0);
      trowel_dot_panels(TROWEL_DOT_INT8, part, b_copy);
    }
}

TROWEL_INLINE void trowel_dot_real_tiles(trowel_dot_kind kind, trowel_product product) {
  trowel_words b_copy[TROWEL_DOT_STEPS * TROWEL_DOT_WIDTH];
  for (tl_index k = 0; k < product.depth; k += TROWEL_DOT_STEPS)
    trowel_dot_panels(kind, trowel_product_terms(product, k, TROWEL_DOT_STEPS, trowel_lane_bytes(kind)), b_copy);
}

/* With no depth, it does nothing. */
TROWEL_INLINE void trowel_dot_tiles(trowel_dot_kind kind, trowel_product product) {
  if (product.rows <= 0 || product.columns <= 0) return;
  if (kind == TROWEL_DOT_INT8)
    trowel_dot_int8_tiles(product);
  else
    trowel_dot_real_tiles(kind, product);
}

#endif
