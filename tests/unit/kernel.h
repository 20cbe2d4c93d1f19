/* Regions built as the bridge would build them from a kernel. */
#ifndef TROWEL_UNIT_KERNEL_H
#define TROWEL_UNIT_KERNEL_H

#include "unit.h"

/* A loop that statements can be added to. */
typedef struct {
  Region *region;
  Statement *statement;
  Loop *loop;
  Node *lane; /* its counter */
} Lanes;

/* Each appends a lane loop over [0, count): to the region, or to another loop's body. */
Lanes add_lanes(Region *region, Node *count);
Lanes add_inner_lanes(Lanes outer, Node *count);

/* The only loop of a new region. */
static inline Lanes lone_lanes(Node *count) { return add_lanes(NEW(Region), count); }

typedef struct {
  Node *base;
  Type type;
} Array;

Array pointer_to(Type type);
Array restrict_pointer_to(Type type);
Array local_array(Type type, int count);

/* An int argument, as an index. */
static inline Node *int_argument(void) { return to_index(argument(I32)); }

Statement *load_if(Lanes lanes, Node *mask, Array array, Node *index);
Statement *store_if(Lanes lanes, Node *mask, Array array, Node *index, Node *value);
static inline Statement *load(Lanes lanes, Array array, Node *index) {
  return load_if(lanes, truth(true), array, index);
}
static inline Statement *store(Lanes lanes, Array array, Node *index, Node *value) {
  return store_if(lanes, truth(true), array, index, value);
}

/* A new array's element at the lane. */
static inline Node *lane_value(Lanes lanes, Type type) { return load(lanes, pointer_to(type), lanes.lane)->result; }

/* A value that starts at zero, and whose result is an output of the region. */
Carried *accumulator(Lanes lanes, Type type);

/* Runs optimise_region, and checks that a region that it changed is sound. */
bool optimise(Region *region);

/* The accesses to an array that run when every run-time test passes. */
Block fast_accesses(Block block, Array array);

static inline const char *remark_on(const Statement *statement) { return statement->site->remark; }

#endif
