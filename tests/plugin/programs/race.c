/* Programs of a grid that reduce into one variable. tests/plugin/options knows its line numbers. */
#include <trowel.h>

float total(const float *x, int rows, int columns) {
  float sum = 0;
  tl_grid(row, rows)
    tl_each(i, columns) tl_reduce_add(sum, x[row * columns + i]);
  return sum;
}
