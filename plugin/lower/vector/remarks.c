/* What `report` says of a vectorised loop and its accesses. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "lower/vector/indexing.h"

static const char *pattern_name(const Plan *plan, const Statement *access) {
  Walk walk = plan_walk(plan, access);
  const Group *group = map_get(&plan->groups, access);
  if (is_interleaved(access, walk) && group && group->members.count > 1) return "interleaved";
  if (walk.pattern != GATHERED && walk.pattern != UNIFORM && !is_interleaved(access, walk) && group &&
      group->members.count * access_bytes(access) >= 16)
    return "transposed";
  if (packed_address(plan, access)) return "packed";
  if (plan_repeat(plan, access).period && !depends(plan->varying, access->guard)) return "repeated";
  switch (walk.pattern) {
  case UNIFORM: return "uniform";
  case CONTIGUOUS: return "contiguous";
  case REVERSED: return "reversed";
  case RUNTIME_STRIDED: return "run-time stride";
  case GATHERED:
    return access->kind == STORE                           ? "scatter"
           : is_table_lookup(plan, access, &(Indexing){0}) ? "gather from registers"
                                                           : "gather";
  default: break;
  }
  int64_t stride = walk.stride->value, bytes = access_bytes(access);
  return stride % bytes ? arena_format("stride %" PRId64 " bytes", stride)
                        : arena_format("stride %" PRId64, stride / bytes);
}

/* What picks the row of a contiguous access, if the loops around it load or wrap an index; else null. */
static const char *row_name(const Statement *access, const Surroundings *surroundings, const Plan *plan) {
  Scope *loaded = NEW(Scope), *counters = NEW(Scope);
  Loops loops = {0};
  PUSH(loops, plan->loop);
  FOR_EACH(loop, surroundings->loops) PUSH(loops, loop);
  FOR_EACH(loop, loops)
    FOR_EACH(statement, all_statements(block_of(&(Statement){.kind = LOOP, .loop = (Loop *)loop}))) {
      if (statement->loop && statement->loop->end) scope_add(counters, statement->loop->counter);
      if (statement->kind == LOAD && depends(counters, statement->address)) scope_add(loaded, statement->result);
    }
  if (depends(loaded, access->address)) return access->kind == LOAD ? "row gather" : "row scatter";
  FOR_EACH(term, form_of(offset_of(access->address))->terms)
    for (int at = 0; at < term->degree; at++) {
      Node *atom = term->factors[at];
      if (atom->op == OP_SELECT && atom->operands[2]->op == OP_REMAINDER) atom = atom->operands[2];
      bool is_row = term->degree > 1 || llabs(term->coefficient) > access_bytes(access);

      if ((atom->op == OP_REMAINDER || atom->op == OP_AND) && is_row && depends(counters, atom)) return "wrapped rows";
    }
  return NULL;
}

static const char *shape_name(const Plan *plan, const Statement *access, const Surroundings *surroundings) {
  const char *pattern = pattern_name(plan, access);
  bool is_contiguous = strcmp(pattern, "contiguous") == 0;
  const char *rows = is_contiguous ? row_name(access, surroundings, plan) : NULL;
  if (!access->shape) return rows ? rows : pattern;
  if (rows) return arena_format("%s, %s", rows, access->shape);
  return is_contiguous || strcmp(pattern, "uniform") == 0 || strcmp(access->shape, "wrapped columns") != 0
             ? access->shape
             : arena_format("%s, %s", access->shape, pattern);
}

static const char *loop_remark(const Plan *plan) {
  static const char *const role_names[] = {"reduction", "scan", "recurrence", "selection"};
  if (plan->is_better_scalar) return "one lane at a time, which gathers faster than 16-byte vectors do";
  const char *remark = arena_format("vectorised, %d lanes", plan->wide);
  for (RoleKind kind = REDUCTION; kind <= SELECTION; kind++) {
    bool is_present = false;
    FOR_EACH(role, plan->roles) is_present |= role->kind == kind;
    if (is_present) remark = arena_format("%s, %s", remark, role_names[kind]);
  }
  return is_true(both(plan->independence.within_bases, plan->independence.between_bases))
             ? remark
             : arena_format("%s, overlap tested at run time", remark);
}

/* The rows that are left over would give another pattern. */
static bool is_of_several_rows(const char *pattern) {
  return strcmp(pattern, "transposed") == 0 || strcmp(pattern, "interleaved") == 0;
}

void leave_remarks(const Plan *plan, const Surroundings *surroundings) {
  FOR_EACH(statement, all_statements(block_of(plan->statement))) {
    Site *site = statement->site;
    if (!site || statement->is_unreported) continue;
    if (statement == plan->statement) {
      site->remark = loop_remark(plan);
    } else if (statement->loop && statement->loop->is_lane && site != plan->statement->site) {
      site->remark = "runs inside the lanes of another axis";
      FOR_EACH(inner, statement->loop->body)
        if (inner->site) inner->site->is_settled = false;
      FOR_EACH(load, map_get(&plan->across, statement) ? statement->loop->body : (Block){0}) {
        site->remark = "vectorised, and folded for several outer lanes at once";
        if (load->site) load->site->remark = "contiguous, mask: none";
        if (load->site) load->site->is_settled = true;
      }
    } else if (statement->kind == CALL) {
      site->remark = "made one lane at a time";
    } else if (is_access(statement) && !site->is_settled) {
      const char *mask = site->mask ? site->mask : describe_mask(statement->guard, plan->loop->counter, plan->varying);
      site->remark = arena_format("%s, mask: %s", shape_name(plan, statement, surroundings), mask);
    }
    site->is_declined = false;
    if (is_access(statement)) site->is_settled |= is_of_several_rows(pattern_name(plan, statement));
  }
}
