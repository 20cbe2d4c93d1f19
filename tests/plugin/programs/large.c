/* Arrays far larger than the caches, where stores may stream: at odd alignments, in place, and read back at once.
   Exits with zero if all are right. */
#include <stdlib.h>
#include <trowel.h>

enum { LENGTH = 20000003, ROWS = 4099, COLUMNS = 4093, BLOCK = 1024, MARGIN = 16 };

static int first[LENGTH + 2 * MARGIN], second[LENGTH + 2 * MARGIN];

static __attribute__((noipa)) void add(int *y, const int *x, int term, int length) {
  tl_each(i, length) y[i] = x[i] + term;
}

static __attribute__((noipa)) void add_in_blocks(int *y, const int *x, int term, int length) {
  tl_grid(block, tl_cdiv(length, BLOCK))
    tl_each(i, BLOCK) {
      tl_index at = block * BLOCK + i;
      tl_store(y + at, x[at] + term, at < length);
    }
}

static __attribute__((noipa)) void transpose(int *y, const int *x, int rows, int columns) {
  tl_each(i, rows, j, columns) y[i * columns + j] = x[j * rows + i];
}

/* Whether the array counts up from `start`, between two zeros. */
static bool counts_from(const int *array, int start) {
  bool is_right = array[-1] == 0 && array[LENGTH] == 0;
  for (int i = 0; i < LENGTH; i++) is_right &= array[i] == start + i;
  return is_right;
}

int main(void) {
  int *x = first + MARGIN, *y = second + MARGIN - 3;
  for (int i = 0; i < LENGTH; i++) x[i] = i;
  add(y, x, 1, LENGTH);
  bool is_right = counts_from(y, 1);
  add_in_blocks(y, x, 2, LENGTH);
  is_right &= counts_from(y, 2);
  add(y, y, 1, LENGTH);
  is_right &= counts_from(y, 3);
  transpose(y, x, ROWS, COLUMNS);
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++) is_right &= y[i * COLUMNS + j] == j * ROWS + i;
  return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
