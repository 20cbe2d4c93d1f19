/* The kernels' inner loops, which typed.c defines once for each value type. The other files here check the operands
   and share out the work. */
#ifndef TROWEL_LIB_KERNELS_H
#define TROWEL_LIB_KERNELS_H

#include "../sort/keys.h"
#include "../storage/tensor.h"

/* The stored rows of a CSR or DCSR matrix. Row r of them is row numbers[r] of the matrix; CSR has no numbers. */
typedef struct {
  tl_index count, entries;
  Array numbers, pointers, columns;
  const void *values;
} Rows;

static inline tl_index column_spread(const Rows *rows) { return trowel_array_spread(rows->columns, rows->entries); }

static inline tl_index row_number(const Rows *rows, tl_index row) {
  return rows->numbers.data ? array_get(rows->numbers, row) : row;
}

/* The two levels of a tensor that end at `level`, seen as rows. The values are the tensor's. */
static inline Rows rows_at_level(const tl_sparse *tensor, int level) {
  const Level *outer = &tensor->levels[level - 1], *inner = &tensor->levels[level];
  return (Rows){outer->positions, inner->positions, outer->indices,
                inner->pointers,  inner->indices,   tensor->values.data};
}

/* Dense operands have `columns` columns. `first` and `end` pick stored rows, or slices. */
typedef struct {
  void (*spmv)(void *y, const Rows *a, const void *x, tl_index first, tl_index end);
  void (*spmm)(void *c, const Rows *a, const void *b, tl_index columns, tl_index first, tl_index end);
  /* Scales the values of the walk's tile. */
  void (*sddmm)(void *values, const Walk *walk, const void *left, const void *right, tl_index columns);
  /* Multiplies a's row by b; a's columns are positions among b's stored rows. A row of up to MOST_RANKED terms goes
     straight to `columns` and `values`, which have that much room, and its length is returned. A longer one is left in
     the workspace. */
  tl_index (*multiply_row)(tl_sparse_workspace *workspace, const Rows *a, const Rows *b, tl_index row, bool prefetches,
                           Array columns, void *values);
  /* Adds the row to the workspace, to be swept out by its flags: it leaves `added` and `count` alone. */
  void (*expand_narrow_row)(tl_sparse_workspace *workspace, const Rows *a, const Rows *b, tl_index row);
  void (*mttkrp)(void *out, const Rows *slices, const Rows *fibres, const void *middle, const void *inner,
                 tl_index columns, tl_index first, tl_index end);
} Kernels;

const Kernels *trowel_kernels_for(tl_sparse_type type);

/* Gives a matrix's rows. If it is neither CSR nor DCSR they are those of `copy`, which the caller releases. */
Status trowel_view_rows(Rows *rows, tl_sparse **copy, const tl_sparse *matrix);

#endif
