/* A tile at the edge of an array is stored under a mask, so the rows and columns past the edge are never used.
   This finds, for each axis of each tile, a bound past which nothing that matters reads it, and shortens the loops and
   dots that compute the tile. It starts from "nothing is read" and widens until that is consistent. */
#include <string.h>

#include "analysis/path.h"
#include "analysis/pointer.h"
#include "ir/logic.h"
#include "lower/region/passes.h"

/* A bound is null while nothing is read, `everything` if there is none, or an index. */
static Node everything;

typedef struct {
  int rank; /* zero if its accesses do not agree on its axes */
  int64_t strides[MAX_RANK];
  Node *bounds[MAX_RANK];
  bool may_persist;  /* it may hold data from an earlier run of the region, with other inputs */
  const Path *first; /* its first access */
  int depth;         /* how many loops are around all its accesses */
  bool is_rewritten; /* the first access overwrites it whole, whenever another runs */
} Demand;

typedef struct {
  Paths paths;
  Map demands; /* tile -> Demand */
  Map live;    /* loop statement -> the bound on the iterations that matter */
  Scope *variables;
  bool has_changed;
} Analysis;

static Node *wider(Node *first, Node *second) {
  if (!first || !second) return first ? first : second;
  if (first == &everything || second == &everything) return &everything;
  return is_at_most(second, first) ? first : is_at_most(first, second) ? second : &everything;
}

/* An operand of a dot, or an access, as axes with constant extents. */
static bool find_axes(const Analysis *analysis, const Path *path, int operand, Layout *layout) {
  const Statement *statement = path->statement;
  if (statement->kind == DOT) {
    Node *stride = statement->arguments.items[operand + 1];
    int bytes = statement->site->element_bytes[operand != DOT_SUMS];
    *layout = (Layout){2, .strides = {stride->value * bytes, bytes}};
    return is_constant(stride) && base_of(statement->arguments.items[operand]) == statement->arguments.items[operand];
  }
  if (!find_layout(path, analysis->variables, layout) || !is_value(layout->origin, 0) || layout->rank == 0)
    return false;
  return has_separate_rows(layout, statement) && layout->strides[layout->rank - 1] == access_bytes(statement);
}

static void note_access(Analysis *analysis, const Path *path, Node *address, int operand) {
  Node *tile = tile_of(address);
  if (!tile) return;
  Layout layout;
  bool is_tidy = find_axes(analysis, path, operand, &layout);
  Demand *demand = map_get(&analysis->demands, tile);
  if (!demand) {
    demand = NEW(Demand);
    *demand = (Demand){.first = path,
                       .depth = path->loops.count - layout.rank,
                       .rank = -1,
                       .may_persist = tile->object->may_persist && !tile->object->lives_in};
    demand->is_rewritten = is_tidy && path->statement->kind == STORE && covers_tile(&layout, path->statement) &&
                           !depends(scope_of(path->loops.items[demand->depth]->loop), path_guard(path));
    for (int at = 0; at < layout.rank && demand->is_rewritten; at++)
      for (int outer = 0; outer < demand->depth; outer++)
        demand->is_rewritten &= layout.loops[at] != path->loops.items[outer];
    map_put(&analysis->demands, tile, demand);
    if (demand->is_rewritten && is_constant(path->statement->value)) return; /* a fill has whatever axes it likes */
  }
  for (int at = 0; at < demand->depth && demand->is_rewritten; at++)
    demand->is_rewritten = at < path->loops.count && path->loops.items[at] == demand->first->loops.items[at];
  demand->is_rewritten &= implies(path_guard(path), path_guard(demand->first));
  if (is_tidy && demand->rank < 0) {
    demand->rank = layout.rank;
    for (int at = 0; at < layout.rank; at++) demand->strides[at] = layout.strides[at];
  }
  if (!is_tidy || demand->rank != layout.rank) demand->rank = 0;
  for (int at = 0; at < demand->rank; at++)
    if (demand->strides[at] != layout.strides[at]) demand->rank = 0;
}

static Demand *demand_on(const Analysis *analysis, Node *address) {
  Demand *demand = tile_of(address) ? map_get(&analysis->demands, tile_of(address)) : NULL;
  return demand && demand->rank > 0 ? demand : NULL;
}

static Node *bound_of(const Demand *demand, int axis) { return demand ? demand->bounds[axis] : &everything; }

/* A bound must have one value from the tile's first store to its last load. */
static void widen(Analysis *analysis, Demand *demand, int axis, Node *bound) {
  if (!demand) return;
  if (bound && (bound->newest || (demand->may_persist && bound != &everything)) &&
      !(demand->is_rewritten && bound->newest < demand->first->loops.items[demand->depth]->loop->counter->id))
    bound = &everything;
  bound = wider(demand->bounds[axis], bound);
  analysis->has_changed |= bound != demand->bounds[axis];
  demand->bounds[axis] = bound;
}

/* The bound that the tile's demand or the store's mask puts on one loop around a store. */
static Node *bound_on_store(const Analysis *analysis, const Path *path, const Statement *loop) {
  const Demand *demand = demand_on(analysis, path->statement->address);
  Layout layout;
  if (demand && find_axes(analysis, path, 0, &layout) && layout.rank == demand->rank &&
      !memcmp(layout.strides, demand->strides, sizeof(int64_t) * layout.rank))
    for (int at = 0; at < layout.rank; at++)
      if (layout.loops[at] == loop && demand->bounds[at] != &everything) return demand->bounds[at];
  Node *bound = bound_in_guard(path_guard(path), loop->loop, scope_of(loop->loop));
  return bound ? bound : &everything;
}

static void find_live_iterations(Analysis *analysis) {
  analysis->live = (Map){0};
  FOR_EACH(path, analysis->paths)
    FOR_EACH(loop, path->loops) {
      Node *bound = NULL, *known = map_get(&analysis->live, loop);
      if (!loop->loop->is_lane || loop->loop->carried.count || !is_counted(loop->loop) || path->statement->kind == DOT)
        bound = &everything;
      else if (path->statement->kind == STORE && known != &everything)
        bound = bound_on_store(analysis, path, loop);
      if (bound && bound->newest >= loop->loop->counter->id) bound = &everything;
      map_put(&analysis->live, loop, wider(known, bound));
    }
}

static void demand_of_load(Analysis *analysis, const Path *path) {
  Demand *demand = demand_on(analysis, path->statement->address);
  Layout layout;
  if (!demand || !find_axes(analysis, path, 0, &layout)) return;
  for (int at = 0; at < layout.rank; at++) {
    const Loop *loop = layout.loops[at]->loop;
    Node *bound = map_get(&analysis->live, layout.loops[at]);
    if (bound == &everything)
      bound = bound_in_guard(path_guard(path), loop, scope_of(loop)) ?: is_constant(loop->end) ? bound : loop->end;
    widen(analysis, demand, at, bound);
  }
}

static void demand_of_dot(Analysis *analysis, const Statement *dot) {
  Node **arguments = dot->arguments.items, *depth = arguments[DOT_DEPTH];
  const Demand *sums = demand_on(analysis, arguments[DOT_SUMS]);
  Demand *left = demand_on(analysis, arguments[DOT_LEFT]), *right = demand_on(analysis, arguments[DOT_RIGHT]);
  widen(analysis, left, 0, bound_of(sums, 0));
  widen(analysis, left, 1, is_constant(depth) ? &everything : depth);
  widen(analysis, right, 0, is_constant(depth) ? &everything : depth);
  widen(analysis, right, 1, bound_of(sums, 1));
}

static Node *shortened(Node *extent, Node *bound) {
  return bound == &everything || (bound && is_at_most(extent, bound)) ? extent
         : !bound                                                     ? index_constant(0)
         : is_at_most(bound, extent)                                  ? bound
                                                                      : minimum(extent, bound);
}

static void shorten(const Analysis *analysis, Statement *statement) {
  if (statement->kind == DOT) {
    Node **arguments = statement->arguments.items;
    const Demand *sums = demand_on(analysis, arguments[DOT_SUMS]);
    for (int axis = 0; axis < 2; axis++)
      arguments[DOT_ROWS + axis] = shortened(arguments[DOT_ROWS + axis], bound_of(sums, axis));
  } else if (statement->loop && statement->loop->is_lane && is_counted(statement->loop) && analysis->live.count &&
             !statement->loop->carried.count) {
    statement->loop->end = shortened(statement->loop->end, map_get(&analysis->live, statement));
  }
}

void trim_to_demand(Region *region) {
  Analysis analysis = {paths_in(region->body), .variables = NEW(Scope), .has_changed = true};
  scope_add_block(analysis.variables, region->body);
  FOR_EACH(path, analysis.paths) {
    const Statement *statement = path->statement;
    if (is_access(statement)) note_access(&analysis, path, statement->address, 0);
    for (int operand = DOT_SUMS; statement->kind == DOT && operand <= DOT_RIGHT; operand += 2)
      note_access(&analysis, path, statement->arguments.items[operand], operand);
  }
  while (analysis.has_changed && analysis.demands.count) {
    analysis.has_changed = false;
    find_live_iterations(&analysis);
    FOR_EACH(path, analysis.paths) {
      if (path->statement->kind == LOAD) demand_of_load(&analysis, path);
      if (path->statement->kind == DOT) demand_of_dot(&analysis, path->statement);
    }
  }
  FOR_EACH(statement, all_statements(region->body)) shorten(&analysis, statement);
}
