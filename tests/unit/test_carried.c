/* The roles of values that pass from lane to lane. */
#include <limits.h>

#include "analysis/carried.h"
#include "ir/attempt.h"
#include "kernel.h"

/* A loop that loads a value in each lane and carries a total. */
typedef struct {
  Lanes lanes;
  Node *value;
  Carried *total;
} Folding;

static Folding folding(Type type) {
  Lanes lanes = lone_lanes(int_argument());
  return (Folding){lanes, lane_value(lanes, type), accumulator(lanes, type)};
}

static Role *role_of(Folding loop, int carried) { return find_roles(loop.lanes.loop).items[carried]; }
static void try_roles(void *loop) { find_roles(loop); }
static const char *refusal_of(Folding loop) { return attempt_within(LONG_MAX, try_roles, loop.lanes.loop); }

TEST(role_of_an_integer_fold_is_a_reduction) {
  const Op folds[] = {OP_ADD, OP_MULTIPLY, OP_MIN, OP_MAX, OP_AND, OP_OR, OP_XOR};
  for (int at = 0; at < COUNT(folds); at++) {
    Folding loop = folding(I32);
    Node *folded = binary(folds[at], loop.value, loop.total->inside);
    loop.total->next = choose(less(loop.lanes.lane, int_argument()), folded, loop.total->inside);
    CU_ASSERT(role_of(loop, 0)->kind == REDUCTION && role_of(loop, 0)->fold.op == folds[at]);
    CU_ASSERT(apply_fold(folds[at], loop.value, identity_of(folds[at], I32)) == loop.value);
  }
}

TEST(role_of_a_float_sum_needs_leave_to_reorder) {
  Folding loop = folding(F32);
  loop.total->next = add(loop.total->inside, loop.value);
  ASSERT_SAYS(refusal_of(loop), "must keep its order");
  loop.total->next = add(loop.total->inside, unary(OP_TERM, loop.value));
  CU_ASSERT(role_of(loop, 0)->kind == REDUCTION);
}

TEST(role_of_a_stored_running_sum_is_a_scan) {
  Folding loop = folding(I32);
  loop.total->next = add(loop.total->inside, loop.value);
  store(loop.lanes, pointer_to(I32), loop.lanes.lane, loop.total->next);
  Role *role = role_of(loop, 0);
  CU_ASSERT(role->kind == SCAN && role->fold.op == OP_ADD && role->fold.term == loop.value);
  CU_ASSERT(!is_plain_reduction(loop.lanes.loop, loop.total));
}

TEST(role_of_the_previous_element_is_a_recurrence) {
  Folding loop = folding(F32);
  loop.total->next = loop.value;
  store(loop.lanes, pointer_to(F32), loop.lanes.lane, subtract(loop.value, loop.total->inside));
  CU_ASSERT(role_of(loop, 0)->kind == RECURRENCE);
}

TEST(role_of_an_argmax_is_a_selection_that_keeps_its_ties) {
  for (int keeps_last = 0; keeps_last < 2; keeps_last++) {
    Folding loop = folding(F32);
    Carried *place = accumulator(loop.lanes, I64);
    Node *wins = binary(keeps_last ? OP_LESS_EQUAL : OP_LESS, loop.total->inside, loop.value);
    loop.total->next = choose(wins, loop.value, loop.total->inside);
    place->next = choose(wins, loop.lanes.lane, place->inside);
    Roles roles = find_roles(loop.lanes.loop);
    Role *key = roles.items[0], *payload = roles.items[1];
    CU_ASSERT(key->kind == SELECTION && key->is_key && key->fold.op == OP_MAX && key->keeps_last == keeps_last);
    CU_ASSERT(payload->kind == SELECTION && payload->leader == key && payload->value == loop.lanes.lane);
  }
}

TEST(role_of_a_conditional_assignment_selects_the_last_lane) {
  Folding loop = folding(I32);
  loop.total->next = choose(less(loop.value, argument(I32)), loop.value, loop.total->inside);
  Role *role = role_of(loop, 0);
  CU_ASSERT(role->kind == SELECTION && role->keeps_last && !role->is_key);
}

TEST(roles_are_refused_to_serial_chains) {
  Folding loop = folding(I32);
  Node *total = loop.total->inside;
  Node *chains[] = {add(times(total, 31), loop.value), subtract(loop.value, total),
                    add(total, multiply(total, loop.value)), maximum(add(total, loop.value), constant(I32, 0))};
  for (int at = 0; at < COUNT(chains); at++) {
    loop.total->next = chains[at];
    ASSERT_SAYS(refusal_of(loop), "the lane before it");
  }
}

TEST(roles_are_refused_to_values_that_feed_each_other) {
  Folding loop = folding(I32);
  Carried *previous = accumulator(loop.lanes, I32);
  loop.total->next = add(loop.total->inside, previous->inside);
  previous->next = loop.total->inside;
  ASSERT_SAYS(refusal_of(loop), "the lane before it");
}

TEST(identities_of_float_folds_keep_signed_zeros_and_infinities) {
  CU_ASSERT(identity_of(OP_ADD, F32) == constant(F32, 0x80000000));
  CU_ASSERT(identity_of(OP_MULTIPLY, F32) == constant(F32, 0x3F800000));
  CU_ASSERT(identity_of(OP_MAX, F32) == constant(F32, 0xFF800000));
  CU_ASSERT(identity_of(OP_MIN, F64) == constant(F64, 0x7FF0000000000000));
}
