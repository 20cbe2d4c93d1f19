/* Gathers and scatters are scalar accesses, which beat the gather instructions on most processors. A lane that is
   off goes to a scratch slot instead of around a branch, since masks from data do not predict. */
#include "lower/vector/step.h"

Node *safe_address(Step *step, const Statement *access, Guard guard, int lane) {
  Node *address = value_in_lane(step, access->address, lane);
  if (is_full(step, guard)) return address;
  Node *spare = map_get(&step->spills, access);
  if (!spare) {
    spare = scratch(16);
    emit_store(step->out, NULL, truth(true), spare, constant(with_lanes(SIZE_TYPE_64, 2), 0));
    map_put(&step->spills, access, spare);
  }
  return choose(passes_in_lane(step, guard.per_lane, lane), address, spare);
}

Node *gather_part(Step *step, const Statement *load, Guard guard, int first, Type type) {
  Node *elements[MAX_REGISTER_LANES];
  for (int lane = 0; lane < type.lanes; lane++) elements[lane] = safe_address(step, load, guard, first + lane);
  for (int lane = 0; lane < type.lanes; lane++)
    elements[lane] = emit_load(step->out, load->site, guard.whole, element_type(type), elements[lane])->result;
  return make(OP_BUILD, type, type.lanes, elements);
}

void scatter_part(Step *step, const Statement *store, Guard guard, int first, Node *value) {
  Node *addresses[MAX_REGISTER_LANES];
  for (int lane = 0; lane < value->type.lanes; lane++) addresses[lane] = safe_address(step, store, guard, first + lane);
  for (int lane = 0; lane < value->type.lanes; lane++)
    emit_store(step->out, store->site, guard.whole, addresses[lane], extract(value, lane, 1));
}
