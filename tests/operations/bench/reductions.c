/* Reductions, scans, histograms and sorting. */
#include "data.h"

#include <string.h>

#define ROW d->out.lines[0]

TROWEL(sum) { ROW[0] = tl_sum(d->x); }
PLAIN(sum) {
  float sum = 0;
  EVERY sum += d->x[i][j];
  ROW[0] = sum;
}

TROWEL(sum_of_columns) { tl_sum(d->out.line, d->x, 0); }
PLAIN(sum_of_columns) {
  FOR(j, C) d->out.line[j] = 0;
  EVERY d->out.line[j] += d->x[i][j];
}

TROWEL(max_of_rows) { tl_max(ROW, d->x, 1); }
PLAIN(max_of_rows) {
  FOR(i, R) {
    float top = -INFINITY;
    FOR(j, C) top = d->x[i][j] > top ? d->x[i][j] : top;
    ROW[i] = top;
  }
}

TROWEL(argmax_of_rows) { tl_argmax(*(int(*)[R])d->out.ints, d->x, 1); }
PLAIN(argmax_of_rows) {
  FOR(i, R) {
    float top = -INFINITY;
    int at = 0;
    FOR(j, C) if (d->x[i][j] > top) top = d->x[i][j], at = (int)j;
    d->out.line_of_ints[i] = at;
  }
}

TROWEL(argmax_of_columns) { tl_argmax(d->out.line_of_ints, d->x, 0); }
PLAIN(argmax_of_columns) {
  float top[C];
  FOR(j, C) top[j] = -INFINITY;
  EVERY if (d->x[i][j] > top[j]) top[j] = d->x[i][j], d->out.line_of_ints[j] = (int)i;
}

TROWEL(cumsum) { tl_cumsum(OUT, d->x, 1); }
PLAIN(cumsum) {
  FOR(i, R) {
    float sum = 0;
    FOR(j, C) OUT[i][j] = sum += d->x[i][j];
  }
}

TROWEL(cumsum_reverse) { tl_cumsum(OUT, d->x, 1, tl_reverse); }
PLAIN(cumsum_reverse) {
  FOR(i, R) {
    float sum = 0;
    for (int j = C - 1; j >= 0; j--) OUT[i][j] = sum += d->x[i][j];
  }
}

TROWEL(cumsum_of_columns) { tl_cumsum(OUT, d->x, 0); }
PLAIN(cumsum_of_columns) { EVERY OUT[i][j] = i > 0 ? OUT[i - 1][j] + d->x[i][j] : d->x[i][j]; }

tl_inline void merge_moments(float *mean, float *squares, float *count, float next, float next_squares, float more) {
  float delta = next - *mean, share = more / (*count + more);
  *mean += delta * share;
  *squares += next_squares + delta * delta * *count * share;
  *count += more;
}

TROWEL(welford) { tl_reduce((ROW, d->out.lines[1], d->out.lines[2]), (d->x, 0, 1), 1, merge_moments); }
PLAIN(welford) {
  FOR(i, R) {
    float mean = 0, squares = 0, count = 0;
    FOR(j, C) merge_moments(&mean, &squares, &count, d->x[i][j], 0, 1);
    ROW[i] = mean, d->out.lines[1][i] = squares, d->out.lines[2][i] = count;
  }
}

tl_inline void compose(float *scale, float *shift, float next_scale, float next_shift) {
  *scale *= next_scale;
  *shift = *shift * next_scale + next_shift;
}

/* The factors are near 1, as products that sink below the normal floats are slow on some processors. */
TROWEL(recurrence) { tl_associative_scan((OUT, d->out.two[1]), (d->decay, d->x), 1, compose); }
PLAIN(recurrence) {
  FOR(i, R) {
    float scale = 1, shift = 0;
    FOR(j, C) {
      compose(&scale, &shift, d->decay[i][j], d->x[i][j]);
      OUT[i][j] = scale, d->out.two[1][i][j] = shift;
    }
  }
}

#define COUNT_INTO(bins, values) \
  memset(bins, 0, sizeof(bins)); \
  EVERY if ((unsigned)(values)[i][j] < sizeof(bins) / sizeof(int))(bins)[(values)[i][j]]++

TROWEL(histogram_of_8) { tl_histogram(d->out.few_bins, d->octal); }
PLAIN(histogram_of_8) { COUNT_INTO(d->out.few_bins, d->octal); }

TROWEL(histogram_of_256) { tl_histogram(d->out.bins, d->octets); }
PLAIN(histogram_of_256) { COUNT_INTO(d->out.bins, d->octets); }

/* Inserts into a descending line of `length`, whose last element is lost. */
static inline void insert(float *line, tl_index length, float value) {
  tl_index at = length - 1;
  for (; at > 0 && line[at - 1] < value; at--) line[at] = line[at - 1];
  line[at] = value;
}

/* Descending, by insertion where it is short. */
static inline void quicksort(float *line, tl_index length) {
  while (length > 16) {
    float pivot = line[length / 2];
    tl_index low = -1, high = length;
    while (true) {
      while (line[++low] > pivot) continue;
      while (line[--high] < pivot) continue;
      if (low >= high) break;
      float swapped = line[low];
      line[low] = line[high], line[high] = swapped;
    }
    quicksort(line, low);
    line += low, length -= low;
  }
  FOR(j, length) insert(line, j + 1, line[j]);
}

TROWEL(sort) { tl_sort(OUT, d->x, tl_descending); }
PLAIN(sort) {
  memcpy(OUT, d->x, sizeof d->x);
  FOR(i, R) quicksort(OUT[i], C);
}

TROWEL(top_8) { tl_topk(d->out.top, d->x); }
PLAIN(top_8) { EVERY if (j < 8 || d->x[i][j] > d->out.top[i][7]) insert(d->out.top[i], j < 8 ? j + 1 : 8, d->x[i][j]); }
