// A sum of two vectors, in blocks with a masked tail.
// case small: floats=4000 range=1 M=1 N=3531 p=0 q=0
// tags: exact
#include "spelling.h"

enum { BLOCK = 256 };

SPELLING(mask) {
  tl_grid(block, tl_cdiv(N, BLOCK))
    tl_each(i, BLOCK) {
      tl_index at = block * BLOCK + i;
      tl_store(out + at, tl_load(a + at, at < N) + tl_load(b + at, at < N), at < N);
    }
}

#define BRANCH(Index, test)              \
  tl_grid(block, tl_cdiv(N, BLOCK))      \
    tl_each(i, BLOCK) {                  \
      Index at = block * BLOCK + i;      \
      if (test) out[at] = a[at] + b[at]; \
    }

SPELLING(branch) { BRANCH(tl_index, at < N); }
SPELLING(negated) { BRANCH(tl_index, !(at >= N)); }
SPELLING(int_index) { BRANCH(int, at < N); }
SPELLING(unsigned_index) { BRANCH(unsigned, at < (unsigned)N); }
SPELLING(size_index) { BRANCH(size_t, at < (size_t)N); }

SPELLING(subscripts) {
  tl_grid(block, tl_cdiv(N, BLOCK))
    tl_each(i, BLOCK) {
      int at = (int)block * BLOCK + (int)i;
      bool is_live = N > at;
      float left = tl_load(&a[at], is_live), right = is_live ? b[at] : 0;
      tl_store(&out[at], left + right, is_live);
    }
}

SPELLING(continues) {
  tl_grid(block, tl_cdiv(N, BLOCK))
    tl_each(i, BLOCK) {
      tl_index at = block * BLOCK + i;
      if (at >= N) continue;
      out[at] = a[at] + b[at];
    }
}

SPELLING(breaks) {
  tl_grid(block, tl_cdiv(N, BLOCK))
    tl_each(i, BLOCK) {
      tl_index at = block * BLOCK + i;
      if (at >= N) break;
      out[at] = a[at] + b[at];
    }
}

static inline void add_one(float *out, const float *a, const float *b, int at, int length) {
  if (at >= length) return;
  out[at] = a[at] + b[at];
}

SPELLING(helper) {
  tl_grid(block, tl_cdiv(N, BLOCK))
    tl_each(i, BLOCK) add_one(out, a, b, block * BLOCK + i, N);
}

SPELLING(short_extent) {
  tl_grid(block, tl_cdiv(N, BLOCK)) {
    tl_index start = block * BLOCK;
    tl_each(i, tl_minimum(BLOCK, N - start)) out[start + i] = a[start + i] + b[start + i];
  }
}

SPELLING(bumped_by_block) {
  for (int left = N; left > 0; left -= BLOCK, out += BLOCK, a += BLOCK, b += BLOCK)
    tl_each(i, BLOCK) tl_store(out + i, a[i] + b[i], i < left);
}

SPELLING(bumped_by_lane) {
  tl_each(i, N) *out++ = *a++ + *b++;
}

SEPARATE void add_fields(const Problem *problem) {
  tl_grid(block, tl_cdiv(problem->columns, BLOCK))
    tl_each(i, BLOCK) {
      tl_index at = block * BLOCK + i;
      if (at < problem->columns) problem->out[at] = problem->a[at] + problem->b[at];
    }
}

SPELLING(fields) { add_fields(PROBLEM); }

SPELLING(index_and_mask_tiles) {
  tl_grid(block, tl_cdiv(N, BLOCK)) {
    int at[BLOCK];
    bool live[BLOCK];
    tl_each(i, BLOCK) at[i] = block * BLOCK + i;
    tl_each(i, BLOCK) live[i] = at[i] < N;
    tl_each(i, BLOCK) tl_store(out + at[i], tl_load(a + at[i], live[i]) + tl_load(b + at[i], live[i]), live[i]);
  }
}

SPELLING(advanced_index_tile) {
  tl_index at[BLOCK];
  tl_each(i, BLOCK) at[i] = i;
  for (int block = 0; block < tl_cdiv(N, BLOCK); block++) {
    tl_each(i, BLOCK) tl_store(out + at[i], a[at[i]] + b[at[i]], at[i] < N);
    tl_each(i, BLOCK) at[i] += BLOCK;
  }
}
