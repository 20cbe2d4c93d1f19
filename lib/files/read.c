/* Reads a file a window at a time. Threads parse the window's pieces, and then add them, narrowed, to one list. */
#include "../storage/tensor.h"
#include "implied.h"

enum {
  GRAIN = USUAL_OR_FUZZING(16 << 10, 16),
  PIECE_BYTES = USUAL_OR_FUZZING(128 << 10, 64),
  MAX_PIECES = 32,
  /* A window, its parsed pieces and their threads take a few times its bytes, so it is a small part of the file. */
  LEAST_WINDOWS = 16,
  SMALLEST_WINDOW = USUAL_OR_FUZZING(4 << 10, 16),
};

typedef struct {
  Piece piece;
  Status status;
  tl_index first; /* Where its entries go in the list. */
} Share;

typedef struct {
  Input input;
  Syntax syntax;
  tl_sparse_encoding encoding;
  tl_index sizes[MAX_RANK]; /* As declared, or else as large as the coordinates so far. */
  Entries entries;
  tl_index listed; /* Entries so far as the file counts them: with an array's zeros, without mirror images. */
  ArrayPosition next;
  Share *shares;
  int threads, parts;
} Reader;

/* Releases all but the list. */
static void stop_reading(Reader *reader) {
  for (int part = 0; reader->shares && part < reader->threads; part++)
    trowel_entries_free(&reader->shares[part].piece.entries);
  free(reader->shares);
  reader->shares = NULL;
  trowel_input_close(&reader->input);
}

static void close_reader(Reader *reader) {
  stop_reading(reader);
  trowel_entries_free(&reader->entries);
}

/* Points the error that is about to be returned at an earlier line. */
static Status blame_header(Reader *reader, Status status) {
  if (status != TL_SPARSE_OK) reader->input.line = reader->syntax.header.line;
  return status;
}

/* ---- Before the entries ---- */

/* A size that the file leaves undeclared becomes the expected one. */
static Status check_expectations(Header *header, const tl_sparse_read_options *options) {
  if (!options->encoding) return TL_SPARSE_OK;
  REQUIRE(header->rank == options->encoding->rank, "the file has rank %d, but rank %d is expected", header->rank,
          options->encoding->rank);
  for (int dimension = 0; options->sizes && dimension < header->rank; dimension++) {
    tl_index expected = options->sizes[dimension], *size = &header->sizes[dimension];
    if (expected > 0 && *size == UNDECLARED) *size = expected;
    REQUIRE(expected == 0 || *size == expected, "dimension %d has size %td, but %td is expected", dimension, *size,
            expected);
  }
  return TL_SPARSE_OK;
}

static void choose_type(Syntax *syntax, tl_sparse_type wanted) {
  static const tl_sparse_type natural[] = {[FIELD_REAL] = TL_SPARSE_F64,
                                           [FIELD_INTEGER] = TL_SPARSE_I64,
                                           [FIELD_COMPLEX] = TL_SPARSE_C128,
                                           [FIELD_PATTERN] = TL_SPARSE_F64,
                                           [FIELD_UNDECLARED] = TL_SPARSE_I64};
  syntax->type = wanted == TL_SPARSE_SOURCE_TYPE ? natural[syntax->header.field] : wanted;
  syntax->is_guessing_integers = wanted == TL_SPARSE_SOURCE_TYPE && syntax->header.field == FIELD_UNDECLARED;
}

static void choose_limits(Syntax *syntax, const tl_sparse_encoding *encoding) {
  const Header *header = &syntax->header;
  syntax->index_bits = encoding->index_bits;
  for (int level = 0; level < header->rank; level++) {
    tl_index size = header->sizes[encoding->order[level]];
    tl_index largest = (size == UNDECLARED ? PTRDIFF_MAX : size) - 1;
    syntax->limits[encoding->order[level]] = lesser(largest, trowel_index_limit(encoding, level)) + 1;
  }
  if (header->symmetry != TL_SPARSE_GENERAL)
    syntax->limits[0] = syntax->limits[1] = lesser(syntax->limits[0], syntax->limits[1]);
}

static Status make_shares(Reader *reader) {
  reader->threads = lesser(trowel_count_parts(PTRDIFF_MAX, 1), MAX_PIECES);
  reader->shares = allocate(reader->threads, sizeof *reader->shares);
  if (!reader->shares) return TL_SPARSE_NO_MEMORY;
  for (int part = 0; part < reader->threads; part++)
    trowel_entries_start(&reader->shares[part].piece.entries, reader->syntax.header.rank, reader->syntax.type);
  /* Memory that other threads allocated first would come from heaps of their own, and not be reused. */
  for (int part = 0; part < reader->threads; part++)
    TRY(trowel_entries_reserve(&reader->shares[part].piece.entries, 1));
  return TL_SPARSE_OK;
}

static Status prepare(Reader *reader, const tl_sparse_read_options *options) {
  Header *header = &reader->syntax.header;
  TRY(trowel_read_header(&reader->input, options, header));
  TRY(blame_header(reader, check_expectations(header, options)));
  reader->encoding = options->encoding ? *options->encoding : tl_sparse_csf(header->rank);
  choose_type(&reader->syntax, options->type);
  choose_limits(&reader->syntax, &reader->encoding);
  reader->next.row = first_listed_row(header->symmetry, 0);

  trowel_entries_start(&reader->entries, header->rank, reader->syntax.type);
  for (int level = 0; level < header->rank; level++) {
    int dimension = reader->encoding.order[level];
    reader->sizes[dimension] = greater(header->sizes[dimension], 0);
    reader->entries.columns[level].width = trowel_index_width(&reader->encoding, level, reader->sizes[dimension]);
  }
  return make_shares(reader);
}

/* ---- Parsing a window ---- */

static void cut_window(Reader *reader) {
  Text window = input_window(&reader->input);
  tl_index length = window.end - window.start;
  reader->parts = lesser(trowel_count_parts(length, GRAIN), reader->threads);
  const char *start = window.start;
  for (int part = 0; part < reader->parts; part++) {
    const char *last = window.start + share_start(length, part + 1, reader->parts) - 1;
    const char *end = (const char *)memchr(last, '\n', window.end - last) + 1;
    reader->shares[part].piece.text = (Text){start, end};
    start = end;
  }
}

static Status parse_part(void *context, int part) {
  Reader *reader = context;
  Share *share = &reader->shares[part];
  share->status = trowel_parse_lines(&reader->syntax, &share->piece, PTRDIFF_MAX);
  /* Faults of the text wait, to be taken in order. */
  return share->status == TL_SPARSE_NO_MEMORY ? share->status : TL_SPARSE_OK;
}

static Status parse_window(Reader *reader) {
  TRY(trowel_run_parts(reader->parts, parse_part, reader));
  bool met_real = false;
  for (int part = 0; part < reader->parts; part++) met_real |= reader->shares[part].piece.met_real;
  if (!met_real) return TL_SPARSE_OK;
  /* An i64 converts to the double that its text would have parsed to. */
  Array values = entry_values(&reader->entries);
  TRY(trowel_cast_values(TL_SPARSE_F64, values, TL_SPARSE_I64, values, reader->entries.count));
  choose_type(&reader->syntax, TL_SPARSE_F64);
  reader->entries.type = TL_SPARSE_F64;
  return trowel_run_parts(reader->parts, parse_part, reader);
}

/* ---- Completing a piece ---- */

/* Where the file declares no sizes, the list's columns widen as the coordinates grow. */
static Status grow_sizes(Reader *reader, const Entries *fresh) {
  Entries *entries = &reader->entries;
  for (int level = 0; level < entries->rank && fresh->count > 0; level++) {
    int dimension = reader->encoding.order[level];
    if (reader->syntax.header.sizes[dimension] != UNDECLARED) continue;
    tl_index *size = &reader->sizes[dimension];
    *size = greater(*size, trowel_array_range(fresh->columns[dimension], fresh->count).most + 1);
    int width = trowel_index_width(&reader->encoding, level, *size);
    if (width != entries->columns[level].width)
      TRY(trowel_array_reshape(&entries->columns[level], entries->count, entries->capacity, width));
  }
  return TL_SPARSE_OK;
}

static Status complete_piece(Reader *reader, Share *share) {
  const Header *header = &reader->syntax.header;
  Piece *piece = &share->piece;
  tl_index allowed = header->count == UNDECLARED ? PTRDIFF_MAX : header->count - reader->listed;
  /* Only now is it known how many entries the piece may have, and so which of its faults comes first. */
  if (share->status != TL_SPARSE_OK || piece->entries.count > allowed)
    share->status = trowel_parse_lines(&reader->syntax, piece, allowed);
  input_consume(&reader->input, piece->text, piece->lines);
  TRY(share->status);
  reader->listed += piece->entries.count;
  if (header->is_array)
    TRY(blame_header(reader, trowel_place_array_values(&piece->entries, &reader->syntax, &reader->next)));
  if (header->symmetry != TL_SPARSE_GENERAL)
    TRY(trowel_add_mirror_images(&piece->entries, reader->syntax.type, header->symmetry));
  return grow_sizes(reader, &piece->entries);
}

static Status append_part(void *context, int part) {
  const Reader *reader = context;
  const Share *share = &reader->shares[part];
  const Entries *fresh = &share->piece.entries;
  for (int column = 0; column <= fresh->rank; column++)
    trowel_array_copy(array_from(reader->entries.columns[column], share->first),
                      fresh->columns[column < fresh->rank ? reader->encoding.order[column] : column], fresh->count);
  return TL_SPARSE_OK;
}

/* How many times longer the list will get. A declared count is believed only as far as the file's size bears it out. */
static double estimate_growth(const Reader *reader) {
  double fraction = trowel_input_fraction(&reader->input), declared = reader->syntax.header.count;
  if (fraction == 0 || reader->listed == 0) return 1;
  double by_size = GROWTH_MARGIN / fraction, by_count = (declared + 1) / reader->listed;
  bool is_count_exact = declared != UNDECLARED && !reader->syntax.header.is_array && !reader->syntax.header.symmetry;
  return is_count_exact && by_count < 2 * by_size ? by_count : by_size;
}

static Status read_window(Reader *reader) {
  cut_window(reader);
  TRY(parse_window(reader));
  tl_index count = reader->entries.count;
  for (Share *share = reader->shares; share < reader->shares + reader->parts; share++) {
    TRY(complete_piece(reader, share));
    share->first = count;
    count += share->piece.entries.count;
  }
  if (count > reader->entries.capacity || count == 0)
    TRY(trowel_entries_reserve_ahead(&reader->entries, count, estimate_growth(reader)));
  reader->entries.count = count;
  return trowel_run_parts(reader->parts, append_part, reader);
}

/* ---- The whole file ---- */

static tl_index choose_window_bytes(const Reader *reader) {
  tl_index known = greater(reader->input.file_size, reader->input.consumed);
  return lesser(greater(known / LEAST_WINDOWS, SMALLEST_WINDOW), reader->threads * PIECE_BYTES);
}

/* The first window is what came in with the header. So the list is reserved before the buffers grow, and they lie after
   it in the heap, where the tensor's arrays can reuse their pages. */
static Status read_entries(Reader *reader, tl_sparse_progress progress) {
  Input *input = &reader->input;
  do {
    if (is_empty(input_window(input))) TRY(trowel_input_extend(input, choose_window_bytes(reader)));
    if (!is_empty(input_window(input))) TRY(read_window(reader));
    if (progress.report && !progress.report(progress.context, input->is_exhausted ? 1 : trowel_input_fraction(input)))
      return FAIL(TL_SPARSE_CANCELLED, "reading was cancelled");
  } while (!input->is_exhausted);
  const Header *header = &reader->syntax.header;
  input->line--;
  if (reader->listed < header->count)
    return FAIL(TL_SPARSE_MALFORMED, "fewer entries than declared: the file ends after %td of the %td on line %td",
                reader->listed, header->count, header->line);
  return TL_SPARSE_OK;
}

static Status read_file(tl_sparse **result, Reader *reader, const char *path, const tl_sparse_read_options *options) {
  TRY(trowel_input_open(&reader->input, path));
  TRY(prepare(reader, options));
  TRY(read_entries(reader, options->progress));
  stop_reading(reader);
  SCOPED_TENSOR tl_sparse *tensor = NULL;
  TRY(trowel_tensor_new(&tensor, &reader->encoding, reader->syntax.type, reader->sizes));
  TRY(blame_header(reader, trowel_assemble(tensor, &reader->entries)));
  return hand_over(result, &tensor);
}

tl_sparse_status tl_sparse_read(tl_sparse **result, const char *path, const tl_sparse_read_options *options) {
  static const tl_sparse_read_options defaults;
  CLEAR_RESULT(result);
  if (!options) options = &defaults;
  REQUIRE(path, "the path is NULL");
  REQUIRE(options->encoding || !options->sizes, "expected sizes need an encoding, which gives their number");
  REQUIRE(options->type == TL_SPARSE_SOURCE_TYPE || tl_sparse_type_size(options->type), "%d is not a value type",
          (int)options->type);
  if (options->encoding) TRY(trowel_check_encoding(options->encoding));
  SCOPED(close_reader) Reader reader = {0};
  Status status = read_file(result, &reader, path, options);
  if (status == TL_SPARSE_OK) return TL_SPARSE_OK;
  if (status == TL_SPARSE_IO || reader.input.line == 0) return FAIL(status, "%s: %s", path, tl_sparse_message());
  return FAIL(status, "%s:%td: %s", path, reader.input.line, tl_sparse_message());
}
