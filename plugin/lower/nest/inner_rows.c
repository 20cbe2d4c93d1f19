/* The rows of a nest that its borders do not reach. There no row is masked off or clamped, and a sliding window lies
   wholly inside its array, so neighbouring rows are alike and can run side by side. */
#include "analysis/pointer.h"
#include "ir/logic.h"
#include "lower/nest/nest.h"

typedef struct {
  Rewriter rewriter;
  Axis axis;
  Scope *body;
  Node *begin, *end;
  bool prefers_fixed; /* of the two sides of a minimum or maximum */
} Narrower;

/* Keeps to the rows in which the condition holds, if those are a range. */
static bool keep_rows(Narrower *narrower, Node *condition) {
  Axis *axis = &narrower->axis;
  Node *requirement = axis->requirement;
  if (!depends(axis->varying, condition) || depends(narrower->body, condition)) return false;
  Node *cut = condition_as_cuts(axis, condition), *threshold = threshold_of(cut, axis->loop->counter, axis->box->scope);
  if (is_true(cut)) return true;
  if (!threshold)
    axis->requirement = requirement;
  else if (cut->op == OP_NOT)
    narrower->begin = threshold_extreme(OP_MAX, narrower->begin, threshold);
  else
    narrower->end = threshold_extreme(OP_MIN, narrower->end, threshold);
  return threshold;
}

static Node *settle_extreme(Rewriter *rewriter, Node *node) {
  Narrower *narrower = (Narrower *)rewriter;
  Scope *varying = narrower->axis.varying;
  if (!depends(varying, node)) return node;
  node = rewrite_operands(rewriter, node);
  if ((node->op != OP_MIN && node->op != OP_MAX) ||
      depends(varying, node->operands[0]) == depends(varying, node->operands[1]))
    return node;
  int side = depends(varying, node->operands[0]) == narrower->prefers_fixed;
  Node *winner = node->operands[side], *loser = node->operands[!side];
  return keep_rows(narrower, node->op == OP_MIN ? at_most(winner, loser) : at_most(loser, winner)) ? winner : node;
}

static void settle(Narrower *narrower, Node *node, bool prefers_fixed, Rewriter *settled) {
  Nodes nodes = {0};
  narrower->rewriter.images = (Map){0};
  narrower->prefers_fixed = prefers_fixed;
  collect_nodes(&nodes, &(Map){0}, node);
  FOR_EACH(part, nodes)
    if ((part->op == OP_MIN || part->op == OP_MAX) && rewrite(&narrower->rewriter, part) != part)
      replace(settled, part, rewrite(&narrower->rewriter, part));
}

/* A condition whose opposite guards something too divides the rows, and is no border. */
static void settle_guards(Narrower *narrower, Block statements, Rewriter *settled) {
  Map guarding = {0};
  FOR_EACH(statement, statements)
    FOR_EACH(literal, conjuncts(statement->guard)) map_put(&guarding, literal, literal);
  FOR_EACH(statement, statements)
    FOR_EACH(literal, conjuncts(statement->guard))
      if (!map_get(&guarding, negation(literal)) && keep_rows(narrower, literal)) assume(settled, literal);
}

Lowering inner_rows(const Statement *statement) {
  const Loop *rows = statement->loop;
  Narrower narrower = {{.on_node = settle_extreme}, axis_of(rows), scope_of_block(rows->body), rows->begin, rows->end};
  Rewriter settled = {0};
  Block statements = rows->carried.count ? (Block){0} : all_statements(rows->body);
  settle_guards(&narrower, statements, &settled);
  FOR_EACH(inner, statements) {
    if (is_access(inner)) settle(&narrower, inner->address, false, &settled);
    if (!inner->loop || !inner->loop->end) continue;
    settle(&narrower, inner->loop->begin, true, &settled);
    settle(&narrower, inner->loop->end, true, &settled);
  }
  Lowering lowering = {.current = rewrite_in_place(&settled, statement), .condition = narrower.axis.requirement};
  Node *begin = narrower.begin == rows->begin ? rows->begin : minimum(narrower.begin, maximum(rows->end, rows->begin));
  Node *end = narrower.end == rows->end ? rows->end : maximum(narrower.end, index_constant(0));
  lowering.current = rewrite_loop(&(Rewriter){0}, lowering.current, begin, end);
  return lowering;
}
