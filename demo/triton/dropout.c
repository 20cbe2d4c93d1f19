/* Dropout that stores no mask: a seed gives it again, whatever the block size or the number of threads. */
#include "compare.h"

enum { BLOCK = 1024 };

static void dropout(float *out, const float *x, tl_index n, float probability, uint64_t seed) {
  tl_grid(program, tl_cdiv(n, BLOCK)) {
    tl_each_range(i, program * BLOCK, tl_minimum((program + 1) * BLOCK, n)) {
      float kept = x[i] / (1 - probability);
      out[i] = tl_rand(seed, i) > probability ? kept : 0;
    }
  }
}

int main(void) {
  enum { N = 50001, SEED = 123 };
  static float x[N], out[N];
  randomise(x, N, 1);
  dropout(out, x, N, 0.25F, SEED);
  double dropped = 0;
  for (int i = 0; i < N; i++) {
    compare(out[i], tl_rand(SEED, i) > 0.25F ? x[i] / 0.75F : 0);
    dropped += out[i] == 0;
  }
  compare(round(50 * dropped / N - 12.5), 0);
  return conclude("dropout", 0);
}
