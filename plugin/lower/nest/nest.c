/* The last axis of a nest is the vector's unless the strides say otherwise. Each way of lowering a nest either
   succeeds or declines, and they are tried in order. */
#include "lower/nest/nest.h"

#include "analysis/pointer.h"
#include "analysis/reorder.h"
#include "ir/attempt.h"
#include "ir/logic.h"
#include "ir/target.h"
#include "lower/region/passes.h"
#include "lower/nest/reshape.h"
#include "lower/vector/plan.h"

/* A nest of at most this many lanes in all, such as the window of a filter, is unrolled in the same way. */
enum { SHORT_NEST = 49 };

/* Roughly the instructions for a register of lanes along the loop. `outer` is the axis before it, if it is the last. */
static int cost_along(const Loop *loop, Block body, const Loop *outer) {
  Scope *varying = varying_in(loop);
  int cost = 0;
  FOR_EACH(access, all_accesses(body)) {
    Walk walk = walk_of(access, loop->counter, varying);
    int lane_by_lane = access->kind == STORE ? 24 : 12;
    /* An index that is not linear here is usually a wrap or a clamp. A run-time stride of the last axis is 1, unless
       that of the axis before it is. */
    bool may_be_cheap =
        walk.pattern == GATHERED
            ? !depends(scope_of_block(loop->body), access->address)
            : outer && walk_of(access, outer->counter, scope_of_variable(outer->counter)).pattern != CONTIGUOUS;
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

static bool fills_vectors(const Loop *inner, const Loop *outer) {
  int64_t bytes = 0;
  FOR_EACH(access, all_accesses(inner->body)) bytes = access_bytes(access) > bytes ? access_bytes(access) : bytes;
  bytes *= constant_trips(inner);
  return bytes >= target.vector_bytes ||
         (bytes >= 16 && cost_along(inner, inner->body, outer) * 4 < cost_along(outer, outer->body, NULL));
}

/* `copies` is how often the block is repeated in one lane of `axis`. */
static Block with_lanes_unrolled(Block block, const Statement *axis, int64_t copies) {
  Block body = {0};
  FOR_EACH(inner, block) {
    int64_t trips = inner->loop ? constant_trips(inner->loop) : -1;
    if (!has_lane_loop(block_of(inner))) {
      PUSH(body, inner);
      continue;
    }
    if (trips < 0 || trips > SHORT_AXIS || copies * trips > SHORT_NEST || inner->loop->is_fallback) does_not_apply();
    if (!has_lane_loop(inner->loop->body) && fills_vectors(inner->loop, axis->loop)) does_not_apply();
    Loop *flat = with_body(inner->loop, with_lanes_unrolled(inner->loop->body, axis, copies * trips));
    unroll(emit_loop(&(Block){0}, inner->site, inner->guard, flat), &body);
  }
  return body;
}

static void with_last_axis_unrolled(const Statement *statement, const Surroundings *surroundings, Block *out) {
  Block body = with_lanes_unrolled(statement->loop->body, statement, 1);
  Statement *single = emit_loop(&(Block){0}, statement->site, statement->guard, with_body(statement->loop, body));
  Rewriter reuser = {.on_statement = reuse_statement};
  single = rewrite_loop(&reuser, single, statement->loop->begin, statement->loop->end);
  lower_axis(with_constants_read(single), surroundings, out);
  FOR_EACH(inner, all_statements(statement->loop->body))
    if (inner->loop && inner->loop->is_lane && inner->site) inner->site->fused_into = statement->site;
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
  if (!inner || (cost_along(loop, loop->body, NULL) >= cost_along(inner->loop, inner->loop->body, loop) &&
                 !folds_across(loop, inner)))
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

/* Whether a mask cuts the inner loop short by the outer counter, which only rows of their own can profit from. */
static bool is_triangular(const Loop *outer, const Loop *inner) {
  Scope *varying = varying_in(outer);
  FOR_EACH(access, all_accesses(inner->body))
    if (depends(varying, access->guard) && !depends(varying, access->address)) return true;
  return is_divergent(varying, inner);
}

/* A mask that moves with both axes leaves an interior only along the longer one. */
static Node *has_interior_across(const Loop *outer, const Loop *inner) {
  FOR_EACH(access, all_accesses(inner->body))
    FOR_EACH(literal, conjuncts(access->guard))
      if (depends(scope_of_variable(outer->counter), literal) && depends(scope_of_variable(inner->counter), literal))
        return at_most(times(difference(inner->end, inner->begin), 4), difference(outer->end, outer->begin));
  return truth(true);
}

/* Any loop, a grid too, may be the vector's axis if its iterations are many and independent, and that is cheaper than
   folding each one's reduction. Under threads the choice would depend on their shares, and so would the sums. */
static void across_reductions(const Statement *statement, const Surroundings *surroundings, Block *out) {
  const Loop *loop = statement->loop;
  const Statement *inner = only_inner_lanes(loop);
  if (!inner || loop->carried.count || target.is_threaded || target.favours_size || has_private_tile(loop))
    does_not_apply();
  statement = with_inner_accumulators(statement);
  inner = only_inner_lanes(loop = statement->loop);
  if (!inner->loop->carried.count || is_triangular(loop, inner->loop) || !moves_every_store(loop) ||
      cost_along(loop, inner->loop->body, NULL) >= cost_along(inner->loop, inner->loop->body, loop))
    does_not_apply();
  Node *has_many = at_most(index_constant(target.vector_bytes), difference(loop->end, loop->begin));
  if (!depends(scope_of(loop), inner->loop->end) && !depends(scope_of(loop), inner->loop->begin))
    has_many = both(has_many, has_interior_across(loop, inner->loop));
  Node *is_independent = is_false(has_many) ? NULL : is_nest_independent(statement);
  if (!is_independent) does_not_apply();
  Node *condition = as_one_test(both(has_many, is_independent));
  Block by_rows = {0}, across = {0}, copy = {0};
  emit_loop_copy(&copy, statement, truth(true));
  lower_rows(copy.items[0], surroundings, &by_rows);
  lower_axis(marked_independent(statement), surroundings, &across);
  emit_all(out, across, condition);
  emit_all(out, by_rows, negation(condition));
}

static void lower_nest(const Statement *statement, const Surroundings *surroundings, Block *out) {
  statement = with_inner_accumulators(statement);
  static Strategy *const preferred[] = {with_last_axis_unrolled, by_better_axis, across_reductions};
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
    else if (loop->is_lane)
      (has_lane_loop(loop->body) ? lower_nest : lower_lanes)(statement, surroundings, out);
    else if (try_strategy(across_reductions, statement, surroundings, out))
      lower_rows(statement, surroundings, out);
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
