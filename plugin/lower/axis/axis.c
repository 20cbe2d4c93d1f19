/* The steps that one lane loop goes through. */
#include "ir/attempt.h"
#include "ir/target.h"
#include "lower/axis/division.h"
#include "lower/nest/nest.h"
#include "lower/vector/plan.h"

enum { HOISTING_ROUNDS = 3 };

static void lower_run(const Statement *statement, const Surroundings *surroundings, Block *out) {
  Lowering lowering = begin_lowering(statement);
  normalise_masks(&lowering);
  trim(&lowering);
  const Statement *scalar = lowering.current;
  linearise_addresses(&lowering);
  shorten_indices(&lowering);
  narrow_arithmetic(&lowering);
  stretch_along_rows(&lowering);
  rewrite_current(&lowering, &(Rewriter){0});

  Plan *plan = plan_loop(lowering.current);
  Block code = {0};
  if (plan->is_better_scalar) {
    emit_copy(&code, scalar);
  } else {
    Surroundings apart = *surroundings;
    apart.passing = NULL;
    lower_block(plan->independence.inspectors, &apart, &code);
    vectorise(plan, scalar, surroundings, &code);
  }
  finish_lowering(&lowering, code, out);
  leave_remarks(plan, surroundings);
}

static void lower_in_runs(const Statement *statement, const Surroundings *surroundings, Block *out) {
  Surroundings in_run = *surroundings;
  in_run.passing = NULL;
  if (!split_into_runs(statement, lower_run, &in_run, out)) lower_run(statement, surroundings, out);
}

/* Two versions, since the runs may be too short to repay their set-up. */
static void lower_by_divisor(const Statement *statement, const Surroundings *surroundings, Block *out) {
  Node *divisor = divisor_of_loads(statement->loop);
  if (!divisor || target.favours_size ||
      !target.has_masked_access(with_lanes(scalar_type(KIND_FLOAT, 32), target.vector_bytes / 4)))
    does_not_apply();
  Node *is_small = less(to_index(divisor), index_constant(SHORTEST_RUN));
  Surroundings apart = *surroundings;
  apart.passing = NULL;
  Lowering whole = begin_lowering(statement), cut = begin_lowering(statement);
  Block whole_code = {0}, cut_code = {0};
  lower_run(whole.current, &apart, &whole_code);
  lower_in_runs(cut.current, &apart, &cut_code);
  emit_all(out, whole_code, is_small);
  emit_all(out, cut_code, negation(is_small));
  for (int at = 0; at < statement->loop->carried.count; at++)
    emit_bind(out, statement->loop->carried.items[at]->result, choose(is_small, whole.results[at], cut.results[at]));
}

static void lower_unfolded(const Statement *statement, const Surroundings *surroundings, Block *out) {
  if (!unfold_periods(statement, lower_in_runs, surroundings, out)) does_not_apply();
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
  lowering.are_apart = test_before_surroundings(lowering.current->loop, surroundings);
  for (int round = 0; round < HOISTING_ROUNDS; round++) {
    bool has_changed = hoist_loads(&lowering, true);
    if (!(promote_accumulators(&lowering, true) || has_changed)) break;
    normalise_masks(&lowering);
    trim(&lowering);
  }
  shorten_extremes(&lowering);
  Surroundings around = *surroundings;
  around.longest = lowering.current->loop->end;
  around.are_apart = lowering.are_apart ?: test_before_surroundings(lowering.current->loop, surroundings);
  Block code = {0};
  if (keep_repeats(&lowering))
    lower_run(lowering.current, &around, &code);
  else if (try_strategy(lower_unfolded, lowering.current, &around, &code) &&
           try_strategy(lower_by_divisor, lowering.current, &around, &code))
    lower_in_runs(lowering.current, &around, &code);
  finish_lowering(&lowering, code, out);
}
