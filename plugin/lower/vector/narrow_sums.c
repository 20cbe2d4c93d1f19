/* A sum does not care which lane a term lands in. So 32-bit sums of bytes, of their absolute differences, of shorts
   and of their products take the instructions that add neighbours as they widen, and leave some lanes untouched. */
#include "ir/target.h"
#include "lower/idioms.h"
#include "lower/vector/fold.h"
#include "lower/vector/step.h"

static bool operands_fit(Node *node, Op op, Type type) {
  return node->op == op && (never_wraps(node) || node->type.bits == 32) && fits(node->operands[0], type) &&
         fits(node->operands[1], type);
}

/* The term as `op` of two operands of the type. Alone, it is paired with the constant that leaves it as it is. */
static bool as_operands(Node *term, Op op, Type type, Node **operands) {
  Node *inner = op == OP_DOT_PAIRS ? term : term->op == OP_ABS ? without_widening(term->operands[0]) : NULL;
  bool has_two = inner && operands_fit(inner, op == OP_DOT_PAIRS ? OP_MULTIPLY : OP_SUBTRACT, type);
  operands[0] = convert(type, has_two ? inner->operands[0] : term);
  operands[1] = has_two ? convert(type, inner->operands[1]) : constant(type, op == OP_DOT_PAIRS);
  return has_two || fits(term, type);
}

static Node *add_part(Op op, Node *left, Node *right, Node *sum) {
  Type type = with_lanes(scalar_type(KIND_SIGNED, 32), type_bytes(left->type) / 4);
  if (op == OP_DOT_PAIRS && type.lanes == sum->type.lanes)
    return convert(sum->type, ternary(op, left, right, convert(type, sum)));
  Node *part =
      op == OP_DOT_PAIRS ? ternary(op, left, right, constant(type, 0)) : make(op, type, 2, (Node *[]){left, right});
  part = convert(with_kind(type, sum->type.kind), part);
  return add(sum, fold_to_register(OP_ADD, (Lanes){&part, 1}, sum->type));
}

bool add_narrow_terms(Step *step, const Role *role, Lanes *sums) {
  Type sum_type = role->carried->inside->type, type = scalar_type(KIND_UNSIGNED, 8);
  Fold fold;
  if (!is_integer(sum_type) || sum_type.bits != 32 || step->plan->narrowest_bits > 16 ||
      !target.has_operation(OP_DOT_PAIRS, type))
    return false;
  if (!as_fold(role->carried, role->carried->next, &fold) || fold.op != OP_ADD || !is_varying(step, fold.term))
    return false;
  Node *term = without_widening(convert(with_kind(sum_type, KIND_SIGNED), fold.term)), *operands[2];
  Op op =
      step->plan->narrowest_bits == 8 && as_operands(term, OP_DISTANCES, type, operands) ? OP_DISTANCES : OP_DOT_PAIRS;
  if (op == OP_DOT_PAIRS && !as_operands(term, op, type = scalar_type(KIND_SIGNED, 16), operands)) return false;
  Lanes right = vector_of(step, operands[1]),
        idle = op == OP_DOT_PAIRS ? broadcast(constant(type, 0), step->lanes) : right;
  Lanes left = select_lanes(live_mask(step, fold.guard, type.bits), vector_of(step, operands[0]), idle), result = {0};
  for (int at = 0; at < sums->count; at++)
    PUSH(result, at < left.count ? add_part(op, left.items[at], right.items[at], sums->items[at]) : sums->items[at]);
  *sums = result;
  return true;
}
