/* Where each lane walks along a row of its own in an inner loop, as a recursive or decimating filter does, that loop
   takes several elements a trip. Their accesses then form a group, which is a few vectors and a transpose. */
#include <stdlib.h>

#include "ir/target.h"
#include "lower/region/passes.h"
#include "lower/vector/plan.h"

enum { MAX_BODY = 16, MAX_ACCESSES = 64, WORD_ELEMENTS = 4, ROW_BYTES = 16 };

typedef struct {
  int elements; /* a trip; zero if the loop is better left */
  Node *are_rows_apart;
} Stretch;

static Stretch stretch_for(const Loop *lanes, const Loop *inner, const Statement *access) {
  Scope *scope = scope_of(inner);
  Pattern along = walk_of(access, inner->counter, scope).pattern;
  Walk across = walk_of(access, lanes->counter, varying_in(lanes));
  int bytes = access_bytes(access);
  if ((along != CONTIGUOUS && along != REVERSED) || across.pattern < STRIDED || depends(scope, access->guard) ||
      (across.pattern == GATHERED && access->kind == STORE))
    return (Stretch){0};
  if (is_interleaved(access, across)) return (Stretch){(int)llabs(across.stride->value) / bytes, truth(true)};
  bool may_be_dense = across.pattern == RUNTIME_STRIDED && !depends(scope, across.stride);
  return (Stretch){ROW_BYTES / bytes * inner->body.count <= MAX_ACCESSES ? ROW_BYTES / bytes : WORD_ELEMENTS,
                   may_be_dense ? negation(equal(across.stride, index_constant(bytes))) : truth(true)};
}

static Stretch choose_stretch(const Loop *lanes, const Statement *statement) {
  const Loop *inner = statement->loop;
  if (!is_counted(inner) || inner->is_fallback || inner->step != 1 || inner->body.count > MAX_BODY ||
      has_loop(inner->body) || is_divergent(varying_in(lanes), inner) || folds_across(lanes, statement))
    return (Stretch){0};
  FOR_EACH(access, all_accesses(inner->body)) {
    Stretch stretch = stretch_for(lanes, inner, access);
    if (stretch.elements > 1 && !is_between(difference(inner->end, inner->begin), INT64_MIN, stretch.elements - 1))
      return stretch;
  }
  return (Stretch){0};
}

static void emit_stretched(const Statement *statement, Stretch stretch, Block *out) {
  const Loop *loop = statement->loop;
  Node *trips = floor_divide(maximum(difference(loop->end, loop->begin), index_constant(0)), stretch.elements);
  Loop *stretched = new_loop(index_constant(0), choose(stretch.are_rows_apart, trips, index_constant(0)));
  Node **values = NEW_ARRAY(Node *, loop->carried.count + 1);
  for (int at = 0; at < loop->carried.count; at++)
    values[at] = add_carried(stretched, loop->carried.items[at]->initial)->inside;
  Node *first = add(loop->begin, times(stretched->counter, stretch.elements));
  for (int at = 0; at < stretch.elements; at++)
    copy_iteration(loop, plus(first, at), values, truth(true), &stretched->body);
  emit_loop(out, NULL, statement->guard, stretched);
  Node *done = add(loop->begin, times(stretched->end, stretch.elements));
  Statement *rest = rewrite_loop(&(Rewriter){0}, statement, done, loop->end);
  for (int at = 0; at < loop->carried.count; at++) {
    stretched->carried.items[at]->next = values[at];
    rest->loop->carried.items[at]->initial = stretched->carried.items[at]->result;
  }
  PUSH(*out, rest);
}

static Block with_loops_stretched(const Loop *lanes, Block block, bool *has_changed) {
  Block out = {0};
  FOR_EACH(statement, block) {
    Stretch stretch = statement->loop ? choose_stretch(lanes, statement) : (Stretch){0};
    *has_changed |= stretch.elements > 0;
    if (stretch.elements)
      emit_stretched(statement, stretch, &out);
    else if (statement->loop)
      emit_loop(&out, statement->site, statement->guard,
                with_body(statement->loop, with_loops_stretched(lanes, statement->loop->body, has_changed)));
    else
      PUSH(out, statement);
  }
  return out;
}

void stretch_along_rows(Lowering *lowering) {
  const Loop *lanes = lowering->current->loop;
  bool has_changed = false;
  Block body = target.favours_size ? lanes->body : with_loops_stretched(lanes, lanes->body, &has_changed);
  if (!has_changed) return;
  set_loop(lowering, with_body(lanes, body));
  rewrite_current(lowering, &(Rewriter){.on_statement = reuse_statement});
}
