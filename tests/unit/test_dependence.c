/* Whether lanes may run together. */
#include <limits.h>

#include "analysis/dependence.h"
#include "evaluate.h"
#include "ir/attempt.h"
#include "kernel.h"

enum { LANES = 8 };

typedef struct {
  Lanes lanes;
  Independence independence;
  const char *refusal;
} Verdict;

static void check(void *argument) {
  Verdict *verdict = argument;
  verdict->independence =
      check_dependences(verdict->lanes.statement, varying_in(verdict->lanes.loop), &(Map){0}, LANES);
}

static Verdict verdict_on(Lanes lanes) {
  Verdict verdict = {lanes};
  verdict.refusal = attempt_within(LONG_MAX, check, &verdict);
  return verdict;
}

static Node *test_of(Verdict verdict) {
  CU_ASSERT_FATAL(!verdict.refusal);
  return both(verdict.independence.within_bases, verdict.independence.between_bases);
}

/* x[i + shift] = x[i] */
static Verdict shifted_copy(int shift) {
  Lanes lanes = lone_lanes(int_argument());
  Array x = pointer_to(F32);
  store(lanes, x, plus(lanes.lane, shift), load(lanes, x, lanes.lane)->result);
  return verdict_on(lanes);
}

TEST(dependence_at_a_constant_distance_limits_the_lanes) {
  const int cases[][2] = {{-1, LANES}, {0, LANES}, {2, 2}, {3, 2}, {4, 4}, {7, 4}, {8, LANES}};
  for (int at = 0; at < COUNT(cases); at++) {
    Verdict verdict = shifted_copy(cases[at][0]);
    CU_ASSERT(is_true(test_of(verdict)) && verdict.independence.lanes == cases[at][1]);
  }
  ASSERT_SAYS(shifted_copy(1).refusal, "overlaps a nearby lane's store");
}

TEST(dependence_needs_no_test_with_restrict) {
  Lanes lanes = lone_lanes(int_argument());
  store(lanes, restrict_pointer_to(F32), lane_value(lanes, I32), lane_value(lanes, F32));
  CU_ASSERT(is_true(test_of(verdict_on(lanes))));
}

/* to[to_step * i] = from[from_step * i], with pointers that may alias. */
typedef struct {
  int from_bits, from_step, to_bits, to_step;
} Copy;

/* Whether, with `to` this many bytes above `from`, some lane loads what an earlier lane of its step stores. */
static bool collides(Copy copy, int distance, int count) {
  int load_bytes = copy.from_bits / 8, store_bytes = copy.to_bits / 8;
  for (int storing = 0; storing < count; storing++)
    for (int loading = storing + 1; loading < count && loading < storing + LANES; loading++) {
      int gap = distance + storing * copy.to_step * store_bytes - loading * copy.from_step * load_bytes;
      if (gap > -store_bytes && gap < load_bytes) return true;
    }
  return false;
}

static void check_overlap_test(Copy copy, bool is_exact) {
  enum { ORIGIN = 1 << 20, REACH = 400 };
  Node *count = argument(I32);
  Lanes lanes = lone_lanes(to_index(count));
  Array from = pointer_to(with_bits(U8, copy.from_bits)), to = pointer_to(with_bits(U8, copy.to_bits));
  Node *value = load(lanes, from, times(lanes.lane, copy.from_step))->result;
  store(lanes, to, times(lanes.lane, copy.to_step), convert(to.type, value));
  Node *test = test_of(verdict_on(lanes));
  Point point = {0};
  assign(&point, from.base, ORIGIN);
  for (int trips = 2; trips <= 20; trips += 3)
    for (int distance = -REACH; distance <= REACH; distance++) {
      assign(&point, count, trips);
      assign(&point, to.base, ORIGIN + distance);
      if (collides(copy, distance, trips))
        ASSERT_AT(&point, !evaluate(&point, test), test);
      else if (is_exact || distance == REACH || distance == -REACH)
        ASSERT_AT(&point, evaluate(&point, test), test);
    }
}

TEST(dependence_test_fails_exactly_where_contiguous_lanes_collide) {
  check_overlap_test((Copy){32, 1, 32, 1}, true);
  check_overlap_test((Copy){8, 1, 8, 1}, true);
  check_overlap_test((Copy){64, -1, 64, -1}, true);
}

TEST(dependence_test_fails_wherever_strided_lanes_collide) {
  const Copy copies[] = {{32, 3, 32, 3}, {32, 1, 32, -1}, {8, 1, 32, 1},
                         {32, 1, 8, 4},  {8, -4, 32, -1}, {32, 0, 32, 1}};
  for (int at = 0; at < COUNT(copies); at++) check_overlap_test(copies[at], false);
}

TEST(dependence_on_a_gather_has_its_indices_inspected) {
  Lanes lanes = lone_lanes(int_argument());
  store(lanes, pointer_to(F32), lanes.lane, load(lanes, pointer_to(F32), lane_value(lanes, I32))->result);
  Verdict verdict = verdict_on(lanes);
  CU_ASSERT(has_lane_loop(verdict.independence.inspectors));
  CU_ASSERT(depends(scope_of_block(verdict.independence.inspectors), test_of(verdict)));
}
