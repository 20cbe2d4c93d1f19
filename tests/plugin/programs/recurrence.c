/* A loop that cannot vectorise. tests/plugin/options knows its line numbers. */
#include <trowel.h>

void smooth(float *y, const float *x, int length) {
  float state = 0;
  tl_each(i, length) y[i] = state = state * state + x[i];
}
