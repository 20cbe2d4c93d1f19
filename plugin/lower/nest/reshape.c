#include "lower/nest/reshape.h"

#include "analysis/pointer.h"
#include "analysis/reorder.h"
#include "lower/region/passes.h"

Statement *inner_axis(const Loop *loop) {
  for (int at = 0; at + 1 < loop->body.count; at++)
    if (loop->body.items[at]->kind != LOAD) return NULL;
  Statement *last = loop->body.count ? loop->body.items[loop->body.count - 1] : NULL;
  if (!last || !last->loop || !last->loop->is_lane || !is_counted(last->loop) || !is_counted(loop)) return NULL;
  Scope *scope = scope_of(loop);
  return depends(scope, last->loop->begin) || depends(scope, last->loop->end) ? NULL : last;
}

static Statement *loop_statement(Site *site, Node *guard, Loop *loop) {
  return emit_loop(&(Block){0}, site, guard, loop);
}

Statement *interchanged(const Statement *outer) {
  const Statement *inner = inner_axis(outer->loop);
  Block body = {0};
  for (int at = 0; at + 1 < outer->loop->body.count; at++) PUSH(body, outer->loop->body.items[at]);
  emit_all(&body, inner->loop->body, inner->guard);
  Statement *sunk = loop_statement(outer->site, truth(true), with_body(outer->loop, body));
  Statement *nest = loop_statement(inner->site, both(outer->guard, less(outer->loop->begin, outer->loop->end)),
                                   with_body(inner->loop, block_of(sunk)));
  sunk->loop->source = nest->loop->source = NULL;
  return rewrite_loop(&(Rewriter){0}, nest, inner->loop->begin, inner->loop->end);
}

static bool run_alike(const Statement *statement, Rewriter *copies, int factor) {
  const Loop *loop = statement->loop;
  Node *parts[] = {statement->guard, loop->begin, loop->end};
  for (int at = 0; at < 3; at++)
    for (int copy = 1; copy < factor; copy++)
      if (rewrite(&copies[copy], parts[at]) != rewrite(&copies[0], parts[at])) return false;
  return is_counted(loop);
}

static void jam_block(Block block, Rewriter *copies, int factor, Block *out);

static void jam_loop(const Statement *statement, Rewriter *copies, int factor, Block *out) {
  const Loop *loop = statement->loop;
  Loop *joined = new_loop(rewrite(copies, loop->begin), rewrite(copies, loop->end));
  joined->is_lane = loop->is_lane;
  joined->is_independent = loop->is_independent;
  for (Rewriter *copy = copies; copy < copies + factor; copy++) {
    replace(copy, loop->counter, joined->counter);
    FOR_EACH(carried, loop->carried)
      replace(copy, carried->inside, add_carried(joined, rewrite(copy, carried->initial))->inside);
  }
  jam_block(loop->body, copies, factor, &joined->body);
  Carried **next = joined->carried.items;
  for (Rewriter *copy = copies; copy < copies + factor; copy++)
    FOR_EACH(carried, loop->carried) {
      (*next)->next = rewrite(copy, carried->next);
      replace(copy, carried->result, (*next++)->result);
    }
  emit_loop(out, statement->site, rewrite(copies, statement->guard), joined);
}

static void jam_block(Block block, Rewriter *copies, int factor, Block *out) {
  FOR_EACH(statement, block) {
    if (statement->kind == PREFETCH && statement->value && !statement->is_for_each_row) continue;
    if (statement->loop && run_alike(statement, copies, factor)) {
      jam_loop(statement, copies, factor, out);
      continue;
    }
    for (Rewriter *copy = copies; copy < copies + factor; copy++)
      if (!reuse_in_independent_loop(copy, statement, out)) copy_statement(copy, statement, out);
  }
}

/* Each iteration side by side gets its own copy of the tiles that live for one iteration. */
static void privatise_tiles(const Loop *loop, Rewriter *copy) {
  FOR_EACH(access, all_accesses(loop->body)) {
    Node *tile = base_of(access->address);
    if (!is_private_to(loop, access) || map_get(&copy->images, tile)) continue;
    Node *own = scratch(tile->object->bytes);
    own->object = NEW(Object);
    *own->object = *tile->object;
    replace(copy, tile, own);
  }
}

Node *jam(const Statement *statement, int factor, Block *out) {
  const Loop *loop = statement->loop;
  Node *groups = floor_divide(maximum(difference(loop->end, loop->begin), index_constant(0)), factor);
  Loop *jammed = new_loop(index_constant(0), groups);
  Rewriter *copies = NEW_ARRAY(Rewriter, factor);
  for (int copy = 0; copy < factor; copy++) {
    Node *iteration = exact_binary(OP_ADD, add(loop->begin, times(jammed->counter, factor)), index_constant(copy));
    replace(&copies[copy], loop->counter, iteration);
    if (copy) privatise_tiles(loop, &copies[copy]);
  }
  jam_block(loop->body, copies, factor, &jammed->body);
  Nodes values = {0};
  FOR_EACH(carried, loop->carried) PUSH(values, add_carried(jammed, carried->initial)->inside);
  for (int copy = 0; copy < factor; copy++) {
    for (int at = 0; at < values.count; at++) replace(&copies[copy], loop->carried.items[at]->inside, values.items[at]);
    for (int at = 0; at < values.count; at++)
      jammed->carried.items[at]->next = values.items[at] = rewrite(&copies[copy], loop->carried.items[at]->next);
  }
  emit_loop(out, statement->site, statement->guard, jammed);
  return add(loop->begin, times(groups, factor));
}

Statement *marked_independent(const Statement *nest) {
  Statement *copy = rewrite_in_place(&(Rewriter){0}, nest);
  FOR_EACH(statement, all_statements(block_of(copy)))
    if (statement->loop) statement->loop->is_independent = true;
  return copy;
}

static bool carry_accumulators(Statement *statement, Block *out, void *context) {
  (void)context;
  Lowering lowering = begin_lowering(statement);
  hoist_loads(&lowering, false);
  promote_accumulators(&lowering, false);
  finish_lowering(&lowering, block_of(lowering.current), out);
  return true;
}

Statement *with_inner_accumulators(const Statement *nest) {
  Region body = {.body = nest->loop->body};
  FOR_EACH(carried, nest->loop->carried) PUSH(body.outputs, carried->next);
  PUSH(body.outputs, nest->loop->again);
  transform_loops(&body, carry_accumulators, NULL);
  Loop *loop = with_body(nest->loop, body.body);
  for (int at = 0; at < loop->carried.count; at++) loop->carried.items[at]->next = body.outputs.items[at];
  loop->again = body.outputs.items[loop->carried.count];
  return loop_statement(nest->site, nest->guard, loop);
}
