// A product of an M by p and a p by N matrix, in masked tiles.
// case small: floats=40000 range=1 M=130 N=150 p=170 q=0
#include "spelling.h"

enum { ROWS = 48, COLUMNS = 64, DEPTH = 64 };

#define EACH_TILE tl_grid(down, tl_cdiv(M, ROWS), across, tl_cdiv(N, COLUMNS))
#define DECLARE_TILES float sums[ROWS][COLUMNS] = {0}, left[ROWS][DEPTH], right[DEPTH][COLUMNS]

static inline void store_sums(float *out, float sums[ROWS][COLUMNS], tl_index top, tl_index first, int M, int N) {
  tl_each(i, ROWS, j, COLUMNS) tl_store(out + (top + i) * N + first + j, sums[i][j], top + i < M && first + j < N);
}

/* `element(matrix, height, width, row, column)` is zero outside the matrix. */
#define MATMUL(Index, element)                                                                                  \
  EACH_TILE {                                                                                                   \
    DECLARE_TILES;                                                                                              \
    Index top = down * ROWS, first = across * COLUMNS, height = M, width = N, depth = p;                        \
    for (Index start = 0; start < depth; start += DEPTH) {                                                      \
      tl_each(i, ROWS, k, DEPTH) left[i][k] = element(a, height, depth, top + (Index)i, start + (Index)k);      \
      tl_each(k, DEPTH, j, COLUMNS) right[k][j] = element(b, depth, width, start + (Index)k, first + (Index)j); \
      tl_dot(sums, left, right);                                                                                \
    }                                                                                                           \
    store_sums(out, sums, top, first, M, N);                                                                    \
  }

#define MASKED(matrix, height, width, row, column) \
  tl_load((matrix) + (row) * (width) + (column), (row) < (height) && (column) < (width))
#define NEGATED(matrix, height, width, row, column) \
  ((row) >= (height) || (column) >= (width) ? 0 : (matrix)[(row) * (width) + (column)])

static inline float padded(const float *matrix, int height, int width, int row, int column) {
  if (row >= height || column >= width) return 0;
  return matrix[row * width + column];
}

SPELLING(mask) { MATMUL(tl_index, MASKED); }
SPELLING(negated) { MATMUL(tl_index, NEGATED); }
SPELLING(int_index) { MATMUL(int, MASKED); }
SPELLING(unsigned_index) { MATMUL(unsigned, NEGATED); }
SPELLING(size_index) { MATMUL(size_t, MASKED); }
SPELLING(helper) { MATMUL(int, padded); }

SPELLING(zeroed_then_copied) {
  EACH_TILE {
    float sums[ROWS][COLUMNS] = {0};
    tl_index top = down * ROWS, first = across * COLUMNS;
    for (tl_index start = 0; start < p; start += DEPTH) {
      float left[ROWS][DEPTH] = {0}, right[DEPTH][COLUMNS] = {0};
      tl_each(i, ROWS, k, DEPTH)
        if (top + i < M && start + k < p) left[i][k] = a[(top + i) * p + start + k];
      tl_each(k, DEPTH, j, COLUMNS)
        if (start + k < p && first + j < N) right[k][j] = b[(start + k) * N + first + j];
      tl_dot(sums, left, right);
    }
    store_sums(out, sums, top, first, M, N);
  }
}

SPELLING(advanced_pointer_tiles) {
  EACH_TILE {
    DECLARE_TILES;
    const float *lefts[ROWS][DEPTH], *rights[DEPTH][COLUMNS];
    tl_index top = down * ROWS, first = across * COLUMNS;
    tl_each(i, ROWS, k, DEPTH) lefts[i][k] = a + (top + i) * p + k;
    tl_each(k, DEPTH, j, COLUMNS) rights[k][j] = b + k * N + first + j;
    for (int step = 0; step < tl_cdiv(p, DEPTH); step++) {
      tl_each(i, ROWS, k, DEPTH) left[i][k] = tl_load(lefts[i][k], top + i < M && k < p - step * DEPTH);
      tl_each(k, DEPTH, j, COLUMNS) right[k][j] = tl_load(rights[k][j], k < p - step * DEPTH && first + j < N);
      tl_dot(sums, left, right);
      tl_each(i, ROWS, k, DEPTH) lefts[i][k] += DEPTH;
      tl_each(k, DEPTH, j, COLUMNS) rights[k][j] += DEPTH * N;
    }
    store_sums(out, sums, top, first, M, N);
  }
}

SPELLING(index_and_mask_tiles) {
  EACH_TILE {
    DECLARE_TILES;
    int rows[ROWS], columns[COLUMNS], depths[DEPTH];
    bool has_left[ROWS][DEPTH], has_right[DEPTH][COLUMNS];
    tl_each(i, ROWS) rows[i] = down * ROWS + i;
    tl_each(j, COLUMNS) columns[j] = across * COLUMNS + j;
    tl_each(k, DEPTH) depths[k] = k;
    for (int start = 0; start < p; start += DEPTH) {
      tl_each(i, ROWS, k, DEPTH) has_left[i][k] = rows[i] < M && depths[k] < p;
      tl_each(k, DEPTH, j, COLUMNS) has_right[k][j] = depths[k] < p && columns[j] < N;
      tl_each(i, ROWS, k, DEPTH) left[i][k] = tl_load(a + rows[i] * p + depths[k], has_left[i][k]);
      tl_each(k, DEPTH, j, COLUMNS) right[k][j] = tl_load(b + depths[k] * N + columns[j], has_right[k][j]);
      tl_dot(sums, left, right);
      tl_each(k, DEPTH) depths[k] += DEPTH;
    }
    store_sums(out, sums, down * ROWS, across * COLUMNS, M, N);
  }
}
