/* Everything decided about a lane loop before any vector code is made. */
#ifndef TROWEL_LOWER_VECTOR_PLAN_H
#define TROWEL_LOWER_VECTOR_PLAN_H

#include "analysis/carried.h"
#include "analysis/dependence.h"
#include "analysis/pointer.h"
#include "lower/lowering.h"

/* The widest stride, in elements, that is taken as whole vectors and shuffles. */
enum { MAX_INTERLEAVE = 8 };

/* Accesses with one stride to neighbouring elements, such as the fields of a record. They are made together. */
typedef struct {
  Block members;  /* by rising address */
  bool is_serial; /* instead: scatters and the loads that feed them, in the source's order, made lane after lane */
} Group;

typedef struct {
  Statement *statement; /* the loop as scheduled */
  Loop *loop;
  Scope *varying, *scope;
  Roles roles;
  Map groups;      /* access -> Group */
  Map serial;      /* the members of the serial group */
  Map narrow_sums; /* Role -> NarrowSum */
  Map across;      /* the inner loops that fold across */
  Independence independence;
  int narrow;    /* lanes in one register of the widest element */
  int wide;      /* lanes in a step of the main loop */
  int mask_bits; /* of masks that no access or comparison gives a width to */
  int narrowest_bits;
  bool has_native_masks;
  bool has_repeats;      /* loads whose runs of lanes should line up with the steps */
  bool has_short_tails;  /* a tail of a few lanes takes a shorter vector */
  bool mostly_gathers;   /* a step costs as much as its lanes would one by one, however few are live */
  bool is_better_scalar; /* its vectors are too short to repay gathering them and testing the indices */
  bool is_light;         /* memory rather than arithmetic would limit it */
} Plan;

/* Declines if the loop cannot run in vectors. */
Plan *plan_loop(const Statement *loop);

/* schedule.c: finds groups, and orders the body as the vector code will run it. */
void schedule(Plan *plan);

/* driver.c: emits the vector loops, their tests, and as their fallback `scalar`, which has the same bounds. */
void vectorise(const Plan *plan, const Statement *scalar, const Surroundings *surroundings, Block *out);

/* across.c: whether an inner lane loop is a short reduction that each of the outer lanes runs in its own vectors. */
bool folds_across(const Loop *outer, const Statement *statement);

/* packing.c: for a store that appends to an array, where each lane would store; else null. */
Node *packed_address(const Plan *plan, const Statement *store);

/* remarks.c */
void leave_remarks(const Plan *plan, const Surroundings *surroundings);

static inline Walk plan_walk(const Plan *plan, const Statement *access) {
  return walk_of(access, plan->loop->counter, plan->varying);
}

static inline Repeat plan_repeat(const Plan *plan, const Statement *access) {
  return map_get(&plan->serial, access) ? (Repeat){0} : repeat_of(access, plan->loop->counter, plan->varying);
}

static inline bool is_always_short(const Loop *loop) { return loop->is_short && is_true(loop->is_short); }

/* Whether a constant stride is short enough to take as whole vectors and shuffles. */
bool is_interleaved(const Statement *access, Walk walk);
/* The order of a float fold must not depend on addresses or on other rows. */
bool folds_floats(const Plan *plan);

#endif
