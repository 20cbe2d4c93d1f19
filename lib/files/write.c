/* Writes a file in rounds. In each, every thread prints one piece, and the first also writes out the round before. */
#include "../storage/tensor.h"
#include "header.h"
#include "output.h"

enum { PIECE_BYTES = 1 << 20, GRAIN = 1 << 11, MAX_PIECES = 32 };

/* ---- What to write ---- */

static bool is_zero_at(const tl_sparse *tensor, tl_index position) {
  return is_zero_value(tensor->type, array_at(tensor->values, position));
}

static Status describe(Header *header, const tl_sparse *tensor, const char *path,
                       const tl_sparse_write_options *options) {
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
  *header = (Header){.rank = rank,
                     .is_array = options->as_array,
                     .symmetry = options->symmetry,
                     .comment = is_matrix_market ? '%' : '#',
                     .field = options->as_pattern             ? FIELD_PATTERN
                              : is_complex_type(tensor->type) ? FIELD_COMPLEX
                              : is_integer_type(tensor->type) ? FIELD_INTEGER
                                                              : FIELD_REAL};
  memcpy(header->sizes, tensor->sizes, sizeof header->sizes);
  return TL_SPARSE_OK;
}

static bool is_listed(const Header *header, const Walk *walk, tl_index at) {
  return header->symmetry == TL_SPARSE_GENERAL ||
         (tl_index)walk->coordinates[0][at] >= first_listed_row(header->symmetry, walk->coordinates[1][at]);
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
      REQUIRE(across < 0 ? header->field != FIELD_PATTERN && is_zero_at(matrix, here)
                         : is_mirror_image(header, matrix->type, array_at(matrix->values, here),
                                           array_at(matrix->values, across)),
              "the matrix is not %s: see row %td, column %td, counting from 1", trowel_symmetry_name(header->symmetry),
              row + 1, column + 1);
      header->count += is_listed(header, &walk, at);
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

/* ---- Writing it ---- */

typedef struct {
  const tl_sparse *tensor;
  const Header *header;
  Output *output;
  int parts, round;
  tl_index first, count; /* The positions that this round prints. */
  char *buffers;         /* [round % 2][part][PIECE_BYTES] */
  tl_index lengths[2][MAX_PIECES];
} Writer;

static char *piece_buffer(const Writer *writer, int round, int part) {
  return writer->buffers + (round % 2 * writer->parts + part) * PIECE_BYTES;
}

static char *print_tile(char *to, const Writer *writer, const Walk *walk) {
  const Header *header = writer->header;
  int coordinates = header->is_array ? 0 : header->rank;
  for (tl_index at = 0; at < walk->count; at++) {
    if (!is_listed(header, walk, at)) continue;
    for (int dimension = 0; dimension < coordinates; dimension++) {
      to = trowel_print_unsigned(to, walk->coordinates[dimension][at] + 1);
      *to++ = ' ';
    }
    if (header->field != FIELD_PATTERN)
      to = trowel_print_value(to, writer->tensor->type, array_at(writer->tensor->values, walk->first + at)) + 1;
    to[-1] = '\n';
  }
  return to;
}

static Status write_last_round(Writer *writer) {
  for (int part = 0, round = writer->round + 1; part < writer->parts; part++)
    TRY(trowel_output_write(writer->output, piece_buffer(writer, round, part), writer->lengths[round % 2][part]));
  return TL_SPARSE_OK;
}

static Status print_part(void *context, int part) {
  Writer *writer = context;
  if (part == 0) TRY(write_last_round(writer));
  char *start = piece_buffer(writer, writer->round, part), *to = start;
  Walk walk;
  trowel_walk_start(&walk, writer->tensor, writer->first + share_start(writer->count, part, writer->parts),
                    writer->first + share_start(writer->count, part + 1, writer->parts));
  while (trowel_walk_next(&walk)) to = print_tile(to, writer, &walk);
  writer->lengths[writer->round % 2][part] = to - start;
  return TL_SPARSE_OK;
}

static Status write_entries(Output *output, const Header *header, const tl_sparse *tensor,
                            tl_sparse_progress progress) {
  tl_index count = tl_sparse_count(tensor);
  Writer writer = {tensor, header, output, .parts = lesser(trowel_count_parts(count, GRAIN), MAX_PIECES)};
  SCOPED_MEMORY char *buffers = allocate(2 * writer.parts, PIECE_BYTES);
  if (!buffers) return TL_SPARSE_NO_MEMORY;
  writer.buffers = buffers;
  tl_index longest_line = 20 * header->rank + LONGEST_VALUE;
  for (; writer.first < count; writer.first += writer.count, writer.round ^= 1) {
    writer.count = lesser(count - writer.first, (PIECE_BYTES - TEXT_PADDING) / longest_line * writer.parts);
    TRY(trowel_run_parts(writer.parts, print_part, &writer));
    if (progress.report && !progress.report(progress.context, (double)(writer.first + writer.count) / count))
      return FAIL(TL_SPARSE_CANCELLED, "writing was cancelled");
  }
  return write_last_round(&writer);
}

static Status write_file(const tl_sparse *tensor, const char *path, const tl_sparse_write_options *options) {
  Header header;
  SCOPED_TENSOR tl_sparse *copy = NULL;
  TRY(trowel_check_readable(tensor));
  TRY(describe(&header, tensor, path, options));
  TRY(arrange(&copy, tensor, &header));
  char text[LONGEST_HEADER];
  SCOPED(trowel_output_close) Output output;
  TRY(trowel_output_open(&output, path));
  TRY(trowel_output_write(&output, text, trowel_print_header(text, &header) - text));
  TRY(write_entries(&output, &header, copy ? copy : tensor, options->progress));
  return trowel_output_commit(&output);
}

tl_sparse_status tl_sparse_write(const tl_sparse *tensor, const char *path, const tl_sparse_write_options *options) {
  static const tl_sparse_write_options defaults;
  REQUIRE(path, "the path is NULL");
  Status status = write_file(tensor, path, options ? options : &defaults);
  return status == TL_SPARSE_OK ? status : FAIL(status, "%s: %s", path, tl_sparse_message());
}
