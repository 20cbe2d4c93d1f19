/* The loop around lane loops. It stays scalar, but skips rows that its masks leave nothing of, and may take several
   rows at once. */
#include "analysis/pointer.h"
#include "analysis/reorder.h"
#include "ir/target.h"
#include "lower/nest/nest.h"
#include "lower/region/passes.h"
#include "lower/nest/reshape.h"
#include "lower/vector/fold.h"
#include "lower/vector/plan.h"

enum { MAX_WRITTEN_OUT_ROWS = 16, MAX_WRITTEN_OUT_ACCESSES = 96 };

/* Whether a lowered loop is so few vector steps in all that it is better written out. */
static bool is_few_steps(const Loop *loop) {
  if (!loop) return false;
  Block statements = without_dead_code(loop->body, (Nodes){0});
  int count = 0;
  FOR_EACH(statement, all_statements(statements)) {
    if (statement->kind == DOT || (statement->loop && !is_false(statement->loop->again))) return false;
    count += is_access(statement);
  }
  int64_t trips = constant_trips(loop);
  return trips > 0 && trips <= MAX_WRITTEN_OUT_ROWS && count && trips * count <= MAX_WRITTEN_OUT_ACCESSES &&
         !loop->carried.count && !target.favours_size;
}

static void emit_around_lowered_body(const Statement *statement, const Surroundings *surroundings, Block *out) {
  Surroundings inside = inside_of(statement->loop, surroundings);
  Loop *loop = with_body(statement->loop, (Block){0});
  Passing passing = {statement->loop, NEW_ARRAY(bool, loop->carried.count + 1)};
  for (int at = 0; at < loop->carried.count; at++)
    passing.is_reduction[at] = is_plain_reduction(statement->loop, statement->loop->carried.items[at]);
  inside.passing = &passing;
  loop->is_lane = false;
  lower_block(statement->loop->body, &inside, &loop->body);
  Block folds = {0};
  FOR_EACH(sum, passing.sums) {
    Nodes results = {0};
    for (int part = 0; part < sum->insides.count; part++) {
      Type type = sum->insides.items[part]->type;
      Carried *vector = add_carried(loop, splat(identity_of(sum->op, element_type(type)), type.lanes));
      vector->inside = sum->insides.items[part];
      vector->next = sum->nexts.items[part];
      PUSH(results, vector->result);
    }
    Carried *scalar = loop->carried.items[sum->carried];
    Node *total = scalar->result;
    scalar->result = variable(total->type);
    emit_bind(&folds, total, apply_fold(sum->op, scalar->result, fold_across(sum->op, results)));
  }
  emit_loop(out, statement->site, statement->guard, loop);
  for (int at = folds.count; at--;) PUSH(*out, folds.items[at]);
}

typedef struct {
  Rewriter rewriter;
  const Loop *rows;
  Scope *down;
  Node *condition;
} Specialiser;

/* Restates the loads whose row stride the condition fixes at one element. */
static bool with_unit_row_stride(Rewriter *rewriter, Statement *statement, Block *out) {
  const Specialiser *specialiser = (Specialiser *)rewriter;
  if (statement->kind != LOAD) return false;
  Walk walk = walk_of(statement, specialiser->rows->counter, specialiser->down);
  Node *bytes = index_constant(access_bytes(statement));
  if (walk.pattern != RUNTIME_STRIDED || equal(walk.stride, bytes) != specialiser->condition) return false;
  Statement unit = *statement;
  unit.address = displace(walk.origin, multiply(specialiser->rows->counter, bytes));
  copy_statement(rewriter, &unit, out);
  return true;
}

/* Into a carried value or into memory. */
static bool folds_terms(const Statement *loop) {
  FOR_EACH(node, all_nodes(loop))
    if (node->op == OP_TERM) return true;
  return false;
}

/* Which rows fall into a group depends on how threads share the grid, so the others must sum in the same order. */
static void match_order_of_groups(Statement *rest, Grouping grouping) {
  FOR_EACH(statement, all_statements(rest->loop->body)) {
    if (!statement->loop) continue;
    bool must_match = target.is_threaded && folds_terms(statement);
    statement->loop->is_short = must_match || is_true(grouping.is_worthwhile) ? grouping.is_worthwhile : truth(false);
  }
}

static bool is_worth_grouping(const Loop *rows, Grouping grouping) {
  return grouping.factor && !is_false(grouping.is_worthwhile) && !is_between(rows->end, INT64_MIN, grouping.factor - 1);
}

/* Emits the groups, and returns their loop. `grouped` gets the rows that they take, with an end that is excluded. */
static const Statement *emit_groups(const Statement *statement, Grouping grouping, Node *condition,
                                    const Surroundings *surroundings, Interval *grouped, Block *out) {
  const Loop *loop = statement->loop;
  Specialiser specialiser = {{.on_statement = with_unit_row_stride}, loop, varying_in(loop), grouping.is_worthwhile};
  Block groups = {0}, lowered = {0};
  Node *end = jam(marked_independent(rewrite_loop(&specialiser.rewriter, statement, loop->begin, loop->end)),
                  grouping.factor, &groups);
  const Statement *jammed = groups.items[0];
  FOR_EACH(pass, all_statements(jammed->loop->body))
    if (pass->loop && (grouping.is_short || (target.is_threaded && folds_terms(pass))))
      pass->loop->is_short = truth(true);
  prefetch_next_group(loop, jammed->loop, grouping.factor, surroundings);
  Surroundings side_by_side = *surroundings;
  side_by_side.is_grouped = true;
  emit_around_lowered_body(jammed, &side_by_side, &lowered);
  emit_all(out, lowered, condition);
  *grouped = (Interval){loop->begin, choose(condition, end, loop->begin)};
  return jammed;
}

/* Runs a loop that carries nothing over the iterations before a gap and those after it. */
static void emit_around_gap(const Statement *statement, Interval gap, Block *out) {
  const Loop *whole = statement->loop;
  Loop *sides = new_loop(index_constant(0), NULL), *side = with_body(whole, whole->body);
  Carried *from = add_carried(sides, whole->begin), *to = add_carried(sides, minimum(gap.low, whole->end));
  side->begin = from->inside;
  side->end = to->inside;
  from->next = gap.high;
  to->next = whole->end;
  sides->again = less(sides->counter, index_constant(1));
  emit_loop(&sides->body, statement->site, truth(true), side);
  emit_loop(out, NULL, statement->guard, sides);
}

static bool is_known_independent(const Loop *loop) {
  FOR_EACH(access, all_accesses(loop->body))
    if (is_unchecked(access->address)) return false;
  return loop->is_independent;
}

/* Arrays of a fixed size in one struct are apart over the whole nest, which no single row can see. */
static const Statement *with_overlap_settled(const Statement *nest) {
  if (nest->loop->is_independent || constant_trips(nest->loop) <= 0 || !moves_every_store(nest->loop)) return nest;
  Node *is_independent = is_nest_independent(nest);
  return is_independent && is_true(is_independent) ? marked_independent(nest) : nest;
}

static void lower_in_groups(Statement *statement, const Surroundings *surroundings, Block *out) {
  const Loop *loop = statement->loop;

  Lowering inner = inner_rows(statement);
  Grouping grouping = choose_grouping(inner.current->loop, surroundings);
  Node *is_independent = !is_worth_grouping(loop, grouping) ? NULL
                         : is_known_independent(loop)       ? truth(true)
                                                            : is_nest_independent(statement);
  if (!is_independent) {
    emit_around_lowered_body(with_overlap_settled(statement), surroundings, out);
    if (is_few_steps(out->items[out->count - 1]->loop)) unroll(out->items[--out->count], out);
    return;
  }
  Interval grouped;
  Node *condition = as_one_test(both(both(grouping.is_worthwhile, inner.condition), is_independent));
  const Loop *groups = emit_groups(inner.current, grouping, condition, surroundings, &grouped, out)->loop;
  bool has_gap = grouped.low != loop->begin;
  Statement *rest = rewrite_loop(&(Rewriter){0}, statement, has_gap ? loop->begin : grouped.high, loop->end);
  for (int at = 0; at < loop->carried.count; at++)
    rest->loop->carried.items[at]->initial = groups->carried.items[at]->result;
  match_order_of_groups(rest, grouping);
  Block lowered = {0};
  emit_around_lowered_body(rest, surroundings, has_gap ? &lowered : out);
  if (has_gap) emit_around_gap(lowered.items[0], grouped, out);
}

/* Turns what masks a row's lanes by their column alone into that row's bounds, ahead of its own lowering. */
static void trim_passes(Lowering *lowering) {
  const Loop *rows = lowering->current->loop;
  Scope *scope = scope_of(rows);
  Block body = {0};
  FOR_EACH(statement, rows->body) {
    const Loop *loop = statement->loop;
    Lowering pass = {0};
    if (loop && loop->is_lane && !loop->is_fallback && is_counted(loop) && !has_lane_loop(loop->body)) {
      pass = begin_lowering(statement);
      normalise_masks(&pass);
      name_masks(pass.current->loop);
    }
    if (!pass.current || !(trim(&pass) || is_true(pass.condition)) || depends(scope, pass.condition)) {
      PUSH(body, statement);
      continue;
    }
    require(lowering, pass.condition);
    pass.condition = truth(true);
    Node *has_lanes = less(pass.current->loop->begin, pass.current->loop->end);
    if (!depends(scope, has_lanes)) pass.current->guard = both(has_lanes, pass.current->guard);
    finish_lowering(&pass, block_of(pass.current), &body);
  }
  set_loop(lowering, with_body(rows, body));
  rewrite_current(lowering, &(Rewriter){0});
}

void trim_nest(Lowering *lowering) {
  Lowering trimmed = *lowering;
  if (lowering->current->loop->is_lane) {
    normalise_outer_masks(&trimmed);
    if (trim(&trimmed) || trimmed.condition == lowering->condition) *lowering = trimmed;
  }
  trim_passes(lowering);
  if (!lowering->current->loop->carried.count) trim(lowering);
}

void lower_rows(const Statement *statement, const Surroundings *surroundings, Block *out) {
  Lowering lowering = begin_lowering(statement);
  Block code = {0};
  if (is_counted(statement->loop)) {
    trim_nest(&lowering);
    if (!has_nested_passes(lowering.current->loop)) widen_indices(&lowering);
    hoist_loads(&lowering, false);
    lower_in_groups(lowering.current, surroundings, &code);
  } else {
    emit_around_lowered_body(lowering.current, surroundings, &code);
  }
  finish_lowering(&lowering, code, out);
}
