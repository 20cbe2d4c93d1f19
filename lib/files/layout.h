/* What a file will list, and in what order, decided before any of it is written. */
#ifndef TROWEL_LIB_LAYOUT_H
#define TROWEL_LIB_LAYOUT_H

#include "../storage/tensor.h"
#include "header.h"

/* Checks the options against the path and the tensor, and fills in the header. If the tensor's stored values are not in
   the file's order, *copy becomes a tensor whose are; the caller releases it, even after a failure. */
Status trowel_lay_out(Header *header, tl_sparse **copy, const tl_sparse *tensor, const char *path,
                      const tl_sparse_write_options *options);

/* Does the file list this entry of the walk's tile? A symmetry leaves out the upper triangle. */
static inline bool is_listed_at(const Header *header, const Walk *walk, tl_index at) {
  return header->symmetry == TL_SPARSE_GENERAL ||
         (tl_index)walk->coordinates[0][at] >= first_listed_row(header->symmetry, walk->coordinates[1][at]);
}

#endif
