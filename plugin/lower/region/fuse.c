/* Fusion. Triton's style loads tiles in one lane loop, computes in a second and stores in a third. Joined, the tiles
   stay in registers. Stores then overtake later lanes' loads, so overlap is tested first, and the loops as written
   are the fallback. */
#include "analysis/carried.h"
#include "analysis/pointer.h"
#include "analysis/reorder.h"
#include "ir/attempt.h"
#include "ir/logic.h"
#include "lower/region/passes.h"
#include "lower/nest/reshape.h"

/* An access to a tile counts for a third, since most of them go. */
enum { MAX_FUSED_ACCESSES = 48 };

/* The second nest's statements inside the first one's loops, or null if their shapes differ. */
static Statement *joined(const Statement *first, const Statement *second, Rewriter *renaming, Loops *axes) {
  const Loop *a = first->loop, *b = second->loop;
  if (!is_counted(a) || !is_counted(b) || first->guard != rewrite(renaming, second->guard)) return NULL;
  if (a->begin != rewrite(renaming, b->begin) || a->end != rewrite(renaming, b->end)) return NULL;
  replace(renaming, b->counter, a->counter);
  Statement *inner_a = inner_axis(a), *inner_b = inner_axis(b), *inner = NULL;
  if (inner_a && inner_b ? !(inner = joined(inner_a, inner_b, renaming, axes))
                         : has_lane_loop(a->body) || has_lane_loop(b->body))
    return NULL;
  Loop *loop = with_body(a, (Block){0});
  loop->is_independent = false;
  loop->source = NULL;
  b = rewrite_in_place(renaming, second)->loop;
  FOR_EACH(statement, a->body)
    if (statement != inner_a) PUSH(loop->body, statement);
  for (int at = 0; at < b->body.count - (inner != NULL); at++) PUSH(loop->body, b->body.items[at]);
  if (inner) PUSH(loop->body, inner);
  FOR_EACH(carried, b->carried) PUSH(loop->carried, carried);
  PUSH(*axes, loop);
  return emit_loop(&(Block){0}, second->site ? second->site : first->site, first->guard, loop);
}

static void try_roles(void *loop) { find_roles(loop); }

/* Whether the loop writes a tile; and if `reader` is given, one that it reads. */
static bool writes_tile(const Statement *loop, const Statement *reader) {
  FOR_EACH(store, memory_effects(loop)) {
    if (store->kind != STORE || !tile_of(store->address)) continue;
    if (!reader) return true;
    FOR_EACH(load, memory_effects(reader))
      if (load->kind == LOAD && base_of(load->address) == base_of(store->address)) return true;
  }
  return false;
}

/* The joined nest, and what surrounds it. */
typedef struct {
  const Loop *nest;
  Loops axes;
  Box *around;
  Map boxes; /* guard -> Box */
} Joint;

/* The iterations of the nest in which a guard may hold. A block that overhangs its array is no longer than that. */
static Box *box_under(Joint *joint, Node *guard) {
  Box *box = map_get(&joint->boxes, guard);
  if (box) return box;
  map_put(&joint->boxes, guard, box = box_of_loop(joint->nest));
  FOR_EACH(axis, joint->axes) {
    Node *bound = bound_in_guard(guard, axis, box->scope);
    Interval bounds;
    if (!bound || depends(box->scope, axis->begin) || depends(box->scope, axis->end)) continue;
    if (is_between(bound, INT64_MIN / 4, INT64_MAX / 4) && find_bounds(joint->around, form_of(bound), &bounds) &&
        is_true(joint->around->condition))
      bound = bounds.high;
    set_bounds(box, axis->counter, (Interval){axis->begin, plus(minimum(axis->end, maximum(bound, axis->begin)), -1)});
  }
  return box;
}

/* When joined loops keep their result; and the part of that which is about accesses from one pointer. */
typedef struct {
  Node *condition, *within_bases;
} Safety;

static bool may_interleave(Joint *joint, Block earlier, Block later, Safety *safety) {
  FOR_EACH(first, earlier)
    FOR_EACH(second, later) {
      if (!is_access(first) || !is_access(second)) return false;
      if ((first->kind == LOAD && second->kind == LOAD) || !may_alias(first, second)) continue;
      Box *box =
          box_under(joint, tile_of(first->address) ? truth(true) : shared_conjuncts(first->guard, second->guard));
      Node *safe = meet_only_in_step(box, first, second, joint->axes);
      if (!safe) return false;
      safe = both(box->condition, safe);
      safety->condition = both(safety->condition, safe);
      if (base_of(first->address) == base_of(second->address)) safety->within_bases = both(safety->within_bases, safe);
    }
  return true;
}

static bool is_too_long(const Statement *fused) {
  int weight = 0;
  FOR_EACH(access, all_accesses(fused->loop->body)) weight += tile_of(access->address) ? 1 : 3;
  return weight > 3 * MAX_FUSED_ACCESSES;
}

/* Loops that have been joined so far. */
typedef struct {
  Statement *fused;
  Block members;
  Safety safety;
} Fusion;

static Block accesses_and_dots(const Statement *loop) {
  Block list = {0};
  FOR_EACH(statement, all_statements(loop->loop->body))
    if (is_access(statement) || statement->kind == DOT) PUSH(list, statement);
  return list;
}

typedef struct {
  Map accesses; /* tile -> how many accesses the region has to it, as a pointer */
  Map in_dots;  /* the tiles that dots take */
} Fuser;

/* A loop that fills the operand of a dot is better left alone: it may go altogether. */
static bool feeds_lanes(const Fuser *fuser, const Statement *loop) {
  FOR_EACH(store, memory_effects(loop))
    if (store->kind == STORE && map_get(&fuser->in_dots, base_of(store->address))) return false;
  return true;
}

static bool try_to_join(const Fuser *fuser, Fusion *fusion, Statement *next, const Surroundings *surroundings) {
  bool consumes = writes_tile(fusion->fused, next);
  if (!consumes && !(writes_tile(fusion->fused, NULL) && writes_tile(next, NULL) && feeds_lanes(fuser, fusion->fused) &&
                     feeds_lanes(fuser, next)))
    return false;
  Scope *defined = scope_of_block(block_of(fusion->fused));
  Rewriter renaming = {0};
  Loops axes = {0};
  Statement *fused = statement_depends(defined, next) ? NULL : joined(fusion->fused, next, &renaming, &axes);
  if (!fused || is_too_long(fused)) return false;
  Safety safety = {truth(true), fusion->safety.within_bases};
  Joint joint = {fused->loop, axes, box_of_surroundings(surroundings, surroundings->loops.count, NULL)};
  if (!may_interleave(&joint, accesses_and_dots(fusion->fused), accesses_and_dots(rewrite_in_place(&renaming, next)),
                      &safety) ||
      (!consumes && !is_true(safety.condition)) || attempt(try_roles, (void *)axes.items[0]))
    return false;
  fusion->fused = fused;
  fusion->safety = (Safety){both(fusion->safety.condition, safety.condition), safety.within_bases};
  PUSH(fusion->members, next);
  return true;
}

static intptr_t count_for(const Map *counts, const Node *tile) { return (intptr_t)map_get(counts, tile); }

static Map count_accesses(Block block) {
  Map counts = {0};
  FOR_EACH(statement, block)
    FOR_EACH(effect, memory_effects(statement)) {
      Node *tile = tile_of(effect->address);
      if (tile) map_put(&counts, tile, (char *)map_get(&counts, tile) + 1);
    }
  return counts;
}

/* The fallback still reads its tiles, so the fused loop's stores to them must go here. */
static void drop_private_stores(const Fuser *fuser, const Fusion *fusion, Block fused) {
  Map own = count_accesses(fusion->members), read = {0};
  Block accesses = all_accesses(fused);
  FOR_EACH(load, accesses)
    if (load->kind == LOAD) map_put(&read, base_of(load->address), load);
  FOR_EACH(store, accesses) {
    Node *tile = tile_of(store->address);
    if (tile && !map_get(&read, tile) && count_for(&own, tile) == count_for(&fuser->accesses, tile))
      store->guard = truth(false);
  }
}

static void emit_fusion(const Fuser *fuser, const Fusion *fusion, const Surroundings *surroundings, Block *out) {
  if (fusion->members.count < 2) {
    emit_all(out, fusion->members, truth(true));
    return;
  }
  Rewriter fast = {.on_statement = reuse_statement}, slow = {0};
  Block fused = {0}, fallback = {0};
  Node *are_apart = test_before_surroundings(fusion->fused->loop, surroundings);
  if (are_apart) are_apart = as_one_test(both(are_apart, fusion->safety.within_bases));
  Node *condition = unless_settled(are_apart, as_one_test(fusion->safety.condition), out);
  copy_statement(&fast, fusion->fused, &fused);
  drop_private_stores(fuser, fusion, fused);
  emit_all(out, fused, condition);
  copy_block(&slow, fusion->members, &fallback);
  FOR_EACH(statement, fallback) statement->loop->is_fallback = true;
  if (!is_true(condition)) emit_all(out, fallback, negation(condition));
  FOR_EACH(member, fusion->members) {
    if (member->site) member->site->fused_into = fusion->fused->site;
    FOR_EACH(carried, member->loop->carried)
      emit_bind(out, carried->result,
                choose(condition, rewrite(&fast, carried->result), rewrite(&slow, carried->result)));
  }
}

static bool can_pass(const Fusion *fusion, const Statement *statement) {
  Scope *defined = scope_of_block(block_of(fusion->fused));
  return statement->kind == LOAD && !statement_depends(defined, statement) && !may_conflict(fusion->fused, statement);
}

/* The test that picks between the body's one fused loop and its fallback, if the loop does not change that; or null. */
static Node *invariant_test(const Loop *loop) {
  const Statement *fused = NULL;
  FOR_EACH(statement, loop->body) {
    if (!statement->loop || statement->loop->is_fallback) continue;
    if (fused) return NULL;
    fused = statement;
  }
  FOR_EACH(test, fused ? conjuncts(fused->guard) : (Nodes){0})
    FOR_EACH(statement, test->op == OP_WHOLE && !depends(scope_of(loop), test) ? loop->body : (Block){0})
      if (statement->loop && statement->loop->is_fallback && implies(statement->guard, negation(test))) return test;
  return NULL;
}

static Block fuse_block(const Fuser *fuser, Block block, const Surroundings *surroundings);

/* With its test outside, a loop over blocks has one lane loop in it, and the two can become one axis. */
static Block with_fused_body(const Fuser *fuser, Statement *statement, const Surroundings *surroundings) {
  const Loop *loop = statement->loop;
  if (!loop || loop->is_fallback || !has_lane_loop(loop->body)) return block_of(statement);
  Surroundings inside = inside_of(loop, surroundings);
  Block out = {0};
  Statement *fused =
      emit_loop(&out, statement->site, statement->guard, with_body(loop, fuse_block(fuser, loop->body, &inside)));
  Node *test = loop->is_lane ? NULL : invariant_test(fused->loop);
  if (!test) return out;
  Lowering lowering = begin_lowering(fused);
  Rewriter rewriter = {0};
  assume(&rewriter, test);
  rewrite_current(&lowering, &rewriter);
  lowering.original = statement;
  require(&lowering, test);
  out = (Block){0};
  finish_lowering(&lowering, block_of(lowering.current), &out);
  return out;
}

static Block fuse_block(const Fuser *fuser, Block block, const Surroundings *surroundings) {
  Block statements = {0}, out = {0};
  Fusion fusion = {0};
  FOR_EACH(statement, block)
    FOR_EACH(part, with_fused_body(fuser, statement, surroundings)) PUSH(statements, part);
  FOR_EACH(statement, statements) {
    bool is_lanes = statement->loop && statement->loop->is_lane && !statement->loop->is_fallback;
    if (fusion.fused && is_lanes && try_to_join(fuser, &fusion, statement, surroundings)) continue;
    if (!fusion.fused || !can_pass(&fusion, statement)) {
      emit_fusion(fuser, &fusion, surroundings, &out);
      fusion = is_lanes ? (Fusion){statement, block_of(statement), {truth(true), truth(true)}} : (Fusion){0};
    }
    if (!is_lanes) PUSH(out, statement);
  }
  emit_fusion(fuser, &fusion, surroundings, &out);
  return out;
}

void fuse_loops(Region *region) {
  Fuser fuser = {count_accesses(region->body)};
  FOR_EACH(dot, all_statements(region->body))
    if (dot->kind == DOT)
      FOR_EACH(effect, memory_effects(dot)) map_put(&fuser.in_dots, base_of(effect->address), dot);
  region->body = fuse_block(&fuser, region->body, &(Surroundings){0});
}
