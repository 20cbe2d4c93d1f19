/* A tensor's life, and what it tells about itself. */
#include "tensor.h"

Status trowel_tensor_new(tl_sparse **result, const tl_sparse_encoding *encoding, tl_sparse_type type,
                         const tl_index *sizes) {
  TRY(trowel_check_encoding(encoding));
  REQUIRE(tl_sparse_type_size(type), "%d is not a value type", (int)type);
  REQUIRE(sizes, "the sizes are NULL");
  for (int dimension = 0; dimension < encoding->rank; dimension++)
    REQUIRE(sizes[dimension] >= 0, "dimension %d has the negative size %td", dimension, sizes[dimension]);
  tl_sparse *tensor = trowel_allocate_zeros(1, sizeof *tensor);
  if (!tensor) return TL_SPARSE_NO_MEMORY;
  tensor->encoding = *encoding;
  tensor->type = type;
  tensor->values.width = tl_sparse_type_size(type);
  memcpy(tensor->sizes, sizes, encoding->rank * sizeof *sizes);
  *result = tensor;
  return TL_SPARSE_OK;
}

void tl_sparse_release(tl_sparse *tensor) {
  if (!tensor) return;
  for (int level = 0; level < tensor->encoding.rank; level++) {
    array_free(&tensor->levels[level].pointers);
    array_free(&tensor->levels[level].indices);
  }
  array_free(&tensor->values);
  if (tensor->inserted) trowel_entries_free(tensor->inserted);
  free(tensor->inserted);
  free(tensor);
}

void trowel_tensor_replace(tl_sparse *tensor, tl_sparse **source) {
  tl_sparse old = *tensor;
  *tensor = **source;
  **source = old;
  tl_sparse_release(*source);
  *source = NULL;
}

Status trowel_check_readable(const tl_sparse *tensor) {
  REQUIRE(tensor, "the tensor is NULL");
  REQUIRE(tensor->insertion != INSERTION_OPEN, "the tensor is being inserted into: call tl_sparse_end_insert first");
  return TL_SPARSE_OK;
}

void trowel_start_entries_for(Entries *entries, const tl_sparse *tensor) {
  trowel_entries_start(entries, tensor->encoding.rank, tensor->type);
  for (int level = 0; level < entries->rank; level++)
    entries->columns[level].width = trowel_index_width(&tensor->encoding, level, level_size(tensor, level));
}

static bool is_below_rank(const tl_sparse *tensor, int number) { return number >= 0 && number < tensor->encoding.rank; }

int tl_sparse_rank(const tl_sparse *tensor) { return tensor->encoding.rank; }
tl_index tl_sparse_count(const tl_sparse *tensor) { return tensor->levels[last_level(tensor)].positions; }
tl_sparse_type tl_sparse_type_of(const tl_sparse *tensor) { return tensor->type; }
const tl_sparse_encoding *tl_sparse_encoding_of(const tl_sparse *tensor) { return &tensor->encoding; }
void *tl_sparse_values(const tl_sparse *tensor) { return tensor->values.data; }

tl_index tl_sparse_size(const tl_sparse *tensor, int dimension) {
  return is_below_rank(tensor, dimension) ? tensor->sizes[dimension] : -1;
}

static tl_sparse_view view_of(Array array, tl_index count) {
  return array.data ? (tl_sparse_view){array.data, count, 8 * array.width} : (tl_sparse_view){0};
}

tl_sparse_view tl_sparse_pointers(const tl_sparse *tensor, int level) {
  if (!is_below_rank(tensor, level)) return (tl_sparse_view){0};
  return view_of(tensor->levels[level].pointers, count_parents(tensor, level) + 1);
}

tl_sparse_view tl_sparse_indices(const tl_sparse *tensor, int level) {
  if (!is_below_rank(tensor, level)) return (tl_sparse_view){0};
  return view_of(tensor->levels[level].indices, tensor->levels[level].positions);
}

size_t tl_sparse_bytes(const tl_sparse *tensor) {
  size_t bytes = tl_sparse_count(tensor) * tensor->values.width;
  for (int level = 0; level < tensor->encoding.rank; level++) {
    tl_sparse_view pointers = tl_sparse_pointers(tensor, level), indices = tl_sparse_indices(tensor, level);
    bytes += pointers.count * (pointers.bits / 8) + indices.count * (indices.bits / 8);
  }
  return bytes;
}
