/* A gather whose address is origin + index * the element's size, with a 32-bit index. */
#ifndef TROWEL_LOWER_VECTOR_INDEXING_H
#define TROWEL_LOWER_VECTOR_INDEXING_H

#include "lower/vector/plan.h"

typedef struct {
  Node *index, *origin;
} Indexing;

bool as_indexing(const Plan *plan, const Statement *load, Indexing *indexing);

/* Whether it reads a declared array, all of which may be loaded. */
static inline bool is_known_table(const Indexing *indexing) {
  const Object *object = base_of(indexing->origin)->object;
  return object && object->bytes && is_constant(offset_of(indexing->origin));
}

/* The indices that a live lane can have, as constants. */
Interval table_reach(const Statement *load, const Indexing *indexing);

/* How many registers hold all that the index can reach, if the target can look elements up in those; else zero. */
int table_registers(const Statement *load, const Indexing *indexing);

static inline bool is_table_lookup(const Plan *plan, const Statement *access, Indexing *indexing) {
  return access->kind == LOAD && !map_get(&plan->serial, access) && as_indexing(plan, access, indexing) &&
         table_registers(access, indexing);
}

#endif
