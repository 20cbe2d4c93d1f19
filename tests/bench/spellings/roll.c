// An image shifted on a torus.
// case small: floats=6000 range=1 M=16 N=333 p=5 q=101
// tags: exact
#include "spelling.h"

#define ROLL(Index)                                                                          \
  tl_each(i, M, j, N) {                                                                      \
    Index row = i, column = j, height = M, width = N, down = p, right = q;                   \
    out[row * width + column] = a[(row + down) % height * width + (column + right) % width]; \
  }

SPELLING(wide_index) { ROLL(tl_index); }
SPELLING(int_index) { ROLL(int); }
SPELLING(unsigned_index) { ROLL(unsigned); }
SPELLING(size_index) { ROLL(size_t); }

SPELLING(pointers) {
  tl_grid(i, M)
    tl_each(j, N) tl_store(out + i * N + j, tl_load(a + (i + p) % M * N + (j + q) % N));
}

SPELLING(floor_modulo) {
  tl_each(i, M, j, N) tl_store(&out[i * N + j], tl_load(&a[tl_mod(i + p, M) * N + tl_mod(j + q, N)]));
}

static inline int wrapped(int at, int length) { return (at % length + length) % length; }

SPELLING(helper) {
  tl_each(i, M, j, N) out[i * N + j] = a[wrapped(i + p, M) * N + wrapped(j + q, N)];
}

SPELLING(subtracts) {
  tl_each(i, M, j, N) {
    tl_index row = i + p, column = j + q;
    if (row >= M) row -= M;
    if (column >= N) column -= N;
    out[i * N + j] = a[row * N + column];
  }
}

SPELLING(wrapped_store) {
  tl_each(i, M, j, N) out[(i + M - p) % M * N + (j + N - q) % N] = a[i * N + j];
}

SPELLING(bumped) {
  for (int i = 0; i < M; i++) {
    const float *row = a + (i + p) % M * N;
    tl_each(j, N) *out++ = row[(j + q) % N];
  }
}

SEPARATE void roll_arrays(int height, int width, float to[height][width], const float from[height][width], int down,
                          int right) {
  tl_each(i, height, j, width) to[i][j] = from[(i + down) % height][(j + right) % width];
}

SPELLING(arrays) { roll_arrays(M, N, (void *)out, (const void *)a, p, q); }

SEPARATE void roll_fields(const Problem *problem) {
  tl_each(i, problem->rows, j, problem->columns) {
    tl_index row = (i + problem->p) % problem->rows, column = (j + problem->q) % problem->columns;
    problem->out[i * problem->columns + j] = problem->a[row * problem->columns + column];
  }
}

SPELLING(fields) { roll_fields(PROBLEM); }

SPELLING(flat_index) {
  tl_each(at, M * N) out[at] = a[(at / N + p) % M * N + (at % N + q) % N];
}

SPELLING(index_tile) {
  enum { WIDEST = 512 };
  int columns[WIDEST];
  tl_each(j, WIDEST) columns[j] = (j + q) % N;
  tl_each(i, M, j, WIDEST) tl_store(out + i * N + j, a[(i + p) % M * N + columns[j]], j < N);
}
