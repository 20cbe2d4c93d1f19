#include "analysis/footprint.h"

#include <stdlib.h>

#include "analysis/mask.h"
#include "analysis/pointer.h"
#include "ir/logic.h"

#define LOOSEST_OFFSET ((int64_t)1 << 58)

bool find_footprint(Box *box, const Statement *access, Interval *bytes) {
  Node *address = to_index(access->address);
  const Interval *measured = map_get(&box->known, address);
  if (measured && measured->low)
    *bytes = *measured;
  else if (!find_bounds(box, form_of(address), bytes))
    return false;
  bytes->high = plus(bytes->high, access_bytes(access));
  return true;
}

/* Narrows the bounds of the one atom that moves in a comparison of 32-bit integers, if that is how it appears. */
static void bound_by_literal(Box *box, Node *literal, Map *bounds) {
  Node *comparison = literal->op == OP_NOT ? literal->operands[0] : literal;
  if (comparison->op != OP_LESS || !is_integer(comparison->operands[0]->type) ||
      comparison->operands[0]->type.bits > 32)
    return;
  Node *gap = difference(to_index(comparison->operands[1]), to_index(comparison->operands[0]));
  const Form *slack = form_of(literal == comparison ? plus(gap, -1) : unary(OP_NEGATE, gap)); /* at least zero */
  FOR_EACH(term, slack->terms) {
    Node *atom = term->factors[0], *rest = difference(form_node(slack), term_node(term));
    if (term->degree > 1 || llabs(term->coefficient) != 1 || atom->type.bits > 32 || depends(box->scope, rest))
      continue;
    Interval *known = map_get(bounds, atom);
    if (!known) *(known = NEW(Interval)) = constant_interval(range_of(atom));
    if (term->coefficient > 0)
      known->low = maximum(known->low, unary(OP_NEGATE, rest));
    else
      known->high = minimum(known->high, rest);
    map_put(bounds, atom, known);
  }
}

bool bound_by_mask(Box *box, const Statement *access, Map *guards) {
  Node *address = to_index(access->address);
  Interval bounds;
  if (map_get(guards, address)) return implies(access->guard, map_get(guards, address));
  if (find_bounds(box, form_of(address), &bounds)) return true;
  Box masked = {box->scope, box->loops, .condition = truth(true), .trusts_types = true};
  FOR_EACH(literal, conjuncts(access->guard)) bound_by_literal(box, literal, &masked.known);
  Node *is_moderate = stays_within(&masked, form_of(offset_of(access->address)), -LOOSEST_OFFSET, LOOSEST_OFFSET);
  if (!is_moderate || !find_bounds(&masked, form_of(address), &bounds)) return false;
  Node *reach = difference(bounds.high, bounds.low);
  if (is_constant(reach) && reach->value > INT32_MAX) return false;
  box->condition = both(box->condition, both(is_moderate, masked.condition));
  set_bounds(box, address, bounds);
  map_put(guards, address, access->guard);
  return true;
}

Node *are_disjoint(Interval a, Interval b) {
  Node *zero = index_constant(0);
  return either(at_most(difference(a.high, b.low), zero), at_most(difference(b.high, a.low), zero));
}

Node *are_apart(Box *box, const Statement *first, const Statement *second) {
  Interval a, b;
  return find_footprint(box, first, &a) && find_footprint(box, second, &b) ? are_disjoint(a, b) : NULL;
}

/* The offsets that all the accesses from one base cover. */
static const Interval *cover_of(Box *box, Block accesses, Node *base, Map *covers) {
  Interval *cover = map_get(covers, base), bytes;
  if (cover) return cover;
  FOR_EACH(access, accesses) {
    if (base_of(access->address) != base) continue;
    if (depends(box->scope, base) || !find_bounds(box, form_of(offset_of(access->address)), &bytes)) return NULL;
    bytes.high = plus(bytes.high, access_bytes(access));
    if (cover)
      bytes = (Interval){threshold_extreme(OP_MIN, cover->low, bytes.low),
                         threshold_extreme(OP_MAX, cover->high, bytes.high)};
    *(cover = NEW(Interval)) = bytes;
  }
  if (cover) *cover = (Interval){add(to_index(base), cover->low), add(to_index(base), cover->high)};
  map_put(covers, base, cover);
  return cover;
}

Node *bases_are_apart(Box *box, Block accesses) {
  Map covers = {0};
  Node *condition = truth(true);
  FOR_EACH(store, accesses)
    FOR_EACH(other, accesses) {
      Node *first = base_of(store->address), *second = base_of(other->address);
      if (store->kind != STORE || first == second || !may_alias(store, other)) continue;
      const Interval *a = cover_of(box, accesses, first->id < second->id ? first : second, &covers);
      const Interval *b = cover_of(box, accesses, first->id < second->id ? second : first, &covers);
      if (!a || !b) return NULL;
      condition = both(condition, are_disjoint(*a, *b));
    }
  return both(box->condition, condition);
}

Node *is_injective(Box *box, Node *address, Node *reach, Loops loops) {
  Node *condition = truth(true), *rest = to_index(address);
  Scope *counters = NEW(Scope), *scope = box->scope;
  FOR_EACH(loop, loops) {
    Linear linear;
    Interval lanes = {loop->begin, loop->end ? plus(loop->end, -1) : NULL};
    if (!loop->end || (depends(scope, loop->counter) && !find_bounds(box, form_of(loop->counter), &lanes))) return NULL;
    scope_add(counters, loop->counter);
    if (!as_linear(form_of(rest), loop->counter, counters, &linear) || depends(scope, linear.slope)) return NULL;
    Node *stride = unary(OP_ABS, linear.slope), *last = difference(lanes.high, lanes.low);
    condition = both(condition, either(at_most(last, index_constant(0)), at_most(reach, stride)));
    reach = canonical(add(reach, multiply(stride, last)));
    rest = linear.rest;
  }
  return depends(scope, rest) ? NULL : condition;
}
