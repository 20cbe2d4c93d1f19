/* One vector step of a lane loop: the scalar body, restated for several lanes at once. */
#ifndef TROWEL_LOWER_VECTOR_STEP_H
#define TROWEL_LOWER_VECTOR_STEP_H

#include "lower/vector/indexing.h"
#include "lower/vector/shuffle.h"

typedef struct {
  const Plan *plan;
  int lanes;
  Node *first;         /* the counter of lane 0, which is always live */
  Node *limit;         /* lanes from here on are off; null if all are live */
  Node *facts;         /* scalar conditions that hold in every lane */
  Nodes excluded;      /* conjunctions that hold in no lane */
  Node *enclosing;     /* the scalar condition under which a lane runs the inner loop being emitted */
  const Map *streamed; /* null, or the stores that bypass the cache where `streams` holds */
  Node *streams;
  Node *begin; /* null, or a value that `first` is whole steps past */
  Block *out;

  Rewriter uniform; /* scalar node -> the node for its one value */
  Map values;       /* scalar node -> Lanes */
  Map masks[4];     /* the same for conditions, by element width */
  Map spills;       /* scalar node -> the scratch that holds its lanes */
  Map unchanged;    /* a load's result -> the load, if all its lanes were on and nothing has been stored since */
  Map pieces[2];    /* a load's result -> its Lanes in parts that fill a register at two and at four times the width */
  Map fields;       /* a load's result -> its Field, if it came from records */
  Map lazy;         /* scalar node -> the Role whose scan or recurrence gives its value */
  Map zeroed;       /* a varying load's result -> its guard, outside which its lanes are zero */
  Lanes *state;     /* see carried.c */
} Step;

/* A statement's guard as a test for the whole step, and a scalar condition that differs by lane. */
typedef struct {
  Node *whole, *per_lane;
} Guard;

/* value.c */
Node *uniform_value(Step *step, Node *node);
Lanes vector_of(Step *step, Node *node);
Lanes remember(Map *map, const Node *node, Lanes value);
void set_value(Step *step, Node *node, Lanes value);
bool is_varying(const Step *step, const Node *node);

/* The load, if the node only replaces its off lanes by the zeros that they have anyway. Else the node. */
Node *without_zeroing(const Step *step, Node *node);

/* A value or, for a condition, its mask at the plan's width. */
Lanes lanes_of(Step *step, Node *node);
Lanes map_parts(Op op, Lanes left, Lanes right);
Lanes select_lanes(Lanes mask, Lanes yes, Lanes no);

/* conversion.c */
Lanes converted(Step *step, Node *node);

/* mask.c: the condition, simplified by what is known of the step. */
Node *condition_in(const Step *step, Node *condition);
Lanes mask_of(Step *step, Node *condition, int bits);

/* A condition as bounds on the counter, each null if there is none, and whatever else it asks. */
typedef struct {
  Node *low, *high, *rest;
} Span;

Span live_span(Step *step, Node *condition);

/* How many of the step's lanes lie before a threshold; a mask of the first `count` of so many lanes. */
Node *lanes_before(const Step *step, Node *threshold);
Lanes first_lanes(Node *count, int bits, int lanes);

Guard split_guard(Step *step, Node *condition);
Guard guard_of(Step *step, const Statement *statement);
static inline bool is_full(const Step *step, Guard guard) { return is_true(guard.per_lane) && !step->limit; }

/* The lanes that are live and pass the condition; whether there are any. */
Lanes live_mask(Step *step, Node *condition, int bits);
Node *any_lane(Lanes mask);

/* The test for making something once if any lane passes the guard. */
Node *any_passes(Step *step, Guard guard);

/* lane.c: a scalar node's value in one lane; whether that lane is live and passes a condition. */
Node *value_in_lane(Step *step, Node *node, int lane);
Node *passes_in_lane(Step *step, Node *condition, int lane);

/* Copies lanes to a new scratch, and reads them from one. */
Node *spill(Step *step, Lanes value);
Lanes reload(Step *step, Node *memory, Type scalar, int lanes, Node *guard);

/* Code under a guard, as a loop that runs once; and a value computed in it, which is zero where it does not run.
   Without that, a vector would be put together after the branch, from as many merged scalars as it has lanes. */
Loop *emit_branch(Step *step, Node *guard);
Node *leave_branch(Loop *branch, Node *value);

/* A loop over some lanes of the step at run time, and the test of a spilled mask in it. */
Loop *lane_by_lane(Step *step, Node *guard, int first, int count);
Node *element_at(Loop *loop, Node *memory, Type scalar);

void widen_call(Step *step, const Statement *call);
/* lookup.c */
Lanes look_up_in_table(Step *step, const Statement *load, Guard guard, const Indexing *indexing);

/* The elements at the unsigned `offsets` from the address. None is past `last`, which is under two registers away. */
Node *look_up_in_window(Step *step, const Statement *load, Node *guard, Node *address, Node *last, Node *offsets);

/* repeat.c */
Lanes load_repeated(Step *step, const Statement *load, Node *guard, Repeat repeat);

/* packing.c */
void store_packed(Step *step, const Statement *store, Node *address);

/* serial.c */
void widen_serial(Step *step, Block accesses);

/* gather.c */
Lanes gather(Step *step, const Statement *load, Guard guard);

/* False for a gather that has something faster than one scalar load for each lane. */
bool loads_lane_by_lane(Step *step, const Statement *load);

/* An access one lane at a time, for the lanes of one register. */
Node *gather_part(Step *step, const Statement *load, Guard guard, int first, Type type);
void scatter_part(Step *step, const Statement *store, Guard guard, int first, Node *value);

/* The address of a lane, or of some scratch of at least 16 bytes if the lane is off. */
Node *safe_address(Step *step, const Statement *access, Guard guard, int lane);

/* access.c */
void widen_access(Step *step, const Statement *access);
void widen_prefetch(Step *step, const Statement *prefetch);
void set_loaded(Step *step, const Statement *load, Lanes value);
/* Emits unmasked stores of consecutive vectors for the access, streaming where the step does. */
void store_vectors(Step *step, const Statement *store, Node *guard, Node *address, Lanes value);
Node *first_address(Step *step, const Statement *access);

/* group.c */
void widen_group(Step *step, const Group *group);

/* across.c */
void widen_across(Step *step, const Statement *statement);

/* body.c */
void widen_block(Step *step, Block block);

/* carried.c. The state has two entries a role: its value, and the winning lanes' positions if it leads a selection.
   Between loops it has the plan's narrow width, or is one scalar for a scan or recurrence. */
Lanes *initial_state(const Plan *plan);
Lanes *enter_state(const Plan *plan, const Lanes *between, int lanes);
Lanes *leave_state(const Plan *plan, const Lanes *inside, int lanes);
void open_carried(Step *step);
Lanes *next_state(Step *step);
void resolve_lazy(Step *step, const Role *role);
Node *final_value(const Plan *plan, const Lanes *between, int role_index);

#endif
