/* A mask that leaves nothing to do where it is off becomes the loop's bounds, or its guard. */
#include "analysis/carried.h"
#include "ir/logic.h"
#include "lower/lowering.h"

enum { MAX_CANDIDATES = 12 };

/* What skipped lanes would have done to the carried values: the same as one of them does. */
typedef struct {
  Node **nexts;  /* in terms of the loop's carried variables */
  Node *premise; /* what must hold at run time for that to be so */
} Idle;

static bool is_idempotent(const Carried *carried, Node *next, Scope *scope, Node **premise) {
  Fold fold;
  if (next == carried->inside) return true;
  if (!as_fold(carried, next, &fold) || depends(scope, fold.term) || depends(scope, fold.guard)) return false;
  if (fold.op == OP_MIN || fold.op == OP_MAX || fold.op == OP_AND || fold.op == OP_OR) return true;
  Node *term = fold.term->op == OP_TERM ? fold.term->operands[0] : fold.term;
  if (term == identity_of(fold.op, term->type) || (fold.op == OP_ADD && is_value(term, 0))) return true;
  /* Padding that went through arithmetic, such as exp(-inf), is seldom a constant but nearly always zero. */
  if (fold.op != OP_ADD || is_constant(term) || term->type.kind != KIND_FLOAT || !term->newest) return false;
  *premise = both(*premise, equal(term, constant(term->type, 0)));
  return true;
}

static bool is_idle_without(const Loop *loop, Node *literal, Scope *scope, Idle *idle) {
  Rewriter rewriter = {0};
  Block body = {0};
  assume(&rewriter, negation(literal));
  copy_block(&rewriter, loop->body, &body);
  FOR_EACH(statement, all_statements(body))
    if (statement->loop ? !statement->loop->end : !statement->result && statement->kind != PREFETCH) return false;
  scope_add_block(scope, body);
  *idle = (Idle){NEW_ARRAY(Node *, loop->carried.count + 1), truth(true)};
  for (int at = 0; at < loop->carried.count; at++) {
    idle->nexts[at] = rewrite(&rewriter, loop->carried.items[at]->next);
    if (!is_idempotent(loop->carried.items[at], idle->nexts[at], scope, &idle->premise)) return false;
  }
  return true;
}

static void add_candidates(Nodes *candidates, Node *condition, const Loop *loop, Scope *scope) {
  FOR_EACH(literal, conjuncts(condition)) {
    bool is_usable = !is_constant(literal) && (!depends(scope, literal) || threshold_of(literal, loop->counter, scope));
    FOR_EACH(known, *candidates) is_usable &= known != literal;
    if (is_usable && candidates->count < MAX_CANDIDATES) PUSH(*candidates, literal);
  }
}

/* Every store must be off in a dead lane, so the first one's guards hold all the candidates. */
static bool add_store_guards(Nodes *candidates, Block block, const Loop *loop, Scope *scope) {
  FOR_EACH(statement, block) {
    if (statement->kind != STORE &&
        !(statement->loop && add_store_guards(candidates, statement->loop->body, loop, scope)))
      continue;
    add_candidates(candidates, statement->guard, loop, scope);
    return true;
  }
  return false;
}

static Nodes find_candidates(const Loop *loop, Scope *scope) {
  Nodes candidates = {0};
  if (add_store_guards(&candidates, loop->body, loop, scope)) return candidates;
  FOR_EACH(statement, all_statements(loop->body)) add_candidates(&candidates, statement->guard, loop, scope);
  FOR_EACH(carried, loop->carried)
    if (carried->next->op == OP_SELECT) add_candidates(&candidates, carried->next->operands[0], loop, scope);
  return candidates;
}

/* Lanes skipped at the front act before the others, and those at the back after them. */
static void apply_idle_lanes(Lowering *lowering, const Loop *loop, const Idle *idle, Node *is_skipping, bool at_front) {
  Loop *trimmed = lowering->current->loop;
  Block binds = {0};
  for (int at = 0; at < loop->carried.count; at++) {
    Carried *carried = trimmed->carried.items[at];
    Node *inside = loop->carried.items[at]->inside, *result = carried->result;
    if (idle->nexts[at] == inside) continue;
    Node *value = at_front ? carried->initial : (carried->result = variable(result->type));
    value = choose(is_skipping, substitute(idle->nexts[at], inside, value), value);
    if (at_front)
      carried->initial = value;
    else
      emit_bind(&binds, result, value);
  }
  emit_all(&binds, lowering->after, truth(true));
  lowering->after = binds;
}

static void trim_by(Lowering *lowering, Node *literal, Scope *scope, const Idle *idle) {
  const Statement *statement = lowering->current;
  const Loop *loop = statement->loop;
  Node *threshold = threshold_of(literal, loop->counter, scope), *begin = loop->begin, *end = loop->end;
  Node *is_skipping = both(statement->guard, less(begin, end));
  bool at_front = !threshold || literal->op == OP_NOT;
  if (!threshold) {
    is_skipping = both(is_skipping, negation(literal));
  } else if (at_front) {
    is_skipping = both(is_skipping, less(begin, threshold));
    begin = threshold_extreme(OP_MAX, begin, threshold);
  } else {
    is_skipping = both(is_skipping, less(threshold, end));
    end = threshold_extreme(OP_MIN, end, threshold);
  }
  /* Later steps subtract the bounds, also of a loop that has no lanes. */
  if (!is_between(begin, INT64_MIN, INT64_MAX / 2)) begin = minimum(begin, index_constant(INT64_MAX / 2));
  if (!is_between(end, INT64_MIN / 4, INT64_MAX)) end = maximum(end, index_constant(0));
  Rewriter rewriter = {0};
  assume(&rewriter, literal);
  lowering->current = rewrite_loop(&rewriter, statement, begin, end);
  if (!threshold) lowering->current->guard = both(statement->guard, literal);
  require(lowering, either(negation(is_skipping), idle->premise));
  apply_idle_lanes(lowering, loop, idle, is_skipping, at_front);
}

static bool trim_once(Lowering *lowering) {
  const Loop *loop = lowering->current->loop;
  Scope *scope = scope_of(loop);
  Idle idle;
  FOR_EACH(literal, find_candidates(loop, scope)) {
    if (!is_idle_without(loop, literal, scope, &idle)) continue;
    trim_by(lowering, literal, scope, &idle);
    return true;
  }
  return false;
}

bool trim(Lowering *lowering) {
  int count = 0;
  while (count < MAX_CANDIDATES && trim_once(lowering)) count++;
  return count > 0;
}
