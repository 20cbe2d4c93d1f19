/* The loop around lane loops. It stays scalar, but skips rows that its masks leave nothing of, and takes several rows
   at once where that pays: for a transpose, for a vector that every row loads, and for rows so short that the time
   goes to loop control and to waiting for one row's reduction. */
#include "analysis/pointer.h"
#include "analysis/reorder.h"
#include "ir/target.h"
#include "lower/nest.h"
#include "lower/passes.h"
#include "lower/reshape.h"
#include "lower/vector/fold.h"
#include "lower/vector/plan.h"

/* A row whose later passes wait for its reduction counts as short for longer. */
enum { SHORT_ROW_REGISTERS = 16, WAITING_ROW_REGISTERS = 48 };
enum { LIGHT_BODY = 60, HEAVY_BODY = 120, MAX_PRIVATE_BYTES = 16384, TRANSPOSED_BYTES = 16 };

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

/* The innermost lane loops of a row, if all its loops are the same for every row; else none. */
static Block passes_over_row(const Loop *rows) {
  Block passes = {0};
  Scope *row = varying_in(rows);
  FOR_EACH(statement, all_statements(rows->body)) {
    const Loop *loop = statement->loop;
    if (statement->kind == DOT || (statement->kind == CALL && !statement->site->is_seldom_reached)) return (Block){0};
    if (!loop) continue;
    if (loop->is_fallback || !is_counted(loop) || depends(row, statement->guard) || is_divergent(row, loop))
      return (Block){0};
    if (loop->is_lane && !has_lane_loop(loop->body)) PUSH(passes, statement);
  }
  return passes;
}

static bool has_nested_passes(const Loop *rows) {
  FOR_EACH(statement, rows->body)
    if (statement->loop && has_lane_loop(statement->loop->body)) return true;
  return false;
}

/* Rows side by side hand their carried values on only at the end of the body. */
static bool reads_carried_values(const Loop *rows) {
  Scope *carried_values = NEW(Scope);
  FOR_EACH(carried, rows->carried) scope_add(carried_values, carried->inside);
  FOR_EACH(statement, rows->body)
    if (statement_depends(carried_values, statement)) return true;
  return false;
}

typedef struct {
  int factor;
  Node *is_worthwhile;
  bool is_short;
} Grouping;

/* A load with a long stride along the row and a unit one down the rows; or one that is the same for every row. */
static Grouping group_for_loads(const Loop *rows, const Loop *columns) {
  Scope *down = varying_in(rows), *across = varying_in(columns), *scope = scope_of(rows);
  Grouping grouping = {0, truth(true)};
  FOR_EACH(path, paths_in(columns->body)) {
    const Statement *load = path->statement;
    if (load->kind != LOAD) continue;
    Walk along = walk_of(load, columns->counter, across), next_row = walk_of(load, rows->counter, down);
    int bytes = access_bytes(load);
    bool is_long = along.pattern == RUNTIME_STRIDED || (along.pattern == STRIDED && !is_interleaved(load, along));
    bool is_adjacent =
        next_row.pattern == CONTIGUOUS || (next_row.pattern == RUNTIME_STRIDED && !depends(scope, next_row.stride));
    if (is_long && is_adjacent && !path->loops.count)
      return (Grouping){TRANSPOSED_BYTES / bytes, equal(next_row.stride, index_constant(bytes))};
    bool is_reused =
        along.pattern == CONTIGUOUS && next_row.pattern == UNIFORM && (path->loops.count || columns->carried.count);
    if (is_reused && all_accesses(columns->body).count <= 6) grouping.factor = 4;
  }
  return grouping;
}

static int weight_of(const Statement *pass) {
  Scope *varying = varying_in(pass->loop);
  int weight = 0;
  FOR_EACH(node, all_nodes(pass))
    weight += node->type.kind != KIND_POINTER && node->type.bits < 64 + (node->type.kind == KIND_FLOAT) &&
              depends(varying, node);
  FOR_EACH(access, all_accesses(pass->loop->body)) {
    Walk walk = walk_of(access, pass->loop->counter, varying);
    bool is_gather = walk.pattern == GATHERED ? depends(scope_of_block(pass->loop->body), access->address)
                                              : walk.pattern == STRIDED && !is_interleaved(access, walk);
    weight += is_gather ? HEAVY_BODY : walk.pattern == UNIFORM ? 0 : 2;
  }
  return has_loop(pass->loop->body) || has_short_period(pass->loop) ? HEAVY_BODY + 1 : weight;
}

/* Whether the next row loads some of the same vectors, as a stencil's does. */
static bool shares_loads(const Loop *rows, const Loop *columns) {
  FOR_EACH(load, columns->body) {
    if (load->kind != LOAD || !depends(scope_of_variable(rows->counter), load->address)) continue;
    Node *below = substitute(load->address, rows->counter, exact_binary(OP_ADD, rows->counter, index_constant(1)));
    FOR_EACH(other, columns->body)
      if (other->kind == LOAD && same_address(other->address, below)) return true;
  }
  return false;
}

static int count_streams(const Loop *pass) {
  int count = 0;
  FOR_EACH(access, all_accesses(pass->body))
    count += !tile_of(access->address) && depends(varying_in(pass), access->address);
  return count;
}

static Grouping group_short_rows(Block passes, const Surroundings *inside) {
  int weight = 0, bytes = 1;
  FOR_EACH(pass, passes) {
    weight = weight_of(pass) > weight ? weight_of(pass) : weight;
    FOR_EACH(access, all_accesses(pass->loop->body))
      bytes = access_bytes(access) > bytes ? access_bytes(access) : bytes;
  }
  const Loop *first = passes.items[0]->loop;
  int registers = passes.count > 1 && first->carried.count && count_streams(first) == 1 ? WAITING_ROW_REGISTERS
                                                                                        : SHORT_ROW_REGISTERS;
  Node *is_short = less(difference(first->end, first->begin), index_constant(registers * target.vector_bytes / bytes));
  if (passes.count == 1 && weight <= HEAVY_BODY && shares_loads(inside->loops.items[0], first)) is_short = truth(true);
  /* Rows side by side read memory out of order, which costs more than loop control once it comes from far away. */
  if (passes.count == 1 && !first->carried.count)
    is_short = both(is_short, negation(moves_more_than(UNCACHED_BYTES, first, first->end, inside)));
  bool is_tiny = is_constant(first->end) && passes.count == 1 && !first->carried.count;
  return (Grouping){weight > HEAVY_BODY || is_tiny ? 0 : weight > LIGHT_BODY ? 2 : 4, is_short, true};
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

static bool has_room_for_private_tiles(const Loop *rows) {
  FOR_EACH(access, all_accesses(rows->body))
    if (is_private_to(rows, access) &&
        (base_of(access->address)->object->bytes > MAX_PRIVATE_BYTES || !target.may_read_gaps))
      return false;
  return true;
}

/* Which rows fall into a group depends on how threads share the grid, so the others must sum in the same order. */
static void match_order_of_groups(Statement *rest, Grouping grouping) {
  FOR_EACH(statement, all_statements(rest->loop->body)) {
    if (!statement->loop) continue;
    bool must_match = target.is_threaded && statement->loop->carried.count;
    statement->loop->is_short = must_match || is_true(grouping.is_worthwhile) ? grouping.is_worthwhile : truth(false);
  }
}

static bool has_stores(const Statement *loop) {
  FOR_EACH(effect, memory_effects(loop))
    if (effect->kind == STORE) return true;
  return false;
}

static Grouping choose_grouping(const Loop *rows, const Surroundings *surroundings) {
  Block passes = passes_over_row(rows);
  if (!passes.count || target.favours_size || reads_carried_values(rows) || !moves_every_store(rows) ||
      !has_room_for_private_tiles(rows))
    return (Grouping){0};
  const Loop *first = passes.items[0]->loop;
  if (has_nested_passes(rows))
    return passes.count == 1 && first->carried.count && !has_stores(passes.items[0]) ? group_for_loads(rows, first)
                                                                                     : (Grouping){0};
  Grouping grouping = passes.count == 1 ? group_for_loads(rows, first) : (Grouping){0};
  if (grouping.factor || depends(scope_of(rows), first->end) || depends(scope_of(rows), first->begin)) return grouping;
  Surroundings inside = inside_of(rows, surroundings);
  return group_short_rows(passes, &inside);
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
    if (pass->loop && (grouping.is_short || (target.is_threaded && pass->loop->carried.count)))
      pass->loop->is_short = truth(true);
  emit_around_lowered_body(jammed, surroundings, &lowered);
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

static void lower_in_groups(Statement *statement, const Surroundings *surroundings, Block *out) {
  const Loop *loop = statement->loop;

  Lowering inner = inner_rows(statement);
  Grouping grouping = choose_grouping(inner.current->loop, surroundings);
  Node *is_independent = !is_worth_grouping(loop, grouping) ? NULL
                         : loop->is_independent             ? truth(true)
                                                            : is_nest_independent(statement);
  if (!is_independent) {
    emit_around_lowered_body(statement, surroundings, out);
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
