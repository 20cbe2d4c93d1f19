/* Shape operations, views, block pointers and descriptors. */
#include "data.h"

#include <string.h>
#include <trowel/scratch.h>

TROWEL(arange) { tl_arange(*(int(*)[R * C]) d->out.ints, d->width); }
PLAIN(arange) { EVERY d->out.ints[i][j] = (int)(d->width + i * C + j); }

TROWEL(splat) { tl_splat(OUT, d->x[0][0]); }
PLAIN(splat) { EVERY OUT[i][j] = d->x[0][0]; }

TROWEL(broadcast) { tl_broadcast(OUT, d->column); }
PLAIN(broadcast) { EVERY OUT[i][j] = d->column[i][0]; }

TROWEL(expand_dims) { tl_expand_dims(*(float(*)[R][1][C])d->out.two, d->x, 1); }
PLAIN(expand_dims) { EVERY OUT[i][j] = d->x[i][j]; }

TROWEL(reshape) { tl_reshape(OUT, d->cube); }
PLAIN(reshape) { FOR(i, R) FOR(j, C / 8) FOR(k, 8) OUT[i][j * 8 + k] = d->cube[i][j][k]; }

TROWEL(trans) { tl_trans(d->out.turned, d->x); }
PLAIN(trans) { FOR(j, C) FOR(i, R) d->out.turned[j][i] = d->x[i][j]; }

TROWEL(permute) { tl_trans(d->out.cube, d->cube, (1, 0, 2)); }
PLAIN(permute) { FOR(j, C / 8) FOR(i, R) FOR(k, 8) d->out.cube[j][i][k] = d->cube[i][j][k]; }

TROWEL(join) { tl_join(d->out.pairs, d->x, d->y); }
PLAIN(join) { EVERY d->out.pairs[i][j][0] = d->x[i][j], d->out.pairs[i][j][1] = d->y[i][j]; }

TROWEL(interleave) { tl_interleave(d->out.wide, d->x, d->y); }
PLAIN(interleave) { EVERY d->out.wide[i][2 * j] = d->x[i][j], d->out.wide[i][2 * j + 1] = d->y[i][j]; }

TROWEL(split) { tl_split(OUT, d->out.two[1], d->pairs); }
PLAIN(split) { EVERY OUT[i][j] = d->pairs[i][j][0], d->out.two[1][i][j] = d->pairs[i][j][1]; }

TROWEL(cat) { tl_cat(d->out.wide, d->x, d->y, 1); }
PLAIN(cat) { EVERY d->out.wide[i][j] = d->x[i][j], d->out.wide[i][C + j] = d->y[i][j]; }

TROWEL(flip) { tl_flip(OUT, d->x, 1); }
PLAIN(flip) { EVERY OUT[i][j] = d->x[i][C - 1 - j]; }

TROWEL(gather) { tl_gather(OUT, d->x, d->index, 1); }
PLAIN(gather) { EVERY OUT[i][j] = d->x[i][d->index[i][j]]; }

/* A block as large as the tile, that hangs over two edges of x. */
#define MATRIX(tile) tl_make_view((float *)(tile), (d->height, d->width))
#define BLOCK(tile) tl_block_ptr(float, R, C) block = tl_make_block_ptr(MATRIX(tile), (-2, 5))
#define EVERY_SHIFTED                         \
  const tl_index h = d->height, w = d->width; \
  FOR(i, R) for (tl_index j = 0, row = i - 2, column = 5; j < C; j++, column++)
#define IS_INSIDE (row >= 0 && row < h && column >= 0 && column < w)
#define X(row, column) ((float *)d->x)[(row)*w + (column)]

static inline tl_index mirror(tl_index i, tl_index n) {
  i = tl_mod(i, 2 * n);
  return i < n ? i : 2 * n - 1 - i;
}

TROWEL(block_load) {
  BLOCK(d->x);
  tl_block_load(OUT, block, -1);
}
PLAIN(block_load) { EVERY_SHIFTED OUT[i][j] = IS_INSIDE ? X(row, column) : -1; }

TROWEL(block_load_wrap) {
  BLOCK(d->x);
  tl_block_load_wrap(OUT, block);
}
PLAIN(block_load_wrap) { EVERY_SHIFTED OUT[i][j] = X(tl_mod(row, h), tl_mod(column, w)); }

TROWEL(block_load_clamp) {
  BLOCK(d->x);
  tl_block_load_clamp(OUT, block);
}
PLAIN(block_load_clamp) { EVERY_SHIFTED OUT[i][j] = X(tl_clamp(row, 0, h - 1), tl_clamp(column, 0, w - 1)); }

TROWEL(block_load_mirror) {
  BLOCK(d->x);
  tl_block_load_mirror(OUT, block);
}
PLAIN(block_load_mirror) { EVERY_SHIFTED OUT[i][j] = X(mirror(row, h), mirror(column, w)); }

TROWEL(block_store) {
  BLOCK(OUT);
  tl_block_store(block, d->x);
}
PLAIN(block_store) { EVERY_SHIFTED if (IS_INSIDE)((float *)OUT)[row * w + column] = d->x[i][j]; }

TROWEL(descriptor_load) {
  tl_descriptor(float, 1, R, C) planes = tl_make_descriptor(tl_view_expand_dims(MATRIX(d->x), 0));
  tl_descriptor_load(OUT, planes, (0, -2, 5));
}
PLAIN(descriptor_load) { EVERY_SHIFTED OUT[i][j] = IS_INSIDE ? X(row, column) : 0; }

#define ROWS(tile) tl_descriptor(float, 1, C) rows = tl_make_descriptor(MATRIX(tile))

TROWEL(row_gather) {
  ROWS(d->x);
  tl_descriptor_gather(OUT, rows, d->rows, 5);
}
PLAIN(row_gather) { EVERY_SHIFTED row = d->rows[i], OUT[i][j] = IS_INSIDE ? X(row, column) : 0; }

TROWEL(row_scatter) {
  ROWS(OUT);
  tl_descriptor_scatter(rows, d->rows, 5, d->x);
}
PLAIN(row_scatter) { EVERY_SHIFTED if (row = d->rows[i], IS_INSIDE)((float *)OUT)[row * w + column] = d->x[i][j]; }

/* Each call writes the next tile of a ring that no cache holds. */
static float (*next_in_ring(void))[C] {
  enum { TILES = (256 << 20) / sizeof(float[R][C]) };
  static float(*ring)[R][C];
  static int turn;
  if (!ring) {
    if (!(ring = (void *)tl_scratch(float[TILES][R][C]))) abort();
    memset(ring, 1, TILES * sizeof *ring);
  }
  return ring[turn++ % TILES];
}

/* Only the call that is checked reads its store back: that would undo the point of passing the cache by. */
static void show_once(Data *d, const float *stored) {
  if (OUT[0][0] == 0) OUT[0][0] = *stored;
}

TROWEL(store_streaming) {
  float(*to)[C] = next_in_ring();
  tl_store_streaming(to[0], d->x);
  show_once(d, to[0]);
}
PLAIN(store_streaming) {
  float(*to)[C] = next_in_ring();
  EVERY to[i][j] = d->x[i][j];
  show_once(d, to[0]);
}

/* The rest are against their twins. */
#define RAW                                   \
  const tl_index h = d->height, w = d->width; \
  float *out = (float *)OUT, *x = (float *)d->x

TROWEL(view_stencil) {
  tl_view(float, 2) out = MATRIX(OUT), x = MATRIX(d->x);
  tl_each(i, x.shape[0], j, x.shape[1])
    *tl_at(out, i, j) = tl_view_load(x, (i - 1, j)) + tl_view_load(x, (i, j - 1)) + tl_view_load(x, (i, j + 1));
}
TWIN(view_stencil) {
  RAW;
  tl_each(i, h, j, w)
    out[i * w + j] =
        tl_load(x + (i - 1) * w + j, i > 0) + tl_load(x + i * w + j - 1, j > 0) + tl_load(x + i * w + j + 1, j + 1 < w);
}

TROWEL(view_chain) {
  tl_view(float, 2) odd = tl_subview(tl_view_flip(MATRIX(d->x), 0), (0, 1), (d->height, d->width / 2), (1, 2));
  tl_view(float, 2) bias = tl_view_broadcast(tl_view_drop(MATRIX(d->y), 0, 3), (d->height, d->width));
  tl_view(float, 2) out = tl_view_reshape(tl_make_view((float *)OUT, (d->height * d->width)), (d->height, d->width));
  tl_each(i, odd.shape[0], j, odd.shape[1]) *tl_at(out, i, j) = *tl_at(odd, i, j) + *tl_at(bias, i, j);
}
TWIN(view_chain) {
  RAW;
  tl_each(i, h, j, w / 2) out[i * w + j] = x[(h - 1 - i) * w + 1 + 2 * j] + ((float *)d->y)[3 * w + j];
}

TROWEL(view_transpose) {
  tl_view(float, 2) x = tl_view_permute(MATRIX(d->x), (1, 0)), out = tl_make_view((float *)OUT, (d->width, d->height));
  tl_each(j, x.shape[0], i, x.shape[1]) *tl_at(out, j, i) = *tl_at(x, j, i);
}
TWIN(view_transpose) {
  RAW;
  tl_each(j, w, i, h) out[j * h + i] = x[i * w + j];
}

enum { BM = 48, BN = 64, BK = 64 };

/* These two kernels stand for those of another file: they know their operands only as parameters. */
#define APART static __attribute__((noipa, unused))
typedef tl_view(float, 2) Matrix;

APART void multiply_views(Matrix out, Matrix x, Matrix y) {
  tl_grid(p, tl_cdiv(out.shape[0], BM), q, tl_cdiv(out.shape[1], BN)) {
    tl_block_ptr(float, BM, BK) a = tl_make_block_ptr(x, (p * BM, 0));
    tl_block_ptr(float, BK, BN) b = tl_make_block_ptr(y, (0, q * BN));
    tl_block_ptr(float, BM, BN) c = tl_make_block_ptr(out, (p * BM, q * BN));
    float acc[BM][BN] = {{0}};
    for (tl_index k0 = 0; k0 < x.shape[1]; k0 += BK) {
      float left[BM][BK], right[BK][BN];
      tl_block_load(left, a);
      tl_block_load(right, b);
      tl_dot(acc, left, right);
      a = tl_advance(a, (0, BK));
      b = tl_advance(b, (BK, 0));
    }
    tl_block_store(c, acc);
  }
}

APART void multiply_pointers(float *out, const float *x, const float *y, tl_index m, tl_index n, tl_index depth) {
  tl_grid(p, tl_cdiv(m, BM), q, tl_cdiv(n, BN)) {
    tl_index m0 = p * BM, n0 = q * BN;
    float acc[BM][BN] = {{0}};
    for (tl_index k0 = 0; k0 < depth; k0 += BK) {
      float left[BM][BK], right[BK][BN];
      tl_each(i, BM, k, BK) left[i][k] = tl_load(x + (m0 + i) * depth + k0 + k, m0 + i < m && k0 + k < depth);
      tl_each(k, BK, j, BN) right[k][j] = tl_load(y + (k0 + k) * n + n0 + j, k0 + k < depth && n0 + j < n);
      tl_dot(acc, left, right);
    }
    tl_each(i, BM, j, BN) tl_store(out + (m0 + i) * n + n0 + j, acc[i][j], m0 + i < m && n0 + j < n);
  }
}

/* Up to 100 rows of x, times as many columns made of y. */
TROWEL(block_matmul) {
  const tl_index m = tl_minimum(d->height, 100), k = d->width;
  multiply_views(tl_make_view((float *)OUT, (m, m)), tl_make_view((float *)d->x, (m, k)),
                 tl_make_view((float *)d->y, (k, m)));
}
TWIN(block_matmul) {
  const tl_index m = tl_minimum(d->height, 100);
  multiply_pointers((float *)OUT, (float *)d->x, (float *)d->y, m, m, d->width);
}
