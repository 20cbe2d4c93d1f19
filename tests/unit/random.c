#include "random.h"

static uint64_t state;

/* Expressions of the current case, for later ones to repeat: many rules apply only to equal operands. */
static Nodes earlier;

void seed_random(uint64_t seed) { state = seed; }

/* SplitMix64. */
static uint64_t random_bits(void) {
  uint64_t bits = state += 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
  return bits ^ bits >> 31;
}

int random_below(int limit) { return (int)(random_bits() % (uint64_t)limit); }

static Node *any_of(Nodes nodes) { return nodes.items[random_below(nodes.count)]; }

Type random_type(void) { return PICK(Type, I8, U8, I16, U16, I32, I32, U32, U32, I64, I64, U64); }

Integer random_within(Range range) {
  Integer low = integer_of(range.low), high = integer_of(range.high), value = random_below(5) - 2;
  switch (random_below(8)) {
  case 0: value += low; break;
  case 1: value += high; break;
  case 2: value += (Integer)1 << PICK(int, 3, 4, 7, 8, 15, 16, 31, 32, 63); break;
  case 3: value = low + (random_bits() >> random_below(64)); break;
  case 4: value = random_below(81) - 40; break;
  case 5: value = random_below(20); break;
  default: break;
  }
  return value >= low && value <= high ? value : low + random_bits() % (high - low + 1);
}

Node *random_constant(Type type) { return constant(type, (int64_t)random_within(type_range(type))); }

static Node *random_input(void) {
  Node *leaf = argument(random_type());
  if (one_in(2)) return leaf;
  Big first = constant_value(random_constant(leaf->type)), second = constant_value(random_constant(leaf->type));
  set_range(leaf, (Range){big_min(first, second), big_max(first, second)});
  return leaf;
}

Nodes new_case(void) {
  release_region();
  earlier = (Nodes){0};
  Nodes leaves = {0};
  while (leaves.count < 3) PUSH(leaves, random_input());
  return leaves;
}

Point random_point(Nodes leaves) {
  Point point = {0};
  FOR_EACH(leaf, leaves) assign(&point, leaf, random_within(range_of(leaf)));
  return point;
}

static Node *write_node(Op op, Type type, Node *first, Node *second, Node *third) {
  bool may_be_exact = op == OP_ADD || op == OP_SUBTRACT || op == OP_MULTIPLY || op == OP_CONVERT;
  Node *node = intern(&(Node){.op = op,
                              .type = type,
                              .is_exact = may_be_exact && type.kind == KIND_SIGNED && one_in(3),
                              .count = 1 + !!second + !!third,
                              .operands = (Node *[]){first, second, third}});
  PUSH(earlier, node);
  return node;
}

static Node *converted(Type type, Node *node) {
  return same_type(type, node->type) ? node : write_node(OP_CONVERT, type, node, NULL, NULL);
}

static Node *random_leaf(Nodes leaves, Type type) {
  if (one_in(4)) return random_constant(type);
  return converted(type, any_of(earlier.count && one_in(4) ? earlier : leaves));
}

typedef Node *Generator(Nodes leaves, Type type, int depth);

static Node *random_second_operand(Generator *generate, Op op, Nodes leaves, Type type, int depth) {
  if ((op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT) && !one_in(4))
    return constant(type, random_below(one_in(2) ? 4 : type.bits));
  return one_in(3) ? random_constant(type) : generate(leaves, type, depth);
}

/* Choices between the compared values, or their near relations, are what become minima, maxima and magnitudes. */
static Node *random_arm(Node *condition, Nodes leaves, Type type, int depth) {
  if (condition->count != 2 || !same_type(condition->operands[0]->type, type) || one_in(4))
    return random_integer(leaves, type, depth);
  Node *compared = condition->operands[random_below(2)];
  if (is_constant(compared)) return constant(type, (int64_t)((Integer)compared->value - random_below(3) + 1));
  return one_in(4) ? write_node(OP_NEGATE, type, compared, NULL, NULL) : compared;
}

static Node *random_comparison(Nodes leaves, Type type, int depth) {
  Node *left = random_integer(leaves, type, depth);
  Node *right = random_second_operand(random_integer, OP_LESS, leaves, type, depth);
  return write_node(one_in(3) ? OP_EQUAL : OP_LESS, BOOL_TYPE, left, right, NULL);
}

static Node *random_select(Nodes leaves, Type type, int depth) {
  Node *condition = one_in(2) ? random_comparison(leaves, type, depth) : random_condition(leaves, depth);
  Node *yes = random_arm(condition, leaves, type, depth), *no = random_arm(condition, leaves, type, depth);
  return write_node(OP_SELECT, type, condition, yes, no);
}

static Node *random_operation(Generator *generate, Op op, Nodes leaves, Type type, int depth) {
  if (depth == 0 || one_in(8)) return random_leaf(leaves, type);
  if (op == OP_SELECT) return random_select(leaves, type, depth - 1);
  if (op == OP_CONVERT)
    return converted(type,
                     one_in(5) ? random_condition(leaves, depth - 1) : generate(leaves, random_type(), depth - 1));
  Node *first = generate(leaves, type, depth - 1);
  bool is_unary = op == OP_NEGATE || op == OP_NOT || op == OP_ABS;
  return write_node(op, type, first, is_unary ? NULL : random_second_operand(generate, op, leaves, type, depth - 1),
                    NULL);
}

Node *random_integer(Nodes leaves, Type type, int depth) {
  Op op =
      PICK(Op, OP_NEGATE, OP_NOT, OP_ABS, OP_CONVERT, OP_CONVERT, OP_ADD, OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_DIVIDE,
           OP_REMAINDER, OP_MIN, OP_MAX, OP_AND, OP_OR, OP_XOR, OP_SHIFT_LEFT, OP_SHIFT_RIGHT, OP_SELECT, OP_SELECT);
  return random_operation(random_integer, op, leaves, type, depth);
}

Node *random_index(Nodes leaves, Type type, int depth) {
  Op op = one_in(4) ? PICK(Op, OP_NEGATE, OP_NOT, OP_DIVIDE, OP_REMAINDER, OP_MIN, OP_MAX, OP_SHIFT_RIGHT, OP_SELECT)
                    : PICK(Op, OP_ADD, OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_SHIFT_LEFT, OP_CONVERT);
  return random_operation(random_index, op, leaves, type, depth);
}

Node *random_formula(Nodes literals, int depth) {
  if (depth == 0 || one_in(6)) return one_in(20) ? truth(one_in(2)) : any_of(literals);
  Op op = PICK(Op, OP_NOT, OP_NOT, OP_AND, OP_AND, OP_AND, OP_OR, OP_OR, OP_OR, OP_XOR, OP_LESS, OP_EQUAL, OP_SELECT);
  Node *first = random_formula(literals, depth - 1);
  Node *second = op == OP_NOT ? NULL : random_formula(literals, depth - 1);
  return write_node(op, BOOL_TYPE, first, second, op == OP_SELECT ? random_formula(literals, depth - 1) : NULL);
}

Node *random_condition(Nodes leaves, int depth) {
  Nodes literals = {0};
  while (literals.count < 2) PUSH(literals, random_comparison(leaves, random_type(), depth ? depth - 1 : 0));
  return random_formula(literals, random_below(2));
}

Node *simplified(Node *written) {
  if (written->count == 0) return written;
  Node *operands[3];
  for (int at = 0; at < written->count; at++) operands[at] = simplified(written->operands[at]);
  return rebuild(written, operands);
}
