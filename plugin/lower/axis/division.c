#include "lower/axis/division.h"

#include "analysis/pointer.h"

static int64_t divisor_in(const Node *node) {
  int64_t value = node->operands[1]->value;
  if (node->op == OP_SHIFT_RIGHT) return value > 0 && value < 32 ? (int64_t)1 << value : 0;
  if (node->op == OP_AND) return value > 0 && value < INT32_MAX && is_power_of_two(value + 1) ? value + 1 : 0;
  return node->op == OP_DIVIDE || node->op == OP_REMAINDER ? value : 0;
}

bool divides_lanes(Axis *axis, Node *dividend, int64_t divisor, Division *division) {
  Linear line;
  Node *requirement = axis->requirement;
  bool is_periodic = depends(axis->varying, dividend) && as_line(axis, dividend, &line) && is_value(line.slope, 1) &&
                     !depends(axis->box->scope, line.rest) &&
                     require_on(axis, at_most(index_constant(0), canonical(add(line.rest, axis->loop->begin))));
  if (!is_periodic) axis->requirement = requirement;
  if (is_periodic) *division = (Division){line.rest, divisor};
  return is_periodic;
}

bool as_division(Axis *axis, Node *node, int64_t largest_divisor, Division *division) {
  int64_t divisor = is_integer(node->type) && node->count == 2 && is_constant(node->operands[1]) ? divisor_in(node) : 0;
  if (divisor < 2 || divisor > largest_divisor || !divides_lanes(axis, node->operands[0], divisor, division))
    return false;
  division->is_quotient = node->op == OP_DIVIDE || node->op == OP_SHIFT_RIGHT;
  return true;
}

typedef struct {
  Rewriter rewriter;
  Axis axis;
} Shifter;

static Node *as_shift(Rewriter *rewriter, Node *node) {
  Division division;
  if ((node->op != OP_DIVIDE && node->op != OP_REMAINDER) || !is_constant(node->operands[1]) ||
      !is_power_of_two(node->operands[1]->value) ||
      !as_division(&((Shifter *)rewriter)->axis, node, LONGEST_REPEAT, &division))
    return NULL;
  Node *dividend = rewrite(rewriter, node->operands[0]);
  return division.is_quotient
             ? binary(OP_SHIFT_RIGHT, dividend, constant(node->type, __builtin_ctzll(division.divisor)))
             : binary(OP_AND, dividend, constant(node->type, division.divisor - 1));
}

/* The accesses whose addresses are not linear, although no data steers them. */
static Block irregular_accesses(const Loop *loop) {
  Scope *varying = varying_in(loop), *data = NEW(Scope);
  Block irregular = {0};
  FOR_EACH(load, all_accesses(loop->body))
    if (load->kind == LOAD && depends(varying, load->result)) scope_add(data, load->result);
  FOR_EACH(access, all_accesses(loop->body))
    if (walk_of(access, loop->counter, varying).pattern == GATHERED && !depends(data, access->address))
      PUSH(irregular, access);
  return irregular;
}

bool keep_repeats(Lowering *lowering) {
  if (!irregular_accesses(lowering->current->loop).count) return false;
  Shifter shifter = {{.on_node = as_shift}, axis_of(lowering->current->loop)};
  Statement *shifted = rewrite_in_place(&shifter.rewriter, lowering->current);
  Scope *varying = varying_in(shifted->loop);
  FOR_EACH(access, irregular_accesses(shifted->loop))
    if (depends(varying, access->guard) || !repeat_of(access, shifted->loop->counter, varying).period) return false;
  lowering->current = shifted;
  require(lowering, either(shifter.axis.requirement, negation(is_entered(lowering))));
  return true;
}

Node *divisor_of_loads(const Loop *loop) {
  Scope *varying = varying_in(loop);
  Node *divisor = NULL;
  FOR_EACH(access, irregular_accesses(loop)) {
    Node *quotient = only_step_of(access, OP_DIVIDE, loop->counter, varying);
    if (!quotient || depends(scope_of(loop), quotient->operands[1]) || is_constant(quotient->operands[1])) return NULL;
    divisor = quotient->operands[1];
  }
  return divisor;
}
