/* Several rows at once pay for a transpose, for a vector that every row loads, for the fields of a record, and for rows
   so short that the time goes to loop control and to waiting for one row's reduction. */
#include <stdlib.h>

#include "analysis/pointer.h"
#include "analysis/reorder.h"
#include "ir/target.h"
#include "lower/nest/nest.h"
#include "lower/vector/plan.h"

/* A row whose later passes wait for its reduction counts as short for longer, unless it has many streams. */
enum { SHORT_ROW_REGISTERS = 16, WAITING_ROW_REGISTERS = 48 };
enum { LIGHT_BODY = 60, HEAVY_BODY = 120, MAX_PRIVATE_BYTES = 16384, TRANSPOSED_BYTES = 16 };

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

bool has_nested_passes(const Loop *rows) {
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

/* Whether the rows are the fields of records that lie along them, as the planes of a packed image are. */
static bool are_fields(const Loop *rows, const Loop *columns) {
  int64_t count = constant_trips(rows);
  FOR_EACH(access, count > 1 ? columns->body : (Block){0}) {
    if (!is_access(access)) continue;
    Walk along = walk_of(access, columns->counter, varying_in(columns));
    Node *next_row = walk_of(access, rows->counter, varying_in(rows)).stride;
    if (is_interleaved(access, along) && next_row && is_constant(next_row) && next_row->value &&
        llabs(next_row->value) <= llabs(along.stride->value) / count)
      return true;
  }
  return false;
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
  bool waits = passes.count > 1 && first->carried.count;
  int registers = waits && count_streams(first) <= 2 ? WAITING_ROW_REGISTERS : SHORT_ROW_REGISTERS;
  Node *is_short = less(difference(first->end, first->begin), index_constant(registers * target.vector_bytes / bytes));
  if (passes.count == 1 && weight <= HEAVY_BODY && shares_loads(inside->loops.items[0], first)) is_short = truth(true);
  /* Rows side by side read memory out of order, which costs more than loop control once it comes from far away. */
  if (passes.count == 1 && !first->carried.count)
    is_short = both(is_short, negation(moves_more_than(UNCACHED_BYTES, first, first->end, inside)));
  bool is_tiny = is_constant(first->end) && passes.count == 1 && !first->carried.count;
  bool is_crowded = weight > LIGHT_BODY || (waits && count_streams(first) > 2);
  return (Grouping){weight > HEAVY_BODY || is_tiny ? 0 : is_crowded ? 2 : 4, is_short, true};
}

static bool has_room_for_private_tiles(const Loop *rows) {
  FOR_EACH(access, all_accesses(rows->body))
    if (is_private_to(rows, access) &&
        (base_of(access->address)->object->bytes > MAX_PRIVATE_BYTES || !target.may_read_gaps))
      return false;
  return true;
}

static bool has_stores(const Statement *loop) {
  FOR_EACH(effect, memory_effects(loop))
    if (effect->kind == STORE) return true;
  return false;
}

Grouping choose_grouping(const Loop *rows, const Surroundings *surroundings) {
  Block passes = passes_over_row(rows);
  if (!passes.count || target.favours_size || reads_carried_values(rows) || !moves_every_store(rows) ||
      !has_room_for_private_tiles(rows))
    return (Grouping){0};
  const Loop *first = passes.items[0]->loop;
  if (has_nested_passes(rows))
    return passes.count == 1 && first->carried.count && !has_stores(passes.items[0]) ? group_for_loads(rows, first)
                                                                                     : (Grouping){0};
  if (passes.count == 1 && are_fields(rows, first)) return (Grouping){(int)constant_trips(rows), truth(true)};
  Grouping grouping = passes.count == 1 ? group_for_loads(rows, first) : (Grouping){0};
  if (grouping.factor || depends(scope_of(rows), first->end) || depends(scope_of(rows), first->begin)) return grouping;
  Surroundings inside = inside_of(rows, surroundings);
  return group_short_rows(passes, &inside);
}
