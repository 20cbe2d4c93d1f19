/*   for (tap ...) tl_each(i, n) acc[i] += ...    becomes    tl_each(i, n) for (tap ...) sum += ...
   so that the accumulator stays in registers for the whole of the outer loop. */
#include "analysis/pointer.h"
#include "analysis/reorder.h"
#include "lower/region/passes.h"
#include "lower/nest/reshape.h"

/* Walking down the rows of a wide matrix a few registers at a time would defeat the processor's prefetcher. */
enum { MAX_STRIP_BYTES = 1024, SHORT_STRIDE = 64 };

/* A store that the loop makes to the same place in every iteration, after reading it; or null. */
static const Statement *find_accumulator(const Loop *loop) {
  Scope *own = varying_in(loop);
  Block accesses = all_accesses(loop->body);
  FOR_EACH(store, accesses) {
    if (store->kind != STORE || depends(own, store->address) || is_private_to(loop, store)) continue;
    FOR_EACH(load, accesses)
      if (load->kind == LOAD && same_address(load->address, store->address)) return store;
  }
  return NULL;
}

static bool stays_in_cache(const Loop *loop, const Loop *lanes, const Statement *accumulator) {
  const Object *object = base_of(accumulator->address)->object;
  bool is_small = object && object->bytes && object->bytes <= MAX_STRIP_BYTES;
  FOR_EACH(access, lanes->body) /* A step with a gather is one register wide, too narrow to walk far with. */
    if (is_access(access) && walk_of(access, lanes->counter, varying_in(lanes)).pattern == GATHERED &&
        depends(scope_of_block(lanes->body), access->address))
      return false;
  Scope *counter = scope_of_variable(loop->counter), *across = scope_of_variable(lanes->counter);
  spread_through(counter, loop->body);
  FOR_EACH(access, all_accesses(lanes->body)) {
    if (!depends(counter, access->address) || !depends(across, access->address)) continue;
    if (is_small || is_between(lanes->end, INT64_MIN, MAX_STRIP_BYTES / access_bytes(access))) continue;
    Walk walk = walk_of(access, loop->counter, counter);
    Walk along = walk_of(access, lanes->counter, across);
    bool wraps = walk.pattern == GATHERED && along.pattern == GATHERED;
    if (!wraps && (!walk.stride || !is_between(walk.stride, -SHORT_STRIDE, SHORT_STRIDE))) return false;
  }
  return true;
}

/* The innermost axis of the lane nest in the loop, if the loop can pass through all of them. */
static const Loop *last_axis(const Loop *loop) {
  const Statement *inner = inner_axis(loop);
  if (!inner || loop->carried.count || inner->loop->carried.count || !moves_every_store(inner->loop) ||
      has_private_tile(inner->loop) || has_private_tile(loop))
    return NULL;
  if (!has_loop(inner->loop->body)) return inner->loop;
  const Loop *last = last_axis(inner->loop);
  return last && !depends(scope_of(loop), last->end) && !depends(scope_of(loop), last->begin) ? last : NULL;
}

static Statement *sunk(const Statement *statement) {
  Statement *nest = interchanged(statement), *inside = nest->loop->body.items[0];
  if (has_lane_loop(inside->loop->body)) {
    nest->loop->body = block_of(sunk(inside));
    return nest;
  }
  inside->loop->is_lane = false;
  return with_inner_accumulators(nest);
}

/* Such an axis is unrolled instead, and the one around it becomes the vector. */
static bool is_short_last_axis(const Loop *loop, const Loop *lanes) {
  return loop->is_lane && constant_trips(lanes) >= 0 && constant_trips(lanes) <= SHORT_AXIS / 2;
}

static bool sink_loop(Statement *statement, Block *out, void *context) {
  (void)context;
  const Loop *lanes = statement->loop->is_fallback ? NULL : last_axis(statement->loop);
  const Statement *accumulator = lanes && !lanes->is_fallback ? find_accumulator(statement->loop) : NULL;
  if (!accumulator || is_short_last_axis(statement->loop, lanes) ||
      !stays_in_cache(statement->loop, lanes, accumulator))
    return false;
  Lowering lowering = begin_lowering(statement);
  widen_indices(&lowering);
  Node *is_independent = is_nest_independent(lowering.current);
  if (!is_independent) return false;
  require(&lowering, is_independent);
  if (statement->site) statement->site->fused_into = inner_axis(statement->loop)->site;
  finish_lowering(&lowering, block_of(sunk(marked_independent(lowering.current))), out);
  return true;
}

void sink_accumulating_loops(Region *region) { transform_loops(region, sink_loop, NULL); }
