/* Groups whose lanes lie far apart. One load in each lane serves several neighbouring members. */
#include "lower/vector/records.h"

enum { ROW_BYTES = 16 };

/* 16 bytes from each lane, as the rows of blocks that are transposed. */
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

/* One integer from each lane, as its record. */
static void load_words(Step *step, Statement **members, int count) {
  Type element = access_type(members[0]),
       word = register_type(scalar_type(KIND_UNSIGNED, count * element.bits), step->lanes);
  Statement *whole = emit_copy(&(Block){0}, members[0]);
  whole->site = NULL;
  Records *records = NEW(Records);
  *records = (Records){step->lanes, count};
  for (int first = 0; first < step->lanes; first += word.lanes)
    PUSH(records->memory, bitcast(with_lanes(element, count * word.lanes),
                                  gather_part(step, whole, guard_of(step, members[0]), first, word)));
  for (int slot = 0; slot < count; slot++) set_loaded_field(step, members[slot], records, slot);
}

/* How many members from `first` on one load can serve: a power of two. */
static int row_length(Step *step, const Group *group, int first) {
  Statement **members = group->members.items + first;
  int count = 1, most = ROW_BYTES / access_bytes(members[0]);
  if (members[0]->kind != LOAD || !loads_lane_by_lane(step, members[0])) return 1;
  while (count < most && first + count < group->members.count && have_one_guard(step, members[0], members[count]) &&
         slot_of(group, members[count]) == slot_of(group, members[0]) + count)
    count++;
  return 1 << (31 - __builtin_clz(count));
}

void widen_group(Step *step, const Group *group) {
  const Statement *leader = group->members.items[0];
  Walk walk = plan_walk(step->plan, leader);
  if (is_interleaved(leader, walk) && widen_interleaved(step, group, walk)) return;
  for (int at = 0, count; at < group->members.count; at += count) {
    count = row_length(step, group, at);
    if (count == 1)
      widen_access(step, group->members.items[at]);
    else
      (count * access_bytes(leader) == ROW_BYTES ? load_transposed : load_words)(step, group->members.items + at,
                                                                                 count);
  }
}
