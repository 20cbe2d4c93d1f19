#include "analysis/footprint.h"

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

Node *are_apart(Box *box, const Statement *first, const Statement *second) {
  Interval a, b;
  if (!find_footprint(box, first, &a) || !find_footprint(box, second, &b)) return NULL;
  Node *zero = index_constant(0);
  return either(at_most(difference(a.high, b.low), zero), at_most(difference(b.high, a.low), zero));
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
