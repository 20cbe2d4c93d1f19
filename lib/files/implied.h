/* What Matrix Market leaves unsaid: an array's coordinates, and the other triangle of a symmetry.
   The entries are those of a Piece. */
#ifndef TROWEL_LIB_IMPLIED_H
#define TROWEL_LIB_IMPLIED_H

#include "lines.h"

typedef struct {
  tl_index row, column;
} ArrayPosition;

/* Gives an array's values their coordinates, from `next` on, which it advances. It drops the zeros. */
Status trowel_place_array_values(Entries *entries, const Syntax *syntax, ArrayPosition *next);

/* Puts each entry's mirror image right after it, so that duplicates are summed in one order on both sides. */
Status trowel_add_mirror_images(Entries *entries, tl_sparse_type type, tl_sparse_symmetry symmetry);

#endif
