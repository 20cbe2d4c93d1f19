/* The rules that node constructors apply. */
#include "ir/rewrite.h"
#include "random.h"

enum { CASES = 20000, POINTS = 8 };

TEST(simplifier_keeps_values) {
  int changed = 0;
  for (int round = 0; round < CASES; round++) {
    Nodes leaves = new_case();
    Node *written = random_integer(leaves, random_type(), 1 + round % 4), *simple = simplified(written);
    CU_ASSERT_FATAL(same_type(simple->type, written->type));
    for (int trial = 0; trial < POINTS; trial++) {
      Point point = random_point(leaves);
      if (!is_defined(&point, written)) continue;
      ASSERT_AT(&point, evaluate(&point, simple) == evaluate(&point, written), written, simple);
      ASSERT_AT(&point, is_defined(&point, simple), written, simple);
      changed += simple != written;
    }
  }
  CU_ASSERT(changed > CASES);
}

TEST(simplifier_keeps_values_under_a_fact) {
  int changed = 0;
  for (int round = 0; round < CASES / 4; round++) {
    Nodes leaves = new_case();
    Node *value = simplified(random_integer(leaves, random_type(), 3));
    Node *fact = value->op == OP_SELECT ? value->operands[0] : simplified(random_condition(leaves, 1));
    if (one_in(2)) fact = negation(fact);
    Node *simple = value_given(value, fact);
    for (int trial = 0; trial < POINTS; trial++) {
      Point point = random_point(leaves);
      if (!is_defined(&point, value) || !is_defined(&point, fact) || !evaluate(&point, fact)) continue;
      ASSERT_AT(&point, evaluate(&point, simple) == evaluate(&point, value), fact, value, simple);
      changed += simple != value;
    }
  }
  CU_ASSERT(changed > CASES / 40);
}

TEST(simplifier_gives_equal_expressions_one_node) {
  Node *x = variable(I32), *y = variable(I32);
  CU_ASSERT(add(x, y) == add(y, x));
  CU_ASSERT(plus(plus(x, 3), 4) == plus(x, 7));
  CU_ASSERT(subtract(x, constant(I32, 3)) == plus(x, -3));
  CU_ASSERT(convert(I32, convert(I64, x)) == x);
  CU_ASSERT(add(x, y) != exact_binary(OP_ADD, x, y));
  CU_ASSERT(constant(U8, 257) == constant(U8, 1));
}

TEST(simplifier_finds_extremes_in_choices) {
  Node *x = variable(I32), *y = variable(I32), *byte = constant(I32, 255);
  CU_ASSERT(choose(less(x, y), x, y) == minimum(x, y));
  CU_ASSERT(choose(at_most(x, y), y, x) == maximum(x, y));
  CU_ASSERT(choose(less(x, plus(byte, 1)), x, byte) == minimum(x, byte));
  CU_ASSERT(choose(less(x, constant(I32, 0)), unary(OP_NEGATE, x), x) == unary(OP_ABS, x));
}

TEST(simplifier_shifts_only_dividends_without_a_sign) {
  CU_ASSERT(binary(OP_DIVIDE, variable(U32), constant(U32, 8))->op == OP_SHIFT_RIGHT);
  CU_ASSERT(binary(OP_DIVIDE, variable(I32), constant(I32, 8))->op == OP_DIVIDE);
}

TEST(simplifier_leaves_floats_alone) {
  Node *x = variable(F32), *y = variable(F32), *zero = constant(F32, 0);
  CU_ASSERT(add(x, zero)->op == OP_ADD);
  CU_ASSERT(multiply(x, zero)->op == OP_MULTIPLY);
  CU_ASSERT(subtract(x, x)->op == OP_SUBTRACT);
  CU_ASSERT(equal(x, x)->op == OP_EQUAL);
  CU_ASSERT(choose(less(x, y), x, y)->op == OP_SELECT);
}

TEST(simplifier_keeps_a_pointer_one_offset_from_its_base) {
  Node *base = variable(ADDRESS_TYPE), *x = variable(I64), *y = variable(I64);
  Node *pointer = displace(displace(base, x), y);
  CU_ASSERT(base_of(pointer) == base && offset_of(pointer) == add(x, y));
  CU_ASSERT(displace(displace(base, index_constant(8)), index_constant(-8)) == base);
}

TEST(simplifier_drops_exactness_where_joined_constants_wrap) {
  Node *step = constant(I8, 100);
  Node *sum = exact_binary(OP_ADD, exact_binary(OP_ADD, variable(I8), step), step);
  CU_ASSERT(is_value(sum->operands[1], -56) && !sum->is_exact);
}
