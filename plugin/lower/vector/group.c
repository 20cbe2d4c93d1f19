/* Groups: a short stride as whole vectors and shuffles, and a long one as short rows that are transposed. */
#include "ir/logic.h"
#include "ir/target.h"
#include "lower/vector/step.h"

/* One register's worth of lanes of an interleaved group. */
typedef struct {
  const Group *group;
  const Statement *slots[MAX_INTERLEAVE]; /* by element within the stride; null for a gap */
  int stride, used;                       /* in elements: of a record, and up to its last member */
  Type type;
  Node *guard;
  bool is_masked;
  int part;
} Records;

static int slot_of(const Group *group, const Statement *member) {
  return (int)(distance(group->members.items[0]->address, member->address)->value / access_bytes(member));
}

static bool is_power_of_two(int stride) { return !(stride & (stride - 1)); }

/* One round of a transposition between records and fields. A power-of-two stride takes fewer shuffles in such rounds
   than field by field, and they are the ones that every target does well. */
static Lanes shuffle_round(Lanes vectors, bool interleaves) {
  int lanes = part_type(vectors).lanes, half = vectors.count / 2, wanted[MAX_REGISTER_LANES];
  Lanes result = {0};
  for (int at = 0; at < vectors.count; at++) {
    for (int lane = 0; lane < lanes; lane++)
      wanted[lane] = interleaves ? at % 2 * lanes / 2 + lane / 2 + lane % 2 * lanes : 2 * lane + at / half;
    int first = interleaves ? at / 2 : at % half * 2;
    PUSH(result, permute(vectors.items[first], vectors.items[first + (interleaves ? half : 1)], wanted));
  }
  return result;
}

static Lanes shuffle_rounds(Lanes vectors, bool interleaves) {
  for (int round = 1; round < vectors.count; round *= 2) vectors = shuffle_round(vectors, interleaves);
  return vectors;
}

/* The `index`th vector in memory order of one register from each slot. */
static Node *interleave(const Records *records, Lanes by_slot, int index) {
  if (is_power_of_two(records->stride)) return shuffle_rounds(by_slot, true).items[index];
  int lanes = records->type.lanes, wanted[MAX_REGISTER_LANES];
  for (int lane = 0; lane < lanes; lane++) {
    int element = index * lanes + lane;
    wanted[lane] = element % records->stride * lanes + element / records->stride;
  }
  return pick(by_slot, wanted);
}

static Node *memory_mask(Step *step, const Records *records, int index) {
  Lanes by_slot = {0};
  for (int slot = 0; slot < records->stride; slot++) {
    const Statement *member = records->slots[slot];
    Node *condition = member ? both(step->enclosing, member->guard) : truth(false);
    PUSH(by_slot, mask_to_integers(live_mask(step, condition, records->type.bits)).items[records->part]);
  }
  return integers_to_mask(interleave(records, by_slot, index));
}

static Node *element_address(Step *step, const Records *records, int element) {
  int64_t first = (int64_t)records->part * records->type.lanes * records->stride;
  return displace(first_address(step, records->slots[0]), index_constant((first + element) * records->type.bits / 8));
}

/* Unmasked, the last vector is moved back so that it ends with the last member. */
static void load_records(Step *step, const Records *records, Lanes *by_slot) {
  int lanes = records->type.lanes, extent = (lanes - 1) * records->stride + records->used, wanted[MAX_REGISTER_LANES];
  int count = (extent + lanes - 1) / lanes, last_start = records->is_masked ? (count - 1) * lanes : extent - lanes;
  Lanes memory = {0};
  for (int index = 0; index < count; index++) {
    Node *address = element_address(step, records, index == count - 1 ? last_start : index * lanes);
    Node *mask = records->is_masked ? memory_mask(step, records, index) : NULL;
    Statement *load = emit_load(step->out, records->slots[0]->site, records->guard, records->type, address);
    load->mask = mask;
    PUSH(memory, load->result);
  }
  Lanes fields =
      records->used == records->stride && is_power_of_two(records->stride) ? shuffle_rounds(memory, false) : (Lanes){0};
  for (int slot = 0; slot < records->used; slot++) {
    for (int lane = 0; lane < lanes; lane++) {
      int element = lane * records->stride + slot;
      wanted[lane] = element < (count - 1) * lanes ? element : (count - 1) * lanes + element - last_start;
    }
    if (records->slots[slot]) PUSH(by_slot[slot], fields.count ? fields.items[slot] : pick(memory, wanted));
  }
}

/* Appends the vectors to `memory` if they need no mask, else stores them. */
static void store_records(Step *step, const Records *records, Lanes *memory) {
  Lanes by_slot = {0};
  for (int slot = 0; slot < records->stride; slot++)
    PUSH(by_slot, vector_of(step, records->slots[records->slots[slot] ? slot : 0]->value).items[records->part]);
  for (int index = 0; index < records->stride; index++) {
    Node *address = element_address(step, records, index * records->type.lanes),
         *value = interleave(records, by_slot, index);
    if (records->is_masked)
      emit_store(step->out, records->slots[0]->site, records->guard, address, value)->mask =
          memory_mask(step, records, index);
    else
      PUSH(*memory, value);
  }
}

static bool are_alike(Step *step, const Statement *first, const Statement *second) {
  Guard a = guard_of(step, first), b = guard_of(step, second);
  return a.whole == b.whole && a.per_lane == b.per_lane;
}

static bool widen_interleaved(Step *step, const Group *group, Walk walk) {
  const Statement *leader = group->members.items[0];
  Guard guard = guard_of(step, leader);
  Records records = {group, .stride = (int)(walk.stride->value / access_bytes(leader)), .guard = guard.whole,
                     .type = register_type(access_type(leader), step->lanes), .is_masked = !is_full(step, guard)};
  FOR_EACH(member, group->members) {
    records.used = slot_of(group, member) + 1;
    records.slots[records.used - 1] = member;
    records.is_masked |= !are_alike(step, leader, member);
    records.guard = shared_conjuncts(records.guard, guard_of(step, member).whole);
  }
  records.is_masked |= group->members.count < records.stride && (leader->kind == STORE || !target.may_read_gaps);
  if (records.is_masked && !target.has_masked_access(records.type)) return false;
  Lanes by_slot[MAX_INTERLEAVE] = {0}, memory = {0};
  for (; records.part * records.type.lanes < step->lanes; records.part++)
    leader->kind == LOAD ? load_records(step, &records, by_slot) : store_records(step, &records, &memory);
  if (memory.count) store_vectors(step, leader, records.guard, first_address(step, leader), memory);
  FOR_EACH(member, group->members)
    if (member->kind == LOAD) set_loaded(step, member, by_slot[slot_of(group, member)]);
  return true;
}

/* Loads 16 bytes from each lane's address, which serves as many members as they hold. */
static void load_transposed(Step *step, Statement **members, int count) {
  Guard guard = guard_of(step, members[0]);
  Type type = register_type(access_type(members[0]), step->lanes);
  Lanes by_member[MAX_REGISTER_LANES] = {0};
  for (int first = 0; first < step->lanes; first += type.lanes) {
    Nodes rows = {0};
    for (int row = 0; row < count; row++) {
      Lanes pieces = {0};
      for (int lane = first + row; lane < first + type.lanes; lane += count) {
        Node *address = safe_address(step, members[0], guard, lane);
        PUSH(pieces, emit_load(step->out, members[0]->site, guard.whole, with_lanes(type, count), address)->result);
      }
      PUSH(rows, regroup(pieces, type.lanes).items[0]);
    }
    transpose_blocks(rows);
    for (int row = 0; row < count; row++) PUSH(by_member[row], rows.items[row]);
  }
  for (int row = 0; row < count; row++) set_loaded(step, members[row], by_member[row]);
}

static bool fills_a_row(Step *step, const Group *group, int first, int count) {
  Statement **members = group->members.items;
  if (first + count > group->members.count ||
      slot_of(group, members[first + count - 1]) != slot_of(group, members[first]) + count - 1)
    return false;
  for (int at = first + 1; at < first + count; at++)
    if (!are_alike(step, members[first], members[at])) return false;
  return true;
}

void widen_group(Step *step, const Group *group) {
  const Statement *leader = group->members.items[0];
  Walk walk = plan_walk(step->plan, leader);
  if (is_interleaved(leader, walk) && widen_interleaved(step, group, walk)) return;
  int count = 16 / access_bytes(leader);
  for (int at = 0; at < group->members.count;) {
    if (leader->kind == LOAD && fills_a_row(step, group, at, count)) {
      load_transposed(step, group->members.items + at, count);
      at += count;
    } else {
      widen_access(step, group->members.items[at++]);
    }
  }
}
