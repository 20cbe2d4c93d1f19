/* The steps that one lane loop goes through. */
#include "ir/attempt.h"
#include "lower/nest.h"
#include "lower/vector/plan.h"

enum { HOISTING_ROUNDS = 3 };

typedef struct {
  Surroundings surroundings;
  Node *longest; /* the count of the loop before it was cut into runs */
} Run;

static void lower_run(const Statement *statement, const Surroundings *surroundings, Block *out) {
  Lowering lowering = begin_lowering(statement);
  normalise_masks(&lowering);
  trim(&lowering);
  linearise_addresses(&lowering);
  narrow_arithmetic(&lowering);
  rewrite_current(&lowering, &(Rewriter){0});

  Plan *plan = plan_loop(lowering.current);
  Block code = {0}, inspectors = {0};
  emit_all(&inspectors, plan->independence.inspectors, truth(true));
  lower_block(inspectors, surroundings, &code);
  vectorise(plan, ((const Run *)surroundings)->longest, surroundings, &code);
  finish_lowering(&lowering, code, out);
  leave_remarks(plan, surroundings);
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
  Run run = {*surroundings, lowering.current->loop->end};
  Block code = {0};
  if (!split_into_runs(lowering.current, lower_run, &run.surroundings, &code))
    lower_run(lowering.current, &run.surroundings, &code);
  finish_lowering(&lowering, code, out);
}
