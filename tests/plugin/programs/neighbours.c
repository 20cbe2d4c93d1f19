/* A function with a lane loop, and one without. */
#include <trowel.h>

void negate(int *y, int length) {
  tl_each(i, length) y[i] = -y[i];
}

static inline int halve(int value) { return value > 0 ? value / 2 : value; }

int neighbour(int *y, const int *x, int length) {
  int sum = 0;
  for (int i = 0; i < length; i++) sum += y[i] = halve(x[i]);
  return sum;
}
