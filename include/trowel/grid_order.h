/* Grouped grid order: a few rows of programs are finished together, column by column, so that they share what the
   cache holds. */
#ifndef TROWEL_GRID_ORDER_H
#define TROWEL_GRID_ORDER_H

#include "lanes.h"

typedef struct tl_position {
  tl_index row, column;
} tl_position;

/* Where the program that is (row, column) in row-major order falls in grouped order. A group below 1 counts as 1. */
TROWEL_INLINE tl_position tl_swizzle2d(tl_index row, tl_index column, tl_index rows, tl_index columns, tl_index group) {
  tl_index top = group > 1 ? row - row % group : row;
  tl_index height = group < 1 ? 1 : group < rows - top ? group : rows - top;
  tl_index step = (row - top) * columns + column;
  tl_position position = {top + step % height, step / height};
  return position;
}

/* tl_grid_grouped(p, m, q, n, group) statement: the programs of tl_grid(p, m, q, n), in that order. */
#define tl_grid_grouped(p, m, q, n, group)                                                                           \
  for (tl_index trowel_rows_##p = (m), trowel_columns_##p = (n), trowel_group_##p = (group), trowel_outer_##p = 1;   \
       trowel_outer_##p; trowel_outer_##p = 0)                                                                       \
    tl_grid(trowel_row_##p, trowel_rows_##p, trowel_column_##p, trowel_columns_##p)                                  \
      for (tl_index p = TROWEL_GROUPED(p).row, q = TROWEL_GROUPED(p).column, trowel_inner_##p = 1; trowel_inner_##p; \
           trowel_inner_##p = 0)

#define TROWEL_GROUPED(p) \
  tl_swizzle2d(trowel_row_##p, trowel_column_##p, trowel_rows_##p, trowel_columns_##p, trowel_group_##p)

#endif
