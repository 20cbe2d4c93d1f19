/* Fields and numbers in every spelling. The usual spellings have a faster path in usual.h. */
#include <math.h>

#include "real.h"
#include "text.h"

const char *trowel_quote(char to[LONGEST_QUOTE], Text text) {
  for (tl_index at = 0; at < lesser(text.end - text.start, LONGEST_QUOTE); at++)
    to[at] = text.start[at] ? text.start[at] : '?';
  return to;
}

tl_index trowel_count_fields(const char *line) {
  tl_index count = 0;
  while (!is_empty(take_field(&line))) count++;
  return count;
}

/* tolower would depend on the locale. */
static char lower_case(char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; }

bool trowel_starts_with(Text text, const char *word) {
  for (; *word; word++, text.start++)
    if (is_empty(text) || lower_case(*text.start) != *word) return false;
  return true;
}

bool trowel_spells(Text text, const char *word) {
  return (size_t)(text.end - text.start) == strlen(word) && trowel_starts_with(text, word);
}

static bool drop_suffix(Text *text, const char *suffix) {
  const char *start = text->end - lesser(strlen(suffix), text->end - text->start);
  bool has_suffix = trowel_spells((Text){start, text->end}, suffix);
  if (has_suffix) text->end = start;
  return has_suffix;
}

bool trowel_has_extension(const char *path, const char *extension) {
  Text text = {path, path + strlen(path)};
  return drop_suffix(&text, extension) || (drop_suffix(&text, ".gz") && drop_suffix(&text, extension));
}

static bool is_exponent_mark(char letter) { return lower_case(letter) == 'e' || lower_case(letter) == 'd'; }

/* Steps over a sign, and says whether it was a minus. */
static bool take_sign(const char **cursor) {
  char letter = **cursor;
  if (letter == '-' || letter == '+') ++*cursor;
  return letter == '-';
}

static Text take_digits(const char **cursor) {
  const char *start = *cursor;
  while (is_digit(**cursor)) ++*cursor;
  return (Text){start, *cursor};
}

/* Steps over an exponent, if there is one. Its size is capped beyond the length of any line. */
static tl_index take_exponent(const char **cursor) {
  if (!is_exponent_mark(**cursor)) return 0;
  const char *after = *cursor + 1;
  bool is_negative = take_sign(&after);
  Text digits = take_digits(&after);
  if (!is_empty(digits)) *cursor = after;
  tl_index exponent = 0;
  for (; !is_empty(digits); digits.start++) exponent = lesser(10 * exponent + (*digits.start - '0'), INT32_MAX / 16);
  return is_negative ? -exponent : exponent;
}

static Status refuse_number(Text field, const char *what) {
  bool has_comma = memchr(field.start, ',', field.end - field.start);
  return FAIL(TL_SPARSE_MALFORMED, "the %s '%.*s' is not a number%s", what, QUOTE(field),
              has_comma ? " (fields are separated by spaces, and the decimal mark is a point)" : "");
}

/* Appends a decimal digit to a magnitude, which sticks at UINT64_MAX. */
static uint64_t append_digit(uint64_t magnitude, int digit) {
  return magnitude > (UINT64_MAX - 9) / 10 ? UINT64_MAX : 10 * magnitude + digit;
}

Status trowel_parse_whole(Text field, const char *what, int64_t *number) {
  const char *cursor = field.start;
  bool is_negative = take_sign(&cursor);
  Text whole = take_digits(&cursor), fraction = {cursor, cursor};
  if (*cursor == '.') cursor++, fraction = take_digits(&cursor);
  tl_index before_point = whole.end - whole.start + take_exponent(&cursor);
  if (cursor != field.end || (is_empty(whole) && is_empty(fraction))) return refuse_number(field, what);

  uint64_t magnitude = 0;
  for (const char *digit = whole.start; digit < fraction.end; digit++) {
    if (*digit == '.') continue;
    if (before_point-- > 0)
      magnitude = append_digit(magnitude, *digit - '0');
    else if (*digit != '0')
      return FAIL(TL_SPARSE_MALFORMED, "the %s '%.*s' has a fraction, where an integer is needed", what, QUOTE(field));
  }
  for (; before_point > 0 && magnitude != 0 && magnitude != UINT64_MAX; before_point--)
    magnitude = append_digit(magnitude, 0);
  if (magnitude > (uint64_t)INT64_MAX + is_negative)
    return FAIL(TL_SPARSE_OVERFLOW, "the %s '%.*s' overflows a signed 64-bit integer", what, QUOTE(field));
  *number = is_negative ? -magnitude : magnitude;
  return TL_SPARSE_OK;
}

static bool parse_all(Text text, bool is_single, double *number) {
  if (!is_single) return trowel_parse_double(text.start, text.end, number) == text.end;
  float single = 0;
  const char *end = trowel_parse_float(text.start, text.end, &single);
  *number = single;
  return end == text.end;
}

Status trowel_parse_real(Text field, bool is_single, double *number) {
  /* fast_float takes neither a plus sign nor Fortran's D exponent. */
  const char *start = field.start + (field.start[0] == '+' && field.start[1] != '-');
  tl_index length = field.end - start;
  SCOPED_MEMORY char *spelling = allocate(length, 1);
  if (!spelling) return TL_SPARSE_NO_MEMORY;
  for (tl_index at = 0; at < length; at++) spelling[at] = is_exponent_mark(start[at]) ? 'e' : start[at];
  if (length == 0 || !parse_all((Text){spelling, spelling + length}, is_single, number))
    return refuse_number(field, "value");
  take_sign(&start);
  if (isinf(*number) && lower_case(*start) != 'i')
    return FAIL(TL_SPARSE_OVERFLOW, "the value '%.*s' overflows %s", QUOTE(field), is_single ? "f32" : "f64");
  return TL_SPARSE_OK;
}
