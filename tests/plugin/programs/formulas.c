/* Large tiles of indices, masks and advancing pointers. */
#include <trowel.h>

enum { BLOCK = 4096 };

void add_rows(float *y, const float *x, int rows, int columns) {
  tl_grid(block, tl_cdiv(columns, BLOCK)) {
    tl_index offsets[BLOCK];
    bool live[BLOCK];
    const float *pointers[BLOCK];
    tl_each(i, BLOCK) offsets[i] = block * BLOCK + i;
    tl_each(i, BLOCK) live[i] = offsets[i] < columns;
    tl_each(i, BLOCK) pointers[i] = x + offsets[i];
    for (int row = 0; row < rows; row++) {
      tl_each(i, BLOCK) tl_store(y + offsets[i], y[offsets[i]] + tl_load(pointers[i]), live[i]);
      tl_each(i, BLOCK) pointers[i] += columns;
    }
  }
}
