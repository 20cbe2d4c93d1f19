#include "implied.h"

Status trowel_place_array_values(Entries *entries, const Syntax *syntax, ArrayPosition *next) {
  Array values = entry_values(entries);
  tl_index kept = 0;
  for (tl_index at = 0; at < entries->count; at++, next->row++) {
    if (next->row == syntax->header.sizes[0]) next->row = first_listed_row(syntax->header.symmetry, ++next->column);
    if (is_zero_value(syntax->type, array_at(values, at))) continue;
    for (int dimension = 0; dimension < entries->rank; dimension++) {
      tl_index coordinate = dimension ? next->column : next->row;
      if (coordinate >= syntax->limits[dimension])
        return FAIL(TL_SPARSE_OVERFLOW, "coordinate %td overflows %d-bit indices", coordinate + 1, syntax->index_bits);
      array_set(entries->columns[dimension], kept, coordinate);
    }
    trowel_array_copy(array_from(values, kept++), array_from(values, at), 1);
  }
  entries->count = kept;
  return TL_SPARSE_OK;
}

Status trowel_add_mirror_images(Entries *entries, tl_sparse_type type, tl_sparse_symmetry symmetry) {
  TRY(trowel_entries_reserve(entries, 2 * entries->count));
  uint64_t *rows = entries->columns[0].data, *columns = entries->columns[1].data;
  Array values = entry_values(entries);
  tl_index listed = entries->count;
  for (tl_index at = 0; at < listed; at++) entries->count += rows[at] != columns[at];
  for (tl_index at = listed - 1, to = entries->count - 1; to > at; at--, to--) {
    uint64_t row = rows[at], column = columns[at];
    if (row != column) {
      TRY(trowel_mirror_value(type, array_at(values, to), array_at(values, at), symmetry));
      rows[to] = column;
      columns[to--] = row;
    }
    rows[to] = row;
    columns[to] = column;
    if (to > at) BY_ANY_WIDTH(values.width, move_element, values.data, to, values.data, at);
  }
  return TL_SPARSE_OK;
}
