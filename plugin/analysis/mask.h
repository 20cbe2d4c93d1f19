/* Mask analysis. A comparison of indices that are linear in a loop's counter is brought to the one form
   `counter < threshold` or its negation. Every range mask is then a conjunction of such cuts. */
#ifndef TROWEL_ANALYSIS_MASK_H
#define TROWEL_ANALYSIS_MASK_H

#include "analysis/bounds.h"

/* One axis of a nest, and what has been assumed about it. */
typedef struct {
  const Loop *loop;
  Scope *varying;
  Box *box;
  Node *requirement; /* what must hold before the loop for the rewritten indices to be right */
} Axis;

Axis axis_of(const Loop *loop);

/* Adds to the axis's requirement, unless the condition is null. */
bool require_on(Axis *axis, Node *condition);

/* A 32- or 64-bit integer, read as signed, as a line with a small constant slope. Requires that it does not wrap. */
bool as_line(Axis *axis, Node *integer, Linear *line);

/* The comparison in terms of cuts, or null. */
Node *comparison_as_cuts(Axis *axis, Node *comparison);

/* The cut at which a line stops, or starts, being negative. */
Node *cut_where_negative(const Axis *axis, Linear line);

/* If the condition is a cut or its negation, the threshold; else null. */
Node *threshold_of(Node *condition, Node *counter, Scope *varying);

/* The lesser or greater of two thresholds, without an instruction where they differ by a constant. */
Node *threshold_extreme(Op op, Node *first, Node *second);

/* "none", or any of "uniform", "range" and "per lane". */
const char *describe_mask(Node *guard, Node *counter, Scope *varying);

#endif
