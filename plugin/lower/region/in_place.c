/* An operand of a dot that a lane loop only copied from memory is read where it is. The loop's extents have been cut
   to what the dot reads, which is what shows that its masks are on and its indices do not wrap. */
#include "analysis/path.h"
#include "analysis/pointer.h"
#include "ir/logic.h"
#include "lower/region/passes.h"

typedef struct {
  Rewriter rewriter;
  Loops loops;
  Scope *nest;
  Node *condition; /* what has been assumed */
} Prover;

/* A tile at the edge of its array fails the test, and is copied after all. */
static bool always_holds(Prover *prover, Node *condition) {
  FOR_EACH(loop, prover->loops) {
    Node *bound = bound_in(condition, loop, prover->nest);
    if (!bound) continue;
    if (!is_at_most(loop->end, bound)) prover->condition = both(prover->condition, at_most(loop->end, bound));
    return true;
  }
  return false;
}

static Node *within_extents(Rewriter *rewriter, Node *node) {
  Prover *prover = (Prover *)rewriter;
  node = rewrite_operands(rewriter, node);
  if (node->op == OP_LESS)
    return always_holds(prover, node) ? truth(true) : always_holds(prover, negation(node)) ? truth(false) : node;
  bool is_first_lap = node->op == OP_REMAINDER && is_nonnegative(node->operands[0]) &&
                      always_holds(prover, less(node->operands[0], node->operands[1]));
  return is_first_lap ? node->operands[0] : node;
}

/* A matrix in memory that an operand equals where the condition holds. */
typedef struct {
  Statement *producer, *load;
  Node *condition, *address, *stride;
} Source;

/* Finds the load that the store copies in every iteration, with its address simplified. */
static bool find_copied_load(const Path *store, Scope *nest, Source *source) {
  Prover prover = {{.on_node = within_extents}, path_loops(store), nest, truth(true)};
  Node *value = rewrite(&prover.rewriter, store->statement->value);
  if (rewrite(&prover.rewriter, path_guard(store)) != source->producer->guard) return false;
  FOR_EACH(load, store->loops.items[1]->loop->body)
    if (load->kind == LOAD && load->result == value && is_true(rewrite(&prover.rewriter, load->guard)))
      source->load = rewrite_in_place(&prover.rewriter, load);
  source->condition = prover.condition;
  return source->load && !tile_of(source->load->address) && !depends(nest, base_of(source->load->address));
}

/* The producer's one effect, if that is a store to the tile in two loops. */
static Path *only_store(Statement *producer, const Node *tile) {
  Path *store = NULL;
  FOR_EACH(path, paths_in((Block){&producer, 1})) {
    if (path->statement->kind == LOAD) continue;
    if (store || path->statement->kind != STORE || base_of(path->statement->address) != tile) return NULL;
    store = path;
  }
  return store && store->loops.count == 2 && !producer->loop->carried.count ? store : NULL;
}

static bool copies_matrix(const Statement *dot, int operand, Source *source) {
  Node **arguments = dot->arguments.items;
  Node *extents[] = {arguments[operand == DOT_LEFT ? DOT_ROWS : DOT_DEPTH],
                     arguments[operand == DOT_LEFT ? DOT_DEPTH : DOT_COLUMNS]};
  const Path *store = only_store(source->producer, arguments[operand]);
  Scope *nest = scope_of(source->producer->loop);
  Layout layout;
  int bytes = dot->site->element_bytes[1];
  if (!store || !find_layout(store, nest, &layout) || layout.rank != 2 || !is_value(layout.origin, 0)) return false;
  if (access_bytes(store->statement) != bytes || layout.strides[1] != bytes ||
      !is_value(arguments[operand + 1], layout.strides[0] / bytes))
    return false;
  if (!implies(dot->guard, source->producer->guard) || !find_copied_load(store, nest, source)) return false;
  Linear steps[2];
  Node *rest = offset_of(source->load->address);
  for (int axis = 0; axis < 2; rest = steps[axis++].rest) {
    const Loop *loop = layout.loops[axis]->loop;
    if (depends(nest, loop->end) || !is_at_most(extents[axis], loop->end)) return false;
    if (!as_linear(form_of(rest), loop->counter, scope_of_variable(loop->counter), &steps[axis])) return false;
  }
  source->stride = depends(nest, steps[0].slope) ? NULL : divide_evenly(form_of(steps[0].slope), bytes);
  source->address = displace(base_of(source->load->address), rest);
  return source->stride && is_value(steps[1].slope, bytes) && !depends(nest, rest);
}

static bool find_source(Block earlier, const Statement *dot, int operand, Source *source) {
  Node *tile = dot->arguments.items[operand];
  int at = earlier.count - 1;
  while (at >= 0 && !may_conflict(earlier.items[at], &(Statement){.kind = LOAD, .address = tile})) at--;
  if (tile != tile_of(tile) || at < 0 || !earlier.items[at]->loop) return false;
  *source = (Source){earlier.items[at]};
  if (!copies_matrix(dot, operand, source)) return false;
  for (; at < earlier.count; at++)
    if (may_conflict(earlier.items[at], source->load)) return false;
  return !may_conflict(dot, source->load);
}

static int count_readers(const Region *region, const Node *tile) {
  int count = 0;
  FOR_EACH(statement, region->body)
    FOR_EACH(effect, memory_effects(statement)) count += effect->kind == LOAD && base_of(effect->address) == tile;
  return count;
}

static void redirect(Statement *dot, int operand, const Source *source) {
  dot->arguments.items[operand] = source->address;
  dot->arguments.items[operand + 1] = source->stride;
  if (!source->load->site) return;
  source->load->site->remark =
      is_true(source->condition) ? "read in place by tl_dot" : "read in place by tl_dot, and copied at the edges";
  source->load->site->is_settled = true;
}

static void emit_dot(const Region *region, Statement *dot, Block *out) {
  Source sources[2];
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
    if (condition->newest < sources[side].producer->loop->counter->id)
      sources[side].producer->guard = both(sources[side].producer->guard, negation(condition));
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

void read_operands_in_place(Region *region) {
  region->body = visit(region, region->body);
  drop_unread_tiles(region);
}
