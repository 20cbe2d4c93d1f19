/* Floating-point numbers to and from decimal, correctly rounded and free of the locale. */
#ifndef TROWEL_LIB_REAL_H
#define TROWEL_LIB_REAL_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* These return the end of the number that starts the text, which is `start` if there is none. */
const char *trowel_parse_double(const char *start, const char *end, double *number);
const char *trowel_parse_float(const char *start, const char *end, float *number);

/* digits * 10^exponent. */
typedef struct {
  uint64_t digits;
  int exponent;
} Decimal;

/* The nearest number to a decimal. False if that is infinite, and in rare cases that only parsing can decide. */
bool trowel_round_to_double(Decimal decimal, bool is_negative, double *number);
bool trowel_round_to_float(Decimal decimal, bool is_negative, float *number);

/* The shortest decimal that reads back as the magnitude of a finite number other than zero.
   Its digits do not end in 0. */
Decimal trowel_shortest_double(double number);
Decimal trowel_shortest_float(float number);

#ifdef __cplusplus
}
#endif

#endif
