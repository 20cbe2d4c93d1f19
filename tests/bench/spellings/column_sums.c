// The sums of the columns of p stacked matrices, in a tile that two nested loops add to.
// case small: floats=40000 range=1 M=40 N=300 p=3 q=0
// tags: exact
#include "spelling.h"

enum { BLOCK = 64 };

#define EACH_ROW                          \
  for (int layer = 0; layer < p; layer++) \
    for (int row = 0; row < M; row++)

#define SUMS(Index)                                                               \
  tl_grid(block, tl_cdiv(N, BLOCK)) {                                             \
    float sums[BLOCK] = {0};                                                      \
    EACH_ROW tl_each(j, BLOCK) {                                                  \
      Index column = block * BLOCK + j, width = N;                                \
      sums[j] += tl_load(&a[(layer * M + row) * width + column], column < width); \
    }                                                                             \
    store_sums(out, sums, block *BLOCK, N);                                       \
  }

static inline void store_sums(float *out, const float sums[BLOCK], tl_index start, int width) {
  tl_each(j, BLOCK) tl_store(out + start + j, sums[j], start + j < width);
}

SPELLING(wide_index) { SUMS(tl_index); }
SPELLING(int_index) { SUMS(int); }
SPELLING(unsigned_index) { SUMS(unsigned); }
SPELLING(size_index) { SUMS(size_t); }

SPELLING(branch) {
  tl_grid(block, tl_cdiv(N, BLOCK)) {
    float sums[BLOCK] = {0};
    EACH_ROW tl_each(j, BLOCK) if (block * BLOCK + j < N) sums[j] += a[(layer * M + row) * N + block * BLOCK + j];
    store_sums(out, sums, block * BLOCK, N);
  }
}

SPELLING(bumped) {
  tl_grid(block, tl_cdiv(N, BLOCK)) {
    float sums[BLOCK] = {0};
    const float *from = a + block * BLOCK;
    EACH_ROW {
      tl_each(j, BLOCK) sums[j] += tl_load(from + j, block * BLOCK + j < N);
      from += N;
    }
    store_sums(out, sums, block * BLOCK, N);
  }
}

SPELLING(advanced_pointer_tile) {
  tl_grid(block, tl_cdiv(N, BLOCK)) {
    float sums[BLOCK] = {0};
    const float *from[BLOCK];
    bool live[BLOCK];
    tl_each(j, BLOCK) from[j] = a + block * BLOCK + j;
    tl_each(j, BLOCK) live[j] = block * BLOCK + j < N;
    EACH_ROW {
      tl_each(j, BLOCK) sums[j] += tl_load(from[j], live[j]);
      tl_each(j, BLOCK) from[j] += N;
    }
    store_sums(out, sums, block * BLOCK, N);
  }
}

SPELLING(pointers_bumped_in_use) {
  tl_grid(block, tl_cdiv(N, BLOCK)) {
    float sums[BLOCK] = {0};
    const float *from[BLOCK];
    tl_each(j, BLOCK) from[j] = a + block * BLOCK + j;
    EACH_ROW tl_each(j, BLOCK) {
      sums[j] += tl_load(from[j], block * BLOCK + j < N);
      from[j] += N;
    }
    store_sums(out, sums, block * BLOCK, N);
  }
}

SPELLING(advanced_index_tile) {
  tl_grid(block, tl_cdiv(N, BLOCK)) {
    float sums[BLOCK] = {0};
    int columns[BLOCK], at[BLOCK];
    tl_each(j, BLOCK) at[j] = columns[j] = block * BLOCK + j;
    EACH_ROW {
      tl_each(j, BLOCK) sums[j] += tl_load(a + at[j], columns[j] < N);
      tl_each(j, BLOCK) at[j] += N;
    }
    store_sums(out, sums, block * BLOCK, N);
  }
}
