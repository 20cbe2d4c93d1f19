/* The stretch of a lane loop's lanes in which the masks of its accesses are all on. */
#ifndef TROWEL_LOWER_VECTOR_INTERIOR_H
#define TROWEL_LOWER_VECTOR_INTERIOR_H

#include "lower/vector/plan.h"

typedef struct {
  Node *facts;       /* what holds throughout it */
  Node *exists;      /* the facts that do not depend on the lane */
  Node *begin, *end; /* within the loop's bounds only if it has lanes */
} Interior;

Interior find_interior(const Plan *plan);

#endif
