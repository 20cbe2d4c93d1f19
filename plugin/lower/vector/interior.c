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

/* A light body may keep its unmasked loads, since a second copy of it costs little. */
static Block loads_to_skip(const Plan *plan) {
  Block loads = {0};
  FOR_EACH(load, has_loop(plan->loop->body) || target.favours_size ? (Block){0} : plan->loop->body)
    if (load->kind == LOAD && moves_with_lanes(plan, load) && !(plan->is_light && is_true(load->guard)))
      PUSH(loads, load);
  return loads;
}

/* Outside [low, high), and wherever the flags fail, none of the masks holds. */
typedef struct {
  Nodes masks;
  Node *low, *high, *flags;
} Live;

static Live under_shared_mask(const Plan *plan, Block loads) {
  Live live = {{0}, plan->loop->begin, plan->loop->end, truth(true)};
  Node *shared = truth(!loads.count), *mask = truth(true);
  FOR_EACH(load, loads) shared = shared_conjuncts(shared, load->guard);
  FOR_EACH(literal, conjuncts(shared)) {
    Node *threshold = threshold_of(literal, plan->loop->counter, plan->scope);
    if (!threshold && depends(plan->scope, literal)) continue;
    mask = both(mask, literal);
    if (!threshold)
      live.flags = both(live.flags, literal);
    else if (literal->op == OP_NOT)
      live.low = threshold_extreme(OP_MAX, live.low, threshold);
    else
      live.high = threshold_extreme(OP_MIN, live.high, threshold);
  }
  PUSH(live.masks, mask);
  return live;
}

/* Each load may end at a lane of its own, as the rows of a triangle do. */
static Live before_last_end(const Plan *plan, Block loads, Live otherwise) {
  Live live = {{0}, plan->loop->begin, NULL, truth(true)};
  FOR_EACH(load, loads) {
    Node *end = NULL;
    FOR_EACH(literal, conjuncts(load->guard))
      if (!end && literal->op != OP_NOT && (end = threshold_of(literal, plan->loop->counter, plan->scope)))
        PUSH(live.masks, literal);
    if (!end) return otherwise;
    live.high = live.high ? threshold_extreme(OP_MAX, live.high, end) : end;
  }
  if (live.high) live.high = threshold_extreme(OP_MIN, live.high, plan->loop->end);
  return live.high ? live : otherwise;
}

Exterior find_exterior(const Plan *plan) {
  Node *begin = plan->loop->begin, *end = plan->loop->end;
  Block loads = loads_to_skip(plan);
  Live live = under_shared_mask(plan, loads);
  if (live.low == begin && live.high == end) live = before_last_end(plan, loads, live);
  bool has_head = !is_between(difference(live.low, begin), INT64_MIN, plan->narrow - 1);
  bool has_tail = !is_between(difference(end, live.high), INT64_MIN, plan->narrow - 1);
  if (!has_head && !has_tail) return (Exterior){{0}, begin, end};
  if (has_head) begin = round_down(begin, minimum(live.low, end), plan->narrow);
  end = minimum(round_down(begin, plus(live.high, plan->narrow - 1), plan->narrow), end);
  return (Exterior){live.masks, begin, choose(both(live.flags, less(live.low, live.high)), end, begin)};
}
