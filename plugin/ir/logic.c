#include "ir/logic.h"

#include "ir/attempt.h"

/* How far into a condition's structure a fact is applied, and how many of the fact's conjuncts are tried. */
enum { MAX_DEPTH = 5, MAX_FACTS = 64 };

static Node *raw(Op op, Node *left, Node *right) {
  return intern(&(Node){.op = op, .type = BOOL_TYPE, .count = right ? 2 : 1, .operands = (Node *[]){left, right}});
}

static void add_conjuncts(Nodes *list, Node *condition) {
  if (condition->op == OP_AND) {
    add_conjuncts(list, condition->operands[0]);
    PUSH(*list, condition->operands[1]);
  } else if (!is_true(condition)) {
    PUSH(*list, condition);
  }
}

Nodes conjuncts(Node *condition) {
  Nodes list = {0};
  add_conjuncts(&list, condition);
  return list;
}

static bool bounds_by_constant(const Node *node) {
  return node->op == OP_LESS && node->operands[0]->type.kind == KIND_SIGNED && is_constant(node->operands[1]);
}

/* x < 5 implies x < 7, and x >= 7 implies x >= 5. */
static bool literal_implies(const Node *fact, const Node *claim) {
  if (fact == claim) return true;
  if (fact->op == OP_NOT && claim->op == OP_NOT) return literal_implies(claim->operands[0], fact->operands[0]);
  return bounds_by_constant(fact) && bounds_by_constant(claim) && fact->operands[0] == claim->operands[0] &&
         fact->operands[1]->value <= claim->operands[1]->value;
}

static bool states(const Node *fact, const Node *claim) {
  spend(1);
  for (int tried = 0; fact->op == OP_AND && tried < MAX_FACTS; tried++, fact = fact->operands[0])
    if (fact == claim || literal_implies(fact->operands[1], claim)) return true;
  return literal_implies(fact, claim);
}

static Node *given(Node *condition, Node *fact, int depth) {
  if (states(fact, condition)) return truth(true);
  if (states(fact, simplify_not(condition))) return truth(false);
  if ((condition->op != OP_AND && condition->op != OP_OR) || depth == 0) return condition;
  bool continues_chain = condition->op == OP_AND && condition->operands[0]->op == OP_AND;
  Node *left = given(condition->operands[0], fact, continues_chain ? depth : depth - 1);
  Node *right = given(condition->operands[1], fact, depth - 1);
  if (left == condition->operands[0] && right == condition->operands[1]) return condition;
  return binary(condition->op, left, right);
}

Node *condition_given(Node *condition, Node *fact) {
  return is_constant(condition) || is_true(fact) ? condition : given(condition, fact, MAX_DEPTH);
}

bool implies(Node *fact, Node *claim) { return is_false(fact) || is_true(condition_given(claim, fact)); }

Node *shared_conjuncts(Node *first, Node *second) {
  if (is_false(first)) return second;
  if (is_false(second)) return first;
  Node *shared = truth(true);
  FOR_EACH(conjunct, conjuncts(first))
    if (states(second, conjunct)) shared = both(shared, conjunct);
  return shared;
}

/* Appends conjuncts with no further thought, keeping the chain leaning left. */
static Node *chain(Node *left, Node *right) {
  FOR_EACH(conjunct, conjuncts(right)) left = raw(OP_AND, left, conjunct);
  return left;
}

Node *simplify_not(Node *condition) {
  if (condition->negation) return condition->negation;
  Node **operands = condition->operands, *opposite;
  switch (condition->op) {
  case OP_CONSTANT: opposite = truth(!condition->value); break;
  case OP_NOT: opposite = operands[0]; break;
  case OP_AND: opposite = raw(OP_OR, simplify_not(operands[0]), simplify_not(operands[1])); break;
  case OP_OR: opposite = chain(simplify_not(operands[0]), simplify_not(operands[1])); break;
  default: opposite = raw(OP_NOT, condition, NULL);
  }
  if (!opposite->negation) opposite->negation = condition;
  return condition->negation = opposite;
}

Node *simplify_and(Node *left, Node *right) {
  if (is_constant(left)) return is_true(left) ? right : left;
  right = condition_given(right, left);
  if (is_constant(right)) return is_true(right) ? left : right;
  return chain(left, right);
}

Node *simplify_or(Node *left, Node *right) {
  if (is_constant(left)) return is_true(left) ? left : right;
  right = condition_given(right, simplify_not(left));
  if (is_constant(right)) return is_true(right) ? right : left;
  Node *shared = shared_conjuncts(left, right);
  if (is_true(shared)) return raw(OP_OR, left, right);
  return both(shared, either(condition_given(left, shared), condition_given(right, shared)));
}
