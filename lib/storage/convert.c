/* Tensors from coordinates and from other tensors. */
#include "tensor.h"
#include "value.h"

enum { GRAIN = 1 << 15 };

static Status check_column(const tl_sparse *tensor, int level, Array column, tl_index count) {
  return count ? trowel_check_coordinate(tensor, level, trowel_array_range(column, count).most) : TL_SPARSE_OK;
}

tl_sparse_status tl_sparse_from_coordinates(tl_sparse **result, const tl_sparse_encoding *encoding, tl_sparse_type type,
                                            const tl_index *sizes, tl_index count, const void *const *coordinates,
                                            int coordinate_bits, const void *values) {
  CLEAR_RESULT(result);
  SCOPED_TENSOR tl_sparse *tensor = NULL;
  TRY(trowel_tensor_new(&tensor, encoding, type, sizes));
  REQUIRE(count >= 0, "the count of entries, %td, is negative", count);
  REQUIRE(coordinate_bits == 8 || coordinate_bits == 16 || coordinate_bits == 32 || coordinate_bits == 64,
          "coordinate_bits is %d, not 8, 16, 32 or 64", coordinate_bits);
  REQUIRE(count == 0 || (coordinates && values), "the coordinates or the values are NULL");
  SCOPED(trowel_entries_free) Entries entries = {.rank = encoding->rank, .type = type, .count = count};
  for (int level = 0; level < entries.rank; level++) {
    int dimension = encoding->order[level];
    REQUIRE(count == 0 || coordinates[dimension], "the coordinates of dimension %d are NULL", dimension);
    entries.columns[level] = borrow(count ? coordinates[dimension] : NULL, coordinate_bits / 8);
    TRY(check_column(tensor, level, entries.columns[level], count));
  }
  entries.columns[entries.rank] = borrow(values, tensor->values.width);
  TRY(trowel_assemble(tensor, &entries));
  return hand_over(result, &tensor);
}

/* ---- From another tensor ---- */

typedef struct {
  const tl_sparse *tensor, *source;
  Entries *entries;
  int parts;
} Listing;

/* Stores the first `count` coordinates of the walk's tile in the list, from entry `first` on. */
static Status store_coordinates(const Listing *listing, const Walk *walk, tl_index first, tl_index count) {
  const tl_sparse *tensor = listing->tensor;
  for (int level = 0; level < tensor->encoding.rank; level++) {
    Array tile = borrow(walk->coordinates[tensor->encoding.order[level]], sizeof(uint64_t));
    if (trowel_index_limit(&tensor->encoding, level) < level_size(tensor, level) - 1)
      TRY(check_column(tensor, level, tile, count));
    trowel_array_copy(array_from(listing->entries->columns[level], first), tile, count);
  }
  return TL_SPARSE_OK;
}

static Status list_part(void *context, int part) {
  const Listing *listing = context;
  tl_index count = listing->entries->count;
  Walk walk;
  trowel_walk_start(&walk, listing->source, share_start(count, part, listing->parts),
                    share_start(count, part + 1, listing->parts));
  while (trowel_walk_next(&walk)) TRY(store_coordinates(listing, &walk, walk.first, walk.count));
  return TL_SPARSE_OK;
}

static Status list_all(Listing *listing) {
  Entries *entries = listing->entries;
  entries->count = tl_sparse_count(listing->source);
  for (int level = 0; level < entries->rank; level++)
    TRY(array_allocate(&entries->columns[level], entries->count, entries->columns[level].width));
  entries->columns[entries->rank] = array_from(listing->source->values, 0);
  listing->parts = trowel_count_parts(entries->count, GRAIN);
  return trowel_run_parts(listing->parts, list_part, listing);
}

static Status list_non_zeros(Listing *listing) {
  const tl_sparse *source = listing->source;
  Entries *entries = listing->entries;
  entries->columns[entries->rank].width = source->values.width;
  Walk walk;
  trowel_walk_start(&walk, source, 0, tl_sparse_count(source));
  while (trowel_walk_next(&walk)) {
    uint64_t kept[TILE];
    tl_index count = 0;
    Array values = array_from(source->values, walk.first);
    for (tl_index at = 0; at < walk.count; at++) {
      kept[count] = at;
      count += !is_zero_value(source->type, array_at(values, at));
    }
    for (int dimension = 0; dimension < entries->rank; dimension++) {
      Array tile = borrow(walk.coordinates[dimension], sizeof(uint64_t));
      for (tl_index at = 0; at < count; at++) array_set(tile, at, array_get(tile, kept[at]));
    }
    TRY(trowel_entries_reserve(entries, entries->count + count));
    TRY(store_coordinates(listing, &walk, entries->count, count));
    trowel_array_gather(array_from(entry_values(entries), entries->count), values, kept, UINT64_MAX, count);
    entries->count += count;
  }
  return TL_SPARSE_OK;
}

/* Replaces values by a copy of another type. */
static Status cast_array(Array *values, tl_index count, tl_sparse_type from_type, tl_sparse_type to_type) {
  SCOPED(array_free) Array cast = {0};
  TRY(array_allocate(&cast, count, tl_sparse_type_size(to_type)));
  TRY(trowel_cast_values(to_type, cast, from_type, *values, count));
  array_free(values);
  *values = array_take(&cast);
  return TL_SPARSE_OK;
}

Status trowel_rebuild(tl_sparse *tensor, const tl_sparse *source) {
  if (trowel_can_transpose(tensor, source)) return trowel_transpose(tensor, source);
  SCOPED(trowel_entries_free) Entries entries;
  trowel_start_entries_for(&entries, tensor);
  Listing listing = {.tensor = tensor, .source = source, .entries = &entries};
  TRY(is_dense_level(source, last_level(source)) ? list_non_zeros(&listing) : list_all(&listing));
  if (source->type != tensor->type)
    TRY(cast_array(&entries.columns[entries.rank], entries.count, source->type, tensor->type));
  return trowel_assemble(tensor, &entries);
}

/* Would this encoding give the tensor the very arrays that it has? */
static bool is_stored_as(const tl_sparse *tensor, const tl_sparse_encoding *encoding) {
  for (int level = 0; level < encoding->rank; level++) {
    const Level *stored = &tensor->levels[level];
    int pointer_width = encoding->pointer_bits ? encoding->pointer_bits / 8 : narrowest_width(stored->positions);
    if (encoding->levels[level] != tensor->encoding.levels[level] ||
        encoding->order[level] != tensor->encoding.order[level] ||
        (stored->pointers.data && stored->pointers.width != pointer_width) ||
        (stored->indices.data &&
         stored->indices.width != trowel_index_width(encoding, level, level_size(tensor, level))))
      return false;
  }
  return true;
}

static Status duplicate_array(Array *copy, Array array, tl_index count) {
  if (!array.data) return TL_SPARSE_OK;
  *copy = array_from(array, 0);
  return trowel_array_reshape(copy, count, count, array.width);
}

static Status duplicate(tl_sparse *tensor, const tl_sparse *source) {
  for (int level = 0; level < source->encoding.rank; level++) {
    const Level *from = &source->levels[level];
    Level *to = &tensor->levels[level];
    to->positions = from->positions;
    TRY(duplicate_array(&to->pointers, from->pointers, count_parents(source, level) + 1));
    TRY(duplicate_array(&to->indices, from->indices, from->positions));
  }
  if (tensor->type == source->type) return duplicate_array(&tensor->values, source->values, tl_sparse_count(source));
  tensor->values = array_from(source->values, 0);
  return cast_array(&tensor->values, tl_sparse_count(source), source->type, tensor->type);
}

static Status check_conversion(const tl_sparse *tensor, const tl_sparse_encoding *encoding) {
  TRY(trowel_check_readable(tensor));
  TRY(trowel_check_encoding(encoding));
  REQUIRE(encoding->rank == tensor->encoding.rank, "the encoding has rank %d, but the tensor has rank %d",
          encoding->rank, tensor->encoding.rank);
  return TL_SPARSE_OK;
}

tl_sparse_status tl_sparse_copy(tl_sparse **result, const tl_sparse *tensor, const tl_sparse_encoding *encoding,
                                tl_sparse_type type) {
  CLEAR_RESULT(result);
  if (tensor && !encoding) encoding = &tensor->encoding;
  TRY(check_conversion(tensor, encoding));
  SCOPED_TENSOR tl_sparse *copy = NULL;
  TRY(trowel_tensor_new(&copy, encoding, type == TL_SPARSE_SOURCE_TYPE ? tensor->type : type, tensor->sizes));
  TRY(is_stored_as(tensor, encoding) ? duplicate(copy, tensor) : trowel_rebuild(copy, tensor));
  return hand_over(result, &copy);
}

tl_sparse_status tl_sparse_convert(tl_sparse *tensor, const tl_sparse_encoding *encoding) {
  TRY(check_conversion(tensor, encoding));
  if (is_stored_as(tensor, encoding)) {
    tensor->encoding = *encoding;
    return TL_SPARSE_OK;
  }
  tl_sparse *converted;
  TRY(tl_sparse_copy(&converted, tensor, encoding, tensor->type));
  converted->insertion = tensor->insertion;
  trowel_tensor_replace(tensor, &converted);
  return TL_SPARSE_OK;
}
