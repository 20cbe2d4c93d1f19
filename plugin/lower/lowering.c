#include "lower/lowering.h"

Lowering begin_lowering(const Statement *loop) {
  Block copy = {0};
  const Loop *fresh = emit_loop_copy(&copy, loop, truth(true));
  Lowering lowering = {.original = loop, .current = copy.items[0], .condition = truth(true)};
  lowering.results = NEW_ARRAY(Node *, fresh->carried.count + 1);
  for (int at = 0; at < fresh->carried.count; at++) lowering.results[at] = fresh->carried.items[at]->result;
  return lowering;
}

void require(Lowering *lowering, Node *condition) { lowering->condition = both(lowering->condition, condition); }

Node *is_entered(const Lowering *lowering) {
  const Loop *loop = lowering->current->loop;
  Node *guard = both(lowering->condition, lowering->current->guard);
  return loop->end ? both(guard, less(loop->begin, loop->end)) : guard;
}

void rewrite_current(Lowering *lowering, Rewriter *rewriter) {
  const Loop *loop = lowering->current->loop;
  Loop *copy = rewrite_loop(rewriter, lowering->current, loop->begin, loop->end)->loop;
  Nodes roots = {0};
  PUSH(roots, copy->again);
  FOR_EACH(carried, copy->carried) PUSH(roots, carried->next);
  copy->body = without_dead_code(copy->body, roots);
  set_loop(lowering, copy);
}

void set_loop(Lowering *lowering, Loop *loop) {
  lowering->current = emit_loop(&(Block){0}, lowering->current->site, lowering->current->guard, loop);
}

void finish_lowering(const Lowering *lowering, Block code, Block *out) {
  const Loop *original = lowering->original->loop, *fallback = NULL;
  emit_all(out, lowering->before, truth(true));
  emit_all(out, code, lowering->condition);
  emit_all(out, lowering->after, lowering->condition);
  if (!is_true(lowering->condition)) {
    Loop *copy = emit_loop_copy(out, lowering->original, negation(lowering->condition));
    copy->is_fallback = true;
    fallback = copy;
  }
  for (int at = 0; at < original->carried.count; at++) {
    Node *result = lowering->results[at];
    if (fallback) result = choose(lowering->condition, result, fallback->carried.items[at]->result);
    emit_bind(out, original->carried.items[at]->result, result);
  }
}
