#include "analysis/reorder.h"

#include "analysis/pointer.h"
#include "ir/attempt.h"

/* Tries the axes in both orders, since a nest may walk an array by rows or by columns. */
static Node *differs_along(Box *box, const Statement *access, Loops axes) {
  Loops reversed = {0};
  for (int at = axes.count; at--;) PUSH(reversed, axes.items[at]);
  Node *bytes = index_constant(access_bytes(access)), *by_rows = is_injective(box, access->address, bytes, axes);
  return by_rows && axes.count > 1 ? either(by_rows, is_injective(box, access->address, bytes, reversed)) : by_rows;
}

Node *meet_only_in_step(Box *box, const Statement *first, const Statement *second, Loops axes) {
  Node *gap = distance(first->address, second->address), *apart = are_apart(box, first, second), *in_step = NULL;
  /* What does not move with the innermost axis may be made outside it, in another order. */
  bool is_innermost = depends(scope_of_variable(axes.items[0]->counter), second->address);
  if (is_innermost && !depends(box->scope, gap) && access_bytes(first) == access_bytes(second))
    in_step = differs_along(box, first, axes);
  if (in_step) in_step = both(equal(gap, index_constant(0)), in_step);
  /* Accesses a fixed distance apart, as in a shift in place, are all but certain to meet. */
  if (is_constant(gap) && apart && !is_true(apart)) apart = NULL;
  Node *condition = !apart ? in_step : in_step ? either(apart, in_step) : apart;
  return condition && !is_false(condition) ? condition : NULL;
}

static Loops loops_that_move(const Path *path) {
  Loops moving = {0};
  FOR_EACH(loop, path_loops(path))
    if (depends(scope_of_variable(loop->counter), path->statement->address)) PUSH(moving, loop);
  return moving;
}

/* Stores to the fields of one record are taken as one store of the record. */
static Node *fields_are_apart(Box *box, const Path *store, const Statement *other) {
  Node *gap = distance(store->statement->address, other->address);
  if (!is_constant(gap) ||
      (gap->value && gap->value < access_bytes(store->statement) && gap->value > -access_bytes(other)))
    return NULL;
  if (gap->value == 0 && access_bytes(other) != access_bytes(store->statement)) return NULL;
  if (gap->value == 0) return differs_along(box, store->statement, loops_that_move(store));
  int64_t reach = gap->value > 0 ? gap->value + access_bytes(other) : access_bytes(store->statement) - gap->value;
  return is_injective(box, store->statement->address, index_constant(reach), loops_that_move(store));
}

/* Two passes over a row may touch the same bytes in any way, if together they keep to their own row. */
static Node *keep_to_their_row(const Loop *rows, const Path *first, const Path *second) {
  if (first->loops.count < 2 || second->loops.count < 2 || first->loops.items[1] == second->loops.items[1]) return NULL;
  Box *row = box_of_block(rows->body);
  Scope *scope = scope_of(rows);
  Interval a, b;
  if (!find_footprint(row, first->statement, &a) || !find_footprint(row, second->statement, &b) ||
      depends(scope, row->condition))
    return NULL;
  Node *spans[] = {difference(a.high, a.low), difference(b.high, b.low), difference(a.high, b.low),
                   difference(b.high, a.low)};
  Linear line;
  if (!as_linear(form_of(a.low), rows->counter, scope, &line)) return NULL;
  Node *condition = row->condition;
  for (int at = 0; at < 4; at++) {
    if (depends(scope, spans[at])) return NULL;
    condition = both(condition, at_most(difference(spans[at], unary(OP_ABS, line.slope)), index_constant(0)));
  }
  return condition;
}

bool is_private_to(const Loop *loop, const Statement *access) {
  const Node *tile = tile_of(access->address);
  if (!tile || !loop->source || tile->object->lives_in != loop->source) return false;
  /* What fills a constant table may have been hoisted. */
  FOR_EACH(store, all_statements(loop->body))
    if (store->kind == DOT || (store->kind == STORE && base_of(store->address) == tile)) return true;
  return false;
}

Node *is_nest_independent(const Statement *nest) {
  Box *box = box_of_loop(nest->loop);
  Paths paths = paths_in((Block){(Statement **)&nest, 1});
  Node *condition = bases_are_apart(box, all_accesses(nest->loop->body));
  if (!condition) return NULL;
  FOR_EACH(store, paths) {
    if (store->statement->kind == DOT) return NULL;
    if (store->statement->kind != STORE) continue;
    if (is_private_to(nest->loop, store->statement)) {
      base_of(store->statement->address)->object->is_unchecked = true;
      continue;
    }
    FOR_EACH(path, paths) {
      const Statement *other = path->statement;
      spend(1);
      if (!is_access(other) || base_of(other->address) != base_of(store->statement->address)) continue;
      Node *apart = keep_to_their_row(nest->loop, store, path) ?: fields_are_apart(box, store, other);
      Node *elsewhere =
          same_address(other->address, store->statement->address) ? NULL : are_apart(box, store->statement, other);
      if (elsewhere) apart = apart ? either(apart, elsewhere) : elsewhere;
      if (!apart) return NULL;
      condition = both(condition, apart);
    }
  }
  condition = both(box->condition, condition);
  return is_false(condition) ? NULL : condition;
}

bool moves_every_store(const Loop *loop) {
  Scope *counter = scope_of_variable(loop->counter);
  FOR_EACH(access, all_accesses(loop->body))
    if (access->kind == STORE && !depends(counter, access->address) && !is_private_to(loop, access)) return false;
  return true;
}

bool has_private_tile(const Loop *loop) {
  FOR_EACH(access, all_accesses(loop->body))
    if (is_private_to(loop, access)) return true;
  return false;
}
