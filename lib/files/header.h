/* What Matrix Market and FROSTT files say before their entries. After that the two formats are one. */
#ifndef TROWEL_LIB_HEADER_H
#define TROWEL_LIB_HEADER_H

#include "input.h"

typedef enum {
  FIELD_REAL,
  FIELD_INTEGER,
  FIELD_COMPLEX,
  FIELD_PATTERN,
  FIELD_UNDECLARED /* One number: the file is of integers if all are spelled as such, else of reals. */
} Field;

enum { UNDECLARED = -1 };

typedef struct {
  int rank;
  tl_index sizes[MAX_RANK]; /* Each may be UNDECLARED, */
  tl_index count;           /* and so may the number of entries listed. */
  tl_index line;            /* Where the count is declared. */
  Field field;
  tl_sparse_symmetry symmetry;
  bool is_array;
  char comment;
} Header;

static inline int count_value_fields(Field field) {
  return field == FIELD_PATTERN ? 0 : field == FIELD_COMPLEX ? 2 : 1;
}

/* Consumes the header. On failure, the input is at the line at fault.
   A plain FROSTT file does not state its rank, so `options` can settle whether its values are complex. */
Status trowel_read_header(Input *input, const tl_sparse_read_options *options, Header *header);

/* The most that trowel_print_header prints. */
enum { LONGEST_HEADER = 128 + 21 * MAX_RANK + TEXT_PADDING };

/* The format is Matrix Market if the comment mark is '%'. Returns the end of the text. */
char *trowel_print_header(char *to, const Header *header);

const char *trowel_symmetry_name(tl_sparse_symmetry symmetry);

/* An array file lists each column from this row down. */
static inline tl_index first_listed_row(tl_sparse_symmetry symmetry, tl_index column) {
  return symmetry == TL_SPARSE_GENERAL ? 0 : column + (symmetry == TL_SPARSE_SKEW_SYMMETRIC);
}

#endif
