#include "analysis/bounds.h"

#include <stdlib.h>

#include "ir/logic.h"

/* An atom whose type alone bounds it this closely, such as a byte that indexes a table, needs no other bound. */
enum { NARROW_RANGE = 1 << 16 };

/* Below this size, sums of a few terms cannot overflow. */
#define MODERATE ((int64_t)1 << 61)

Box *box_of_block(Block block) {
  Box *box = NEW(Box);
  box->scope = NEW(Scope);
  box->condition = truth(true);
  scope_add_block(box->scope, block);
  FOR_EACH(statement, all_statements(block))
    if (statement->loop) map_put(&box->loops, statement->loop->counter, statement->loop);
  return box;
}

Box *box_of_loop(const Loop *loop) {
  return box_of_block((Block){&(Statement *){&(Statement){.loop = (Loop *)loop}}, 1});
}

void set_bounds(Box *box, Node *atom, Interval interval) {
  Interval *kept = NEW(Interval);
  *kept = interval;
  map_put(&box->known, atom, kept);
}

static Interval interval_product(Interval left, Interval right) {
  if (left.low == left.high && is_constant(left.low) && left.low->value < 0)
    return (Interval){multiply(left.low, right.high), multiply(left.low, right.low)};
  if (is_nonnegative(left.low) && (left.low == left.high || is_nonnegative(right.low)))
    return (Interval){multiply(left.low, right.low), multiply(left.high, right.high)};
  Node *a = multiply(left.low, right.low), *b = multiply(left.low, right.high);
  Node *c = multiply(left.high, right.low), *d = multiply(left.high, right.high);
  return (Interval){minimum(minimum(a, b), minimum(c, d)), maximum(maximum(a, b), maximum(c, d))};
}

/* The condition that the part of a form that varies over the box is moderate, or null. */
static Node *varies_moderately(Box *box, const Form *form);

static bool bounds_within(Box *box, const Form *form, int64_t low, int64_t high, Interval *interval) {
  Node *moderate = varies_moderately(box, form);
  if (!moderate || !find_bounds(box, form, interval)) return false;
  Node *inside = both(at_most(index_constant(low), interval->low), at_most(interval->high, index_constant(high)));
  if (!range_within(form_range(form), range_between(-MODERATE, MODERATE)))
    inside =
        both(inside, both(at_most(interval->low, index_constant(high)), at_most(index_constant(low), interval->high)));
  if (is_false(inside)) return false;
  box->condition = both(box->condition, both(moderate, inside));
  return true;
}

/* The bounds of an operand's true value, rather than of its residue. */
static bool value_bounds(Box *box, Node *node, Interval *interval) {
  return bounds_within(box, form_of(node), node->type.kind == KIND_UNSIGNED ? 0 : -MODERATE, MODERATE, interval);
}

static bool counter_bounds(Box *box, const Loop *loop, Interval *interval) {
  Interval begin, end;
  if (!loop->end || !find_bounds(box, form_of(loop->begin), &begin) || !find_bounds(box, form_of(loop->end), &end))
    return false;
  *interval = (Interval){begin.low, plus(end.high, -1)};
  return true;
}

static bool remainder_bounds(Box *box, Node *atom, Interval *interval) {
  Node *divisor = atom->operands[1];
  if (depends(box->scope, divisor)) return false;
  Node *largest = plus(unary(OP_ABS, to_index(divisor)), -1);
  *interval = (Interval){index_constant(0), largest};
  if (!fits(divisor, INDEX_TYPE)) box->condition = both(box->condition, less(index_constant(0), to_index(divisor)));
  if (is_nonnegative(atom)) return true;
  Interval dividend;
  Node *may_be_negative =
      value_bounds(box, atom->operands[0], &dividend) ? less(dividend.low, interval->low) : truth(true);
  interval->low = choose(may_be_negative, unary(OP_NEGATE, largest), interval->low);
  return true;
}

/* A constant mask is in the atom's range already. */
static bool bit_mask_bounds(Box *box, Node *atom, Interval *interval) {
  Node *mask = atom->operands[depends(box->scope, atom->operands[0])];
  if (depends(box->scope, mask) || is_constant(mask)) return false;
  *interval = (Interval){index_constant(0), to_index(mask)};
  box->condition = both(box->condition, less(convert(SIZE_TYPE_64, interval->high), constant(SIZE_TYPE_64, INT32_MAX)));
  return true;
}

static bool extreme_bounds(Box *box, Node *atom, Interval *interval) {
  Interval a, b;
  int first = atom->op == OP_SELECT;
  if (!value_bounds(box, atom->operands[first], &a) || !value_bounds(box, atom->operands[first + 1], &b)) return false;
  *interval =
      (Interval){binary(first ? OP_MIN : atom->op, a.low, b.low), binary(first ? OP_MAX : atom->op, a.high, b.high)};
  return true;
}

static bool quotient_bounds(Box *box, Node *atom, Interval *interval) {
  Node *divisor = to_index(atom->operands[1]);
  if (depends(box->scope, divisor) || !value_bounds(box, atom->operands[0], interval)) return false;
  box->condition = both(box->condition, at_most(index_constant(0), divisor));
  *interval = (Interval){binary(atom->op, interval->low, divisor), binary(atom->op, interval->high, divisor)};
  return true;
}

static bool operation_bounds(Box *box, Node *atom, Interval *interval) {
  switch (atom->op) {
  case OP_VARIABLE: return map_get(&box->loops, atom) && counter_bounds(box, map_get(&box->loops, atom), interval);
  case OP_MIN:
  case OP_MAX:
  case OP_SELECT: return extreme_bounds(box, atom, interval);
  case OP_REMAINDER: return remainder_bounds(box, atom, interval);
  case OP_AND: return bit_mask_bounds(box, atom, interval);
  case OP_DIVIDE:
  case OP_SHIFT_RIGHT: return quotient_bounds(box, atom, interval);
  default: break;
  }
  const Form *unwrapped = modular_form(atom);
  if (atom->type.bits != 32 || (unwrapped->terms.count == 1 && unwrapped->terms.items[0]->factors[0] == atom))
    return false;
  FOR_EACH(term, unwrapped->terms) /* Data that only its type bounds would be taken to wrap. */
    for (int at = 0; at < term->degree && box->trusts_types; at++)
      if (depends(box->scope, term->factors[at]) && !map_get(&box->loops, term->factors[at])) return false;
  Range range = type_range(atom->type);
  return bounds_within(box, unwrapped, big_low(range.low), big_low(range.high), interval);
}

static bool atom_bounds(Box *box, Node *atom, Interval *interval) {
  const Interval *known = map_get(&box->known, atom);
  if (known) {
    *interval = *known;
    return known->low;
  }
  Node *condition = box->condition;
  Nodes unbounded = box->unbounded;
  bool found = operation_bounds(box, atom, interval);
  box->unbounded = unbounded;
  if (!found) box->condition = condition;
  /* Callers trust the atom's range to keep sums from overflowing. */
  if (found && atom->op == OP_REMAINDER && fits(atom, INDEX_TYPE))
    *interval = (Interval){maximum(interval->low, index_constant(big_low(range_of(atom).low))),
                           minimum(interval->high, index_constant(big_low(range_of(atom).high)))};
  if (!found && (is_between(atom, -NARROW_RANGE, NARROW_RANGE) ||
                 (box->trusts_types && is_between(atom, INT32_MIN, UINT32_MAX)))) {
    *interval = constant_interval(range_of(atom));
    found = true;
  }
  /* An answer that needs a condition is not kept, since callers may drop the condition. */
  if (box->condition == condition && is_true(condition)) set_bounds(box, atom, found ? *interval : (Interval){0});
  return found;
}

bool find_bounds(Box *box, const Form *form, Interval *interval) {
  Interval sum = {index_constant(form->constant), index_constant(form->constant)};
  Nodes unbounded = {0};
  FOR_EACH(term, form->terms) {
    Node *scale = index_constant(term->coefficient);
    Interval varying = {index_constant(1), index_constant(1)}, factor;
    for (int at = 0; at < term->degree; at++) {
      Node *atom = term->factors[at];
      if (!depends(box->scope, atom))
        scale = multiply(scale, to_index(atom));
      else if (atom_bounds(box, atom, &factor))
        varying = interval_product(varying, factor);
      else
        PUSH(unbounded, atom);
    }
    varying = interval_product((Interval){scale, scale}, varying);
    sum = (Interval){add(sum.low, varying.low), add(sum.high, varying.high)};
  }
  box->unbounded = unbounded;
  *interval = (Interval){canonical(sum.low), canonical(sum.high)};
  return unbounded.count == 0;
}

/* Where the ranges do not show it, the factors share equally the bits that the coefficient leaves. */
static Node *term_is_moderate(Box *box, const Term *term) {
  const int64_t limit = MODERATE / 32;
  if (range_within(form_range(&(Form){.terms = {(Term **)&term, 1}}), range_between(-limit, limit))) return truth(true);
  if (term->coefficient < -limit || term->coefficient > limit) return NULL;
  int64_t bound = (int64_t)1 << (56 - (63 - __builtin_clzll(llabs(term->coefficient)))) / term->degree;
  Node *condition = truth(true);
  for (int at = 0; at < term->degree; at++) {
    Node *atom = term->factors[at];
    Interval factor = {to_index(atom), to_index(atom)};
    if (depends(box->scope, atom) && !atom_bounds(box, atom, &factor)) return NULL;
    condition = both(condition,
                     both(less(index_constant(-bound - 1), factor.low), less(factor.high, index_constant(bound + 1))));
  }
  return condition;
}

static Node *varies_moderately(Box *box, const Form *form) {
  Node *condition = truth(true);
  FOR_EACH(term, form->terms) {
    if (!depends(box->scope, term_node(term))) continue;
    Node *moderate = term_is_moderate(box, term);
    if (!moderate) return NULL;
    condition = both(condition, moderate);
  }
  return condition;
}

Node *stays_within(Box *box, const Form *form, int64_t low, int64_t high) {
  if (range_within(form_range(form), range_between(low, high))) return truth(true);
  Node *before = box->condition;
  box->condition = truth(true);
  Interval interval;
  Node *condition = bounds_within(box, form, low, high, &interval) ? box->condition : NULL;
  box->condition = before;
  return condition && !is_false(condition) ? condition : NULL;
}
