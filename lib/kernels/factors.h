/* The operands of a sparse product, renumbered so that no work or memory follows a huge, mostly empty dimension. */
#ifndef TROWEL_LIB_FACTORS_H
#define TROWEL_LIB_FACTORS_H

#include "kernels.h"

typedef struct {
  Rows a, b;             /* a's columns are positions among b's stored rows. */
  tl_sparse *copies[2];  /* Of operands that were neither CSR nor DCSR. */
  Array renumbered[3];   /* What a and b point to where they have been renumbered. */
  tl_sparse *by_columns; /* b as DCSC, if its columns have been renumbered. */
  tl_index width;        /* b's columns are below this. */
} Factors;

/* Fills in zeroed factors. The caller releases them, even after a failure. */
Status trowel_prepare_factors(Factors *factors, const tl_sparse *a, const tl_sparse *b);
void trowel_release_factors(Factors *factors);

/* Turns `count` columns of the product back into b's own. */
void trowel_restore_columns(const Factors *factors, Array columns, tl_index count);

#endif
