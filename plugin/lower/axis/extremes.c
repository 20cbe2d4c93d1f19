/* The minimum or maximum of bytes is kept in an int by C, and needs no more than bytes. */
#include "analysis/carried.h"
#include "lower/lowering.h"

/* The widest element that the lanes access, with the sign that holds the term; else the term's own type. */
static Type type_for(const Loop *loop, Node *term) {
  int bits = 8;
  FOR_EACH(access, all_accesses(loop->body))
    if (depends(varying_in(loop), access->address) && access_type(access).bits > bits) bits = access_type(access).bits;
  for (Kind kind = KIND_SIGNED; kind <= KIND_UNSIGNED && bits < term->type.bits; kind++)
    if (fits(term, scalar_type(kind, bits))) return scalar_type(kind, bits);
  return term->type;
}

static void shorten_extreme(Lowering *lowering, int at) {
  const Loop *loop = lowering->current->loop;
  Carried *wide = loop->carried.items[at];
  Fold fold;
  if (!is_integer(wide->inside->type) || !as_fold(wide, wide->next, &fold) ||
      (fold.op != OP_MIN && fold.op != OP_MAX) || !is_true(fold.guard) || !is_plain_reduction(loop, wide) ||
      depends(scope_of_variable(wide->inside), fold.term))
    return;
  Node *term = fold.term->op == OP_TERM ? fold.term->operands[0] : fold.term;
  Type type = type_for(loop, term);
  if (type.bits == term->type.bits) return;
  Loop *copy = with_body(loop, loop->body);
  Carried *narrow = add_carried(copy, identity_of(fold.op, type));
  narrow->next = binary(fold.op, narrow->inside, convert(type, term));
  copy->carried.items[at] = copy->carried.items[--copy->carried.count];
  Node *total = binary(fold.op, wide->initial, convert(term->type, narrow->result));
  Block later = lowering->after;
  lowering->after = (Block){0};
  emit_bind(&lowering->after, wide->result,
            choose(both(lowering->current->guard, less(loop->begin, loop->end)), total, wide->initial));
  emit_all(&lowering->after, later, truth(true));
  set_loop(lowering, copy);
}

void shorten_extremes(Lowering *lowering) {
  if (has_loop(lowering->current->loop->body)) return;
  for (int at = 0; at < lowering->current->loop->carried.count; at++) shorten_extreme(lowering, at);
}
