#include "tensor.h"

static tl_sparse_encoding make_encoding(int rank, tl_sparse_level first, tl_sparse_level rest) {
  tl_sparse_encoding encoding = {.rank = rank};
  for (int level = 0; level < lesser(rank, MAX_RANK); level++) {
    encoding.levels[level] = level ? rest : first;
    encoding.order[level] = level;
  }
  return encoding;
}

tl_sparse_encoding tl_sparse_csr(void) { return make_encoding(2, TL_SPARSE_DENSE, TL_SPARSE_COMPRESSED); }
tl_sparse_encoding tl_sparse_dcsr(void) { return tl_sparse_csf(2); }
tl_sparse_encoding tl_sparse_coo(int rank) { return make_encoding(rank, TL_SPARSE_COMPRESSED, TL_SPARSE_SINGLETON); }
tl_sparse_encoding tl_sparse_csf(int rank) { return make_encoding(rank, TL_SPARSE_COMPRESSED, TL_SPARSE_COMPRESSED); }
tl_sparse_encoding tl_sparse_dense(int rank) { return make_encoding(rank, TL_SPARSE_DENSE, TL_SPARSE_DENSE); }

tl_sparse_encoding tl_sparse_csc(void) {
  tl_sparse_encoding encoding = tl_sparse_csr();
  encoding.order[0] = 1;
  encoding.order[1] = 0;
  return encoding;
}

static Status check_bits(const char *name, int bits) {
  REQUIRE(bits == 0 || bits == 8 || bits == 16 || bits == 32 || bits == 64, "%s is %d, not 0, 8, 16, 32 or 64", name,
          bits);
  return TL_SPARSE_OK;
}

Status trowel_check_encoding(const tl_sparse_encoding *encoding) {
  REQUIRE(encoding, "the encoding is NULL");
  REQUIRE(encoding->rank >= 1, "the encoding's rank is %d; it must be at least 1", encoding->rank);
  if (encoding->rank > MAX_RANK)
    return FAIL(TL_SPARSE_OVERFLOW, "rank %d is past the limit of %d", encoding->rank, MAX_RANK);
  bool is_stored[MAX_RANK] = {false};
  for (int level = 0; level < encoding->rank; level++) {
    int dimension = encoding->order[level];
    tl_sparse_level kind = encoding->levels[level];
    REQUIRE(dimension >= 0 && dimension < encoding->rank && !is_stored[dimension],
            "the encoding's order is not a permutation: level %d stores dimension %d", level, dimension);
    is_stored[dimension] = true;
    REQUIRE((unsigned)kind <= TL_SPARSE_SINGLETON, "level %d has the unknown type %d", level, (int)kind);
    REQUIRE(kind != TL_SPARSE_SINGLETON || (level > 0 && encoding->levels[level - 1] != TL_SPARSE_DENSE),
            "singleton level %d must follow a compressed or singleton level", level);
  }
  TRY(check_bits("pointer_bits", encoding->pointer_bits));
  return check_bits("index_bits", encoding->index_bits);
}

static bool has_fixed_indices(const tl_sparse_encoding *encoding, int level) {
  return encoding->index_bits && encoding->levels[level] != TL_SPARSE_DENSE;
}

tl_index trowel_index_limit(const tl_sparse_encoding *encoding, int level) {
  return has_fixed_indices(encoding, level) ? largest_of_width(encoding->index_bits / 8) : PTRDIFF_MAX;
}

int trowel_index_width(const tl_sparse_encoding *encoding, int level, tl_index size) {
  return has_fixed_indices(encoding, level) ? encoding->index_bits / 8 : narrowest_width(size - 1);
}

Status trowel_pointer_width(const tl_sparse_encoding *encoding, tl_index count, int *width) {
  *width = encoding->pointer_bits ? encoding->pointer_bits / 8 : narrowest_width(count);
  if (count > largest_of_width(*width))
    return FAIL(TL_SPARSE_OVERFLOW, "a count of %td entries overflows %d-bit pointers", count, encoding->pointer_bits);
  return TL_SPARSE_OK;
}

Status trowel_check_coordinate(const tl_sparse *tensor, int level, tl_index coordinate) {
  const tl_sparse_encoding *encoding = &tensor->encoding;
  REQUIRE(coordinate >= 0 && coordinate < level_size(tensor, level),
          "coordinate %td is outside dimension %d, whose size is %td", coordinate, encoding->order[level],
          level_size(tensor, level));
  if (coordinate > trowel_index_limit(encoding, level))
    return FAIL(TL_SPARSE_OVERFLOW, "coordinate %td in dimension %d overflows %d-bit indices", coordinate,
                encoding->order[level], encoding->index_bits);
  return TL_SPARSE_OK;
}
