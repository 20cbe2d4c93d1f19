/* A store that appends, as in `if (keep) out[count++] = x`: the lanes that are on move together and are stored as one.
 */
#include "ir/logic.h"
#include "ir/target.h"
#include "lower/vector/step.h"

/* Whether the value goes up by one in the lanes that pass the guard, and in no others. */
static bool counts(const Carried *carried, Node *guard) {
  Node *stepped = value_given(carried->next, guard);
  if (stepped->op != OP_ADD || stepped->operands[0] != carried->inside || !is_value(stepped->operands[1], 1) ||
      !(stepped->type.bits == 64 || never_wraps(stepped)))
    return false;
  FOR_EACH(literal, conjuncts(guard))
    if (value_given(carried->next, negation(literal)) != carried->inside) return false;
  return true;
}

Node *packed_address(const Plan *plan, const Statement *store) {
  bool is_outermost = false;
  FOR_EACH(statement, plan->roles.count && store->kind == STORE ? plan->loop->body : (Block){0})
    is_outermost |= statement == store;
  if (!is_outermost || !depends(plan->varying, store->guard)) return NULL;
  Type type = with_lanes(access_type(store), target.vector_bytes / access_bytes(store));
  if (!target.has_operation(OP_COMPRESS, type) || !target.has_masked_access(type)) return NULL;
  FOR_EACH(role, plan->roles) {
    if (role->kind != SCAN || !counts(role->carried, store->guard)) continue;
    Node *address = value_given(store->address, store->guard), *count = role->carried->inside;
    Linear line;
    if (!depends(plan->varying, base_of(address)) &&
        as_linear(form_of(offset_of(address)), count, plan->varying, &line) &&
        is_value(line.slope, access_bytes(store)))
      return displace(base_of(address), add(line.rest, multiply(to_index(count), line.slope)));
  }
  return NULL;
}

static Node *compressed(Node *value, Node *mask) { return make(OP_COMPRESS, value->type, 2, (Node *[]){value, mask}); }

void store_packed(Step *step, const Statement *store, Node *address) {
  Guard guard = guard_of(step, store);
  Lanes value = vector_of(step, store->value), mask = live_mask(step, guard.per_lane, part_type(value).bits);
  Lanes flags = mask_to_integers(mask);
  for (int at = 0; at < value.count; at++) {
    Node *start = value_in_lane(step, address, at * part_type(value).lanes);
    emit_store(step->out, store->site, guard.whole, start, compressed(value.items[at], mask.items[at]))->mask =
        integers_to_mask(compressed(flags.items[at], mask.items[at]));
  }
}
