/* A short inner reduction over contiguous memory, such as the dot product of one quantised block. Each lane of the
   step runs it in vectors of its own, and one tree of shuffles then folds all those vectors into one, which costs
   far less than folding each by itself. */
#include "ir/attempt.h"
#include "ir/target.h"
#include "lower/vector/fold.h"
#include "lower/vector/step.h"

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

/* Runs the inner loop for one lane. Returns its state, with one entry in use for each role. */
static Lanes *run_for_lane(Step *step, const Statement *statement, int lane, const Plan **planned) {
  Rewriter rewriter = {0};
  replace(&rewriter, step->plan->loop->counter, plus(step->first, lane));
  Statement *copy = rewrite_loop(&rewriter, statement, statement->loop->begin, statement->loop->end);
  FOR_EACH(carried, copy->loop->carried) carried->initial = variable(carried->initial->type);
  Lowering lowering = {.current = copy, .condition = truth(true)};
  narrow_arithmetic(&lowering);
  if (!is_true(lowering.condition)) decline("its inner loop needs a test of its own");
  const Plan *plan = *planned = plan_loop(lowering.current);
  int trips = (int)constant_trips(plan->loop), lanes = plan->wide < trips ? plan->wide : trips;
  if (lanes < plan->narrow) decline("its inner loop is shorter than a vector");
  Block code = {0};
  Lanes *state = enter_state(plan, initial_state(plan), lanes);
  for (int first = 0; first < trips; first += lanes) {
    Step inner = {
        plan,         lanes,         plus(plan->loop->begin, first), .facts = truth(true), .enclosing = truth(true),
        .out = &code, .state = state};
    open_carried(&inner);
    widen_block(&inner, plan->loop->body);
    state = next_state(&inner);
  }
  emit_all(step->out, code, passes_in_lane(step, step->enclosing, lane));
  return leave_state(plan, state, lanes);
}

void widen_across(Step *step, const Statement *statement) {
  const Plan *plan = NULL;
  Lanes **states = NEW_ARRAY(Lanes *, step->lanes);
  for (int lane = 0; lane < step->lanes; lane++) states[lane] = run_for_lane(step, statement, lane, &plan);
  for (int at = 0; at < plan->roles.count; at++) {
    const Carried *carried = statement->loop->carried.items[at];
    Op op = plan->roles.items[at]->fold.op;
    Type type = register_type(carried->inside->type, step->lanes);
    Lanes initial = vector_of(step, carried->initial), result = {0};
    for (int part = 0; part < initial.count; part++) {
      Node *vectors[MAX_REGISTER_LANES];
      for (int lane = 0; lane < type.lanes; lane++)
        vectors[lane] = fold_to_register(op, states[part * type.lanes + lane][2 * at], type);
      PUSH(result, apply_fold(op, initial.items[part], fold_each(op, vectors, type.lanes)));
    }
    set_value(step, carried->result, result);
  }
}
