/* Statements, and the loops inside a lane body. */
#include "ir/logic.h"
#include "lower/vector/step.h"

typedef LIST(Carried *) Carriers;

static Carriers carry_lanes(Loop *loop, Lanes initial) {
  Carriers carriers = {0};
  FOR_EACH(part, initial) PUSH(carriers, add_carried(loop, part));
  return carriers;
}

static Lanes insides_of(Carriers carriers) {
  Lanes value = {0};
  FOR_EACH(carried, carriers) PUSH(value, carried->inside);
  return value;
}

/* Closes the carried values and returns their results. */
static Lanes hand_on(Carriers carriers, Lanes next) {
  Lanes results = {0};
  for (int at = 0; at < carriers.count; at++) {
    carriers.items[at]->next = next.items[at];
    PUSH(results, carriers.items[at]->result);
  }
  return results;
}

static int mask_bits_for(const Step *step, const Node *value) {
  return value->type.kind == KIND_BOOL ? step->plan->mask_bits : value->type.bits;
}

/* One carried value of an inner loop. Where lanes leave at different times, it runs on freely in those that have
   left, and a second copy keeps what each had when it left. */
typedef struct {
  Carriers running, kept;
} Inner;

static Inner open_inner(Step *step, Loop *copy, const Carried *carried, bool diverges) {
  Inner inner = {0};
  if (is_varying(step, carried->inside)) {
    inner.running = carry_lanes(copy, lanes_of(step, carried->initial));
    set_value(step, carried->inside, insides_of(inner.running));
  } else {
    PUSH(inner.running, add_carried(copy, uniform_value(step, carried->initial)));
    replace(&step->uniform, carried->inside, inner.running.items[0]->inside);
  }
  if (diverges) inner.kept = carry_lanes(copy, lanes_of(step, carried->initial));
  return inner;
}

static void close_inner(Step *step, const Carried *carried, Inner inner, Node *runs) {
  int bits = mask_bits_for(step, carried->inside);
  Lanes result;
  if (is_varying(step, carried->inside)) {
    result = hand_on(inner.running, lanes_of(step, carried->next));
  } else {
    inner.running.items[0]->next = uniform_value(step, carried->next);
    Node *scalar = inner.running.items[0]->result;
    if (!is_varying(step, carried->result)) {
      replace(&step->uniform, carried->result, scalar);
      return;
    }
    Node *stand_in = variable(scalar->type);
    replace(&step->uniform, stand_in, scalar);
    result = lanes_of(step, stand_in);
  }
  if (inner.kept.count)
    result = hand_on(inner.kept,
                     select_lanes(mask_of(step, runs, bits), lanes_of(step, carried->next), insides_of(inner.kept)));
  else if (!is_true(runs))
    result = select_lanes(mask_of(step, runs, bits), result, lanes_of(step, carried->initial));
  set_value(step, carried->result, result);
}

static void widen_loop(Step *step, const Statement *statement) {
  const Loop *loop = statement->loop;
  bool diverges = is_divergent(step->plan->varying, loop), ends_by_lane = is_varying(step, loop->end);
  Guard guard = guard_of(step, statement);
  if (ends_by_lane) guard.per_lane = both(guard.per_lane, less(loop->begin, loop->end));
  Node *entered = any_passes(step, guard), *runs = guard.per_lane;
  Loop *copy = new_loop(uniform_value(step, loop->begin), ends_by_lane ? NULL : uniform_value(step, loop->end));
  replace(&step->uniform, loop->counter, copy->counter);
  Carriers active = {0};
  if (diverges) {
    active = carry_lanes(copy, live_mask(step, runs, step->plan->mask_bits));
    runs = variable(BOOL_TYPE);
    scope_add(step->plan->varying, runs);
    set_value(step, runs, insides_of(active));
  }
  Inner *inners = NEW_ARRAY(Inner, loop->carried.count + 1);
  for (int at = 0; at < loop->carried.count; at++)
    inners[at] = open_inner(step, copy, loop->carried.items[at], diverges);

  Node *enclosing = step->enclosing;
  Block *out = step->out;
  step->enclosing = runs;
  step->out = &copy->body;
  step->spills = step->unchanged = (Map){0};
  widen_block(step, loop->body);
  if (diverges) {
    Guard goes_on =
        split_guard(step, ends_by_lane ? both(loop->again, less(plus(loop->counter, 1), loop->end)) : loop->again);
    Lanes next = mask_of(step, both(runs, goes_on.per_lane), step->plan->mask_bits);
    hand_on(active, next);
    copy->again = both(goes_on.whole, any_lane(next));
  } else {
    copy->again = uniform_value(step, loop->again);
  }
  for (int at = 0; at < loop->carried.count; at++) close_inner(step, loop->carried.items[at], inners[at], runs);
  step->enclosing = enclosing;
  step->out = out;
  step->spills = step->unchanged = (Map){0};
  emit_loop(out, NULL, entered, copy);
}

static void call_once(Step *step, const Statement *call) {
  Statement *copy = emit_copy(step->out, call);
  copy->guard = any_passes(step, guard_of(step, call));
  copy->arguments = (Nodes){0};
  FOR_EACH(argument, call->arguments) PUSH(copy->arguments, uniform_value(step, argument));
  replace(&step->uniform, call->result, copy->result = variable(call->result->type));
}

void widen_block(Step *step, Block block) {
  for (int at = 0; at < block.count; at++) {
    const Statement *statement = block.items[at];
    const Group *group = map_get(&step->plan->groups, statement);
    if (group) {
      group->is_serial ? widen_serial(step, group->members) : widen_group(step, group);
      at += group->members.count - 1;
    } else if (statement->kind == LOOP) {
      (map_get(&step->plan->across, statement) ? widen_across : widen_loop)(step, statement);
    } else if (statement->kind == CALL) {
      (is_varying(step, statement->result) ? widen_call : call_once)(step, statement);
    } else {
      (statement->kind == PREFETCH ? widen_prefetch : widen_access)(step, statement);
    }
    if (block.items[at]->kind == STORE) step->unchanged = (Map){0};
  }
}
