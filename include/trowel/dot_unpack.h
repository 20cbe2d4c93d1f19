/* The product of operands that tl_dot's kernel cannot read where they lie, which are unpacked a panel at a time. */
#ifndef TROWEL_DOT_UNPACK_H
#define TROWEL_DOT_UNPACK_H

#include "convert.h"
#include "dot.h"
#include "lanes.h"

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

#define TROWEL_DEFINE_UNPACKER(suffix, type, term, value)                                                      \
  static inline void trowel_unpack_##suffix(void *__restrict panel, const trowel_operand *from, tl_index top,  \
                                            tl_index rows, tl_index left, tl_index columns) {                  \
    const tl_index down = from->row_stride, across = from->column_stride;                                      \
    const type *base = (const type *)from->base + top * down + left * across;                                  \
    if (across == 1)                                                                                           \
      tl_each(i, rows, j, columns) ((term *)panel)[i * TROWEL_PANEL + j] = value(base[i * down + j]);          \
    else                                                                                                       \
      tl_each(i, rows, j, columns) ((term *)panel)[i * TROWEL_PANEL + j] = value(base[i * down + j * across]); \
  }
#define TROWEL_DEFINE_SMALL_UNPACKER(suffix, type) TROWEL_DEFINE_UNPACKER(suffix, type, float, trowel_widen_##suffix)
TROWEL_SMALL_FLOATS(TROWEL_DEFINE_SMALL_UNPACKER)
TROWEL_DEFINE_UNPACKER(float, float, float, )
TROWEL_DEFINE_UNPACKER(double, double, double, )
TROWEL_DEFINE_UNPACKER(int8, int8_t, int8_t, )

/* The unpacker for an element type. */
#define TROWEL_UNPACKER_IF(type, wanted, suffix) TROWEL_IS(type, wanted) ? &trowel_unpack_##suffix:
#define TROWEL_UNPACKER(type)                                                                \
  (TROWEL_UNPACKER_IF(type, tl_f16, f16) TROWEL_UNPACKER_IF(type, tl_bf16, bf16)             \
       TROWEL_UNPACKER_IF(type, tl_e4m3, e4m3) TROWEL_UNPACKER_IF(type, tl_e5m2, e5m2)       \
           TROWEL_UNPACKER_IF(type, double, double) TROWEL_UNPACKER_IF(type, int8_t, int8) & \
   trowel_unpack_float)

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

/* Part of an operand, as the kernel reads it. */
typedef struct {
  const void *start;
  tl_index stride;
} trowel_part;

/* The part from (top, left): where it lies if the kernel can read that, else unpacked into `panel`. */
TROWEL_INLINE trowel_part trowel_part_of(const trowel_operand *from, size_t term_size, void *panel, tl_index top,
                                         tl_index rows, tl_index left, tl_index columns) {
  trowel_part part = {panel, TROWEL_PANEL};
  if (trowel_is_direct(from)) {
    part.start = (const char *)from->base + (top * from->row_stride + left) * (tl_index)term_size;
    part.stride = from->row_stride;
  } else {
    from->unpack(panel, from, top, rows, left, columns);
  }
  return part;
}

/* trowel_add_parts adds the product of two parts to the accumulator, whose rows need not be contiguous.
   trowel_panels is the whole product. */
#define TROWEL_DEFINE_PANELS(suffix, sum, term)                                                                     \
  static inline void trowel_add_parts_##suffix(tl_index rows, tl_index columns, tl_index depth, sum *acc,           \
                                               tl_index down, tl_index across, trowel_part a, trowel_part b) {      \
    sum sums[TROWEL_PANEL_ROWS][TROWEL_PANEL];                                                                      \
    if (across != 1)                                                                                                \
      tl_each(i, rows, j, columns) sums[i][j] = acc[i * down + j * across];                                         \
    trowel_dot_##suffix(rows, columns, depth, across == 1 ? acc : sums[0], across == 1 ? down : TROWEL_PANEL,       \
                        (const term *)a.start, a.stride, (const term *)b.start, b.stride, false);                   \
    if (across != 1)                                                                                                \
      tl_each(i, rows, j, columns) acc[i * down + j * across] = sums[i][j];                                         \
  }                                                                                                                 \
  static inline void trowel_panels_##suffix(tl_index m, tl_index n, tl_index k, void *acc, tl_index down,           \
                                            tl_index across, trowel_operand a, trowel_operand b) {                  \
    if (across == 1 && trowel_is_direct(&a) && trowel_is_direct(&b)) {                                              \
      trowel_dot_##suffix(m, n, k, (sum *)acc, down, (const term *)a.base, a.row_stride, (const term *)b.base,      \
                          b.row_stride, false);                                                                     \
      return;                                                                                                       \
    }                                                                                                               \
    term a_panel[TROWEL_PANEL_ROWS * TROWEL_PANEL] __attribute__((__aligned__(64)));                                \
    term b_panel[TROWEL_PANEL * TROWEL_PANEL] __attribute__((__aligned__(64)));                                     \
    for (tl_index j0 = 0; j0 < n; j0 += TROWEL_PANEL)                                                               \
      for (tl_index k0 = 0; k0 < k; k0 += TROWEL_PANEL) {                                                           \
        const tl_index columns = TROWEL_LESSER(n - j0, TROWEL_PANEL), depth = TROWEL_LESSER(k - k0, TROWEL_PANEL);  \
        const trowel_part right = trowel_part_of(&b, sizeof(term), b_panel, k0, depth, j0, columns);                \
        if (b.scales)                                                                                               \
          trowel_scale_right((float *)(void *)b_panel, b.scales + (j0 * k + k0) / 32, k / 32, depth, columns);      \
        for (tl_index i0 = 0; i0 < m; i0 += TROWEL_PANEL_ROWS) {                                                    \
          const tl_index rows = TROWEL_LESSER(m - i0, TROWEL_PANEL_ROWS);                                           \
          const trowel_part left = trowel_part_of(&a, sizeof(term), a_panel, i0, rows, k0, depth);                  \
          if (a.scales)                                                                                             \
            trowel_scale_left((float *)(void *)a_panel, a.scales + (i0 * k + k0) / 32, k / 32, rows, depth);        \
          trowel_add_parts_##suffix(rows, columns, depth, (sum *)acc + i0 * down + j0 * across, down, across, left, \
                                    right);                                                                         \
        }                                                                                                           \
      }                                                                                                             \
  }
TROWEL_DEFINE_PANELS(float, float, float)
TROWEL_DEFINE_PANELS(double, double, double)
TROWEL_DEFINE_PANELS(int8, int32_t, int8_t)

#endif
