/* The bounds of an index over a nest of loops. */
#include "analysis/bounds.h"
#include "random.h"

enum { CASES = 6000, POINTS = 8 };

/* Two loops, of which the inner may be triangular, and an index in them. */
typedef struct {
  Nodes inputs;
  Loop *loops[2];
  Box *box;
  Node *index;
} Nest;

static Nest random_nest(void) {
  Nest nest = {new_case()};
  Node *size = argument(PICK(Type, U8, I32));
  PUSH(nest.inputs, size);
  Loop *outer = nest.loops[0] = new_loop(index_constant(random_below(3)), to_index(size));
  Loop *inner = nest.loops[1] =
      new_loop(index_constant(0), one_in(3) ? outer->counter : index_constant(1 + random_below(70)));
  emit_loop(&outer->body, NULL, truth(true), inner);
  nest.box = box_of_loop(outer);
  Node *leaves[] = {nest.inputs.items[0], nest.inputs.items[1], outer->counter, inner->counter};
  nest.index =
      simplified(random_index((Nodes){leaves, COUNT(leaves)}, PICK(Type, I32, U32, I64, U64), 1 + random_below(3)));
  return nest;
}

/* Returns false if a loop runs no iteration, or the index has no meaning there. */
static bool pick_iteration(const Nest *nest, Point *point) {
  *point = random_point(nest->inputs);
  for (int depth = 0; depth < COUNT(nest->loops); depth++) {
    const Loop *loop = nest->loops[depth];
    int64_t begin = evaluate(point, loop->begin), end = evaluate(point, loop->end);
    if (begin >= end) return false;
    assign(point, loop->counter, random_within(range_between(begin, end - 1)));
  }
  return is_defined(point, nest->index);
}

/* find_bounds leaves overflow to its caller; no sum of terms in this range has any. */
static bool cannot_overflow(const Form *form) {
  FOR_EACH(term, form->terms)
    if (!range_within(form_range(&(Form){.terms = {&term, 1}}), range_between(INT64_MIN / 32, INT64_MAX / 32)))
      return false;
  return form->constant > INT64_MIN / 32 && form->constant < INT64_MAX / 32;
}

TEST(bounds_enclose_the_index) {
  int checked = 0;
  for (int round = 0; round < CASES; round++) {
    Nest nest = random_nest();
    const Form *form = form_of(nest.index);
    Interval bounds;
    if (!cannot_overflow(form) || !find_bounds(nest.box, form, &bounds)) continue;
    Node *condition = nest.box->condition;
    CU_ASSERT_FATAL(!depends(nest.box->scope, both(condition, less(bounds.low, bounds.high))));
    for (int trial = 0; trial < POINTS; trial++) {
      Point point;
      if (!pick_iteration(&nest, &point) || !evaluate(&point, condition)) continue;
      Integer value = wrapped(I64, evaluate(&point, nest.index));
      ASSERT_AT(&point, evaluate(&point, bounds.low) <= value && value <= evaluate(&point, bounds.high), nest.index,
                bounds.low, bounds.high, condition, nest.loops[1]->end);
      checked += depends(nest.box->scope, nest.index);
    }
  }
  CU_ASSERT(checked > CASES / 2);
}

TEST(bounds_test_passes_only_if_the_index_stays_within) {
  int checked = 0;
  for (int round = 0; round < CASES; round++) {
    Nest nest = random_nest();
    int64_t low = PICK(int64_t, 0, -100, INT32_MIN), high = PICK(int64_t, 100, INT32_MAX, UINT32_MAX);
    Node *condition = stays_within(nest.box, form_of(nest.index), low, high);
    for (int trial = 0; condition && trial < POINTS; trial++) {
      Point point;
      if (!pick_iteration(&nest, &point) || !evaluate(&point, condition)) continue;
      Integer value = wrapped(I64, evaluate(&point, nest.index));
      ASSERT_AT(&point, low <= value && value <= high, nest.index, condition, index_constant(low), index_constant(high),
                nest.loops[1]->end);
      checked += !is_true(condition);
    }
  }
  CU_ASSERT(checked > CASES / 10);
}

TEST(bounds_of_a_line_are_its_ends) {
  Node *size = argument(I64), *start = argument(I64);
  Loop *loop = new_loop(index_constant(0), size);
  Interval bounds;
  CU_ASSERT_FATAL(find_bounds(box_of_loop(loop), form_of(subtract(start, times(loop->counter, 4))), &bounds));
  CU_ASSERT(bounds.low == difference(start, times(plus(size, -1), 4)) && bounds.high == start);
}

TEST(bounds_name_the_loaded_index_that_they_lack) {
  Node *low = argument(I64), *high = argument(I64);
  Loop *loop = new_loop(index_constant(0), index_constant(64));
  Node *loaded = emit_load(&loop->body, NULL, truth(true), I32, variable(ADDRESS_TYPE))->result;
  const Form *form = form_of(plus(to_index(loaded), 1));
  Box *box = box_of_loop(loop);
  Interval bounds;
  CU_ASSERT_FATAL(!find_bounds(box, form, &bounds));
  CU_ASSERT(box->unbounded.count == 1 && box->unbounded.items[0] == loaded);
  set_bounds(box, loaded, (Interval){low, high});
  CU_ASSERT(find_bounds(box, form, &bounds) && bounds.low == plus(low, 1) && bounds.high == plus(high, 1));
}
