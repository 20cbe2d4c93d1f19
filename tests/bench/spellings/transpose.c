// A transpose in masked tiles.
// case small: floats=40000 range=1 M=150 N=210 p=0 q=0
// tags: exact
#include "spelling.h"

enum { SIDE = 64 };

#define EACH_TILE tl_grid(down, tl_cdiv(M, SIDE), across, tl_cdiv(N, SIDE))

/* `move` transposes the element at (row, column), if there is one. */
#define TRANSPOSE(Index, move)                                                      \
  EACH_TILE tl_each(i, SIDE, j, SIDE) {                                             \
    Index row = down * SIDE + i, column = across * SIDE + j, height = M, width = N; \
    move;                                                                           \
  }

#define IS_INSIDE (row < height && column < width)
#define MOVE out[column * height + row] = a[row * width + column]

static inline void move(float *out, const float *a, int height, int width, int row, int column) {
  if (IS_INSIDE) MOVE;
}

SPELLING(branch) { TRANSPOSE(tl_index, if (IS_INSIDE) MOVE); }
SPELLING(int_index) { TRANSPOSE(int, if (IS_INSIDE) MOVE); }
SPELLING(unsigned_index) { TRANSPOSE(unsigned, if (IS_INSIDE) MOVE); }
SPELLING(size_index) { TRANSPOSE(size_t, if (IS_INSIDE) MOVE); }
SPELLING(continues) { TRANSPOSE(tl_index, if (row >= height || column >= width) continue; MOVE); }
SPELLING(helper) { TRANSPOSE(int, move(out, a, height, width, row, column)); }

SPELLING(mask) {
  TRANSPOSE(tl_index, tl_store(out + column * height + row, tl_load(a + row * width + column, IS_INSIDE), IS_INSIDE));
}

SPELLING(axes_swapped) { EACH_TILE tl_each(j, SIDE, i, SIDE) move(out, a, M, N, down * SIDE + i, across * SIDE + j); }

SEPARATE void transpose_arrays(int M, int N, float to[N][M], const float from[M][N]) {
  TRANSPOSE(int, if (IS_INSIDE) to[column][row] = from[row][column]);
}

SPELLING(arrays) { transpose_arrays(M, N, (void *)out, (const void *)a); }

SPELLING(through_a_tile) {
  EACH_TILE {
    float tile[SIDE][SIDE];
    tl_index top = down * SIDE, first = across * SIDE;
    tl_each(i, SIDE, j, SIDE) tile[i][j] = tl_load(a + (top + i) * N + first + j, top + i < M && first + j < N);
    tl_each(j, SIDE, i, SIDE) tl_store(out + (first + j) * M + top + i, tile[i][j], top + i < M && first + j < N);
  }
}
