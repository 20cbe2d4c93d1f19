#include "analysis/mask.h"

#include "ir/logic.h"

/* With counters below 2^48, these keep every line and threshold well inside 64 bits. */
enum { MAX_SLOPE = 4096 };
#define MAX_INTERCEPT ((int64_t)1 << 60)

Axis axis_of(const Loop *loop) { return (Axis){loop, varying_in(loop), box_of_loop(loop), truth(true)}; }

bool require_on(Axis *axis, Node *condition) {
  if (!condition || is_false(condition)) return false;
  axis->requirement = both(axis->requirement, condition);
  return true;
}

static bool has_small_slope(Axis *axis, const Form *form, Linear *line) {
  return as_linear(form, axis->loop->counter, axis->varying, line) && is_constant(line->slope) &&
         is_between(line->slope, -MAX_SLOPE, MAX_SLOPE);
}

bool as_line(Axis *axis, Node *integer, Linear *line) {
  if (!fits(integer, with_kind(integer->type, KIND_SIGNED)))
    integer = convert(with_kind(integer->type, KIND_SIGNED), integer);
  if (has_small_slope(axis, form_of(integer), line))
    return require_on(axis, stays_within(axis->box, form_of(line->rest), -MAX_INTERCEPT, MAX_INTERCEPT));
  const Form *unwrapped = modular_form(integer);
  return integer->type.bits == 32 && has_small_slope(axis, unwrapped, line) &&
         require_on(axis, stays_within(axis->box, unwrapped, INT32_MIN, INT32_MAX));
}

Node *cut_where_negative(const Axis *axis, Linear line) {
  int64_t slope = line.slope->value;
  if (slope == 0) return less(line.rest, index_constant(0));
  if (slope > 0)
    return less(axis->loop->counter, floor_divide(difference(index_constant(slope - 1), line.rest), slope));
  return negation(less(axis->loop->counter, canonical(plus(floor_divide(line.rest, -slope), 1))));
}

static Node *is_below(const Axis *axis, Linear left, Linear right) {
  return cut_where_negative(axis, (Linear){subtract(left.slope, right.slope), difference(left.rest, right.rest)});
}

/* An unsigned operand that reads as negative is above every other. One that does not move is required not to be. */
static Node *is_huge(Axis *axis, Node *operand, Linear line) {
  if (fits(operand, with_kind(operand->type, KIND_SIGNED))) return truth(false);
  if (is_value(line.slope, 0) && require_on(axis, stays_within(axis->box, form_of(line.rest), 0, MAX_INTERCEPT)))
    return truth(false);
  return cut_where_negative(axis, line);
}

static Node *lines_as_cuts(Axis *axis, Node *comparison) {
  Node *left = comparison->operands[0], *right = comparison->operands[1];
  Linear a, b;
  if (!as_line(axis, left, &a) || !as_line(axis, right, &b)) return NULL;
  Node *below = is_below(axis, a, b);
  if (comparison->op == OP_EQUAL) return both(negation(below), negation(is_below(axis, b, a)));
  if (left->type.kind == KIND_SIGNED) return below;
  Node *left_is_huge = is_huge(axis, left, a), *right_is_huge = is_huge(axis, right, b);
  return choose(left_is_huge, both(right_is_huge, below), either(right_is_huge, below));
}

Node *comparison_as_cuts(Axis *axis, Node *comparison) {
  if (comparison->op != OP_LESS && comparison->op != OP_EQUAL) return NULL;
  if (!is_integer(comparison->operands[0]->type) || !depends(axis->varying, comparison)) return NULL;
  if (threshold_of(comparison, axis->loop->counter, axis->varying))
    return less(axis->loop->counter, canonical(comparison->operands[1]));
  Node *before = axis->requirement, *cuts = lines_as_cuts(axis, comparison);
  if (!cuts) axis->requirement = before;
  return cuts;
}

Node *threshold_of(Node *condition, Node *counter, Scope *varying) {
  if (condition->op == OP_NOT) condition = condition->operands[0];
  bool is_cut =
      condition->op == OP_LESS && condition->operands[0] == counter && !depends(varying, condition->operands[1]);
  return is_cut ? condition->operands[1] : NULL;
}

/* How far a count of blocks reaches past the dividend of the quotient in it, at least; INT64_MIN if that is unknown. */
static int64_t excess_over_dividend(Node *blocks, Node *quotient, int64_t size) {
  Node *extra = difference(blocks, to_index(quotient));
  Node *has_rest =
      less(constant(quotient->type, 0), binary(OP_REMAINDER, quotient->operands[0], constant(quotient->type, size)));
  if (extra == to_index(has_rest)) return 0;
  return is_value(extra, 0) || is_value(extra, 1) ? extra->value * size + 1 - size : INT64_MIN;
}

/* Whether `end` is max(blocks, 0) * size, where the blocks are count / size rounded up, in any spelling. */
static bool is_rounded_up(Node *end, Node *count) {
  if (end->op != OP_MULTIPLY || !is_between(end->operands[1], 2, INT32_MAX) || !is_constant(end->operands[1]) ||
      !is_nonnegative(end->operands[0]) || !is_between(end->operands[0], 0, COUNTER_LIMIT) ||
      !is_between(count, -MAX_INTERCEPT, MAX_INTERCEPT) || !is_between(end, 0, MAX_INTERCEPT))
    return false;
  Node *blocks = end->operands[0];
  int64_t size = end->operands[1]->value;
  if (blocks->op == OP_MAX && is_value(blocks->operands[1], 0)) blocks = blocks->operands[0];
  FOR_EACH(term, form_of(blocks)->terms) {
    Node *quotient = term->factors[0];
    bool divides = quotient->op == OP_DIVIDE ? is_value(quotient->operands[1], size)
                   : quotient->op == OP_SHIFT_RIGHT
                       ? is_power_of_two(size) && is_value(quotient->operands[1], __builtin_ctzll(size))
                       : false;
    int64_t excess = divides ? excess_over_dividend(blocks, quotient, size) : INT64_MIN;
    if (excess != INT64_MIN && is_between(quotient->operands[0], -MAX_INTERCEPT, MAX_INTERCEPT))
      return is_between(difference(to_index(quotient->operands[0]), count), -excess, MAX_INTERCEPT);
  }
  return false;
}

Node *threshold_extreme(Op op, Node *first, Node *second) {
  if (is_rounded_up(first, second)) return op == OP_MIN ? second : first;
  if (is_between(first, -MAX_INTERCEPT, MAX_INTERCEPT)) {
    Node *gap = difference(second, first);
    if (is_between(gap, 0, MAX_INTERCEPT)) return op == OP_MIN ? first : second;
    if (is_between(gap, -MAX_INTERCEPT, 0)) return op == OP_MIN ? second : first;
  }
  return binary(op, first, second);
}

static bool is_made_of_cuts(Node *condition, Node *counter, Scope *varying) {
  if (condition->op != OP_AND && condition->op != OP_OR)
    return !depends(varying, condition) || threshold_of(condition, counter, varying);
  return is_made_of_cuts(condition->operands[0], counter, varying) &&
         is_made_of_cuts(condition->operands[1], counter, varying);
}

const char *describe_mask(Node *guard, Node *counter, Scope *varying) {
  static const char *const names[] = {"none",     "uniform",           "range",           "uniform, range",
                                      "per lane", "uniform, per lane", "range, per lane", "uniform, range, per lane"};
  int kinds = 0;
  FOR_EACH(conjunct, conjuncts(guard))
    kinds |= !depends(varying, conjunct) ? 1 : is_made_of_cuts(conjunct, counter, varying) ? 2 : 4;
  return names[kinds];
}
