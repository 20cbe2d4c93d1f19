/* Matrix products beyond tl_dot: batched, on views with run-time extents and any strides, and on small floats. */
#ifndef TROWEL_DOT_BATCHED_H
#define TROWEL_DOT_BATCHED_H

#include "dot_unpack.h"
#include "view.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

/* acc += a * b on the last two axes of views of one rank; the axes before are a batch. The types are those of tl_dot,
   or small floats of one width into float. `acc` must overlap neither an operand nor itself. */
#define tl_dot_views(acc, a, b)       \
  __extension__({                     \
    TROWEL_LET(trowel_sums, acc);     \
    TROWEL_LET(trowel_left, a);       \
    TROWEL_LET(trowel_right, b);      \
    TROWEL_DOT_VIEWS("tl_dot_views"); \
  })

/* The same on tiles, whose shapes are then checked when compiling. */
#define tl_dot_batched(acc, a, b)                                                                       \
  __extension__({                                                                                       \
    TROWEL_TILE(trowel_out, acc, "tl_dot_batched");                                                     \
    TROWEL_TILE(trowel_a, a, "tl_dot_batched");                                                         \
    TROWEL_TILE(trowel_b, b, "tl_dot_batched");                                                         \
    TROWEL_CONSTANT(trowel_last, TROWEL_RANK(trowel_out) - 1);                                          \
    TROWEL_VERIFY(TROWEL_SAME_SHAPE_BUT(trowel_out, trowel_a, trowel_last) &                            \
                      TROWEL_SAME_SHAPE_BUT(trowel_out, trowel_b, trowel_last - 1) &                    \
                      (TROWEL_ALONG(trowel_a, trowel_last) == TROWEL_ALONG(trowel_b, trowel_last - 1)), \
                  "tl_dot_batched needs the shapes acc[...][M][N], a[...][M][K] and b[...][K][N]");     \
    TROWEL_LET(trowel_sums, tl_view_of(*trowel_out));                                                   \
    TROWEL_LET(trowel_left, tl_view_of(*trowel_a));                                                     \
    TROWEL_LET(trowel_right, tl_view_of(*trowel_b));                                                    \
    TROWEL_DOT_VIEWS("tl_dot_batched");                                                                 \
  })

/* The offset of the n-th matrix of a batch. */
TROWEL_INLINE tl_index trowel_batch_offset(const tl_index *shape, const tl_index *stride, int rank, tl_index n) {
  return rank > 2 ? trowel_nth_offset(shape, stride, rank - 2, n) : 0;
}

TROWEL_INLINE tl_index trowel_batch_size(const tl_index *shape, int rank) {
  tl_index size = 1;
  TROWEL_EACH_AXIS(axis, {
    if (axis < rank - 2) size *= shape[axis] > 0 ? shape[axis] : 0;
  });
  return size;
}

TROWEL_INLINE bool trowel_dot_agrees(const tl_index *acc, const tl_index *a, const tl_index *b, int rank) {
  bool agrees = acc[rank - 2] == a[rank - 2] && acc[rank - 1] == b[rank - 1] && a[rank - 1] == b[rank - 2];
  TROWEL_EACH_AXIS(axis, {
    if (axis < rank - 2) agrees &= acc[axis] == a[axis] && acc[axis] == b[axis];
  });
  return agrees;
}

#define TROWEL_NTH_MATRIX(v) \
  v.base + trowel_batch_offset(TROWEL_GEOMETRY(v), trowel_n), v.stride[trowel_rank - 2], v.stride[trowel_rank - 1]
#define TROWEL_VIEW_OPERAND(name, v, type) \
  const trowel_operand name = {TROWEL_NTH_MATRIX(v), TROWEL_UNPACKER(type), TROWEL_IS_SMALL(type), NULL}
#define TROWEL_ALL_ARE(sum, term) \
  (TROWEL_IS(trowel_sum, sum) & TROWEL_IS(trowel_a_term, term) & TROWEL_IS(trowel_b_term, term))

/* The product of the views trowel_left and trowel_right, into trowel_sums. */
#define TROWEL_DOT_VIEWS(operation)                                                                                    \
  typedef TROWEL_VIEW_ELEMENT(trowel_sums) trowel_sum;                                                                 \
  typedef TROWEL_VIEW_ELEMENT(trowel_left) trowel_a_term;                                                              \
  typedef TROWEL_VIEW_ELEMENT(trowel_right) trowel_b_term;                                                             \
  TROWEL_VERIFY_WRITABLE(trowel_sum, operation);                                                                       \
  TROWEL_CONSTANT(trowel_rank, tl_view_rank(trowel_sums));                                                             \
  TROWEL_VERIFY(                                                                                                       \
      (trowel_rank > 1) & (trowel_rank == tl_view_rank(trowel_left)) & (trowel_rank == tl_view_rank(trowel_right)),    \
      operation ": the three need one rank, of 2 or more");                                                            \
  TROWEL_VERIFY(sizeof(trowel_a_term) == sizeof(trowel_b_term), operation ": the operands differ in width");           \
  TROWEL_VERIFY(TROWEL_ALL_ARE(float, float) | TROWEL_ALL_ARE(double, double) | TROWEL_ALL_ARE(int32_t, int8_t) |      \
                    (TROWEL_IS(trowel_sum, float) & TROWEL_IS_SMALL(trowel_a_term) & TROWEL_IS_SMALL(trowel_b_term)),  \
                operation " multiplies float or small floats into float, double into double, or int8_t into int32_t"); \
  const bool trowel_agrees = trowel_dot_agrees(trowel_sums.shape, trowel_left.shape, trowel_right.shape, trowel_rank); \
  assert(trowel_agrees &&operation " needs the shapes acc[...][M][N], a[...][M][K] and b[...][K][N]");                 \
  for (tl_index trowel_n = 0; trowel_agrees && trowel_n < trowel_batch_size(trowel_sums.shape, trowel_rank);           \
       trowel_n++) {                                                                                                   \
    TROWEL_VIEW_OPERAND(trowel_a_matrix, trowel_left, trowel_a_term);                                                  \
    TROWEL_VIEW_OPERAND(trowel_b_matrix, trowel_right, trowel_b_term);                                                 \
    (TROWEL_IS(trowel_sum, float)    ? trowel_panels_float                                                             \
     : TROWEL_IS(trowel_sum, double) ? trowel_panels_double                                                            \
                                     : trowel_panels_int8)(                                                            \
        trowel_sums.shape[trowel_rank - 2], trowel_sums.shape[trowel_rank - 1], trowel_left.shape[trowel_rank - 1],    \
        TROWEL_NTH_MATRIX(trowel_sums), trowel_a_matrix, trowel_b_matrix);                                             \
  }

#endif
