#include "analysis/scope.h"

static const char yes, no;

void scope_add(Scope *scope, const Node *variable) {
  map_put(&scope->members, variable, &yes);
  /* A new member outdates the cached answers only if one of them is about it. */
  if (map_get(&scope->answers, variable) == &no) scope->answers = (Map){0};
}

static void add_loop_variables(Scope *scope, const Loop *loop) {
  scope_add(scope, loop->counter);
  FOR_EACH(carried, loop->carried) scope_add(scope, carried->inside);
}

void scope_add_block(Scope *scope, Block block) {
  FOR_EACH(statement, all_statements(block)) {
    if (statement->result) scope_add(scope, statement->result);
    if (!statement->loop) continue;
    add_loop_variables(scope, statement->loop);
    FOR_EACH(carried, statement->loop->carried) scope_add(scope, carried->result);
  }
}

Scope *scope_of_variable(const Node *variable) {
  Scope *scope = NEW(Scope);
  scope_add(scope, variable);
  return scope;
}

Scope *scope_of_block(Block block) {
  Scope *scope = NEW(Scope);
  scope_add_block(scope, block);
  return scope;
}

Scope *scope_of(const Loop *loop) {
  Scope *scope = NEW(Scope);
  add_loop_variables(scope, loop);
  scope_add_block(scope, loop->body);
  return scope;
}

bool depends(Scope *scope, const Node *node) {
  if (!node || !node->newest) return false;
  if (scope->first_id && node->newest >= scope->first_id) return true;
  const char *answer = map_get(&scope->answers, node);
  if (answer) return answer == &yes;
  bool found = map_get(&scope->members, node);
  for (int at = 0; at < node->count && !found; at++) found = depends(scope, node->operands[at]);
  map_put(&scope->answers, node, found ? &yes : &no);
  return found;
}

bool statement_depends(Scope *scope, const Statement *statement) {
  FOR_EACH(inner, all_statements((Block){(Statement **)&statement, 1}))
    FOR_EACH(operand, operands_of(inner))
      if (depends(scope, operand)) return true;
  return false;
}

bool is_divergent(Scope *varying, const Loop *inner) {
  return depends(varying, inner->begin) || depends(varying, inner->end) || depends(varying, inner->again);
}

static void spread_through_loop(Scope *scope, const Statement *statement) {
  const Loop *loop = statement->loop;
  FOR_EACH(carried, loop->carried)
    if (depends(scope, carried->initial)) scope_add(scope, carried->inside);
  for (size_t known = 0; known != scope->members.count;) {
    spread_through(scope, loop->body);
    known = scope->members.count;
    FOR_EACH(carried, loop->carried)
      if (depends(scope, carried->next)) scope_add(scope, carried->inside);
  }
  bool ends_apart = is_divergent(scope, loop) || depends(scope, statement->guard);
  FOR_EACH(carried, loop->carried)
    if (ends_apart || depends(scope, carried->inside)) scope_add(scope, carried->result);
}

void spread_through(Scope *scope, Block block) {
  FOR_EACH(statement, block) {
    if (statement->loop) spread_through_loop(scope, statement);
    if (!statement->result) continue;
    bool follows = depends(scope, statement->address) || depends(scope, statement->value);
    FOR_EACH(argument, statement->arguments) follows |= depends(scope, argument);
    if (follows) scope_add(scope, statement->result);
  }
}

Scope *varying_in(const Loop *loop) {
  Scope *scope = NEW(Scope);
  add_loop_variables(scope, loop);
  spread_through(scope, loop->body);
  return scope;
}
