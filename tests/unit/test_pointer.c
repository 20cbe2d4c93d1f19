/* How accesses move, and what they may overlap. */
#include "analysis/pointer.h"
#include "kernel.h"

static Walk walk_at(Lanes lanes, Array array, Node *index) {
  const Statement *access = load(lanes, array, index);
  return walk_of(access, lanes.lane, varying_in(lanes.loop));
}

TEST(walk_has_the_pattern_stride_and_origin_of_a_line) {
  Lanes lanes = lone_lanes(int_argument());
  Array x = pointer_to(F32);
  Node *start = int_argument();
  const struct {
    Node *step;
    Pattern pattern;
  } cases[] = {{index_constant(0), UNIFORM}, {index_constant(1), CONTIGUOUS}, {index_constant(-1), REVERSED},
               {index_constant(3), STRIDED}, {index_constant(-2), STRIDED},   {int_argument(), RUNTIME_STRIDED}};
  for (int at = 0; at < COUNT(cases); at++) {
    Walk walk = walk_at(lanes, x, add(start, multiply(lanes.lane, cases[at].step)));
    CU_ASSERT(walk.pattern == cases[at].pattern);
    CU_ASSERT(walk.stride == times(cases[at].step, 4));
    CU_ASSERT(walk.origin == displace(x.base, times(start, 4)));
  }
}

TEST(walk_is_a_gather_unless_the_address_is_a_line) {
  Lanes lanes = lone_lanes(int_argument());
  Array x = pointer_to(F32);
  CU_ASSERT(walk_at(lanes, x, lane_value(lanes, I32)).pattern == GATHERED);
  CU_ASSERT(walk_at(lanes, x, multiply(lanes.lane, lanes.lane)).pattern == GATHERED);
  CU_ASSERT(walk_at(lanes, (Array){lane_value(lanes, ADDRESS_TYPE), F32}, lanes.lane).pattern == GATHERED);
}

TEST(walk_is_contiguous_only_if_a_narrow_index_cannot_wrap) {
  Lanes lanes = lone_lanes(index_constant(64));
  Array x = pointer_to(F32);
  CU_ASSERT(walk_at(lanes, x, exact_binary(OP_ADD, argument(I32), convert(I32, lanes.lane))).pattern == CONTIGUOUS);
  CU_ASSERT(walk_at(lanes, x, add(argument(U32), convert(U32, lanes.lane))).pattern == GATHERED);
}

TEST(walk_along_a_row_that_one_load_picks_is_contiguous) {
  Lanes lanes = lone_lanes(index_constant(64));
  Node *row = to_index(load(lanes, pointer_to(I32), int_argument())->result);
  CU_ASSERT(walk_at(lanes, pointer_to(F32), add(times(row, 64), lanes.lane)).pattern == CONTIGUOUS);
}

TEST(tile_is_a_local_array_whose_address_does_not_escape) {
  Lanes lanes = lone_lanes(index_constant(8));
  Array kept = local_array(I64, 8), stored = local_array(I64, 8), returned = local_array(I64, 8);
  Statement *to_kept = store(lanes, kept, lanes.lane, lanes.lane),
            *to_stored = store(lanes, stored, lanes.lane, lanes.lane);
  store(lanes, returned, lanes.lane, lanes.lane);
  store(lanes, pointer_to(ADDRESS_TYPE), lanes.lane, stored.base);
  PUSH(lanes.region->outputs, returned.base);
  Statement *anywhere = load(lanes, (Array){lane_value(lanes, ADDRESS_TYPE), I64}, lanes.lane);
  find_tiles(lanes.region);
  CU_ASSERT(tile_of(kept.base) && !tile_of(stored.base) && !tile_of(returned.base));
  CU_ASSERT(!may_alias(to_kept, anywhere) && may_alias(to_stored, anywhere));
}

TEST(conflict_needs_a_store_and_pointers_that_may_alias) {
  Lanes lanes = lone_lanes(int_argument());
  Statement *first = load(lanes, pointer_to(I32), lanes.lane), *second = load(lanes, pointer_to(I32), lanes.lane);
  CU_ASSERT(may_alias(first, second) && !may_conflict(first, second));
  CU_ASSERT(may_conflict(first, store(lanes, pointer_to(I32), lanes.lane, second->result)));
  CU_ASSERT(!may_conflict(first, store(lanes, restrict_pointer_to(I32), lanes.lane, second->result)));
}
