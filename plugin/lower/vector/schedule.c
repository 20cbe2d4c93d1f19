/* The vector code keeps the source's order but for three things: a group is loaded at its first member and stored at
   its last, an update loads where it stores, and what a scan folds is loaded before the scan's value is used.
   The dependence check sees the new order and so covers every swap. */
#include <stdlib.h>

#include "ir/attempt.h"
#include "ir/target.h"
#include "lower/vector/plan.h"

enum { MAX_GROUP = 64 };

static bool can_share_group(const Plan *plan, const Loop *loop, const Statement *leader, const Statement *access) {
  if (access->kind != leader->kind || !same_type(access_type(access), access_type(leader))) return false;
  if (base_of(access->address) != base_of(leader->address) || map_get(&plan->groups, access) ||
      map_get(&plan->updates, access))
    return false;
  return access->kind == STORE || access->guard == leader->guard || access->guard->newest <= loop->counter->id;
}

/* The most elements that one group may span. */
static int group_span(const Statement *access, Walk walk) {
  if (is_interleaved(access, walk)) return (int)(walk.stride->value / access_bytes(access));
  bool is_long = walk.pattern == RUNTIME_STRIDED ||
                 (walk.pattern == STRIDED && llabs(walk.stride->value) > MAX_INTERLEAVE * access_bytes(access));
  return is_long && access->kind == LOAD ? MAX_GROUP : 0;
}

static void form_group(Plan *plan, const Loop *loop, int first) {
  Statement *leader = loop->body.items[first], *slots[2 * MAX_GROUP] = {0};
  int span = group_span(leader, plan_walk(plan, leader)), bytes = access_bytes(leader), lowest = 0, highest = 0;
  if (span == 0) return;
  for (int at = first; at < loop->body.count; at++) {
    Statement *access = loop->body.items[at];
    if (!can_share_group(plan, loop, leader, access)) continue;
    Node *gap = distance(leader->address, access->address);
    if (!is_constant(gap) || gap->value % bytes) continue;
    int64_t slot = gap->value / bytes;
    if (slot <= highest - span || slot >= lowest + span || slots[MAX_GROUP + slot]) continue;
    slots[MAX_GROUP + slot] = access;
    lowest = slot < lowest ? (int)slot : lowest;
    highest = slot > highest ? (int)slot : highest;
  }
  Group *group = NEW(Group);
  for (int slot = lowest; slot <= highest; slot++) {
    if (!slots[MAX_GROUP + slot]) continue;
    PUSH(group->members, slots[MAX_GROUP + slot]);
    map_put(&plan->groups, slots[MAX_GROUP + slot], group);
  }
}

static bool is_used_only_by(const Plan *plan, const Statement *load, const Statement *store) {
  Scope *scope = scope_of_variable(load->result);
  FOR_EACH(statement, plan->loop->body)
    if (statement != store && statement_depends(scope, statement)) return false;
  FOR_EACH(carried, plan->loop->carried)
    if (depends(scope, carried->next)) return false;
  return true;
}

static void find_updates(Plan *plan) {
  FOR_EACH(store, plan->loop->body) {
    if (store->kind != STORE) continue;
    Pattern pattern = plan_walk(plan, store).pattern;
    if (pattern != GATHERED && pattern != UNIFORM) continue;
    FOR_EACH(load, plan->loop->body)
      if (load->kind == LOAD && load->order < store->order && same_type(access_type(load), access_type(store)) &&
          same_address(load->address, store->address) && is_used_only_by(plan, load, store))
        map_put(&plan->updates, store, load);
  }
}

typedef struct {
  Plan *plan;
  Map definitions; /* variable -> statement of this body, or Role */
  Map roles, visited;
  Block order;
} Scheduler;

static void place(Scheduler *scheduler, Statement *statement);

static bool first_visit(Scheduler *scheduler, const void *thing) {
  if (map_get(&scheduler->visited, thing)) return false;
  map_put(&scheduler->visited, thing, thing);
  return true;
}

static void place_inputs_of(Scheduler *scheduler, Node *node) {
  if (!depends(scheduler->plan->scope, node) || !first_visit(scheduler, node)) return;
  for (int at = 0; at < node->count; at++) place_inputs_of(scheduler, node->operands[at]);
  Statement *definition = map_get(&scheduler->definitions, node);
  const Role *role = map_get(&scheduler->roles, node);
  if (definition) place(scheduler, definition);
  if (role) place_inputs_of(scheduler, role->carried->next);
}

static void place(Scheduler *scheduler, Statement *statement) {
  if (map_get(&scheduler->visited, statement)) return;
  const Group *group = map_get(&scheduler->plan->groups, statement);
  Block together = group ? group->members : block_of(statement);
  Statement *load = map_get(&scheduler->plan->updates, statement);
  if (load) {
    together = block_of(load);
    PUSH(together, statement);
  }
  FOR_EACH(member, together) map_put(&scheduler->visited, member, member);
  FOR_EACH(member, all_statements(together))
    FOR_EACH(operand, operands_of(member)) place_inputs_of(scheduler, operand);
  FOR_EACH(member, together) PUSH(scheduler->order, member);
}

static bool waits_for_later_store(const Plan *plan, const Statement *statement, Block body) {
  const Group *group = map_get(&plan->groups, statement);
  if (statement->kind == STORE && group)
    FOR_EACH(member, group->members)
      if (member->order > statement->order) return true;
  if (statement->kind == LOAD && plan->updates.count)
    FOR_EACH(store, body)
      if (map_get(&plan->updates, store) == statement) return true;
  return false;
}

static void schedule_body(Plan *plan, Loop *loop) {
  Scheduler scheduler = {.plan = plan};
  for (int at = 0; at < loop->body.count; at++) {
    Statement *statement = loop->body.items[at];
    if (is_access(statement) && !map_get(&plan->groups, statement)) form_group(plan, loop, at);
    if (statement->result) map_put(&scheduler.definitions, statement->result, statement);
    if (!statement->loop) continue;
    schedule_body(plan, statement->loop);
    FOR_EACH(carried, statement->loop->carried) map_put(&scheduler.definitions, carried->result, statement);
  }
  FOR_EACH(role, plan->roles)
    if (loop == plan->loop && (role->kind == SCAN || role->kind == RECURRENCE))
      map_put(&scheduler.roles, role->carried->inside, role);
  FOR_EACH(statement, loop->body)
    if (!waits_for_later_store(plan, statement, loop->body)) place(&scheduler, statement);
  loop->body = scheduler.order;
}

void schedule(Plan *plan) {
  int order = 0;
  FOR_EACH(access, all_accesses(plan->loop->body)) access->order = order++;
  find_updates(plan);
  schedule_body(plan, plan->loop);
}
