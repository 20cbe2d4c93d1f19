/* Masks that become a loop's bounds. */
#include "evaluate.h"
#include "kernel.h"
#include "lower/lowering.h"

enum { BLOCK = 64 };

static Lowering trimmed(Lanes lanes, bool is_expected) {
  Lowering lowering = begin_lowering(lanes.statement);
  normalise_masks(&lowering);
  CU_ASSERT_FATAL(trim(&lowering) == is_expected);
  return lowering;
}

static bool has_no_mask(const Lowering *lowering) {
  FOR_EACH(access, all_accesses(lowering->current->loop->body))
    if (!is_true(access->guard)) return false;
  return true;
}

static void copy_if(Lanes lanes, Node *mask) {
  store_if(lanes, mask, pointer_to(F32), lanes.lane, load_if(lanes, mask, pointer_to(F32), lanes.lane)->result);
}

TEST(trim_keeps_exactly_the_lanes_that_a_range_mask_leaves_on) {
  Lanes lanes = lone_lanes(index_constant(BLOCK));
  Node *start = argument(I32), *size = argument(I32), *index = add(to_index(start), times(lanes.lane, 3));
  Node *mask = both(at_most(index_constant(0), index), less(index, to_index(size)));
  copy_if(lanes, mask);
  Lowering lowering = trimmed(lanes, true);
  CU_ASSERT(has_no_mask(&lowering) && is_true(lowering.condition));
  const Loop *loop = lowering.current->loop;
  Node *is_kept = both(at_most(loop->begin, lanes.lane), less(lanes.lane, loop->end));
  Point point = {0};
  for (int first = -220; first < 40; first += 13)
    for (int limit = -5; limit < 250; limit += 17)
      for (int lane = -1; lane <= BLOCK; lane++) {
        assign(&point, start, first);
        assign(&point, size, limit);
        assign(&point, lanes.lane, lane);
        ASSERT_AT(&point, evaluate(&point, is_kept) == (lane >= 0 && lane < BLOCK && evaluate(&point, mask)), is_kept);
      }
}

TEST(trim_makes_a_uniform_mask_the_guard) {
  Lanes lanes = lone_lanes(index_constant(BLOCK));
  Node *flag = argument(BOOL_TYPE);
  copy_if(lanes, flag);
  Lowering lowering = trimmed(lanes, true);
  CU_ASSERT(has_no_mask(&lowering) && lowering.current->guard == flag);
  CU_ASSERT(constant_trips(lowering.current->loop) == BLOCK);
}

TEST(trim_leaves_a_mask_under_which_lanes_still_store) {
  Lanes lanes = lone_lanes(index_constant(BLOCK));
  copy_if(lanes, less(lanes.lane, int_argument()));
  copy_if(lanes, truth(true));
  trimmed(lanes, false);
}

TEST(trim_leaves_a_mask_made_of_data) {
  Lanes lanes = lone_lanes(index_constant(BLOCK));
  copy_if(lanes, less(lane_value(lanes, I32), constant(I32, 0)));
  trimmed(lanes, false);
}

/* total = op(total, i < size ? x[i] : padding) */
static Lanes padded_fold(Op op, Node *size, int padding) {
  Lanes lanes = lone_lanes(index_constant(BLOCK));
  Node *mask = less(lanes.lane, to_index(size)), *value = load_if(lanes, mask, pointer_to(I32), lanes.lane)->result;
  Carried *total = accumulator(lanes, I32);
  total->next = binary(op, total->inside, choose(mask, value, constant(I32, padding)));
  return lanes;
}

TEST(trim_drops_padding_from_a_sum_only_if_it_is_zero) {
  Lowering lowering = trimmed(padded_fold(OP_ADD, argument(I32), 0), true);
  CU_ASSERT(has_no_mask(&lowering) && lowering.after.count == 0);
  trimmed(padded_fold(OP_ADD, argument(I32), 1), false);
}

TEST(trim_folds_the_padding_of_a_maximum_in_once) {
  enum { PADDING = 7, LARGEST = 3 };
  Node *size = argument(I32);
  Lowering lowering = trimmed(padded_fold(OP_MAX, size, PADDING), true);
  CU_ASSERT_FATAL(lowering.after.count == 1 && lowering.after.items[0]->result == lowering.results[0]);
  Node *result = lowering.after.items[0]->value;
  Point point = {0};
  assign(&point, lowering.current->loop->carried.items[0]->result, LARGEST);
  for (int limit = BLOCK - 2; limit <= BLOCK + 1; limit++) {
    assign(&point, size, limit);
    ASSERT_AT(&point, evaluate(&point, result) == (limit < BLOCK ? PADDING : LARGEST), result);
  }
}
