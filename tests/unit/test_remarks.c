/* What optimise_region makes of whole loops, at each vector width. */
#include "kernel.h"

static void at_each_width(void (*test)(void)) {
  for (int bytes = 16; bytes <= 64; bytes *= 2) {
    set_target(bytes);
    test();
  }
}

#define TEST_AT_EACH_WIDTH(name)             \
  static void name##_once(void);             \
  TEST(name) { at_each_width(name##_once); } \
  static void name##_once(void)

/* In bytes; zero if the fast path has no access to the array. */
static int widest_access(const Region *region, Array array) {
  int widest = 0;
  FOR_EACH(access, fast_accesses(region->body, array))
    if (type_bytes(access_type(access)) > widest) widest = type_bytes(access_type(access));
  return widest;
}

TEST_AT_EACH_WIDTH(masked_block_fills_whole_registers_of_every_type) {
  const Type types[] = {U8, I16, F32, F64};
  for (int at = 0; at < COUNT(types); at++) {
    Lanes lanes = lone_lanes(index_constant(1024));
    Array x = pointer_to(types[at]), y = restrict_pointer_to(types[at]);
    Node *index = add(times(int_argument(), 1024), lanes.lane), *mask = less(index, int_argument());
    Statement *read = load_if(lanes, mask, x, index);
    Statement *write = store_if(lanes, mask, y, index, add(read->result, argument(types[at])));
    CU_ASSERT_FATAL(optimise(lanes.region));
    CU_ASSERT(widest_access(lanes.region, x) == target.vector_bytes &&
              widest_access(lanes.region, y) == target.vector_bytes);
    ASSERT_SAYS(remark_on(lanes.statement), "vectorised");
    ASSERT_SAYS(remark_on(read), "contiguous, mask: range");
    ASSERT_SAYS(remark_on(write), "contiguous, mask: range");
  }
}

TEST_AT_EACH_WIDTH(remark_counts_one_register_of_lanes_when_size_matters) {
  target.favours_size = true;
  Lanes lanes = lone_lanes(int_argument());
  store(lanes, pointer_to(F32), lanes.lane, lane_value(lanes, F32));
  CU_ASSERT_FATAL(optimise(lanes.region));
  ASSERT_SAYS(remark_on(lanes.statement),
              arena_format("vectorised, %d lanes, overlap tested at run time", target.vector_bytes / 4));
}

static Node *uniform(Lanes lanes) { return (void)lanes, int_argument(); }
static Node *reversed(Lanes lanes) { return subtract(int_argument(), lanes.lane); }
static Node *every_third(Lanes lanes) { return times(lanes.lane, 3); }
static Node *strided(Lanes lanes) { return multiply(lanes.lane, int_argument()); }
static Node *loaded(Lanes lanes) { return lane_value(lanes, I32); }
static Node *ring(Lanes lanes) { return binary(OP_REMAINDER, add(int_argument(), lanes.lane), int_argument()); }

TEST_AT_EACH_WIDTH(remark_names_the_pattern_of_a_load) {
  const struct {
    Node *(*index)(Lanes);
    const char *words;
  } cases[] = {{uniform, "uniform"},         {reversed, "reversed"}, {every_third, "stride 3"},
               {strided, "run-time stride"}, {loaded, "gather"},     {ring, "wrapped"}};
  for (int at = 0; at < COUNT(cases); at++) {
    Lanes lanes = lone_lanes(int_argument());
    Statement *read = load(lanes, pointer_to(F32), cases[at].index(lanes));
    store(lanes, restrict_pointer_to(F32), lanes.lane, read->result);
    CU_ASSERT(optimise(lanes.region));
    ASSERT_SAYS(remark_on(read), cases[at].words);
  }
}

TEST_AT_EACH_WIDTH(masked_vectors_are_used_only_where_the_target_has_them) {
  Lanes lanes = lone_lanes(int_argument());
  Array y = restrict_pointer_to(F32);
  Node *value = lane_value(lanes, F32);
  Statement *write = store_if(lanes, less(value, argument(F32)), y, lanes.lane, value);
  CU_ASSERT_FATAL(optimise(lanes.region));
  ASSERT_SAYS(remark_on(write), "mask: per lane");
  bool has_mask = false;
  FOR_EACH(access, fast_accesses(lanes.region->body, y)) {
    CU_ASSERT(access->mask || !is_true(access->guard));
    has_mask |= access->mask != NULL;
  }
  CU_ASSERT(has_mask == (target.vector_bytes > 16));
}

TEST_AT_EACH_WIDTH(remark_names_a_reduction_or_a_scan) {
  for (int is_stored = 0; is_stored < 2; is_stored++) {
    Lanes lanes = lone_lanes(int_argument());
    Carried *total = accumulator(lanes, F32);
    total->next = add(total->inside, unary(OP_TERM, lane_value(lanes, F32)));
    if (is_stored) store(lanes, pointer_to(F32), lanes.lane, total->next);
    CU_ASSERT(optimise(lanes.region));
    ASSERT_SAYS(remark_on(lanes.statement), is_stored ? "scan" : "reduction");
  }
}

TEST_AT_EACH_WIDTH(nest_is_vectorised_along_its_contiguous_axis) {
  for (int is_by_columns = 0; is_by_columns < 2; is_by_columns++) {
    Lanes outer = lone_lanes(index_constant(64)), inner = add_inner_lanes(outer, index_constant(64));
    Array x = pointer_to(F32), y = restrict_pointer_to(F32);
    Node *index = add(times(is_by_columns ? inner.lane : outer.lane, 100), is_by_columns ? outer.lane : inner.lane);
    Statement *write = store(inner, y, index, load(inner, x, index)->result);
    CU_ASSERT_FATAL(optimise(outer.region));
    CU_ASSERT(widest_access(outer.region, y) == target.vector_bytes);
    ASSERT_SAYS(remark_on(write), "contiguous");
  }
}

static void assert_declined(Lanes lanes, const char *words) {
  CU_ASSERT(lanes.statement->site->is_declined);
  ASSERT_SAYS(remark_on(lanes.statement), words);
  ASSERT_SAYS(remark_on(lanes.statement), "; ");
}

TEST_AT_EACH_WIDTH(remark_on_a_declined_loop_gives_the_obstacle_and_a_remedy) {
  Region region = {0};
  Lanes ordered = add_lanes(&region, int_argument());
  Carried *total = accumulator(ordered, F32);
  total->next = add(total->inside, lane_value(ordered, F32));

  Lanes search = add_lanes(&region, int_argument());
  store(search, pointer_to(I64), search.lane, search.lane);
  search.loop->again = less(lane_value(search, I32), argument(I32));

  Lanes shift = add_lanes(&region, int_argument());
  Array x = pointer_to(F32);
  store(shift, x, plus(shift.lane, 1), unary(OP_NEGATE, load(shift, x, shift.lane)->result));

  CU_ASSERT(!optimise(&region));
  assert_declined(ordered, "must keep its order");
  assert_declined(search, "may stop early");
  assert_declined(shift, "overlaps a nearby lane's store");
}

TEST(declined_loop_does_not_hold_back_its_neighbour) {
  Lanes serial = lone_lanes(int_argument()), plain = add_lanes(serial.region, int_argument());
  Carried *hash = accumulator(serial, U32);
  hash->next = add(times(hash->inside, 31), lane_value(serial, U32));
  store(plain, pointer_to(U32), plain.lane, hash->result);
  CU_ASSERT(optimise(serial.region));
  assert_declined(serial, "the lane before it");
  ASSERT_SAYS(remark_on(plain.statement), "vectorised");
}
