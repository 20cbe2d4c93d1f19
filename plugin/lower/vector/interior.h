/* The stretch of a lane loop's lanes in which the masks of its accesses are all on, and those in which they are off. */
#ifndef TROWEL_LOWER_VECTOR_INTERIOR_H
#define TROWEL_LOWER_VECTOR_INTERIOR_H

#include "lower/vector/plan.h"

/* The end of the whole steps from `begin` on. */
static inline Node *round_down(Node *begin, Node *end, int lanes) {
  return add(begin, binary(OP_AND, subtract(end, begin), index_constant(-lanes)));
}

typedef struct {
  Node *facts;       /* what holds throughout it */
  Node *exists;      /* the facts that do not depend on the lane */
  Node *begin, *end; /* within the loop's bounds only if it has lanes */
} Interior;

Interior find_interior(const Plan *plan);

/* The lanes at either end in which every masked load is off, and which have little left to do. */
typedef struct {
  Nodes masks;       /* that fail in all of it; none if there is no exterior */
  Node *begin, *end; /* of the lanes between, widened to whole steps */
} Exterior;

Exterior find_exterior(const Plan *plan);

#endif
