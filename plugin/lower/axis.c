/* The steps that one lane loop goes through. */
#include "ir/attempt.h"
#include "lower/nest.h"
#include "lower/vector/plan.h"

enum { HOISTING_ROUNDS = 3 };

static void lower_run(const Statement *statement, const Surroundings *surroundings, Block *out) {
  Lowering lowering = begin_lowering(statement);
  normalise_masks(&lowering);
  trim(&lowering);
  const Statement *scalar = lowering.current;
  linearise_addresses(&lowering);
  narrow_arithmetic(&lowering);
  rewrite_current(&lowering, &(Rewriter){0});

  Plan *plan = plan_loop(lowering.current);
  Block code = {0};
  lower_block(plan->independence.inspectors, surroundings, &code);
  vectorise(plan, scalar, surroundings, &code);
  finish_lowering(&lowering, code, out);
  leave_remarks(plan, surroundings);
}

/* One test before as many of the loops around as it can cover, which saves a test in every row. */
static Node *test_before_surroundings(const Loop *loop, const Surroundings *surroundings) {
  for (int depth = surroundings->loops.count; depth > 0; depth--) {
    Node *are_apart = bases_are_apart(box_of_surroundings(surroundings, depth, loop), all_accesses(loop->body));
    if (are_apart) return as_one_test(are_apart);
  }
  return NULL;
}

void name_masks(const Loop *loop) {
  Scope *varying = varying_in(loop);
  FOR_EACH(access, all_accesses(loop->body)) {
    if (!access->site || access->is_unreported || access->site->mask) continue;
    access->site->mask = describe_mask(access->guard, loop->counter, varying);
  }
}

void lower_axis(const Statement *statement, const Surroundings *surroundings, Block *out) {
  if (!is_counted(statement->loop))
    decline(
        "it may stop early, on a condition that is not a bound on its lanes; use a mask instead of break or return");
  Lowering lowering = begin_lowering(statement);
  normalise_masks(&lowering);
  name_masks(lowering.current->loop);
  trim(&lowering);
  for (int round = 0; round < HOISTING_ROUNDS; round++) {
    bool has_changed = hoist_loads(&lowering, true);
    if (!(promote_accumulators(&lowering, true) || has_changed)) break;
    normalise_masks(&lowering);
    trim(&lowering);
  }
  Surroundings around = *surroundings;
  around.longest = lowering.current->loop->end;
  around.are_apart = test_before_surroundings(lowering.current->loop, surroundings);
  Block code = {0};
  if (!split_into_runs(lowering.current, lower_run, &around, &code)) lower_run(lowering.current, &around, &code);
  finish_lowering(&lowering, code, out);
}
