/* Numbers in their usual spellings, read with few branches. Each scan_ function returns the end of the field, or NULL
   if it is spelled otherwise; scan.c takes every spelling. */
#ifndef TROWEL_LIB_USUAL_H
#define TROWEL_LIB_USUAL_H

#include <math.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "real.h"
#include "text.h"

enum { MOST_DIGITS = 19 }; /* That are sure to fit 64 bits. */

/* A line, with a bit for each of its first TEXT_PADDING bytes that is a digit, and for each '\n'. Every field's length,
   and the next line's start, then come from a register, so the processor can work on all of them at once. */
typedef struct {
  const char *start;
  uint64_t digits, newlines;
} Line;

SPECIALISED Line look_at_line(const char *start) {
  Line line = {start, 0, 0};
#ifdef __SSE2__
#pragma GCC unroll 4
  for (int at = 0; at < TEXT_PADDING; at += 16) {
    __m128i bytes = _mm_loadu_si128((const __m128i *)(start + at));
    __m128i digits = _mm_cmpgt_epi8(_mm_add_epi8(bytes, _mm_set1_epi8(127 - '9')), _mm_set1_epi8(127 - 10));
    line.digits |= (uint64_t)_mm_movemask_epi8(digits) << at;
    line.newlines |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('\n'))) << at;
  }
#endif
  return line;
}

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

/* How many digits start at the cursor. `line` is NULL, or the whole line that holds them. */
SPECIALISED tl_index measure_digits(const Line *line, const char *cursor) {
  if (line) return __builtin_ctzll(~line->digits >> (cursor - line->start));
  tl_index length = 0;
  while (count_leading_digits(load_digits(cursor + length)) == 8) length += 8;
  return length + count_leading_digits(load_digits(cursor + length));
}

/* Appends `length` digits, at most 8, to a number. */
SPECIALISED uint64_t append_word(uint64_t number, const char *cursor, tl_index length) {
  return length > 0 ? number * powers_of_ten[length] + join_digits(load_digits(cursor), length) : number;
}

/* The same for any length. The number wraps if there are too many. */
SPECIALISED uint64_t append_digits(uint64_t number, const char *cursor, tl_index length) {
  if (length <= 8) return append_word(number, cursor, length);
  number = append_word(append_word(number, cursor, 8), cursor + 8, lesser(length - 8, 8));
  /* Doubles are printed with 15, 16 or 17 digits at random, so the 17th takes no branch. */
  number += (9 * number + (cursor[16] - '0')) & -(uint64_t)(length > 16);
  for (tl_index at = 17; at < length; at++) number = 10 * number + (cursor[at] - '0');
  return number;
}

/* Reads digits that are sure to fit an i64, and returns their end whatever follows.
   More give the number 0 and end nothing. */
SPECIALISED const char *take_number(const Line *line, const char *cursor, uint64_t *number) {
  tl_index length = measure_digits(line, cursor);
  if (__builtin_expect(length >= MOST_DIGITS, false)) {
    *number = 0;
    return cursor;
  }
  *number = append_digits(0, cursor, length);
  return cursor + length;
}

SPECIALISED const char *scan_digits(const Line *line, const char *cursor, uint64_t *number) {
  const char *end = take_number(line, cursor, number);
  return end > cursor && ends_field(*end) ? end : NULL;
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
SPECIALISED const char *scan_short_real(const Line *line, const char *cursor, bool is_single, void *number) {
  bool is_negative = *cursor == '-';
  cursor += is_negative;
  if (!is_digit(*cursor)) return NULL;
  Decimal decimal = {0, 0};
  tl_index digits = 1;
  if (cursor[1] == '.') {
    decimal.digits = *cursor - '0';
  } else {
    digits = measure_digits(line, cursor);
    if (digits > MOST_DIGITS) return NULL;
    decimal.digits = append_digits(0, cursor, digits);
  }
  cursor += digits;
  if (*cursor == '.') {
    tl_index places = measure_digits(line, ++cursor);
    if (places + (digits & -(decimal.digits != 0)) > MOST_DIGITS) return NULL;
    decimal = (Decimal){append_digits(decimal.digits, cursor, places), -places};
    cursor += places;
  }
  cursor = scan_exponent(cursor, &decimal.exponent);
  if (!cursor || !ends_field(*cursor)) return NULL;
  return (is_single ? trowel_round_to_float(decimal, is_negative, number)
                    : trowel_round_to_double(decimal, is_negative, number))
             ? cursor
             : NULL;
}

SPECIALISED const char *scan_real(const Line *line, const char *cursor, const char *text_end, bool is_single,
                                  void *number) {
  const char *end = scan_short_real(line, cursor, is_single, number);
  if (end) return end;
  end = is_single ? trowel_parse_float(cursor, text_end, number) : trowel_parse_double(cursor, text_end, number);
  if (end == cursor || !ends_field(*end)) return NULL;
  return isinf(is_single ? *(float *)number : *(double *)number) ? NULL : end;
}

#endif
