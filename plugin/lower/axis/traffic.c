/* About how many bytes a lane loop moves over all the loops around it. */
#include "analysis/pointer.h"
#include "lower/lowering.h"

static Node *bytes_moved_by(const Statement *access, const Loop *lanes, Node *longest,
                            const Surroundings *surroundings) {
  Walk walk = walk_of(access, lanes->counter, varying_in(lanes));
  if (walk.pattern == UNIFORM || tile_of(access->address)) return index_constant(0);
  bool is_record = walk.pattern == STRIDED && is_between(walk.stride, 1, 64);
  Node *bytes = times(longest, is_record ? walk.stride->value : access_bytes(access));
  FOR_EACH(loop, surroundings->loops)
    if (loop->end && depends(scope_of_variable(loop->counter), access->address)) bytes = multiply(bytes, loop->end);
  return bytes;
}

Node *moves_more_than(int64_t bytes, const Loop *lanes, Node *longest, const Surroundings *surroundings) {
  Map bases = {0};
  Node *total = index_constant(0);
  FOR_EACH(access, all_accesses(lanes->body)) {
    if (map_get(&bases, base_of(access->address))) continue;
    map_put(&bases, base_of(access->address), access);
    total = add(total, bytes_moved_by(access, lanes, longest, surroundings));
  }
  Interval bounds;
  if (!find_bounds(box_of_surroundings(surroundings, surroundings->loops.count, NULL), form_of(total), &bounds))
    return truth(false);
  return bounds.high->newest < surroundings->first_id ? less(index_constant(bytes), bounds.high) : truth(false);
}
