/* From a list of entries to a tensor: sort, sum the duplicates, then build the levels.

   CSR and CSC have a shorter way, by counting sorts, which is also how one becomes the other. The names here are those
   of making CSR. */
#include "../sort/counting.h"
#include "tensor.h"

enum { MOST_SORTED_TWICE = 1 << 21 }; /* Out of the cache, the general sort makes fewer passes. */

static int column_width(const tl_sparse *tensor) {
  return trowel_index_width(&tensor->encoding, 1, level_size(tensor, 1));
}

/* Moves sorted rows with no duplicates into the tensor. */
static Status adopt_rows(tl_sparse *tensor, Compressed *rows) {
  int width;
  tl_index count = array_get(rows->pointers, rows->runs);
  TRY(trowel_pointer_width(&tensor->encoding, count, &width));
  TRY(trowel_array_reshape(&rows->pointers, rows->runs + 1, rows->runs + 1, width));
  TRY(trowel_array_trim(&rows->indices, count));
  TRY(trowel_array_trim(&rows->values, count));
  tensor->levels[0].positions = rows->runs;
  tensor->levels[1] = (Level){array_take(&rows->pointers), array_take(&rows->indices), count};
  tensor->values = array_take(&rows->values);
  return TL_SPARSE_OK;
}

static Status sort_into_rows(Compressed *rows, const tl_sparse *tensor, const Compressed *columns) {
  Triples triples = triples_of(columns, level_size(tensor, 0));
  return trowel_sort_by_counting(rows, &triples, column_width(tensor));
}

bool trowel_can_transpose(const tl_sparse *tensor, const tl_sparse *source) {
  return is_compressed_matrix(&tensor->encoding) && is_compressed_matrix(&source->encoding) &&
         tensor->encoding.order[0] != source->encoding.order[0] && tensor->type == source->type &&
         greater(tl_sparse_count(source), greater(tensor->sizes[0], tensor->sizes[1])) <= UINT32_MAX &&
         level_size(tensor, 0) <= 4 * tl_sparse_count(source) &&
         level_size(tensor, 1) - 1 <= trowel_index_limit(&tensor->encoding, 1);
}

Status trowel_transpose(tl_sparse *tensor, const tl_sparse *source) {
  Compressed columns = {source->levels[0].positions, source->levels[1].pointers, source->levels[1].indices,
                        source->values};
  SCOPED(compressed_free) Compressed rows = {0};
  TRY(sort_into_rows(&rows, tensor, &columns));
  return adopt_rows(tensor, &rows);
}

/* Takes the arrays of a list that is in order of its columns, as most files are. */
static Status take_columns(Compressed *columns, const tl_sparse *tensor, Entries *entries) {
  uint32_t whole_list[] = {0, entries->count};
  Array starts = borrow(whole_list, sizeof *whole_list);
  TRY(trowel_split_starts(&starts, 1, level_size(tensor, 1), entries->columns[1]));
  *columns =
      (Compressed){level_size(tensor, 1), starts, array_take(&entries->columns[0]), array_take(&entries->columns[2])};
  return TL_SPARSE_OK;
}

static Status sort_into_columns(Compressed *columns, const tl_sparse *tensor, const Entries *entries) {
  Triples triples = {entries->count, level_size(tensor, 1), .keys = entries->columns[1], .others = entries->columns[0],
                     .values = entry_values(entries)};
  return trowel_sort_by_counting(columns, &triples, narrowest_width(level_size(tensor, 0) - 1));
}

static Status assemble_by_counting(tl_sparse *tensor, Entries *entries, bool is_by_columns) {
  SCOPED(compressed_free) Compressed columns = {0}, rows = {0};
  tl_index count = entries->count;
  TRY(is_by_columns ? take_columns(&columns, tensor, entries) : sort_into_columns(&columns, tensor, entries));
  trowel_entries_free(entries);
  TRY(sort_into_rows(&rows, tensor, &columns));
  compressed_free(&columns);
  Entries sorted = {.rank = 1, .type = tensor->type, .count = count, .columns = {rows.indices, rows.values}};
  TRY(trowel_sum_duplicates(&sorted, rows.pointers.data, rows.runs));
  return adopt_rows(tensor, &rows);
}

static Status assemble_by_sorting(tl_sparse *tensor, Entries *entries) {
  int widths[MAX_RANK + 1];
  for (int level = 0; level < entries->rank; level++)
    widths[level] = trowel_index_width(&tensor->encoding, level, level_size(tensor, level));
  widths[entries->rank] = tensor->values.width;
  TRY(trowel_entries_sort(entries, widths));
  TRY(trowel_sum_duplicates(entries, NULL, 0));
  return trowel_build_levels(tensor, entries);
}

Status trowel_assemble(tl_sparse *tensor, Entries *entries) {
  if (!is_compressed_matrix(&tensor->encoding) || entries->count > UINT32_MAX ||
      greater(tensor->sizes[0], tensor->sizes[1]) > entries->count || trowel_entries_are_sorted(entries, 0))
    return assemble_by_sorting(tensor, entries);
  bool is_by_columns = trowel_entries_are_sorted(entries, 1);
  /* Sorting twice holds a whole copy, which a list that owns its values, as a file's does, cannot afford. */
  bool can_sort_twice = entry_values(entries).is_borrowed && entries->count <= MOST_SORTED_TWICE;
  return is_by_columns || can_sort_twice ? assemble_by_counting(tensor, entries, is_by_columns)
                                         : assemble_by_sorting(tensor, entries);
}
