/* The vector code keeps the source's order but for three things: a group is loaded at its first member and stored at
   its last, the serial group is made at its last, and what a scan folds is loaded before the scan's value is used.
   The dependence check sees the new order and so covers every swap. */
#include <stdlib.h>

#include "ir/attempt.h"
#include "ir/target.h"
#include "lower/vector/plan.h"

enum { MAX_GROUP = 64 };

static bool can_share_group(const Plan *plan, const Loop *loop, const Statement *leader, const Statement *access) {
  if (access->kind != leader->kind || !same_type(access_type(access), access_type(leader))) return false;
  if (base_of(access->address) != base_of(leader->address) || map_get(&plan->groups, access)) return false;
  int known = plan_walk(plan, access).pattern == GATHERED ? leader->guard->newest : 0;
  return access->kind == STORE || access->guard == leader->guard || access->guard->newest <= loop->counter->id ||
         access->guard->newest <= known;
}

/* The most elements that one group may span. */
static int group_span(const Statement *access, Walk walk) {
  if (is_interleaved(access, walk)) return (int)(llabs(walk.stride->value) / access_bytes(access));
  bool is_scatter = access->kind == STORE && walk.pattern == GATHERED;
  return walk.pattern >= STRIDED && !is_scatter && access_type(access).kind != KIND_POINTER ? MAX_GROUP : 0;
}

/* Keeps the members by rising address. */
static void join_group(Plan *plan, Group *group, Statement *access) {
  PUSH(group->members, access);
  map_put(&plan->groups, access, group);
  for (Statement **place = group->members.items + group->members.count - 1;
       place > group->members.items && distance(place[-1]->address, access->address)->value < 0; place--) {
    place[0] = place[-1];
    place[-1] = access;
  }
}

/* Only loads under one guard may share a slot. */
static bool has_room(const Group *group, const Statement *access, int64_t span_bytes) {
  FOR_EACH(member, group->members) {
    Node *gap = distance(member->address, access->address);
    if (!is_constant(gap) || gap->value % access_bytes(access) || !is_between(gap, 1 - span_bytes, span_bytes - 1))
      return false;
    if (gap->value == 0 && (access->kind == STORE || access->guard != member->guard)) return false;
  }
  return true;
}

static void form_group(Plan *plan, const Loop *loop, int first) {
  Statement *leader = loop->body.items[first];
  int span = group_span(leader, plan_walk(plan, leader));
  Group *group = NEW(Group);
  for (int at = first; at < loop->body.count && span; at++) {
    Statement *access = loop->body.items[at];
    if (can_share_group(plan, loop, leader, access) && has_room(group, access, (int64_t)span * access_bytes(leader)))
      join_group(plan, group, access);
  }
}

static bool is_scattered(const Plan *plan, const Statement *statement) {
  return is_access(statement) &&
         (plan_walk(plan, statement).pattern == GATHERED || plan_walk(plan, statement).pattern == UNIFORM);
}

/* Whether a load reads what a serial store writes, and gives its value only to such stores. */
static bool feeds_only_scatters(const Plan *plan, const Statement *load) {
  Scope *scope = scope_of_variable(load->result);
  bool is_updated = false;
  FOR_EACH(statement, plan->loop->body) {
    bool is_scatter = statement->kind == STORE && map_get(&plan->serial, statement);
    if (is_scatter ? depends(scope, statement->address) : statement_depends(scope, statement)) return false;
    is_updated |= is_scatter && base_of(statement->address) == base_of(load->address);
  }
  FOR_EACH(carried, plan->loop->carried)
    if (depends(scope, carried->next)) return false;
  return is_updated;
}

static void form_serial_group(Plan *plan) {
  Group *group = NEW(Group);
  group->is_serial = true;
  FOR_EACH(store, plan->loop->body)
    if (store->kind == STORE && is_scattered(plan, store) && !packed_address(plan, store))
      map_put(&plan->serial, store, store);
  FOR_EACH(access, plan->serial.count ? plan->loop->body : (Block){0})
    if (access->kind == STORE ? map_get(&plan->serial, access) != NULL
                              : is_scattered(plan, access) && feeds_only_scatters(plan, access))
      PUSH(group->members, access);
  FOR_EACH(member, group->members) {
    map_put(&plan->serial, member, member);
    if (group->members.count > 1) map_put(&plan->groups, member, group);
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
  FOR_EACH(member, together) map_put(&scheduler->visited, member, member);
  FOR_EACH(member, all_statements(together))
    FOR_EACH(operand, operands_of(member)) place_inputs_of(scheduler, operand);
  FOR_EACH(member, together) PUSH(scheduler->order, member);
}

static bool waits_for_later_store(const Plan *plan, const Statement *statement) {
  const Group *group = map_get(&plan->groups, statement);
  if (group && (statement->kind == STORE || group->is_serial))
    FOR_EACH(member, group->members)
      if (member->order > statement->order) return true;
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
    if (!waits_for_later_store(plan, statement)) place(&scheduler, statement);
  loop->body = scheduler.order;
}

void schedule(Plan *plan) {
  int order = 0;
  FOR_EACH(access, all_accesses(plan->loop->body)) access->order = order++;
  form_serial_group(plan);
  schedule_body(plan, plan->loop);
}
