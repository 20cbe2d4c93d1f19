/* Expressions: each scalar node becomes one value, registers of values, or masks. */
#include "ir/attempt.h"
#include "ir/logic.h"
#include "ir/target.h"
#include "lower/vector/step.h"

bool is_varying(const Step *step, const Node *node) { return depends(step->plan->varying, node); }

Node *uniform_value(Step *step, Node *node) { return rewrite(&step->uniform, node); }

static Lanes remember(Map *map, const Node *node, Lanes value) {
  Lanes *kept = NEW(Lanes);
  *kept = value;
  map_put(map, node, kept);
  return value;
}

static Map *masks_at(Step *step, int bits) { return &step->masks[__builtin_ctz(bits / 8)]; }

void set_value(Step *step, Node *node, Lanes value) { remember(&step->values, node, value); }

Lanes map_parts(Op op, Lanes left, Lanes right) {
  Lanes result = {0};
  for (int at = 0; at < left.count; at++) PUSH(result, binary(op, left.items[at], right.items[at]));
  return result;
}

Lanes select_lanes(Lanes mask, Lanes yes, Lanes no) {
  Lanes result = {0};
  for (int at = 0; at < yes.count; at++) {
    Node *on = mask.items[at], *a = yes.items[at], *b = no.items[at];
    PUSH(result, a->type.kind == KIND_BOOL ? either(both(on, a), both(negation(on), b)) : choose(on, a, b));
  }
  return result;
}

static Lanes uniform_mask(Step *step, Node *condition, int bits) {
  Type type = register_type(scalar_type(KIND_BOOL, bits), step->lanes);
  Lanes mask = {0};
  for (int lane = 0; lane < step->lanes; lane += type.lanes) PUSH(mask, make(OP_SPLAT, type, 1, &condition));
  return mask;
}

/* The lanes before a threshold. Bytes count from -64, so that 128 lanes fit. */
static Lanes prefix_mask(Step *step, Node *threshold, int bits) {
  Type type = scalar_type(KIND_SIGNED, bits);
  Node *counter = step->plan->loop->counter;
  if (bits >= 32 && is_between(counter, 0, INT32_MAX - step->lanes) && threshold != step->limit) {
    Node *bound = minimum(maximum(threshold, index_constant(0)), index_constant(INT32_MAX));
    Lanes positions =
        map_parts(OP_ADD, broadcast(convert(type, step->first), step->lanes), series(type, step->lanes, 0));
    return map_parts(OP_LESS, positions, broadcast(convert(type, bound), step->lanes));
  }
  int bias = bits == 8 ? -64 : 0;
  Node *ahead = threshold == step->limit ? threshold : maximum(threshold, step->first);
  Node *count = minimum(subtract(ahead, step->first), index_constant(step->lanes));
  return map_parts(OP_LESS, series(type, step->lanes, bias), broadcast(convert(type, plus(count, bias)), step->lanes));
}

static Lanes compute_mask(Step *step, Node *condition, int bits) {
  condition = condition_given(condition, step->facts);
  if (!is_varying(step, condition)) return uniform_mask(step, uniform_value(step, condition), bits);
  Node **operands = condition->operands;
  Lanes mask = {0};
  switch (condition->op) {
  case OP_WHOLE: return mask_of(step, operands[0], bits);
  case OP_VARIABLE: return resize_mask(*(Lanes *)map_get(&step->values, condition), bits);
  case OP_AND:
  case OP_OR: return map_parts(condition->op, mask_of(step, operands[0], bits), mask_of(step, operands[1], bits));
  case OP_NOT:
    FOR_EACH(part, mask_of(step, operands[0], bits)) PUSH(mask, negation(part));
    return mask;
  default: break;
  }
  Node *threshold = threshold_of(condition, step->plan->loop->counter, step->plan->varying);
  if (threshold) return prefix_mask(step, uniform_value(step, threshold), bits);
  return resize_mask(map_parts(condition->op, vector_of(step, operands[0]), vector_of(step, operands[1])), bits);
}

Lanes mask_of(Step *step, Node *condition, int bits) {
  const Lanes *known = map_get(masks_at(step, bits), condition);
  return known ? *known : remember(masks_at(step, bits), condition, compute_mask(step, condition, bits));
}

Lanes live_mask(Step *step, Node *condition, int bits) {
  Lanes mask = mask_of(step, condition, bits);
  return step->limit ? map_parts(OP_AND, prefix_mask(step, step->limit, bits), mask) : mask;
}

Node *any_lane(Lanes mask) {
  Node *merged = NULL;
  FOR_EACH(part, mask) merged = merged ? either(merged, part) : part;
  return unary(OP_ANY, merged);
}

Guard guard_of(Step *step, const Statement *statement) {
  Guard guard = {truth(true), truth(true)};
  FOR_EACH(conjunct, conjuncts(condition_given(both(step->enclosing, statement->guard), step->facts))) {
    if (is_varying(step, conjunct))
      guard.per_lane = both(guard.per_lane, conjunct);
    else
      guard.whole = both(guard.whole, uniform_value(step, conjunct));
  }
  return guard;
}

Node *any_passes(Step *step, Guard guard) {
  return is_true(guard.per_lane) ? guard.whole
                                 : both(guard.whole, any_lane(live_mask(step, guard.per_lane, step->plan->mask_bits)));
}

/* An operation that the target has no vector instruction for, and the compiler would not expand. */
static bool needs_scalars(Op op, Type type) {
  bool is_optional = (op >= OP_SQRT && op <= OP_RINT) || op == OP_COPYSIGN || op == OP_FMA;
  return is_optional && !target.has_operation(op, type);
}

static Node *apply_to_part(Op op, int count, Node **operands) {
  Type type = operands[0]->type;
  if (!needs_scalars(op, type)) return make(op, type, count, operands);
  Node *elements[MAX_REGISTER_LANES], *scalars[3];
  for (int lane = 0; lane < type.lanes; lane++) {
    for (int at = 0; at < count; at++) scalars[at] = extract(operands[at], lane, 1);
    elements[lane] = make(op, element_type(type), count, scalars);
  }
  return make(OP_BUILD, type, type.lanes, elements);
}

static Lanes elementwise(Step *step, Node *node) {
  Lanes operands[3], result = {0};
  for (int at = 0; at < node->count; at++) operands[at] = vector_of(step, node->operands[at]);
  for (int part = 0; part < operands[0].count; part++) {
    Node *parts[3];
    for (int at = 0; at < node->count; at++) parts[at] = operands[at].items[part];
    PUSH(result, apply_to_part(node->op, node->count, parts));
  }
  return result;
}

static Lanes linear_value(Step *step, Type type, Linear line) {
  Node *slope = uniform_value(step, line.slope),
       *start = add(uniform_value(step, line.rest), multiply(slope, step->first));
  Lanes offsets = series(type, step->lanes, 0);
  if (!is_value(slope, 1)) offsets = map_parts(OP_MULTIPLY, offsets, broadcast(convert(type, slope), step->lanes));
  return map_parts(OP_ADD, broadcast(convert(type, start), step->lanes), offsets);
}

static Lanes converted(Step *step, Node *node) {
  Node *operand = node->operands[0];
  if (operand->type.kind == KIND_BOOL) {
    Type type = scalar_type(KIND_SIGNED, node->type.bits);
    return convert_lanes(select_lanes(mask_of(step, operand, type.bits), broadcast(constant(type, 1), step->lanes),
                                      broadcast(constant(type, 0), step->lanes)),
                         node->type);
  }
  Lanes value = vector_of(step, operand);
  /* Only signed integers convert to floats in one instruction everywhere. */
  Type as_signed = with_kind(operand->type, KIND_SIGNED);
  if (node->type.kind == KIND_FLOAT && operand->type.kind == KIND_UNSIGNED && fits(operand, as_signed))
    value = convert_lanes(value, as_signed);
  return convert_lanes(value, node->type);
}

static Lanes selected(Step *step, Node *node) {
  Node *condition = condition_given(node->operands[0], step->facts);
  if (is_constant(condition)) return vector_of(step, node->operands[is_true(condition) ? 1 : 2]);
  if (is_value(node->operands[2], 0) && map_get(&step->zeroed, node->operands[1]) == node->operands[0])
    return vector_of(step, node->operands[1]);
  Lanes yes = vector_of(step, node->operands[1]), no = vector_of(step, node->operands[2]), result = {0};
  if (is_varying(step, condition)) return select_lanes(mask_of(step, condition, node->type.bits), yes, no);
  for (int at = 0; at < yes.count; at++)
    PUSH(result, choose(uniform_value(step, condition), yes.items[at], no.items[at]));
  return result;
}

static Lanes scaled(Step *step, Node *node) {
  if (!target.has_operation(OP_SCALE, register_type(node->type, step->lanes)))
    return vector_of(step, node->operands[0]);
  Lanes factors = vector_of(step, node->operands[1]), exponents = vector_of(step, node->operands[2]), result = {0};
  for (int at = 0; at < factors.count; at++)
    PUSH(result, ternary(OP_SCALE, factors.items[at], factors.items[at], exponents.items[at]));
  return result;
}

static Lanes multiplied(Step *step, Node *node) {
  Type half = scalar_type(KIND_UNSIGNED, 32);
  bool has_halves =
      is_integer(node->type) && node->type.bits == 64 && fits(node->operands[0], half) && fits(node->operands[1], half);
  if (!has_halves || !target.has_operation(OP_DOT_PAIRS, half)) return elementwise(step, node);
  return map_parts(OP_WIDE_PRODUCT, vector_of(step, node->operands[0]), vector_of(step, node->operands[1]));
}

static Lanes compute_value(Step *step, Node *node) {
  Linear line;
  Lanes result = {0};
  if (!is_varying(step, node)) return broadcast(uniform_value(step, node), step->lanes);
  if (is_integer(node->type) && as_linear(modular_form(node), step->plan->loop->counter, step->plan->varying, &line))
    return linear_value(step, node->type, line);
  switch (node->op) {
  case OP_VARIABLE: decline("a value is needed before the lane that makes it has run; load it earlier in the body");
  case OP_MULTIPLY: return multiplied(step, node);
  case OP_TERM: return vector_of(step, node->operands[0]);
  case OP_SCALE: return scaled(step, node);
  case OP_CONVERT: return converted(step, node);
  case OP_SELECT: return selected(step, node);
  case OP_OFFSET:
    return map_parts(OP_ADD, vector_of(step, node->operands[0]),
                     convert_lanes(vector_of(step, node->operands[1]), SIZE_TYPE_64));
  case OP_BITCAST:
    FOR_EACH(part, vector_of(step, node->operands[0]))
      PUSH(result, bitcast(register_type(node->type, step->lanes), part));
    return result;
  default: return elementwise(step, node);
  }
}

Lanes vector_of(Step *step, Node *node) {
  const Role *role = map_get(&step->lazy, node);
  if (role && !map_get(&step->values, node)) resolve_lazy(step, role);
  const Lanes *known = map_get(&step->values, node);
  return known ? *known : remember(&step->values, node, compute_value(step, node));
}

Lanes lanes_of(Step *step, Node *node) {
  return node->type.kind == KIND_BOOL ? mask_of(step, node, step->plan->mask_bits) : vector_of(step, node);
}
