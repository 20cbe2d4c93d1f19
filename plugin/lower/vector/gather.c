/* Gathers and scatters. Unmasked, they are scalar accesses, which are as fast as the gather instructions on most
   processors and much faster on some. A masked gather takes the instruction where there is one; otherwise a lane that
   is off goes to a scratch slot instead of around a branch, since masks from data do not predict. */
#include "ir/target.h"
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

/* Emits what finding the addresses takes under the guard, so that a path around the gather pays nothing. */
static void find_addresses(Step *step, const Statement *access, Guard guard, int first, int count, Node **addresses) {
  Block setup = {0}, *out = step->out;
  Map spills = step->spills;
  if (!is_true(guard.whole)) step->spills = map_copy(&spills);
  step->out = &setup;
  for (int lane = 0; lane < count; lane++) addresses[lane] = safe_address(step, access, guard, first + lane);
  step->out = out;
  if (!is_true(guard.whole)) step->spills = spills;
  emit_all(out, setup, guard.whole);
}

Node *gather_part(Step *step, const Statement *load, Guard guard, int first, Type type) {
  Node *elements[MAX_REGISTER_LANES];
  find_addresses(step, load, guard, first, type.lanes, elements);
  for (int lane = 0; lane < type.lanes; lane++)
    elements[lane] = emit_load(step->out, load->site, guard.whole, element_type(type), elements[lane])->result;
  return make(OP_BUILD, type, type.lanes, elements);
}

void scatter_part(Step *step, const Statement *store, Guard guard, int first, Node *value) {
  Node *addresses[MAX_REGISTER_LANES];
  find_addresses(step, store, guard, first, value->type.lanes, addresses);
  for (int lane = 0; lane < value->type.lanes; lane++)
    emit_store(step->out, store->site, guard.whole, addresses[lane], extract(value, lane, 1));
}

/* An address as origin + index * the element's size, with a 32-bit index. */
typedef struct {
  Rewriter rewriter;
  const Step *step;
  Node *index, *stand_in, *origin;
} Indexing;

static Node *find_index(Rewriter *rewriter, Node *node) {
  Indexing *indexing = (Indexing *)rewriter;
  Type index_type = scalar_type(KIND_SIGNED, 32);
  if (!is_varying(indexing->step, node)) return node;
  bool is_linear =
      node->op == OP_CONVERT || (node->op >= OP_ADD && node->op <= OP_MULTIPLY) || node->op == OP_SHIFT_LEFT;
  bool adds_constant = node->op == OP_ADD && is_constant(node->operands[1]) && never_wraps(node);
  if (!is_integer(node->type) || !fits(node, index_type) || adds_constant || (node->type.bits == 64 && is_linear))
    return NULL;
  if (!indexing->index) indexing->index = node;
  return indexing->index == node ? exact_convert(node->type, indexing->stand_in) : node;
}

static bool as_indexing(Step *step, const Statement *load, Indexing *indexing) {
  *indexing = (Indexing){{.on_node = find_index}, step, .stand_in = variable(scalar_type(KIND_SIGNED, 32))};
  Node *address = rewrite(&indexing->rewriter, load->address);
  Linear line;
  if (!indexing->index || is_varying(step, address)) return false;
  if (!as_linear(form_of(offset_of(address)), indexing->stand_in, scope_of_variable(indexing->stand_in), &line))
    return false;
  indexing->origin = uniform_value(step, displace(base_of(address), line.rest));
  indexing->index = convert(indexing->stand_in->type, indexing->index);
  return is_value(line.slope, access_bytes(load)) && base_of(address)->newest < indexing->stand_in->id;
}

static Node *gather_by_instruction(Step *step, const Statement *load, const Indexing *indexing, Guard guard, int part,
                                   Type type) {
  Lanes indices = convert_lanes(vector_of(step, indexing->index), scalar_type(KIND_SIGNED, type.bits));
  Statement *gather = emit(step->out, GATHER, load->site, guard.whole);
  gather->address = indexing->origin;
  gather->value = indices.items[part];
  gather->mask = live_mask(step, guard.per_lane, type.bits).items[part];
  return gather->result = variable(type);
}

/* The elements at `offsets` from the address, all below `count`. */
static Node *pick_from_window(Step *step, const Statement *load, Node *guard, Node *address, Node *count, Node *offsets,
                              Type type) {
  Type number = element_type(offsets->type);
  Node *halves[2];
  for (int half = 0; half < 2; half++) {
    Statement *window =
        emit_load(step->out, load->site, guard, type, displace(address, index_constant(half * type_bytes(type))));
    window->mask =
        less(series(number, type.lanes, half * type.lanes).items[0], splat(convert(number, count), type.lanes));
    halves[half] = window->result;
  }
  return make(OP_PERMUTE, type, 3,
              (Node *[]){halves[0], halves[1], convert(with_kind(offsets->type, KIND_UNSIGNED), offsets)});
}

/* An index computed from the counter, as in resampling, usually rises slowly. Where a register's lanes lie between
   its first and its last within two registers' length, they are two loads and a permute. */
static Node *gather_nearby(Step *step, const Statement *load, const Indexing *indexing, Guard guard, int part,
                           Type type) {
  Node *indices = regroup(vector_of(step, indexing->index), type.lanes).items[part];
  int lowest[MAX_REGISTER_LANES] = {0};
  Node *first = extract(indices, 0, 1),
       *reach = subtract(to_index(extract(indices, type.lanes - 1, 1)), to_index(first));
  Type distance_type = with_kind(indices->type, KIND_UNSIGNED);
  Node *offsets = convert(distance_type, subtract(indices, permute(indices, indices, lowest)));
  Node *span = convert(element_type(distance_type), reach);
  Node *is_near = as_one_test(both(less(convert(SIZE_TYPE_64, reach), constant(SIZE_TYPE_64, 2 * type.lanes)),
                                   negation(unary(OP_ANY, less(splat(span, type.lanes), offsets)))));
  Node *address = displace(indexing->origin, times(to_index(first), type.bits / 8));
  offsets = convert_lanes((Lanes){&offsets, 1}, scalar_type(KIND_SIGNED, type.bits)).items[0];
  Node *near = pick_from_window(step, load, both(guard.whole, is_near), address, plus(span, 1), offsets, type);
  guard.whole = both(guard.whole, negation(is_near));
  bool has_instruction = type.bits == 32 && target.has_gather(type);
  return choose(is_near, near,
                has_instruction ? gather_by_instruction(step, load, indexing, guard, part, type)
                                : gather_part(step, load, guard, part * type.lanes, type));
}

Lanes gather(Step *step, const Statement *load, Guard guard) {
  Type type = register_type(access_type(load), step->lanes);
  Indexing indexing;
  bool is_indexed = as_indexing(step, load, &indexing);
  bool may_be_near = is_indexed && is_full(step, guard) && type.lanes * 4 <= target.vector_bytes &&
                     type_bytes(type) >= 16 && target.may_read_gaps && target.has_masked_access(type) &&
                     !depends(scope_of_block(step->plan->loop->body), indexing.index);
  Lanes loaded = {0};
  for (int part = 0; part * type.lanes < step->lanes; part++) {
    if (may_be_near)
      PUSH(loaded, gather_nearby(step, load, &indexing, guard, part, type));
    else if (is_indexed && !is_full(step, guard) && target.has_gather(type))
      PUSH(loaded, gather_by_instruction(step, load, &indexing, guard, part, type));
    else
      PUSH(loaded, gather_part(step, load, guard, part * type.lanes, type));
  }
  return loaded;
}
