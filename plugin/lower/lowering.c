#include "lower/lowering.h"

#include "ir/attempt.h"
#include "ir/logic.h"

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
  const Loop *original = lowering->original->loop;
  Node *condition = as_one_test(lowering->condition);
  Loop *fallback = NULL;
  emit_all(out, lowering->before, truth(true));
  emit_all(out, code, condition);
  emit_all(out, lowering->after, condition);
  if (!is_true(condition)) {
    fallback = emit_loop_copy(out, lowering->original, negation(condition));
    fallback->is_fallback = true;
  }
  for (int at = 0; at < original->carried.count; at++) {
    Node *result = lowering->results[at];
    if (fallback) result = choose(condition, result, fallback->carried.items[at]->result);
    emit_bind(out, original->carried.items[at]->result, result);
  }
}

Box *box_of_surroundings(const Surroundings *surroundings, int depth, const Loop *within) {
  Box *box = within ? box_of_loop(within) : box_of_block((Block){0});
  for (int at = 0; at < depth; at++) {
    const Loop *loop = surroundings->loops.items[at];
    map_put(&box->loops, loop->counter, loop);
    box->scope->first_id = loop->counter->id;
  }
  return box;
}

/* Outer conjuncts go first, so that they are combined outside the loops. */
Node *as_one_test(Node *condition) {
  Nodes parts = conjuncts(condition);
  if (parts.count == 0 || is_constant(condition)) return condition;
  for (int sorted = 1; sorted < parts.count; sorted++)
    for (Node **part = parts.items + sorted; part > parts.items && part[0]->newest < part[-1]->newest; part--) {
      Node *outer = part[0];
      part[0] = part[-1];
      part[-1] = outer;
    }
  condition = truth(true);
  FOR_EACH(part, parts) condition = both(condition, part);
  return unary(OP_WHOLE, condition);
}

Node *unless_settled(Node *is_settled, Node *test, Block *out) {
  if (!is_settled || test->newest <= is_settled->newest) return test;
  Loop *once = new_loop(index_constant(0), NULL);
  Carried *passes = add_carried(once, truth(true));
  passes->next = test;
  once->again = truth(false);
  once->is_fallback = true;
  emit_loop(out, NULL, negation(is_settled), once);
  return passes->result;
}

Node *test_before_surroundings(const Loop *loop, const Surroundings *surroundings) {
  for (int depth = surroundings->loops.count; depth > 0; depth--) {
    Node *are_apart = bases_are_apart(box_of_surroundings(surroundings, depth, loop), all_accesses(loop->body));
    if (are_apart) return as_one_test(are_apart);
  }
  return NULL;
}

Surroundings inside_of(const Loop *loop, const Surroundings *surroundings) {
  Surroundings inside = *surroundings;
  inside.loops = (Loops){0};
  inside.passing = NULL;
  PUSH(inside.loops, loop);
  FOR_EACH(outer, surroundings->loops) PUSH(inside.loops, outer);
  return inside;
}

typedef struct {
  Strategy *strategy;
  const Statement *statement;
  const Surroundings *surroundings;
  Block code;
} Job;

static void run_job(void *argument) {
  Job *job = argument;
  job->strategy(job->statement, job->surroundings, &job->code);
}

const char *try_strategy(Strategy *strategy, const Statement *statement, const Surroundings *surroundings, Block *out) {
  Job job = {strategy, statement, surroundings, {0}};
  int passing = surroundings->passing ? surroundings->passing->sums.count : 0;
  const char *reason = attempt(run_job, &job);
  if (!reason) emit_all(out, job.code, truth(true));
  if (reason && surroundings->passing) surroundings->passing->sums.count = passing;
  return reason;
}

void does_not_apply(void) { decline("the strategy does not apply"); }
