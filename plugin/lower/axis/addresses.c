#include "analysis/pointer.h"
#include "ir/logic.h"
#include "lower/lowering.h"

/* A mirror on both sides makes three cases. */
enum { MAX_CASES = 4 };

static bool is_linear_in_counters(const Form *form, const Box *box) {
  FOR_EACH(term, form->terms) {
    int moving = 0;
    for (int at = 0; at < term->degree; at++) {
      if (!depends(box->scope, term->factors[at])) continue;
      if (!map_get(&box->loops, term->factors[at]) || ++moving > 1) return false;
    }
  }
  return true;
}

/* A 32-bit atom that may wrap, as its 64-bit polynomial; or null. An unsigned index under a mask is often negative
   in the lanes that are off, so there the mask must show that it is not. */
static Node *unwrapped_atom(Axis *axis, Node *atom, Node *guard) {
  if (atom->type.bits != 32 || !atom->count || !depends(axis->box->scope, atom)) return NULL;
  const Form *form = modular_form(atom);
  if (!is_linear_in_counters(form, axis->box)) return NULL;
  Range range = type_range(atom->type);
  Linear line;
  bool is_masked =
      depends(axis->varying, guard) && atom->type.kind == KIND_UNSIGNED && big_sign(form_range(form).low) < 0;
  if (is_masked && as_linear(form, axis->loop->counter, axis->varying, &line) && is_between(line.slope, -4096, 4096) &&
      is_constant(line.slope)) {
    if (!require_on(axis, stays_within(axis->box, form, INT32_MIN, INT32_MAX))) return NULL;
    Node *wraps = condition_given(cut_where_negative(axis, line), guard), *value = form_node(form);
    Node *wraps_somewhere = some_lane_passes(axis->loop, both(guard, wraps), axis->box->scope);
    if (wraps_somewhere && require_on(axis, negation(wraps_somewhere))) wraps = truth(false);
    return exact_convert(atom->type, choose(wraps, plus(value, (int64_t)1 << 32), value));
  }
  bool fits_type = require_on(axis, stays_within(axis->box, form, big_low(range.low), big_low(range.high)));
  return fits_type ? exact_convert(atom->type, form_node(form)) : NULL;
}

static Node *widened_address(Axis *axis, Node *address, Node *guard) {
  Node *base = base_of(address), *counter = axis->loop->counter;
  Linear line;
  if (base->op == OP_CONVERT && depends(axis->varying, base) &&
      as_linear(form_of(base->operands[0]), counter, axis->varying, &line))
    address = displace(convert(base->type, line.rest), add(multiply(line.slope, counter), offset_of(address)));
  Rewriter rewriter = {0};
  bool has_changed = false;
  Node *offset = canonical(offset_of(address));
  FOR_EACH(term, form_of(offset)->terms)
    for (int at = 0; at < term->degree; at++) {
      Node *wide = unwrapped_atom(axis, term->factors[at], guard);
      if (wide) replace(&rewriter, term->factors[at], wide);
      has_changed |= wide != NULL;
    }
  return has_changed ? displace(base_of(address), rewrite(&rewriter, offset)) : address;
}

typedef struct {
  Node *condition, *yes, *no;
} Choice;

static bool as_choice(Axis *axis, Node *node, Choice *choice) {
  Node **operands = node->operands;
  if (node->type.kind == KIND_BOOL || node->type.kind == KIND_FLOAT || !depends(axis->varying, node)) return false;
  if (node->op == OP_SELECT) {
    *choice = (Choice){condition_as_cuts(axis, operands[0]), operands[1], operands[2]};
    return depends(axis->varying, operands[0]);
  }
  if (node->op == OP_MIN || node->op == OP_MAX) {
    bool is_min = node->op == OP_MIN;
    *choice = (Choice){comparison_as_cuts(axis, less(operands[0], operands[1])), operands[!is_min], operands[is_min]};
  } else if (node->op == OP_ABS) {
    *choice = (Choice){comparison_as_cuts(axis, less(operands[0], constant(node->type, 0))),
                       unary(OP_NEGATE, operands[0]), operands[0]};
  } else if (node->op == OP_CONVERT && operands[0]->type.kind == KIND_BOOL) {
    *choice = (Choice){operands[0], constant(node->type, 1), constant(node->type, 0)};
  } else {
    return false;
  }
  return choice->condition;
}

/* Appends one access for each case of the address. Returns false unless they are few and all linear. */
static bool add_cases(Axis *axis, const Statement *access, Node *address, Node *guard, Block *cases) {
  if (is_false(guard)) return true;
  Statement single = *access;
  single.address = address = widened_address(axis, address, guard);
  single.guard = guard;
  if (walk_of(&single, axis->loop->counter, axis->varying).pattern != GATHERED) {
    emit_copy(cases, &single);
    return cases->count <= MAX_CASES;
  }
  Nodes nodes = {0};
  collect_nodes(&nodes, &(Map){0}, address);
  Choice choice;
  FOR_EACH(node, nodes) {
    if (!as_choice(axis, node, &choice)) continue;
    Node *yes = value_given(substitute(address, node, choice.yes), choice.condition);
    Node *no = value_given(substitute(address, node, choice.no), negation(choice.condition));
    return add_cases(axis, access, yes, both(guard, choice.condition), cases) &&
           add_cases(axis, access, no, both(guard, negation(choice.condition)), cases);
  }
  return false;
}

static void emit_cases(const Statement *access, Block cases, Block *out) {
  Node *value = NULL;
  FOR_EACH(single, cases) {
    PUSH(*out, single);
    if (cases.count > 1 && !single->shape) single->shape = "clamped";
    if (access->kind == STORE) continue;
    single->result = variable(access->result->type);
    value = value ? choose(condition_given(single->guard, access->guard), single->result, value) : single->result;
  }
  if (access->kind == LOAD) emit_bind(out, access->result, value ? value : constant(access->result->type, 0));
}

static Block linearise_block(Axis *axis, Block block, bool splits_cases) {
  Block out = {0};
  FOR_EACH(statement, block) {
    Statement *copy = emit_copy(&(Block){0}, statement);
    if (statement->loop)
      copy->loop = with_body(statement->loop, linearise_block(axis, statement->loop->body, splits_cases));
    if (is_access(statement)) {
      Node *requirement = axis->requirement;
      Block cases = {0};
      copy->address = value_given(statement->address, statement->guard);
      if (statement->value) copy->value = value_given(statement->value, statement->guard);
      /* The cases of one store would write the same place in another order than their lanes. */
      if (splits_cases && add_cases(axis, copy, copy->address, copy->guard, &cases) &&
          (copy->kind == LOAD || cases.count == 1)) {
        emit_cases(copy, cases, &out);
        continue;
      }
      axis->requirement = requirement;
      if (!splits_cases && is_true(copy->guard)) copy->address = widened_address(axis, copy->address, copy->guard);
    }
    PUSH(out, copy);
  }
  return out;
}

static void linearise(Lowering *lowering, bool splits_cases) {
  const Loop *loop = lowering->current->loop;
  Axis axis = axis_of(loop);
  set_loop(lowering, with_body(loop, linearise_block(&axis, loop->body, splits_cases)));
  require(lowering, either(axis.requirement, negation(is_entered(lowering))));
  rewrite_current(lowering, &(Rewriter){0});
}

void widen_indices(Lowering *lowering) { linearise(lowering, false); }

void linearise_addresses(Lowering *lowering) { linearise(lowering, true); }
