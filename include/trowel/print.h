/* Printing a tile. trowel.h leaves this header out, because it needs <stdio.h>. */
#ifndef TROWEL_PRINT_H
#define TROWEL_PRINT_H

#include <stdio.h>

#include "tile.h"

/* Prints "label = [[1, 2],\n [3, 4]]", one line for each row, with enough digits to tell any two values apart.
   It also takes a scalar variable. */
#define tl_print(label, tile) tl_fprint(stdout, label, tile)
#define tl_fprint(stream, label, tile)                                                                           \
  __extension__({                                                                                                \
    TROWEL_TILE_OR_SCALAR(trowel_in, tile);                                                                      \
    FILE *const trowel_file = (stream);                                                                          \
    TROWEL_EXTENTS(trowel_shape, trowel_in);                                                                     \
    const int trowel_margin = fprintf(trowel_file, "%s = ", label);                                              \
    for (tl_index trowel_i = 0; trowel_i < TROWEL_SIZE(trowel_in); trowel_i++) {                                 \
      TROWEL_READ(trowel_item, TROWEL_FLAT(trowel_in)[trowel_i]);                                                \
      trowel_print_gap(trowel_file, trowel_shape, TROWEL_RANK(trowel_in), trowel_i, trowel_margin);              \
      TROWEL_PRINT_NUMBER(trowel_file, __typeof__(trowel_item), trowel_item, sizeof(TROWEL_ELEMENT(trowel_in))); \
    }                                                                                                            \
    fprintf(trowel_file, "%.*s\n", TROWEL_RANK(trowel_in), "]]]]]");                                             \
    (void)0;                                                                                                     \
  })

#define TROWEL_PRINT_NUMBER(file, type, value, size)                               \
  if (TROWEL_IS_REAL(type))                                                        \
    fprintf(file, "%.*Lg", size > 8 ? 21 : (int)size * 2 + 1, (long double)value); \
  else if (TROWEL_IS_SIGNED(type))                                                 \
    fprintf(file, "%lld", (long long)value);                                       \
  else                                                                             \
    fprintf(file, "%llu", (unsigned long long)value)

/* Prints the brackets, comma and indentation that come before the n-th element. */
static inline void trowel_print_gap(FILE *file, const tl_index *shape, int rank, tl_index n, int margin) {
  int opened = 0;
  for (tl_index rest = n; opened < rank && rest % shape[rank - 1 - opened] == 0; opened++)
    rest /= shape[rank - 1 - opened];
  if (n > 0 && opened == 0) fputs(", ", file);
  if (n > 0 && opened > 0) fprintf(file, "%.*s,\n%*s", opened, "]]]]]", margin + rank - opened, "");
  fprintf(file, "%.*s", opened, "[[[[[");
}

#endif
