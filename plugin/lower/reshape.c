#include "lower/reshape.h"

#include "analysis/pointer.h"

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
  Statement *nest = loop_statement(inner->site, outer->guard, with_body(inner->loop, block_of(sunk)));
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

static bool load_alike(const Statement *statement, Rewriter *first, Rewriter *other) {
  return statement->kind == LOAD && rewrite(first, statement->guard) == rewrite(other, statement->guard) &&
         rewrite(first, statement->address) == rewrite(other, statement->address);
}

static void jam_block(Block block, Rewriter *copies, int factor, Block *out) {
  FOR_EACH(statement, block) {
    if (statement->loop && run_alike(statement, copies, factor)) {
      jam_loop(statement, copies, factor, out);
      continue;
    }
    for (Rewriter *copy = copies; copy < copies + factor; copy++) {
      if (copy != copies && load_alike(statement, copies, copy))
        replace(copy, statement->result, rewrite(copies, statement->result));
      else
        copy_statement(copy, statement, out);
    }
  }
}

Statement *jam(const Statement *statement, int factor, Block *out) {
  const Loop *loop = statement->loop;
  Node *groups = floor_divide(maximum(difference(loop->end, loop->begin), index_constant(0)), factor);
  Loop *jammed = new_loop(index_constant(0), groups);
  Rewriter *copies = NEW_ARRAY(Rewriter, factor);
  for (int copy = 0; copy < factor; copy++)
    replace(&copies[copy], loop->counter, plus(add(loop->begin, times(jammed->counter, factor)), copy));
  jam_block(loop->body, copies, factor, &jammed->body);
  emit_loop(out, statement->site, statement->guard, jammed);
  return rewrite_loop(&(Rewriter){0}, statement, add(loop->begin, times(groups, factor)), loop->end);
}

Statement *flattened(const Statement *outer) {
  const Loop *rows = outer->loop;
  const Statement *inner = inner_axis(rows);
  if (!inner || rows->body.count != 1 || !is_true(inner->guard) || has_loop(inner->loop->body)) return NULL;
  const Loop *columns = inner->loop;
  if (!is_value(rows->begin, 0) || !is_value(columns->begin, 0) || rows->carried.count != columns->carried.count)
    return NULL;
  for (int at = 0; at < rows->carried.count; at++)
    if (columns->carried.items[at]->initial != rows->carried.items[at]->inside ||
        rows->carried.items[at]->next != columns->carried.items[at]->result)
      return NULL;
  Scope *counters = scope_of_variable(rows->counter);
  scope_add(counters, columns->counter);
  FOR_EACH(carried, rows->carried) scope_add(counters, carried->inside);
  FOR_EACH(statement, columns->body)
    FOR_EACH(operand, operands_of(statement)) {
      if (!depends(counters, operand)) continue;
      Linear along, down;
      if (operand != statement->address || operand == statement->value || depends(counters, base_of(operand)))
        return NULL;
      if (!as_linear(form_of(offset_of(operand)), columns->counter, scope_of_variable(columns->counter), &along) ||
          !as_linear(form_of(along.rest), rows->counter, counters, &down) || depends(counters, along.slope) ||
          !is_value(difference(down.slope, multiply(along.slope, columns->end)), 0))
        return NULL;
    }
  FOR_EACH(carried, columns->carried)
    if (depends(counters, carried->next)) return NULL;
  Rewriter rewriter = {0};
  replace(&rewriter, rows->counter, index_constant(0));
  Node *zero = index_constant(0);
  Loop *loop = new_loop(zero, multiply(maximum(rows->end, zero), maximum(columns->end, zero)));
  loop->is_lane = true;
  /* The addresses were simplified with the column's range in mind, so they are rebuilt from their forms. */
  FOR_EACH(access, all_accesses(columns->body)) {
    Linear along;
    if (!depends(counters, access->address)) continue;
    as_linear(form_of(offset_of(access->address)), columns->counter, scope_of_variable(columns->counter), &along);
    replace(
        &rewriter, access->address,
        displace(base_of(access->address), add(rewrite(&rewriter, along.rest), multiply(along.slope, loop->counter))));
  }
  for (int at = 0; at < rows->carried.count; at++)
    replace(&rewriter, columns->carried.items[at]->inside, add_carried(loop, rows->carried.items[at]->initial)->inside);
  finish_copy(&rewriter, columns, loop);
  for (int at = 0; at < rows->carried.count; at++) loop->carried.items[at]->result = rows->carried.items[at]->result;
  return loop_statement(inner->site, outer->guard, loop);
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
