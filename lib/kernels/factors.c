#include "factors.h"

enum { SPARSEST_WORKSPACE = 8 }; /* With more columns than this for each entry, b's empty columns are left out. */

/* Replaces each column by its position in a sorted list of `count` numbers, or by `count` if it is not there. */
static Status renumber_columns(Rows *rows, Array *renumbered, Array numbers, tl_index count) {
  TRY(array_allocate(renumbered, rows->entries, narrowest_width(count)));
  for (tl_index at = 0; at < rows->entries; at++) {
    tl_index column = array_get(rows->columns, at), position = trowel_array_search(numbers, 0, count, column);
    array_set(*renumbered, at, position < count && array_get(numbers, position) == column ? position : count);
  }
  rows->columns = *renumbered;
  return TL_SPARSE_OK;
}

/* Makes a's columns positions among b's stored rows. An empty row at the end stands for those that b lacks. */
static Status match_rows(Factors *factors) {
  Rows *b = &factors->b;
  TRY(renumber_columns(&factors->a, &factors->renumbered[0], b->numbers, b->count));
  Array *pointers = &factors->renumbered[1];
  *pointers = array_from(b->pointers, 0);
  TRY(trowel_array_reshape(pointers, b->count + 1, b->count + 2, pointers->width));
  array_set(*pointers, b->count + 1, b->entries);
  b->pointers = *pointers;
  return TL_SPARSE_OK;
}

static Status drop_empty_columns(Factors *factors, const tl_sparse *b) {
  tl_sparse_encoding dcsc = tl_sparse_csc();
  dcsc.levels[0] = TL_SPARSE_COMPRESSED;
  TRY(tl_sparse_copy(&factors->by_columns, b, &dcsc, b->type));
  const Level *used = &factors->by_columns->levels[0];
  factors->width = used->positions;
  return renumber_columns(&factors->b, &factors->renumbered[2], used->indices, used->positions);
}

Status trowel_prepare_factors(Factors *factors, const tl_sparse *a, const tl_sparse *b) {
  TRY(trowel_view_rows(&factors->a, &factors->copies[0], a));
  TRY(trowel_view_rows(&factors->b, &factors->copies[1], b));
  if (factors->b.count < b->sizes[0]) TRY(match_rows(factors));
  factors->width = b->sizes[1];
  return factors->width / SPARSEST_WORKSPACE > factors->b.entries ? drop_empty_columns(factors, b) : TL_SPARSE_OK;
}

void trowel_release_factors(Factors *factors) {
  for (int at = 0; at < 3; at++) array_free(&factors->renumbered[at]);
  tl_sparse_release(factors->copies[0]);
  tl_sparse_release(factors->copies[1]);
  tl_sparse_release(factors->by_columns);
}

void trowel_restore_columns(const Factors *factors, Array columns, tl_index count) {
  for (tl_index at = 0; factors->by_columns && at < count; at++)
    array_set(columns, at, array_get(factors->by_columns->levels[0].indices, array_get(columns, at)));
}
