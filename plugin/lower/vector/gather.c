/* Gathers and scatters. Unmasked, they are scalar accesses, which are as fast as the gather instructions on most
   processors and much faster on some. A masked gather takes the instruction where there is one; otherwise a lane that
   is off goes to a scratch slot instead of around a branch, since masks from data do not predict. */

#include "ir/target.h"

#include "lower/axis/idioms.h"
#include "lower/vector/fold.h"
#include "lower/vector/step.h"

enum { LANES_PER_POINTER = 4 };

/* With a run-time stride, a pointer steps from one run of lanes to the next, and addressing modes do the rest. The
   compiler would keep each lane's offset in memory. */
static Node *lane_address(Step *step, const Statement *access, int lane) {
  Walk walk = plan_walk(step->plan, access);
  if (walk.pattern != RUNTIME_STRIDED || base_of(access->address)->object)
    return value_in_lane(step, access->address, lane);
  Node *first = first_address(step, access), *stride = uniform_value(step, walk.stride);
  int64_t constant_part = form_of(offset_of(first))->constant;
  Node *anchor = displace(base_of(first), canonical(plus(offset_of(first), -constant_part)));
  for (int passed = 0; passed <= lane; passed += LANES_PER_POINTER)
    anchor = unary(OP_OPAQUE, displace(anchor, times(stride, passed ? LANES_PER_POINTER : 0)));
  return displace(anchor, plus(times(stride, lane % LANES_PER_POINTER), constant_part));
}

static Node *spare_slot(Step *step) {
  Node *spare = scratch(16);
  emit_store(step->out, NULL, truth(true), spare, constant(with_lanes(SIZE_TYPE_64, 2), 0));
  return spare;
}

/* With wide vectors, the addresses of a gather are chosen in those. */
static Node *spilled_addresses(Step *step, const Statement *access, Guard guard) {
  Lanes spare = broadcast(spare_slot(step), step->lanes);
  return spill(step, select_lanes(live_mask(step, guard.per_lane, 64), vector_of(step, access->address), spare));
}

Node *safe_address(Step *step, const Statement *access, Guard guard, int lane) {
  if (is_full(step, guard)) return lane_address(step, access, lane);
  bool chooses_in_vectors = target.vector_bytes >= 32 && plan_walk(step->plan, access).pattern == GATHERED;
  if (!map_get(&step->spills, access))
    map_put(&step->spills, access, chooses_in_vectors ? spilled_addresses(step, access, guard) : spare_slot(step));
  Node *memory = map_get(&step->spills, access);
  if (chooses_in_vectors)
    return emit_load(step->out, NULL, truth(true), ADDRESS_TYPE,
                     displace(memory, index_constant(lane * type_bytes(ADDRESS_TYPE))))
        ->result;
  return choose(passes_in_lane(step, guard.per_lane, lane), lane_address(step, access, lane), memory);
}

/* Accesses some lanes one by one. All that it takes is under the guard, so that a path around it pays nothing.
   Returns what a load read. */
static Node *access_lanes(Step *step, const Statement *access, Guard guard, int first, Type type, Node *value) {
  Loop *branch = is_true(guard.whole) ? NULL : emit_branch(step, guard.whole);
  Block *out = step->out;
  Map spills = step->spills;
  if (branch) step->spills = map_copy(&spills), step->out = &branch->body;
  Node *elements[MAX_REGISTER_LANES];
  for (int lane = 0; lane < type.lanes; lane++) {
    Node *address = safe_address(step, access, guard, first + lane);
    if (value)
      emit_store(step->out, access->site, truth(true), address, extract(value, lane, 1));
    else
      elements[lane] = emit_load(step->out, access->site, truth(true), element_type(type), address)->result;
  }
  if (branch) step->spills = spills, step->out = out;
  if (value) return NULL;
  Node *loaded = make(OP_BUILD, type, type.lanes, elements);
  return branch ? leave_branch(branch, loaded) : loaded;
}

Node *gather_part(Step *step, const Statement *load, Guard guard, int first, Type type) {
  return access_lanes(step, load, guard, first, type, NULL);
}

void scatter_part(Step *step, const Statement *store, Guard guard, int first, Node *value) {
  access_lanes(step, store, guard, first, value->type, value);
}

static Node *emit_gather(Step *step, const Statement *load, Node *guard, Node *origin, Node *indices, Node *mask) {
  Statement *gather = emit(step->out, GATHER, load->site, guard);
  gather->address = origin;
  gather->value = indices;
  gather->mask = mask;
  return gather->result = variable(register_type(access_type(load), indices->type.lanes));
}

static Node *gather_by_indices(Step *step, const Statement *load, const Indexing *indexing, Guard guard, int part,
                               Type type) {
  Lanes indices = convert_lanes(vector_of(step, indexing->index), scalar_type(KIND_SIGNED, type.bits));
  return emit_gather(step, load, guard.whole, uniform_value(step, indexing->origin), indices.items[part],
                     live_mask(step, guard.per_lane, type.bits).items[part]);
}

static Node *gather_by_addresses(Step *step, const Statement *load, const Indexing *indexing, Guard guard, int part,
                                 Type type) {
  (void)indexing;
  Lanes addresses = vector_of(step, load->address), pieces = {0};
  Lanes masks = regrouped(live_mask(step, guard.per_lane, type.bits), part_type(addresses).lanes);
  int count = type.lanes / part_type(addresses).lanes;
  for (int at = part * count; at < (part + 1) * count; at++)
    PUSH(pieces, emit_gather(step, load, guard.whole, NULL, addresses.items[at], masks.items[at]));
  return regroup(pieces, type.lanes).items[0];
}

/* An index that follows the counter, as in resampling or a delay line, usually rises slowly. Where a register's lanes
   lie within two registers' length, they are two loads and a permute. Without data in it, the ends are the extremes. */
static Node *gather_nearby(Step *step, const Statement *load, const Indexing *indexing, Guard guard, int part,
                           Type type) {
  Node *indices = regroup(vector_of(step, indexing->index), type.lanes).items[part];
  bool has_data = depends(scope_of_block(step->plan->loop->body), indexing->index);
  Node *first = has_data ? fold_across(OP_MIN, (Lanes){&indices, 1}) : extract(indices, 0, 1);
  Node *last = has_data ? fold_across(OP_MAX, (Lanes){&indices, 1}) : extract(indices, type.lanes - 1, 1);
  Node *reach = subtract(to_index(last), to_index(first));
  Type distance_type = with_kind(indices->type, KIND_UNSIGNED);
  Node *offsets = convert(distance_type, subtract(indices, splat(first, type.lanes)));
  Node *span = convert(element_type(distance_type), reach);
  Node *is_near =
      as_one_test(both(less(convert(SIZE_TYPE_64, reach), constant(SIZE_TYPE_64, 2 * type.lanes)),
                       has_data ? truth(true) : negation(unary(OP_ANY, less(splat(span, type.lanes), offsets)))));
  Node *address = displace(uniform_value(step, indexing->origin), times(to_index(first), type.bits / 8));
  offsets = convert_lanes((Lanes){&offsets, 1}, scalar_type(KIND_UNSIGNED, type.bits)).items[0];
  Node *near = look_up_in_window(step, load, both(guard.whole, is_near), address, span, offsets);
  guard.whole = both(guard.whole, negation(is_near));
  bool has_instruction = type.bits == 32 && target.has_gather(type);
  return choose(is_near, near,
                has_instruction ? gather_by_indices(step, load, indexing, guard, part, type)
                                : gather_part(step, load, guard, part * type.lanes, type));
}

typedef Node *Gatherer(Step *step, const Statement *load, const Indexing *indexing, Guard guard, int part, Type type);

/* Null for scalar loads. */
static Gatherer *choose_gatherer(Step *step, const Statement *load, Guard guard, Indexing *indexing) {
  Type type = register_type(access_type(load), step->lanes);
  bool is_indexed = as_indexing(step->plan, load, indexing);
  bool may_be_near = is_indexed && is_full(step, guard) && type.lanes * 4 <= target.vector_bytes &&
                     type_bytes(type) >= 16 && target.may_read_gaps && target.has_masked_access(type) &&
                     depends(scope_of_variable(step->plan->loop->counter), indexing->index);
  if (may_be_near) return gather_nearby;
  bool is_computed = !is_indexed || without_zeroing(step, without_widening(indexing->index))->op != OP_VARIABLE;
  bool is_paired =
      map_get(&step->plan->groups, load) && ((Group *)map_get(&step->plan->groups, load))->members.count > 1;
  if (!target.has_gather(type) || (is_full(step, guard) && !(is_computed && !is_paired && target.has_mask_registers)))
    return NULL;
  return is_indexed ? gather_by_indices : step->lanes >= 4 ? gather_by_addresses : NULL;
}

bool loads_lane_by_lane(Step *step, const Statement *load) {
  Indexing indexing;
  if (plan_walk(step->plan, load).pattern != GATHERED) return true;
  return !plan_repeat(step->plan, load).period && !is_table_lookup(step->plan, load, &indexing) &&
         !choose_gatherer(step, load, guard_of(step, load), &indexing);
}

Lanes gather(Step *step, const Statement *load, Guard guard) {
  Type type = register_type(access_type(load), step->lanes);
  Indexing indexing;
  Repeat repeat = plan_repeat(step->plan, load);
  if (repeat.period && is_true(guard.per_lane)) return load_repeated(step, load, guard.whole, repeat);
  if (is_table_lookup(step->plan, load, &indexing)) return look_up_in_table(step, load, guard, &indexing);
  Gatherer *gatherer = choose_gatherer(step, load, guard, &indexing);
  Lanes loaded = {0};
  for (int part = 0; part * type.lanes < step->lanes; part++)
    PUSH(loaded, gatherer ? gatherer(step, load, &indexing, guard, part, type)
                          : gather_part(step, load, guard, part * type.lanes, type));
  return loaded;
}
