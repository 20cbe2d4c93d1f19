// Each row of a lower triangle times a vector.
// case small: floats=70000 range=1 M=250 N=250 p=0 q=0
#include "spelling.h"

/* `term` adds the product at (row, column) to `sum`, if that is in the triangle. */
#define SUMS(Index, term)        \
  tl_grid(i, M) {                \
    float sum = 0;               \
    tl_each(j, N) {              \
      Index row = i, column = j; \
      term;                      \
    }                            \
    out[i] = sum;                \
  }

#define ADD_PRODUCT tl_reduce_add(sum, a[row * N + column] * b[column])

static inline float product(const float *matrix, const float *vector, int width, int row, int column) {
  return column > row ? 0 : matrix[row * width + column] * vector[column];
}

SPELLING(branch) { SUMS(tl_index, if (column <= row) ADD_PRODUCT); }
SPELLING(negated) { SUMS(tl_index, if (!(column > row)) ADD_PRODUCT); }
SPELLING(int_index) { SUMS(int, if (column <= row) ADD_PRODUCT); }
SPELLING(unsigned_index) { SUMS(unsigned, if (column <= row) ADD_PRODUCT); }
SPELLING(size_index) { SUMS(size_t, if (column <= row) ADD_PRODUCT); }
SPELLING(continues) { SUMS(int, if (column > row) continue; ADD_PRODUCT); }
SPELLING(breaks) { SUMS(int, if (column > row) break; ADD_PRODUCT); }
SPELLING(helper) { SUMS(int, tl_reduce_add(sum, product(a, b, N, row, column))); }

SPELLING(mask) {
  SUMS(tl_index, tl_reduce_add(sum, tl_load(a + row * N + column, column <= row) * tl_load(b + column, column <= row)));
}

SPELLING(short_extent) {
  tl_grid(i, M) {
    float sum = 0;
    tl_each(j, i + 1) tl_reduce_add(sum, a[i * N + j] * b[j]);
    out[i] = sum;
  }
}

SPELLING(sum_in_memory) {
  tl_grid(i, M) {
    out[i] = 0;
    tl_each(j, N)
      if (j <= i) tl_reduce_add(out[i], a[i * N + j] * b[j]);
  }
}

SPELLING(bumped) {
  for (int row = 0; row < M; row++, a += N) {
    const float *left = a, *right = b;
    float sum = 0;
    tl_each(j, row + 1) tl_reduce_add(sum, *left++ * *right++);
    *out++ = sum;
  }
}

SEPARATE void sum_fields(const Problem *problem) {
  tl_grid(i, problem->rows) {
    float sum = 0;
    tl_each(j, problem->columns)
      if (j <= i) tl_reduce_add(sum, problem->a[i * problem->columns + j] * problem->b[j]);
    problem->out[i] = sum;
  }
}

SPELLING(fields) { sum_fields(PROBLEM); }
