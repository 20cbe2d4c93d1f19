/* Single loads and stores. */
#include "ir/logic.h"
#include "ir/target.h"
#include "lower/vector/step.h"

/* Where the target has no masked access, a register of more lanes than this goes through a loop. */
enum { MAX_UNROLLED_LANES = 8 };

/* All the phases of a loop index from one hidden origin. The compiler would set up pointers for each of them anew. */
Node *first_address(Step *step, const Statement *access) {
  Walk walk = plan_walk(step->plan, access);
  Node *base = base_of(access->address);
  if (!walk.origin || !walk.origin->newest || depends(step->plan->scope, walk.origin) || base->object)
    return value_in_lane(step, access->address, 0);
  Form offset = *form_of(offset_of(walk.origin));
  Node *ahead = plus(multiply(step->first, uniform_value(step, walk.stride)), offset.constant);
  offset.constant = 0;
  return displace(unary(OP_OPAQUE, uniform_value(step, displace(base, form_node(&offset)))), canonical(ahead));
}

static Node *reversed(Node *vector) {
  int wanted[MAX_REGISTER_LANES];
  for (int lane = 0; lane < vector->type.lanes; lane++) wanted[lane] = vector->type.lanes - 1 - lane;
  return permute(vector, vector, wanted);
}

/* One register's worth of a contiguous or reversed access. `value` is null for a load. */
typedef struct {
  const Statement *access;
  Guard guard;
  Type type;
  int first;
  bool is_reversed;
  Node *value, *mask;
} Part;

static Node *move_vector(Step *step, const Part *part, Node *guard, Node *mask) {
  int bytes = part->type.bits / 8, lowest = part->is_reversed ? -(part->first + part->type.lanes - 1) : part->first;
  Node *address = displace(first_address(step, part->access), index_constant(lowest * bytes));
  if (mask && part->is_reversed) mask = integers_to_mask(reversed(mask_to_integers((Lanes){&mask, 1}).items[0]));
  if (part->value) {
    emit_store(step->out, part->access->site, guard, address, part->is_reversed ? reversed(part->value) : part->value)
        ->mask = mask;
    return NULL;
  }
  Statement *load = emit_load(step->out, part->access->site, guard, part->type, address);
  load->mask = mask;
  return part->is_reversed ? reversed(load->result) : load->result;
}

static Node *move_through_scratch(Step *step, const Part *part, Node *guard) {
  Type element = element_type(part->type), flag_type = with_kind(element, KIND_SIGNED);
  Block setup = {0}, *out = step->out;
  step->out = &setup;
  Node *flags = is_true(part->guard.per_lane) ? NULL : spill(step, mask_to_integers((Lanes){(Node **)&part->mask, 1}));
  Node *buffer = spill(step, (Lanes){(Node *[]){part->value ? part->value : constant(part->type, 0)}, 1});
  step->out = out;
  emit_all(out, setup, guard);

  int stride = part->is_reversed ? -element.bits / 8 : element.bits / 8;
  Node *start = displace(first_address(step, part->access), index_constant(part->first * stride));
  Loop *loop = lane_by_lane(step, guard, part->first, part->type.lanes);
  Node *is_on = flags ? less(element_at(loop, flags, flag_type), constant(flag_type, 0)) : truth(true);
  /* A lane that is off moves its own slot of the buffer onto itself, which is cheaper than a branch. */
  Node *slot = displace(buffer, times(loop->counter, element.bits / 8));
  Node *address = choose(is_on, displace(start, times(loop->counter, stride)), slot);
  emit(&loop->body, BARRIER, NULL, truth(true));
  Site *site = part->access->site;
  Node *moved =
      emit_load(&loop->body, part->value ? NULL : site, truth(true), element, part->value ? slot : address)->result;
  emit_store(&loop->body, part->value ? site : NULL, truth(true), part->value ? address : slot, moved);
  if (part->value) return NULL;
  return reload(step, buffer, element, part->type.lanes, guard).items[0];
}

static Node *move_lanes(Step *step, const Part *part, Node *guard) {
  if (part->type.lanes > MAX_UNROLLED_LANES && part->mask) return move_through_scratch(step, part, guard);
  Guard own = {guard, part->guard.per_lane};
  if (!part->value) return gather_part(step, part->access, own, part->first, part->type);
  scatter_part(step, part->access, own, part->first, part->value);
  return NULL;
}

/* The tail of an access to a tile is a whole vector, which forwards from a store to the next load. */
static Node *move_in_tile(Step *step, const Part *part) {
  Part whole = *part;
  whole.value = NULL;
  Node *guard = both(part->guard.whole, passes_in_lane(step, truth(true), part->first));
  Node *old = move_vector(step, &whole, guard, NULL);
  base_of(part->access->address)->object->is_overrun = true;
  if (!part->value) return choose(part->mask, old, constant(part->type, 0));
  whole.value = choose(part->mask, part->value, old);
  return move_vector(step, &whole, guard, NULL);
}

/* How many lanes of the part are live, if they are its first and make a shorter vector; else zero. */
static int lanes_in_short_vector(const Step *step, const Part *part) {
  Node *live = step->limit ? plus(subtract(step->limit, step->first), -part->first) : NULL;
  if (!live || !is_constant(live) || !is_true(part->guard.per_lane) || part->is_reversed) return 0;
  return is_power_of_two(live->value) && live->value < part->type.lanes && live->value * part->type.bits >= 128
             ? (int)live->value
             : 0;
}

static Node *move_short_vector(Step *step, Part part, int lanes) {
  Type whole = part.type;
  part.type = with_lanes(whole, lanes);
  if (part.value) part.value = extract(part.value, 0, lanes);
  Node *loaded = move_vector(step, &part, part.guard.whole, NULL);
  while (loaded && loaded->type.lanes < whole.lanes)
    loaded =
        make(OP_BUILD, with_lanes(whole, 2 * loaded->type.lanes), 2, (Node *[]){loaded, constant(loaded->type, 0)});
  return loaded;
}

static Node *move_part(Step *step, const Part *part) {
  Node *tile = tile_of(part->access->address);
  if (lanes_in_short_vector(step, part)) return move_short_vector(step, *part, lanes_in_short_vector(step, part));
  if (part->mask && is_true(part->guard.per_lane) && !part->is_reversed && tile && tile->object->bytes &&
      target.may_read_gaps)
    return move_in_tile(step, part);
  if (!part->mask || target.has_masked_access(part->type))
    return move_vector(step, part, part->guard.whole, part->mask);
  bool is_short_tail =
      step->limit && part->type.lanes == step->lanes && step->facts == truth(true) && is_true(part->guard.per_lane);
  Node *is_whole = is_short_tail ? truth(false) : negation(unary(OP_ANY, negation(part->mask)));
  Node *whole = is_short_tail ? NULL : move_vector(step, part, both(part->guard.whole, is_whole), NULL);
  Node *partial = move_lanes(step, part, both(part->guard.whole, negation(is_whole)));
  return whole ? choose(is_whole, whole, partial) : partial;
}

void store_vectors(Step *step, const Statement *store, Node *guard, Node *address, Lanes value) {
  int bytes = type_bytes(part_type(value));
  Node *streams = step->streamed && map_get(step->streamed, store) ? step->streams : truth(false);
  for (int is_streaming = !is_false(streams); is_streaming >= 0; is_streaming--)
    for (int at = 0; at < value.count; at++)
      emit_store(step->out, store->site, both(guard, is_streaming ? streams : negation(streams)),
                 displace(address, index_constant(at * bytes)), value.items[at])
          ->is_streaming = is_streaming;
}

/* Makes the access under a further test, as whole vectors or lane by lane. Returns what a load read. */
static Lanes move_all(Step *step, const Statement *access, Node *test, Pattern pattern) {
  Part part = {access, guard_of(step, access), register_type(access_type(access), step->lanes),
               .is_reversed = pattern == REVERSED};
  bool is_vector_access = pattern == CONTIGUOUS || pattern == REVERSED;
  Lanes value = access->value ? vector_of(step, access->value) : (Lanes){0}, mask = {0}, loaded = {0};
  part.guard.whole = both(part.guard.whole, test);
  if (pattern == GATHERED && access->kind == LOAD) return gather(step, access, part.guard);
  if (is_vector_access && !is_full(step, part.guard)) mask = live_mask(step, part.guard.per_lane, part.type.bits);
  if (pattern == CONTIGUOUS && value.count && !mask.count) {
    store_vectors(step, access, part.guard.whole, first_address(step, access), value);
    return loaded;
  }
  for (int at = 0; part.first < step->lanes; at++, part.first += part.type.lanes) {
    part.value = value.count ? value.items[at] : NULL;
    part.mask = mask.count ? mask.items[at] : NULL;
    Node *result = is_vector_access ? move_part(step, &part) : move_lanes(step, &part, part.guard.whole);
    if (result) PUSH(loaded, result);
  }
  return loaded;
}

void set_loaded(Step *step, const Statement *load, Lanes value) {
  set_value(step, load->result, value);
  map_put(&step->zeroed, load->result, load->guard);
}

static void load_once(Step *step, const Statement *load) {
  Node *guard = any_passes(step, guard_of(step, load)), *address = uniform_value(step, load->address);
  replace(&step->uniform, load->result, emit_load(step->out, load->site, guard, load->result->type, address)->result);
}

/* A conversion to a wider type is cheapest from pieces that were loaded one by one. Those that nothing takes go. */
static void load_pieces(Step *step, const Statement *load) {
  Type whole = register_type(access_type(load), step->lanes);
  for (int doublings = 1; doublings <= 2 && whole.bits << doublings <= 64; doublings++) {
    Part part = {
        load, .type = with_lanes(whole, register_type(with_bits(whole, whole.bits << doublings), step->lanes).lanes)};
    Lanes pieces = {0};
    if (part.type.lanes == whole.lanes || type_bytes(part.type) < 16) continue;
    for (; part.first < step->lanes; part.first += part.type.lanes)
      PUSH(pieces, move_vector(step, &part, guard_of(step, load).whole, NULL));
    remember(&step->pieces[doublings - 1], load->result, pieces);
  }
}

void widen_access(Step *step, const Statement *access) {
  if (access->kind == LOAD && !is_varying(step, access->result)) {
    load_once(step, access);
    return;
  }
  Node *packed = packed_address(step->plan, access);
  if (packed) {
    store_packed(step, access, packed);
    return;
  }
  Walk walk = plan_walk(step->plan, access);
  Node *is_unit = truth(false);
  if (walk.pattern == RUNTIME_STRIDED)
    is_unit = equal(uniform_value(step, walk.stride), index_constant(access_bytes(access)));
  Lanes unit = is_false(is_unit) ? (Lanes){0} : move_all(step, access, is_unit, CONTIGUOUS);
  Lanes loaded = move_all(step, access, negation(is_unit), walk.pattern);
  for (int at = 0; at < unit.count; at++) loaded.items[at] = choose(is_unit, unit.items[at], loaded.items[at]);
  if (access->kind != LOAD) return;
  set_loaded(step, access, loaded);
  if (walk.pattern == GATHERED || walk.pattern == REVERSED || !is_full(step, guard_of(step, access))) return;
  map_put(&step->unchanged, access->result, access);
  if (walk.pattern == CONTIGUOUS) load_pieces(step, access);
}

/* One for each cache line that the step covers, or for each lane if they are scattered. */
void widen_prefetch(Step *step, const Statement *prefetch) {
  if (!prefetch->value) return; /* It was meant for a loop around the lanes. */
  Linear line = {prefetch->value};
  bool is_dense = !is_value(line.slope, 0) || (!is_varying(step, base_of(prefetch->address)) &&
                                               as_linear(form_of(offset_of(prefetch->address)),
                                                         step->plan->loop->counter, step->plan->varying, &line) &&
                                               is_constant(line.slope) && is_between(line.slope, 0, CACHE_LINE));
  int count = is_dense ? (int)(line.slope->value * step->lanes - 1) / CACHE_LINE + 1 : step->lanes;
  for (int at = 0; at < count; at++) {
    Node *address = displace(value_in_lane(step, prefetch->address, is_dense ? 0 : at),
                             index_constant(is_dense ? at * CACHE_LINE : 0));
    emit_copy(step->out, &(Statement){PREFETCH, .guard = guard_of(step, prefetch).whole, .address = address,
                                      .is_streaming = prefetch->is_streaming});
  }
}
