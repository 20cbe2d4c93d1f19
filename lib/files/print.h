/* Numbers to text, free of the locale. */
#ifndef TROWEL_LIB_PRINT_H
#define TROWEL_LIB_PRINT_H

#include "text.h"

/* Returns the end of the digits, and may scribble on 8 bytes after it. */
char *trowel_print_unsigned(char *to, uint64_t number);

enum { LONGEST_NUMERAL = 24, NUMERAL_BATCH = 128 };

/* The shortest text that reads back exactly. A whole real ends in ".0", so that it does not read as an integer. */
typedef struct {
  char text[LONGEST_NUMERAL + 16]; /* Not terminated; the rest is room to scribble. */
  int length;
} Numeral;

/* Makes one numeral for each value, or two if they are complex, and no more than NUMERAL_BATCH in all. */
void trowel_print_values(Numeral *numerals, tl_sparse_type type, Array values, tl_index count);

#endif
