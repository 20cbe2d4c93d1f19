/* The rules that every node constructor applies. Each returns null when it has nothing to offer.
   Floats other than zero are never folded: their rounding is the compiler's business. */
#include "ir/attempt.h"
#include "ir/logic.h"
#include "ir/range.h"

static bool is_one_bit(const Node *node) { return is_constant(node) && is_power_of_two(node->value); }

static Node *fold_division(Op op, Node *left, Node *right) {
  if (right->value == 0) return NULL;
  Big dividend = constant_value(left), divisor = constant_value(right);
  Big quotient = big_truncate_divide(dividend, divisor);
  Big remainder = big_subtract(dividend, big_multiply(quotient, divisor));
  return constant(left->type, big_low(op == OP_DIVIDE ? quotient : remainder));
}

static Node *fold_constants(Op op, Node *left, Node *right) {
  Type type = left->type;
  uint64_t a = (uint64_t)left->value, b = (uint64_t)right->value;
  switch (op) {
  case OP_ADD: return constant(type, (int64_t)(a + b));
  case OP_SUBTRACT: return constant(type, (int64_t)(a - b));
  case OP_MULTIPLY: return constant(type, (int64_t)(a * b));
  case OP_DIVIDE:
  case OP_REMAINDER: return fold_division(op, left, right);
  case OP_AND: return constant(type, (int64_t)(a & b));
  case OP_OR: return constant(type, (int64_t)(a | b));
  case OP_XOR: return constant(type, (int64_t)(a ^ b));
  case OP_SHIFT_LEFT: return constant(type, (int64_t)(a << (b & 63)));
  case OP_SHIFT_RIGHT:
    return constant(type, type.kind == KIND_SIGNED ? left->value >> (b & 63) : (int64_t)(a >> (b & 63)));
  default: return NULL;
  }
}

static Node *simplify_sum_with_constant(const Node *sum, Node *left, Node *right) {
  if (left->op != OP_ADD || !is_constant(left->operands[1])) return NULL;
  Node *total = add(left->operands[1], right);
  bool total_is_exact =
      big_equal(constant_value(total), big_add(constant_value(left->operands[1]), constant_value(right)));
  return (sum->is_exact && left->is_exact && total_is_exact ? exact_binary : binary)(OP_ADD, left->operands[0], total);
}

static Node *simplify_with_constant(const Node *node, Node *left, Node *right) {
  Type type = node->type;
  bool is_zero = right->value == 0, is_one = right->value == 1;
  switch (node->op) {
  case OP_ADD: return is_zero ? left : simplify_sum_with_constant(node, left, right);
  case OP_SUBTRACT: {
    Node *opposite = unary(OP_NEGATE, right);
    return (node->is_exact && opposite != right ? exact_binary : binary)(OP_ADD, left, opposite);
  }
  case OP_MULTIPLY: return is_zero ? right : is_one ? left : NULL;
  case OP_DIVIDE:
    if (!is_one_bit(right) || !(is_one || is_nonnegative(left))) return NULL;
    return binary(OP_SHIFT_RIGHT, left, constant(type, __builtin_ctzll(right->value)));
  case OP_REMAINDER:
    if (!is_one_bit(right) || !(is_one || is_nonnegative(left))) return NULL;
    return binary(OP_AND, left, constant(type, right->value - 1));
  case OP_AND:
    if (is_zero) return right;
    if (right == constant(type, -1)) return left;
    return is_one_bit(plus(right, 1)) && is_between(left, 0, right->value) ? left : NULL;
  case OP_OR:
  case OP_XOR:
  case OP_SHIFT_LEFT:
  case OP_SHIFT_RIGHT: return is_zero ? left : NULL;
  default: return NULL;
  }
}

static Node *simplify_extreme(Op op, Node *left, Node *right) {
  Range a = range_of(left), b = range_of(right);
  if (left == right || !big_less(b.low, a.high)) return op == OP_MIN ? left : right;
  if (!big_less(a.low, b.high)) return op == OP_MIN ? right : left;
  if (left->op == op && (left->operands[0] == right || left->operands[1] == right)) return left;
  if (right->op == op && (right->operands[0] == left || right->operands[1] == left)) return right;
  return NULL;
}

static Node *simplify_arithmetic(const Node *node) {
  Node *left = node->operands[0], *right = node->operands[1];
  if (node->op == OP_MIN || node->op == OP_MAX) return simplify_extreme(node->op, left, right);
  if (is_constant(left) && is_constant(right)) return fold_constants(node->op, left, right);
  if (is_constant(right)) return simplify_with_constant(node, left, right);
  if (left == right && (node->op == OP_SUBTRACT || node->op == OP_XOR)) return constant(node->type, 0);
  if (left == right && (node->op == OP_AND || node->op == OP_OR)) return left;
  return NULL;
}

/* The condition of which an integer is the 0 or 1, or null. */
static Node *as_condition(Node *node) {
  if (node->op == OP_CONVERT && node->operands[0]->type.kind == KIND_BOOL) return node->operands[0];
  if (node->op != OP_AND && node->op != OP_OR && node->op != OP_XOR) return NULL;
  if (!is_between(node, 0, 1)) return NULL;
  Node *left = as_condition(node->operands[0]);
  Node *right = !left ? NULL : is_true(node->operands[1]) ? truth(true) : as_condition(node->operands[1]);
  return right ? binary(node->op, left, right) : NULL;
}

static Node *simplify_comparison_with_constant(Op op, Node *left, Node *right) {
  Node *condition = as_condition(left);
  if (condition)
    return choose(condition, binary(op, constant(left->type, 1), right), binary(op, constant(left->type, 0), right));
  if (left->op == OP_SELECT && (is_constant(left->operands[1]) || is_constant(left->operands[2])) &&
      is_between(left, 0, 1))
    return choose(left->operands[0], binary(op, left->operands[1], right), binary(op, left->operands[2], right));
  /* GCC writes x >= lowest + 1 as x != lowest; a bound is easier to analyse. */
  Range range = range_of(left);
  if (op != OP_EQUAL || is_between(left, 0, 1) || left->type.kind != KIND_SIGNED) return NULL;
  if (big_equal(range.low, constant_value(right))) return less(left, plus(right, 1));
  return big_equal(range.high, constant_value(right)) ? negation(less(left, right)) : NULL;
}

static Node *simplify_comparison(Op op, Node *left, Node *right) {
  if (left == right) return truth(op == OP_EQUAL);
  Range a = range_of(left), b = range_of(right);
  if (big_less(a.high, b.low)) return truth(op == OP_LESS);
  if (op == OP_LESS ? !big_less(a.low, b.high) : big_less(b.high, a.low)) return truth(false);
  if (big_equal(a.low, a.high) && big_equal(b.low, b.high)) return truth(true);
  if (op == OP_LESS && is_constant(left)) return negation(less(right, plus(left, 1)));
  return is_constant(right) ? simplify_comparison_with_constant(op, left, right) : NULL;
}

static bool is_infinity(const Node *node, bool is_negative) {
  int bits = node->type.bits;
  if (node->type.kind != KIND_FLOAT || bits < 32) return false;
  uint64_t positive = bits == 32 ? 0x7f800000 : 0x7ff0000000000000;
  return node == constant(node->type, (int64_t)(positive | (uint64_t)is_negative << (bits - 1)));
}

static Node *simplify_condition(const Node *node) {
  Node **operands = node->operands;
  switch (node->op) {
  case OP_NOT: return simplify_not(operands[0]);
  case OP_WHOLE: return is_constant(operands[0]) || operands[0]->op == OP_WHOLE ? operands[0] : NULL;
  case OP_MIN:
  case OP_AND: return simplify_and(operands[0], operands[1]);
  case OP_MAX:
  case OP_OR: return simplify_or(operands[0], operands[1]);
  case OP_XOR: return choose(operands[0], negation(operands[1]), operands[1]);
  case OP_LESS:
  case OP_EQUAL:
    if (is_integer(operands[0]->type)) return simplify_comparison(node->op, operands[0], operands[1]);
    if (node->op == OP_LESS && (is_infinity(operands[0], false) || is_infinity(operands[1], true))) return truth(false);
    if (operands[0]->type.kind != KIND_BOOL) return NULL;
    return node->op == OP_LESS ? both(negation(operands[0]), operands[1])
                               : choose(operands[0], operands[1], negation(operands[1]));
  default: return NULL;
  }
}

static Node *simplify_conversion(const Node *node, Node *operand) {
  Type to = node->type, from = operand->type;
  if (same_type(to, from)) return operand;
  if (to.kind == KIND_FLOAT && is_value(operand, 0)) return constant(to, 0);
  if (is_vector(to) || !is_integer(to) || from.kind == KIND_FLOAT) return NULL;
  if (is_constant(operand)) return constant(to, operand->value);
  if (operand->op == OP_OFFSET) return convert(to, add(to_index(base_of(operand)), offset_of(operand)));
  if (operand->op != OP_CONVERT || !is_integer(from) || operand->operands[0]->type.kind == KIND_FLOAT) return NULL;
  Node *source = operand->operands[0];
  if (never_wraps(operand)) {
    bool holds_operand = range_within(type_range(from), type_range(to));
    return (node->is_exact || (operand->is_exact && holds_operand) ? exact_convert : convert)(to, source);
  }
  return to.bits <= from.bits ? convert(to, source) : NULL;
}

/* x < y ? x : y, also where a constant is off by one, as in x < 256 ? x : 255. */
static Node *select_as_extreme(Node *condition, Node *yes, Node *no) {
  if (condition->op != OP_LESS || !same_type(condition->operands[0]->type, yes->type)) return NULL;
  Node *left = condition->operands[0], *right = condition->operands[1];
  Node *below = is_constant(right) ? plus(right, -1) : right;
  bool negates = yes->op == OP_NEGATE
                     ? yes->operands[0] == left
                     : yes->op == OP_SUBTRACT && is_value(yes->operands[0], 0) && yes->operands[1] == left;
  if (negates && no == left && (is_value(right, 0) || is_value(right, 1)) && left->type.kind == KIND_SIGNED)
    return unary(OP_ABS, left);
  if (yes == left && (no == right || no == below)) return minimum(yes, no);
  if (no == left && (yes == right || yes == below)) return maximum(yes, no);
  return NULL;
}

static Node *choose_condition(Node *condition, Node *yes, Node *no) {
  if (is_true(yes)) return either(condition, no);
  if (is_true(no)) return either(negation(condition), yes);
  return either(both(condition, yes), both(negation(condition), no));
}

/* a && b ? x : a && !b ? y : z, which is how GCC leaves a choice on a masked load. */
static Node *nested_select(Node *condition, Node *yes, Node *no) {
  if (no->op != OP_SELECT || condition->op != OP_AND ||
      no->operands[0] != both(condition->operands[0], negation(condition->operands[1])))
    return NULL;
  if (yes == no->operands[2]) return NULL;
  return choose(condition->operands[0], choose(condition->operands[1], yes, no->operands[1]), no->operands[2]);
}

static Node *simplify_select(Node *condition, Node *yes, Node *no) {
  if (condition->op == OP_SPLAT && is_constant(condition->operands[0])) condition = condition->operands[0];
  if (is_constant(condition)) return is_true(condition) ? yes : no;
  if (yes == no) return yes;
  if (same_type(yes->type, BOOL_TYPE)) return choose_condition(condition, yes, no);
  if (condition->op == OP_NOT) return choose(condition->operands[0], no, yes);
  if (is_vector(yes->type)) return NULL;
  if (yes->op == OP_SELECT && implies(condition, yes->operands[0])) return choose(condition, yes->operands[1], no);
  if (no->op == OP_SELECT && no->operands[0] == condition) return choose(condition, yes, no->operands[2]);
  if (yes->op == OP_SELECT && yes->operands[2] == no)
    return choose(both(condition, yes->operands[0]), yes->operands[1], no);
  Node *nested = nested_select(condition, yes, no);
  if (nested || !is_integer(yes->type)) return nested;
  if (is_value(yes, 1) && is_value(no, 0)) return convert(yes->type, condition);
  if (is_value(yes, 0) && is_value(no, 1)) return convert(yes->type, negation(condition));
  return select_as_extreme(condition, yes, no);
}

static Node *simplify_offset(Node *pointer, Node *bytes) {
  if (is_value(bytes, 0)) return pointer;
  return pointer->op == OP_OFFSET ? displace(base_of(pointer), add(offset_of(pointer), bytes)) : NULL;
}

/* The condition under which an integer is all ones, being zero otherwise, or null. GCC writes ~-c as c - 1. */
static Node *as_bit_mask(Node *node) {
  bool is_inverse = node->op == OP_ADD && node->operands[1] == constant(node->type, -1);
  Node *condition = is_inverse || node->op == OP_NEGATE ? as_condition(node->operands[0]) : NULL;
  return condition && is_inverse ? negation(condition) : condition;
}

/* The condition of `kept & mask`, or null. */
static Node *as_masked(Node *node, Node **kept) {
  for (int side = 0; node->op == OP_AND && side < 2; side++) {
    Node *condition = as_bit_mask(node->operands[side]);
    *kept = node->operands[1 - side];
    if (condition) return condition;
  }
  return NULL;
}

/* A float whose bits are (yes & mask) | (no & ~mask), as the maths functions select, or only yes & mask. */
static Node *select_from_bits(Type to, Node *bits) {
  Node *yes, *no = constant(bits->type, 0);
  Node *condition = as_masked(bits->op == OP_OR ? bits->operands[0] : bits, &yes);
  if (!condition || (bits->op == OP_OR && as_masked(bits->operands[1], &no) != negation(condition))) return NULL;
  return choose(condition, bitcast(to, yes), bitcast(to, no));
}

static Node *simplify_bitcast(Type to, Node *operand) {
  if (same_type(to, operand->type)) return operand;
  if (operand->op == OP_BITCAST) return bitcast(to, operand->operands[0]);
  if (is_vector(to) || is_vector(operand->type)) return NULL;
  if (is_constant(operand)) return constant(to, operand->value);
  if (operand->type.kind == KIND_FLOAT) return NULL;
  return to.kind == KIND_FLOAT ? select_from_bits(to, operand) : convert(to, operand);
}

static Node *simplify_extract(const Node *node, Node *vector) {
  if (node->type.lanes == vector->type.lanes) return vector;
  if (vector->op == OP_SPLAT && !is_vector(node->type)) return vector->operands[0];
  if (vector->op != OP_BUILD) return NULL;
  int piece_lanes = vector->type.lanes / vector->count, first = (int)node->value;
  if (node->type.lanes > piece_lanes) return NULL;
  return extract(vector->operands[first / piece_lanes], first % piece_lanes, node->type.lanes);
}

static bool is_constant_mask(const Node *node) { return node->op == OP_SPLAT && is_constant(node->operands[0]); }

static Node *simplify_mask(const Node *node) {
  Node **operands = node->operands;
  if (node->op == OP_NOT && operands[0]->op == OP_NOT) return operands[0]->operands[0];
  if (node->op == OP_NOT && is_constant_mask(operands[0]))
    return constant(node->type, !operands[0]->operands[0]->value);
  if (node->op != OP_AND && node->op != OP_OR) return NULL;
  for (int side = 0; side < 2; side++)
    if (is_constant_mask(operands[side]))
      return is_true(operands[side]->operands[0]) == (node->op == OP_AND) ? operands[1 - side] : operands[side];
  return operands[0] == operands[1] ? operands[0] : NULL;
}

static Node *simplify_integer(const Node *node) {
  Node *first = node->operands[0];
  if (node->count == 2) return simplify_arithmetic(node);
  if (node->op == OP_ABS) return is_nonnegative(first) ? first : is_constant(first) ? unary(OP_NEGATE, first) : NULL;
  if (!is_constant(first) || node->op == OP_COUNT_ONES) return NULL;
  return constant(node->type, node->op == OP_NOT ? ~first->value : (int64_t) - (uint64_t)first->value);
}

static Node *simplify(const Node *node) {
  Node **operands = node->operands;
  switch (node->op) {
  case OP_CONVERT: return simplify_conversion(node, operands[0]);
  case OP_BITCAST: return simplify_bitcast(node->type, operands[0]);
  case OP_SELECT: return simplify_select(operands[0], operands[1], operands[2]);
  case OP_OFFSET: return simplify_offset(operands[0], operands[1]);
  case OP_EXTRACT: return simplify_extract(node, operands[0]);
  case OP_OPAQUE: return NULL;
  case OP_BUILD: return node->count == 1 ? operands[0] : NULL;
  case OP_ANY: return is_constant_mask(operands[0]) ? operands[0]->operands[0] : NULL;
  default: break;
  }
  if (node->type.kind == KIND_BOOL) return is_vector(node->type) ? simplify_mask(node) : simplify_condition(node);
  if (is_scalar_integer(node->type)) return simplify_integer(node);
  bool keeps_zero = node->op == OP_ADD || node->op == OP_MULTIPLY || node->op == OP_ABS;
  return keeps_zero && is_value(operands[0], 0) && is_value(operands[node->count - 1], 0) ? operands[0] : NULL;
}

/* Constants go last, and otherwise the older node first. */
static bool should_swap(const Node *left, const Node *right) {
  return is_constant(left) != is_constant(right) ? is_constant(left) : left->id > right->id;
}

Node *rebuild(const Node *model, Node **operands) {
  spend(1);
  Node node = *model, *swapped[2];
  node.operands = operands;
  if (is_commutative(node.op) && is_scalar_integer(operands[0]->type) && should_swap(operands[0], operands[1])) {
    swapped[0] = operands[1];
    swapped[1] = operands[0];
    node.operands = swapped;
  }
  Node *simpler = simplify(&node);
  return simpler ? simpler : intern(&node);
}
