/* The reader gives every loop the same shape: a body, then a test whether to go again. This finds the count. */
#include <stdlib.h>

#include "ir/logic.h"
#include "lower/lowering.h"
#include "lower/region/passes.h"

enum { MAX_SIMULATED_TRIPS = 16 };

/* How much a carried integer or pointer gains in each iteration, or null if that varies. */
static Node *induction_step(const Carried *carried, Scope *scope) {
  Node *inside = carried->inside, *next = carried->next, *step;
  if (inside->type.kind == KIND_POINTER && base_of(next) == inside)
    step = canonical(offset_of(next));
  else if (is_integer(inside->type))
    step = form_node(modular_form(subtract(next, inside)));
  else
    return NULL;
  return depends(scope, step) ? NULL : step;
}

static Node *induction_value(const Carried *carried, Node *step, Node *iterations) {
  Node *initial = carried->initial, *gain = multiply(step, iterations), *next = carried->next;
  if (initial->type.kind == KIND_POINTER) return displace(initial, gain);
  bool is_exact = next->is_exact && (next->op == OP_ADD || next->op == OP_SUBTRACT) &&
                  (next->operands[0] == carried->inside || next->operands[1] == carried->inside) &&
                  (is_constant(step) || step == difference(to_index(next), to_index(carried->inside)));
  if (!is_exact) return convert(initial->type, add(to_index(initial), gain));
  return exact_convert(initial->type, exact_binary(OP_ADD, to_index(initial), gain));
}

/* The size of the ring that a carried cursor steps around, as in `if (++at == size) at = 0`; or null. */
static Node *ring_size(const Carried *carried, Scope *scope) {
  Node *next = carried->next, *stepped = NULL, *size = NULL, **operands = next->operands;
  if (next->op == OP_REMAINDER) stepped = operands[0], size = operands[1];
  if (next->op == OP_SELECT && (operands[0]->op == OP_EQUAL || operands[0]->op == OP_LESS)) {
    bool wraps_if_true = operands[0]->op == OP_EQUAL;
    stepped = operands[wraps_if_true ? 2 : 1];
    size = operands[0]->operands[operands[0]->operands[0] == stepped];
    if (!is_value(operands[wraps_if_true ? 1 : 2], 0) || operands[0] != binary(operands[0]->op, stepped, size))
      return NULL;
  }
  if (!size || !is_integer(next->type) || depends(scope, size)) return NULL;
  return stepped->op == OP_ADD && stepped->operands[0] == carried->inside && is_true(stepped->operands[1])
             ? to_index(size)
             : NULL;
}

/* The value of a carried integer or pointer after so many iterations, or null. */
static Node *closed_form(Lowering *lowering, const Carried *carried, Node *iterations, Scope *scope) {
  Node *step = induction_step(carried, scope),
       *first = is_integer(carried->initial->type) ? to_index(carried->initial) : NULL;
  if (step) return induction_value(carried, step, iterations);
  Node *size = lowering->current->loop->is_lane && lowering->current->loop->end ? ring_size(carried, scope) : NULL;
  if (!size || lowering->original->loop->is_fallback) return NULL;
  Node *is_inside =
      both(both(at_most(index_constant(0), first), less(first, size)), less(size, index_constant(INT32_MAX)));
  require(lowering, either(is_inside, negation(is_entered(lowering))));
  first = minimum(maximum(first, index_constant(0)), index_constant(INT32_MAX));
  return exact_convert(carried->initial->type, binary(OP_REMAINDER, add(first, iterations), size));
}

static void replace_inductions(Lowering *lowering) {
  const Loop *loop = lowering->current->loop;
  Scope *scope = scope_of(loop);
  Rewriter rewriter = {0};
  Loop *copy = open_copy(&rewriter, loop, loop->begin, loop->end);
  bool found = false;
  FOR_EACH(carried, loop->carried) {
    Node *value = closed_form(lowering, carried, subtract(copy->counter, loop->begin), scope);
    if (value) replace(&rewriter, carried->inside, value);
    found |= value != NULL;
  }
  if (!found) return;
  finish_copy(&rewriter, loop, copy);
  for (int at = 0; at < loop->carried.count; at++) copy->carried.items[at]->result = loop->carried.items[at]->result;
  set_loop(lowering, copy);
}

/* The constant by which a carried pointer moves in some iterations, as in `if (keep) *out++ = x`; or null. */
static Node *occasional_step(const Carried *carried, Node **moves) {
  Node *next = carried->next;
  if (next->type.kind != KIND_POINTER || next->op != OP_SELECT) return NULL;
  int still = next->operands[1] == carried->inside ? 1 : 2;
  Node *moved = next->operands[3 - still];
  *moves = still == 2 ? next->operands[0] : negation(next->operands[0]);
  bool is_step = next->operands[still] == carried->inside && base_of(moved) == carried->inside;
  return is_step && is_constant(offset_of(moved)) ? offset_of(moved) : NULL;
}

/* Such a pointer becomes a count of its moves, which is a scan. */
static void count_moves(Lowering *lowering, int at) {
  const Loop *loop = lowering->current->loop;
  const Carried *pointer = loop->carried.items[at];
  Node *moves, *step = loop->is_lane ? occasional_step(pointer, &moves) : NULL;
  if (!step) return;
  Rewriter rewriter = {0};
  Loop *copy = open_copy(&rewriter, loop, loop->begin, loop->end);
  Carried *count = add_carried(copy, index_constant(0));
  replace(&rewriter, pointer->inside, displace(pointer->initial, multiply(count->inside, step)));
  finish_copy(&rewriter, loop, copy);
  count->next =
      choose(rewrite(&rewriter, moves), exact_binary(OP_ADD, count->inside, index_constant(1)), count->inside);
  for (int other = 0; other < loop->carried.count; other++)
    copy->carried.items[other]->result = loop->carried.items[other]->result;
  copy->carried.items[at] = copy->carried.items[--copy->carried.count];
  set_loop(lowering, copy);
  Block later = lowering->after;
  lowering->after = (Block){0};
  emit_bind(&lowering->after, pointer->result, displace(pointer->initial, multiply(count->result, step)));
  emit_all(&lowering->after, later, truth(true));
}

/* A test `moving < bound`, or one of its kin, that holds for the first iterations and then fails. */
typedef struct {
  Node *moving, *first, *bound;
  int64_t slope;
  bool is_strict;
} Test;

static bool is_pointer_value(Node *node) {
  FOR_EACH(term, form_of(node)->terms)
    if (term->factors[0]->op == OP_CONVERT && term->factors[0]->operands[0]->type.kind == KIND_POINTER) return true;
  return false;
}

static bool reaches_bound_without_wrapping(const Test *test, const Loop *loop, Scope *scope) {
  Linear line;
  if (test->is_strict && llabs(test->slope) == 1) return true;
  if (test->moving->type.bits < 64) return as_linear(form_of(test->moving), loop->counter, scope, &line);
  if (test->moving->is_exact || is_pointer_value(test->moving)) return true;
  bool starts_low = is_between(test->first, -COUNTER_LIMIT, COUNTER_LIMIT) && llabs(test->slope) <= 4096;
  return starts_low && (test->slope > 0 || test->moving->type.kind == KIND_SIGNED);
}

static Node *trips_until_bound(const Test *test) {
  Node *low = test->slope > 0 ? test->first : test->bound, *high = test->slope > 0 ? test->bound : test->first;
  int64_t stride = llabs(test->slope), slack = test->is_strict ? stride - 1 : stride;
  bool is_moderate = is_between(low, -COUNTER_LIMIT, COUNTER_LIMIT) && is_between(high, -COUNTER_LIMIT, COUNTER_LIMIT);
  if (is_moderate || (slack == 0 && is_value(low, 0) && fits(high, INDEX_TYPE)))
    return binary(OP_DIVIDE, canonical(plus(subtract(to_index(high), to_index(low)), slack)), index_constant(stride));
  Node *gap = convert(SIZE_TYPE_64, difference(to_index(high), to_index(low)));
  gap = to_index(minimum(gap, constant(SIZE_TYPE_64, INT64_MAX / 2)));
  Node *trips = binary(OP_DIVIDE, plus(gap, slack), index_constant(stride));
  return choose(test->is_strict ? less(low, high) : at_most(low, high), trips, index_constant(0));
}

static Node *trips_until_equal(const Test *test, bool is_only_exit) {
  Type unsigned_type = with_kind(test->moving->type, KIND_UNSIGNED);
  Node *gap = test->slope > 0 ? subtract(test->bound, test->first) : subtract(test->first, test->bound);
  if (is_only_exit && is_pointer_value(test->moving))
    return binary(OP_DIVIDE, canonical(gap), index_constant(llabs(test->slope)));
  if (llabs(test->slope) != 1) return NULL;
  gap = convert(unsigned_type, gap);
  return to_index(unsigned_type.bits == 64 ? minimum(gap, constant(unsigned_type, INT64_MAX / 2)) : gap);
}

/* How many iterations pass the test before it first fails, or null. The count may be negative for none. */
static Node *trips_of(Node *literal, const Loop *loop, Scope *scope, bool is_only_exit) {
  if (!depends(scope, literal)) return choose(literal, index_constant(INT64_MAX / 2), index_constant(0));
  bool is_negated = literal->op == OP_NOT;
  Node *comparison = is_negated ? literal->operands[0] : literal;
  if ((comparison->op != OP_LESS && comparison->op != OP_EQUAL) || !is_integer(comparison->operands[0]->type))
    return NULL;
  int side = !depends(scope, comparison->operands[0]);
  Test test = {.moving = comparison->operands[side], .bound = comparison->operands[!side], .is_strict = !is_negated};
  Linear line;
  if (depends(scope, test.bound) || !as_linear(modular_form(test.moving), loop->counter, scope, &line)) return NULL;
  if (!is_constant(line.slope) || line.slope->value == 0 || !is_between(line.slope, -INT32_MAX, INT32_MAX)) return NULL;
  test.slope = line.slope->value;
  test.first = convert(test.moving->type, line.rest);
  if (comparison->op == OP_EQUAL) return is_negated ? trips_until_equal(&test, is_only_exit) : NULL;
  bool must_rise = (side == 0) != is_negated;
  if (must_rise != (test.slope > 0)) return NULL;
  if (is_negated && is_constant(test.bound) && is_between(test.bound, 1, INT8_MAX - 1)) {
    test.bound = plus(test.bound, must_rise ? 1 : -1);
    test.is_strict = true;
  }
  return reaches_bound_without_wrapping(&test, loop, scope) ? trips_until_bound(&test) : NULL;
}

static bool has_guard(const Loop *loop, Node *condition) {
  FOR_EACH(statement, loop->body)
    if (!implies(statement->guard, condition)) return false;
  return true;
}

/* In the iteration that fails the test no statement runs, so the results are expressions of the counted loop's. */
static void bind_last_iteration(Lowering *lowering, const Loop *loop, const Loop *counted) {
  Rewriter last = {0};
  replace(&last, loop->counter, maximum(counted->end, index_constant(0)));
  for (int at = 0; at < loop->carried.count; at++)
    replace(&last, loop->carried.items[at]->inside, counted->carried.items[at]->result);
  FOR_EACH(statement, loop->body) {
    if (statement->result) replace(&last, statement->result, constant(statement->result->type, 0));
    if (statement->loop)
      FOR_EACH(carried, statement->loop->carried) replace(&last, carried->result, constant(carried->result->type, 0));
  }
  FOR_EACH(carried, loop->carried) emit_bind(&lowering->after, carried->result, rewrite(&last, carried->next));
}

/* The least of the counts that the tests give, or null. Clears `is_exact` if some test gives none. */
static Node *trips_of_tests(const Loop *loop, bool *is_exact) {
  Scope *scope = scope_of(loop);
  Nodes tests = conjuncts(loop->again);
  Node *trips = NULL;
  FOR_EACH(test, tests) {
    Node *own = trips_of(test, loop, scope, tests.count == 1);
    *is_exact &= own != NULL;
    if (own) trips = trips ? threshold_extreme(OP_MIN, trips, own) : own;
  }
  return trips;
}

/* A bound on the counter may show that another test's copy of it in an int does not wrap. */
static void bound_counter(Lowering *lowering) {
  const Loop *loop = lowering->current->loop;
  bool is_exact = true;
  Node *trips = trips_of_tests(loop, &is_exact);
  if (is_exact || !trips || !is_between(trips, INT64_MIN, INT32_MAX)) return;
  Rewriter rewriter = {0};
  Loop *copy = open_copy(&rewriter, loop, loop->begin, NULL);
  set_range(copy->counter, range_between(0, INT32_MAX));
  finish_copy(&rewriter, loop, copy);
  for (int at = 0; at < loop->carried.count; at++) copy->carried.items[at]->result = loop->carried.items[at]->result;
  set_loop(lowering, copy);
}

/* The count of a loop whose test follows from constants, as in `for (s = 128; s; s /= 2)`; or null. */
static Node *simulated_trips(const Loop *loop) {
  Node **values = NEW_ARRAY(Node *, loop->carried.count + 1);
  for (int at = 0; at < loop->carried.count; at++) values[at] = loop->carried.items[at]->initial;
  for (int trips = 0; trips <= MAX_SIMULATED_TRIPS; trips++) {
    Rewriter rewriter = {0};
    for (int at = 0; at < loop->carried.count; at++)
      if (is_constant(values[at])) replace(&rewriter, loop->carried.items[at]->inside, values[at]);
    Node *again = rewrite(&rewriter, loop->again);
    if (!is_true(again)) return is_false(again) ? index_constant(trips) : NULL;
    for (int at = 0; at < loop->carried.count; at++) values[at] = rewrite(&rewriter, loop->carried.items[at]->next);
  }
  return NULL;
}

static void find_count(Lowering *lowering) {
  bound_counter(lowering);
  const Statement *statement = lowering->current;
  const Loop *loop = statement->loop;
  bool is_exact = true;
  Node *trips = trips_of_tests(loop, &is_exact);
  if (!trips || !is_exact) trips = simulated_trips(loop);
  if (!trips) return;
  Rewriter rewriter = {0};
  if (!has_guard(loop, loop->again)) {
    lowering->current = rewrite_loop(&rewriter, statement, loop->begin, plus(maximum(trips, index_constant(0)), 1));
    lowering->current->loop->again = truth(true);
    return;
  }
  assume(&rewriter, loop->again);
  Loop *counted = open_copy(&rewriter, loop, loop->begin, trips);
  finish_copy(&rewriter, loop, counted);
  counted->again = truth(true);
  /* The test may fail at once, so what it asks says nothing of the initial values. */
  for (int at = 0; at < loop->carried.count; at++)
    counted->carried.items[at]->initial = loop->carried.items[at]->initial;
  set_loop(lowering, counted);
  bind_last_iteration(lowering, loop, counted);
}

/* A result that follows from the counter alone needs no carrying. */
static Block without_closed_forms(const Statement *statement) {
  Block code = {0}, binds = {0};
  Loop *loop = with_body(statement->loop, statement->loop->body);
  Scope *others = NEW(Scope);
  scope_add_block(others, loop->body);
  FOR_EACH(carried, loop->carried) scope_add(others, carried->inside);
  FOR_EACH(carried, loop->carried) {
    if (!is_counted(loop) || depends(others, carried->next)) continue;
    Node *last = substitute(carried->next, loop->counter, plus(loop->end, -1));
    emit_bind(&binds, carried->result,
              choose(both(statement->guard, less(loop->begin, loop->end)), last, carried->initial));
    carried->result = variable(carried->result->type);
  }
  emit_loop(&code, statement->site, statement->guard, loop);
  emit_all(&code, binds, truth(true));
  return code;
}

static bool count_loop(Statement *statement, Block *out, void *context) {
  (void)context;
  Lowering lowering = begin_lowering(statement);
  hoist_loads(&lowering, false);
  replace_inductions(&lowering);
  if (!lowering.current->loop->end) find_count(&lowering);
  hoist_loads(&lowering, false);
  replace_inductions(&lowering);
  for (int at = 0; at < lowering.current->loop->carried.count; at++) count_moves(&lowering, at);
  finish_lowering(&lowering, without_closed_forms(lowering.current), out);
  return true;
}

void count_loops(Region *region) { transform_loops(region, count_loop, NULL); }
