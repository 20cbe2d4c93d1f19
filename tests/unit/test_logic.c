/* Conditions, checked against whole truth tables. */
#include "random.h"

enum { CASES = 1500, FLAGS = 3, LEVELS = 4, ROWS = LEVELS << FLAGS };

/* Bit r is a condition's value in row r, which sets each flag and one small number. */
typedef uint32_t Table;

typedef struct {
  Node *number;
  Nodes literals; /* the flags, then bounds on the number */
} World;

static World new_world(void) {
  new_case();
  World world = {variable(I32)};
  for (int flag = 0; flag < FLAGS; flag++) PUSH(world.literals, variable(BOOL_TYPE));
  for (int level = 1; level < LEVELS; level++) PUSH(world.literals, less(world.number, constant(I32, level)));
  return world;
}

static Point row_of(const World *world, int row) {
  Point point = {0};
  for (int flag = 0; flag < FLAGS; flag++) assign(&point, world->literals.items[flag], row >> flag & 1);
  assign(&point, world->number, row >> FLAGS);
  return point;
}

static Table table_of(const World *world, const Node *condition) {
  Table table = 0;
  for (int row = 0; row < ROWS; row++) {
    Point point = row_of(world, row);
    table |= (Table)evaluate(&point, condition) << row;
  }
  return table;
}

/* Shows the first of the rows in which something is wrong, if there is one. */
#define ASSERT_NO_ROWS(world, rows, ...)                           \
  do {                                                             \
    Table wrong = (rows);                                          \
    Point point = row_of(world, wrong ? __builtin_ctz(wrong) : 0); \
    ASSERT_AT(&point, !wrong, __VA_ARGS__);                        \
  } while (0)

static bool is_normal(const Node *condition) {
  Node **operands = condition->operands;
  if (condition->op == OP_NOT) return operands[0]->op == OP_VARIABLE || operands[0]->op == OP_LESS;
  if (condition->op != OP_AND && condition->op != OP_OR) return true;
  return (condition->op == OP_OR || operands[1]->op != OP_AND) && is_normal(operands[0]) && is_normal(operands[1]);
}

TEST(logic_keeps_truth_in_normal_form) {
  for (int round = 0; round < CASES; round++) {
    World world = new_world();
    Node *written = random_formula(world.literals, 1 + round % 4), *simple = simplified(written);
    Table expected = table_of(&world, written);
    ASSERT_NO_ROWS(&world, table_of(&world, simple) ^ expected, written, simple);
    ASSERT_NO_ROWS(&world, table_of(&world, negation(simple)) ^ ~expected, written, negation(simple));
    CU_ASSERT_FATAL(is_normal(simple) && is_normal(negation(simple)));
  }
}

TEST(logic_draws_only_true_conclusions) {
  int implied = 0;
  for (int round = 0; round < CASES; round++) {
    World world = new_world();
    Node *fact = simplified(random_formula(world.literals, 2)), *claim = simplified(random_formula(world.literals, 3));
    Node *given = condition_given(claim, fact), *shared = shared_conjuncts(fact, claim);
    Table facts = table_of(&world, fact), claims = table_of(&world, claim);
    ASSERT_NO_ROWS(&world, facts & (claims ^ table_of(&world, given)), fact, claim, given);
    ASSERT_NO_ROWS(&world, (facts | claims) & ~table_of(&world, shared), fact, claim, shared);
    if (!implies(fact, claim)) continue;
    ASSERT_NO_ROWS(&world, facts & ~claims, fact, claim);
    implied += !is_constant(fact) && !is_constant(claim);
  }
  CU_ASSERT(implied > CASES / 50);
}

TEST(logic_lists_conjuncts_outermost_first) {
  Node *a = variable(BOOL_TYPE), *b = variable(BOOL_TYPE), *c = variable(BOOL_TYPE);
  Nodes list = conjuncts(both(c, both(a, b)));
  CU_ASSERT(list.count == 3 && list.items[0] == c && list.items[1] == a && list.items[2] == b);
  CU_ASSERT(conjuncts(truth(true)).count == 0);
}

TEST(logic_joins_the_arms_of_a_branch) {
  Node *outer = variable(BOOL_TYPE), *inner = variable(BOOL_TYPE);
  CU_ASSERT(either(both(outer, inner), both(outer, negation(inner))) == outer);
  CU_ASSERT(is_false(both(both(outer, inner), negation(outer))));
}

TEST(logic_knows_that_a_tighter_bound_implies_a_looser) {
  Node *x = variable(I32), *tight = less(x, constant(I32, 5)), *loose = less(x, constant(I32, 7));
  CU_ASSERT(implies(tight, loose) && implies(negation(loose), negation(tight)));
  CU_ASSERT(!implies(loose, tight));
}
