/* Indices as polynomials. */
#include "analysis/form.h"
#include "random.h"

enum { CASES = 8000, POINTS = 8 };

static uint64_t residue_of(const Point *point, const Form *form) {
  uint64_t sum = (uint64_t)form->constant;
  FOR_EACH(term, form->terms) {
    uint64_t product = (uint64_t)term->coefficient;
    for (int at = 0; at < term->degree; at++) product *= (uint64_t)evaluate(point, term->factors[at]);
    sum += product;
  }
  return sum;
}

TEST(forms_are_congruent_to_their_nodes) {
  int sums = 0;
  for (int round = 0; round < CASES; round++) {
    Nodes leaves = new_case();
    Node *node = simplified(random_index(leaves, random_type(), 1 + round % 4));
    const Form *form = form_of(node), *modular = modular_form(node);
    Node *spelling = form_node(form), *modular_spelling = form_node(modular);
    sums += modular->terms.count > 1;
    for (int trial = 0; trial < POINTS; trial++) {
      Point point = random_point(leaves);
      if (!is_defined(&point, node)) continue;
      Integer value = evaluate(&point, node);
      ASSERT_AT(&point, residue_of(&point, form) == (uint64_t)value, node, spelling);
      ASSERT_AT(&point, wrapped(node->type, residue_of(&point, modular)) == value, node, modular_spelling);
      ASSERT_AT(&point, evaluate(&point, spelling) == wrapped(I64, value), node, spelling);
    }
  }
  CU_ASSERT(sums > CASES / 10);
}

TEST(form_as_a_line_keeps_its_value) {
  int lines = 0;
  for (int round = 0; round < CASES; round++) {
    Nodes leaves = new_case();
    Node *counter = new_loop(index_constant(0), NULL)->counter;
    PUSH(leaves, counter);
    Node *node = simplified(random_index(leaves, I64, 3));
    Scope *varying = scope_of_variable(counter);
    Linear line;
    if (!depends(varying, node) || !as_linear(form_of(node), counter, varying, &line)) continue;
    lines++;
    CU_ASSERT_FATAL(!depends(varying, line.slope) && !depends(varying, line.rest));
    Node *again = add(multiply(line.slope, counter), line.rest);
    for (int trial = 0; trial < POINTS; trial++) {
      Point point = random_point(leaves);
      if (is_defined(&point, node)) ASSERT_AT(&point, evaluate(&point, again) == evaluate(&point, node), node, again);
    }
  }
  CU_ASSERT(lines > CASES / 20);
}

TEST(form_gives_equal_indices_one_spelling) {
  Node *x = variable(I64), *y = variable(I64), *z = variable(I64);
  CU_ASSERT(canonical(multiply(add(x, y), z)) == canonical(add(multiply(z, y), multiply(x, z))));
  CU_ASSERT(canonical(binary(OP_SHIFT_LEFT, x, index_constant(2))) == canonical(add(x, times(x, 3))));
  CU_ASSERT(is_value(difference(multiply(plus(x, 1), plus(x, -1)), multiply(x, x)), -1));
}

TEST(form_stops_at_a_narrow_sum_that_may_wrap) {
  Node *x = variable(I32), *one = constant(I32, 1);
  CU_ASSERT(is_value(difference(to_index(exact_binary(OP_ADD, x, one)), to_index(x)), 1));
  CU_ASSERT(!is_constant(difference(to_index(add(x, one)), to_index(x))));
  CU_ASSERT(modular_form(add(x, one))->constant == 1);
}

TEST(form_divides_only_if_every_coefficient_does) {
  Node *x = variable(I64);
  CU_ASSERT(divide_evenly(form_of(plus(times(x, 12), -8)), 4) == plus(times(x, 3), -2));
  CU_ASSERT(!divide_evenly(form_of(plus(times(x, 12), 2)), 4));
  CU_ASSERT(!divide_evenly(form_of(times(x, 6)), 4));
}

TEST(floor_divide_rounds_down) {
  Node *x = variable(I64);
  Point point = {0};
  for (int divisor = 1; divisor <= 9; divisor++)
    for (int dividend = -20; dividend <= 20; dividend++) {
      assign(&point, x, dividend);
      Node *quotient = floor_divide(x, divisor);
      Integer remainder = dividend - evaluate(&point, quotient) * divisor;
      ASSERT_AT(&point, 0 <= remainder && remainder < divisor, quotient);
    }
}
