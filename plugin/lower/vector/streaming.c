#include "lower/vector/streaming.h"

#include "ir/logic.h"
#include "ir/target.h"

static bool rises_densely(const Statement *access, Walk walk) {
  return walk.pattern == CONTIGUOUS || (is_interleaved(access, walk) && walk.stride->value > 0);
}

static bool may_stream(const Plan *plan, const Statement *store, Node *facts, const Surroundings *surroundings) {
  Walk walk = plan_walk(plan, store);
  if (tile_of(store->address) || !rises_densely(store, walk) || depends(plan->scope, walk.origin)) return false;
  if (map_get(surroundings->loaded, base_of(store->address))) return false;
  if (is_between(difference(plan->loop->end, plan->loop->begin), INT64_MIN, 4 * CACHE_LINE / walk.stride->value - 1))
    return false;
  return plan->wide * walk.stride->value >= CACHE_LINE && is_true(condition_given(store->guard, facts));
}

static void plan_stores(const Plan *plan, Node *facts, const Surroundings *surroundings, Streaming *streaming) {
  if (!target.has_streaming_stores || folds_floats(plan)) return;
  FOR_EACH(store, plan->loop->body) {
    if (store->kind != STORE || !may_stream(plan, store, facts, surroundings)) continue;
    map_put(&streaming->stores, store, store);
    while (streaming->lanes * plan_walk(plan, store).stride->value < CACHE_LINE) streaming->lanes *= 2;
  }
}

/* The condition that the nest soon reads what lies past the row too: the row is long, or the next one follows it. */
static Node *runs_on(const Statement *load, Node *stride, const Surroundings *surroundings) {
  if (!surroundings->loops.count) return truth(true);
  const Loop *rows = surroundings->loops.items[0];
  Node *row = multiply(surroundings->longest, stride), *is_long = less(index_constant(4 * STREAM_AHEAD_BYTES), row);
  Walk down = walk_of(load, rows->counter, scope_of_variable(rows->counter));
  if (down.pattern == UNIFORM) return truth(false);
  if (!down.stride) return truth(true); /* Rows that wrap or are clamped still mostly follow each other. */
  return either(is_long, both(less(index_constant(0), down.stride), at_most(down.stride, times(row, 2))));
}

static void plan_loads(const Plan *plan, const Surroundings *surroundings, Streaming *streaming) {
  Map seen = {0};
  FOR_EACH(load, plan->loop->body) {
    Walk walk = load->kind == LOAD ? plan_walk(plan, load) : (Walk){GATHERED};
    if (!rises_densely(load, walk) || depends(plan->scope, walk.origin) || tile_of(load->address)) continue;
    Node *stream = form_node(&(Form){form_of(to_index(load->address))->terms});
    Node *goes_on = runs_on(load, walk.stride, surroundings);
    if (map_get(&seen, stream) || is_false(goes_on)) continue;
    map_put(&seen, stream, load);
    streaming->goes_on = both(streaming->goes_on, goes_on);
    emit_copy(&streaming->hints, &(Statement){PREFETCH, .value = walk.stride,
                                              .address = displace(load->address, index_constant(STREAM_AHEAD_BYTES))});
  }
}

/* Without streaming stores the phase only fetches ahead. That is left to groups of rows and to hints that the loop
   has. Under threads it would run for some shares only, and the order of a sum must not depend on them. */
static bool repays_fetching(const Plan *plan, const Surroundings *surroundings) {
  FOR_EACH(statement, plan->loop->body)
    if (statement->kind == PREFETCH) return false;
  return !surroundings->is_grouped && !(target.is_threaded && folds_floats(plan));
}

Streaming plan_streaming(const Plan *plan, Node *facts, const Surroundings *surroundings) {
  Streaming streaming = {.applies = truth(false), .goes_on = truth(true), .lanes = plan->narrow};
  if (!plan->is_light || target.favours_size || is_always_short(plan->loop) || has_loop(plan->loop->body))
    return streaming;
  if (plan->has_repeats) streaming.lanes = plan->wide;
  if (plan->roles.count && streaming.lanes < plan->wide) streaming.lanes *= 2;
  plan_stores(plan, facts, surroundings, &streaming);
  plan_loads(plan, surroundings, &streaming);
  Node *is_far = moves_more_than(UNCACHED_BYTES, plan->loop, surroundings->longest, surroundings);
  if (streaming.stores.count) {
    streaming.applies = is_far;
    *surroundings->streams = either(*surroundings->streams, is_far);
  } else if (streaming.hints.count && repays_fetching(plan, surroundings)) {
    streaming.applies = as_one_test(both(is_far, streaming.goes_on));
    streaming.goes_on = truth(true);
  }
  return streaming;
}

void prepare_streaming(const Streaming *streaming, Step *step, Node *begin) {
  const Plan *plan = step->plan;
  Node *streams = truth(true);
  FOR_EACH(store, plan->loop->body) {
    const Group *group = map_get(&plan->groups, store);
    if (!map_get(&streaming->stores, store) || (group && group->members.items[0] != store)) continue;
    Node *address = to_index(substitute(store->address, plan->loop->counter, begin));
    streams = both(streams, equal(binary(OP_AND, address, index_constant(target.vector_bytes - 1)), index_constant(0)));
  }
  step->streamed = &streaming->stores;
  step->streams = as_one_test(streams);
  FOR_EACH(hint, streaming->hints) {
    hint->guard = as_one_test(streaming->goes_on);
    widen_prefetch(step, hint);
  }
}
