/* Comparisons of indices as cuts of an axis. */
#include "analysis/mask.h"
#include "random.h"

enum { CASES = 6000, POINTS = 8 };

static Node *random_line(Nodes leaves, Node *counter, Type type) {
  Node *slope = constant(type, PICK(int, 0, 0, 1, 1, 1, -1, 2, -2, 3, -7, 4096));
  Node *rest = simplified(random_index(leaves, type, random_below(2)));
  bool is_exact = type.kind == KIND_SIGNED && one_in(2);
  return (is_exact ? exact_binary : binary)(OP_ADD, multiply(convert(type, counter), slope), rest);
}

static Node *random_lane_comparison(Nodes leaves, Node *counter) {
  Type type = PICK(Type, I32, U32, I64, U64), wider = one_in(4) ? PICK(Type, I64, U64) : type;
  Node *left = convert(wider, random_line(leaves, counter, type)), *right = random_line(leaves, counter, wider);
  return binary(one_in(4) ? OP_EQUAL : OP_LESS, left, right);
}

/* Checks both ends of the axis, some lane between, and the lanes on each side of every cut. */
static void check_cuts(Point point, Axis *axis, Node *comparison, Node *cuts) {
  Node *counter = axis->loop->counter, *end = axis->loop->end;
  Nodes parts = {0}, lanes = {0};
  collect_nodes(&parts, &(Map){0}, cuts);
  FOR_EACH(part, parts)
    if (threshold_of(part, counter, axis->varying)) PUSH(lanes, threshold_of(part, counter, axis->varying));
  PUSH(lanes, axis->loop->begin);
  PUSH(lanes, end);
  PUSH(lanes, floor_divide(end, 2));
  FOR_EACH(edge, lanes)
    for (Integer last = evaluate(&point, edge), lane = last - 1; lane <= last; lane++) {
      assign(&point, counter, lane);
      if (lane < 0 || lane >= evaluate(&point, end) || !is_defined(&point, comparison)) continue;
      ASSERT_AT(&point, evaluate(&point, cuts) == evaluate(&point, comparison), end, comparison, cuts,
                axis->requirement);
    }
}

TEST(cuts_agree_with_the_comparison_where_their_requirement_holds) {
  int checked = 0, refused = 0;
  for (int round = 0; round < CASES; round++) {
    Nodes leaves = new_case();
    Node *end = one_in(2) ? index_constant(1 + random_below(300)) : to_index(argument(PICK(Type, I32, U32)));
    if (!is_constant(end)) PUSH(leaves, end->operands[0]);
    Axis axis = axis_of(new_loop(index_constant(0), end));
    Node *comparison = random_lane_comparison(leaves, axis.loop->counter),
         *cuts = comparison_as_cuts(&axis, comparison);
    if (!cuts) {
      CU_ASSERT_FATAL(is_true(axis.requirement));
      continue;
    }
    CU_ASSERT_FATAL(!depends(axis.varying, axis.requirement));
    for (int trial = 0; trial < POINTS; trial++) {
      Point point = random_point(leaves);
      bool holds = evaluate(&point, axis.requirement);
      if (holds) check_cuts(point, &axis, comparison, cuts);
      checked += holds;
      refused += !holds;
    }
  }
  CU_ASSERT(refused > 0 && checked > CASES && checked > refused);
}

TEST(cut_of_a_block_mask_needs_no_requirement) {
  Node *start = argument(I32), *size = argument(I32);
  Axis axis = axis_of(new_loop(index_constant(0), index_constant(64)));
  Node *counter = axis.loop->counter;
  Node *cuts = comparison_as_cuts(&axis, less(exact_binary(OP_ADD, start, convert(I32, counter)), size));
  CU_ASSERT(cuts == less(counter, difference(to_index(size), to_index(start))));
  CU_ASSERT(is_true(axis.requirement));
}

TEST(cuts_are_refused_for_curves_and_unknown_slopes) {
  Node *size = argument(I64), *stride = argument(I64);
  Axis axis = axis_of(new_loop(index_constant(0), index_constant(64)));
  Node *counter = axis.loop->counter;
  CU_ASSERT(!comparison_as_cuts(&axis, less(multiply(counter, counter), size)));
  CU_ASSERT(!comparison_as_cuts(&axis, less(multiply(counter, stride), size)));
}

TEST(mask_descriptions_name_each_kind_of_conjunct) {
  Node *size = argument(I64), *uniform = argument(BOOL_TYPE), *counter = variable(I64);
  Node *range = less(counter, size), *odd = equal(binary(OP_AND, counter, index_constant(1)), index_constant(1));
  Scope *varying = scope_of_variable(counter);
  CU_ASSERT_STRING_EQUAL(describe_mask(truth(true), counter, varying), "none");
  CU_ASSERT_STRING_EQUAL(describe_mask(either(uniform, negation(range)), counter, varying), "range");
  CU_ASSERT_STRING_EQUAL(describe_mask(either(range, odd), counter, varying), "per lane");
  CU_ASSERT_STRING_EQUAL(describe_mask(both(odd, both(range, uniform)), counter, varying), "uniform, range, per lane");
}
