/* Conditions: as masks, and as tests for a whole step. */
#include "ir/logic.h"
#include "ir/target.h"
#include "lower/vector/step.h"

Node *condition_in(const Step *step, Node *condition) {
  condition = condition_given(condition, step->facts);
  FOR_EACH(mask, step->excluded) {
    if (implies(condition, mask)) return truth(false);
    if (implies(negation(condition), mask)) return truth(true);
  }
  return condition;
}

static Node *merged_bound(Op op, Node *known, Node *bound) {
  return known ? threshold_extreme(op, known, bound) : bound;
}

static Span span_of(Step *step, Node *condition, Node *limit) {
  Span span = {.high = limit, .rest = truth(true)};
  FOR_EACH(literal, conjuncts(condition_in(step, condition))) {
    Node *threshold = threshold_of(literal, step->plan->loop->counter, step->plan->varying);
    if (!threshold)
      span.rest = both(span.rest, literal);
    else if (literal->op == OP_NOT)
      span.low = merged_bound(OP_MAX, span.low, uniform_value(step, threshold));
    else
      span.high = merged_bound(OP_MIN, span.high, uniform_value(step, threshold));
  }
  return span;
}

Span live_span(Step *step, Node *condition) { return span_of(step, condition, step->limit); }

Node *lanes_before(const Step *step, Node *threshold) {
  Node *ahead = threshold == step->limit ? threshold : maximum(threshold, step->first);
  return minimum(subtract(ahead, step->first), index_constant(step->lanes));
}

/* Bytes count from -64, so that 128 lanes fit. */
Lanes first_lanes(Node *count, int bits, int lanes) {
  Type type = scalar_type(KIND_SIGNED, bits);
  int bias = bits == 8 ? -64 : 0;
  return map_parts(OP_LESS, series(type, lanes, bias), broadcast(convert(type, plus(count, bias)), lanes));
}

/* Where the counter fits the lanes, one vector of positions serves every threshold. */
static Lanes prefix_mask(const Step *step, Node *threshold, int bits) {
  Type type = scalar_type(KIND_SIGNED, bits);
  if (bits < 32 || !is_between(step->plan->loop->counter, 0, INT32_MAX - step->lanes) || threshold == step->limit)
    return first_lanes(lanes_before(step, threshold), bits, step->lanes);
  Node *bound = minimum(maximum(threshold, index_constant(0)), index_constant(INT32_MAX));
  Lanes positions = map_parts(OP_ADD, broadcast(convert(type, step->first), step->lanes), series(type, step->lanes, 0));
  return map_parts(OP_LESS, positions, broadcast(convert(type, bound), step->lanes));
}

static Lanes inverted(Lanes mask) {
  Lanes inverse = {0};
  FOR_EACH(part, mask) PUSH(inverse, negation(part));
  return inverse;
}

static Lanes uniform_mask(Step *step, Node *condition, int bits) {
  Type type = register_type(scalar_type(KIND_BOOL, bits), step->lanes);
  Lanes mask = {0};
  for (int lane = 0; lane < step->lanes; lane += type.lanes) PUSH(mask, make(OP_SPLAT, type, 1, &condition));
  return mask;
}

/* Of a conjunct that is no cut. */
static Lanes literal_mask(Step *step, Node *literal, int bits) {
  Node **operands = literal->operands;
  switch (literal->op) {
  case OP_WHOLE: return mask_of(step, operands[0], bits);
  case OP_VARIABLE: return resize_mask(*(Lanes *)map_get(&step->values, literal), bits);
  case OP_OR: return map_parts(OP_OR, mask_of(step, operands[0], bits), mask_of(step, operands[1], bits));
  case OP_NOT: return inverted(mask_of(step, operands[0], bits));
  default: return resize_mask(map_parts(literal->op, vector_of(step, operands[0]), vector_of(step, operands[1])), bits);
  }
}

static Lanes span_mask(Step *step, Span span, int bits) {
  Node *uniform = truth(true);
  FOR_EACH(literal, conjuncts(span.rest))
    if (!is_varying(step, literal)) uniform = both(uniform, uniform_value(step, literal));
  Lanes mask = uniform_mask(step, uniform, bits);
  if (is_false(uniform)) return mask;
  if (span.high) mask = map_parts(OP_AND, mask, prefix_mask(step, span.high, bits));
  if (span.low) mask = map_parts(OP_AND, mask, inverted(prefix_mask(step, span.low, bits)));
  FOR_EACH(literal, conjuncts(span.rest))
    if (is_varying(step, literal)) mask = map_parts(OP_AND, mask, literal_mask(step, literal, bits));
  return mask;
}

Lanes mask_of(Step *step, Node *condition, int bits) {
  Map *masks = &step->masks[__builtin_ctz(bits / 8)];
  const Lanes *known = map_get(masks, condition);
  return known ? *known : remember(masks, condition, span_mask(step, span_of(step, condition, NULL), bits));
}

Lanes live_mask(Step *step, Node *condition, int bits) {
  return step->limit ? span_mask(step, live_span(step, condition), bits) : mask_of(step, condition, bits);
}

Node *any_lane(Lanes mask) {
  Node *merged = NULL;
  FOR_EACH(part, mask) merged = merged ? either(merged, part) : part;
  return unary(OP_ANY, merged);
}

Guard split_guard(Step *step, Node *condition) {
  Guard guard = {truth(true), truth(true)};
  FOR_EACH(conjunct, conjuncts(condition_in(step, condition))) {
    if (is_varying(step, conjunct))
      guard.per_lane = both(guard.per_lane, conjunct);
    else
      guard.whole = both(guard.whole, uniform_value(step, conjunct));
  }
  return guard;
}

Guard guard_of(Step *step, const Statement *statement) {
  return split_guard(step, both(step->enclosing, statement->guard));
}

Node *any_passes(Step *step, Guard guard) {
  return is_true(guard.per_lane) ? guard.whole
                                 : both(guard.whole, any_lane(live_mask(step, guard.per_lane, step->plan->mask_bits)));
}
