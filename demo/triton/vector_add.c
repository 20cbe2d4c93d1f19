/* out = x + y. A grid of programs, each with a block of lanes and a mask for the end. */
#include "compare.h"

enum { BLOCK = 1024 };

static void add(float *out, const float *x, const float *y, tl_index n) {
  tl_grid(program, tl_cdiv(n, BLOCK)) {
    tl_each(i, BLOCK) {
      tl_index offset = program * BLOCK + i;
      bool mask = offset < n;
      tl_store(out + offset, tl_load(x + offset, mask) + tl_load(y + offset, mask), mask);
    }
  }
}

int main(void) {
  enum { N = 98765 };
  static float x[N], y[N], out[N];
  randomise(x, N, 1);
  randomise(y, N, 2);
  add(out, x, y, N);
  for (int i = 0; i < N; i++) compare(out[i], x[i] + y[i]);
  return conclude("vector add", 0);
}
