#include "lower/vector/streaming.h"

#include "ir/logic.h"
#include "ir/target.h"

enum { STREAM_AHEAD_BYTES = 8192 };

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

Streaming plan_streaming(const Plan *plan, Node *facts, const Surroundings *surroundings) {
  Streaming streaming = {.applies = truth(false), .lanes = plan->narrow};
  if (!target.has_streaming_stores || !plan->is_light || target.favours_size || is_always_short(plan->loop) ||
      has_loop(plan->loop->body) || folds_floats(plan))
    return streaming;
  FOR_EACH(store, plan->loop->body) {
    if (store->kind != STORE || !may_stream(plan, store, facts, surroundings)) continue;
    map_put(&streaming.stores, store, store);
    while (streaming.lanes * plan_walk(plan, store).stride->value < CACHE_LINE) streaming.lanes *= 2;
  }
  if (streaming.stores.count == 0) return streaming;
  streaming.applies = moves_more_than(UNCACHED_BYTES, plan->loop, surroundings->longest, surroundings);
  *surroundings->streams = either(*surroundings->streams, streaming.applies);
  return streaming;
}

static void prefetch_loads(Step *step) {
  const Plan *plan = step->plan;
  Map streams_seen = {0};
  FOR_EACH(load, plan->loop->body) {
    Walk walk = load->kind == LOAD ? plan_walk(plan, load) : (Walk){GATHERED};
    if (!rises_densely(load, walk) || depends(plan->scope, walk.origin)) continue;
    Node *stream = form_node(&(Form){form_of(to_index(load->address))->terms});
    if (tile_of(load->address) || map_get(&streams_seen, stream)) continue;
    map_put(&streams_seen, stream, load);
    Statement hint = {PREFETCH, .is_streaming = true, .guard = truth(true),
                      .address = displace(load->address, index_constant(STREAM_AHEAD_BYTES)), .value = walk.stride};
    widen_prefetch(step, &hint);
  }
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
  prefetch_loads(step);
}
