/* An operand of a dot that a lane loop only copied from memory is read where it is. */
#include "analysis/path.h"
#include "analysis/pointer.h"
#include "ir/logic.h"
#include "lower/region/passes.h"
#include "lower/region/sums.h"

static bool is_operand(const Statement *dot, int operand, const Matrix *source) {
  Node **arguments = dot->arguments.items;
  return access_bytes(source->access) == dot->site->element_bytes[1] && arguments[operand + 1] == source->tile_stride &&
         implies(dot->guard, source->nest->guard) &&
         is_at_most(arguments[operand == DOT_LEFT ? DOT_ROWS : DOT_DEPTH], source->rows) &&
         is_at_most(arguments[operand == DOT_LEFT ? DOT_DEPTH : DOT_COLUMNS], source->columns);
}

static bool find_source(Block earlier, const Statement *dot, int operand, Matrix *source) {
  Node *tile = dot->arguments.items[operand];
  int at = earlier.count - 1;
  while (at >= 0 && !may_conflict(earlier.items[at], &(Statement){.kind = LOAD, .address = tile})) at--;
  if (tile != tile_of(tile) || at < 0 || !copies_matrix(earlier.items[at], tile, LOAD, source) ||
      !is_operand(dot, operand, source))
    return false;
  for (; at < earlier.count; at++)
    if (may_conflict(earlier.items[at], source->access)) return false;
  return !may_conflict(dot, source->access);
}

static int count_readers(const Region *region, const Node *tile) {
  int count = 0;
  FOR_EACH(statement, region->body)
    FOR_EACH(effect, memory_effects(statement)) count += effect->kind == LOAD && base_of(effect->address) == tile;
  return count;
}

static void redirect(Statement *dot, int operand, const Matrix *source) {
  point_dot_at(
      dot, operand, source,
      is_true(source->condition) ? "read in place by tl_dot" : "read in place by tl_dot, and copied at the edges");
}

static void emit_dot(const Region *region, Statement *dot, Block *out) {
  Matrix sources[2];
  Node *condition = truth(true);
  bool is_tested[2] = {false, false};
  for (int side = 0; side < 2; side++) {
    int operand = side ? DOT_RIGHT : DOT_LEFT;
    if (!find_source(*out, dot, operand, &sources[side])) continue;
    if (is_true(sources[side].condition))
      redirect(dot, operand, &sources[side]);
    else if ((is_tested[side] = count_readers(region, dot->arguments.items[operand]) == 1))
      condition = both(condition, sources[side].condition);
  }
  PUSH(*out, dot);
  if (is_true(condition)) return;
  Statement *in_place = rewrite_in_place(&(Rewriter){0}, dot);
  in_place->guard = both(dot->guard, condition);
  dot->guard = both(dot->guard, negation(condition));
  PUSH(*out, in_place);
  for (int side = 0; side < 2; side++) {
    if (!is_tested[side]) continue;
    redirect(in_place, side ? DOT_RIGHT : DOT_LEFT, &sources[side]);
    if (condition->newest < sources[side].nest->loop->counter->id)
      sources[side].nest->guard = both(sources[side].nest->guard, negation(condition));
  }
}

static Block visit(const Region *region, Block block) {
  Block out = {0};
  FOR_EACH(statement, block) {
    if (statement->loop) statement->loop->body = visit(region, statement->loop->body);
    if (statement->kind == DOT)
      emit_dot(region, statement, &out);
    else
      PUSH(out, statement);
  }
  return out;
}

void place_dots(Region *region) {
  Destinations destinations = find_destinations(region);
  region->body = with_sums_in_place(visit(region, region->body), destinations);
  drop_unread_tiles(region);
}
