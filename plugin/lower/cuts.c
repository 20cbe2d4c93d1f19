#include "lower/lowering.h"

typedef struct {
  Rewriter rewriter;
  Axis *axis;
} Normaliser;

static Node *normalise_node(Rewriter *rewriter, Node *node) {
  Axis *axis = ((Normaliser *)rewriter)->axis;
  if (!depends(axis->varying, node)) return node;
  node = rewrite_operands(rewriter, node);
  Node *cuts = comparison_as_cuts(axis, node);
  return cuts ? cuts : node;
}

Node *condition_as_cuts(Axis *axis, Node *condition) {
  Normaliser normaliser = {{.on_node = normalise_node}, axis};
  return rewrite(&normaliser.rewriter, condition);
}

void normalise_masks(Lowering *lowering) {
  Axis axis = axis_of(lowering->current->loop);
  Normaliser normaliser = {{.on_node = normalise_node}, &axis};
  lowering->current = rewrite_in_place(&normaliser.rewriter, lowering->current);
  require(lowering, axis.requirement);
}
