/* Reductions, scans and histograms of tiles. The values are small integers, so every order gives the same bits. */
#include "expect.h"

static void whole_tiles(void) {
  const uint8_t bytes[2][3] = {{200, 201, 202}, {203, 255, 255}};
  EXPECT(tl_sum(bytes) == 1316 && tl_max(bytes) == 255 && tl_min(bytes) == 200);
  EXPECT(tl_and_sum(bytes) == 200 && tl_or_sum(bytes[0]) == 203 && tl_xor_sum(bytes[0]) == 203);
  EXPECT(tl_argmax(bytes) == 4 && tl_argmin(bytes) == 0);
  const tl_f16 halves[3] = {{0x4000}, {0xc200}, {0x3800}};
  EXPECT(tl_product(halves) == -3 && tl_argmin(halves) == 1);
  const uint64_t huge[2] = {UINT64_MAX, UINT64_MAX};
  const int64_t least[2] = {INT64_MIN, INT64_MIN};
  EXPECT(tl_min(huge) == UINT64_MAX && tl_max(least) == INT64_MIN && tl_argmax(least) == 0);
  EXPECT_EVALUATIONS(1, EXPECT(tl_sum(ONCE_TILE(bytes)) > 0));
}

static void nans_are_skipped(void) {
  const float some[4] = {NAN, -2, NAN, -1}, none[2] = {NAN, NAN}, lowest[3] = {NAN, -INFINITY, -INFINITY};
  EXPECT(tl_max(some) == -1 && tl_min(some) == -2 && tl_argmax(some) == 3 && tl_argmin(some) == 1);
  EXPECT(tl_max(none) == -INFINITY && tl_argmax(none) == 0 && tl_argmax(lowest) == 1);

  static float wide[3][1100];
  static short at[1100];
  wide[0][5] = wide[0][1090] = wide[0][7] = wide[1][7] = wide[2][7] = NAN;
  wide[1][5] = wide[2][5] = wide[1][1090] = wide[2][1090] = INFINITY;
  wide[2][1099] = -1;
  tl_argmin(at, wide, 0);
  FOR(j, 1100) EXPECT(at[j] == (j == 5 || j == 1090 ? 1 : j == 1099 ? 2 : 0));
}

enum { A = 3, B = 19, C = 70 };
static float cube[A][B][C];

static void along_axes(void) {
  double sums[B][C];
  float tops[A][1][C], rows[A][B], line;
  int at[A][C], first[A][B][1];
  tl_sum(sums, cube, 0);
  tl_max(tops, cube, 1);
  tl_sum(rows, cube, -1);
  tl_sum(line, cube[1][2], 0);
  tl_argmax(at, cube, 1);
  tl_argmin(first, cube, 2);
  EXPECT(line == rows[1][2]);
  FOR(j, B) FOR(k, C) EXPECT(sums[j][k] == cube[0][j][k] + cube[1][j][k] + cube[2][j][k]);
  FOR(i, A) FOR(k, C) {
    int best = 0;
    FOR(j, B) best = cube[i][j][k] > cube[i][best][k] ? j : best;
    EXPECT(at[i][k] == best && tops[i][0][k] == cube[i][best][k]);
  }
  FOR(i, A) FOR(j, B) {
    int best = 0;
    FOR(k, C) {
      rows[i][j] -= cube[i][j][k];
      best = cube[i][j][k] < cube[i][j][best] ? k : best;
    }
    EXPECT(rows[i][j] == 0 && first[i][j][0] == best);
  }
}

static void scans(void) {
  const int8_t in[2][3] = {{100, 100, 3}, {-4, 5, 6}};
  int out[2][3];
  tl_cumsum(out, in);
  EXPECT_ALL(int, out, 100, 200, 203, 199, 204, 210);
  tl_cumprod(out, in, 0, tl_reverse);
  EXPECT_ALL(int, out, -400, 500, 18, -4, 5, 6);
  tl_cummax(out, out, 1);
  EXPECT_ALL(int, out, -400, 500, 500, -4, 5, 6);
  tl_cummin(out, in, 1, tl_reverse);
  EXPECT_ALL(int, out, 3, 3, 3, -4, 5, 6);

  static float back[A][B][C], down[A][B][C];
  tl_cumsum(back, cube, 2, tl_reverse);
  tl_cumsum(down, cube, 1);
  FOR(i, A) FOR(j, B) FOR(k, C) {
    EXPECT(back[i][j][k] == cube[i][j][k] + (k + 1 < C ? back[i][j][k + 1] : 0));
    EXPECT(down[i][j][k] == cube[i][j][k] + (j > 0 ? down[i][j - 1][k] : 0));
  }
}

tl_inline void welford(float *mean, float *squares, float *weight, float next_mean, float next_squares,
                       float next_weight) {
  float delta = next_mean - *mean, share = next_weight / (*weight + next_weight);
  *mean += delta * share;
  *squares += next_squares + delta * delta * *weight * share;
  *weight += next_weight;
}

tl_inline void add(int *sum, int next) { *sum += next; }

static void combiners_reduce(void) {
  float mean[A][B], squares[A][B], weight[A][B];
  EXPECT_EVALUATIONS(3, tl_reduce((ONCE_TILE(mean), squares, weight), (ONCE_TILE(cube), 0, ONCE(1)), 2, welford));
  FOR(i, A) FOR(j, B) {
    double sum = 0, spread = 0;
    FOR(k, C) sum += cube[i][j][k];
    FOR(k, C) spread += pow(cube[i][j][k] - sum / C, 2);
    EXPECT(weight[i][j] == C && fabs(mean[i][j] - sum / C) < 1e-4 && fabs(squares[i][j] / spread - 1) < 1e-5);
  }

  int across[A][C], wanted[A][C], total;
  tl_reduce((across), (cube), 1, add);
  tl_sum(wanted, cube, 1);
  EXPECT(same_bytes(across, wanted, sizeof wanted));
#define EXPECT_TOTAL(length)                    \
  do {                                          \
    short line[length];                         \
    tl_arange(line, 1);                         \
    tl_reduce((total), (line), 0, add);         \
    EXPECT(total == length * (length + 1) / 2); \
  } while (0)
  EXPECT_TOTAL(1);
  EXPECT_TOTAL(13);
  EXPECT_TOTAL(333);
}

/* x -> scale * x + shift, then the next such map. It does not commute, and in integers it is exact. */
tl_inline void compose(uint32_t *scale, uint32_t *shift, uint32_t next_scale, uint32_t next_shift) {
  *scale *= next_scale;
  *shift = *shift * next_scale + next_shift;
}

static void combiners_scan(tl_direction direction) {
  enum { N = 1029 };
  uint32_t scale[3][N], shift[3][N], product[3][N], state[3][N];
  FILL(uint32_t, scale, 2 * draw(1000) + 1);
  FILL(uint32_t, shift, draw(1000));
  memcpy(state, shift, sizeof state);
  tl_associative_scan((product, state), (scale, state), 1, compose, direction);
  FOR(i, 3) {
    uint32_t x = 0;
    FOR(step, N) {
      int k = direction == tl_reverse ? N - 1 - step : step;
      x = scale[i][k] * x + shift[i][k];
      EXPECT(state[i][k] == x);
    }
  }
  tl_associative_scan((product, state), (scale, 1), 0, compose);
  FOR(k, N) EXPECT(state[2][k] == (scale[1][k] + 1) * scale[2][k] + 1);
}

static void histograms(void) {
  int8_t values[5][41];
  bool mask[5][41];
  int few[3], many[300], masked[4], masked_many[40];
  FILL(int8_t, values, n % 9 ? draw(8) - 2 : -100);
  FILL(bool, mask, draw(2));
  tl_histogram(few, values);
  tl_histogram(many, values);
  tl_histogram(masked, values, mask);
  tl_histogram(masked_many, values, mask);
  FOR(bin, 300) {
    int all = 0, chosen = 0;
    FOR(i, 5) FOR(j, 41) {
      all += values[i][j] == bin;
      chosen += values[i][j] == bin && mask[i][j];
    }
    EXPECT(many[bin] == all && (bin >= 3 || few[bin] == all));
    EXPECT((bin >= 4 || masked[bin] == chosen) && (bin >= 40 || masked_many[bin] == chosen));
  }
}

int main(void) {
  FILL(float, cube, draw(41) - 20);
  whole_tiles();
  nans_are_skipped();
  along_axes();
  scans();
  combiners_reduce();
  combiners_scan(tl_forward);
  combiners_scan(tl_reverse);
  histograms();
  return failures != 0;
}
