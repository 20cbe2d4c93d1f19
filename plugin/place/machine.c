#include "place/machine.h"

#include "ir/functions.h"
#include "ir/target.h"
#include "lower/axis/idioms.h"

/* Not simplified: a range may rest on the source's not overflowing, and a division is also made where the source has
   none. */
static Node *is_exactly(Node *node, int64_t value) {
  return intern(&(Node){.op = OP_EQUAL,
                        .type = truth_type(node->type),
                        .count = 2,
                        .operands = (Node *[]){node, constant(node->type, value)}});
}

static bool may_trap(const Node *node) {
  if ((node->op != OP_DIVIDE && node->op != OP_REMAINDER) || !is_integer(node->type) || node->value) return false;
  const Node *divisor = node->operands[1]->op == OP_SPLAT ? node->operands[1]->operands[0] : node->operands[1];
  return !is_constant(divisor) || divisor->value == 0 || divisor->value == -1;
}

/* Divides by 1 instead of 0 or -1, which takes no test of the dividend. A `value` marks the division as safe. */
static Node *without_trap(Node *node) {
  Type type = node->type;
  Node *divisor = node->operands[1], *one = constant(type, 1);
  Node *is_zero = is_exactly(divisor, 0), *negates = is_exactly(divisor, type.kind == KIND_SIGNED ? -1 : 0);
  Node *operands[] = {node->operands[0], choose(either(is_zero, negates), one, divisor)};
  Node *safe = intern(&(Node){.op = node->op, .type = type, .value = 1, .count = 2, .operands = operands});
  return node->op == OP_DIVIDE && type.kind == KIND_SIGNED ? multiply(safe, choose(negates, constant(type, -1), one))
                                                           : safe;
}

Node *machine_form(Node *node) {
  if (node->op == OP_COUNT_ONES && !target.has_operation(node->op, node->type)) return ones_counted(node->operands[0]);
  return may_trap(node) ? without_trap(node) : idiom_spelled_out(node);
}

/* On x86 GCC makes such a vector from a general register wherever it is needed, and multiplies by it in shifts. */
static bool is_better_hidden(const Node *node, const Node *operand) {
  if (operand->op != OP_SPLAT || !is_constant(operand->operands[0]) || !is_integer(operand->type) ||
      target.vector_bytes < 32)
    return false;
  int64_t value = operand->operands[0]->value;
  if (value == 0 || operand == constant(operand->type, -1)) return false;
  if (node->op == OP_MULTIPLY) return !is_power_of_two(value) && (node->type.bits == 16 || node->type.bits == 32);
  return node->op == OP_ADD || node->op == OP_SUBTRACT || (node->op >= OP_MIN && node->op <= OP_XOR);
}

Node *machine_operand(Node *node, int at) {
  Node *operand = node->operands[at];
  if (at == 1 && (node->op == OP_SHIFT_LEFT || node->op == OP_SHIFT_RIGHT) && operand->op == OP_SPLAT)
    return operand->operands[0];
  return is_better_hidden(node, operand) ? unary(OP_OPAQUE, operand) : operand;
}
