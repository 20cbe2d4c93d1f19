/* Tiles that pass between lane loops: forwarding and fusion. */
#include "kernel.h"

enum { BLOCK = 256 };

/* Two loops over one block. The first fills a tile, and the second has loaded its lane of it. */
typedef struct {
  Region *region;
  Array tile;
  Lanes first, second;
  Statement *read;
} Pair;

static Pair new_pair(Type type) {
  Pair pair = {NEW(Region), local_array(type, BLOCK)};
  pair.first = add_lanes(pair.region, index_constant(BLOCK));
  pair.second = add_lanes(pair.region, index_constant(BLOCK));
  pair.read = load(pair.second, pair.tile, pair.second.lane);
  return pair;
}

static void fill(Pair pair, Node *value) { store(pair.first, pair.tile, pair.first.lane, value); }
static bool keeps_tile(Pair pair) { return fast_accesses(pair.region->body, pair.tile).count > 0; }

static bool is_fused(Pair pair) {
  return pair.first.statement->site->fused_into || pair.second.statement->site->fused_into;
}

TEST(tile_of_offsets_is_replaced_by_its_formula) {
  Pair pair = new_pair(I32);
  fill(pair, exact_binary(OP_ADD, argument(I32), convert(I32, pair.first.lane)));
  Statement *access = store(pair.second, pointer_to(F32), pair.read->result, constant(F32, 0));
  CU_ASSERT_FATAL(optimise(pair.region));
  CU_ASSERT(!keeps_tile(pair));
  ASSERT_SAYS(remark_on(pair.first.statement), "removed");
  ASSERT_SAYS(remark_on(pair.read), "formula");
  ASSERT_SAYS(remark_on(access), "contiguous");
}

TEST(tile_of_masks_becomes_a_range) {
  Pair pair = new_pair(U8);
  fill(pair, convert(U8, less(pair.first.lane, int_argument())));
  Node *mask = negation(equal(pair.read->result, constant(U8, 0)));
  Statement *access = store_if(pair.second, mask, pointer_to(F32), pair.second.lane, constant(F32, 0));
  CU_ASSERT_FATAL(optimise(pair.region));
  CU_ASSERT(!keeps_tile(pair));
  ASSERT_SAYS(remark_on(access), "mask: range");
}

TEST(tile_that_outlives_the_region_is_still_stored) {
  Pair pair = new_pair(I64);
  pair.tile.base->object->is_local = false;
  fill(pair, pair.first.lane);
  store(pair.second, pointer_to(I64), pair.second.lane, pair.read->result);
  CU_ASSERT_FATAL(optimise(pair.region));
  CU_ASSERT(keeps_tile(pair));
}

TEST(tile_that_a_scatter_changes_loses_its_formula) {
  Pair pair = new_pair(I64);
  fill(pair, pair.first.lane);
  store(pair.first, pair.tile, lane_value(pair.first, U8), index_constant(0));
  Statement *access = store(pair.second, restrict_pointer_to(F32), pair.read->result, constant(F32, 0));
  CU_ASSERT_FATAL(optimise(pair.region));
  CU_ASSERT(keeps_tile(pair));
  ASSERT_SAYS(remark_on(access), "scatter");
}

static bool has_fallback(const Region *region) {
  FOR_EACH(statement, region->body)
    if (statement->loop && statement->loop->is_fallback) return true;
  return false;
}

TEST(fusion_keeps_a_loaded_tile_in_registers) {
  for (int may_overlap = 0; may_overlap < 2; may_overlap++) {
    Pair pair = new_pair(F32);
    fill(pair, lane_value(pair.first, F32));
    store(pair.second, (may_overlap ? pointer_to : restrict_pointer_to)(F32), pair.second.lane, pair.read->result);
    CU_ASSERT_FATAL(optimise(pair.region));
    CU_ASSERT(is_fused(pair) && !keeps_tile(pair));
    CU_ASSERT(has_fallback(pair.region) == may_overlap);
    ASSERT_SAYS(remark_on(pair.first.statement), "fused");
  }
}

TEST(fusion_is_refused_if_a_lane_reads_another_lane_of_the_tile) {
  Pair pair = new_pair(F32);
  fill(pair, lane_value(pair.first, F32));
  Node *mirrored = load(pair.second, pair.tile, subtract(index_constant(BLOCK - 1), pair.second.lane))->result;
  store(pair.second, restrict_pointer_to(F32), pair.second.lane, add(pair.read->result, mirrored));
  CU_ASSERT_FATAL(optimise(pair.region));
  CU_ASSERT(!is_fused(pair) && keeps_tile(pair));
}

TEST(fusion_is_refused_if_the_second_loop_needs_a_total_of_the_first) {
  Pair pair = new_pair(I32);
  Node *value = lane_value(pair.first, I32);
  fill(pair, value);
  Carried *total = accumulator(pair.first, I32);
  total->next = add(total->inside, value);
  store(pair.second, restrict_pointer_to(I32), pair.second.lane, subtract(pair.read->result, total->result));
  CU_ASSERT_FATAL(optimise(pair.region));
  CU_ASSERT(!is_fused(pair));
}

TEST(fusion_is_refused_if_a_store_would_overtake_the_load_of_its_element) {
  Pair pair = new_pair(F32);
  Array x = pointer_to(F32);
  fill(pair, load(pair.first, x, pair.first.lane)->result);
  store(pair.second, x, plus(pair.second.lane, 1), pair.read->result);
  CU_ASSERT_FATAL(optimise(pair.region));
  CU_ASSERT(!is_fused(pair) && keeps_tile(pair));
}
