/* Floating-point numbers to and from decimal, correctly rounded and free of the locale. */
#ifndef TROWEL_LIB_REAL_H
#define TROWEL_LIB_REAL_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* These return the end of the number that starts the text, which is `start` if there is none. */
const char *trowel_parse_double(const char *start, const char *end, double *number);
const char *trowel_parse_float(const char *start, const char *end, float *number);

/* digits * 10^exponent, with no trailing zero in the digits. */
typedef struct {
  uint64_t digits;
  int exponent;
} Decimal;

/* The shortest decimal that reads back as the magnitude of a finite number other than zero. */
Decimal trowel_shortest_double(double number);
Decimal trowel_shortest_float(float number);

#ifdef __cplusplus
}
#endif

#endif
