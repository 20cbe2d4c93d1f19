/* A loop around a lane loop, where both counters appear only as outer * extent + inner, is one long lane loop.
   That undoes blocking that a processor has no use for, and joins the rows of a dense array. The order is unchanged. */
#include "lower/region/merge.h"

#include "analysis/pointer.h"
#include "lower/region/passes.h"
#include "lower/nest/reshape.h"

/* The form in terms of the position, or null. */
static Node *by_position(const Merger *merger, const Form *form) {
  Linear along, down;
  if (!as_linear(form, merger->columns->counter, scope_of_variable(merger->columns->counter), &along)) return NULL;
  if (!as_linear(form_of(along.rest), merger->rows->counter, merger->counters, &down) ||
      depends(merger->counters, along.slope))
    return NULL;
  if (!is_value(difference(down.slope, multiply(along.slope, merger->columns->end)), 0)) return NULL;
  return add(down.rest, multiply(along.slope, merger->position));
}

static bool has_only_invariant_atoms(const Merger *merger, const Form *form) {
  FOR_EACH(term, form->terms)
    for (int at = 0; at < term->degree; at++) {
      const Node *atom = term->factors[at];
      if (depends(merger->moving, atom) && atom != merger->rows->counter && atom != merger->columns->counter)
        return false;
    }
  return true;
}

/* With a counter on each side, as in i < n - block * size. */
static bool is_split_comparison(const Merger *merger, const Node *node) {
  for (int side = 0; side < 2; side++)
    if (node->op != OP_LESS || !is_integer(node->operands[side]->type) ||
        !depends(merger->counters, node->operands[side]) ||
        !is_between(node->operands[side], INT64_MIN / 4, INT64_MAX / 4))
      return false;
  return true;
}

static Node *merge_node(Rewriter *rewriter, Node *node) {
  Merger *merger = (Merger *)rewriter;
  if (!depends(merger->counters, node)) return NULL;
  if (is_split_comparison(merger, node))
    return less(rewrite(rewriter, subtract(to_index(node->operands[0]), to_index(node->operands[1]))),
                index_constant(0));
  if (is_integer(node->type)) {
    bool is_whole = has_only_invariant_atoms(merger, form_of(node));
    const Form *form = is_whole ? form_of(node) : modular_form(node);
    Node *merged = has_only_invariant_atoms(merger, form) ? by_position(merger, form) : NULL;
    if (merged) return (is_whole && node->type.bits < 64 ? exact_convert : convert)(node->type, merged);
  }
  merger->has_failed |= node->op == OP_VARIABLE;
  return NULL;
}

Merger merger_of(const Loop *rows, const Loop *columns, Node *position) {
  Merger merger = {{.on_node = merge_node}, rows, columns, position, scope_of_variable(rows->counter),
                   scope_of(columns)};
  scope_add(merger.counters, columns->counter);
  scope_add(merger.moving, rows->counter);
  FOR_EACH(carried, rows->carried) {
    scope_add(merger.counters, carried->inside);
    scope_add(merger.moving, carried->inside);
  }
  return merger;
}

static bool passes_values_through(const Loop *rows, const Loop *columns) {
  if (rows->carried.count != columns->carried.count) return false;
  FOR_EACH(outer, rows->carried) {
    bool is_passed = false;
    FOR_EACH(inner, columns->carried) is_passed |= inner->initial == outer->inside && inner->result == outer->next;
    if (!is_passed) return false;
  }
  return true;
}

static bool merge_loop(Statement *outer, Block *out, void *context) {
  (void)context;
  const Loop *rows = outer->loop;
  const Statement *inner = inner_axis(rows);
  if (!inner || rows->is_fallback || inner->loop->is_fallback || rows->body.count != 1 ||
      depends(scope_of(rows), inner->guard))
    return false;
  const Loop *columns = inner->loop;
  if (!is_value(rows->begin, 0) || !is_value(columns->begin, 0) || !passes_values_through(rows, columns)) return false;
  Node *zero = index_constant(0);
  Loop *loop = new_loop(zero, multiply(maximum(rows->end, zero), maximum(columns->end, zero)));
  loop->is_lane = true;
  Merger merger = merger_of(rows, columns, loop->counter);
  Nodes results = {0};
  FOR_EACH(carried, columns->carried)
    FOR_EACH(through, rows->carried) {
      if (through->next != carried->result) continue;
      replace(&merger.rewriter, carried->inside, add_carried(loop, through->initial)->inside);
      PUSH(results, through->result);
    }
  finish_copy(&merger.rewriter, columns, loop);
  if (merger.has_failed || results.count != columns->carried.count) return false;
  for (int at = 0; at < results.count; at++) loop->carried.items[at]->result = results.items[at];
  if (outer->site) outer->site->fused_into = inner->site;
  emit_loop(out, inner->site ? inner->site : outer->site, both(outer->guard, inner->guard), loop);
  return true;
}

void merge_axes(Region *region) { transform_loops(region, merge_loop, NULL); }
