/* Block pointers and descriptors. */
#include "expect.h"

enum { ROWS = 7, COLUMNS = 21, HEIGHT = 4, WIDTH = 37 };
static float memory[ROWS * COLUMNS];

typedef tl_view(float, 2) Matrix;
typedef tl_block_ptr(float, HEIGHT, WIDTH) Block;

static float element(Matrix m, int i, int j, float other) {
  return i >= 0 && i < m.shape[0] && j >= 0 && j < m.shape[1] ? m.base[i * m.stride[0] + j * m.stride[1]] : other;
}

static int wrapped(int i, tl_index n) { return (int)((i + 100 * n) % n); }
static int clamped(int i, tl_index n) { return i < 0 ? 0 : i < n ? i : (int)n - 1; }
static int mirrored(int i, tl_index n) {
  return i < 0 ? mirrored(-1 - i, n) : i < n ? i : mirrored(2 * (int)n - 1 - i, n);
}

static void loads_at(Matrix m, int top, int left) {
  float zero[HEIGHT][WIDTH], other[HEIGHT][WIDTH], wrap[HEIGHT][WIDTH], clamp[HEIGHT][WIDTH], mirror[HEIGHT][WIDTH];
  Block block = tl_make_block_ptr(m, (top - 2, 5));
  block = tl_advance(block, (2, left - 5));
  tl_block_load(zero, block);
  tl_block_load(other, block, -1);
  tl_block_load_wrap(wrap, block);
  tl_block_load_clamp(clamp, block);
  tl_block_load_mirror(mirror, block);
  FOR(i, HEIGHT) FOR(j, WIDTH) {
    EXPECT(zero[i][j] == element(m, top + i, left + j, 0) && other[i][j] == element(m, top + i, left + j, -1));
#define EXTENDED(map) (m.shape[1] ? element(m, map(top + i, m.shape[0]), map(left + j, m.shape[1]), -1) : 0)
    EXPECT(wrap[i][j] == EXTENDED(wrapped));
    EXPECT(clamp[i][j] == EXTENDED(clamped));
    EXPECT(mirror[i][j] == EXTENDED(mirrored));
  }
}

static void stores_at(int top, int left) {
  float frame[ROWS + 2][COLUMNS + 2] = {{0}}, tile[HEIGHT][WIDTH];
  FILL(float, tile, n + 1);
  Block block = tl_make_block_ptr(tl_subview(tl_view_of(frame), (1, 1), (ROWS, COLUMNS)), (top, left));
  tl_block_store(block, tile);
  tl_block_atomic(tl_atomic_add, block, tile);
  FOR(i, ROWS + 2) FOR(j, COLUMNS + 2) {
    bool is_inside = i > 0 && i <= ROWS && j > 0 && j <= COLUMNS;
    EXPECT(frame[i][j] == (is_inside ? 2 * element(tl_view_of(tile), i - 1 - top, j - 1 - left, 0) : 0));
  }
}

static void every_edge(void) {
  for (int top = -9; top < 10; top += 2)
    for (int left = -45; left < 30; left += 4) {
      loads_at(tl_make_view(memory, (ROWS, COLUMNS)), top, left);
      loads_at(tl_make_ordered_view(memory, (ROWS, COLUMNS), (0, 1)), top, left);
      loads_at(tl_make_view(memory + 100, (2, 50), (7, -2)), top, left);
      loads_at(tl_make_view(memory, (3, 0)), top, left);
      stores_at(top, left);
    }
}

/* A block that fits its view, and the blocks one step from it. */
static void interior(void) {
  static float wide[HEIGHT + 1][WIDTH + 1];
  float tile[HEIGHT][WIDTH];
  FILL(float, tile, -n);
  for (int top = -1; top <= 2; top++)
    for (int left = -1; left <= 2; left++) {
      FILL(float, wide, n);
      loads_at(tl_view_of(wide), top, left);
      Block block = tl_make_block_ptr(tl_view_of(wide), (top, left));
      tl_block_store(block, tile);
      FOR(i, HEIGHT + 1) FOR(j, WIDTH + 1) {
        EXPECT(wide[i][j] == element(tl_view_of(tile), i - top, j - left, (float)(i * (WIDTH + 1) + j)));
      }
    }
}

static void descriptors(void) {
  tl_descriptor(const float, 1, 1, 3) lines = tl_make_descriptor(tl_make_view((const float *)memory, (2, 3, 4)));
  float line[3], plane[1][3];
  tl_descriptor_load(line, lines, (1, 2, 2));
  EXPECT_ALL(float, line, 22, 23, 0);
  tl_descriptor_load(plane, lines, (0, 1, -1), NAN);
  EXPECT(isnan(plane[0][0]) && plane[0][1] == 4);

  tl_bf16 small[3] = {{1}, {2}, {3}}, pair[2];
  tl_descriptor(tl_bf16, 2) pairs = tl_make_descriptor(tl_view_of(small));
  tl_descriptor_load(pair, pairs, (2));
  EXPECT_EVALUATIONS(3, tl_descriptor_store(ONCE(pairs), (ONCE(0)), ONCE_TILE(pair)));
  EXPECT_ALL(tl_bf16, small, {3}, {0}, {3});
}

static void rows(void) {
  int table[3][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}, tile[4][2];
  const int8_t which[4] = {2, -1, 0, 3}, where[4] = {1, 1, 5, 0};
  tl_descriptor(int, 1, 2) descriptor = tl_make_descriptor(tl_view_of(table));
  tl_descriptor_gather(tile, descriptor, which, 2);
  EXPECT_ALL(int, tile, 9, 0, 0, 0, 3, 0, 0, 0);
  FILL(int, tile, -n);
  EXPECT_EVALUATIONS(4, tl_descriptor_scatter(ONCE(descriptor), ONCE_TILE(where), ONCE(-1), ONCE_TILE(tile)));
  EXPECT_ALL(int, table, -7, 2, 3, -3, 5, 6, 7, 8, 9);
}

int main(void) {
  FILL(float, memory, n);
  every_edge();
  interior();
  descriptors();
  rows();
  return failures != 0;
}
