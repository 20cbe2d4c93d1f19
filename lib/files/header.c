#include "header.h"

#include <stdio.h>

static const char *const objects[] = {"vector", "matrix", NULL};
static const char *const layouts[] = {"coordinate", "array", NULL};
static const char *const symmetries[] = {"general", "symmetric", "skew-symmetric", "hermitian", NULL};
/* Other writers' synonyms follow the standard four. */
static const char *const fields[] = {"real", "integer", "complex", "pattern", "double", "unsigned-integer", NULL};

const char *trowel_symmetry_name(tl_sparse_symmetry symmetry) { return symmetries[symmetry]; }

static bool has_content(Text line, char comment) {
  char first = *skip_blanks(line.start);
  return first != '\n' && first != comment;
}

static bool mentions(Text line, const char *words) {
  for (; !is_empty(line); line.start++)
    if (trowel_starts_with(line, words)) return true;
  return false;
}

/* Consumes blank lines and comments, and gives the next line. `is_extended` is set if a comment names that format. */
static Status skip_comments(Input *input, char comment, Text *line, bool *is_extended) {
  for (;; input_consume(input, *line, 1)) {
    TRY(trowel_input_peek(input, 0, line));
    if (is_empty(*line) || has_content(*line, comment)) return TL_SPARSE_OK;
    if (is_extended && mentions(*line, "extended frostt")) *is_extended = true;
  }
}

/* Reads a line of exactly `count` sizes or counts, without consuming it. */
static Status read_numbers(Input *input, char comment, const char *what, int count, tl_index *numbers, Text *line) {
  TRY(skip_comments(input, comment, line, NULL));
  if (is_empty(*line)) return FAIL(TL_SPARSE_MALFORMED, "the file ends before its line of %s", what);
  if (trowel_count_fields(line->start) != count)
    return FAIL(TL_SPARSE_MALFORMED, "the line of %s should have %d fields, but has %td", what, count,
                trowel_count_fields(line->start));
  const char *cursor = line->start;
  for (int at = 0; at < count; at++) {
    int64_t number;
    Text field = take_field(&cursor);
    TRY(trowel_parse_whole(field, "size or count", &number));
    if (number < 0) return FAIL(TL_SPARSE_MALFORMED, "the size or count '%.*s' is negative", QUOTE(field));
    numbers[at] = number;
  }
  return TL_SPARSE_OK;
}

/* ---- Matrix Market ---- */

static bool is_banner(const char *line) {
  Text word = take_field(&line);
  if (*word.start != '%') return false;
  while (*word.start == '%') word.start++;
  return trowel_spells(is_empty(word) ? take_field(&line) : word, "matrixmarket");
}

static Status take_keyword(const char **cursor, const char *const *keywords, const char *expected, int *index) {
  Text word = take_field(cursor);
  for (*index = 0; keywords[*index]; ++*index)
    if (trowel_spells(word, keywords[*index])) return TL_SPARSE_OK;
  if (is_empty(word)) return FAIL(TL_SPARSE_MALFORMED, "the banner ends where %s should be", expected);
  return FAIL(TL_SPARSE_MALFORMED, "the banner has '%.*s' where %s should be", QUOTE(word), expected);
}

static Status parse_banner(const char *cursor, Header *header) {
  int object, layout, field, symmetry;
  while (*cursor == '%' || is_blank(*cursor)) cursor++;
  take_field(&cursor);
  TRY(take_keyword(&cursor, objects, "matrix or vector", &object));
  TRY(take_keyword(&cursor, layouts, "coordinate or array", &layout));
  TRY(take_keyword(&cursor, fields, "real, integer, complex or pattern", &field));
  TRY(take_keyword(&cursor, symmetries, "general, symmetric, skew-symmetric or hermitian", &symmetry));
  Text rest = take_field(&cursor);
  if (!is_empty(rest)) return FAIL(TL_SPARSE_MALFORMED, "trailing junk '%.*s' after the banner", QUOTE(rest));
  *header = (Header){.rank = object + 1, .is_array = layout, .field = field % 4, .symmetry = symmetry, .comment = '%'};
  if (header->is_array && header->field == FIELD_PATTERN)
    return FAIL(TL_SPARSE_MALFORMED, "an array cannot be a pattern");
  if (header->rank == 1 && header->symmetry != TL_SPARSE_GENERAL)
    return FAIL(TL_SPARSE_MALFORMED, "a vector cannot be %s", symmetries[symmetry]);
  return TL_SPARSE_OK;
}

static Status count_array_values(Header *header) {
  tl_index rows = header->sizes[0], columns = header->rank == 2 ? header->sizes[1] : 1;
  if (__builtin_mul_overflow(rows, columns, &header->count))
    return FAIL(TL_SPARSE_OVERFLOW, "a %td x %td array has 2^63 values or more", rows, columns);
  if (header->symmetry != TL_SPARSE_GENERAL)
    header->count = (header->count - rows) / 2 + (header->symmetry == TL_SPARSE_SKEW_SYMMETRIC ? 0 : rows);
  return TL_SPARSE_OK;
}

static Status read_matrix_market(Input *input, Text line, Header *header) {
  TRY(parse_banner(line.start, header));
  input_consume(input, line, 1);
  TRY(read_numbers(input, '%', "sizes", header->rank + !header->is_array, header->sizes, &line));
  header->line = input->line;
  if (header->symmetry != TL_SPARSE_GENERAL && header->sizes[0] != header->sizes[1])
    return FAIL(TL_SPARSE_MALFORMED, "a %s matrix must be square, not %td x %td", symmetries[header->symmetry],
                header->sizes[0], header->sizes[1]);
  header->count = header->sizes[header->rank];
  if (header->is_array) TRY(count_array_values(header));
  input_consume(input, line, 1);
  return TL_SPARSE_OK;
}

/* ---- FROSTT ---- */

/* Counts the fields of the next three lines with content; 0 stands for the end of the file. */
static Status count_fields_ahead(Input *input, tl_index counts[3]) {
  Text line;
  for (tl_index offset = 0, found = 0; found < 3; offset += line.end - line.start) {
    TRY(trowel_input_peek(input, offset, &line));
    if (is_empty(line))
      counts[found++] = 0;
    else if (has_content(line, '#'))
      counts[found++] = trowel_count_fields(line.start);
  }
  return TL_SPARSE_OK;
}

/* The extended header starts with two fields, as every line of a plain vector does. So a file is extended if a line
   of another length follows. That leaves a matrix with no entries, "2 0" and its sizes, or one cut short there. */
static bool has_extended_header(const char *first_line, const tl_index counts[3], bool is_named_extended) {
  if (counts[0] != 2 || counts[1] == 0) return false;
  Text rank = take_field(&first_line), count = take_field(&first_line);
  int64_t number;
  if (trowel_parse_whole(rank, "rank", &number) != TL_SPARSE_OK) return false;
  if (counts[1] != 2) return number == counts[1] || is_named_extended;
  if (counts[2] == 2) return false;
  if (number != 2) return counts[2] > 2 && number == counts[2] - 1; /* Its line of sizes is then at fault. */
  return counts[2] != 0 || is_named_extended || trowel_spells(count, "0");
}

static Status set_rank(Header *header, tl_index rank) {
  if (rank < 1) return FAIL(TL_SPARSE_MALFORMED, "an entry needs at least one coordinate and a value");
  if (rank > MAX_RANK) return FAIL(TL_SPARSE_OVERFLOW, "rank %td is past the limit of %d", rank, MAX_RANK);
  header->rank = rank;
  return TL_SPARSE_OK;
}

static Status read_extended(Input *input, tl_index entry_fields, Header *header) {
  Text line;
  tl_index rank_and_count[2] = {0};
  TRY(read_numbers(input, '#', "rank and count", 2, rank_and_count, &line));
  TRY(set_rank(header, rank_and_count[0]));
  header->count = rank_and_count[1];
  input_consume(input, line, 1);
  TRY(read_numbers(input, '#', "sizes", header->rank, header->sizes, &line));
  input_consume(input, line, 1);
  if (entry_fields == header->rank + 2) header->field = FIELD_COMPLEX;
  return TL_SPARSE_OK;
}

static Status read_frostt(Input *input, const tl_sparse_read_options *options, Header *header) {
  Text line;
  tl_index counts[3];
  bool is_named_extended = false;
  TRY(skip_comments(input, '#', &line, &is_named_extended));
  if (is_empty(line)) return FAIL(TL_SPARSE_MALFORMED, "the file has neither a header nor entries");
  *header = (Header){.field = FIELD_UNDECLARED, .comment = '#', .line = input->line, .count = UNDECLARED};
  const char *cursor = line.start;
  double number;
  if (trowel_parse_real(take_field(&cursor), false, &number) == TL_SPARSE_MALFORMED)
    return FAIL(TL_SPARSE_MALFORMED, "neither a Matrix Market banner nor FROSTT data: %s", tl_sparse_message());
  TRY(count_fields_ahead(input, counts));
  if (has_extended_header(input_window(input).start, counts, is_named_extended))
    return read_extended(input, counts[2], header);
  if (options->encoding && is_complex_type(options->type) && counts[0] == options->encoding->rank + 2)
    header->field = FIELD_COMPLEX;
  TRY(set_rank(header, counts[0] - count_value_fields(header->field)));
  for (int dimension = 0; dimension < header->rank; dimension++) header->sizes[dimension] = UNDECLARED;
  return TL_SPARSE_OK;
}

/* ---- Either ---- */

Status trowel_read_header(Input *input, const tl_sparse_read_options *options, Header *header) {
  Text line;
  TRY(skip_comments(input, '\n', &line, NULL));
  if (!is_empty(line) && is_banner(line.start)) return read_matrix_market(input, line, header);
  if (is_empty(line)) return FAIL(TL_SPARSE_MALFORMED, "the file is empty");
  if (trowel_has_extension(input->path, ".mtx"))
    return FAIL(TL_SPARSE_MALFORMED,
                "the file must start with a banner such as '%%%%MatrixMarket matrix coordinate real general'");
  return read_frostt(input, options, header);
}

char *trowel_print_header(char *to, const Header *header) {
  bool is_matrix_market = header->comment == '%';
  if (is_matrix_market)
    to += sprintf(to, "%%%%MatrixMarket %s %s %s %s\n", objects[header->rank - 1], layouts[header->is_array],
                  fields[header->field], symmetries[header->symmetry]);
  else
    to += sprintf(to, "# extended FROSTT format\n%d %td\n", header->rank, header->count);
  for (int dimension = 0; dimension < header->rank; dimension++) to += sprintf(to, "%td ", header->sizes[dimension]);
  if (is_matrix_market && !header->is_array) to += sprintf(to, "%td ", header->count);
  to[-1] = '\n';
  return to;
}
