#include "analysis/footprint.h"

#include "analysis/mask.h"
#include "analysis/pointer.h"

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

static Node *are_disjoint(Interval a, Interval b) {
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

Node *is_injective(Scope *scope, Node *address, Node *reach, Loops loops) {
  Node *condition = truth(true), *rest = to_index(address);
  Scope *counters = NEW(Scope);
  FOR_EACH(loop, loops) {
    Linear linear;
    if (!loop->end || depends(scope, loop->begin) || depends(scope, loop->end)) return NULL;
    scope_add(counters, loop->counter);
    if (!as_linear(form_of(rest), loop->counter, counters, &linear) || depends(scope, linear.slope)) return NULL;
    Node *stride = unary(OP_ABS, linear.slope), *last = difference(plus(loop->end, -1), loop->begin);
    condition = both(condition, either(at_most(last, index_constant(0)), at_most(reach, stride)));
    reach = canonical(add(reach, multiply(stride, last)));
    rest = linear.rest;
  }
  return depends(scope, rest) ? NULL : condition;
}
