/* The stretch of memory that an access covers over a nest, and run-time tests built on it. */
#ifndef TROWEL_ANALYSIS_FOOTPRINT_H
#define TROWEL_ANALYSIS_FOOTPRINT_H

#include "analysis/bounds.h"

typedef LIST(const Loop *) Loops;

/* The first byte, and the one past the last. */
bool find_footprint(Box *box, const Statement *access, Interval *bytes);

/* Gives the box a footprint for the access, from its mask and the types of its indices if nothing else serves.
   `guards` keeps the mask that each such footprint rests on. */
bool bound_by_mask(Box *box, const Statement *access, Map *guards);

Node *are_disjoint(Interval a, Interval b);

/* The condition that two accesses share no byte over the box, or null if one of them has no bounds. */
Node *are_apart(Box *box, const Statement *first, const Statement *second);

/* The condition that no store shares a byte with an access from another base pointer, or null. */
Node *bases_are_apart(Box *box, Block accesses);

/* The condition that different iterations of the loops, innermost first, give the access different bytes.
   `reach` is how many bytes one iteration covers. Null if the address is not linear in their counters. */
Node *is_injective(Box *box, Node *address, Node *reach, Loops loops);

#endif
