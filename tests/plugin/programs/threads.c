/* Rows run in groups, and threads cut the groups. Fails unless float sums have the same bits on any number of them. */
#include <omp.h>
#include <string.h>
#include <trowel.h>

enum { ROWS = 37, LONGEST = 1100 };

typedef void Kernel(float *out, const float *x, int m, int n);

static void into_variable(float *out, const float *x, int m, int n) {
  tl_grid(i, m) {
    float sum = 0;
    tl_each(j, n) tl_reduce_add(sum, x[i * n + j] * x[j]);
    out[i] = sum;
  }
}

static void into_memory(float *out, const float *x, int m, int n) {
  tl_grid(i, m) {
    out[i] = 0;
    tl_each(j, n) tl_reduce_add(out[i], x[i * n + j] * x[j]);
  }
}

static bool is_repeatable(Kernel *volatile kernel, const float *x, int n) {
  float sums[3][ROWS];
  for (int threads = 1; threads <= 3; threads++) {
    omp_set_num_threads(threads);
    kernel(sums[threads - 1], x, ROWS, n);
  }
  return memcmp((void *)sums[0], (void *)sums[1], sizeof *sums) == 0 &&
         memcmp((void *)sums[0], (void *)sums[2], sizeof *sums) == 0;
}

int main(void) {
  static float x[ROWS * LONGEST];
  for (int at = 0; at < ROWS * LONGEST; at++) x[at] = 1 / (float)(at % 101 + 1) - 0.1F;
  for (int n = 7; n <= LONGEST; n += n / 2)
    if (!is_repeatable(into_variable, x, n) || !is_repeatable(into_memory, x, n)) return 1;
}
