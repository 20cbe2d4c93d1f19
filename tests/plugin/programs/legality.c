/* Kernels at the edge of what each rewrite across loops may do. Prints each wrong value, and fails if there is one. */
#include <math.h>
#include <stdio.h>
#include <trowel.h>

#define KERNEL static __attribute__((noipa))
#define EXPECT(value, wanted) expect(__LINE__, value, wanted)

static int failures;
static float reals[640], results[400];
static int counting[65536], ones[400], integers[400];

static void expect(int line, double value, double wanted) {
  if (value == wanted) return;
  printf("line %d: %g, not %g\n", line, value, wanted);
  failures++;
}

KERNEL void normalise_rows(float *out, const float *x, int n) {
  float sums[16];
  tl_each(i, 16) sums[i] = x[i] * 3;
  tl_each(i, 16, j, n) tl_reduce_add(sums[i], x[i * n + j]);
  tl_each(i, 16, j, n) out[i * n + j] = x[i * n + j] / sums[i];
}

KERNEL int sum_kept_rows(const int *x, const int *keep, int m, int n) {
  int total = 0;
  for (int row = 0; row < m; row++) {
    int sum = total;
    tl_each(j, n) sum += x[row * 100 + j];
    if (keep[row]) total = sum;
  }
  return total;
}

KERNEL int rounds_to_reach(const int *x, int n, int limit) {
  int sum = 0, rounds = 0;
  do {
    tl_each(j, n) sum += x[j];
    rounds++;
  } while (sum < limit);
  return rounds;
}

KERNEL int width_at(int step) { return 4 + 20 * step; }

KERNEL void tile_outlives_region(float *out, const float *x, int steps) {
  float previous[64];
  for (int step = 0; step < steps; step++) {
    int n = width_at(step);
    if (step)
      tl_each(i, n) out[i] = previous[i];
    tl_each(i, 64) previous[i] = x[step * 64 + i] * 2;
  }
}

KERNEL void fill_of_another_shape(float *out, const float *x, int m, int steps) {
  float tile[256];
  tl_each(i, 64, j, 4) tile[i * 4 + j] = 1;
  for (int step = 0; step < steps; step++)
    tl_each(i, m, j, 64) tile[i * 64 + j] += x[step + i + j];
  tl_each(i, m, j, 64) out[i * 100 + j] = tile[i * 64 + j];
}

KERNEL void tile_private_to_outer_loop(float *sums, const float *x, int steps) {
  tl_each(i, 64) sums[i] = x[i];
  for (int step = 0; step < steps; step++) {
    float row[64];
    tl_each(i, 64) {
      row[i] = x[step * 64 + i];
      sums[i] += row[i / 2];
    }
  }
}

KERNEL float dot_of_padding_alone(const float *x, float start, int depth) {
  float sums[4][16], left[4][8], right[8][16];
  tl_each(i, 4, j, 16) sums[i][j] = start;
  tl_each(i, 4, k, 8) left[i][k] = tl_load(x + i * 8 + k, k < depth);
  tl_each(k, 8, j, 16) right[k][j] = tl_load(x + k * 16 + j, k < depth);
  tl_dot(sums, left, right);
  return sums[0][0];
}

KERNEL void sign_extended_index(int *out, const int *table, int n, int from) {
  tl_each(i, n) out[i] = table[(uint16_t)(int8_t)(i + from)];
}

KERNEL void wrapping_inner_index(int *restrict out, const int *x, int n, unsigned taps, unsigned centre) {
  tl_each(i, n) {
    int sum = 0;
    for (unsigned tap = 0; tap < taps; tap++) sum += tl_load(x + i + (tap - centre), (unsigned)x[i] % 5 > tap);
    out[i] = sum;
  }
}

KERNEL void gather_short_rows(float *out, const float *table, const int *rows, int n) {
  tl_each(i, n, j, 3) out[i * 3 + j] = table[rows[i] * 3L + j];
}

KERNEL void index_bounds_inner_loop(int *out, const int *x, const int *table, const int *lengths, int n) {
  tl_each(i, n) {
    int length = lengths[i], sum = tl_load(table + length, length < 2);
    for (int at = 0; at < length; at++) sum += x[i + at];
    out[i] = sum;
  }
}

KERNEL void divide_in_no_lane(int *out, const int *x, int n, uint16_t width, uint16_t height) {
  tl_each(i, n) out[i] = x[i] < 0 ? 7 / ((width + 1) * (height + 1)) : 0;
}

KERNEL void periods_from(int *out, const int *x, const int64_t *firsts, int m, int n) {
  for (int row = 0; row < m; row++) {
    int64_t first = firsts[row];
    tl_each(i, n) tl_store(out + row * n + i, x[i / 2], i >= first);
  }
}

KERNEL void rows_between(int *restrict out, const int *restrict x, const int64_t *bounds, int count, int m, int n) {
  for (int at = 0; at < count; at++) {
    int64_t low = bounds[2 * at], high = bounds[2 * at + 1];
    tl_each(i, m)
      if (i >= low && i < high) {
        int sum = 0;
        tl_each(j, n) tl_reduce_add(sum, x[i * n + j] * x[j]);
        out[i] += sum;
      }
  }
}

static int small[3];

KERNEL int store_to_small_object(int *out, int n) {
  small[1] = 1;
  tl_each(i, 16) tl_store(out + i, i + 7, i < n);
  return small[1];
}

KERNEL int load_from_small_object(const int *x, int n) {
  int sum = 0;
  small[1] = 5;
  tl_each(i, 8) sum += tl_load(x + i, i < n);
  small[1] = 0;
  return sum;
}

static void check_tiles(void) {
  normalise_rows(results, reals, 1);
  EXPECT(results[5], 0.25);
  tile_outlives_region(results, reals, 3);
  EXPECT(results[40], 210);
  fill_of_another_shape(results, reals, 2, 3);
  EXPECT(results[140], 130);
  tile_private_to_outer_loop(results, reals, 3);
  EXPECT(results[40], 296);
  EXPECT(!signbit(dot_of_padding_alone(reals, -0.0F, 0)), 1);
  gather_short_rows(results, reals, counting + 3, 100);
  EXPECT(results[200], 210);
}

static void check_indices(void) {
  sign_extended_index(integers, counting, 300, 100);
  EXPECT(integers[40], 65420);
  wrapping_inner_index(integers, counting, 64, 3, -1U);
  EXPECT(integers[43], 135);
  int lengths[64];
  for (int at = 0; at < 400; at++) integers[at] = at;
  for (int at = 0; at < 64; at++) lengths[at] = at > 3 ? 1 : at == 3 ? 200 : 0;
  index_bounds_inner_loop(integers + 100, integers, ones, lengths, 64);
  EXPECT(integers[103], 20500 - 303 + 3); /* 3 + ... + 202, with 100 to 102 already overwritten by ones */
  divide_in_no_lane(integers, ones, 64, UINT16_MAX, UINT16_MAX);
  EXPECT(integers[3], 0);
}

KERNEL void one_of_two_tiles(float *out, const float *x, int takes_first) {
  float first[64], second[64], *chosen = takes_first ? first : second;
  tl_each(i, 64) first[i] = 1, second[i] = 2;
  tl_each(i, 64) chosen[i] = x[i];
  tl_each(i, 64) out[i] = first[i] + second[i];
}

KERNEL void table_in_each_row(float *out, const float *x, const int *kind, int m, int n) {
  tl_each(i, m) {
    float gains[3] = {2, 3, 5};
    tl_each(j, n) out[i * n + j] = x[i * n + j] * gains[kind[i]];
  }
}

KERNEL void fill_that_may_not_run(float *out, const int *x, int resets) {
  float sums[16][16], factor[16][16];
  tl_each(i, 16, j, 16) sums[i][j] = factor[i][j] = (float)x[i * 16 + j];
  for (int reset = 0; reset < resets; reset++)
    tl_each(i, 16, j, 16) sums[i][j] = 0;
  tl_dot(sums, factor, factor);
  tl_each(i, 16, j, 16) out[i * 16 + j] = sums[i][j];
}

KERNEL void overwritten_under_a_flag(float *out, const float *x, int flag) {
  float tile[64];
  tl_each(i, 64) tile[i] = 7;
  if (flag)
    tl_each(k, 1, i, 64) tile[i] = x[i] * 2;
  tl_each(i, 64) out[i] = tile[63 - i];
}

KERNEL void flexible_table(float *out, const int *index, int n) {
  static const struct {
    int count;
    float values[];
  } table = {4, {10, 20, 30, 40}};
  tl_each(i, n) out[i] = table.values[index[i]];
}

KERNEL void more_rows_than_pointers(float *out, const float *x, const int *index, int m, int n) {
  const float *pointers[8][8];
  tl_each(i, m) {
    const float *row = x + index[i] * 8;
    tl_each(j, i < 8 ? n : 0) pointers[i][j] = row + j;
  }
  tl_each(i, 8, j, n) out[i * 8 + j] = *pointers[i][j];
}

KERNEL void square_in_place(float *out, const float *x) {
  float factor[16][16];
  tl_each(i, 16, j, 16) factor[i][j] = x[i * 16 + j];
  float sums[16][16] = {0};
  tl_dot(sums, factor, factor);
  tl_each(i, 16, j, 16) out[i * 16 + j] = sums[i][j];
}

static void check_objects(void) {
  static int zeros[1 << 22];
  one_of_two_tiles(results, reals, 1);
  EXPECT(results[9], 12);
  table_in_each_row(results, reals, ones, 16, 20);
  EXPECT(results[70], 213);
  fill_that_may_not_run(results, ones, 0);
  EXPECT(results[70], 17);
  overwritten_under_a_flag(results, reals, 0);
  EXPECT(results[5], 7);
  flexible_table(results, ones, 64);
  EXPECT(results[5], 20);
  more_rows_than_pointers(results, reals, zeros, 1 << 22, 8);
  EXPECT(results[13], 6);
  for (int at = 0; at < 256; at++) results[at] = 1;
  square_in_place(results, results);
  EXPECT(results[255], 16);
}

KERNEL void running_scores(float *out, const float *x, int m, int keys, int n) {
  tl_each(i, m) {
    float running[65];
    running[0] = 0;
    tl_each(k, keys) {
      float sum = 0;
      tl_each(j, n) tl_reduce_add(sum, x[i * n + j] * x[k * n + j]);
      running[k + 1] = running[k] + sum;
    }
    out[i] = running[keys];
  }
}

KERNEL int sum_undone_in_a_loop(const int *x, const int *undo, int m, int n, int checks) {
  int total = 0;
  for (int row = 0; row < m; row++) {
    int sum = total;
    tl_each(j, n) sum += x[row * 40 + j];
    for (int k = 0; k < checks; k++)
      if (undo[k]) sum = total;
    total = sum;
  }
  return total;
}

KERNEL void rows_that_wrap(float *out, const float *x, const int *firsts, int m, int n, int rounds) {
  for (int round = 0; round < rounds; round++) {
    unsigned first = firsts[round];
    tl_each(i, m, j, n) out[i * n + j] = tl_load(x + i * n + j, (int)(first + i) < (int)(first + i + 5));
  }
}

KERNEL void shift_past_a_bit_mask(float *x, int mask) {
  float tile[64];
  tl_each(i, 64) tile[i] = x[i & mask];
  tl_each(i, 64) x[(tl_index)mask + 2 + i] = tile[i] * 2;
}

KERNEL void operand_with_overlapping_rows(float *out, const float *x) {
  float left[17 * 16], right[16][16], sums[16][16] = {0};
  tl_each(i, 16, j, 16) right[i][j] = (float)(i == j);
  tl_each(j, 20, i, 16) left[i * 16 + j] = x[i * 30 + j];
  tl_dot(sums, *(float(*)[16][16])left, right);
  tl_each(i, 16, j, 16) out[i * 16 + j] = sums[i][j];
}

KERNEL void row_state_across_blocks(float *out, float *state, const float *x, int blocks, int m) {
  for (int block = 0; block < blocks; block++)
    tl_each(i, m) {
      float before = state[i];
      tl_each(j, 16) {
        out[i * 64 + block * 16 + j] = x[i * 64 + block * 16 + j] - before;
        tl_reduce_max(state[i], x[i * 64 + block * 16 + j]);
      }
    }
}

KERNEL void tile_read_backwards(float *out, const float *x, int flag) {
  float tile[48];
  tl_each(i, 48) tile[i] = x[0];
  if (flag)
    tl_each(i, 48) tile[i] = x[i] + 3;
  tl_each(i, 48) out[i] = tile[47 - i];
}

static void check_rows(void) {
  running_scores(results, reals, 4, 12, 2);
  EXPECT(results[0], 12 * 12 + 2 * 12 * 13);
  EXPECT(sum_undone_in_a_loop(ones, counting, 8, 40, 3), 0);
  rows_that_wrap(results, reals, (const int[]){INT32_MAX - 10}, 16, 20, 1);
  EXPECT(results[8 * 20] + results[12 * 20], 241);
  for (int at = 0; at < 70; at++) results[at] = 1;
  shift_past_a_bit_mask(results, -1);
  EXPECT(results[64], 2);
  operand_with_overlapping_rows(results, reals);
  EXPECT(results[17], 18);
  row_state_across_blocks(results, (float[4]){0}, reals, 4, 4);
  EXPECT(results[40], 9);
  tile_read_backwards(results, reals, 1);
  for (int at = 0; at < 48; at++) EXPECT(results[at], 51 - at);
}

static void check_empty_ranges(void) {
  int out[128] = {0}, sums[16] = {0};
  periods_from(out, counting, (const int64_t[]){3, INT64_MAX}, 2, 64);
  EXPECT(out[9] + 100 * out[73], 4);
  rows_between(sums, ones, (const int64_t[]){1, 9, 5, INT64_MIN, INT64_MAX, -9}, 3, 10, 40);
  EXPECT(sums[2] + 100 * sums[9], 40);
}

int main(void) {
  for (int at = 0; at < 640; at++) reals[at] = (float)at + 1;
  for (int at = 0; at < 65536; at++) counting[at] = at;
  for (int at = 0; at < 400; at++) ones[at] = 1;
  check_tiles();
  check_indices();
  check_objects();
  check_rows();
  check_empty_ranges();
  EXPECT(sum_kept_rows(ones, (const int[]){1, 0, 1, 0}, 4, 50), 100);
  EXPECT(rounds_to_reach(ones, 50, 120), 3);
  EXPECT(load_from_small_object(small, 3), 5);
  EXPECT(store_to_small_object(small, 3), 8);
  return failures > 0;
}
