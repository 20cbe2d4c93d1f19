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

/* The start of the next line, if this one is short; else NULL. It does not wait for the fields to be parsed, so the
   processor can work on several lines at once. */
SPECIALISED const char *find_next_line(const char *line) {
  uint64_t newlines = 0;
#ifdef __SSE2__
#pragma GCC unroll 4
  for (int at = 0; at < TEXT_PADDING; at += 16) {
    __m128i matches = _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)(line + at)), _mm_set1_epi8('\n'));
    newlines |= (uint64_t)_mm_movemask_epi8(matches) << at;
  }
#endif
  return newlines ? line + __builtin_ctzll(newlines) + 1 : NULL;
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

/* Reads an exponent of one to three digits, if there is one. Some writers give one to every other number at random, so
   only a third digit takes a branch. */
SPECIALISED const char *scan_exponent(const char *cursor, int *exponent) {
  int is_negative = cursor[1] == '-';
  const char *digits = cursor + 1 + (is_negative | (cursor[1] == '+'));
  int has_one = ((*cursor | 0x20) == 'e') & is_digit(digits[0]), has_two = has_one & is_digit(digits[1]);
  int number = (digits[0] - '0') & -has_one;
  number += (9 * number + digits[1] - '0') & -has_two;
  tl_index length = (digits + 1 + has_two - cursor) & -(tl_index)has_one;
  if (has_two & is_digit(digits[2])) number = 10 * number + (cursor[length++] - '0');
  *exponent += (number ^ -is_negative) + is_negative;
  return cursor + length;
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
  if (!ends_field(*cursor)) return NULL;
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

#endif
