/* Expressions: each scalar node becomes one value, registers of values, or masks. */
#include "ir/attempt.h"

#include "ir/target.h"
#include "lower/vector/step.h"

bool is_varying(const Step *step, const Node *node) { return depends(step->plan->varying, node); }

Node *uniform_value(Step *step, Node *node) { return rewrite(&step->uniform, node); }

Lanes remember(Map *map, const Node *node, Lanes value) {
  Lanes *kept = NEW(Lanes);
  *kept = value;
  map_put(map, node, kept);
  return value;
}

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

static Lanes linear_value(Step *step, Type type, Linear line, Node *first) {
  Node *slope = uniform_value(step, line.slope), *start = add(uniform_value(step, line.rest), multiply(slope, first));
  Lanes offsets = series(type, step->lanes, 0);
  if (!is_value(slope, 1)) offsets = map_parts(OP_MULTIPLY, offsets, broadcast(convert(type, slope), step->lanes));
  return map_parts(OP_ADD, broadcast(convert(type, start), step->lanes), offsets);
}

Node *without_zeroing(const Step *step, Node *node) {
  for (int side = 1; side <= 2 && node->op == OP_SELECT; side++) {
    Node *guard = map_get(&step->zeroed, node->operands[side]), *condition = node->operands[0];
    if (guard && is_value(node->operands[3 - side], 0) && guard == (side == 1 ? condition : negation(condition)))
      return node->operands[side];
  }
  return node;
}

static bool compares(const Node *literal, const Node *first, const Node *second) {
  return literal->op == OP_LESS && first->type.kind == KIND_FLOAT &&
         ((literal->operands[0] == first && literal->operands[1] == second) ||
          (literal->operands[0] == second && literal->operands[1] == first));
}

/* a < b || other ? a : b, or the same with &&, holds a minimum or maximum, which is one instruction. No lanes for any
 * other select. */
static Lanes extreme_unless(Step *step, Node *condition, Node *yes, Node *no) {
  for (int side = 0; side < 2 && condition->op == OP_OR; side++)
    if (compares(condition->operands[side], yes, no))
      return select_lanes(mask_of(step, condition->operands[!side], yes->type.bits), vector_of(step, yes),
                          vector_of(step, choose(condition->operands[side], yes, no)));
  for (int side = 0; side < 2 && condition->op == OP_AND; side++)
    if (compares(condition->operands[side], yes, no))
      return select_lanes(mask_of(step, condition->operands[!side], yes->type.bits),
                          vector_of(step, choose(condition->operands[side], yes, no)), vector_of(step, no));
  return (Lanes){0};
}

static Lanes selected(Step *step, Node *node) {
  Node *condition = condition_in(step, node->operands[0]);
  if (is_constant(condition)) return vector_of(step, node->operands[is_true(condition) ? 1 : 2]);
  if (without_zeroing(step, node) != node) return vector_of(step, without_zeroing(step, node));
  Lanes result = extreme_unless(step, condition, node->operands[1], node->operands[2]);
  if (!result.count) result = extreme_unless(step, negation(condition), node->operands[2], node->operands[1]);
  if (result.count) return result;
  Lanes yes = vector_of(step, node->operands[1]), no = vector_of(step, node->operands[2]);
  /* A load has a branch on the uniform part of its mask already. */
  bool is_padding = map_get(&step->zeroed, node->operands[1]) == node->operands[0];
  Guard guard =
      is_padding || !is_varying(step, condition) ? split_guard(step, condition) : (Guard){truth(true), condition};
  yes = select_lanes(mask_of(step, guard.per_lane, node->type.bits), yes, no);
  for (int at = 0; at < yes.count; at++) PUSH(result, choose(guard.whole, yes.items[at], no.items[at]));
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

/* GCC fuses a chain of products into their sum in some versions of a loop only, and threads choose the version. */
static Lanes summed(Step *step, Node *node) {
  int side = node->operands[1]->op == OP_TERM;
  if (node->type.kind != KIND_FLOAT || node->operands[side]->op != OP_TERM || !target.may_contract ||
      !target.has_operation(OP_FMA, register_type(node->type, step->lanes)))
    return elementwise(step, node);
  Lanes terms = vector_of(step, node->operands[side]), sums = vector_of(step, node->operands[!side]), result = {0};
  for (int at = 0; at < terms.count; at++) {
    Node *term = terms.items[at];
    PUSH(result, term->op == OP_MULTIPLY ? ternary(OP_FMA, term->operands[0], term->operands[1], sums.items[at])
                                         : add(sums.items[at], term));
  }
  return result;
}

/* Vector units divide no integers. Half a unit further from zero, the quotient of a dividend this small is far enough
   from any whole number that no rounding of doubles crosses one. */
#define EXACT_DIVIDEND ((int64_t)1 << 49)

static Lanes divided(Step *step, Node *node) {
  Node *dividend = node->operands[0], *divisor = node->operands[1];
  Type real = scalar_type(KIND_FLOAT, 64), whole = scalar_type(KIND_SIGNED, 32);
  if (!is_integer(node->type) || !is_between(dividend, -EXACT_DIVIDEND, EXACT_DIVIDEND) ||
      (is_constant(divisor) && (node->type.bits <= 32 || is_power_of_two(divisor->value))))
    return elementwise(step, node);
  if (node->op == OP_REMAINDER) {
    Type type = node->type.bits > 32 && fits(node, whole) ? whole : node->type;
    Node *multiple = multiply(convert(type, binary(OP_DIVIDE, dividend, divisor)), convert(type, divisor));
    return vector_of(step, convert(node->type, subtract(convert(type, dividend), multiple)));
  }
  Node *half = constant(real, 0x3fe0000000000000), *one = constant(real, 0x3ff0000000000000);
  Node *top = convert(real, dividend), *bottom = convert(real, divisor);
  top = add(top, is_nonnegative(dividend) ? half : binary(OP_COPYSIGN, half, top));
  Node *quotient =
      is_varying(step, divisor) ? binary(OP_DIVIDE, top, bottom) : multiply(top, binary(OP_DIVIDE, one, bottom));
  return vector_of(step, convert(node->type, convert(fits(dividend, whole) ? whole : node->type, quotient)));
}

/* The low bits of a lane's number are the same in every step, if steps are whole periods of them. */
static Lanes low_bits(Step *step, Node *node) {
  Linear line;
  Node *mask = node->operands[1];
  if (!step->begin || !is_integer(node->type) || !is_constant(mask) || !is_between(mask, 0, step->lanes - 1) ||
      !as_linear(modular_form(node->operands[0]), step->plan->loop->counter, step->plan->varying, &line))
    return elementwise(step, node);
  return map_parts(OP_AND, linear_value(step, node->type, line, step->begin), vector_of(step, mask));
}

static Lanes compute_value(Step *step, Node *node) {
  Linear line;
  Lanes result = {0};
  if (!is_varying(step, node)) return broadcast(uniform_value(step, node), step->lanes);
  if (is_integer(node->type) && as_linear(modular_form(node), step->plan->loop->counter, step->plan->varying, &line))
    return linear_value(step, node->type, line, step->first);
  switch (node->op) {
  case OP_VARIABLE: decline("a value is needed before the lane that makes it has run; load it earlier in the body");
  case OP_ADD: return summed(step, node);
  case OP_AND: return low_bits(step, node);
  case OP_MULTIPLY: return multiplied(step, node);
  case OP_DIVIDE:
  case OP_REMAINDER: return divided(step, node);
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
