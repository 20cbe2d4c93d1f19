/* Each field is first tried in its usual spelling. Anything else goes to the careful path, which also words errors. */
#include "lines.h"

#include "usual.h"

enum { FIRST_CAPACITY = 64 };

#define CAREFUL static __attribute__((noinline, cold))

/* ---- The careful path. It takes the field at *cursor, on the line that starts at `line`. ---- */

CAREFUL Status refuse_ragged(const Syntax *syntax, const char *line) {
  const Header *header = &syntax->header;
  return FAIL(TL_SPARSE_MALFORMED, "ragged row: an entry has %d fields, but this line has %td",
              (header->is_array ? 0 : header->rank) + count_value_fields(header->field), trowel_count_fields(line));
}

CAREFUL Status refuse_rest(const Syntax *syntax, const char *line, const char *cursor) {
  Text field = take_field(&cursor);
  double number;
  if (trowel_parse_real(field, false, &number) == TL_SPARSE_OK) return refuse_ragged(syntax, line);
  return FAIL(TL_SPARSE_MALFORMED, "trailing junk '%.*s' after the entry", QUOTE(field));
}

CAREFUL Status take_any_coordinate(const Syntax *syntax, const char *line, const char **cursor, int dimension,
                                   uint64_t *coordinate) {
  Text field = take_field(cursor);
  if (is_empty(field)) return refuse_ragged(syntax, line);
  int64_t number;
  tl_index size = syntax->header.sizes[dimension];
  TRY(trowel_parse_whole(field, "coordinate", &number));
  if (number < 1) return FAIL(TL_SPARSE_MALFORMED, "coordinate %.*s is below 1, where coordinates start", QUOTE(field));
  if (size != UNDECLARED && number > size)
    return FAIL(TL_SPARSE_MALFORMED, "coordinate %.*s in field %d is past the size, %td", QUOTE(field), dimension + 1,
                size);
  if (number > syntax->limits[dimension])
    return FAIL(TL_SPARSE_OVERFLOW, "coordinate %.*s overflows %d-bit indices", QUOTE(field), syntax->index_bits);
  *coordinate = number - 1;
  return TL_SPARSE_OK;
}

static bool is_spelled_as_integer(Text field) {
  bool is_negative = *field.start == '-', is_zero = true;
  for (field.start += is_negative || *field.start == '+'; !is_empty(field); field.start++) {
    if (!is_digit(*field.start)) return false;
    is_zero &= *field.start == '0';
  }
  return !(is_negative && is_zero); /* Only a real can be -0. */
}

CAREFUL Status take_any_value(const Syntax *syntax, Piece *piece, const char *line, const char **cursor, void *value) {
  Field kind = syntax->header.field;
  bool is_single = is_single_precision(syntax->type);
  Text field = take_field(cursor), imaginary = kind == FIELD_COMPLEX ? take_field(cursor) : field;
  if (is_empty(imaginary)) return refuse_ragged(syntax, line);
  Scalar scalar = {.is_integer = kind == FIELD_INTEGER || is_integer_type(syntax->type)};
  Status status = scalar.is_integer ? trowel_parse_whole(field, "value", &scalar.integer)
                                    : trowel_parse_real(field, is_single, &scalar.real);
  piece->met_real = syntax->is_guessing_integers && (status != TL_SPARSE_OK || !is_spelled_as_integer(field));
  TRY(piece->met_real ? TL_SPARSE_MALFORMED : status);
  if (kind == FIELD_COMPLEX) TRY(trowel_parse_real(imaginary, is_single, &scalar.imaginary));
  return trowel_store_scalar(syntax->type, value, scalar);
}

/* The mirror image is made later, when the line is no longer known. */
CAREFUL Status check_skew(const Syntax *syntax, const Entries *entries, const void *value) {
  double mirrored[2];
  tl_index at = entries->count;
  if (!syntax->header.is_array && array_get(entries->columns[0], at) == array_get(entries->columns[1], at) &&
      !is_zero_value(syntax->type, value))
    return FAIL(TL_SPARSE_MALFORMED, "a skew-symmetric matrix has only zeros on its diagonal");
  return trowel_mirror_value(syntax->type, mirrored, value, TL_SPARSE_SKEW_SYMMETRIC);
}

/* ---- The usual path. `seen` is the line, or NULL if that is too long to see at once. ---- */

/* The end of the value, or NULL if it is spelled otherwise. */
SPECIALISED const char *scan_value(const Line *seen, Field field, tl_sparse_type type, const char *cursor,
                                   const char *text_end, void *value) {
  if (field == FIELD_INTEGER || is_integer_type(type)) {
    uint64_t magnitude;
    bool is_negative = *cursor == '-';
    const char *end = field == FIELD_COMPLEX ? NULL : scan_digits(seen, cursor + is_negative, &magnitude);
    if (!end || (is_negative && magnitude == 0)) return NULL;
    Scalar scalar = {.is_integer = true, .integer = is_negative ? -magnitude : magnitude};
    return trowel_store_scalar(type, value, scalar) == TL_SPARSE_OK ? end : NULL;
  }
  if ((field == FIELD_COMPLEX) != is_complex_type(type)) return NULL;
  bool is_single = is_single_precision(type);
  cursor = scan_real(seen, cursor, text_end, is_single, value);
  if (!cursor || field != FIELD_COMPLEX) return cursor;
  return scan_real(seen, skip_blanks(cursor), text_end, is_single, (char *)value + (is_single ? 4 : 8));
}

/* Takes the coordinate at *cursor, and moves to the next field. */
SPECIALISED Status take_coordinate(const Line *seen, const Syntax *syntax, const char *line, const char **cursor,
                                   int dimension, uint64_t *coordinate) {
  uint64_t number;
  const char *end = take_number(seen, *cursor, &number);
  bool is_in_range = number - 1 < (uint64_t)syntax->limits[dimension];
  *coordinate = number - 1;
  if (is_in_range && __builtin_expect(*end == ' ' && end[1] > ' ', true)) {
    *cursor = end + 1;
  } else if (is_in_range && ends_field(*end)) {
    *cursor = skip_blanks(end);
  } else {
    const char *careful = *cursor; /* A copy, so that the cursor can stay in a register. */
    TRY(take_any_coordinate(syntax, line, &careful, dimension, coordinate));
    *cursor = skip_blanks(careful);
  }
  return TL_SPARSE_OK;
}

SPECIALISED Status take_value(const Line *seen, Field field, tl_sparse_type type, const Syntax *syntax, Piece *piece,
                              const char *line, const char **cursor, void *value) {
  if (field == FIELD_PATTERN) return trowel_store_scalar(type, value, (Scalar){.is_integer = true, .integer = 1});
  const char *end = scan_value(seen, field, type, *cursor, piece->text.end, value);
  if (!end) {
    const char *careful = *cursor;
    TRY(take_any_value(syntax, piece, line, &careful, value));
    end = careful;
  }
  *cursor = end;
  return TL_SPARSE_OK;
}

/* Takes the entry at *line, and moves to the line after it. */
SPECIALISED Status take_entry(const Line *seen, int coordinates, Field field, tl_sparse_type type, const Syntax *syntax,
                              Piece *piece, const char **line) {
  Entries *entries = &piece->entries;
  const char *cursor = *line;
  tl_index at = entries->count;
#pragma GCC unroll 2
  for (int dimension = 0; dimension < coordinates; dimension++)
    TRY(take_coordinate(seen, syntax, *line, &cursor, dimension, (uint64_t *)entries->columns[dimension].data + at));
  void *value = array_at(entry_values(entries), at);
  TRY(take_value(seen, field, type, syntax, piece, *line, &cursor, value));
  if (*cursor != '\n' && *(cursor = skip_blanks(cursor)) != '\n') return refuse_rest(syntax, *line, cursor);
  if (syntax->header.symmetry == TL_SPARSE_SKEW_SYMMETRIC) TRY(check_skew(syntax, entries, value));
  entries->count = at + 1;
  *line = seen ? seen->start + __builtin_ctzll(seen->newlines) + 1 : cursor + 1;
  return TL_SPARSE_OK;
}

SPECIALISED Status parse_lines(int coordinates, Field field, tl_sparse_type type, const Syntax *syntax, Piece *piece,
                               tl_index allowed) {
  Entries *entries = &piece->entries;
  for (const char *line = piece->text.start; line < piece->text.end; piece->lines++) {
    if (!is_digit(*line)) {
      line = skip_blanks(line);
      if (*line == '\n' || *line == syntax->header.comment) {
        line = (const char *)memchr(line, '\n', piece->text.end - line) + 1;
        continue;
      }
    }
    if (entries->count == allowed)
      return is_digit(*line) || syntax->header.is_array
                 ? FAIL(TL_SPARSE_MALFORMED, "more entries than the %td declared on line %td", syntax->header.count,
                        syntax->header.line)
                 : FAIL(TL_SPARSE_MALFORMED, "trailing junk after the last entry");
    if (entries->count == entries->capacity) TRY(trowel_entries_reserve(entries, entries->count + FIRST_CAPACITY));
    Line seen = look_at_line(line);
    if (__builtin_expect(seen.newlines != 0, true))
      TRY(take_entry(&seen, coordinates, field, type, syntax, piece, &line));
    else
      TRY(take_entry(NULL, coordinates, field, type, syntax, piece, &line));
  }
  return TL_SPARSE_OK;
}

CLONED static Status parse_real_matrix(const Syntax *syntax, Piece *piece, tl_index allowed) {
  return parse_lines(2, FIELD_REAL, TL_SPARSE_F64, syntax, piece, allowed);
}

Status trowel_parse_lines(const Syntax *syntax, Piece *piece, tl_index allowed) {
  const Header *header = &syntax->header;
  int coordinates = header->is_array ? 0 : header->rank;
  piece->entries.count = piece->lines = 0;
  piece->met_real = false;
  if (coordinates == 2 && header->field == FIELD_REAL && syntax->type == TL_SPARSE_F64)
    return parse_real_matrix(syntax, piece, allowed);
  return parse_lines(coordinates, header->field, syntax->type, syntax, piece, allowed);
}
