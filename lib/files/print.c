/* Digits are made eight at a time in one word, so that their count costs no branch. */
#include "print.h"

#include <math.h>

#include "real.h"

enum { EIGHT_DIGITS = 100000000 };

/* The digits of a number below 10^8, one a byte, the most significant lowest. Each step divides all lanes at once. */
SPECIALISED uint64_t spread_digits(uint32_t number) {
  uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
  uint64_t hundreds = fours * 5243 >> 19 & 0x0000007f0000007f;
  uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
  uint64_t tens = twos * 103 >> 10 & 0x000f000f000f000f;
  return tens | (twos - 10 * tens) << 8;
}

SPECIALISED char *print_word(char *to, uint64_t digits, int count) {
  uint64_t text = in_text_order(digits | EACH_BYTE('0'));
  memcpy(to, &text, sizeof text);
  return to + count;
}

SPECIALISED char *print_eight(char *to, uint32_t number) { return print_word(to, spread_digits(number), 8); }

SPECIALISED char *print_up_to_eight(char *to, uint32_t number) {
  uint64_t digits = spread_digits(number);
  int zeros = __builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
  return print_word(to, digits >> 8 * zeros, 8 - zeros);
}

char *trowel_print_unsigned(char *to, uint64_t number) {
  if (number < EIGHT_DIGITS) return print_up_to_eight(to, number);
  uint64_t high = number / EIGHT_DIGITS;
  to = high < EIGHT_DIGITS ? print_up_to_eight(to, high)
                           : print_eight(print_up_to_eight(to, high / EIGHT_DIGITS), high % EIGHT_DIGITS);
  return print_eight(to, number % EIGHT_DIGITS);
}

SPECIALISED char *print_sign(char *to, bool is_negative) {
  *to = '-';
  return to + is_negative;
}

static char *print_signed(char *to, int64_t number) {
  return trowel_print_unsigned(print_sign(to, number < 0), number < 0 ? -(uint64_t)number : (uint64_t)number);
}

SPECIALISED int count_digits(uint64_t number) {
  int estimate = bit_length(number) * 1233 >> 12; /* log10(2) is about 1233 / 4096. */
  return estimate + (number >= powers_of_ten[estimate]);
}

/* ---- Reals ---- */

/* A significand padded with zeros to the 17 digits that a double can need. */
typedef struct {
  char first;
  uint64_t middle, last; /* Eight digits each, spread. */
} Digits;

SPECIALISED void print_after_first(char *to, Digits digits) {
  print_word(print_word(to, digits.middle, 8), digits.last, 8);
}

SPECIALISED char *print_scientific(char *to, Digits digits, int count, int exponent) {
  to[0] = digits.first;
  to[1] = '.';
  print_after_first(to + 2, digits);
  to += count + (count > 1);
  *to = 'e';
  return print_signed(to + 1, exponent);
}

/* Positional from 0.0001 to below 10^16, as Python's repr is, and scientific beyond. `count` digits are significant,
   and `whole` come before the point. */
SPECIALISED char *print_digits(char *to, Digits digits, int count, int whole) {
  if (whole < -3 || whole > 16) return print_scientific(to, digits, count, whole - 1);
  if (whole <= 1) {            /* 1.5, 0.15 and 0.015 are often mixed, so they share one path. */
    memcpy(to, "0.000000", 8); // NOLINT(bugprone-not-null-terminated-result): digits follow.
    to[(2 - whole) * (whole < 1)] = digits.first;
    print_after_first(to + 3 - whole, digits);
    return to + 2 - whole + greater(count, whole + 1);
  }
  to[0] = digits.first;
  print_after_first(to + 1, digits);
  memmove(to + whole + 1, to + whole, 16);
  to[whole] = '.';
  return to + 1 + greater(count, whole + 1);
}

/* One number's way to text is a long chain of multiplications. Taking each step for a whole batch lets them overlap. */
typedef struct {
  double numbers[NUMERAL_BATCH];
  Decimal decimals[NUMERAL_BATCH];
  uint8_t counts[NUMERAL_BATCH];
  char firsts[NUMERAL_BATCH];
  uint32_t eights[2 * NUMERAL_BATCH]; /* The middle and last digits of each, */
  uint64_t spread[2 * NUMERAL_BATCH]; /* and the same, one a byte. */
} Batch;

static void find_decimals(Batch *batch, const void *reals, bool is_single, tl_index count) {
  for (tl_index at = 0; at < count; at++) {
    double number = batch->numbers[at] = is_single ? ((const float *)reals)[at] : ((const double *)reals)[at];
    batch->decimals[at] = number == 0 || !isfinite(number) ? (Decimal){0, 0}
                          : is_single                      ? trowel_shortest_float((float)number)
                                                           : trowel_shortest_double(number);
  }
}

CLONED static void find_digits(Batch *batch, tl_index count) {
  for (tl_index at = 0; at < count; at++) batch->counts[at] = count_digits(batch->decimals[at].digits | 1);
  for (tl_index at = 0; at < count; at++) {
    uint64_t padded = batch->decimals[at].digits * powers_of_ten[17 - batch->counts[at]];
    uint32_t high = padded / EIGHT_DIGITS;
    batch->firsts[at] = '0' + high / EIGHT_DIGITS;
    batch->eights[2 * at] = high % EIGHT_DIGITS;
    batch->eights[2 * at + 1] = padded % EIGHT_DIGITS;
  }
  // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the loop above sets them all.
  for (tl_index at = 0; at < 2 * count; at++) batch->spread[at] = spread_digits(batch->eights[at]);
}

static void print_reals(Numeral *numerals, const void *reals, bool is_single, tl_index count) {
  Batch batch;
  find_decimals(&batch, reals, is_single, count);
  find_digits(&batch, count);
  for (tl_index at = 0; at < count; at++) {
    double number = batch.numbers[at];
    char *end = print_sign(numerals[at].text, signbit(number));
    Digits digits = {batch.firsts[at], batch.spread[2 * at], batch.spread[2 * at + 1]};
    end = isfinite(number) ? print_digits(end, digits, batch.counts[at], batch.counts[at] + batch.decimals[at].exponent)
                           : stpcpy(end, isinf(number) ? "inf" : "nan");
    numerals[at].length = end - numerals[at].text;
  }
}

/* ---- Values ---- */

void trowel_print_values(Numeral *numerals, tl_sparse_type type, Array values, tl_index count) {
  if (!is_integer_type(type)) {
    print_reals(numerals, values.data, is_single_precision(type), is_complex_type(type) ? 2 * count : count);
    return;
  }
  for (tl_index at = 0; at < count; at++)
    numerals[at].length =
        print_signed(numerals[at].text, load_scalar(type, array_at(values, at)).integer) - numerals[at].text;
}
