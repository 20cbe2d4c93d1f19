#include "analysis/path.h"
#include "lower/lowering.h"

typedef struct {
  Rewriter rewriter;
  Axis *axis;
  Scope *inner; /* null, or what a comparison must not depend on */
} Normaliser;

static Node *normalise_node(Rewriter *rewriter, Node *node) {
  Axis *axis = ((Normaliser *)rewriter)->axis;
  if (!depends(axis->varying, node)) return node;
  node = rewrite_operands(rewriter, node);
  Scope *inner = ((Normaliser *)rewriter)->inner;
  Node *cuts = inner && depends(inner, node) ? NULL : comparison_as_cuts(axis, node);
  if (!cuts) return node;
  Node *threshold = threshold_of(cuts, axis->loop->counter, axis->varying);
  return threshold && axis->loop->end && is_at_most(axis->loop->end, threshold) ? truth(cuts->op != OP_NOT) : cuts;
}

Node *condition_as_cuts(Axis *axis, Node *condition) {
  Normaliser normaliser = {{.on_node = normalise_node}, axis};
  return rewrite(&normaliser.rewriter, condition);
}

static void normalise(Lowering *lowering, Scope *inner) {
  Axis axis = axis_of(lowering->current->loop);
  Normaliser normaliser = {{.on_node = normalise_node}, &axis, inner};
  lowering->current = rewrite_in_place(&normaliser.rewriter, lowering->current);
  require(lowering, axis.requirement);
}

void normalise_masks(Lowering *lowering) { normalise(lowering, NULL); }

void normalise_outer_masks(Lowering *lowering) { normalise(lowering, scope_of_block(lowering->current->loop->body)); }
