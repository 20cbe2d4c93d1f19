#include "analysis/path.h"

#include "analysis/mask.h"
#include "analysis/pointer.h"
#include "ir/logic.h"

static void collect_paths(Paths *paths, Block block, Block around) {
  FOR_EACH(statement, block) {
    if (!statement->loop) {
      PUSH(*paths, NEW(Path));
      *paths->items[paths->count - 1] = (Path){statement, around};
      continue;
    }
    Block inside = {0};
    FOR_EACH(loop, around) PUSH(inside, loop);
    PUSH(inside, statement);
    collect_paths(paths, statement->loop->body, inside);
  }
}

Paths paths_in(Block block) {
  Paths paths = {0};
  collect_paths(&paths, block, (Block){0});
  return paths;
}

Node *path_guard(const Path *path) {
  Node *guard = truth(true);
  FOR_EACH(loop, path->loops) guard = both(guard, loop->guard);
  return both(guard, path->statement->guard);
}

Loops path_loops(const Path *path) {
  Loops loops = {0};
  for (int at = path->loops.count; at--;) PUSH(loops, path->loops.items[at]->loop);
  return loops;
}

bool find_layout(const Path *path, Scope *scope, Layout *layout) {
  *layout = (Layout){.origin = offset_of(path->statement->address)};
  FOR_EACH(statement, path->loops) {
    const Loop *loop = statement->loop;
    Linear line;
    if (!as_linear(form_of(layout->origin), loop->counter, scope_of_variable(loop->counter), &line)) return false;
    if (is_value(line.slope, 0)) continue;
    if (!is_constant(line.slope) || line.slope->value < 0 || layout->rank == MAX_RANK) return false;
    if (!is_counted(loop) || !is_value(loop->begin, 0)) return false;
    int at = layout->rank++;
    for (; at && layout->strides[at - 1] < line.slope->value; at--) {
      layout->strides[at] = layout->strides[at - 1];
      layout->loops[at] = layout->loops[at - 1];
    }
    layout->strides[at] = line.slope->value;
    layout->loops[at] = statement;
    layout->origin = line.rest;
  }
  return !depends(scope, layout->origin);
}

bool has_separate_rows(const Layout *layout, const Statement *access) {
  bool is_subscripted = access->site && is_true(access->guard) && is_value(layout->origin, 0) && layout->rank < 4 &&
                        !access->site->subscripts[layout->rank];
  bool fits_rows = layout->rank == 0 || layout->strides[layout->rank - 1] >= access_bytes(access);
  for (int at = 0; at < layout->rank; at++) {
    is_subscripted = is_subscripted && access->site->subscripts[layout->rank - 1 - at] == layout->strides[at];
    fits_rows &=
        at == 0 || is_between(layout->loops[at]->loop->end, INT64_MIN, layout->strides[at - 1] / layout->strides[at]);
  }
  return fits_rows || is_subscripted;
}

bool covers_tile(const Layout *layout, const Statement *store) {
  int64_t bytes = access_bytes(store);
  for (int at = layout->rank; at--;) {
    if (layout->strides[at] != bytes || !is_constant(layout->loops[at]->loop->end)) return false;
    bytes *= layout->loops[at]->loop->end->value;
  }
  return is_value(layout->origin, 0) && bytes == base_of(store->address)->object->bytes;
}

bool is_at_most(Node *left, Node *right) {
  if (is_true(at_most(left, right))) return true;
  if (left->op == OP_MIN && (is_at_most(left->operands[0], right) || is_at_most(left->operands[1], right))) return true;
  if (right->op == OP_MIN) return is_at_most(left, right->operands[0]) && is_at_most(left, right->operands[1]);
  return threshold_extreme(OP_MIN, left, right) == left;
}

Node *bound_in(Node *condition, const Loop *loop, Scope *scope) {
  bool is_negated = condition->op == OP_NOT;
  Axis axis = {loop, scope_of_variable(loop->counter), box_of_block((Block){0}), truth(true)};
  Node *cut = comparison_as_cuts(&axis, is_negated ? condition->operands[0] : condition);
  if (!cut || !is_true(axis.requirement)) return NULL;
  if (is_negated) cut = negation(cut);
  return cut->op == OP_LESS ? threshold_of(cut, loop->counter, scope) : NULL;
}

Node *bound_in_guard(Node *guard, const Loop *loop, Scope *scope) {
  FOR_EACH(literal, conjuncts(guard)) {
    Node *bound = bound_in(literal, loop, scope);
    if (bound) return bound;
  }
  return NULL;
}
