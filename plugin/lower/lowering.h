/* A loop on its way to vector code, and the steps that prepare it. Each step replaces `current` by a loop that
   defines the same results. */
#ifndef TROWEL_LOWER_LOWERING_H
#define TROWEL_LOWER_LOWERING_H

#include "analysis/footprint.h"
#include "analysis/mask.h"
#include "ir/rewrite.h"

typedef struct {
  const Statement *original;
  Statement *current;
  Block before, after; /* `before` carries its own guards; `after` runs under the condition */
  Node *condition;     /* where it fails, the original runs instead */
  Node *are_apart;     /* null, or a test from outside the loops that settles overlap between different pointers */
  Node **results;      /* the original's results, where the condition holds */
} Lowering;

/* The vectors of a reduction that runs on through the loop around its lane loop. They are folded after that one. */
typedef struct {
  int carried; /* which of that loop's */
  Op op;
  Nodes insides, nexts;
} PartialSum;

typedef struct {
  const Loop *loop;
  bool *is_reduction; /* for each of its carried values */
  LIST(PartialSum *) sums;
} Passing;

/* What surrounds a lane loop. */
typedef struct {
  Loops loops;       /* innermost first */
  Node **streams;    /* the condition under which the outermost statement has made streaming stores */
  int first_id;      /* variables from this id on are defined inside the outermost statement */
  Passing *passing;  /* of the innermost loop, or null */
  const Map *loaded; /* the base pointers that the region loads from */
  Node *are_apart;   /* null, or a test from outside the loops that settles overlap between different pointers */
  Node *longest;     /* the lane loop's end before it was cut into runs */
  bool is_grouped;   /* several rows run side by side */
} Surroundings;

Surroundings inside_of(const Loop *loop, const Surroundings *surroundings);

/* One way to lower a loop. It emits statements that define the loop's results, or declines. */
typedef void Strategy(const Statement *loop, const Surroundings *surroundings, Block *out);

/* Returns null, or why the strategy declined; then it has emitted nothing. */
const char *try_strategy(Strategy *strategy, const Statement *statement, const Surroundings *surroundings, Block *out);
void does_not_apply(void) __attribute__((noreturn));

/* One test that the loop's pointers are apart, before as many of the loops around as it can cover; or null. */
Node *test_before_surroundings(const Loop *loop, const Surroundings *surroundings);

/* The iterations of the innermost `depth` surrounding loops, and of the loop within them if there is one. */
Box *box_of_surroundings(const Surroundings *surroundings, int depth, const Loop *within);

enum { CACHE_LINE = 64 };

/* Output of a nest that moves this much has left the last-level cache before anyone reads it. */
enum { UNCACHED_BYTES = 16 << 20 };

/* How far ahead of such a nest its loads are fetched. */
enum { STREAM_AHEAD_BYTES = 4096 };

/* traffic.c: whether the lane loop and those around it move more than so many bytes. Known before them all. */
Node *moves_more_than(int64_t bytes, const Loop *lanes, Node *longest, const Surroundings *surroundings);

/* The condition as one value, computed once, rather than as a chain of branches. */
Node *as_one_test(Node *condition);

/* `is_settled || test`, where the test is computed only if it is needed. */
Node *unless_settled(Node *is_settled, Node *test, Block *out);

Lowering begin_lowering(const Statement *loop);
void require(Lowering *lowering, Node *condition);

/* The guard under which the current loop runs at least once. */
Node *is_entered(const Lowering *lowering);

/* Emits `code`, which stands for the current loop, with what goes around it and the fallback. */
void finish_lowering(const Lowering *lowering, Block code, Block *out);

/* Copies the current loop through the rewriter, which also dissolves its binds, and drops what is dead in it. */
void rewrite_current(Lowering *lowering, Rewriter *rewriter);

/* Replaces the current loop by one with the same variables. */
void set_loop(Lowering *lowering, Loop *loop);

static inline Block block_of(Statement *statement) {
  Block block = {0};
  PUSH(block, statement);
  return block;
}

/* cuts.c: turns comparisons of linear indices into cuts. */
void normalise_masks(Lowering *lowering);
void normalise_outer_masks(Lowering *lowering); /* leaves those that also move with an inner loop */
Node *condition_as_cuts(Axis *axis, Node *condition);

/* trim.c: drops the lanes at both ends that do nothing. Returns whether it did. */
bool trim(Lowering *lowering);

/* hoist.c: moves invariant loads out; keeps an accumulator that lives in memory in a carried value.
   With `may_test`, also where only a run-time test shows it to be right. Each returns whether it changed the loop. */
bool hoist_loads(Lowering *lowering, bool may_test);
bool promote_accumulators(Lowering *lowering, bool may_test);

/* The condition that some iteration passes the guard, or null if that cannot be known beforehand. */
Node *some_lane_passes(const Loop *loop, Node *guard, Scope *scope);

/* addresses.c: makes addresses linear by doing 32-bit arithmetic in 64 bits; and also by making an access through
   a clamp or a choice into one masked access for each case. */
void widen_indices(Lowering *lowering);
void linearise_addresses(Lowering *lowering);

/* split.c: cuts the axis into runs within which no index wraps, and hands each run's loop to `lower`.
   Returns false if there is nothing to cut. */
enum { SHORTEST_RUN = 16 }; /* of one quotient, that costs less than a gather */
bool split_into_runs(const Statement *statement, Strategy *lower, const Surroundings *surroundings, Block *out);

/* unfold.c: makes one iteration of each period of an index such as i / 2, and hands that loop to `lower`.
   Returns false if there is no such index. */
bool unfold_periods(const Statement *statement, Strategy *lower, const Surroundings *surroundings, Block *out);

bool has_short_period(const Loop *loop);

/* along_rows.c: an inner loop in which each lane walks along a row of its own takes several elements a trip. */
void stretch_along_rows(Lowering *lowering);

/* short_indices.c: divides, masks and converts indices in 32 bits, behind a test that they fit. */
void shorten_indices(Lowering *lowering);

/* extremes.c: keeps a minimum or maximum in a type as narrow as its terms. */
void shorten_extremes(Lowering *lowering);

/* narrow.c: does integer arithmetic in the narrowest lanes that give the same result. */
void narrow_arithmetic(Lowering *lowering);

#endif
