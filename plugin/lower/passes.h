/* The passes over a whole region, in the order that pipeline.c runs them. */
#ifndef TROWEL_LOWER_PASSES_H
#define TROWEL_LOWER_PASSES_H

#include "ir/statement.h"

/* Gives loops a trip count, and induction variables a closed form. */
void count_loops(Region *region);

/* Unrolls short plain loops inside lane loops. */
void unroll_inner_loops(Region *region);

/* Vectorises each nest of lane loops. */
void lower_nests(Region *region);

/* Emits every iteration of a loop with a constant count. */
void unroll(const Statement *loop, Block *out);

#endif
