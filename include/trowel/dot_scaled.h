/* The matrix product on the OCP microscaling formats. */
#ifndef TROWEL_DOT_SCALED_H
#define TROWEL_DOT_SCALED_H

#include "dot_unpack.h"
#include "tile.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

/* float acc[M][N] += (a * a_scale) * (b * b_scale), on tiles. An operand holds small floats, as a[M][K] or b[K][N], or
   tl_e2m1x2 with either of its two axes halved. Each 32 values along K share a scale: tl_e8m0 a_scale[M][K / 32] and
   b_scale[N][K / 32]. Either may be tl_no_scale. */
#define tl_dot_scaled(acc, a, a_scale, b, b_scale)                                                                    \
  __extension__({                                                                                                     \
    TROWEL_RESULT_TILE(trowel_out, acc, "tl_dot_scaled");                                                             \
    TROWEL_VERIFY((TROWEL_RANK(trowel_out) == 2) & TROWEL_IS(TROWEL_ELEMENT(trowel_out), float),                      \
                  "tl_dot_scaled: the accumulator must be a matrix of float");                                        \
    TROWEL_SCALED_OPERAND(trowel_a, a, a_scale, 0, 1);                                                                \
    TROWEL_SCALED_OPERAND(trowel_b, b, b_scale, 1, 0);                                                                \
    TROWEL_VERIFY((int)trowel_a_depth == (int)trowel_b_depth, "tl_dot_scaled: the operands disagree on K");           \
    trowel_panels_float(TROWEL_DIMENSION(trowel_out, 0), TROWEL_DIMENSION(trowel_out, 1), trowel_a_depth, trowel_out, \
                        TROWEL_DIMENSION(trowel_out, 1), 1, trowel_a_operand, trowel_b_operand);                      \
  })

#define tl_no_scale (*(const char(*)[1]) "")

/* The unpackers of pairs in a tile. Panels start and end on whole pairs. */
TROWEL_INLINE void trowel_unpack_pairs(float *panel, const tl_e2m1x2 *pairs, tl_index stride, tl_index rows,
                                       tl_index columns, bool is_across) {
  tl_each(i, rows, j, columns) {
    float *first = is_across ? panel + i * TROWEL_PANEL + 2 * j : panel + 2 * i * TROWEL_PANEL + j;
    tl_e2m1x2 pair = pairs[i * stride + j];
    first[0] = tl_e2m1_unpack(pair, 0);
    first[is_across ? 1 : TROWEL_PANEL] = tl_e2m1_unpack(pair, 1);
  }
}
static inline void trowel_unpack_across(void *__restrict panel, const trowel_operand *from, tl_index top, tl_index rows,
                                        tl_index left, tl_index columns) {
  const tl_e2m1x2 *pairs = (const tl_e2m1x2 *)from->base + top * from->row_stride + left / 2;
  trowel_unpack_pairs((float *)panel, pairs, from->row_stride, rows, columns / 2, true);
}
static inline void trowel_unpack_down(void *__restrict panel, const trowel_operand *from, tl_index top, tl_index rows,
                                      tl_index left, tl_index columns) {
  const tl_e2m1x2 *pairs = (const tl_e2m1x2 *)from->base + top / 2 * from->row_stride + left;
  trowel_unpack_pairs((float *)panel, pairs, from->row_stride, rows / 2, columns, false);
}

/* Declares t_operand and t_depth for a tile whose axis `outer` is that of the accumulator, and whose other is K. */
#define TROWEL_SCALED_OPERAND(t, tile, scale, outer, inner)                                                            \
  TROWEL_TILE(t, tile, "tl_dot_scaled");                                                                               \
  TROWEL_TILE(t##_scale, scale, "tl_dot_scaled");                                                                      \
  TROWEL_CONSTANT(t##_is_packed, TROWEL_IS(TROWEL_ELEMENT(t), tl_e2m1x2));                                             \
  TROWEL_CONSTANT(t##_is_scaled, TROWEL_IS(TROWEL_ELEMENT(t##_scale), tl_e8m0));                                       \
  TROWEL_CONSTANT(t##_packs_outer,                                                                                     \
                  t##_is_packed &(2 * TROWEL_DIMENSION(t, outer) == TROWEL_DIMENSION(trowel_out, outer)));             \
  TROWEL_CONSTANT(t##_depth, TROWEL_DIMENSION(t, inner) * (1 + t##_is_packed - t##_packs_outer));                      \
  TROWEL_VERIFY(t##_is_packed | TROWEL_IS_SMALL(TROWEL_ELEMENT(t)),                                                    \
                "tl_dot_scaled: an operand holds small floats or tl_e2m1x2");                                          \
  TROWEL_VERIFY(                                                                                                       \
      (TROWEL_RANK(t) == 2) & (t##_packs_outer | (TROWEL_DIMENSION(t, outer) == TROWEL_DIMENSION(trowel_out, outer))), \
      "tl_dot_scaled needs the shapes acc[M][N], a[M][K] and b[K][N], with one axis of tl_e2m1x2 halved");             \
  TROWEL_VERIFY(t##_is_scaled ? (TROWEL_RANK(t##_scale) == 2) &                                                        \
                                    (TROWEL_DIMENSION(t##_scale, 0) == TROWEL_DIMENSION(trowel_out, outer)) &          \
                                    (32 * TROWEL_DIMENSION(t##_scale, 1) == t##_depth)                                 \
                              : TROWEL_IS(TROWEL_JOIN(t##_scale, _0), __typeof__(tl_no_scale)),                        \
                "tl_dot_scaled needs tl_e8m0 a_scale[M][K / 32] and b_scale[N][K / 32], or tl_no_scale");              \
  const trowel_operand t##_operand = {t,                                                                               \
                                      TROWEL_DIMENSION(t, 1),                                                          \
                                      1,                                                                               \
                                      !t##_is_packed             ? TROWEL_UNPACKER(TROWEL_ELEMENT(t))                  \
                                      : t##_packs_outer == outer ? &trowel_unpack_across                               \
                                                                 : &trowel_unpack_down,                                \
                                      true,                                                                            \
                                      t##_is_scaled ? (const tl_e8m0 *)t##_scale : NULL}

#endif
