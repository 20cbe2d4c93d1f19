// Rows of a table, picked by indices. A negative index leaves its row of the output alone.
// case small: floats=20000 range=50 M=64 N=100 p=0 q=0
// tags: exact
#include "spelling.h"

#define TAKE(Index)                                                              \
  tl_each(i, M, j, N) {                                                          \
    Index row = i, column = j, width = N;                                        \
    if (idx[row] >= 0) out[row * width + column] = a[idx[row] * width + column]; \
  }

SPELLING(branch) { TAKE(tl_index); }
SPELLING(int_index) { TAKE(int); }
SPELLING(unsigned_index) { TAKE(unsigned); }
SPELLING(size_index) { TAKE(size_t); }

SPELLING(mask) {
  tl_each(i, M, j, N) tl_store(out + i * N + j, tl_load(a + idx[i] * N + j, idx[i] >= 0), idx[i] >= 0);
}

SPELLING(continues) {
  tl_grid(i, M) {
    int picked = idx[i];
    if (picked < 0) continue;
    tl_each(j, N) out[i * N + j] = a[picked * N + j];
  }
}

static inline void copy_row(float *to, const float *from, int width) {
  tl_each(j, width) to[j] = from[j];
}

SPELLING(helper) {
  for (const int *picked = idx; picked != idx + M; picked++, out += N)
    if (!(*picked < 0)) copy_row(out, &a[*picked * N], N);
}

SEPARATE void take_arrays(int count, int width, float to[count][width], const float table[][width], const int *rows) {
  tl_each(i, count, j, width)
    if (rows[i] >= 0) to[i][j] = table[rows[i]][j];
}

SPELLING(arrays) { take_arrays(M, N, (void *)out, (const void *)a, idx); }

SEPARATE void take_fields(const Problem *problem) {
  tl_each(i, problem->rows, j, problem->columns)
    if (problem->idx[i] >= 0)
      problem->out[i * problem->columns + j] = problem->a[problem->idx[i] * problem->columns + j];
}

SPELLING(fields) { take_fields(PROBLEM); }

SPELLING(pointer_and_mask_tiles) {
  enum { ROWS = 16, WIDEST = 128 };
  tl_grid(block, tl_cdiv(M, ROWS)) {
    int rows[ROWS];
    const float *from[ROWS][WIDEST];
    bool live[ROWS][WIDEST];
    tl_each(i, ROWS) rows[i] = tl_load(idx + block * ROWS + i, block * ROWS + i < M, -1);
    tl_each(i, ROWS, j, WIDEST) from[i][j] = a + rows[i] * N + j;
    tl_each(i, ROWS, j, WIDEST) live[i][j] = rows[i] >= 0 && j < N;
    tl_each(i, ROWS, j, WIDEST) tl_store(out + (block * ROWS + i) * N + j, tl_load(from[i][j]), live[i][j]);
  }
}
