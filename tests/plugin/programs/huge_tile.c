/* Each program has a tile of 16 MB that it cannot do without. */
#include <trowel.h>

enum { LENGTH = 1 << 22 };

void shuffle(float *y, const int *order, int rows) {
  tl_grid(row, rows) {
    float tile[LENGTH];
    tl_each(i, LENGTH) tile[i] = y[row * LENGTH + i];
    tl_each(i, LENGTH) y[row * LENGTH + i] = tile[order[i]];
  }
}
