#include "layout.h"

static bool is_zero_at(const tl_sparse *tensor, tl_index position) {
  return is_zero_value(tensor->type, array_at(tensor->values, position));
}

static Status check_options(const tl_sparse *tensor, const char *path, const tl_sparse_write_options *options) {
  bool is_matrix_market = trowel_has_extension(path, ".mtx");
  int rank = tensor->encoding.rank;
  REQUIRE(is_matrix_market || trowel_has_extension(path, ".tns"),
          "the name must end in .mtx, .tns, .mtx.gz or .tns.gz");
  REQUIRE(!is_matrix_market || rank <= 2, "Matrix Market holds vectors and matrices; write rank %d as .tns", rank);
  REQUIRE((unsigned)options->symmetry <= TL_SPARSE_HERMITIAN, "%d is not a symmetry", (int)options->symmetry);
  REQUIRE(is_matrix_market || !(options->as_array || options->as_pattern || options->symmetry),
          "arrays, patterns and symmetry are for Matrix Market only");
  REQUIRE(!(options->as_array && options->as_pattern), "an array cannot be a pattern");
  REQUIRE(!options->as_pattern || options->symmetry <= TL_SPARSE_SYMMETRIC, "a pattern cannot be %s",
          trowel_symmetry_name(options->symmetry));
  REQUIRE(options->symmetry != TL_SPARSE_HERMITIAN || is_complex_type(tensor->type),
          "only a complex matrix can be hermitian");
  REQUIRE(!options->symmetry || (rank == 2 && tensor->sizes[0] == tensor->sizes[1]), "only a square matrix can be %s",
          trowel_symmetry_name(options->symmetry));
  return TL_SPARSE_OK;
}

static void describe(Header *header, const tl_sparse *tensor, const char *path,
                     const tl_sparse_write_options *options) {
  *header = (Header){.rank = tensor->encoding.rank,
                     .is_array = options->as_array,
                     .symmetry = options->symmetry,
                     .comment = trowel_has_extension(path, ".mtx") ? '%' : '#',
                     .field = options->as_pattern             ? FIELD_PATTERN
                              : is_complex_type(tensor->type) ? FIELD_COMPLEX
                              : is_integer_type(tensor->type) ? FIELD_INTEGER
                                                              : FIELD_REAL};
  memcpy(header->sizes, tensor->sizes, sizeof header->sizes);
}

static bool is_same_number(double a, double b) { return a == b || (a != a && b != b); }

/* Is `other` what the symmetry puts across the diagonal from `value`? */
static bool is_mirror_image(const Header *header, tl_sparse_type type, const void *value, const void *other) {
  double mirrored[2];
  if (header->field == FIELD_PATTERN) return true;
  if (trowel_mirror_value(type, mirrored, value, header->symmetry) != TL_SPARSE_OK) return false;
  Scalar a = load_scalar(type, mirrored), b = load_scalar(type, other);
  return a.integer == b.integer && is_same_number(a.real, b.real) && is_same_number(a.imaginary, b.imaginary);
}

/* The position of an entry in a COO matrix, or -1. */
static tl_index find_entry(const tl_sparse *matrix, tl_index row, tl_index column) {
  Array rows = matrix->levels[0].indices, columns = matrix->levels[1].indices;
  tl_index first = trowel_array_search(rows, 0, tl_sparse_count(matrix), row);
  tl_index end = trowel_array_search(rows, first, tl_sparse_count(matrix), row + 1);
  tl_index at = trowel_array_search(columns, first, end, column);
  return at < end && array_get(columns, at) == column ? at : -1;
}

/* Checks that a COO matrix has the header's symmetry, and counts the entries that the file will list. */
static Status check_symmetry(Header *header, const tl_sparse *matrix) {
  Walk walk;
  trowel_walk_start(&walk, matrix, 0, tl_sparse_count(matrix));
  for (header->count = 0; trowel_walk_next(&walk);)
    for (tl_index at = 0; at < walk.count; at++) {
      tl_index row = walk.coordinates[0][at], column = walk.coordinates[1][at];
      tl_index here = walk.first + at, across = find_entry(matrix, column, row);
      bool must_be_zero = across < 0 || (across == here && header->symmetry == TL_SPARSE_SKEW_SYMMETRIC);
      REQUIRE(must_be_zero ? header->field != FIELD_PATTERN && is_zero_at(matrix, here)
                           : is_mirror_image(header, matrix->type, array_at(matrix->values, here),
                                             array_at(matrix->values, across)),
              "the matrix is not %s: see row %td, column %td, counting from 1", trowel_symmetry_name(header->symmetry),
              row + 1, column + 1);
      header->count += is_listed_at(header, &walk, at);
    }
  return TL_SPARSE_OK;
}

static bool is_in_file_order(const tl_sparse *tensor) {
  for (int level = 0; level < tensor->encoding.rank; level++)
    if (tensor->encoding.order[level] != level) return false;
  return !is_dense_level(tensor, last_level(tensor));
}

/* Makes a copy whose stored values are in the file's order, unless the tensor's are. Sets the header's count. */
static Status arrange(tl_sparse **copy, const tl_sparse *tensor, Header *header) {
  header->count = tl_sparse_count(tensor);
  if (is_in_file_order(tensor) && !header->is_array && header->symmetry == TL_SPARSE_GENERAL) return TL_SPARSE_OK;
  tl_sparse_encoding encoding = tl_sparse_coo(header->rank);
  TRY(tl_sparse_copy(copy, tensor, &encoding, tensor->type));
  header->count = tl_sparse_count(*copy);
  if (header->symmetry != TL_SPARSE_GENERAL) TRY(check_symmetry(header, *copy));
  if (!header->is_array) return TL_SPARSE_OK;
  encoding = tl_sparse_dense(header->rank);
  for (int level = 0; level < header->rank; level++) encoding.order[level] = header->rank - 1 - level;
  return tl_sparse_convert(*copy, &encoding);
}

Status trowel_lay_out(Header *header, tl_sparse **copy, const tl_sparse *tensor, const char *path,
                      const tl_sparse_write_options *options) {
  TRY(check_options(tensor, path, options));
  describe(header, tensor, path, options);
  return arrange(copy, tensor, header);
}
