// Operands of tl_dot that copy memory. Adding zero to a result hides the sign of a zero, which a dot may change.
// also: -O3 -DELEMENT=double
#include "cases.h"

enum { HEIGHT = 6, WIDTH = 32, DEPTH = 8 };

/* y = x (rows by t + r) times w (t + r by columns). The arguments load one element of each operand. */
#define MULTIPLY(Sum, Term, load_left, load_right)                                                        \
  tl_grid(down, tl_cdiv(rows, HEIGHT), across, tl_cdiv(columns, WIDTH)) {                                 \
    tl_index top = down * HEIGHT, side = across * WIDTH, depth = t + r;                                   \
    Sum sums[HEIGHT][WIDTH] = {0};                                                                        \
    for (tl_index front = 0; front < depth; front += DEPTH) {                                             \
      Term left[HEIGHT][DEPTH], right[DEPTH][WIDTH];                                                      \
      tl_each(i, HEIGHT, k, DEPTH) left[i][k] = load_left;                                                \
      tl_each(k, DEPTH, j, WIDTH) right[k][j] = load_right;                                               \
      tl_dot(sums, left, right);                                                                          \
    }                                                                                                     \
    tl_each(i, HEIGHT, j, WIDTH)                                                                          \
      tl_store(y + (top + i) * columns + side + j, sums[i][j] + 0, top + i < rows && side + j < columns); \
  }

#define PADDED_LEFT tl_load(x + (top + i) * depth + front + k, top + i < rows && front + k < depth)
#define PADDED_RIGHT tl_load(w + (front + k) * columns + side + j, front + k < depth && side + j < columns)

// expect: read in place by tl_dot
KERNEL(padded) { MULTIPLY(ELEMENT, ELEMENT, PADDED_LEFT, PADDED_RIGHT); }
GIVES(padded, "y: 20302 20503 .", .rows = 1, .columns = 2, .t = 2);

// expect: read in place by tl_dot
KERNEL_OF(bytes, int32_t, int8_t) { MULTIPLY(int32_t, int8_t, PADDED_LEFT, PADDED_RIGHT); }
GIVES(bytes, "y: 20302 20503 .", .rows = 1, .columns = 2, .t = 2);

// expect: read in place by tl_dot
KERNEL(wrapped) {
  MULTIPLY(ELEMENT, ELEMENT, tl_load(x + (top + i) % rows * depth + front + k, front + k < depth),
           tl_load(w + (front + k) * columns + (side + j) % columns, front + k < depth));
}
GIVES(wrapped, "y: 20302 20503 .", .rows = 1, .columns = 2, .t = 2);

KERNEL(transposed) {
  MULTIPLY(ELEMENT, ELEMENT, PADDED_LEFT,
           tl_load(w + (side + j) * depth + front + k, front + k < depth && side + j < columns));
}

KERNEL(gathered_rows) {
  MULTIPLY(ELEMENT, ELEMENT, tl_load(x + idx[top + i] * depth + front + k, top + i < rows && front + k < depth),
           PADDED_RIGHT);
}

KERNEL(padding_against_infinity) {
  MULTIPLY(ELEMENT, ELEMENT, PADDED_LEFT, tl_load(w + j, front + k < depth, INFINITY));
}
GIVES(padding_against_infinity, "y: NaN", .rows = 1, .columns = 1, .t = 2);

// never: read in place
KERNEL(source_overwritten_before_the_dot) {
  ELEMENT sums[2][16] = {0}, left[2][4], right[4][16];
  tl_each(i, 2, k, 4) left[i][k] = x[4 * i + k];
  tl_each(k, 4, j, 16) right[k][j] = w[16 * k + j];
  tl_each(i, length) x[i] = w[i] = 0;
  tl_dot(sums, left, right);
  tl_each(i, 2, j, 16) y[16 * i + j] = sums[i][j] + 0;
}
GIVES(source_overwritten_before_the_dot, "y: 50424", .length = 64);

// expect: small enough to run as lane loops
KERNEL(small) {
  tl_grid(block, r) {
    ELEMENT sums[2][4] = {0}, left[2][3], right[3][4];
    tl_each(i, 2, k, 3) left[i][k] = x[6 * block + 3 * i + k];
    tl_each(k, 3, j, 4) right[k][j] = k == j;
    tl_dot(sums, left, right);
    tl_each(i, 2, j, 4) y[8 * block + 4 * i + j] = sums[i][j] + 0;
  }
}
GIVES(small, "y: 100 101 102 0 / 103 104 105 0", .r = 1);

KERNEL(sums_of_no_terms) { MULTIPLY(ELEMENT, ELEMENT, PADDED_LEFT, PADDED_RIGHT); }
GIVES(sums_of_no_terms, "y: 0 0 .", .rows = 1, .columns = 2);

/* Whole numbers, so that no sum is a zero with a sign. */
// expect: store: written in place by tl_dot
KERNEL_OF(sums_in_the_destination, int32_t, int8_t) {
  tl_grid(down, tl_cdiv(rows, HEIGHT), across, tl_cdiv(columns, WIDTH)) {
    tl_index top = down * HEIGHT, side = across * WIDTH, depth = t + r;
    int32_t sums[HEIGHT][WIDTH] = {0};
    for (tl_index front = 0; front < depth; front += DEPTH) {
      int8_t left[HEIGHT][DEPTH], right[DEPTH][WIDTH];
      tl_each(i, HEIGHT, k, DEPTH) left[i][k] = PADDED_LEFT;
      tl_each(k, DEPTH, j, WIDTH) right[k][j] = PADDED_RIGHT;
      tl_dot(sums, left, right);
    }
    tl_each(i, HEIGHT, j, WIDTH)
      tl_store(y + (top + i) * (columns + s) + side + j, sums[i][j], top + i < rows && side + j < columns);
  }
}
GIVES(sums_in_the_destination, "y: 20302 20503 .", .rows = 1, .columns = 2, .t = 2);
GIVES(sums_in_the_destination, "y: 0 0 .", .rows = 1, .columns = 2);
