/* The last axis of a nest is the vector's unless the strides say otherwise. Each way of lowering a nest either
   succeeds or declines, and they are tried in order. */
#include "lower/nest.h"

#include "analysis/pointer.h"
#include "analysis/reorder.h"
#include "ir/attempt.h"
#include "ir/target.h"
#include "lower/passes.h"
#include "lower/reshape.h"
#include "lower/vector/plan.h"

/* A last axis of at most this many lanes is unrolled, if the one before it makes a better vector. */
enum { SHORT_AXIS = 8 };

/* Roughly the instructions for a register of lanes along the loop. */
static int cost_along(const Loop *loop, bool is_last_axis) {
  Scope *varying = varying_in(loop);
  int cost = 0;
  FOR_EACH(access, all_accesses(loop->body)) {
    Walk walk = walk_of(access, loop->counter, varying);
    int lane_by_lane = access->kind == STORE ? 24 : 12;
    /* An index that is not linear here is usually a wrap or a clamp, and a run-time stride of the last axis is 1. */
    bool may_be_cheap = walk.pattern == GATHERED ? !depends(scope_of_block(loop->body), access->address) : is_last_axis;
    if (walk.pattern == CONTIGUOUS || walk.pattern == REVERSED)
      cost += 1;
    else if (is_interleaved(access, walk) || (walk.pattern != STRIDED && walk.pattern != UNIFORM && may_be_cheap))
      cost += 3;
    else if (walk.pattern != UNIFORM)
      cost += lane_by_lane;
  }
  return cost;
}

/* The one lane loop in the body, if it has no other inside. */
static Statement *only_inner_lanes(const Loop *loop) {
  Statement *found = NULL;
  FOR_EACH(statement, loop->body) {
    if (!statement->loop || !has_lane_loop(block_of(statement))) continue;
    if (found || !statement->loop->is_lane || statement->loop->is_fallback || has_lane_loop(statement->loop->body))
      return NULL;
    found = statement;
  }
  return found && is_counted(found->loop) && is_counted(loop) ? found : NULL;
}

static const Site *declined_inside(Block body) {
  FOR_EACH(statement, all_statements(body))
    if (statement->loop && statement->loop->is_lane && statement->site && statement->site->is_declined)
      return statement->site;
  return NULL;
}

static void with_last_axis_unrolled(const Statement *statement, const Surroundings *surroundings, Block *out) {
  Block body = {0};
  FOR_EACH(inner, statement->loop->body) {
    int64_t trips = inner->loop ? constant_trips(inner->loop) : -1;
    if (!has_lane_loop(block_of(inner))) {
      PUSH(body, inner);
      continue;
    }
    if (trips < 0 || trips > SHORT_AXIS || has_lane_loop(inner->loop->body)) does_not_apply();
    int bytes = 0;
    FOR_EACH(access, all_accesses(inner->loop->body))
      bytes = access_bytes(access) > bytes ? access_bytes(access) : bytes;
    bool fills_vector = trips * bytes >= 16 && cost_along(inner->loop, true) * 4 < cost_along(statement->loop, false);
    if (fills_vector || trips * bytes >= target.vector_bytes) does_not_apply();
    unroll(inner, &body);
    if (inner->site) inner->site->fused_into = statement->site;
  }
  Statement *single = emit_loop(&(Block){0}, statement->site, statement->guard, with_body(statement->loop, body));
  Rewriter reuser = {.on_statement = reuse_statement};
  lower_axis(rewrite_loop(&reuser, single, statement->loop->begin, statement->loop->end), surroundings, out);
}

/* The outer axis is the vector's, and the inner one a loop within each step. */
static void along_outer_axis(const Statement *statement, const Surroundings *surroundings, Block *out) {
  Lowering lowering = begin_lowering(statement);
  Node *is_independent =
      is_counted(statement->loop) && moves_every_store(statement->loop) ? is_nest_independent(lowering.current) : NULL;
  Statement *inner = only_inner_lanes(statement->loop);
  if (is_independent && inner && !moves_every_store(inner->loop)) {
    require(&lowering, is_independent);
    lowering.current = marked_independent(lowering.current);
  }
  Block code = {0};
  lower_axis(with_inner_accumulators(lowering.current), surroundings, &code);
  finish_lowering(&lowering, code, out);
}

static void by_better_axis(const Statement *statement, const Surroundings *surroundings, Block *out) {
  const Loop *loop = statement->loop;
  const Statement *inner = only_inner_lanes(loop);
  if (!inner || (cost_along(loop, false) >= cost_along(inner->loop, true) && !folds_across(loop, inner)))
    does_not_apply();
  bool can_swap = inner_axis(loop) && !has_private_tile(loop) && !has_private_tile(inner->loop) &&
                  !loop->carried.count && !inner->loop->carried.count && moves_every_store(loop) &&
                  moves_every_store(inner->loop);
  Lowering lowering = begin_lowering(statement);
  if (can_swap) widen_indices(&lowering);
  Node *is_independent = can_swap ? is_nest_independent(lowering.current) : NULL;
  if (!is_independent) {
    along_outer_axis(statement, surroundings, out);
    return;
  }
  require(&lowering, is_independent);
  Block code = {0};
  lower_rows(interchanged(marked_independent(lowering.current)), surroundings, &code);
  finish_lowering(&lowering, code, out);
}

static void lower_nest(const Statement *statement, const Surroundings *surroundings, Block *out) {
  statement = with_inner_accumulators(statement);
  static Strategy *const preferred[] = {with_last_axis_unrolled, by_better_axis};
  for (size_t at = 0; at < sizeof preferred / sizeof *preferred; at++)
    if (!try_strategy(preferred[at], statement, surroundings, out)) return;
  if (statement->site && !statement->site->remark) statement->site->remark = "an outer axis of vectorised lanes";
  Block by_rows = {0};
  lower_rows(statement, surroundings, &by_rows);
  const Site *declined = declined_inside(statement->loop->body);
  if (!declined || try_strategy(along_outer_axis, statement, surroundings, out)) emit_all(out, by_rows, truth(true));
}

static void lower_lanes(const Statement *statement, const Surroundings *surroundings, Block *out) {
  const char *reason = try_strategy(lower_axis, statement, surroundings, out);
  if (!reason) return;
  emit_copy(out, statement);
  if (!statement->site) return;
  statement->site->remark = reason;
  statement->site->is_declined = true;
}

void lower_block(Block block, const Surroundings *surroundings, Block *out) {
  FOR_EACH(statement, block) {
    const Loop *loop = statement->loop;
    if (!loop || loop->is_fallback || !has_lane_loop(block_of(statement)))
      PUSH(*out, statement);
    else if (!loop->is_lane)
      lower_rows(statement, surroundings, out);
    else
      (has_lane_loop(loop->body) ? lower_nest : lower_lanes)(statement, surroundings, out);
  }
}

void lower_nests(Region *region) {
  Block out = {0};
  Map loaded = {0};
  FOR_EACH(load, all_accesses(region->body))
    if (load->kind == LOAD) map_put(&loaded, base_of(load->address), load);
  FOR_EACH(statement, region->body) {
    Node *streams = truth(false);
    Surroundings surroundings = {
        .streams = &streams, .loaded = &loaded, .first_id = statement->loop ? statement->loop->counter->id : 0};
    lower_block(block_of(statement), &surroundings, &out);
    if (!is_false(streams)) emit(&out, FENCE, NULL, streams);
  }
  region->body = out;
}
