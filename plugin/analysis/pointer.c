#include "analysis/pointer.h"

#include "ir/rewrite.h"
#include "ir/target.h"

Walk walk_of(const Statement *access, Node *counter, Scope *varying) {
  Node *base = base_of(access->address);
  Linear linear;
  if (depends(varying, base) || !as_linear(form_of(offset_of(access->address)), counter, varying, &linear))
    return (Walk){.pattern = GATHERED};
  int64_t stride = linear.slope->value, bytes = access_bytes(access);
  Pattern pattern = !is_constant(linear.slope) ? RUNTIME_STRIDED
                    : stride == 0              ? UNIFORM
                    : stride == bytes          ? CONTIGUOUS
                    : stride == -bytes         ? REVERSED
                                               : STRIDED;
  return (Walk){pattern, linear.slope, displace(base, linear.rest)};
}

static void note_use(Nodes *values, Map *seen, Node *node, bool is_address) {
  if (is_address && base_of(node)->object) {
    base_of(node)->object->is_tile = base_of(node)->object->is_local;
    node = offset_of(node);
  }
  collect_nodes(values, seen, node);
}

void find_tiles(const Region *region) {
  Nodes values = {0};
  Map seen = {0};
  FOR_EACH(statement, all_statements(region->body)) {
    FOR_EACH(operand, operands_of(statement)) {
      bool is_address = statement->kind == DOT ? operand->type.kind == KIND_POINTER
                                               : operand == statement->address && operand != statement->value;
      note_use(&values, &seen, operand, is_address);
    }
  }
  FOR_EACH(output, region->outputs) note_use(&values, &seen, output, false);
  FOR_EACH(value, values)
    if (value->object) value->object->is_tile = false;
}

bool is_copy_of(const Node *value, const Statement *load) {
  if (value->op != OP_SELECT) return value == load->result;
  for (int side = 1; side <= 2; side++)
    if (value->operands[side] == load->result) return value->operands[3 - side]->newest < load->result->id;
  return false;
}

static bool is_sealed(const Node *base) {
  return base->op == OP_SCRATCH || is_frozen(base) ||
         (base->object && (base->object->is_tile || base->object->is_read_only));
}

bool may_alias(const Statement *first, const Statement *second) {
  Node *a = base_of(first->address), *b = base_of(second->address);
  if (a == b) return true;
  if (is_sealed(a) || is_sealed(b)) return false;
  if (a->op == OP_INPUT && b->op == OP_INPUT && !((a->value | b->value) & INPUT_IS_LOADED) &&
      !target.inputs_may_alias(a, b))
    return false;
  return !first->site || !second->site || target.sites_may_alias(first->site, second->site);
}

Block memory_effects(const Statement *statement) {
  Block effects = {0};
  FOR_EACH(inner, all_statements((Block){(Statement **)&statement, 1})) {
    if (is_access(inner)) PUSH(effects, inner);
    if (inner->kind != DOT) continue;
    const int operands[] = {DOT_LEFT, DOT_RIGHT, DOT_SUMS, DOT_SUMS};
    for (int at = 0; at < 4; at++)
      emit(&effects, at < 3 ? LOAD : STORE, NULL, inner->guard)->address = inner->arguments.items[operands[at]];
  }
  return effects;
}

bool may_conflict(const Statement *first, const Statement *second) {
  Block later = memory_effects(second);
  FOR_EACH(a, memory_effects(first))
    FOR_EACH(b, later)
      if ((a->kind == STORE || b->kind == STORE) && may_alias(a, b)) return true;
  return false;
}

bool same_address(Node *first, Node *second) {
  return first == second || (base_of(first) == base_of(second) && is_value(distance(first, second), 0));
}

Node *only_step_of(const Statement *load, Op op, Node *counter, Scope *varying) {
  Nodes nodes = {0};
  Linear line;
  collect_nodes(&nodes, &(Map){0}, load->address);
  FOR_EACH(node, load->kind == LOAD ? nodes : (Nodes){0})
    if (node->op == op && is_integer(node->type) &&
        as_linear(modular_form(node->operands[0]), counter, varying, &line) && is_value(line.slope, 1) &&
        !depends(varying, node->operands[1]) &&
        !depends(varying, substitute(load->address, node, variable(node->type))))
      return node;
  return NULL;
}

Repeat repeat_of(const Statement *load, Node *counter, Scope *varying) {
  Node *shift = only_step_of(load, OP_SHIFT_RIGHT, counter, varying);
  if (!shift || !is_constant(shift->operands[1]) || access_type(load).kind == KIND_POINTER ||
      access_type(load).kind == KIND_BOOL ||
      !is_between(shift->operands[1], __builtin_ctz(SHORTEST_REPEAT) + (access_bytes(load) == 1),
                  __builtin_ctz(LONGEST_REPEAT)))
    return (Repeat){0};
  Linear line;
  as_linear(modular_form(shift->operands[0]), counter, varying, &line);
  return (Repeat){1 << shift->operands[1]->value, line.rest};
}
