// A weighted 3 by 3 window over an image that is zero outside.
// case small: floats=6000 range=1 M=16 N=333 p=0 q=0
#include "spelling.h"

/* `tap` adds the pixel at (row, column) to `sum`, if there is one. */
#define BLUR(Index, tap)                          \
  tl_each(i, M, j, N) {                           \
    float sum = 0;                                \
    for (int down = -1; down <= 1; down++)        \
      for (int right = -1; right <= 1; right++) { \
        Index row = i + down, column = j + right; \
        float weight = b[3 * down + right + 4];   \
        tap;                                      \
      }                                           \
    out[i * N + j] = sum;                         \
  }

#define IS_INSIDE (row >= 0 && row < M && column >= 0 && column < N)
#define IS_OUTSIDE (row < 0 || row >= M || column < 0 || column >= N)
#define IS_INSIDE_AS(Index) ((Index)row < (Index)M && (Index)column < (Index)N)

static inline float pixel(const float *image, int height, int width, int row, int column) {
  if (row < 0 || row >= height) return 0;
  if (column < 0 || column >= width) return 0;
  return image[row * width + column];
}

SPELLING(mask) { BLUR(tl_index, sum += weight * tl_load(a + row * N + column, IS_INSIDE)); }
SPELLING(int_index) { BLUR(int, sum += weight * tl_load(&a[row * N + column], IS_INSIDE)); }
SPELLING(negated) { BLUR(tl_index, sum += weight * (!IS_OUTSIDE ? a[row * N + column] : 0)); }
SPELLING(branch) { BLUR(tl_index, if (IS_INSIDE) sum += weight * a[row * N + column]); }
SPELLING(continues) { BLUR(int, if (IS_OUTSIDE) continue; sum += weight * a[row * N + column]); }
SPELLING(unsigned_window) { BLUR(int, sum += weight * tl_load(a + row * N + column, IS_INSIDE_AS(unsigned))); }
SPELLING(unsigned_index) { BLUR(unsigned, sum += weight * tl_load(&a[row * N + column], IS_INSIDE_AS(unsigned))); }
SPELLING(size_index) { BLUR(size_t, sum += weight * tl_load(&a[row * N + column], IS_INSIDE_AS(size_t))); }
SPELLING(helper) { BLUR(int, sum += weight * pixel(a, M, N, row, column)); }

SEPARATE void blur_array(int M, int N, float *out, const float image[M][N], const float *b) {
  BLUR(int, sum += weight * tl_load(&image[row][column], IS_INSIDE));
}

SPELLING(arrays) { blur_array(M, N, out, (const void *)a, b); }

SEPARATE void blur_fields(const Problem *problem) {
  tl_each(i, problem->rows, j, problem->columns) {
    float sum = 0;
    for (int down = -1; down <= 1; down++)
      for (int right = -1; right <= 1; right++)
        sum +=
            problem->b[3 * down + right + 4] * pixel(problem->a, problem->rows, problem->columns, i + down, j + right);
    problem->out[i * problem->columns + j] = sum;
  }
}

SPELLING(fields) { blur_fields(PROBLEM); }

SPELLING(window_of_lanes) {
  tl_each(i, M, j, N) {
    float sum = 0;
    tl_each(down, 3, right, 3) {
      tl_index row = i + down - 1, column = j + right - 1;
      tl_reduce_add(sum, b[3 * down + right] * tl_load(a + row * N + column, IS_INSIDE));
    }
    out[i * N + j] = sum;
  }
}
