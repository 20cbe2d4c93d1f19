/* Accesses whose address is the same in every iteration. */
#include "analysis/pointer.h"
#include "ir/logic.h"
#include "ir/target.h"
#include "lower/lowering.h"

Node *some_lane_passes(const Loop *loop, Node *guard, Scope *scope) {
  Node *condition = truth(true), *begin = loop->begin, *end = loop->end;
  FOR_EACH(literal, conjuncts(guard)) {
    Node *threshold = is_counted(loop) ? threshold_of(literal, loop->counter, scope) : NULL;
    if (!depends(scope, literal))
      condition = both(condition, literal);
    else if (!threshold)
      return NULL;
    else if (literal->op == OP_NOT)
      begin = threshold_extreme(OP_MAX, begin, threshold);
    else
      end = threshold_extreme(OP_MIN, end, threshold);
  }
  return begin == loop->begin && end == loop->end ? condition : both(condition, less(begin, end));
}

static bool may_overlap(const Loop *loop, const Statement *first, const Statement *second) {
  return loop->is_independent && !is_unchecked(first->address) ? same_address(first->address, second->address)
                                                               : may_alias(first, second);
}

static Block stores_that_may_change(const Loop *loop, const Statement *load, Block effects) {
  Block stores = {0};
  FOR_EACH(store, effects)
    if (store->kind == STORE && may_overlap(loop, load, store) && target.load_may_see_store(load->site, store->site))
      PUSH(stores, store);
  return stores;
}

typedef struct {
  Node *within_bases, *between_bases;
} Separation;

/* Adds the condition that the access shares no byte with any of the others, or returns false. */
static bool separate(Separation *separation, Box *box, const Statement *access, Block others) {
  FOR_EACH(other, others) {
    Node *apart = other->result || other->value ? are_apart(box, access, other) : NULL;
    if (!apart || is_false(apart)) return false;
    Node **kind =
        base_of(access->address) == base_of(other->address) ? &separation->within_bases : &separation->between_bases;
    *kind = both(*kind, both(box->condition, apart));
  }
  return true;
}

static void require_separation(Lowering *lowering, Separation separation) {
  Node *between_bases = unless_settled(lowering->are_apart, separation.between_bases, &lowering->before);
  require(lowering, either(both(separation.within_bases, between_bases), negation(is_entered(lowering))));
}

typedef struct {
  Block hoisted, kept;
  Block tested; /* the hoisted loads that a store may change */
} Hoisting;

/* A table that each iteration fills alike before it reads it, such as a compound literal. */
static bool fills_table(const Statement *store, Block effects, Scope *scope) {
  Node *tile = store->kind == STORE ? tile_of(store->address) : NULL;
  bool is_read = false;
  FOR_EACH(other, effects) {
    if (!tile || base_of(other->address) != tile) continue;
    is_read |= other->kind == LOAD;
    if (other->kind == STORE && (is_read || !other->value || !is_constant(other->value) ||
                                 !is_constant(offset_of(other->address)) || depends(scope, other->guard)))
      return false;
  }
  return tile && is_read;
}

static bool has_stores_in_loops(const Loop *loop, const Statement *store) {
  FOR_EACH(inner, loop->body)
    if (inner->loop && may_conflict(inner, &(Statement){.kind = LOAD, .address = store->address})) return true;
  return false;
}

/* A load that depends on a tested one could fault on a stale value, unless the first iteration makes it too. */
static Hoisting choose_loads(const Lowering *lowering, Block effects, bool may_test) {
  const Loop *loop = lowering->current->loop;
  Hoisting hoisting = {0};
  Scope *scope = scope_of_variable(loop->counter), *unproved = NEW(Scope);
  FOR_EACH(carried, loop->carried) scope_add(scope, carried->inside);
  Scope *whole = scope_of(loop);
  bool follows_store = false;
  FOR_EACH(statement, loop->body) {
    if (loop->is_lane && fills_table(statement, effects, whole) && !has_stores_in_loops(loop, statement)) {
      emit_copy(&hoisting.hoisted, statement)->guard = both(is_entered(lowering), statement->guard);
      continue;
    }
    bool is_invariant = statement->kind == LOAD && !depends(scope, statement->address);
    Node *wanted = is_invariant ? some_lane_passes(loop, statement->guard, scope) : NULL;
    bool needs_test = wanted && stores_that_may_change(loop, statement, effects).count;
    bool is_risky = (follows_store || depends(scope, statement->guard)) && statement_depends(unproved, statement);
    if (!wanted || is_risky || (needs_test && !may_test)) {
      PUSH(hoisting.kept, statement);
      scope_add_block(scope, block_of(statement));
      FOR_EACH(effect, memory_effects(statement)) follows_store |= effect->kind == STORE;
      continue;
    }
    Statement *load = emit_copy(&hoisting.hoisted, statement);
    load->guard = both(is_entered(lowering), wanted);
    if (needs_test) PUSH(hoisting.tested, load);
    if (needs_test || statement_depends(unproved, statement)) scope_add(unproved, load->result);
  }
  return hoisting;
}

bool hoist_loads(Lowering *lowering, bool may_test) {
  Block effects = memory_effects(lowering->current);
  Hoisting hoisting = choose_loads(lowering, effects, may_test);
  if (hoisting.hoisted.count == 0) return false;
  Loop *loop = with_body(lowering->current->loop, hoisting.kept);
  Box *box = hoisting.tested.count ? box_of_loop(loop) : NULL;
  Separation separation = {truth(true), truth(true)};
  FOR_EACH(load, hoisting.tested)
    if (!separate(&separation, box, load, stores_that_may_change(loop, load, effects)))
      return hoist_loads(lowering, false);
  FOR_EACH(load, hoisting.hoisted)
    if (load->site && loop->is_lane && !load->is_unreported) load->site->remark = "uniform, mask: none, hoisted";

  emit_all(&lowering->before, hoisting.hoisted, truth(true));
  require_separation(lowering, separation);
  set_loop(lowering, loop);
  return true;
}

/* The accesses of a loop's own body to one invariant address. */
typedef struct {
  const Statement *store;
  Map members;
  Block others;     /* accesses elsewhere that may alias it */
  Node *is_read;    /* when the memory may be read before the loop; false if it need not be */
  Node *is_written; /* when it is written, or null if only the loop can tell */
} Accumulator;

static Node *is_inside_tile(const Statement *access) {
  Node *tile = tile_of(access->address);
  if (!tile || !tile->object->bytes) return NULL;
  Node *offset = convert(SIZE_TYPE_64, canonical(offset_of(access->address)));
  return at_most(offset, constant(SIZE_TYPE_64, tile->object->bytes - access_bytes(access)));
}

static bool find_accumulator(const Statement *statement, const Statement *store, Scope *scope, Accumulator *found) {
  const Loop *loop = statement->loop;
  *found = (Accumulator){.store = store, .is_read = truth(false), .is_written = truth(false)};
  FOR_EACH(access, loop->body) {
    if (!is_access(access) || !same_type(access_type(access), access_type(store)) ||
        !same_address(access->address, store->address))
      continue;
    map_put(&found->members, access, access);
    Node *wanted = some_lane_passes(loop, access->guard, scope);
    if (access->kind == STORE) {
      found->is_written = wanted && found->is_written ? either(found->is_written, wanted) : NULL;
      continue;
    }
    if (!wanted && implies(access->guard, found->is_read)) continue;
    if (!wanted && !(wanted = is_inside_tile(store))) return false;
    found->is_read = either(found->is_read, wanted);
  }
  FOR_EACH(other, memory_effects(statement))
    if (!map_get(&found->members, other) && may_overlap(loop, other, store)) PUSH(found->others, other);
  return true;
}

static void promote(Lowering *lowering, const Accumulator *accumulator) {
  const Statement *store = accumulator->store;
  Type type = access_type(store), flag_type = scalar_type(KIND_SIGNED, 32);
  Node *entered = is_entered(lowering);
  Loop *loop = with_body(lowering->current->loop, (Block){0});
  Node *initial = emit_load(&lowering->before, NULL, both(entered, accumulator->is_read), type, store->address)->result;
  Carried *value = add_carried(loop, initial),
          *flag = accumulator->is_written ? NULL : add_carried(loop, constant(flag_type, 0));
  FOR_EACH(statement, lowering->current->loop->body) {
    if (!map_get(&accumulator->members, statement)) {
      PUSH(loop->body, statement);
      continue;
    }
    if (statement->site) {
      statement->site->remark = "kept in a register";
      statement->site->is_settled = true;
    }
    if (statement->kind == LOAD) {
      emit_bind(&loop->body, statement->result, value->next);
      continue;
    }
    value->next = choose(statement->guard, statement->value, value->next);
    if (flag) flag->next = choose(statement->guard, constant(flag_type, 1), flag->next);
  }
  Node *is_written = flag ? negation(equal(flag->result, flag->initial)) : accumulator->is_written;
  emit_store(&lowering->after, store->site, both(entered, is_written), store->address, value->result);
  set_loop(lowering, loop);
  rewrite_current(lowering, &(Rewriter){0});
}

static bool promote_one(Lowering *lowering, bool may_test) {
  const Loop *loop = lowering->current->loop;
  Scope *scope = scope_of(loop);
  Accumulator accumulator;
  FOR_EACH(store, loop->body) {
    if (store->kind != STORE || depends(scope, store->address) ||
        !find_accumulator(lowering->current, store, scope, &accumulator))
      continue;
    if (accumulator.others.count && !may_test) continue;
    Separation separation = {truth(true), truth(true)};
    if (!separate(&separation, box_of_loop(loop), store, accumulator.others)) continue;
    require_separation(lowering, separation);
    promote(lowering, &accumulator);
    return true;
  }
  return false;
}

bool promote_accumulators(Lowering *lowering, bool may_test) {
  bool has_changed = false;
  while (promote_one(lowering, may_test)) has_changed = true;
  return has_changed;
}
