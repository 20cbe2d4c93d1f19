#include "lower/vector/interior.h"

#include "ir/logic.h"
#include "ir/target.h"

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

/* A bound on an outer counter, which nothing in the loop waits to fail. */
static bool is_border(const Plan *plan, Node *literal) {
  Node *comparison = literal->op == OP_NOT ? literal->operands[0] : literal;
  if (comparison->op != OP_LESS || !comparison->newest || !is_integer(comparison->operands[0]->type)) return false;
  FOR_EACH(statement, all_statements(plan->loop->body))
    if (implies(statement->guard, negation(literal))) return false;
  return true;
}

/* An invariant flag beside a cut is taken for the other side of a box, and so as nearly always true. */
static void assume_guard(const Plan *plan, Box *box, Node *guard, Interior *interior) {
  Node *before = interior->facts;
  guard = condition_given(guard, interior->facts);
  if (is_constant(guard)) return;
  FOR_EACH(literal, conjuncts(guard)) assume_cut(plan, box, literal, interior);
  bool has_cut = before != interior->facts;
  FOR_EACH(literal, conjuncts(guard)) {
    if (depends(plan->scope, literal) || !(has_cut || is_border(plan, literal))) continue;
    interior->facts = both(interior->facts, literal);
    interior->exists = both(interior->exists, literal);
  }
}

static bool is_contiguous(const Plan *plan, const Statement *statement) {
  return is_access(statement) && plan_walk(plan, statement).pattern == CONTIGUOUS;
}

static bool moves_with_lanes(const Plan *plan, const Statement *statement) {
  return is_access(statement) && plan_walk(plan, statement).pattern != UNIFORM;
}

/* Contiguous accesses choose first, since the other cases of a clamp have the opposite masks. */
Interior find_interior(const Plan *plan) {
  Interior interior = {truth(true), truth(true), plan->loop->begin, plan->loop->end};
  Box *box = box_of_loop(plan->loop);
  Block statements = all_statements(plan->loop->body);
  FOR_EACH(statement, statements)
    if (is_contiguous(plan, statement)) assume_guard(plan, box, statement->guard, &interior);
  FOR_EACH(statement, statements)
    if (statement->loop || moves_with_lanes(plan, statement)) assume_guard(plan, box, statement->guard, &interior);
  return interior;
}

static Node *mask_of_all_loads(const Plan *plan) {
  Node *mask = truth(false);
  FOR_EACH(load, plan->loop->body)
    if (load->kind == LOAD && moves_with_lanes(plan, load)) mask = shared_conjuncts(mask, load->guard);
  return is_false(mask) || has_loop(plan->loop->body) || target.favours_size ? truth(true) : mask;
}

Exterior find_exterior(const Plan *plan) {
  Node *begin = plan->loop->begin, *end = plan->loop->end, *low = begin, *high = end, *mask = truth(true),
       *flags = mask;
  FOR_EACH(literal, conjuncts(mask_of_all_loads(plan))) {
    Node *threshold = threshold_of(literal, plan->loop->counter, plan->scope);
    if (!threshold && depends(plan->scope, literal)) continue;
    mask = both(mask, literal);
    if (!threshold)
      flags = both(flags, literal);
    else if (literal->op == OP_NOT)
      low = threshold_extreme(OP_MAX, low, threshold);
    else
      high = threshold_extreme(OP_MIN, high, threshold);
  }
  bool has_head = !is_between(difference(low, begin), INT64_MIN, plan->narrow - 1);
  bool has_tail = !is_between(difference(end, high), INT64_MIN, plan->narrow - 1);
  if (!has_head && !has_tail) return (Exterior){NULL, begin, end};
  if (has_head) begin = round_down(begin, minimum(low, end), plan->narrow);
  end = minimum(round_down(begin, plus(high, plan->narrow - 1), plan->narrow), end);
  return (Exterior){mask, begin, choose(both(flags, less(low, high)), end, begin)};
}
