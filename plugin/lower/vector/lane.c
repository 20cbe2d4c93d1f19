/* Work that is done one lane at a time inside a vector step. */
#include "ir/logic.h"
#include "lower/vector/step.h"

/* From registers of more lanes than this, elements come faster through memory than by extraction. */
enum { MAX_EXTRACTED_LANES = 4 };

Node *spill(Step *step, Lanes value) {
  int bytes = type_bytes(part_type(value));
  Node *memory = scratch((int64_t)bytes * value.count);
  for (int at = 0; at < value.count; at++)
    emit_store(step->out, NULL, truth(true), displace(memory, index_constant(at * bytes)), value.items[at]);
  emit(step->out, BARRIER, NULL, truth(true))->address = memory;
  return memory;
}

Lanes reload(Step *step, Node *memory, Type scalar, int lanes, Node *guard) {
  Type type = register_type(scalar, lanes);
  Lanes value = {0};
  for (int lane = 0; lane < lanes; lane += type.lanes)
    PUSH(value,
         emit_load(step->out, NULL, guard, type, displace(memory, index_constant(lane * scalar.bits / 8)))->result);
  return value;
}

Loop *emit_branch(Step *step, Node *guard) {
  Loop *once = emit_loop(step->out, NULL, guard, new_loop(index_constant(0), NULL))->loop;
  once->again = truth(false);
  return once;
}

Node *leave_branch(Loop *branch, Node *value) {
  Carried *carried = add_carried(branch, constant(value->type, 0));
  carried->next = value;
  return carried->result;
}

/* A lane of a vector that was loaded since the last store is simply loaded again. */
static Node *element_of(Step *step, Node *key, Lanes value, int lane) {
  Type type = part_type(value);
  const Statement *source = map_get(&step->unchanged, without_zeroing(step, key));
  if (source) {
    Node *ahead = times(uniform_value(step, plan_walk(step->plan, source).stride), lane);
    return emit_load(step->out, source->site, guard_of(step, source).whole, key->type,
                     displace(first_address(step, source), ahead))
        ->result;
  }
  Node *offset = index_constant(lane * type.bits / 8);
  if (type.lanes <= MAX_EXTRACTED_LANES) return extract(value.items[lane / type.lanes], lane % type.lanes, 1);
  if (!map_get(&step->spills, key)) map_put(&step->spills, key, spill(step, value));
  return emit_load(step->out, NULL, truth(true), element_type(type), displace(map_get(&step->spills, key), offset))
      ->result;
}

/* Whether an addressing mode or one scalar instruction does the operation as cheaply as a vector one would. */
static bool is_cheap_in_scalars(const Step *step, Node *node) {
  int varying_operands = 0;
  for (int at = 0; at < node->count; at++) varying_operands += is_varying(step, node->operands[at]);
  if (node->op == OP_OFFSET) return true;
  if (node->op == OP_CONVERT)
    return node->type.kind != KIND_FLOAT && node->operands[0]->type.kind != KIND_FLOAT && node->type.bits == 64;
  if (node->op == OP_ADD && node->is_exact && is_constant(node->operands[1])) return true;
  return node->type.bits == 64 && is_integer(node->type) && varying_operands == 1 &&
         (node->op == OP_ADD || node->op == OP_SUBTRACT || node->op == OP_MULTIPLY);
}

Node *value_in_lane(Step *step, Node *node, int lane) {
  Linear line;
  if (!is_varying(step, node)) return uniform_value(step, node);
  if (node->type.kind == KIND_BOOL) return passes_in_lane(step, node, lane);
  if (is_integer(node->type) && as_linear(modular_form(node), step->plan->loop->counter, step->plan->varying, &line)) {
    Node *slope = uniform_value(step, line.slope);
    return convert(node->type,
                   add(add(uniform_value(step, line.rest), multiply(slope, step->first)), times(slope, lane)));
  }
  if (!is_cheap_in_scalars(step, node)) return convert(node->type, element_of(step, node, vector_of(step, node), lane));
  Node *operands[2];
  for (int at = 0; at < node->count; at++) operands[at] = value_in_lane(step, node->operands[at], lane);
  Node *value = rebuild(node, operands);
  return node->op == OP_OFFSET ? displace(base_of(value), canonical(offset_of(value))) : value;
}

Node *passes_in_lane(Step *step, Node *condition, int lane) {
  Node *position = plus(step->first, lane), *passes = step->limit && lane ? less(position, step->limit) : truth(true);
  Node *by_data = truth(true);
  FOR_EACH(literal, conjuncts(condition_in(step, condition))) {
    Node *threshold = threshold_of(literal, step->plan->loop->counter, step->plan->varying);
    if (!is_varying(step, literal))
      passes = both(passes, uniform_value(step, literal));
    else if (!threshold)
      by_data = both(by_data, literal);
    else
      passes =
          both(passes, binary(OP_XOR, less(position, uniform_value(step, threshold)), truth(literal->op == OP_NOT)));
  }
  if (is_true(by_data)) return passes;
  Node *flag = element_of(step, by_data, mask_to_integers(mask_of(step, by_data, step->plan->mask_bits)), lane);
  return both(passes, less(flag, constant(flag->type, 0)));
}

Loop *lane_by_lane(Step *step, Node *guard, int first, int count) {
  Node *end = index_constant(count);
  if (step->limit) end = minimum(end, plus(subtract(step->limit, step->first), -first));
  return emit_loop(step->out, NULL, guard, new_loop(index_constant(0), end))->loop;
}

Node *element_at(Loop *loop, Node *memory, Type scalar) {
  return emit_load(&loop->body, NULL, truth(true), scalar, displace(memory, times(loop->counter, scalar.bits / 8)))
      ->result;
}

void widen_call(Step *step, const Statement *call) {
  Guard guard = guard_of(step, call);
  Node *any = any_passes(step, guard), *mask = NULL;
  Type type = call->result->type, flag_type = scalar_type(KIND_SIGNED, step->plan->mask_bits);
  Block setup = {0}, *out = step->out;
  Nodes spills = {0};
  FOR_EACH(argument, call->arguments) vector_of(step, argument);
  step->out = &setup;
  FOR_EACH(argument, call->arguments) PUSH(spills, spill(step, vector_of(step, argument)));
  if (!is_true(guard.per_lane)) mask = spill(step, mask_to_integers(mask_of(step, guard.per_lane, flag_type.bits)));
  Node *results = spill(step, broadcast(constant(type, 0), step->lanes));
  step->out = out;
  emit_all(out, setup, any);

  Loop *loop = lane_by_lane(step, any, 0, step->lanes);
  loop->is_rare = mask;
  Statement single = *call;
  single.guard = mask ? less(element_at(loop, mask, flag_type), constant(flag_type, 0)) : truth(true);
  single.result = variable(type);
  single.arguments = (Nodes){0};
  for (int at = 0; at < spills.count; at++)
    PUSH(single.arguments, element_at(loop, spills.items[at], call->arguments.items[at]->type));
  emit_copy(&loop->body, &single);
  emit_store(&loop->body, NULL, single.guard, displace(results, times(loop->counter, type.bits / 8)), single.result);
  set_value(step, call->result, reload(step, results, type, step->lanes, any));
}
