/* Tensors from and to row-major arrays. */
#include "tensor.h"

static Status count_elements(const tl_sparse *tensor, const void *dense, tl_index *count) {
  tl_index bytes = tensor->values.width;
  for (int dimension = 0; dimension < tensor->encoding.rank; dimension++)
    if (tensor->sizes[dimension] == 0) bytes = 0;
  for (int dimension = 0; dimension < tensor->encoding.rank; dimension++)
    if (__builtin_mul_overflow(bytes, tensor->sizes[dimension], &bytes))
      return FAIL(TL_SPARSE_OVERFLOW, "a dense array of these sizes would take 2^63 bytes or more");
  REQUIRE(dense || bytes == 0, "the dense array is NULL");
  *count = bytes / greater(tensor->values.width, 1);
  return TL_SPARSE_OK;
}

tl_sparse_status tl_sparse_from_dense(tl_sparse **result, const tl_sparse_encoding *encoding, tl_sparse_type type,
                                      const tl_index *sizes, const void *dense) {
  CLEAR_RESULT(result);
  SCOPED_TENSOR tl_sparse *tensor = NULL;
  TRY(trowel_tensor_new(&tensor, encoding, type, sizes));
  tl_sparse source = *tensor;
  source.encoding = tl_sparse_dense(encoding->rank);
  source.values = borrow(dense, tensor->values.width);
  TRY(count_elements(tensor, dense, &source.levels[last_level(tensor)].positions));
  TRY(trowel_rebuild(tensor, &source));
  return hand_over(result, &tensor);
}

tl_sparse_status tl_sparse_to_dense(const tl_sparse *tensor, void *dense) {
  tl_index count;
  TRY(trowel_check_readable(tensor));
  TRY(count_elements(tensor, dense, &count));
  if (count == 0) return TL_SPARSE_OK;
  Array values = tensor->values;
  memset(dense, 0, count * values.width);
  Walk walk;
  trowel_walk_start(&walk, tensor, 0, tl_sparse_count(tensor));
  while (trowel_walk_next(&walk))
    for (tl_index at = 0; at < walk.count; at++) {
      tl_index offset = 0;
      for (int dimension = 0; dimension < tensor->encoding.rank; dimension++)
        offset = offset * tensor->sizes[dimension] + walk.coordinates[dimension][at];
      BY_ANY_WIDTH(values.width, move_element, dense, offset, values.data, walk.first + at);
    }
  return TL_SPARSE_OK;
}
