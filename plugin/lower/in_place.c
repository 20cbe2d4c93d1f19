/* An operand of a dot that a lane loop only copied from memory is read where it is. The loop's extents have been cut
   to what the dot reads, which is what shows that its masks are on and its indices do not wrap. */
#include "analysis/path.h"
#include "analysis/pointer.h"
#include "ir/logic.h"
#include "lower/passes.h"

typedef struct {
  Rewriter rewriter;
  Loops loops;
  Scope *nest;
} Prover;

static bool always_holds(const Prover *prover, Node *condition) {
  FOR_EACH(loop, prover->loops) {
    Node *bound = bound_in(condition, loop, prover->nest);
    if (bound && is_at_most(loop->end, bound)) return true;
  }
  return false;
}

static Node *within_extents(Rewriter *rewriter, Node *node) {
  const Prover *prover = (Prover *)rewriter;
  node = rewrite_operands(rewriter, node);
  if (node->op == OP_LESS)
    return always_holds(prover, node) ? truth(true) : always_holds(prover, negation(node)) ? truth(false) : node;
  bool is_first_lap = node->op == OP_REMAINDER && is_nonnegative(node->operands[0]) &&
                      always_holds(prover, less(node->operands[0], node->operands[1]));
  return is_first_lap ? node->operands[0] : node;
}

/* The load that the store copies in every iteration, with its address simplified; or null. */
static Statement *copied_load(const Path *store, Scope *nest) {
  Prover prover = {{.on_node = within_extents}, path_loops(store), nest};
  Node *value = rewrite(&prover.rewriter, store->statement->value);
  if (rewrite(&prover.rewriter, path_guard(store)) != store->loops.items[0]->guard) return NULL;
  FOR_EACH(load, store->loops.items[1]->loop->body)
    if (load->kind == LOAD && load->result == value && is_true(rewrite(&prover.rewriter, load->guard)))
      return rewrite_in_place(&prover.rewriter, load);
  return NULL;
}

/* Points the operand at what the producer copies, if that is a matrix with contiguous rows. */
static Statement *redirect(Statement *dot, int operand, Statement *producer, Node **address, Node **stride) {
  Node **arguments = dot->arguments.items, *extents[] = {arguments[operand == DOT_LEFT ? DOT_ROWS : DOT_DEPTH],
                                                         arguments[operand == DOT_LEFT ? DOT_DEPTH : DOT_COLUMNS]};
  Path *store = NULL;
  FOR_EACH(path, paths_in((Block){&producer, 1})) {
    if (path->statement->kind == LOAD || (is_access(path->statement) && tile_of(path->statement->address) &&
                                          base_of(path->statement->address) != arguments[operand]))
      continue;
    if (store || path->statement->kind != STORE || base_of(path->statement->address) != arguments[operand]) return NULL;
    store = path;
  }
  Scope *nest = scope_of(producer->loop);
  Layout layout;
  int bytes = dot->site->element_bytes[1];
  if (!store || store->loops.count != 2 || !find_layout(store, nest, &layout) || layout.rank != 2 ||
      !is_value(layout.origin, 0))
    return NULL;
  if (access_bytes(store->statement) != bytes || layout.strides[1] != bytes ||
      !is_value(arguments[operand + 1], layout.strides[0] / bytes))
    return NULL;
  Statement *load = implies(dot->guard, producer->guard) ? copied_load(store, nest) : NULL;
  if (!load || tile_of(load->address) || depends(nest, base_of(load->address))) return NULL;
  Linear steps[2] = {{.rest = offset_of(load->address)}};
  for (int axis = 0; axis < 2; axis++) {
    const Loop *loop = layout.loops[axis]->loop;
    if (!is_at_most(extents[axis], loop->end) ||
        !as_linear(form_of(steps[0].rest), loop->counter, scope_of_variable(loop->counter), &steps[axis]))
      return NULL;
  }
  *stride = depends(nest, steps[0].slope) ? NULL : divide_evenly(form_of(steps[0].slope), bytes);
  *address = displace(base_of(load->address), steps[1].rest);
  return *stride && is_value(steps[1].slope, bytes) && !depends(nest, steps[1].rest) ? load : NULL;
}

static void read_in_place(Block block, int dot_index, int operand) {
  Statement *dot = block.items[dot_index], tile = {.kind = LOAD, .address = dot->arguments.items[operand]};
  int at = dot_index - 1;
  while (at >= 0 && !may_conflict(block.items[at], &tile)) at--;
  Node *address, *stride;
  Statement *load =
      at >= 0 && block.items[at]->loop ? redirect(dot, operand, block.items[at], &address, &stride) : NULL;
  if (!load) return;
  for (; at <= dot_index; at++)
    if (may_conflict(block.items[at], load)) return;
  dot->arguments.items[operand] = address;
  dot->arguments.items[operand + 1] = stride;
  if (load->site) load->site->remark = "read in place by tl_dot";
}

static void visit(Block block) {
  for (int at = 0; at < block.count; at++) {
    Statement *statement = block.items[at];
    if (statement->loop) visit(statement->loop->body);
    for (int operand = DOT_LEFT; statement->kind == DOT && operand <= DOT_RIGHT; operand += 2)
      if (statement->arguments.items[operand] == tile_of(statement->arguments.items[operand]))
        read_in_place(block, at, operand);
  }
}

void read_operands_in_place(Region *region) {
  visit(region->body);
  drop_unread_tiles(region);
}
