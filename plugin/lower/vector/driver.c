/* The loops around the steps. The interior is the stretch of lanes in which the masks of the accesses are all on:

     general steps   up to the interior, and on to an aligned address
     wide steps      in the interior, with those masks gone
     narrow steps    in what is left of the interior
     general steps   to the end

   One copy of the general step serves both edges, however many masks there are. Before and after all that lies the
   exterior, if there is one: steps whose masked loads are all off. */
#include "ir/logic.h"
#include "ir/target.h"
#include "lower/vector/interior.h"
#include "lower/vector/step.h"
#include "lower/vector/streaming.h"

/* A run shorter than this does not repay a masked step to align it. */
enum { ALIGNED_RUN_BYTES = 2048, STREAMED_RUN_BYTES = 512 };

enum { MASKED_ROW_REGISTERS = 8 };

typedef struct {
  const Plan *plan;
  Interior interior;
  Exterior exterior;
  const Statement *aligned; /* the store that the head aligns, or null */
  Streaming streaming;
  Lanes *state;
  Block *out;
} Driver;

typedef struct {
  int lanes;
  Node *begin, *end;
  Node *limit; /* null for the interior */
  bool runs_once;
  bool is_exterior;
  bool is_far;   /* its data comes from beyond the cache */
  Node *only_if; /* null, or a condition that only long runs meet */
} Phase;

static bool only_copies(const Plan *plan) {
  FOR_EACH(store, plan->loop->body)
    if (store->kind == STORE && (store->value->op == OP_VARIABLE || !depends(plan->varying, store->value))) return true;
  return false;
}

static Lanes *carry_state(const Plan *plan, Loop *loop, const Lanes *initial) {
  Lanes *inside = NEW_ARRAY(Lanes, 2 * plan->roles.count + 1);
  for (int at = 0; at < 2 * plan->roles.count; at++)
    FOR_EACH(part, initial[at]) PUSH(inside[at], add_carried(loop, part)->inside);
  return inside;
}

/* The state must be the loop's first carried values. Returns its results. */
static Lanes *close_state(const Plan *plan, Loop *loop, const Lanes *next) {
  Lanes *results = NEW_ARRAY(Lanes, 2 * plan->roles.count + 1);
  Carried **carried = loop->carried.items;
  for (int at = 0; at < 2 * plan->roles.count; at++)
    FOR_EACH(part, next[at]) {
      (*carried)->next = part;
      PUSH(results[at], (*carried++)->result);
    }
  return results;
}

/* Without a head, every step starts a whole number of its widths from the loop's beginning: a wide phase has no steps
   left after a narrower one. */
static bool has_head(const Driver *driver) {
  return driver->aligned || driver->exterior.masks.count || driver->interior.begin != driver->plan->loop->begin;
}

/* Returns where it stopped. */
static Node *emit_phase(Driver *driver, Phase phase) {
  const Plan *plan = driver->plan;
  Node *runs = less(phase.begin, phase.end);
  if (is_false(runs)) return phase.begin;
  Loop *loop = new_loop(phase.begin, phase.end);
  loop->step = phase.lanes;
  bool runs_once = phase.runs_once || constant_trips(loop) == 1;
  loop->again = truth(!runs_once);
  Step step = {.plan = plan,
               .lanes = phase.lanes,
               .first = runs_once ? phase.begin : loop->counter,
               .begin = has_head(driver) ? phase.begin : plan->loop->begin,
               .limit = phase.limit,
               .out = &loop->body,
               .facts = phase.limit || phase.is_exterior ? truth(true) : driver->interior.facts,
               .excluded = phase.is_exterior ? driver->exterior.masks : (Nodes){0},
               .enclosing = truth(true)};
  assume(&step.uniform, step.facts);
  if (phase.is_far) prepare_streaming(&driver->streaming, &step, phase.begin);
  step.state = carry_state(plan, loop, enter_state(plan, driver->state, phase.lanes));
  open_carried(&step);
  widen_block(&step, plan->loop->body);
  if (!phase.limit && (phase.is_exterior || only_copies(plan))) emit(&loop->body, BARRIER, NULL, truth(true));
  Lanes *state = leave_state(plan, close_state(plan, loop, next_state(&step)), phase.lanes);
  Carried *position = add_carried(loop, phase.begin);
  position->next = phase.end;
  loop->is_rare = phase.only_if;
  emit_loop(driver->out, NULL, phase.only_if ?: truth(true), loop);
  /* Short rows then pay nothing for folding the wide registers. */
  for (int at = 0; at < 2 * plan->roles.count && phase.lanes > plan->narrow; at++)
    for (int part = 0; part < state[at].count && part_type(state[at]).kind != KIND_BOOL; part++)
      state[at].items[part] = choose(runs, state[at].items[part], driver->state[at].items[part]);
  driver->state = state;
  return position->result;
}

/* An inner loop's chain of dependent operations takes as long for one register as for several. */
static bool has_wide_edges(const Plan *plan) {
  return plan->has_native_masks && plan->wide > plan->narrow && has_loop(plan->loop->body);
}

/* Where rows are long and masks cheap, the general step does what is left of the interior, and saves the code. */
static bool has_narrow_interior(const Plan *plan) {
  bool is_long = plan->loop->is_short && is_false(plan->loop->is_short);
  return plan->wide > plan->narrow && !has_wide_edges(plan) && !(is_long && target.has_mask_registers);
}

static void emit_edge(Driver *driver, Node *begin, Node *end) {
  const Plan *plan = driver->plan;
  if (has_wide_edges(plan)) {
    for (int lanes = plan->wide > 4 * plan->narrow ? plan->wide / 2 : plan->wide; lanes > plan->narrow; lanes /= 2) {
      Node *wide_end = maximum(begin, plus(end, -lanes / 2));
      emit_phase(driver, (Phase){lanes, begin, wide_end, end, false});
      begin = round_down(begin, plus(wide_end, lanes - 1), lanes);
    }
  }
  bool is_short = has_wide_edges(plan) ||
                  (is_true(driver->interior.facts) && (plan->wide == plan->narrow || has_narrow_interior(plan)));
  /* A masked access still claims its whole width: it may split a cache line, or stall the next row's first load. */
  Block *out = driver->out;
  Node *is_left = truth(true);
  for (int lanes = is_short && plan->has_short_tails ? plan->narrow / 4 : plan->narrow; lanes <= plan->narrow;
       lanes *= 2) {
    Node *fits_step = lanes < plan->narrow ? at_most(subtract(end, begin), index_constant(lanes)) : truth(true);
    Block tail = {0};
    driver->out = &tail;
    if (!is_false(both(is_left, fits_step))) emit_phase(driver, (Phase){lanes, begin, end, end, is_short});
    emit_all(out, tail, both(is_left, fits_step));
    is_left = both(is_left, negation(fits_step));
  }
  driver->out = out;
}

/* Returns where it stopped. */
static Node *emit_interior(Driver *driver, Node *begin) {
  const Plan *plan = driver->plan;
  Node *end = choose(driver->interior.exists, maximum(driver->interior.end, begin), begin);
  const Streaming *far = &driver->streaming;
  if (!is_false(far->applies))
    begin = emit_phase(driver, (Phase){far->lanes, begin, round_down(begin, end, far->lanes), .is_far = true,
                                       .only_if = far->applies});
  Node *wide_end = round_down(begin, end, plan->wide), *narrow_end = round_down(begin, end, plan->narrow);
  if (plan->loop->is_short && plan->wide > plan->narrow && !has_wide_edges(plan))
    wide_end = choose(plan->loop->is_short, begin, wide_end);
  emit_phase(driver, (Phase){plan->wide, begin, wide_end, NULL, false});
  if (!has_narrow_interior(plan)) return wide_end;
  emit_phase(driver, (Phase){plan->narrow, wide_end, narrow_end, NULL, false});
  return narrow_end;
}

static Node *repays_alignment(const Driver *driver) {
  int bytes = access_bytes(driver->aligned);
  Node *least = choose(driver->streaming.applies, index_constant(STREAMED_RUN_BYTES / bytes),
                       index_constant(ALIGNED_RUN_BYTES / bytes));
  return at_most(least, subtract(driver->exterior.end, driver->exterior.begin));
}

/* The first lane from `start` on at which the store is aligned. */
static Node *aligned_lane(const Driver *driver, Node *start) {
  const Plan *plan = driver->plan;
  int bytes = access_bytes(driver->aligned);
  Node *address = to_index(substitute(driver->aligned->address, plan->loop->counter, start));
  Node *gap = binary(OP_AND, unary(OP_NEGATE, address), index_constant(plan->narrow * bytes - 1));
  return add(start, floor_divide(gap, bytes));
}

static Node *head_end(const Driver *driver) {
  const Plan *plan = driver->plan;
  Node *begin = driver->exterior.begin, *end = driver->exterior.end, *start = minimum(driver->interior.begin, end);
  Node *stop = round_down(begin, plus(start, plan->narrow - 1), plan->narrow);
  return minimum(driver->aligned ? choose(repays_alignment(driver), aligned_lane(driver, start), stop) : stop, end);
}

static void emit_live_phases(Driver *driver) {
  const Plan *plan = driver->plan;
  Node *begin = driver->exterior.begin, *end = driver->exterior.end, *stop = head_end(driver);
  if (driver->interior.begin == begin) {
    if (driver->aligned) {
      stop = aligned_lane(driver, begin);
      begin = emit_phase(driver, (Phase){plan->narrow, begin, stop, stop, true, .only_if = repays_alignment(driver)});
    }
    emit_edge(driver, emit_interior(driver, begin), end);
    return;
  }
  Block *out = driver->out;
  Loop *sides = new_loop(index_constant(0), NULL);
  driver->state = carry_state(plan, sides, driver->state);
  Carried *from = add_carried(sides, begin), *to = add_carried(sides, stop);
  driver->out = &sides->body;
  emit_edge(driver, from->inside, to->inside);
  from->next = emit_interior(driver, to->inside);
  to->next = end;
  sides->again = less(from->next, end);
  driver->state = close_state(plan, sides, driver->state);
  driver->out = out;
  emit_loop(out, NULL, truth(true), sides);
}

/* Finding the interior of a row of a few registers costs more than masking them all, the more so as the masks are
   usually those of the row before. */
static bool is_masked_throughout(const Driver *driver) {
  const Plan *plan = driver->plan;
  int64_t trips = constant_trips(plan->loop);
  bool has_cuts = driver->interior.begin != plan->loop->begin || driver->interior.end != plan->loop->end;
  return has_cuts && trips > 0 && trips <= MASKED_ROW_REGISTERS * plan->narrow && plan->is_light &&
         plan->has_native_masks && target.has_mask_registers && !target.favours_size && !has_loop(plan->loop->body);
}

static void emit_masked_row(Driver *driver) {
  const Plan *plan = driver->plan;
  Node *end = plan->loop->end;
  driver->interior.facts = truth(true);
  for (Node *begin = plan->loop->begin; begin->value < end->value;) {
    int lanes = end->value - begin->value >= plan->wide ? plan->wide : plan->narrow;
    emit_phase(driver, (Phase){lanes, begin, end, begin->value + lanes > end->value ? end : NULL, true});
    begin = plus(begin, lanes);
  }
}

static void emit_phases(Driver *driver) {
  const Plan *plan = driver->plan;
  Exterior exterior = driver->exterior;
  Interior *interior = &driver->interior;
  if (is_masked_throughout(driver)) {
    emit_masked_row(driver);
    return;
  }
  if (!exterior.masks.count) {
    emit_live_phases(driver);
    return;
  }
  if (exterior.begin != plan->loop->begin) interior->begin = maximum(interior->begin, exterior.begin);
  interior->end = minimum(interior->end, exterior.end);
  emit_phase(driver, (Phase){plan->narrow, plan->loop->begin, exterior.begin, .is_exterior = true});
  emit_live_phases(driver);
  Node *end = plan->loop->end, *last = round_down(exterior.end, end, plan->narrow);
  emit_phase(driver, (Phase){plan->narrow, exterior.end, last, .is_exterior = true});
  emit_phase(driver, (Phase){plan->narrow, last, end, end, true, .is_exterior = true});
}

static const Statement *store_to_align(const Plan *plan) {
  if (folds_floats(plan) || plan->has_repeats) return NULL;
  if (target.favours_size || has_loop(plan->loop->body) || is_always_short(plan->loop)) return NULL;
  FOR_EACH(store, plan->loop->body) {
    if (store->kind != STORE || tile_of(store->address)) continue;
    Walk walk = plan_walk(plan, store);
    bool may_be_long = !is_between(difference(plan->loop->end, plan->loop->begin), INT64_MIN,
                                   ALIGNED_RUN_BYTES / access_bytes(store) - 1);
    if (walk.pattern == CONTIGUOUS && !depends(plan->scope, walk.origin) && may_be_long) return store;
  }
  return NULL;
}

static Node *is_safe_to_run(const Plan *plan, const Surroundings *surroundings, Node *entered, Block *out) {
  const Loop *loop = plan->loop;
  Node *between_bases = plan->independence.between_bases, *is_safe = plan->independence.within_bases;
  if (surroundings->are_apart && between_bases->newest > surroundings->are_apart->newest &&
      between_bases->newest >= surroundings->loops.items[0]->counter->id) {
    Block test = {0};
    between_bases = unless_settled(surroundings->are_apart, between_bases, &test);
    emit_all(out, test, entered);
  }
  FOR_EACH(role, plan->roles)
    if (role->kind == SELECTION)
      is_safe = both(is_safe, less(subtract(loop->end, loop->begin), index_constant(INT32_MAX)));
  Node *fills_step = at_most(index_constant(target.has_mask_registers ? plan->narrow / 2 : plan->narrow),
                             subtract(loop->end, loop->begin));
  if (plan->mostly_gathers && !is_constant(fills_step)) is_safe = both(is_safe, fills_step);
  return as_one_test(both(is_safe, between_bases));
}

/* If the role goes on through the loop around this one, makes its state that loop's, and returns the record of it. */
static PartialSum *pass_through(const Role *role, Passing *passing, Lanes *state) {
  if (!passing || role->kind != REDUCTION || role->carried->inside->type.kind == KIND_BOOL) return NULL;
  for (int at = 0; at < passing->loop->carried.count; at++) {
    Node *inside = passing->loop->carried.items[at]->inside;
    if (!passing->is_reduction[at] || !same_type(inside->type, role->carried->inside->type) ||
        !depends(scope_of_variable(inside), role->carried->initial))
      continue;
    PartialSum *sum = NEW(PartialSum);
    *sum = (PartialSum){at, role->fold.op};
    FOR_EACH(part, *state) PUSH(sum->insides, variable(part->type));
    *state = sum->insides;
    PUSH(passing->sums, sum);
    return sum;
  }
  return NULL;
}

void vectorise(const Plan *plan, const Statement *scalar, const Surroundings *surroundings, Block *out) {
  const Loop *loop = plan->loop;
  Block code = {0};
  Driver driver = {
      plan, find_interior(plan), find_exterior(plan), store_to_align(plan), .state = initial_state(plan), .out = &code};
  driver.streaming = plan_streaming(plan, driver.interior.facts, surroundings);
  PartialSum **sums = NEW_ARRAY(PartialSum *, plan->roles.count + 1);
  for (int at = 0; at < plan->roles.count; at++)
    sums[at] = pass_through(plan->roles.items[at], surroundings->passing, &driver.state[2 * at]);
  emit_phases(&driver);

  Node *entered = both(plan->statement->guard, less(loop->begin, loop->end)),
       *is_safe = is_safe_to_run(plan, surroundings, entered, out);
  emit_all(out, code, both(entered, is_safe));
  Loop *fallback = NULL;
  if (!is_true(is_safe)) {
    fallback = emit_loop_copy(out, scalar, both(entered, negation(is_safe)));
    fallback->is_fallback = true;
  }
  for (int at = 0; at < loop->carried.count; at++) {
    Node *otherwise = fallback ? fallback->carried.items[at]->result : loop->carried.items[at]->initial;
    if (sums[at]) sums[at]->nexts = driver.state[2 * at];
    Node *value = sums[at] ? loop->carried.items[at]->initial : final_value(plan, driver.state, at);
    emit_bind(out, loop->carried.items[at]->result, choose(both(entered, is_safe), value, otherwise));
  }
}
