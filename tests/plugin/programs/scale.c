/* A loop that vectorises. tests/plugin/options knows its line numbers. */
#include <trowel.h>

void scale(float *y, const float *x, int length, int live) {
  tl_each(i, length) {
    float value = tl_load(x + i, i < live);
    tl_store(y + i, 2 * value);
  }
}
