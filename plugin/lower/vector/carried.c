/* Reductions, scans, recurrences and selections in vectors. */
#include "ir/attempt.h"
#include "ir/logic.h"
#include "ir/target.h"
#include "lower/vector/fold.h"
#include "lower/vector/narrow_sums.h"

static Lanes single(Node *node) {
  Lanes value = {0};
  PUSH(value, node);
  return value;
}

static int index_of(const Plan *plan, const Role *role) {
  int at = 0;
  while (plan->roles.items[at] != role) at++;
  return at;
}

static Type type_of(const Role *role) { return role->carried->inside->type; }
static bool runs_along(const Role *role) { return role->kind == SCAN || role->kind == RECURRENCE; }

/* A lane's position counts from 1, so that 0 is a lane that never led. */
static Type position_type(const Role *leader) {
  return scalar_type(KIND_UNSIGNED, leader->is_key && type_of(leader).bits == 64 ? 64 : 32);
}

/* A payload that follows from the counter is computed once, from the winning position. */
static bool is_recomputed(const Plan *plan, const Role *role) {
  Scope *data = scope_of_block(plan->loop->body);
  FOR_EACH(carried, plan->loop->carried) scope_add(data, carried->inside);
  return role->kind == SELECTION && !role->is_key && !depends(data, role->value);
}

static Lanes identities(const Plan *plan, const Role *role, int lanes) {
  if (type_of(role).kind != KIND_BOOL) return broadcast(identity_of(role->fold.op, type_of(role)), lanes);
  Type type = register_type(scalar_type(KIND_BOOL, plan->mask_bits), lanes);
  Lanes mask = {0};
  for (int lane = 0; lane < lanes; lane += type.lanes) PUSH(mask, constant(type, role->fold.op == OP_AND));
  return mask;
}

/* Whether every accumulator can start from the initial value, which then needs no fold of its own at the end. */
static bool starts_everywhere(const Role *role) {
  Node *initial = role->carried->initial;
  Op op = role->fold.op;
  if (!is_constant(initial) || initial->type.kind == KIND_BOOL) return false;
  return initial == identity_of(op, initial->type) ||
         (op == OP_ADD ? is_value(initial, 0) : op != OP_MULTIPLY && op != OP_XOR);
}

static Lanes *new_state(const Plan *plan) { return NEW_ARRAY(Lanes, 2 * plan->roles.count + 1); }

static Lanes *fresh_state(const Plan *plan, int lanes) {
  Lanes *state = new_state(plan);
  for (int at = 0; at < plan->roles.count; at++) {
    const Role *role = plan->roles.items[at];
    int sums = lanes / terms_per_lane(plan, role);
    if (role->kind == REDUCTION)
      state[2 * at] = starts_everywhere(role) ? broadcast(role->carried->initial, sums) : identities(plan, role, sums);
    if (runs_along(role)) state[2 * at] = single(role->carried->initial);
    if (role->kind == SELECTION && !is_recomputed(plan, role)) state[2 * at] = broadcast(role->carried->initial, lanes);
    if (role->leader == role) state[2 * at + 1] = broadcast(constant(position_type(role), 0), lanes);
  }
  return state;
}

Lanes *initial_state(const Plan *plan) { return fresh_state(plan, plan->narrow); }

Lanes *enter_state(const Plan *plan, const Lanes *between, int lanes) {
  Lanes *state = fresh_state(plan, lanes);
  for (int at = 0; at < 2 * plan->roles.count; at++) {
    if (between[at].count == 0) continue;
    if (runs_along(plan->roles.items[at / 2])) {
      state[at] = single(broadcast(between[at].items[0], lanes).items[0]);
      continue;
    }
    Lanes pieces = regrouped(state[at], part_type(between[at]).lanes);
    for (int part = 0; part < between[at].count; part++) pieces.items[part] = between[at].items[part];
    state[at] = regrouped(pieces, part_type(state[at]).lanes);
  }
  return state;
}

static Lanes rank_of(const Role *leader, Lanes positions) {
  if (leader->keeps_last) return positions;
  return map_parts(OP_ADD, positions, broadcast(constant(position_type(leader), -1), lane_count(positions)));
}

/* Where the upper half of a selection's lanes beats the lower, at the width of its positions. */
static Lanes upper_half_wins(const Role *leader, Lanes key, Lanes positions) {
  Lanes lower = rank_of(leader, half_of(positions, 0)), upper = rank_of(leader, half_of(positions, 1));
  Lanes wins = leader->keeps_last ? map_parts(OP_LESS, lower, upper) : map_parts(OP_LESS, upper, lower);
  if (!leader->is_key) return wins;
  int bits = position_type(leader).bits, rises = leader->fold.op == OP_MAX;
  Lanes beats = map_parts(OP_LESS, half_of(key, !rises), half_of(key, rises)),
        ties = map_parts(OP_EQUAL, half_of(key, 0), half_of(key, 1));
  return map_parts(OP_OR, resize_mask(beats, bits), map_parts(OP_AND, resize_mask(ties, bits), wins));
}

static Lanes *halve(const Plan *plan, const Lanes *state) {
  Lanes *halved = new_state(plan);
  for (int at = 0; at < 2 * plan->roles.count; at++) {
    const Role *role = plan->roles.items[at / 2];
    if (state[at].count == 0 || runs_along(role)) {
      halved[at] = state[at];
    } else if (role->kind == REDUCTION) {
      halved[at] = fold_lanes(role->fold.op, half_of(state[at], 0), half_of(state[at], 1));
    } else {
      int leader = index_of(plan, role->leader);
      Lanes wins = resize_mask(upper_half_wins(role->leader, state[2 * leader], state[2 * leader + 1]),
                               part_type(state[at]).bits);
      halved[at] = select_lanes(wins, half_of(state[at], 1), half_of(state[at], 0));
    }
  }
  return halved;
}

Lanes *leave_state(const Plan *plan, const Lanes *inside, int lanes) {
  Lanes *state = new_state(plan);
  for (int at = 0; at < 2 * plan->roles.count; at++) {
    const Role *role = plan->roles.items[at / 2];
    state[at] = inside[at].count && runs_along(role)
                    ? single(convert(type_of(role), extract(inside[at].items[0], 0, 1)))
                    : inside[at];
  }
  for (; lanes > plan->narrow; lanes /= 2) state = halve(plan, state);
  return state;
}

void open_carried(Step *step) {
  for (int at = 0; at < step->plan->roles.count; at++) {
    Role *role = step->plan->roles.items[at];
    if (runs_along(role)) map_put(&step->lazy, role->carried->inside, role);
    if (role->kind == SCAN && is_true(role->fold.guard)) map_put(&step->lazy, role->fold.combined, role);
    if (role->kind == SCAN) map_put(&step->lazy, role->carried->next, role);
    if (!runs_along(role) && step->state[2 * at].count) set_value(step, role->carried->inside, step->state[2 * at]);
  }
}

/* The value in the one lane where the mask is on. */
static Node *only_lane(Lanes mask, Lanes value) {
  Type type = with_kind(part_type(value), KIND_UNSIGNED);
  Lanes bits = {0};
  FOR_EACH(part, value) PUSH(bits, bitcast(type, part));
  bits =
      select_lanes(resize_mask(mask, type.bits), bits, broadcast(constant(element_type(type), 0), lane_count(value)));
  return bitcast(element_type(part_type(value)), fold_across(OP_OR, bits));
}

static Node *last_lane_everywhere(Node *vector) {
  int wanted[MAX_REGISTER_LANES];
  for (int lane = 0; lane < vector->type.lanes; lane++) wanted[lane] = vector->type.lanes - 1;
  return permute(vector, vector, wanted);
}

/* Each lane gets the value of the one before it, and the first gets the last of `before`. */
static Lanes shifted_in(Node *before, Lanes value) {
  int lanes = before->type.lanes, wanted[MAX_REGISTER_LANES];
  for (int lane = 0; lane < lanes; lane++) wanted[lane] = lanes - 1 + lane;
  Lanes result = {0};
  FOR_EACH(part, value) {
    PUSH(result, permute(before, part, wanted));
    before = part;
  }
  return result;
}

static void resolve_scan(Step *step, const Role *role, Lanes *state) {
  const Fold *fold = &role->fold;
  Lanes terms = vector_of(step, fold->term), neutral = identities(step->plan, role, step->lanes), running = {0};
  terms = select_lanes(live_mask(step, fold->guard, type_of(role).bits), terms, neutral);
  /* Folding into the identity first turns a NaN, which a maximum skips, into nothing. */
  if (type_of(role).kind == KIND_FLOAT && (fold->op == OP_MIN || fold->op == OP_MAX))
    terms = fold_lanes(fold->op, neutral, terms);
  Node *before = state->items[0], *carry = before;
  FOR_EACH(part, terms) {
    Node *local = prefix_in_register(fold->op, part);
    PUSH(running, apply_fold(fold->op, carry, local));
    carry = apply_fold(fold->op, carry, last_lane_everywhere(local));
  }
  set_value(step, role->carried->inside, shifted_in(before, running));
  set_value(step, role->carried->next, running);
  if (is_true(fold->guard)) set_value(step, fold->combined, running);
  *state = single(carry);
}

static void resolve_recurrence(Step *step, const Role *role, Lanes *state) {
  Lanes value = vector_of(step, role->carried->next);
  set_value(step, role->carried->inside, shifted_in(state->items[0], value));
  Node *last = last_lane_everywhere(value.items[value.count - 1]);
  if (step->limit) {
    Type type = scalar_type(KIND_UNSIGNED, last->type.bits);
    Node *live = minimum(subtract(step->limit, step->first), index_constant(step->lanes));
    Lanes is_last = map_parts(OP_EQUAL, series(type, step->lanes, 1), broadcast(convert(type, live), step->lanes));
    last = splat(only_lane(is_last, value), last->type.lanes);
  }
  *state = single(last);
}

void resolve_lazy(Step *step, const Role *role) {
  (role->kind == SCAN ? resolve_scan : resolve_recurrence)(step, role, &step->state[2 * index_of(step->plan, role)]);
}

static Lanes where_live(Step *step, Node *condition, Lanes value, Lanes otherwise) {
  return select_lanes(live_mask(step, condition, part_type(value).bits), value, otherwise);
}

Lanes *next_state(Step *step) {
  const Plan *plan = step->plan;
  Lanes *state = step->state;
  for (int at = 0; at < plan->roles.count; at++) {
    const Role *role = plan->roles.items[at];
    if (runs_along(role))
      vector_of(step, role->carried->inside);
    else if (role->kind == SELECTION && state[2 * at].count)
      state[2 * at] = where_live(step, role->leader->condition, vector_of(step, role->value), state[2 * at]);
    else if (map_get(&plan->narrow_sums, role))
      state[2 * at] = add_narrow_terms(step, map_get(&plan->narrow_sums, role), state[2 * at]);
    else if (role->kind == REDUCTION)
      state[2 * at] = where_live(step, truth(true), lanes_of(step, role->carried->next), state[2 * at]);
    if (role->leader != role) continue;
    Node *position = convert(position_type(role), plus(subtract(plan->loop->counter, plan->loop->begin), 1));
    state[2 * at + 1] = where_live(step, role->condition, vector_of(step, position), state[2 * at + 1]);
  }
  return state;
}

static Node *winning_position(const Plan *plan, const Lanes *state, const Role *leader) {
  int at = index_of(plan, leader);
  Lanes ranks = rank_of(leader, state[2 * at + 1]), key = state[2 * at];
  Op op = leader->keeps_last ? OP_MAX : OP_MIN;
  if (leader->is_key) {
    Lanes is_best = map_parts(OP_EQUAL, key, broadcast(fold_across(leader->fold.op, key), plan->narrow));
    Lanes worst = broadcast(identity_of(op, position_type(leader)), plan->narrow);
    ranks = select_lanes(resize_mask(is_best, position_type(leader).bits), ranks, worst);
  }
  return plus(fold_across(op, ranks), !leader->keeps_last);
}

static bool folds_alike(const Role *first, const Role *second) {
  return second->kind == REDUCTION && first->fold.op == second->fold.op && same_type(type_of(first), type_of(second));
}

/* Two or four reductions of one kind share their shuffles. */
static Node *fold_with_neighbours(const Plan *plan, const Lanes *between, int role_index) {
  const Role *role = plan->roles.items[role_index];
  Type type = part_type(between[2 * role_index]);
  Nodes vectors = {0};
  int own = 0;
  for (int at = 0; at < plan->roles.count; at++) {
    if (at == role_index) own = vectors.count;
    if (folds_alike(role, plan->roles.items[at])) PUSH(vectors, fold_to_register(role->fold.op, between[2 * at], type));
  }
  int first = own / 4 * 4, count = vectors.count - first > 2 ? 4 : vectors.count - first;
  if (count == 1 || count > type.lanes) return fold_across(role->fold.op, between[2 * role_index]);
  while (vectors.count < first + count) PUSH(vectors, vectors.items[first]);
  return extract(fold_each(role->fold.op, vectors.items + first, count), own % 4 * type.lanes / count, 1);
}

Node *final_value(const Plan *plan, const Lanes *between, int role_index) {
  const Role *role = plan->roles.items[role_index];
  Lanes value = between[2 * role_index];
  Node *initial = role->carried->initial;
  if (runs_along(role)) return value.items[0];
  if (role->kind == REDUCTION && initial->type.kind == KIND_BOOL)
    return binary(role->fold.op, initial,
                  less(fold_across(role->fold.op, mask_to_integers(value)),
                       constant(scalar_type(KIND_SIGNED, plan->mask_bits), 0)));
  if (role->kind == REDUCTION) {
    Node *total = fold_with_neighbours(plan, between, role_index);
    return starts_everywhere(role) ? total : apply_fold(role->fold.op, initial, total);
  }

  Node *position = winning_position(plan, between, role->leader), *winner;
  if (is_recomputed(plan, role)) {
    winner = substitute(role->value, plan->loop->counter, add(plan->loop->begin, plus(to_index(position), -1)));
  } else {
    Lanes positions = between[2 * index_of(plan, role->leader) + 1];
    winner =
        convert(initial->type, only_lane(map_parts(OP_EQUAL, positions, broadcast(position, plan->narrow)), value));
  }
  return choose(equal(position, constant(position->type, 0)), initial, winner);
}
