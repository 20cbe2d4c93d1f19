#include "evaluate.h"

#include <inttypes.h>

typedef unsigned __int128 Residue;

static int slot_of(const Point *point, const Node *leaf) {
  int slot = 0;
  while (slot < point->count && point->leaves[slot] != leaf) slot++;
  return slot;
}

void assign(Point *point, const Node *leaf, Integer value) {
  int slot = slot_of(point, leaf);
  if (slot == MAX_LEAVES) target.fail("a point has too many leaves");
  point->count += slot == point->count;
  point->leaves[slot] = leaf;
  point->values[slot] = value;
}

Integer wrapped(Type type, Integer value) {
  Integer modulus = (Integer)1 << type.bits, residue = value & (modulus - 1);
  return type.kind == KIND_SIGNED && residue >= modulus / 2 ? residue - modulus : residue;
}

Integer integer_of(Big value) {
  Residue magnitude = 0;
  if (mpz_sizeinbase(value, 2) > 127) target.fail("a number is too large for the evaluator");
  mpz_export(&magnitude, NULL, 1, sizeof magnitude, 0, 0, value);
  return mpz_sgn(value) < 0 ? -(Integer)magnitude : (Integer)magnitude;
}

/* The result before it wraps into the node's type. */
static Integer apply(const Node *node, Integer a, Integer b, Integer c) {
  switch (node->op) {
  case OP_CONSTANT: return wrapped(node->type, node->value);
  case OP_NEGATE: return -a;
  case OP_NOT: return wrapped(node->type, ~a);
  case OP_ABS: return a < 0 ? -a : a;
  case OP_TERM:
  case OP_WHOLE:
  case OP_BITCAST:
  case OP_CONVERT: return a;
  case OP_OFFSET:
  case OP_ADD: return a + b;
  case OP_SUBTRACT: return a - b;
  case OP_MULTIPLY: return (Integer)((Residue)a * (Residue)b);
  case OP_DIVIDE: return b ? a / b : a;
  case OP_REMAINDER: return b ? a % b : 0;
  case OP_MIN: return a < b ? a : b;
  case OP_MAX: return a < b ? b : a;
  case OP_AND: return a & b;
  case OP_OR: return a | b;
  case OP_XOR: return a ^ b;
  case OP_SHIFT_LEFT: return (Integer)((Residue)a << (b & (node->type.bits - 1)));
  case OP_SHIFT_RIGHT: return a >> (b & (node->type.bits - 1));
  case OP_LESS: return a < b;
  case OP_EQUAL: return a == b;
  case OP_SELECT: return a ? b : c;
  default: target.fail("the evaluator does not know an operation");
  }
}

static bool has_meaning(const Node *node, Integer divisor_or_count, Integer result) {
  bool is_whole = result == wrapped(node->type, result);
  if (node->is_exact && !is_whole) return false;
  if (node->op == OP_DIVIDE || node->op == OP_REMAINDER) return divisor_or_count != 0 && is_whole;
  if (node->op != OP_SHIFT_LEFT && node->op != OP_SHIFT_RIGHT) return true;
  return divisor_or_count >= 0 && divisor_or_count < node->type.bits;
}

static Integer visit(const Point *point, const Node *node, bool *is_meaningful) {
  if (node->op == OP_INPUT || node->op == OP_VARIABLE) {
    int slot = slot_of(point, node);
    if (slot == point->count) target.fail("an expression has a leaf that the point gives no value");
    return point->values[slot];
  }
  Integer operands[3] = {0};
  for (int at = 0; at < node->count; at++) operands[at] = visit(point, node->operands[at], is_meaningful);
  Integer result = apply(node, operands[0], operands[1], operands[2]);
  *is_meaningful &= has_meaning(node, operands[1], result);
  return wrapped(node->type, result);
}

Integer evaluate(const Point *point, const Node *node) { return visit(point, node, &(bool){true}); }

bool is_defined(const Point *point, const Node *node) {
  bool is_meaningful = true;
  visit(point, node, &is_meaningful);
  return is_meaningful;
}

static void print_value(Integer value) {
  printf("%s%" PRIu64, value < 0 ? "-" : "", (uint64_t)(value < 0 ? -value : value));
}

static void print_expression(const Node *node) {
  static const char *const names[] = {
#define OPERATION(enumerator, name) [enumerator] = name,
#include "ir/operations.def"
#undef OPERATION
  };
  if (is_constant(node))
    print_value(wrapped(node->type, node->value));
  else if (node->count == 0)
    printf("v%d", node->id);
  else
    printf("%s%s", node->is_exact ? "exact_" : "", names[node->op]);
  printf(":%c%d", "biufp"[node->type.kind], node -> type.bits);
  for (int at = 0; at < node->count; at++) {
    printf(at ? ", " : "(");
    print_expression(node->operands[at]);
  }
  if (node->count) putchar(')');
}

static void print_equation(const Point *point, const Node *node) {
  printf("# ");
  print_expression(node);
  printf(" = ");
  print_value(evaluate(point, node));
  putchar('\n');
}

void assert_at(const Point *point, bool holds, const char *claim, const char *file, int line, const Node **nodes) {
  for (int at = 0; !holds && at < point->count; at++) print_equation(point, point->leaves[at]);
  for (; !holds && *nodes; nodes++) print_equation(point, *nodes);
  CU_assertImplementation(holds, line, claim, file, "", CU_TRUE);
}
