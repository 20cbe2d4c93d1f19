/* Backing out of work, and the limit on it. */
#include "ir/attempt.h"
#include "kernel.h"

static void spend_units(void *units) { spend(*(long *)units); }
static void decline_with(void *reason) { decline(reason); }
static void give_up_with(void *reason) { give_up(reason); }

/* An attempt within another. */
typedef struct {
  void (*work)(void *);
  void *argument;
  const char *reason;
  bool has_returned;
} Inner;

static void attempt_inner(void *argument) {
  Inner *inner = argument;
  inner->reason = attempt(inner->work, inner->argument);
  inner->has_returned = true;
}

TEST(attempt_that_declines_leaves_only_itself) {
  Inner inner = {decline_with, "an obstacle"};
  CU_ASSERT(!attempt_within(1, attempt_inner, &inner) && inner.has_returned);
  ASSERT_SAYS(inner.reason, "an obstacle");
}

TEST(attempt_that_gives_up_leaves_them_all) {
  Inner inner = {give_up_with, "a dead end"};
  ASSERT_SAYS(attempt_within(1, attempt_inner, &inner), "a dead end");
  CU_ASSERT(!inner.has_returned);
}

TEST(budget_may_be_spent_but_not_passed) {
  Inner within = {spend_units, &(long){100}}, past = {spend_units, &(long){101}};
  ASSERT_SAYS(attempt_within(100, attempt_inner, &past), "work budget");
  CU_ASSERT(!past.has_returned);
  CU_ASSERT(!attempt_within(100, attempt_inner, &within) && within.has_returned && !within.reason);
}

static void build_long_sum(void *terms) {
  Node *sum = argument(I32);
  for (; *(int *)terms > 0; --*(int *)terms) sum = add(sum, argument(I32));
}

TEST(budget_is_spent_by_building_nodes) {
  int terms = 1000;
  ASSERT_SAYS(attempt_within(terms, build_long_sum, &terms), "work budget");
  CU_ASSERT(terms > 0);
}

/* Every pair of its accesses must be compared. */
static Lanes tangle(int stores) {
  Lanes lanes = lone_lanes(int_argument());
  Array x = pointer_to(F32);
  for (int at = 0; at < stores; at++) store(lanes, x, plus(lanes.lane, -at), constant(F32, 0));
  return lanes;
}

TEST(budget_declines_a_huge_loop_and_spares_the_next_region) {
  Lanes huge = tangle(1100);
  CU_ASSERT(!optimise(huge.region) && huge.statement->site->is_declined);
  ASSERT_SAYS(remark_on(huge.statement), "work budget");
  release_region();
  CU_ASSERT(optimise(tangle(2).region));
}
