/* Axes that are cut into runs where an index wraps. */
#include "analysis/pointer.h"
#include "ir/verify.h"
#include "kernel.h"
#include "lower/lowering.h"
#include "random.h"

enum { CASES = 1500, BLOCK = 100 };

/* A Strategy that leaves each run as it is. */
static void keep_run(const Statement *run, const Surroundings *surroundings, Block *out) {
  (void)surroundings;
  emit_copy(out, run);
}

/* A loop that loads at the index, and the loop over its runs or null. */
static const Loop *runs_of(Lanes lanes, Array array, Node *index) {
  store(lanes, restrict_pointer_to(array.type), lanes.lane, load(lanes, array, index)->result);
  Region split = {0};
  if (!split_into_runs(lanes.statement, keep_run, &(Surroundings){0}, &split.body)) return NULL;
  CU_ASSERT_FATAL(split.body.count == 1 && !find_fault(&split));
  return split.body.items[0]->loop;
}

/* Walks the runs as the compiled code would, and checks each lane's index. Returns how many runs there are, or zero if
   the fallback takes over. */
static int follow_runs(Point point, const Loop *runs, Lanes lanes, Node *index) {
  const Carried *position = runs->carried.items[0];
  const Statement *run = runs->body.items[0];
  const Loop *loop = run->loop;
  Node *offset = offset_of(loop->body.items[0]->address);
  /* A narrow choice keeps its conversion, which a later step widens. */
  if (index->op != OP_SELECT || index->type.bits == 64)
    CU_ASSERT_FATAL(walk_of(loop->body.items[0], loop->counter, varying_in(loop)).pattern != GATHERED);
  int count = 0;
  for (Integer lane = 0; lane < BLOCK; count++) {
    assign(&point, position->inside, lane);
    if (!evaluate(&point, run->guard)) return 0;
    Integer end = evaluate(&point, loop->end);
    ASSERT_AT(&point, evaluate(&point, loop->begin) == lane && lane < end && end <= BLOCK, loop->begin, loop->end);
    ASSERT_AT(&point, evaluate(&point, position->next) == end && evaluate(&point, runs->again) == (end < BLOCK),
              runs->again);
    for (; lane < end; lane++) {
      assign(&point, loop->counter, lane);
      assign(&point, lanes.lane, lane);
      if (is_defined(&point, index))
        ASSERT_AT(&point, evaluate(&point, offset) == wrapped(I64, evaluate(&point, index)), index, offset);
    }
  }
  return count;
}

static Node *random_wrap(Node *line, Node *modulus) {
  Type type = line->type;
  Node *remainder = binary(OP_REMAINDER, line, modulus);
  switch (random_below(7)) {
  case 0: return remainder;
  case 1: return binary(OP_DIVIDE, line, modulus);
  case 2: return binary(OP_AND, line, constant(type, 63));
  case 3: return binary(OP_SHIFT_RIGHT, line, constant(type, 6));
  case 4: return convert(U8, line);
  case 5: return choose(less(remainder, constant(type, 0)), exact_binary(OP_ADD, remainder, modulus), remainder);
  default: return choose(less(line, modulus), line, subtract(line, modulus));
  }
}

TEST(runs_cover_the_axis_with_linear_indices_of_the_same_value) {
  int split = 0;
  for (int round = 0; round < CASES; round++) {
    release_region();
    Type type = PICK(Type, I32, U32, I64, U64);
    Node *start = argument(type), *modulus = argument(type);
    Lanes lanes = lone_lanes(index_constant(BLOCK));
    Node *index = random_wrap(add(start, times(convert(type, lanes.lane), PICK(int, 1, 1, -1, 2, -3))), modulus);
    const Loop *runs = runs_of(lanes, pointer_to(U8), index);
    for (int trial = 0; runs && trial < 6; trial++) {
      Point point = {0};
      assign(&point, start, random_within(one_in(3) ? type_range(type) : range_between(0, 500)));
      assign(&point, modulus, random_within(one_in(3) ? type_range(type) : range_between(1, 200)));
      split += follow_runs(point, runs, lanes, index) > 1;
    }
  }
  CU_ASSERT(split > CASES);
}

TEST(runs_of_a_ring_buffer_end_only_where_it_wraps) {
  Node *start = argument(I32), *size = argument(I32);
  Lanes lanes = lone_lanes(index_constant(BLOCK));
  Node *index = binary(OP_REMAINDER, exact_binary(OP_ADD, start, convert(I32, lanes.lane)), size);
  const Loop *runs = runs_of(lanes, pointer_to(U8), index);
  CU_ASSERT_FATAL(runs != NULL);
  const int cases[][3] = {{0, BLOCK, 1}, {1, BLOCK, 2}, {30, 40, 4}, {5, -40, 0}};
  for (int at = 0; runs && at < COUNT(cases); at++) {
    Point point = {2, {start, size}, {cases[at][0], cases[at][1]}};
    CU_ASSERT(follow_runs(point, runs, lanes, index) == cases[at][2]);
  }
}

TEST(runs_are_not_made_for_lines_data_or_tiny_periods) {
  Lanes line = lone_lanes(int_argument()), data = lone_lanes(int_argument()), tiny = lone_lanes(int_argument());
  CU_ASSERT(!runs_of(line, pointer_to(U8), line.lane));
  CU_ASSERT(!runs_of(data, pointer_to(U8), binary(OP_REMAINDER, lane_value(data, I32), argument(I32))));
  CU_ASSERT(!runs_of(tiny, pointer_to(U8), binary(OP_REMAINDER, tiny.lane, index_constant(3))));
}
