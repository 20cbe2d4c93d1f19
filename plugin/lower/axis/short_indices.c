/* Lanes count in 64 bits, but few targets divide those or convert them well, and a register holds half as many. */
#include "lower/lowering.h"

#define SHORT_INDEX scalar_type(KIND_SIGNED, 32)

typedef struct {
  Rewriter rewriter;
  Axis axis;
} Shortener;

/* A 64-bit input or datum may well be a time or a seed, and so be large in every run. */
static bool is_made_of_sizes(const Form *form) {
  FOR_EACH(term, form->terms)
    for (int at = 0; at < term->degree; at++) {
      Node *atom = term->factors[at];
      if (atom->type.bits == 64 && (atom->op == OP_INPUT || !is_between(atom, -COUNTER_LIMIT, COUNTER_LIMIT)))
        return false;
    }
  return true;
}

/* The index in 32 bits, on the requirement that it fits and is at least `least`; or null. */
static Node *shortened(Axis *axis, Node *index, int64_t least) {
  if (index->type.kind == KIND_UNSIGNED) least = 0;
  bool is_short =
      is_between(index, least, INT32_MAX) ||
      (is_made_of_sizes(form_of(index)) && require_on(axis, stays_within(axis->box, form_of(index), least, INT32_MAX)));
  return is_short ? convert(SHORT_INDEX, index) : NULL;
}

/* A node of 32 bits with the same value, or for a conversion with the same operand; or null. */
static Node *short_form(Axis *axis, Node *node) {
  Node **operands = node->operands;
  if (node->op == OP_CONVERT) return node->type.kind == KIND_FLOAT ? shortened(axis, operands[0], INT32_MIN) : NULL;
  if (node->op == OP_DIVIDE || node->op == OP_REMAINDER) {
    Node *dividend = shortened(axis, operands[0], INT32_MIN), *divisor = shortened(axis, operands[1], 0);
    return dividend && divisor ? binary(node->op, dividend, divisor) : NULL;
  }
  int side = depends(axis->varying, operands[0]);
  if (node->op != OP_AND || is_constant(operands[side]) || depends(axis->box->scope, operands[side])) return NULL;
  Node *mask = shortened(axis, operands[side], 0);
  return mask ? binary(OP_AND, convert(SHORT_INDEX, operands[!side]),
                       binary(OP_AND, mask, constant(SHORT_INDEX, INT32_MAX)))
              : NULL;
}

static Node *shorten(Rewriter *rewriter, Node *node) {
  Axis *axis = &((Shortener *)rewriter)->axis;
  if (!depends(axis->varying, node) || !node->count) return node;
  if (!is_integer(node->operands[0]->type) || node->operands[0]->type.bits != 64) return NULL;
  Node *requirement = axis->requirement, *shorter = short_form(axis, node);
  if (!shorter) axis->requirement = requirement;
  return shorter ? convert(node->type, rewrite(rewriter, shorter)) : NULL;
}

void shorten_indices(Lowering *lowering) {
  Shortener shortener = {{.on_node = shorten}, axis_of(lowering->current->loop)};
  lowering->current = rewrite_in_place(&shortener.rewriter, lowering->current);
  require(lowering, either(shortener.axis.requirement, negation(is_entered(lowering))));
}
