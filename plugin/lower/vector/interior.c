#include "lower/vector/interior.h"

#include "ir/logic.h"
#include "lower/vector/step.h"

static void assume_cut(const Plan *plan, Box *box, Node *literal, Interior *interior) {
  Node *threshold = threshold_of(literal, plan->loop->counter, plan->varying);
  Interval bounds = {threshold, threshold};
  box->condition = truth(true);
  if (!threshold) return;
  if (depends(plan->scope, threshold)) {
    Node *is_moderate = stays_within(box, form_of(threshold), -COUNTER_LIMIT * 4096, COUNTER_LIMIT * 4096);
    if (!is_moderate || !find_bounds(box, form_of(threshold), &bounds)) return;
    interior->exists = both(interior->exists, both(is_moderate, box->condition));
  }
  interior->facts = both(interior->facts, literal);
  if (literal->op == OP_NOT)
    interior->begin = threshold_extreme(OP_MAX, interior->begin, bounds.high);
  else
    interior->end = threshold_extreme(OP_MIN, interior->end, bounds.low);
}

/* An invariant flag beside a cut is taken for the other side of a box, and so as nearly always true. */
static void assume_guard(const Plan *plan, Box *box, Node *guard, Interior *interior) {
  Node *before = interior->facts;
  guard = condition_given(guard, interior->facts);
  if (is_constant(guard)) return;
  FOR_EACH(literal, conjuncts(guard)) assume_cut(plan, box, literal, interior);
  FOR_EACH(literal, conjuncts(guard)) {
    if (before == interior->facts || depends(plan->scope, literal)) continue;
    interior->facts = both(interior->facts, literal);
    interior->exists = both(interior->exists, literal);
  }
}

Interior find_interior(const Plan *plan) {
  Interior interior = {truth(true), truth(true), plan->loop->begin, plan->loop->end};
  Box *box = box_of_loop(plan->loop);
  Block statements = all_statements(plan->loop->body);
  for (int round = 0; round < 2; round++)
    FOR_EACH(statement, statements) {
      Pattern pattern = is_access(statement) ? plan_walk(plan, statement).pattern
                        : statement->loop    ? GATHERED
                                             : UNIFORM;
      if (round == 0 ? pattern == CONTIGUOUS : pattern != UNIFORM) assume_guard(plan, box, statement->guard, &interior);
    }
  return interior;
}
