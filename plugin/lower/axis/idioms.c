/* Byte and short arithmetic that C can only write in int, and that vector units do in one narrow instruction. */
#include "ir/target.h"
#include "lower/axis/idioms.h"

Node *without_widening(Node *node) {
  while (node->op == OP_CONVERT && is_integer(node->operands[0]->type) && never_wraps(node)) node = node->operands[0];
  return node;
}

Node *saturated_operand(Node *conversion) {
  if (conversion->op != OP_CONVERT || !is_integer(conversion->type) || !is_integer(conversion->operands[0]->type) ||
      !fits(conversion->operands[0], conversion->type))
    return NULL;
  Range limits = type_range(conversion->type);
  Node *clamped = without_widening(conversion->operands[0]), *node = clamped;
  while ((node->op == OP_MIN || node->op == OP_MAX) && is_constant(node->operands[1]) &&
         big_equal(constant_value(node->operands[1]), node->op == OP_MIN ? limits.high : limits.low))
    node = without_widening(node->operands[0]);
  return node == clamped ? NULL : node;
}

static bool is_whole(Node *node, Op op) { return node->op == op && never_wraps(node); }

/* The operation on the two operands in the type, if both fit it and the target has the instruction; else null. */
static Node *in_type(Op op, Type type, Node *left, Node *right) {
  if (!fits(left, type) || !fits(right, type) || type.bits > 16 || !target.has_operation(op, type)) return NULL;
  return binary(op, convert(type, left), convert(type, right));
}

static Node *in_narrowest_type(Op op, Kind kind, int least_bits, Node *left, Node *right) {
  Node *node = least_bits <= 8 ? in_type(op, scalar_type(kind, 8), left, right) : NULL;
  return node ?: in_type(op, scalar_type(kind, 16), left, right);
}

static Node *saturated_sum(Node *node) {
  Node *sum = saturated_operand(node);
  if (!sum || !(is_whole(sum, OP_ADD) || is_whole(sum, OP_SUBTRACT))) return NULL;
  Node *left = sum->operands[0], *right = sum->operands[1];
  if (sum->op == OP_SUBTRACT) return in_type(OP_SATURATED_SUBTRACT, node->type, left, right);
  if (is_constant(right) && right->value < 0 && node->type.kind == KIND_UNSIGNED)
    return in_type(OP_SATURATED_SUBTRACT, node->type, left, unary(OP_NEGATE, right));
  return in_type(OP_SATURATED_ADD, node->type, left, right);
}

/* (a + b + 1) >> 1 */
static Node *rounded_mean(Node *sum, int least_bits) {
  if (!is_whole(sum, OP_ADD) || !is_value(sum->operands[1], 1) || !is_whole(sum->operands[0], OP_ADD)) return NULL;
  return in_narrowest_type(OP_MEAN, KIND_UNSIGNED, least_bits, sum->operands[0]->operands[0],
                           sum->operands[0]->operands[1]);
}

/* a * b >> 16, or further */
static Node *high_product(Node *product, int64_t shift) {
  if (!is_whole(product, OP_MULTIPLY) || shift < 16 || shift > 31) return NULL;
  Node **factors = product->operands;
  Node *high = in_type(OP_HIGH_PRODUCT, scalar_type(KIND_SIGNED, 16), factors[0], factors[1])
                   ?: in_type(OP_HIGH_PRODUCT, scalar_type(KIND_UNSIGNED, 16), factors[0], factors[1]);
  return high ? binary(OP_SHIFT_RIGHT, high, constant(high->type, shift - 16)) : NULL;
}

Node *as_narrow_idiom(Node *node, int least_bits) {
  if (node->op == OP_CONVERT) return saturated_sum(node);
  if (node->op != OP_SHIFT_RIGHT || !is_constant(node->operands[1]) || node->type.bits < 32) return NULL;
  Node *shifted = without_widening(node->operands[0]);
  int64_t shift = node->operands[1]->value;
  Node *narrow = shift == 1 ? rounded_mean(shifted, least_bits) : high_product(shifted, shift);
  return narrow ? convert(node->type, narrow) : NULL;
}

Node *idiom_spelled_out(Node *node) {
  if (node->op < OP_SATURATED_ADD || node->op > OP_HIGH_PRODUCT || is_vector(node->type)) return node;
  Node *left = to_index(node->operands[0]), *right = to_index(node->operands[1]);
  if (node->op == OP_MEAN)
    return convert(node->type, binary(OP_SHIFT_RIGHT, plus(add(left, right), 1), index_constant(1)));
  if (node->op == OP_HIGH_PRODUCT)
    return convert(node->type, binary(OP_SHIFT_RIGHT, multiply(left, right), index_constant(16)));
  Range limits = type_range(node->type);
  Node *sum = (node->op == OP_SATURATED_ADD ? add : subtract)(left, right);
  return convert(node->type,
                 minimum(maximum(sum, index_constant(big_low(limits.low))), index_constant(big_low(limits.high))));
}
