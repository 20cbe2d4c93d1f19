/* When the iterations of a whole nest may run in another order. */
#ifndef TROWEL_ANALYSIS_REORDER_H
#define TROWEL_ANALYSIS_REORDER_H

#include "analysis/path.h"

/* The condition that two accesses of the nest meet, if at all, only where `axes` have the same counters: they are
   apart, or they are one address that differs for each value of those. Null if there is no such test. */
Node *meet_only_in_step(Box *box, const Statement *first, const Statement *second, Loops axes);

/* The condition that accesses with different addresses never overlap, and that each store's address differs for
   each iteration of the loops that move it. Null if there is no such test. Loop.is_independent stands for this. */
Node *is_nest_independent(const Statement *nest);

/* Whether the access is to a tile that lives for only one iteration of the loop. */
bool is_private_to(const Loop *loop, const Statement *access);

bool has_private_tile(const Loop *loop);

/* Whether the counter moves the address of every store in the loop, but for those to its private tiles. */
bool moves_every_store(const Loop *loop);

#endif
