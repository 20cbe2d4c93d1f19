/* What each form of the core API means. This file is both C11 and C++17. It prints each failed expectation. */
#include <trowel.h>

/* Only trowel.h has been included so far. */
static const bool has_standard_names = sizeof(ptrdiff_t) > sizeof(int8_t);

#include <limits.h>
#include <math.h>
#include <stdio.h>

static int failures, evaluations;

static void expect(bool holds, int line, const char *text) {
  if (!holds) printf("meaning.c:%d: expected %s\n", line, text);
  failures += !holds;
}

#define EXPECT(...) expect(__VA_ARGS__, __LINE__, #__VA_ARGS__)

/* ONCE(x) is x, counted. */
static void count(void) { evaluations++; }
#define ONCE(x) (count(), (x))
#define EXPECT_EVALUATIONS(wanted, ...) \
  do {                                  \
    evaluations = 0;                    \
    __VA_ARGS__;                        \
    EXPECT(evaluations == (wanted));    \
  } while (0)

#ifdef __cplusplus
#include <type_traits>
#define HAS_TYPE(type, ...) (std::is_same<std::decay_t<decltype(__VA_ARGS__)>, type>::value)
#else
#define HAS_TYPE(type, ...) _Generic((__VA_ARGS__), type : true, default : false)
#endif

static void lanes_run_in_order(void) {
  tl_index next = 0;
  tl_each(i, 2, j, 3, k, 4, l, 5) {
    EXPECT(((i * 3 + j) * 4 + k) * 5 + l == next);
    EXPECT(HAS_TYPE(ptrdiff_t, l));
    next++;
  }
  EXPECT(next == 120);
  next = 3;
  tl_each_range(i, 3, 6) EXPECT(i == next++);
  EXPECT(next == 6);
}

static void extents_are_read_on_entry(void) {
  int lanes = 0, extent = 3;
  tl_each(i, 0) lanes++;
  tl_each(i, -5, j, 2) lanes++;
  tl_each(i, 2, j, PTRDIFF_MIN) lanes++;
  EXPECT(lanes == 0);
  tl_each(i, 4, j, i + 1) lanes++;
  EXPECT(lanes == 10);
  tl_each(i, extent) extent += 2;
  EXPECT(extent == 9);
  tl_each(i, (size_t)3, j, (unsigned char)2) lanes++;
  EXPECT(lanes == 16);
  EXPECT_EVALUATIONS(1 + 3, tl_each(i, ONCE(3), j, ONCE(5)) lanes++);
}

static void loops_are_single_statements(void) {
  int lanes = 0;
  tl_each(i, 3, j, 9) {
    if (j == 1) continue;
    if (j == 3) break;
    lanes++;
  }
  EXPECT(lanes == 6);
  if (lanes == 0)
    tl_each(i, 2) lanes = -1;
  else
    tl_grid(i, 2) tl_store(&lanes, 7, i == 0);
  EXPECT(lanes == 7);
}

static void grids_run_each_program_once(void) {
  int runs[2][3][4] = {{{0}}};
  tl_grid(p, 2, q, 3, r, 4) runs[p][q][r] += 1;
  tl_grid(p, 2, q, 3) {
    if (q == 1) continue;
    runs[p][q][0] += 10;
  }
  tl_grid(p, 0) runs[0][0][0] = -1;
  tl_grid(p, -2, q, -3) runs[0][0][0] = -1;
  tl_each(p, 2, q, 3, r, 4) EXPECT(runs[p][q][r] == (r == 0 && q != 1 ? 11 : 1));
  EXPECT_EVALUATIONS(3, tl_grid(p, ONCE(2), q, ONCE(3), r, ONCE(4)) runs[p][q][r] = 0);
}

struct pair {
  int first, second;
};

static void loads(void) {
  const int8_t bytes[2] = {-3, 4};
  const float reals[1] = {1.5f}, *nowhere = NULL;
  const float *const pointers[1] = {reals};
  const struct pair pairs[1] = {{5, 6}};
  EXPECT(tl_load(bytes + 1) == 4 && tl_load(bytes, true) == -3 && tl_load(bytes, 256, 9) == -3);
  EXPECT(tl_load(nowhere, false) == 0 && tl_load(nowhere, 0, 2) == 2 && tl_load(reals, INT64_MIN) == 1.5f);
  EXPECT(tl_load(bytes, false, 2.75) == 2 && tl_load(nowhere, nowhere, -1) == -1);
  EXPECT(HAS_TYPE(int8_t, tl_load(bytes)) && HAS_TYPE(int8_t, tl_load(bytes, true, 1)));
  EXPECT(HAS_TYPE(float, tl_load(reals, true, 1.0)));
  EXPECT(tl_load(pointers) == reals && tl_load(pointers, false) == NULL && tl_load(tl_load(pointers)) == 1.5f);
#ifndef __TINYC__
  EXPECT(tl_load(pairs).second == 6 && tl_load(pairs, false).second == 0);
#endif
  EXPECT(tl_load(&pairs->first) == 5);
  EXPECT_EVALUATIONS(1, (void)tl_load(ONCE(reals + 0)));
  EXPECT_EVALUATIONS(2, (void)tl_load(ONCE(reals + 0), ONCE(true)));
  EXPECT_EVALUATIONS(1, (void)tl_load(ONCE(nowhere), ONCE(false)));
  EXPECT_EVALUATIONS(2, (void)tl_load(ONCE(nowhere), ONCE(false), ONCE(1)));
}

static void stores(void) {
  int cells[3] = {1, 2, 3}, *nowhere = NULL;
  struct pair from = {5, 6}, to = {0, 0};
  tl_store(cells, 7);
  tl_store(cells + 1, 8, false);
  tl_store(&cells[2], 9, INT64_MIN);
  tl_store(nowhere, *nowhere, false);
  tl_store(&to, from, true);
  EXPECT(cells[0] == 7 && cells[1] == 2 && cells[2] == 9 && to.second == 6);
  EXPECT_EVALUATIONS(2, tl_store(ONCE(cells + 0), ONCE(1)));
  EXPECT_EVALUATIONS(3, tl_store(ONCE(cells + 0), ONCE(1), ONCE(true)));
  EXPECT_EVALUATIONS(1, tl_store(ONCE(cells + 0), ONCE(1), ONCE(false)));
}

static void reductions(void) {
  static const int terms[4] = {6, -3, 14, 7};
  int sum = 1, product = 1, top = INT_MIN, bottom = INT_MAX, all = -1, any = 0, parity = 0, rows[2] = {0, 0};
  tl_each(i, 4) {
    tl_reduce_add(sum, terms[i]);
    tl_reduce_mul(product, terms[i]);
    tl_reduce_max(top, terms[i]);
    tl_reduce_min(bottom, terms[i]);
    tl_reduce_and(all, terms[i]);
    tl_reduce_or(any, terms[i]);
    tl_reduce_xor(parity, terms[i]);
  }
  EXPECT(sum == 25 && product == -1764 && top == 14 && bottom == -3 && all == 4 && any == -1 && parity == -14);
  tl_each(i, 2, j, 2) tl_reduce_add(rows[i], terms[2 * i + j]);
  EXPECT(rows[0] == 3 && rows[1] == 21);
  EXPECT_EVALUATIONS(2, tl_reduce_add(rows[ONCE(0)], ONCE(1)));
  EXPECT_EVALUATIONS(2, tl_reduce_max(rows[ONCE(0)], ONCE(99)));
}

static void terms_take_the_accumulators_type(void) {
  int whole = -1;
  uint8_t byte = 10;
  float single = 16777216;
  int64_t wide = 0;
  tl_reduce_add(whole, 0.75);
  tl_reduce_max(byte, 260);
  tl_reduce_add(single, 1.00000001); /* As a float it is a tie, which rounds to even. */
  tl_each(i, 4) tl_reduce_add(wide, INT_MAX);
  EXPECT(whole == -1 && byte == 10 && single == 16777216 && wide == INT64_C(4) * INT_MAX);
}

static void extremes_skip_nans_and_keep_the_first(void) {
  const double terms[6] = {NAN, 2, 9, -4, 9, -4};
  double top = -INFINITY, bottom = INFINITY, best = -INFINITY, worst = INFINITY;
  int best_at[1] = {-1};
  tl_index worst_at = -1;
  tl_each(i, 6) {
    tl_reduce_max(top, terms[i]);
    tl_reduce_min(bottom, terms[5 - i]);
    tl_reduce_argmax(best, best_at[0], terms[i], i);
    tl_reduce_argmin(worst, worst_at, terms[i], 10 + i);
  }
  EXPECT(top == 9 && bottom == -4 && best == 9 && best_at[0] == 2 && worst == -4 && worst_at == 13);
  EXPECT_EVALUATIONS(4, tl_reduce_argmax(*ONCE(&best), best_at[ONCE(0)], ONCE(10), ONCE(1)));
  EXPECT_EVALUATIONS(2, tl_reduce_argmax(*ONCE(&best), best_at[ONCE(0)], ONCE(10), ONCE(1)));
}

static void scans_yield_the_running_value(void) {
  static const int terms[3] = {6, -3, 14};
  static const int wanted[7][3] = {{6, 3, 17}, {6, -18, -252}, {6, 6, 14},  {6, -3, -3},
                                   {6, 4, 4},  {6, -1, -1},    {6, -5, -11}};
  int acc[7] = {0, 1, INT_MIN, INT_MAX, -1, 0, 0};
  short narrow = 0;
  tl_each(i, 3) {
    EXPECT(tl_scan_add(acc[0], terms[i]) == wanted[0][i]);
    EXPECT(tl_scan_mul(acc[1], terms[i]) == wanted[1][i]);
    EXPECT(tl_scan_max(acc[2], terms[i]) == wanted[2][i]);
    EXPECT(tl_scan_min(acc[3], terms[i]) == wanted[3][i]);
    EXPECT(tl_scan_and(acc[4], terms[i]) == wanted[4][i]);
    EXPECT(tl_scan_or(acc[5], terms[i]) == wanted[5][i]);
    EXPECT(tl_scan_xor(acc[6], terms[i]) == wanted[6][i]);
  }
  EXPECT(tl_scan_max(narrow, 65537) == 1);
  EXPECT_EVALUATIONS(2, (void)tl_scan_min(acc[ONCE(0)], ONCE(1)));
}

static void index_arithmetic(void) {
  for (int a = -9; a <= 9; a++)
    for (int b = -4; b <= 4; b += 1 + (b == -1)) {
      EXPECT(tl_cdiv(a, b) == (int)ceil((double)a / b));
      EXPECT(tl_mod(a, b) == a - b * (int)floor((double)a / b));
    }
  EXPECT(tl_cdiv(INT_MAX, 2) == INT_MAX / 2 + 1 && tl_cdiv(SIZE_MAX, 2) == SIZE_MAX / 2 + 1);
  EXPECT(tl_mod(INT_MIN, INT_MAX) == INT_MAX - 1 && tl_mod(UINT_MAX, 10u) == 5);
  EXPECT(tl_clamp(-3, 0, 5) == 0 && tl_clamp(3, 0, 5) == 3 && tl_clamp(8, 0, 5) == 5 && tl_clamp(0.5, 0, 1) == 0.5);
  EXPECT(isnan(tl_clamp(NAN, 0, 1)));
  EXPECT(HAS_TYPE(int, tl_mod((short)1, (char)2)) && HAS_TYPE(tl_index, tl_cdiv((tl_index)1, 2)));
  EXPECT(HAS_TYPE(float, tl_clamp(1.0f, 0, 2)));
  EXPECT_EVALUATIONS(2, (void)tl_cdiv(ONCE(7), ONCE(2)));
  EXPECT_EVALUATIONS(2, (void)tl_mod(ONCE(-7), ONCE(2)));
  EXPECT_EVALUATIONS(3, (void)tl_clamp(ONCE(7), ONCE(0), ONCE(2)));
}

static void dot_and_maths(void) {
  float acc[1][2][2] = {{{1, 1}, {1, 1}}}, a[2][3] = {{1, 2, 3}, {4, 5, 6}}, b[3][2] = {{1, 0}, {0, 1}, {2, -1}};
  EXPECT_EVALUATIONS(1, tl_dot(acc[ONCE(0)], a, b));
  EXPECT(acc[0][0][0] == 8 && acc[0][0][1] == 0 && acc[0][1][0] == 17 && acc[0][1][1] == 0);
  EXPECT(tl_exp(0.0f) == 1 && tl_sqrt(6.25) == 2.5);
  EXPECT(HAS_TYPE(float, tl_exp(1.0f)) && HAS_TYPE(double, tl_exp(1.0)));
  EXPECT_EVALUATIONS(2, (void)tl_exp(ONCE(1.0f) * tl_sqrt(ONCE(2.0f))));
}

/* The variables have the names of the macros' own parameters and locals. */
static void no_name_is_captured(void) {
  int end = 2, first = 1, lane = 3, mask = 1, other = 4, type = 5, value = 6, acc = 0, rest = 7, wins = 0, index = 8;
  int *pointer = &value, i_end = 2, n = 4;
  tl_grid(p, first)
    tl_each(i, end, j, i_end) tl_store(&acc, acc + tl_load(pointer, mask, other) + lane + type);
  EXPECT(acc == 56);
  tl_reduce_argmax(acc, wins, value * 10, index);
  EXPECT(acc == 60 && wins == 8 && tl_mod(tl_cdiv(rest, end), tl_clamp(rest, first, n) + 1) == 4);
}

int main(void) {
  EXPECT(has_standard_names);
  lanes_run_in_order();
  extents_are_read_on_entry();
  loops_are_single_statements();
  grids_run_each_program_once();
  loads();
  stores();
  reductions();
  terms_take_the_accumulators_type();
  extremes_skip_nans_and_keep_the_first();
  scans_yield_the_running_value();
  index_arithmetic();
  dot_and_maths();
  no_name_is_captured();
  return failures > 0;
}
