/* The loads and stores of records. */
#include "lower/vector/records.h"

#include <stdlib.h>

#include "ir/logic.h"
#include "ir/target.h"

typedef struct {
  Step *step;
  const Group *group;
  Records records;
  const Statement *slots[MAX_INTERLEAVE]; /* null for a gap */
  int used;                               /* slots up to the last member */
  Type element;
  Node *guard;
  bool has_one_guard, skips_gaps, is_masked;
} Transfer;

int slot_of(const Group *group, const Statement *member) {
  return (int)(distance(group->members.items[0]->address, member->address)->value / access_bytes(member));
}

bool have_one_guard(Step *step, const Statement *first, const Statement *second) {
  Guard a = guard_of(step, first), b = guard_of(step, second);
  return a.whole == b.whole && a.per_lane == b.per_lane;
}

void set_loaded_field(Step *step, const Statement *load, const Records *records, int slot) {
  Field *field = NEW(Field);
  *field = (Field){records, slot};
  map_put(&step->fields, load->result, field);
  set_loaded(step, load, lanes_from(arranged(&(Records){step->lanes, 1}, field), 0, step->lanes));
}

/* From the first element in use to the last. */
static int extent_of(const Transfer *transfer) {
  return (transfer->records.lanes - 1) * transfer->records.stride + transfer->used;
}

static Node *elements_before(Node *count, Type type, int first) {
  Type number = with_kind(element_type(type), KIND_SIGNED);
  if (type.bits > 8) return less(series(number, type.lanes, first).items[0], splat(convert(number, count), type.lanes));
  count = minimum(maximum(plus(count, -first), index_constant(0)), index_constant(type.lanes));
  return first_lanes(count, type.bits, type.lanes).items[0];
}

/* The elements of the records of a span of lanes, up to the last one in use. */
static Node *span_mask(const Transfer *transfer, Span span, Type type, int first) {
  const Records *records = &transfer->records;
  Node *all = index_constant(records->lanes),
       *low = span.low ? lanes_before(transfer->step, span.low) : index_constant(0),
       *high = span.high ? lanes_before(transfer->step, span.high) : all;
  Node *from = times(records->is_reversed ? subtract(all, high) : low, records->stride);
  Node *to = times(records->is_reversed ? subtract(all, low) : high, records->stride);
  Node *mask = elements_before(plus(to, transfer->used - records->stride), type, first);
  return is_value(from, 0) ? mask : both(mask, negation(elements_before(from, type, first)));
}

static Node *slot_mask(const Transfer *transfer, Type type, int first) {
  Type flag = scalar_type(KIND_SIGNED, type.bits);
  Node *flags[MAX_REGISTER_LANES];
  for (int lane = 0; lane < type.lanes; lane++)
    flags[lane] = constant(flag, transfer->slots[(first + lane) % transfer->records.stride] ? -1 : 0);
  return integers_to_mask(make(OP_BUILD, with_lanes(flag, type.lanes), type.lanes, flags));
}

static Node *mask_by_members(const Transfer *transfer, Type type, int first) {
  Step *step = transfer->step;
  Field fields[MAX_INTERLEAVE];
  for (int slot = 0; slot < transfer->records.stride; slot++) {
    const Statement *member = transfer->slots[slot];
    Node *condition = member ? both(step->enclosing, member->guard) : truth(false);
    fields[slot] = plain_field(mask_to_integers(live_mask(step, condition, type.bits)));
  }
  return integers_to_mask(lanes_from(arranged(&transfer->records, fields), first, type.lanes).items[0]);
}

static bool has_span_mask(const Transfer *transfer, Span *span) {
  *span = live_span(transfer->step, guard_of(transfer->step, transfer->slots[0]).per_lane);
  return transfer->has_one_guard && is_true(span->rest);
}

static Node *memory_mask(const Transfer *transfer, Type type, int first) {
  Span span;
  if (!has_span_mask(transfer, &span)) return mask_by_members(transfer, type, first);
  Node *mask = span_mask(transfer, span, type, first);
  return transfer->skips_gaps ? both(mask, slot_mask(transfer, type, first)) : mask;
}

static Node *element_address(const Transfer *transfer, int element) {
  const Records *records = &transfer->records;
  if (records->is_reversed) element -= (records->lanes - 1) * records->stride;
  return displace(first_address(transfer->step, transfer->slots[0]),
                  index_constant(element * type_bytes(transfer->element)));
}

/* A field may fill only part of a register. Its records are still loaded in whole ones, if they come apart as fast. */
static Type loaded_type(const Transfer *transfer) {
  const Records *records = &transfer->records;
  int bits = transfer->element.bits, lanes = records->lanes;
  Span span;
  bool permutes_freely = target.has_mask_registers && (bits > 8 || target.has_byte_permutes) && target.may_read_gaps;
  bool are_words = is_power_of_two(records->stride) && transfer->used == records->stride &&
                   records->stride * bits <= transfer->step->plan->mask_bits;
  while ((permutes_freely || are_words) && has_span_mask(transfer, &span) && lanes < extent_of(transfer)) lanes *= 2;
  return register_type(transfer->element, lanes);
}

static void load_records(const Transfer *transfer) {
  Type type = loaded_type(transfer);
  int extent = extent_of(transfer), count = (extent + type.lanes - 1) / type.lanes;
  bool is_masked = transfer->is_masked || extent < type.lanes;
  Records *records = NEW(Records);
  *records = transfer->records;
  records->shortfall = is_masked ? 0 : count * type.lanes - extent;
  for (int at = 0; at < count; at++) {
    Node *address = element_address(transfer, at * type.lanes - (at == count - 1 ? records->shortfall : 0));
    Node *mask = is_masked ? memory_mask(transfer, type, at * type.lanes) : NULL;
    Statement *load = emit_load(transfer->step->out, transfer->slots[0]->site, transfer->guard, type, address);
    load->mask = mask;
    PUSH(records->memory, load->result);
  }
  FOR_EACH(member, transfer->group->members)
    set_loaded_field(transfer->step, member, records, slot_of(transfer->group, member));
}

static void store_records(const Transfer *transfer) {
  const Records *records = &transfer->records;
  const Statement *leader = transfer->slots[0];
  Node *values[MAX_INTERLEAVE];
  for (int slot = 0; slot < records->stride; slot++)
    values[slot] = slot && !transfer->slots[slot] ? values[slot - 1] : transfer->slots[slot]->value;
  Lanes memory = records_of(transfer->step, records, values), whole = {0};
  int total = records->lanes * records->stride;
  Type type = register_type(transfer->element, total & -total);
  if (part_type(memory).lanes < type.lanes) type = part_type(memory);
  for (int first = 0; first < total; first += type.lanes) {
    Node *value = lanes_from(memory, first, type.lanes).items[0];
    PUSH(whole, value);
    if (!transfer->is_masked) continue;
    Node *mask = memory_mask(transfer, type, first);
    emit_store(transfer->step->out, leader->site, transfer->guard, element_address(transfer, first), value)->mask =
        mask;
  }
  if (!transfer->is_masked) store_vectors(transfer->step, leader, transfer->guard, element_address(transfer, 0), whole);
}

bool widen_interleaved(Step *step, const Group *group, Walk walk) {
  const Statement *leader = group->members.items[0];
  Guard guard = guard_of(step, leader);
  Transfer transfer = {step,
                       group,
                       {step->lanes, (int)(llabs(walk.stride->value) / access_bytes(leader)), walk.stride->value < 0},
                       .element = element_type(register_type(access_type(leader), 1)),
                       .guard = guard.whole,
                       .has_one_guard = true};
  FOR_EACH(member, group->members) {
    transfer.used = slot_of(group, member) + 1;
    transfer.slots[transfer.used - 1] = member;
    transfer.has_one_guard &= have_one_guard(step, leader, member);
    transfer.guard = shared_conjuncts(transfer.guard, guard_of(step, member).whole);
  }
  for (int slot = 0; slot < transfer.records.stride; slot++)
    transfer.skips_gaps |= !transfer.slots[slot] && (leader->kind == STORE || !target.may_read_gaps);
  transfer.is_masked = !is_full(step, guard) || !transfer.has_one_guard || transfer.skips_gaps;
  if (transfer.is_masked && !target.has_masked_access(register_type(transfer.element, step->lanes))) return false;
  (leader->kind == LOAD ? load_records : store_records)(&transfer);
  return true;
}
