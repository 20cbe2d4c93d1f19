#include "lower/region/copies.h"

#include "analysis/path.h"
#include "analysis/pointer.h"
#include "ir/logic.h"
#include "ir/rewrite.h"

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

/* The nest's one effect, if that is a store in two loops. */
static Path *only_store(Statement *nest) {
  Path *store = NULL;
  FOR_EACH(path, paths_in((Block){&nest, 1})) {
    if (path->statement->kind == LOAD) continue;
    if (store || path->statement->kind != STORE) return NULL;
    store = path;
  }
  return store && store->loops.count == 2 && !nest->loop->carried.count ? store : NULL;
}

/* The load that the store copies in every iteration, or null. */
static Statement *copied_load(Prover *prover, const Path *store) {
  Node *value = rewrite(&prover->rewriter, store->statement->value);
  if (rewrite(&prover->rewriter, path_guard(store)) != store->loops.items[0]->guard) return NULL;
  FOR_EACH(load, store->loops.items[1]->loop->body)
    if (load->kind == LOAD && load->result == value && is_true(rewrite(&prover->rewriter, load->guard))) return load;
  return NULL;
}

static bool find_strides(const Layout *layout, Scope *nest, Matrix *matrix) {
  Linear steps[2];
  Node *base = base_of(matrix->access->address), *rest = offset_of(matrix->access->address);
  int bytes = access_bytes(matrix->access);
  for (int axis = 0; axis < 2; rest = steps[axis++].rest) {
    const Loop *loop = layout->loops[axis]->loop;
    if (depends(nest, loop->end) ||
        !as_linear(form_of(rest), loop->counter, scope_of_variable(loop->counter), &steps[axis]))
      return false;
  }
  matrix->rows = layout->loops[0]->loop->end;
  matrix->columns = layout->loops[1]->loop->end;
  matrix->tile_stride = divide_evenly(form_of(index_constant(layout->strides[0])), bytes);
  matrix->stride = depends(nest, steps[0].slope) ? NULL : divide_evenly(form_of(steps[0].slope), bytes);
  matrix->address = displace(base, rest);
  return matrix->stride && layout->strides[1] == bytes && is_value(steps[1].slope, bytes) &&
         !depends(nest, matrix->address);
}

bool copies_matrix(Statement *nest, const Node *tile, StatementKind kind, Matrix *matrix) {
  const Path *store = nest->loop ? only_store(nest) : NULL;
  if (!store || !is_counted(store->loops.items[0]->loop) || !is_counted(store->loops.items[1]->loop)) return false;
  Prover prover = {{.on_node = within_extents}, path_loops(store), scope_of(nest->loop), truth(true)};
  Statement *load = copied_load(&prover, store);
  Path in_tile = {kind == LOAD ? store->statement : load, store->loops};
  Layout layout;
  if (!load || base_of(in_tile.statement->address) != tile || !find_layout(&in_tile, prover.nest, &layout) ||
      layout.rank != 2 || !is_value(layout.origin, 0) || !has_separate_rows(&layout, in_tile.statement))
    return false;
  *matrix = (Matrix){nest, rewrite_in_place(&prover.rewriter, kind == LOAD ? load : store->statement)};
  matrix->condition = prover.condition;
  return !tile_of(matrix->access->address) && find_strides(&layout, prover.nest, matrix);
}

void point_dot_at(Statement *dot, int operand, const Matrix *matrix, const char *remark) {
  dot->arguments.items[operand] = matrix->address;
  dot->arguments.items[operand + 1] = matrix->stride;
  Site *site = matrix->access->site;
  if (!site) return;
  site->remark = remark;
  site->is_settled = true;
}
