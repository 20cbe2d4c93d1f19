/* Groups whose lanes lie far apart. One access in each lane serves several neighbouring members. */
#include "lower/vector/records.h"

enum { ROW_BYTES = 16 };

/* 16 bytes from each lane, as the rows of blocks that are transposed. */
static void load_transposed(Step *step, Statement **members, int count, Guard guard) {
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

/* The reverse. The lanes are stored in their order. */
static void store_transposed(Step *step, Statement **members, int count, Guard guard) {
  Type type = register_type(access_type(members[0]), step->lanes);
  for (int first = 0; first < step->lanes; first += type.lanes) {
    Nodes rows = {0};
    for (int row = 0; row < count; row++) PUSH(rows, vector_of(step, members[row]->value).items[first / type.lanes]);
    transpose_blocks(rows);
    for (int lane = 0; lane < type.lanes; lane++)
      emit_store(step->out, members[0]->site, guard.whole, safe_address(step, members[0], guard, first + lane),
                 extract(rows.items[lane % count], lane - lane % count, count));
  }
}

/* One integer from each lane, as its record. */
static void load_words(Step *step, Statement **members, int count, Guard guard) {
  Type element = access_type(members[0]),
       word = register_type(scalar_type(KIND_UNSIGNED, count * element.bits), step->lanes);
  Statement *whole = emit_copy(&(Block){0}, members[0]);
  whole->site = NULL;
  Records *records = NEW(Records);
  *records = (Records){step->lanes, count};
  for (int first = 0; first < step->lanes; first += word.lanes)
    PUSH(records->memory,
         bitcast(with_lanes(element, count * word.lanes), gather_part(step, whole, guard, first, word)));
  for (int slot = 0; slot < count; slot++) set_loaded_field(step, members[slot], records, slot);
}

static void load_row(Step *step, Statement **members, int count, Guard guard) {
  (count * access_bytes(members[0]) == ROW_BYTES ? load_transposed : load_words)(step, members, count, guard);
}

/* Neighbours under masks of their own, as in sampling an image, are nearly always all on. */
static void load_row_if_all_on(Step *step, Statement **members, int count) {
  Node *all = step->enclosing;
  for (int at = 0; at < count; at++) all = both(all, members[at]->guard);
  Guard together = split_guard(step, all);
  Node *has_gap = any_passes(step, (Guard){truth(true), negation(together.per_lane)});
  Node *is_whole = as_one_test(both(together.whole, is_true(together.per_lane) ? truth(true) : negation(has_gap)));
  load_row(step, members, count, (Guard){is_whole, truth(true)});
  for (int at = 0; at < count; at++) {
    Guard own = guard_of(step, members[at]);
    own.whole = both(negation(is_whole), any_passes(step, own));
    Lanes whole = vector_of(step, members[at]->result), apart = gather(step, members[at], own), value = {0};
    for (int part = 0; part < apart.count; part++) PUSH(value, choose(is_whole, whole.items[part], apart.items[part]));
    map_put(&step->fields, members[at]->result, NULL);
    set_loaded(step, members[at], value);
  }
}

/* How many members from `first` on one access can serve: a power of two. */
static int row_length(Step *step, const Group *group, int first, bool needs_one_guard) {
  Statement **members = group->members.items + first;
  int count = 1, most = ROW_BYTES / access_bytes(members[0]);
  while (count < most && first + count < group->members.count &&
         (!needs_one_guard || have_one_guard(step, members[0], members[count])) &&
         slot_of(group, members[count]) == slot_of(group, members[0]) + count)
    count++;
  return 1 << (31 - __builtin_clz(count));
}

/* Returns how many members it has made. */
static int widen_row(Step *step, const Group *group, int first) {
  Statement **members = group->members.items + first;
  int alike = row_length(step, group, first, true), adjacent = row_length(step, group, first, false);
  if (members[0]->kind == STORE) {
    bool fills_row = alike * access_bytes(members[0]) == ROW_BYTES;
    fills_row ? store_transposed(step, members, alike, guard_of(step, members[0])) : widen_access(step, members[0]);
    return fills_row ? alike : 1;
  }
  if (alike > 1 && loads_lane_by_lane(step, members[0])) {
    load_row(step, members, alike, guard_of(step, members[0]));
    return alike;
  }
  if (alike == 1 && adjacent > 1 && !step->limit && plan_walk(step->plan, members[0]).pattern == GATHERED &&
      !is_table_lookup(step->plan, members[0], &(Indexing){0})) {
    load_row_if_all_on(step, members, adjacent);
    return adjacent;
  }
  widen_access(step, members[0]);
  return 1;
}

void widen_group(Step *step, const Group *group) {
  const Statement *leader = group->members.items[0];
  Walk walk = plan_walk(step->plan, leader);
  if (is_interleaved(leader, walk) && widen_interleaved(step, group, walk)) return;
  for (int at = 0; at < group->members.count;) at += widen_row(step, group, at);
}
