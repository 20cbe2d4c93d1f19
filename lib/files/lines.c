/* Each field is first tried in its usual spelling. Anything else goes to the careful path, which also words errors. */
#include "lines.h"

#include <math.h>

#include "real.h"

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

/* ---- The usual spellings. Each function returns the end of the field, or NULL if it is spelled otherwise. ---- */

/* Eight bytes of text, in which each digit has become its value. */
SPECIALISED uint64_t load_digits(const char *cursor) {
  uint64_t word;
  memcpy(&word, cursor, sizeof word);
  return in_text_order(word) ^ EACH_BYTE('0');
}

SPECIALISED int count_leading_digits(uint64_t word) {
  uint64_t non_digits = ((word + EACH_BYTE(0x80 - 10)) | word) & EACH_BYTE(0x80);
  return (unsigned)(non_digits ? __builtin_ctzll(non_digits) : 64) / 8;
}

/* The number that the first one to eight digits spell. Each step joins neighbouring lanes. */
SPECIALISED uint64_t join_digits(uint64_t word, int length) {
  word <<= 64 - 8 * length;
  word = (word * (10 << 8 | 1) >> 8) & 0x00ff00ff00ff00ff;
  word = (word * (100 << 16 | 1) >> 16) & 0x0000ffff0000ffff;
  return word * (UINT64_C(10000) << 32 | 1) >> 32;
}

/* Appends up to eight digits to a number, with no branch on how many, and returns how many. */
SPECIALISED int append_digits(const char *cursor, uint64_t *number) {
  uint64_t word = load_digits(cursor);
  int length = count_leading_digits(word);
  if (length > 0) *number = *number * powers_of_ten[length] + join_digits(word, length);
  return length;
}

SPECIALISED const char *scan_digits(const char *cursor, uint64_t *number) {
  *number = 0;
  int length = append_digits(cursor, number);
  return length > 0 && ends_field(cursor[length]) ? cursor + length : NULL;
}

/* Appends the digits after a point, and returns how many. The number wraps if there are too many. */
SPECIALISED tl_index append_fraction(const char *cursor, uint64_t *number) {
  if (count_leading_digits(load_digits(cursor)) < 8) return append_digits(cursor, number);
  *number = *number * powers_of_ten[8] + join_digits(load_digits(cursor), 8);
  tl_index length = 8 + append_digits(cursor + 8, number);
  /* Doubles are printed with 15, 16 or 17 digits at random, so the 17th takes no branch either. */
  uint64_t is_more = is_digit(cursor[length]);
  *number += (9 * *number + (cursor[length] - '0')) & -is_more;
  for (length += is_more; is_digit(cursor[length]); length++) *number = 10 * *number + (cursor[length] - '0');
  return length;
}

/* Reads an exponent of one to three digits, if there is one. */
SPECIALISED const char *scan_exponent(const char *cursor, int *exponent) {
  if (*cursor != 'e' && *cursor != 'E') return cursor;
  bool is_negative = cursor[1] == '-';
  cursor += 1 + (is_negative | (cursor[1] == '+'));
  if (!is_digit(*cursor)) return NULL;
  int number = *cursor++ - '0';
  for (int digits = 1; digits < 3 && is_digit(*cursor); digits++) number = 10 * number + (*cursor++ - '0');
  *exponent += is_negative ? -number : number;
  return cursor;
}

/* fast_float's own scanner branches on the sign and on each last digit, and mispredictions take most of its time. */
SPECIALISED const char *scan_short_real(const char *cursor, bool is_single, void *number) {
  bool is_negative = *cursor == '-';
  cursor += is_negative;
  if (!is_digit(*cursor)) return NULL;
  Decimal decimal = {0, 0};
  int digits = 1;
  if (cursor[1] == '.')
    decimal.digits = *cursor - '0';
  else
    digits = append_digits(cursor, &decimal.digits);
  cursor += digits;
  digits &= -(decimal.digits != 0);
  if (*cursor == '.') {
    decimal.exponent = -append_fraction(cursor + 1, &decimal.digits);
    cursor += 1 - decimal.exponent;
    if (digits - decimal.exponent > 19) return NULL;
  }
  cursor = scan_exponent(cursor, &decimal.exponent);
  if (!cursor || !ends_field(*cursor)) return NULL;
  return (is_single ? trowel_round_to_float(decimal, is_negative, number)
                    : trowel_round_to_double(decimal, is_negative, number))
             ? cursor
             : NULL;
}

SPECIALISED const char *scan_real(const char *cursor, const char *text_end, bool is_single, void *number) {
  const char *end = scan_short_real(cursor, is_single, number);
  if (end) return end;
  end = is_single ? trowel_parse_float(cursor, text_end, number) : trowel_parse_double(cursor, text_end, number);
  if (end == cursor || !ends_field(*end)) return NULL;
  return isinf(is_single ? *(float *)number : *(double *)number) ? NULL : end;
}

SPECIALISED const char *scan_value(Field field, tl_sparse_type type, const char *cursor, const char *text_end,
                                   void *value) {
  if (field == FIELD_INTEGER || is_integer_type(type)) {
    uint64_t magnitude;
    bool is_negative = *cursor == '-';
    const char *end = field == FIELD_COMPLEX ? NULL : scan_digits(cursor + is_negative, &magnitude);
    if (!end || (is_negative && magnitude == 0)) return NULL;
    Scalar scalar = {.is_integer = true, .integer = is_negative ? -magnitude : magnitude};
    return trowel_store_scalar(type, value, scalar) == TL_SPARSE_OK ? end : NULL;
  }
  if ((field == FIELD_COMPLEX) != is_complex_type(type)) return NULL;
  bool is_single = is_single_precision(type);
  cursor = scan_real(cursor, text_end, is_single, value);
  if (!cursor || field != FIELD_COMPLEX) return cursor;
  return scan_real(skip_blanks(cursor), text_end, is_single, (char *)value + (is_single ? 4 : 8));
}

/* ---- Lines ---- */

/* Takes the entry at *line, and moves to the line after it. */
SPECIALISED Status take_entry(int coordinates, Field field, tl_sparse_type type, const Syntax *syntax, Piece *piece,
                              const char **line) {
  Entries *entries = &piece->entries;
  const char *cursor = *line, *end;
#pragma GCC unroll 2
  for (int dimension = 0; dimension < coordinates; dimension++) {
    uint64_t number = 0, *coordinate = (uint64_t *)entries->columns[dimension].data + entries->count;
    end = cursor + append_digits(cursor, &number);
    if (number - 1 < (uint64_t)syntax->limits[dimension] && __builtin_expect(*end == ' ' && end[1] > ' ', true)) {
      *coordinate = number - 1;
      cursor = end + 1;
    } else if (number - 1 < (uint64_t)syntax->limits[dimension] && ends_field(*end)) {
      *coordinate = number - 1;
      cursor = skip_blanks(end);
    } else {
      const char *careful = cursor;
      TRY(take_any_coordinate(syntax, *line, &careful, dimension, coordinate));
      cursor = skip_blanks(careful);
    }
  }
  void *value = array_at(entry_values(entries), entries->count);
  if (field == FIELD_PATTERN) {
    TRY(trowel_store_scalar(type, value, (Scalar){.is_integer = true, .integer = 1}));
  } else if ((end = scan_value(field, type, cursor, piece->text.end, value))) {
    cursor = end;
  } else {
    const char *careful = cursor;
    TRY(take_any_value(syntax, piece, *line, &careful, value));
    cursor = careful;
  }
  if (*cursor != '\n' && *(cursor = skip_blanks(cursor)) != '\n') return refuse_rest(syntax, *line, cursor);
  if (syntax->header.symmetry == TL_SPARSE_SKEW_SYMMETRIC) TRY(check_skew(syntax, entries, value));
  entries->count++;
  *line = cursor + 1;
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
    if (entries->count == entries->capacity) TRY(trowel_entries_reserve(entries, entries->count + TILE));
    TRY(take_entry(coordinates, field, type, syntax, piece, &line));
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
