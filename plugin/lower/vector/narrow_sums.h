/* A sum does not care which lane a term lands in. So 32-bit sums of bytes, of their absolute differences, of shorts
   and of their products take the instructions that add neighbours as they widen. */
#ifndef TROWEL_LOWER_VECTOR_NARROW_SUMS_H
#define TROWEL_LOWER_VECTOR_NARROW_SUMS_H

#include "lower/vector/step.h"

typedef struct {
  Op op; /* OP_DISTANCES, OP_DOT_QUADS or OP_DOT_PAIRS */
  Node *guard, *operands[2];
} NarrowSum;

/* Fills in Plan.narrow_sums. */
void find_narrow_sums(Plan *plan);

/* How many neighbouring terms go into one lane of the role's accumulators. */
int terms_per_lane(const Plan *plan, const Role *role);

Lanes add_narrow_terms(Step *step, const NarrowSum *sum, Lanes sums);

#endif
