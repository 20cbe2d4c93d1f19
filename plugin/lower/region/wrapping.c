/* An index that passes through int or unsigned may wrap, which hides its polynomial from every analysis. One test
   before the region shows that none does, and a scalar copy serves if the test fails. */
#include <stdlib.h>

#include "analysis/bounds.h"
#include "analysis/pointer.h"
#include "ir/rewrite.h"
#include "lower/region/versions.h"

enum { LARGEST_FACTOR = 1 << 16 };

typedef struct {
  Rewriter rewriter;
  Box *box;
  Node *condition;
  Map visited, widened; /* the second: atom -> its polynomial */
} Widener;

static Node *widened(Rewriter *rewriter, Node *node) {
  Node *polynomial = map_get(&((Widener *)rewriter)->widened, node);
  return polynomial ? exact_convert(node->type, rewrite(rewriter, polynomial)) : NULL;
}

/* A hash has large factors. An unsigned index that may go below zero does so under a mask, and is left to its loop. */
static bool is_plain_index(const Box *box, const Form *form, Type type) {
  bool moves = false, may_be_negative = form->constant < 0;
  FOR_EACH(term, form->terms) {
    int counters = 0;
    for (int at = 0; at < term->degree; at++) {
      if (depends(box->scope, term->factors[at]) && !map_get(&box->loops, term->factors[at])) return false;
      counters += depends(box->scope, term->factors[at]);
    }
    if (counters > 1 || llabs(term->coefficient) > LARGEST_FACTOR) return false;
    moves |= counters;
    may_be_negative |= term->coefficient < 0 || (!counters && !is_nonnegative(term_node(term)));
  }
  return moves && !(may_be_negative && type.kind == KIND_UNSIGNED);
}

static void widen_atoms(Widener *widener, Node *index) {
  FOR_EACH(term, is_integer(index->type) ? form_of(index)->terms : (Form){0}.terms)
    for (int at = 0; at < term->degree; at++) {
      Node *atom = term->factors[at];
      if (!atom->count || map_get(&widener->visited, atom)) continue;
      map_put(&widener->visited, atom, atom);
      const Form *form = modular_form(atom);
      Interval limits = constant_interval(type_range(atom->type));
      Node *stays = atom->type.bits == 32 && is_plain_index(widener->box, form, atom->type)
                        ? stays_within(widener->box, form, limits.low->value, limits.high->value)
                        : NULL;
      if (stays) map_put(&widener->widened, atom, form_node(form));
      if (stays) widener->condition = both(widener->condition, stays);
      bool passes_index_on = atom->op == OP_MIN || atom->op == OP_MAX ||
                             (atom->op >= OP_DIVIDE && atom->op <= OP_REMAINDER && atom->type.kind == KIND_SIGNED);
      for (int operand = 0; operand < atom->count && passes_index_on; operand++)
        widen_atoms(widener, atom->operands[operand]);
    }
}

Node *assume_no_wrapping(Region *region) {
  find_tiles(region);
  Widener widener = {{.on_node = widened}, box_of_block(region->body), .condition = truth(true)};
  Nodes nodes = {0};
  Map listed = {0};
  FOR_EACH(statement, all_statements(region->body)) {
    FOR_EACH(operand, operands_of(statement)) collect_nodes(&nodes, &listed, operand);
    if (statement->kind == STORE && tile_of(statement->address)) widen_atoms(&widener, statement->value);
  }
  FOR_EACH(node, nodes)
    for (int at = 0; at < node->count && (node->op == OP_OFFSET || node->op == OP_LESS); at++)
      widen_atoms(&widener, node->operands[at]);

  rewrite_region(&widener.rewriter, region);
  return widener.condition;
}
