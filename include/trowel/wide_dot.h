/* Matrix products beyond tl_dot: batched, on views with run-time extents and any strides, on small floats, and on the
   OCP microscaling formats. Each unpacks panels of its operands for tl_dot's kernel. */
#ifndef TROWEL_WIDE_DOT_H
#define TROWEL_WIDE_DOT_H

#include "convert.h"
#include "dot.h"
#include "lanes.h"
#include "view.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

/* acc += a * b on the last two axes of views of one rank; the axes before are a batch. The types are those of tl_dot,
   or small floats of one width into float. `acc` must overlap neither an operand nor itself. */
#define tl_dot_views(acc, a, b)       \
  __extension__({                     \
    TROWEL_LET(trowel_sums, acc);     \
    TROWEL_LET(trowel_left, a);       \
    TROWEL_LET(trowel_right, b);      \
    TROWEL_DOT_VIEWS("tl_dot_views"); \
  })

/* The same on tiles, whose shapes are then checked when compiling. */
#define tl_dot_batched(acc, a, b)                                                                       \
  __extension__({                                                                                       \
    TROWEL_TILE(trowel_out, acc, "tl_dot_batched");                                                     \
    TROWEL_TILE(trowel_a, a, "tl_dot_batched");                                                         \
    TROWEL_TILE(trowel_b, b, "tl_dot_batched");                                                         \
    TROWEL_CONSTANT(trowel_last, TROWEL_RANK(trowel_out) - 1);                                          \
    TROWEL_VERIFY(TROWEL_SAME_SHAPE_BUT(trowel_out, trowel_a, trowel_last) &                            \
                      TROWEL_SAME_SHAPE_BUT(trowel_out, trowel_b, trowel_last - 1) &                    \
                      (TROWEL_ALONG(trowel_a, trowel_last) == TROWEL_ALONG(trowel_b, trowel_last - 1)), \
                  "tl_dot_batched needs the shapes acc[...][M][N], a[...][M][K] and b[...][K][N]");     \
    TROWEL_LET(trowel_sums, tl_view_of(*trowel_out));                                                   \
    TROWEL_LET(trowel_left, tl_view_of(*trowel_a));                                                     \
    TROWEL_LET(trowel_right, tl_view_of(*trowel_b));                                                    \
    TROWEL_DOT_VIEWS("tl_dot_batched");                                                                 \
  })

/* float acc[M][N] += (a * a_scale) * (b * b_scale), on tiles. An operand holds small floats, as a[M][K] or b[K][N], or
   tl_e2m1x2 with either of its two axes halved. Each 32 values along K share a scale: tl_e8m0 a_scale[M][K / 32] and
   b_scale[N][K / 32]. Either may be tl_no_scale. */
#define tl_dot_scaled(acc, a, a_scale, b, b_scale)                                                                    \
  __extension__({                                                                                                     \
    TROWEL_TILE(trowel_out, acc, "tl_dot_scaled");                                                                    \
    TROWEL_VERIFY((TROWEL_RANK(trowel_out) == 2) & TROWEL_IS(TROWEL_ELEMENT(trowel_out), float),                      \
                  "tl_dot_scaled: the accumulator must be a matrix of float");                                        \
    TROWEL_VERIFY_WRITABLE(TROWEL_ELEMENT(trowel_out), "tl_dot_scaled");                                              \
    TROWEL_SCALED_OPERAND(trowel_a, a, a_scale, 0, 1);                                                                \
    TROWEL_SCALED_OPERAND(trowel_b, b, b_scale, 1, 0);                                                                \
    TROWEL_VERIFY((int)trowel_a_depth == (int)trowel_b_depth, "tl_dot_scaled: the operands disagree on K");           \
    trowel_panels_float(TROWEL_DIMENSION(trowel_out, 0), TROWEL_DIMENSION(trowel_out, 1), trowel_a_depth, trowel_out, \
                        TROWEL_DIMENSION(trowel_out, 1), 1, trowel_a_operand, trowel_b_operand);                      \
  })

#define tl_no_scale (*(const char(*)[1]) "")

/* A panel is a dense row-major copy of part of an operand, with rows this many elements apart. */
#define TROWEL_PANEL 128
#define TROWEL_PANEL_ROWS 48

typedef struct trowel_operand trowel_operand;
typedef void trowel_unpacker(void *panel, const trowel_operand *from, tl_index top, tl_index rows, tl_index left,
                             tl_index columns);
struct trowel_operand {
  const void *base;
  tl_index row_stride, column_stride;
  trowel_unpacker *unpack;
  bool needs_unpacking;  /* Even where its rows are contiguous. */
  const tl_e8m0 *scales; /* Null, or one row of `depth / 32` for each row of a or column of b. */
};

#define TROWEL_DEFINE_UNPACKER(suffix, type, term, value)                                                         \
  static inline void trowel_unpack_##suffix(void *panel, const trowel_operand *from, tl_index top, tl_index rows, \
                                            tl_index left, tl_index columns) {                                    \
    const tl_index down = from->row_stride, across = from->column_stride;                                         \
    const type *base = (const type *)from->base + top * down + left * across;                                     \
    tl_each(i, rows, j, columns) ((term *)panel)[i * TROWEL_PANEL + j] = value(base[i * down + j * across]);      \
  }
#define TROWEL_DEFINE_SMALL_UNPACKER(suffix, type) TROWEL_DEFINE_UNPACKER(suffix, type, float, trowel_widen_##suffix)
TROWEL_SMALL_FLOATS(TROWEL_DEFINE_SMALL_UNPACKER)
TROWEL_DEFINE_UNPACKER(float, float, float, )
TROWEL_DEFINE_UNPACKER(double, double, double, )
TROWEL_DEFINE_UNPACKER(int8, int8_t, int8_t, )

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
static inline void trowel_unpack_across(void *panel, const trowel_operand *from, tl_index top, tl_index rows,
                                        tl_index left, tl_index columns) {
  const tl_e2m1x2 *pairs = (const tl_e2m1x2 *)from->base + top * from->row_stride + left / 2;
  trowel_unpack_pairs((float *)panel, pairs, from->row_stride, rows, columns / 2, true);
}
static inline void trowel_unpack_down(void *panel, const trowel_operand *from, tl_index top, tl_index rows,
                                      tl_index left, tl_index columns) {
  const tl_e2m1x2 *pairs = (const tl_e2m1x2 *)from->base + top / 2 * from->row_stride + left;
  trowel_unpack_pairs((float *)panel, pairs, from->row_stride, rows / 2, columns, false);
}

/* `scales` points at the scale of the panel's first element, and `groups` is the length of a row of scales. */
static inline void trowel_scale_left(float *panel, const tl_e8m0 *scales, tl_index groups, tl_index rows,
                                     tl_index depth) {
  for (tl_index i = 0; i < rows; i++)
    for (tl_index group = 0; group < depth / 32; group++) {
      float scale = trowel_widen_e8m0(scales[i * groups + group]);
      tl_each(k, 32) panel[i * TROWEL_PANEL + group * 32 + k] *= scale;
    }
}
static inline void trowel_scale_right(float *panel, const tl_e8m0 *scales, tl_index groups, tl_index depth,
                                      tl_index columns) {
  for (tl_index group = 0; group < depth / 32; group++) {
    float scale[TROWEL_PANEL];
    for (tl_index j = 0; j < columns; j++) scale[j] = trowel_widen_e8m0(scales[j * groups + group]);
    tl_each(k, 32, j, columns) panel[(group * 32 + k) * TROWEL_PANEL + j] *= scale[j];
  }
}

TROWEL_INLINE bool trowel_is_direct(const trowel_operand *operand) {
  return !operand->needs_unpacking && operand->column_stride == 1;
}

/* trowel_add_panel adds the product of two panels to the accumulator, whose rows need not be contiguous.
   trowel_panels is the whole product; it skips the panels where the kernel can read the operands as they lie. */
#define TROWEL_DEFINE_PANELS(suffix, sum, term)                                                                       \
  static inline void trowel_add_panel_##suffix(tl_index rows, tl_index columns, tl_index depth, sum *acc,             \
                                               tl_index down, tl_index across, const term *a, const term *b) {        \
    if (across == 1) {                                                                                                \
      trowel_dot_##suffix(rows, columns, depth, acc, down, a, TROWEL_PANEL, b, TROWEL_PANEL);                         \
      return;                                                                                                         \
    }                                                                                                                 \
    sum sums[TROWEL_PANEL_ROWS][TROWEL_PANEL];                                                                        \
    tl_each(i, rows, j, columns) sums[i][j] = acc[i * down + j * across];                                             \
    trowel_dot_##suffix(rows, columns, depth, sums[0], TROWEL_PANEL, a, TROWEL_PANEL, b, TROWEL_PANEL);               \
    tl_each(i, rows, j, columns) acc[i * down + j * across] = sums[i][j];                                             \
  }                                                                                                                   \
  static inline void trowel_panels_##suffix(tl_index m, tl_index n, tl_index k, void *acc, tl_index down,             \
                                            tl_index across, trowel_operand a, trowel_operand b) {                    \
    if (across == 1 && trowel_is_direct(&a) && trowel_is_direct(&b)) {                                                \
      trowel_dot_##suffix(m, n, k, (sum *)acc, down, (const term *)a.base, a.row_stride, (const term *)b.base,        \
                          b.row_stride);                                                                              \
      return;                                                                                                         \
    }                                                                                                                 \
    term left[TROWEL_PANEL_ROWS * TROWEL_PANEL] __attribute__((__aligned__(64)));                                     \
    term right[TROWEL_PANEL * TROWEL_PANEL] __attribute__((__aligned__(64)));                                         \
    for (tl_index j0 = 0; j0 < n; j0 += TROWEL_PANEL)                                                                 \
      for (tl_index k0 = 0; k0 < k; k0 += TROWEL_PANEL) {                                                             \
        tl_index columns = TROWEL_LESSER(n - j0, TROWEL_PANEL), depth = TROWEL_LESSER(k - k0, TROWEL_PANEL);          \
        b.unpack(right, &b, k0, depth, j0, columns);                                                                  \
        if (b.scales)                                                                                                 \
          trowel_scale_right((float *)(void *)right, b.scales + (j0 * k + k0) / 32, k / 32, depth, columns);          \
        for (tl_index i0 = 0; i0 < m; i0 += TROWEL_PANEL_ROWS) {                                                      \
          tl_index rows = TROWEL_LESSER(m - i0, TROWEL_PANEL_ROWS);                                                   \
          a.unpack(left, &a, i0, rows, k0, depth);                                                                    \
          if (a.scales) trowel_scale_left((float *)(void *)left, a.scales + (i0 * k + k0) / 32, k / 32, rows, depth); \
          trowel_add_panel_##suffix(rows, columns, depth, (sum *)acc + i0 * down + j0 * across, down, across, left,   \
                                    right);                                                                           \
        }                                                                                                             \
      }                                                                                                               \
  }
TROWEL_DEFINE_PANELS(float, float, float)
TROWEL_DEFINE_PANELS(double, double, double)
TROWEL_DEFINE_PANELS(int8, int32_t, int8_t)

/* The offset of the n-th matrix of a batch. */
TROWEL_INLINE tl_index trowel_batch_offset(const tl_index *shape, const tl_index *stride, int rank, tl_index n) {
  return rank > 2 ? trowel_nth_offset(shape, stride, rank - 2, n) : 0;
}

TROWEL_INLINE tl_index trowel_batch_size(const tl_index *shape, int rank) {
  tl_index size = 1;
  TROWEL_EACH_AXIS(axis, {
    if (axis < rank - 2) size *= shape[axis] > 0 ? shape[axis] : 0;
  });
  return size;
}

TROWEL_INLINE bool trowel_dot_agrees(const tl_index *acc, const tl_index *a, const tl_index *b, int rank) {
  bool agrees = acc[rank - 2] == a[rank - 2] && acc[rank - 1] == b[rank - 1] && a[rank - 1] == b[rank - 2];
  TROWEL_EACH_AXIS(axis, {
    if (axis < rank - 2) agrees &= acc[axis] == a[axis] && acc[axis] == b[axis];
  });
  return agrees;
}

#define TROWEL_UNPACKER_IF(type, wanted, suffix) TROWEL_IS(type, wanted) ? &trowel_unpack_##suffix:
#define TROWEL_UNPACKER(type)                                                                \
  (TROWEL_UNPACKER_IF(type, tl_f16, f16) TROWEL_UNPACKER_IF(type, tl_bf16, bf16)             \
       TROWEL_UNPACKER_IF(type, tl_e4m3, e4m3) TROWEL_UNPACKER_IF(type, tl_e5m2, e5m2)       \
           TROWEL_UNPACKER_IF(type, double, double) TROWEL_UNPACKER_IF(type, int8_t, int8) & \
   trowel_unpack_float)

#define TROWEL_NTH_MATRIX(v) \
  v.base + trowel_batch_offset(TROWEL_GEOMETRY(v), trowel_n), v.stride[trowel_rank - 2], v.stride[trowel_rank - 1]
#define TROWEL_VIEW_OPERAND(name, v, type) \
  const trowel_operand name = {TROWEL_NTH_MATRIX(v), TROWEL_UNPACKER(type), TROWEL_IS_SMALL(type), NULL}
#define TROWEL_ALL_ARE(sum, term) \
  (TROWEL_IS(trowel_sum, sum) & TROWEL_IS(trowel_a_term, term) & TROWEL_IS(trowel_b_term, term))

/* The product of the views trowel_left and trowel_right, into trowel_sums. */
#define TROWEL_DOT_VIEWS(operation)                                                                                    \
  typedef TROWEL_VIEW_ELEMENT(trowel_sums) trowel_sum;                                                                 \
  typedef TROWEL_VIEW_ELEMENT(trowel_left) trowel_a_term;                                                              \
  typedef TROWEL_VIEW_ELEMENT(trowel_right) trowel_b_term;                                                             \
  TROWEL_VERIFY_WRITABLE(trowel_sum, operation);                                                                       \
  TROWEL_CONSTANT(trowel_rank, tl_view_rank(trowel_sums));                                                             \
  TROWEL_VERIFY(                                                                                                       \
      (trowel_rank > 1) & (trowel_rank == tl_view_rank(trowel_left)) & (trowel_rank == tl_view_rank(trowel_right)),    \
      operation ": the three need one rank, of 2 or more");                                                            \
  TROWEL_VERIFY(sizeof(trowel_a_term) == sizeof(trowel_b_term), operation ": the operands differ in width");           \
  TROWEL_VERIFY(TROWEL_ALL_ARE(float, float) | TROWEL_ALL_ARE(double, double) | TROWEL_ALL_ARE(int32_t, int8_t) |      \
                    (TROWEL_IS(trowel_sum, float) & TROWEL_IS_SMALL(trowel_a_term) & TROWEL_IS_SMALL(trowel_b_term)),  \
                operation " multiplies float or small floats into float, double into double, or int8_t into int32_t"); \
  const bool trowel_agrees = trowel_dot_agrees(trowel_sums.shape, trowel_left.shape, trowel_right.shape, trowel_rank); \
  assert(trowel_agrees &&operation " needs the shapes acc[...][M][N], a[...][M][K] and b[...][K][N]");                 \
  for (tl_index trowel_n = 0; trowel_agrees && trowel_n < trowel_batch_size(trowel_sums.shape, trowel_rank);           \
       trowel_n++) {                                                                                                   \
    TROWEL_VIEW_OPERAND(trowel_a_matrix, trowel_left, trowel_a_term);                                                  \
    TROWEL_VIEW_OPERAND(trowel_b_matrix, trowel_right, trowel_b_term);                                                 \
    (TROWEL_IS(trowel_sum, float)    ? trowel_panels_float                                                             \
     : TROWEL_IS(trowel_sum, double) ? trowel_panels_double                                                            \
                                     : trowel_panels_int8)(                                                            \
        trowel_sums.shape[trowel_rank - 2], trowel_sums.shape[trowel_rank - 1], trowel_left.shape[trowel_rank - 1],    \
        TROWEL_NTH_MATRIX(trowel_sums), trowel_a_matrix, trowel_b_matrix);                                             \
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
