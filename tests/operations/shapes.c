/* Shape operations on tiles. */
#include "expect.h"

static void creating(void) {
  int range[4], one[1];
  double halves[2][2];
  tl_arange(range, -1);
  tl_arange(one, hidden(9));
  tl_splat(halves, 0.5);
  EXPECT_ALL(int, range, -1, 0, 1, 2);
  EXPECT_ALL(int, one, 9);
  EXPECT_ALL(double, halves, 0.5, 0.5, 0.5, 0.5);
  tl_f16 ones[2];
  EXPECT_EVALUATIONS(2, tl_splat(ONCE_TILE(ones), tl_cast(tl_f16, ONCE(1))));
  EXPECT_ALL(tl_f16, ones, {0x3c00}, {0x3c00});
}

static void broadcasting(void) {
  const short row[3] = {1, 2, 3};
  short column[3][1], across[3][2], stack[2][3][2], flat[3][4];
  tl_expand_dims(column, row, -1);
  tl_broadcast(across, column);
  tl_broadcast(stack, across);
  tl_reshape(flat, stack);
  EXPECT_ALL(short, flat, 1, 1, 2, 2, 3, 3, 1, 1, 2, 2, 3, 3);

  float in[5][1][35], out[2][5][3][35];
  FILL(float, in, n);
  tl_broadcast(out, in);
  FOR(a, 2) FOR(i, 5) FOR(j, 3) FOR(k, 35) EXPECT(out[a][i][j][k] == in[i][0][k]);
}

static void transposing(void) {
  static float matrix[37][50], turned[50][37];
  FILL(float, matrix, n);
  EXPECT_EVALUATIONS(2, tl_trans(ONCE_TILE(turned), ONCE_TILE(matrix)));
  FOR(i, 37) FOR(j, 50) EXPECT(turned[j][i] == matrix[i][j]);

  int in[2][3][4][5][6], mixed[5][2][6][4][3], last[2][3][4][6][5];
  FILL(int, in, n);
  tl_trans(mixed, in, (3, 0, 4, 2, 1));
  tl_trans(last, in);
  FOR(a, 2) FOR(b, 3) FOR(c, 4) FOR(d, 5) FOR(e, 6) {
    EXPECT(mixed[d][a][e][c][b] == in[a][b][c][d][e] && last[a][b][c][e][d] == in[a][b][c][d][e]);
  }
}

static void pairing(void) {
  uint8_t a[3][70], b[3][70], pairs[3][70][2], woven[3][140], first[3][70], second[3][70];
  FILL(uint8_t, a, n);
  FILL(uint8_t, b, 255 - n);
  tl_join(pairs, a, b);
  tl_interleave(woven, a, b);
  EXPECT_EVALUATIONS(3, tl_split(ONCE_TILE(first), ONCE_TILE(second), ONCE_TILE(pairs)));
  FOR(i, 3) FOR(j, 70) EXPECT(pairs[i][j][0] == a[i][j] && pairs[i][j][1] == b[i][j]);
  EXPECT(same_bytes(woven, pairs, sizeof pairs) && same_bytes(first, a, sizeof a) && same_bytes(second, b, sizeof b));
}

static void along_an_axis(void) {
  const int square[2][2] = {{1, 2}, {3, 4}}, row[1][2] = {{5, 6}}, column[2][1] = {{7}, {8}};
  int tall[3][2], wide[2][3], flipped[2][3];
  tl_cat(tall, square, row);
  tl_cat(wide, column, square, 1);
  EXPECT_ALL(int, tall, 1, 2, 3, 4, 5, 6);
  EXPECT_ALL(int, wide, 7, 1, 2, 8, 3, 4);
  tl_flip(flipped, wide, 0);
  EXPECT_ALL(int, flipped, 8, 3, 4, 7, 1, 2);

  double in[3][5][33], back[3][5][33], middle[3][7][33], last[3][5][40];
  uint8_t rows[3][7][33];
  int64_t columns[3][5][40];
  FILL(double, in, n);
  FILL(uint8_t, rows, draw(5));
  FILL(int64_t, columns, draw(33));
  tl_flip(back, in, -1);
  tl_gather(middle, in, rows, 1);
  tl_gather(last, in, columns, 2);
  FOR(i, 3) FOR(j, 5) FOR(k, 33) EXPECT(back[i][j][k] == in[i][j][32 - k]);
  FOR(i, 3) FOR(j, 7) FOR(k, 33) EXPECT(middle[i][j][k] == in[i][rows[i][j][k]][k]);
  FOR(i, 3) FOR(j, 5) FOR(k, 40) EXPECT(last[i][j][k] == in[i][j][columns[i][j][k]]);
}

static void tiles_of_pointers(void) {
  int values[2] = {1, 2};
  int *pointers[2] = {values, values + 1}, *flipped[2];
  tl_flip(flipped, pointers, 0);
  EXPECT(*flipped[0] == 2);
}

int main(void) {
  creating();
  broadcasting();
  transposing();
  pairing();
  along_an_axis();
  tiles_of_pointers();
  return failures != 0;
}
