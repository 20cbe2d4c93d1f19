/* A short inner reduction over contiguous memory, such as the dot product of one quantised block. Each lane of the
   step runs it in vectors of its own, and one tree of shuffles then folds all those vectors into one, which costs
   far less than folding each by itself. */
#include "ir/attempt.h"
#include "ir/target.h"
#include "lower/vector/fold.h"
#include "lower/vector/records.h"

enum { MAX_INNER_REGISTERS = 4 };

static void try_roles(void *loop) {
  FOR_EACH(role, find_roles(loop))
    if (role->kind != REDUCTION || role->carried->inside->type.kind == KIND_BOOL) decline("it is not a reduction");
}

bool folds_across(const Loop *outer, const Statement *statement) {
  const Loop *loop = statement->loop;
  int64_t trips = constant_trips(loop);
  if (!loop->is_lane || trips <= 0 || (trips & (trips - 1)) || loop->carried.count == 0 || !is_true(statement->guard))
    return false;
  Scope *lanes = varying_in(outer), *across = varying_in(loop), *data = scope_of_block(outer->body);
  FOR_EACH(carried, outer->carried) scope_add(data, carried->inside);
  /* A sum that goes on into the next outer lane needs no fold at all until the end. */
  FOR_EACH(through, outer->carried)
    FOR_EACH(carried, loop->carried)
      if (depends(scope_of_variable(through->inside), carried->initial)) return false;
  Scope *own = scope_of(loop);
  bool reads_rows = false;
  FOR_EACH(load, loop->body) {
    if (load->kind != LOAD || walk_of(load, loop->counter, across).pattern != CONTIGUOUS) return false;
    int64_t bytes = trips * access_bytes(load);
    if (bytes < 16 || bytes > MAX_INNER_REGISTERS * target.vector_bytes) return false;
    reads_rows |= depends(lanes, load->address);
  }
  /* What it takes from the outer lanes must be known in each lane without a vector: the counter, and nothing else. */
  FOR_EACH(statement_in_loop, loop->body)
    FOR_EACH(node, all_nodes(statement_in_loop))
      if (node->op == OP_VARIABLE && depends(data, node) && !depends(own, node)) return false;
  FOR_EACH(carried, loop->carried) {
    Nodes nodes = {0};
    collect_nodes(&nodes, &(Map){0}, carried->next);
    FOR_EACH(node, nodes)
      if (node->op == OP_VARIABLE && depends(data, node) && !depends(own, node)) return false;
  }
  return reads_rows && !attempt(try_roles, (void *)loop);
}

/* How many lanes' runs one register holds, if each starts where the last ended and only its loads know the lane. */
static int runs_per_register(const Step *step, const Loop *loop) {
  Scope *counters = scope_of_variable(loop->counter);
  int bytes = 0, runs = 1;
  scope_add(counters, step->plan->loop->counter);
  FOR_EACH(carried, loop->carried)
    if (depends(counters, carried->next)) return 1;
  FOR_EACH(load, loop->body) {
    Walk walk = walk_of(load, step->plan->loop->counter, scope_of_variable(step->plan->loop->counter));
    if (bytes && bytes != constant_trips(loop) * access_bytes(load)) return 1;
    bytes = (int)constant_trips(loop) * access_bytes(load);
    if (!walk.stride || !is_value(walk.stride, bytes) || !is_true(load->guard)) return 1;
  }
  while (runs < step->lanes && 2 * runs * bytes <= target.vector_bytes) runs *= 2;
  return runs;
}

static const Plan *plan_runs(const Step *step, const Statement *statement, int lane, int runs) {
  Rewriter rewriter = {0};
  const Loop *loop = statement->loop;
  replace(&rewriter, step->plan->loop->counter, plus(step->first, lane));
  Statement *copy = rewrite_loop(&rewriter, statement, loop->begin, plus(loop->begin, runs * constant_trips(loop)));
  FOR_EACH(carried, copy->loop->carried) carried->initial = variable(carried->initial->type);
  Lowering lowering = {.current = copy};
  narrow_arithmetic(&lowering);

  return plan_loop(lowering.current);
}

/* Runs the inner loop for some lanes, from `lane` on. Returns its state, with one entry in use for each role. Several
   runs take one step, so that each has lanes of the state to itself. */
static Lanes *run_for_lanes(Step *step, const Plan *plan, int lane, int runs) {
  int trips = (int)constant_trips(plan->loop), lanes = runs == 1 && plan->wide < trips ? plan->wide : trips;
  if (lanes < plan->narrow) decline("its inner loop is shorter than a vector");
  Node *live = step->limit && runs > 1 ? times(plus(subtract(step->limit, step->first), -lane), trips / runs) : NULL;
  Block code = {0};
  Lanes *state = enter_state(plan, initial_state(plan), lanes);
  for (int first = 0; first < trips; first += lanes) {
    Step inner = {plan,
                  lanes,
                  plus(plan->loop->begin, first),
                  live ? add(plan->loop->begin, live) : NULL,
                  .facts = truth(true),
                  .enclosing = truth(true),
                  .out = &code,
                  .state = state};
    open_carried(&inner);
    widen_block(&inner, plan->loop->body);
    state = next_state(&inner);
  }
  emit_all(step->out, code, passes_in_lane(step, step->enclosing, lane));
  return runs > 1 ? state : leave_state(plan, state, lanes);
}

/* Folds neighbouring lanes until so many are left. */
static Lanes fold_neighbours(Op op, Lanes value, int lanes) {
  while (lane_count(value) > lanes) {
    Records pairs = {lane_count(value) / 2, 2, .memory = value}, half = {pairs.lanes, 1};
    value = fold_lanes(op, lanes_from(arranged(&half, &(Field){&pairs, 0}), 0, half.lanes),
                       lanes_from(arranged(&half, &(Field){&pairs, 1}), 0, half.lanes));
  }
  return lanes_from(value, 0, lanes);
}

/* One lane for each of the vectors. */
static Lanes fold_vectors(Op op, const Lanes *vectors, int count) {
  Type type = register_type(element_type(part_type(vectors[0])), count);
  Lanes totals = {0};
  for (int first = 0; first < count; first += type.lanes) {
    Node *registers[MAX_REGISTER_LANES];
    for (int lane = 0; lane < type.lanes; lane++) registers[lane] = fold_to_register(op, vectors[first + lane], type);
    PUSH(totals, fold_each(op, registers, type.lanes));
  }
  return totals;
}

void widen_across(Step *step, const Statement *statement) {
  int runs = runs_per_register(step, statement->loop), count = step->lanes / runs;
  const Plan *plan = NULL;
  Lanes **states = NEW_ARRAY(Lanes *, count), *vectors = NEW_ARRAY(Lanes, count);
  for (int at = 0; at < count; at++)
    states[at] = run_for_lanes(step, plan = plan_runs(step, statement, at * runs, runs), at * runs, runs);
  for (int role = 0; role < statement->loop->carried.count; role++) {
    const Carried *carried = statement->loop->carried.items[role];
    Op op = plan->roles.items[role]->fold.op;
    Lanes in_order = {0};
    for (int at = 0; at < count; at++)
      FOR_EACH(part, vectors[at] = states[at][2 * role]) PUSH(in_order, part);
    Lanes totals = runs > 1 ? fold_neighbours(op, in_order, step->lanes) : fold_vectors(op, vectors, count);
    set_value(step, carried->result, fold_lanes(op, vector_of(step, carried->initial), totals));
  }
}
