#include "lower/vector/plan.h"

#include <stdlib.h>

#include "ir/attempt.h"
#include "ir/logic.h"
#include "ir/target.h"
#include "lower/vector/narrow_sums.h"

/* No vector is shorter than 16 bytes, and a step has at most 128 lanes, so that a byte can number them. */
enum { SHORTEST_VECTOR_BITS = 128, MAX_LANES = 128 };

/* Roughly how many instructions a step of the main loop may have. */
enum { STEP_BUDGET = 200 };

bool is_interleaved(const Statement *access, Walk walk) {
  if (walk.pattern != STRIDED) return false;
  int64_t bytes = access_bytes(access), stride = walk.stride->value / bytes;
  if (walk.stride->value % bytes || stride < -MAX_INTERLEAVE || stride > MAX_INTERLEAVE) return false;
  return bytes >= 4 || target.has_byte_shuffles || (stride > 0 && is_power_of_two(stride));
}

typedef struct {
  int narrowest, widest; /* element bits */
  int cost;              /* instructions for one register of each value */
  int lane_accesses;     /* made one lane at a time */
  int inner_carried;     /* the most varying values that an inner loop carries */
  int gathers;           /* among those */
  int interleaved;       /* accesses */
  bool has_slow_masks;   /* that the target applies one lane at a time */
  bool diverges;
} Census;

static void note_width(Census *census, Type type, bool sets_width) {
  if (type.kind == KIND_BOOL) return;
  if (type.bits < census->narrowest) census->narrowest = type.bits;
  if (sets_width && type.bits > census->widest) census->widest = type.bits;
}

static bool has_mask_from_data(const Plan *plan, const Statement *access) {
  FOR_EACH(literal, conjuncts(access->guard))
    if (depends(plan->varying, literal) && !threshold_of(literal, plan->loop->counter, plan->varying)) return true;
  return false;
}

static void count_statement(const Plan *plan, const Statement *statement, Census *census) {
  if (statement->kind == DOT) decline("it contains tl_dot; move the dot out of the lane loop");
  if (statement->kind == CALL) census->cost += statement->site->is_seldom_reached ? STEP_BUDGET / 20 : STEP_BUDGET;
  if (statement->loop) {
    if (depends(plan->varying, statement->loop->begin))
      decline("an inner loop starts at a different place in each lane");
    int carried_count = 0;
    FOR_EACH(carried, statement->loop->carried) carried_count += depends(plan->varying, carried->inside);
    if (carried_count > census->inner_carried) census->inner_carried = carried_count;
    census->diverges |= is_divergent(plan->varying, statement->loop);
  }
  if (!is_access(statement)) return;
  Walk walk = plan_walk(plan, statement);
  if (walk.pattern == UNIFORM && statement->kind == LOAD) return;
  note_width(census, access_type(statement), true);
  Indexing indexing;
  Type type = with_lanes(access_type(statement), target.vector_bytes / access_bytes(statement));
  if (walk.pattern == GATHERED && is_table_lookup(plan, statement, &indexing))
    census->cost += 2 * table_registers(statement, &indexing);
  else if (is_interleaved(statement, walk) || plan_repeat(plan, statement).period || packed_address(plan, statement))
    census->cost += 3;
  else if (walk.pattern != CONTIGUOUS && walk.pattern != REVERSED)
    census->lane_accesses++, census->gathers += walk.pattern == GATHERED && statement->kind == LOAD;
  census->interleaved += is_interleaved(statement, walk);
  census->has_slow_masks |= !target.has_masked_access(type) && has_mask_from_data(plan, statement);
}

static void count_data(const Plan *plan, Node *node, Map *seen, Census *census) {
  Linear line;
  if (!depends(plan->varying, node) || map_get(seen, node)) return;
  map_put(seen, node, node);
  census->cost++;
  if (threshold_of(node, plan->loop->counter, plan->varying)) return;
  note_width(census, node->type, node->type.kind == KIND_FLOAT || node->type.bits <= 32);
  if (is_integer(node->type) && as_linear(modular_form(node), plan->loop->counter, plan->varying, &line)) return;
  for (int at = 0; at < node->count; at++) count_data(plan, node->operands[at], seen, census);
}

/* What has to be computed in vectors to find the lanes' addresses, or null. */
static Node *data_in_address(const Plan *plan, const Statement *access) {
  Indexing indexing;
  if (!is_access(access) || plan_walk(plan, access).pattern != GATHERED || plan_repeat(plan, access).period)
    return NULL;
  if (!is_table_lookup(plan, access, &indexing)) return access->address;
  return convert(scalar_type(KIND_UNSIGNED, access_type(access).bits), indexing.index);
}

static Census take_census(const Plan *plan) {
  Census census = {.narrowest = 64};
  Map seen = {0};
  Block statements = block_of(plan->statement);
  FOR_EACH(role, plan->roles) {
    const NarrowSum *sum = map_get(&plan->narrow_sums, role);
    if (!sum) continue;
    map_put(&seen, role->carried->next, role);
    Node *parts[] = {sum->guard, sum->operands[0], sum->operands[1]};
    for (int at = 0; at < 3; at++) count_data(plan, parts[at], &seen, &census);
    note_width(&census, sum->operands[0]->type, true);
  }
  FOR_EACH(statement, plan->loop->body) {
    if (!map_get(&plan->across, statement)) {
      FOR_EACH(inner, all_statements(block_of(statement))) PUSH(statements, inner);
    } else
      FOR_EACH(carried, statement->loop->carried) note_width(&census, carried->inside->type, true);
  }
  if (plan->across.count) census.cost += STEP_BUDGET;
  FOR_EACH(statement, statements) {
    if (statement != plan->statement) count_statement(plan, statement, &census);
    FOR_EACH(operand, operands_of(statement))
      count_data(plan, operand == statement->address ? data_in_address(plan, statement) : operand, &seen, &census);
  }
  FOR_EACH(role, plan->roles) {
    note_width(&census, role->carried->inside->type,
               role->kind == SELECTION ? role->is_key : terms_per_lane(plan, role) == 1);
    if (role->kind == SELECTION) note_width(&census, scalar_type(KIND_UNSIGNED, 32), true);
  }
  if (census.widest == 0) census.widest = census.narrowest = census.narrowest < 32 ? census.narrowest : 32;
  return census;
}

/* Enough independent work in a step to cover the latency of its chains, within the registers and the code budget. */
static int choose_unrolling(const Plan *plan, const Census *census) {
  int chains = census->inner_carried + plan->roles.count, factor = census->inner_carried && !census->diverges ? 8 : 4;
  int cost = census->cost + census->lane_accesses * plan->narrow * 8;
  if (target.favours_size || is_always_short(plan->loop) || census->has_slow_masks) return 1;
  if (census->interleaved > target.vector_registers / 4 && !census->inner_carried) return 1; /* Shuffles hold many. */
  if (census->diverges) factor = target.vector_registers / 8;
  while (factor > 1 &&
         (factor * cost > STEP_BUDGET || (!census->diverges && factor * chains > target.vector_registers / 2)))
    factor /= 2;
  return factor;
}

static int power_of_two_above(int64_t value) {
  return value <= 1 ? 1 : value > MAX_LANES ? MAX_LANES : 2 << (63 - __builtin_clzll(value - 1));
}

static int clamp(int value, int low, int high) { return value < low ? low : value > high ? high : value; }

static void choose_lanes(Plan *plan, const Census *census) {
  int least = SHORTEST_VECTOR_BITS / census->narrowest;
  Range trips = range_of(difference(plan->loop->end, plan->loop->begin));
  int most = power_of_two_above(big_low(big_max(trips.high, big(1))));
  if (most < least) most = least;
  plan->narrow = clamp(target.vector_bytes * 8 / census->widest, least, most);
  plan->wide = clamp(plan->narrow * choose_unrolling(plan, census), least, most);
  plan->narrowest_bits = census->narrowest;
  plan->mostly_gathers =
      census->lane_accesses && census->cost <= STEP_BUDGET / 10 * census->lane_accesses && !has_loop(plan->loop->body);
  plan->is_better_scalar = target.vector_bytes == SHORTEST_VECTOR_BITS / 8 && plan->mostly_gathers && census->gathers;
  plan->is_light = census->cost <= STEP_BUDGET / 4 && !census->lane_accesses;
  plan->mask_bits = census->widest;

  plan->independence = check_dependences(plan->statement, plan->varying, &plan->serial, plan->wide);
  plan->wide = plan->independence.lanes;
  if (plan->wide < least) decline_overlap();
  if (plan->narrow > plan->wide) plan->narrow = plan->wide;
}

static bool has_native_masks(const Plan *plan) {
  FOR_EACH(access, all_accesses(plan->loop->body)) {
    Type type = access_type(access);
    if (depends(plan->varying, access->address) &&
        !target.has_masked_access(with_lanes(type, target.vector_bytes * 8 / type.bits)))
      return false;
  }
  return true;
}

static bool updates_in_place(const Loop *loop) {
  FOR_EACH(store, loop->body)
    FOR_EACH(load, loop->body)
      if (store->kind == STORE && load->kind == LOAD && !tile_of(load->address) &&
          base_of(load->address) == base_of(store->address))
        return true;
  return false;
}

Plan *plan_loop(const Statement *loop) {
  Plan *plan = NEW(Plan);

  plan->statement = rewrite_in_place(&(Rewriter){0}, loop);
  plan->loop = plan->statement->loop;
  plan->varying = varying_in(plan->loop);
  plan->scope = scope_of(plan->loop);
  plan->roles = find_roles(plan->loop);
  FOR_EACH(inner, plan->loop->body)
    if (inner->loop && folds_across(plan->loop, inner)) map_put(&plan->across, inner, inner);
  schedule(plan);
  find_narrow_sums(plan);

  Census census = take_census(plan);
  choose_lanes(plan, &census);
  FOR_EACH(load, all_accesses(plan->loop->body)) plan->has_repeats |= plan_repeat(plan, load).period > 0;
  plan->has_native_masks = has_native_masks(plan);
  plan->has_short_tails = plan->has_native_masks && plan->is_light && !plan->roles.count &&
                          !has_loop(plan->loop->body) && !target.favours_size &&
                          plan->narrow / 4 * plan->narrowest_bits >= SHORTEST_VECTOR_BITS &&
                          updates_in_place(plan->loop);
  return plan;
}

bool folds_floats(const Plan *plan) {
  FOR_EACH(role, plan->roles)
    if (role->carried->inside->type.kind == KIND_FLOAT && (role->kind == REDUCTION || role->kind == SCAN)) return true;
  return false;
}
