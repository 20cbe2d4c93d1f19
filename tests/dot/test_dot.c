/* tl_dot and the three functions behind it. Compiles as C and as C++. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#endif
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <trowel.h>

typedef enum { FLOAT, DOUBLE, INT8, INT32 } Type;
static const size_t SIZES[] = {sizeof(float), sizeof(double), sizeof(int8_t), sizeof(int32_t)};

/* A matrix that lies hard against an inaccessible page, with random values between its rows too. */
typedef struct {
  Type type;
  tl_index stride, count;
  char *mapping, *lowest, *start;
  size_t mapped;
} Matrix;

static int failures;

static void report(bool passed, const char *name) {
  printf("%sok %s\n", passed ? "" : "not ", name);
  failures += !passed;
}

static tl_index below(tl_index limit) { return lrand48() % limit; }

static void fill(Type type, char *elements, tl_index count) {
  for (tl_index i = 0; i < count; i++) {
    if (type == FLOAT) ((float *)elements)[i] = (float)(2 * drand48() - 1);
    if (type == DOUBLE) ((double *)elements)[i] = (2 * drand48() - 1) / 3;
    if (type == INT8) ((int8_t *)elements)[i] = (int8_t)(below(4) ? mrand48() : -128);
    if (type == INT32) ((int32_t *)elements)[i] = (int32_t)(below(4) ? mrand48() : INT32_MAX);
  }
}

static Matrix make_matrix(Type type, tl_index rows, tl_index columns, tl_index stride) {
  const size_t page = (size_t)sysconf(_SC_PAGESIZE);
  Matrix matrix;
  matrix.type = type;
  matrix.stride = stride;
  matrix.count = (rows - 1) * labs(stride) + columns;
  const size_t bytes = (size_t)matrix.count * SIZES[type], usable = (bytes + page - 1) / page * page;
  matrix.mapped = usable + 2 * page;
  matrix.mapping = (char *)mmap(NULL, matrix.mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (matrix.mapping == MAP_FAILED || mprotect(matrix.mapping + page, usable, PROT_READ | PROT_WRITE)) abort();
  matrix.lowest = matrix.mapping + page + (below(4) ? usable - bytes : 0);
  matrix.start = matrix.lowest + (stride < 0 ? (size_t)(matrix.count - columns) * SIZES[type] : 0);
  fill(type, matrix.lowest, matrix.count);
  return matrix;
}

static void *element(const Matrix *matrix, tl_index row, tl_index column) {
  return matrix->start + (row * matrix->stride + column) * (tl_index)SIZES[matrix->type];
}

/* Operands may also repeat one row, or have rows that overlap. */
static tl_index random_stride(tl_index columns, bool may_overlap) {
  switch (below(may_overlap ? 8 : 6)) {
  case 0: return -columns - below(5);
  case 1: return columns + below(20);
  case 2: return (columns + 255) / 256 * 256;
  case 6: return 0;
  case 7: return 1;
  default: return columns;
  }
}

static void dot(tl_index rows, tl_index columns, tl_index depth, const Matrix *acc, const Matrix *a, const Matrix *b,
                bool starts_at_zero) {
  if (a->type == FLOAT)
    trowel_dot_float(rows, columns, depth, (float *)acc->start, acc->stride, (float *)a->start, a->stride,
                     (float *)b->start, b->stride, starts_at_zero);
  if (a->type == DOUBLE)
    trowel_dot_double(rows, columns, depth, (double *)acc->start, acc->stride, (double *)a->start, a->stride,
                      (double *)b->start, b->stride, starts_at_zero);
  if (a->type == INT8)
    trowel_dot_int8(rows, columns, depth, (int32_t *)acc->start, acc->stride, (int8_t *)a->start, a->stride,
                    (int8_t *)b->start, b->stride, starts_at_zero);
}

#if defined __FMA__ || defined __AVX512BW__ || defined __aarch64__
#define MULTIPLY_ADD(fma, x, y, sum) fma(x, y, sum)
#else
#define MULTIPLY_ADD(fma, x, y, sum) ((x) * (y) + (sum))
#endif

static void add_term(Type type, void *sum, const void *x, const void *y) {
  if (type == FLOAT) *(float *)sum = MULTIPLY_ADD(fmaf, *(const float *)x, *(const float *)y, *(float *)sum);
  if (type == DOUBLE) *(double *)sum = MULTIPLY_ADD(fma, *(const double *)x, *(const double *)y, *(double *)sum);
  if (type == INT8) *(uint32_t *)sum += (uint32_t)(*(const int8_t *)x * *(const int8_t *)y);
}

/* Does the dot give the bits of the plain loop, and leave alone what lies between the rows? */
static bool matches_loop(Type type, tl_index rows, tl_index columns, tl_index depth) {
  Matrix acc = make_matrix(type == INT8 ? INT32 : type, rows, columns, random_stride(columns, false));
  Matrix want = make_matrix(acc.type, rows, columns, acc.stride);
  Matrix a = make_matrix(type, rows, tl_maximum(depth, 1), random_stride(depth, true));
  Matrix b = make_matrix(type, tl_maximum(depth, 1), columns, random_stride(columns, true));
  const size_t bytes = (size_t)acc.count * SIZES[acc.type];
  memcpy(want.lowest, acc.lowest, bytes);
  const bool starts_at_zero = depth == 0 || below(3) == 0;
  if (starts_at_zero)
    tl_each(i, rows) memset(element(&want, i, 0), 0, (size_t)columns * SIZES[acc.type]);
  tl_each(i, rows, j, columns, k, depth) add_term(type, element(&want, i, j), element(&a, i, k), element(&b, k, j));
  dot(rows, columns, depth, &acc, &a, &b, starts_at_zero);
  const bool same = memcmp(want.lowest, acc.lowest, bytes) == 0;
  if (!same) printf("# differs at %td x %td x %td\n", rows, columns, depth);
  const Matrix *all[] = {&acc, &want, &a, &b};
  tl_each(i, 4) munmap(all[i]->mapping, all[i]->mapped);
  return same;
}

static bool matches_on_all_shapes(Type type) {
  bool passed = true;
  tl_each(columns, 150) passed &= matches_loop(type, 1 + below(20), 1 + columns, 1 + below(9));
  tl_each(rows, 18, vectors, 5) passed &= matches_loop(type, 1 + rows, 1 + vectors * 16 + below(16), 1 + below(5));
  tl_each(columns, 5, depth, 17) passed &= matches_loop(type, 15 + below(36), 1 + columns + 16 * below(3), 1 + depth);
  tl_each(round, 2) passed &= matches_loop(type, 32 + below(20), 17 + below(2), 250 + below(30));
  tl_each(round, 6) passed &= matches_loop(type, 1 + below(9), 1 + below(70), 120 + below(450));
  tl_each(round, 3) passed &= matches_loop(type, 90 + below(120), 1 + below(70), 1 + below(20));
  return passed && matches_loop(type, 17, 64, 256) && matches_loop(type, 3, 5, 0);
}

static bool empty_extents_touch_nothing(void) {
  const tl_index extents[][3] = {{0, 5, 5}, {5, 0, 5}, {5, 5, 0}, {-1, 5, 5}, {5, -9, 5}, {5, 5, PTRDIFF_MIN}};
  bool passed = true;
  tl_each(type, INT32, i, 6) {
    Matrix page = make_matrix((Type)type, 1, 1, 0);
    const char before = *page.lowest;
    page.start = page.mapping;
    dot(extents[i][0], extents[i][1], extents[i][2], &page, &page, &page, false);
    passed &= *page.lowest == before;
    munmap(page.mapping, page.mapped);
  }
  return passed;
}

static bool takes_each_type(void) {
  const float a[2][3] = {{1, 2, 3}, {4, 5, 6}}, b[3][1] = {{1}, {10}, {100}};
  float acc[2][1] = {{0.5f}, {0}};
  tl_dot(acc, a, b);
  double wide[1][1] = {{1}}, factor[1][1] = {{0x1p-25}};
  tl_dot(wide, factor, factor);
  int8_t row[1][2] = {{-128, 127}}, column[2][1] = {{-128}, {-2}};
  int32_t sum[1][1] = {{7}};
  tl_dot(sum, row, column);
  return acc[0][0] == 321.5f && acc[1][0] == 654 && wide[0][0] == 1 + 0x1p-50 && sum[0][0] == 7 + 16384 - 254;
}

static bool keeps_nan_in_its_row_and_column(void) {
  float acc[2][3] = {{0}}, a[2][1] = {{0}, {1}}, b[1][3] = {{1, INFINITY, 2}};
  tl_dot(acc, a, b);
  return isnan(acc[0][1]) && acc[0][0] == 0 && acc[0][2] == 0 && acc[1][1] == INFINITY && acc[1][2] == 2;
}

static bool evaluates_once(void) {
  float tiles[3][1][1] = {{{1}}, {{2}}, {{3}}};
  int first = 0, second = 1, third = 2;
  tl_dot(tiles[first++], tiles[second++], tiles[third++]);
  return tiles[0][0][0] == 7 && first == 1 && second == 2 && third == 3;
}

#if !defined __cplusplus && !defined __TINYC__
static bool takes_variable_lengths(tl_index rows, tl_index columns, tl_index depth) {
  float acc[2][rows][columns], a[rows][depth], b[depth][columns];
  tl_each(i, rows, j, columns) acc[0][i][j] = 1;
  tl_each(i, rows, k, depth) a[i][k] = (float)i;
  tl_each(k, depth, j, columns) b[k][j] = (float)j;
  int tile = 0;
  tl_dot(acc[tile++], a, b);
  bool passed = tile == 1;
  tl_each(i, rows, j, columns) passed &= acc[0][i][j] == (float)(1 + i * j * depth);
  return passed;
}
#endif

int main(void) {
  srand48(1);
  report(matches_on_all_shapes(FLOAT), "float has the bits of the plain loop");
  report(matches_on_all_shapes(DOUBLE), "double has the bits of the plain loop");
  report(matches_on_all_shapes(INT8), "int8 has the bits of the plain loop");
  report(empty_extents_touch_nothing(), "empty extents touch nothing");
  report(takes_each_type(), "takes arrays of each type");
  report(keeps_nan_in_its_row_and_column(), "zero times infinity is NaN, there alone");
  report(evaluates_once(), "evaluates each argument once");
#if !defined __cplusplus && !defined __TINYC__
  report(takes_variable_lengths(7, 19, 5), "takes variable lengths");
#endif
  return failures != 0;
}
