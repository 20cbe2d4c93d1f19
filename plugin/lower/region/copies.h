/* Nests that only copy a matrix between a tile and memory. */
#ifndef TROWEL_LOWER_COPIES_H
#define TROWEL_LOWER_COPIES_H

#include "ir/statement.h"

/* The memory side of the copy, wherever the condition holds. Strides count elements between rows. */
typedef struct {
  Statement *nest, *access;
  Node *condition, *address, *stride;
  Node *rows, *columns, *tile_stride;
} Matrix;

/* `kind` is that of the access to memory. The nest's extents must have been cut to what is needed: that is what shows
   that its masks are on and its indices do not wrap. */
bool copies_matrix(Statement *nest, const Node *tile, StatementKind kind, Matrix *matrix);

/* Makes the matrix one of the dot's operands, and says so on the site of its access. */
void point_dot_at(Statement *dot, int operand, const Matrix *matrix, const char *remark);

#endif
