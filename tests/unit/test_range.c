/* The ranges of integers. */
#include "place/machine.h"
#include "random.h"

enum { CASES = 20000, POINTS = 8 };

TEST(range_contains_every_value) {
  int narrow = 0;
  for (int round = 0; round < CASES; round++) {
    Nodes leaves = new_case();
    Node *node = simplified(random_integer(leaves, random_type(), 1 + round % 3));
    Range range = range_of(node);
    narrow += node->count && !range_within(type_range(node->type), range);
    for (int trial = 0; trial < POINTS; trial++) {
      Point point = random_point(leaves);
      Integer value = evaluate(&point, node);
      if (is_defined(&point, node))
        ASSERT_AT(&point, integer_of(range.low) <= value && value <= integer_of(range.high), node);
    }
  }
  CU_ASSERT(narrow > CASES / 8);
}

static bool has_range(Node *node, int64_t low, int64_t high) {
  return is_between(node, low, high) && range_within(range_between(low, high), range_of(node));
}

TEST(range_is_tight_for_common_indices) {
  Node *byte = convert(I32, variable(U8)), *any = variable(I32);
  CU_ASSERT(has_range(plus(times(byte, -3), 5), -760, 5));
  CU_ASSERT(has_range(binary(OP_AND, any, constant(I32, 15)), 0, 15));
  CU_ASSERT(has_range(binary(OP_REMAINDER, any, constant(I32, 10)), -9, 9));
  CU_ASSERT(has_range(maximum(minimum(any, byte), constant(I32, 0)), 0, 255));
  CU_ASSERT(has_range(new_loop(index_constant(2), index_constant(64))->counter, 2, 63));
}

TEST(range_is_the_whole_type_where_a_sum_may_wrap) {
  Node *any = variable(I32), *one = constant(I32, 1);
  CU_ASSERT(!never_wraps(add(any, one)) && has_range(add(any, one), INT32_MIN, INT32_MAX));
  CU_ASSERT(has_range(exact_binary(OP_ADD, any, one), INT32_MIN + 1, INT32_MAX));
}

TEST(the_machine_divides_without_trapping) {
  for (int round = 0; round < CASES / 10; round++) {
    Nodes leaves = new_case();
    Type type = random_type();
    Node *operands[] = {simplified(random_integer(leaves, type, 0)), simplified(random_integer(leaves, type, 0))};
    Node *division =
        intern(&(Node){.op = round % 2 ? OP_DIVIDE : OP_REMAINDER, .type = type, .count = 2, .operands = operands});
    Node *safe = machine_form(division);
    for (int trial = 0; trial < POINTS; trial++) {
      Point point = random_point(leaves);
      if (!is_defined(&point, operands[0]) || !is_defined(&point, operands[1])) continue;
      ASSERT_AT(&point, is_defined(&point, safe), division, safe);
      ASSERT_AT(&point, !is_defined(&point, division) || evaluate(&point, safe) == evaluate(&point, division), division,
                safe);
    }
  }
}
