/* Numbers to text. Digits are made eight at a time in one word, so that their count costs no branch. */
#include <math.h>

#include "real.h"
#include "text.h"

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
  /* Doubles have 16 or 17 digits at random, so the top word is printed even if it is zero, and then dropped. */
  if (high >= EIGHT_DIGITS / 10) {
    uint64_t top = high / EIGHT_DIGITS;
    to = print_eight(print_up_to_eight(to, top) - (top == 0), high % EIGHT_DIGITS);
  } else {
    to = print_up_to_eight(to, high);
  }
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

/* Prints the digits with a point after the first `whole` of them. */
SPECIALISED char *print_with_point(char *to, uint64_t digits, int whole) {
  char *end = trowel_print_unsigned(to + 1, digits);
  for (int at = 0; at < whole; at++) to[at] = to[at + 1];
  to[whole] = '.';
  return end;
}

/* Positional from 0.0001 to below 10^16, as Python's repr is, and scientific beyond. */
SPECIALISED char *print_decimal(char *to, Decimal decimal) {
  static const char zeros[16] = "0000000000000000", small[8] = "0.000000", point_zero[2] = ".0";
  int whole = count_digits(decimal.digits) + decimal.exponent;
  if (whole < -3 || whole > 16) {
    to = print_with_point(to, decimal.digits, 1) - (decimal.digits < 10);
    *to = 'e';
    return print_signed(to + 1, whole - 1);
  }
  if (whole <= 0) {
    memcpy(to, small, sizeof small);
    return trowel_print_unsigned(to + 2 - whole, decimal.digits);
  }
  if (decimal.exponent < 0) return print_with_point(to, decimal.digits, whole);
  memcpy(trowel_print_unsigned(to, decimal.digits), zeros, sizeof zeros);
  memcpy(to + whole, point_zero, sizeof point_zero);
  return to + whole + sizeof point_zero;
}

static char *print_real(char *to, double number, bool is_single) {
  to = print_sign(to, signbit(number));
  if (number == 0 || !isfinite(number)) return stpcpy(to, number == 0 ? "0.0" : isinf(number) ? "inf" : "nan");
  return print_decimal(to, is_single ? trowel_shortest_float((float)number) : trowel_shortest_double(number));
}

char *trowel_print_value(char *to, tl_sparse_type type, const void *value) {
  Scalar scalar = load_scalar(type, value);
  if (scalar.is_integer) return print_signed(to, scalar.integer);
  to = print_real(to, scalar.real, is_single_precision(type));
  if (!is_complex_type(type)) return to;
  *to = ' ';
  return print_real(to + 1, scalar.imaginary, is_single_precision(type));
}
