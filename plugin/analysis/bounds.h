/* The least and greatest values that an index takes over a nest of loops, as expressions known before the nest. */
#ifndef TROWEL_ANALYSIS_BOUNDS_H
#define TROWEL_ANALYSIS_BOUNDS_H

#include "analysis/form.h"

/* Both ends are included, and of the index type. */
typedef struct {
  Node *low, *high;
} Interval;

typedef struct {
  Scope *scope;      /* what varies over the box */
  Map loops;         /* counter -> Loop */
  Map known;         /* atom -> Interval, for atoms measured at run time */
  Nodes unbounded;   /* the atoms that made the last query fail */
  Node *condition;   /* what must hold, at run time, for the answers so far to be right */
  bool trusts_types; /* any 32-bit atom is bounded by its range */
} Box;

static inline Interval constant_interval(Range range) {
  return (Interval){index_constant(big_low(range.low)), index_constant(big_low(range.high))};
}

/* The iterations of a loop and of those inside it. */
Box *box_of_loop(const Loop *loop);

/* One run of a block. */
Box *box_of_block(Block block);

void set_bounds(Box *box, Node *atom, Interval interval);

/* Masks are ignored, and so is overflow in the sum itself: the caller either checks the result's size or knows that
   it is an offset within one object. The answer means nothing if a loop in the box runs no iteration. */
bool find_bounds(Box *box, const Form *form, Interval *interval);

/* The condition that a form stays within [low, high] over the box, or null if it cannot be had. */
Node *stays_within(Box *box, const Form *form, int64_t low, int64_t high);

#endif
