/* A tile of rows and columns suits a transpose. Where every access runs along the rows, it only makes them short:

     for (block ...) tl_each(i, m, j, n) at(i, block * n + j)

   If no row touches what another does, the first block takes the columns of all of them. Otherwise it keeps its own, so
   one copy of the loops serves both cases. */
#include "analysis/pointer.h"
#include "analysis/reorder.h"
#include "lower/region/merge.h"
#include "lower/nest/nest.h"
#include "lower/region/passes.h"
#include "lower/nest/reshape.h"
#include "lower/vector/plan.h"

static bool runs_along_rows(const Loop *columns) {
  Scope *varying = varying_in(columns), *data = scope_of_block(columns->body);
  FOR_EACH(access, columns->body) {
    if (!is_access(access)) return false;
    Walk walk = walk_of(access, columns->counter, varying);
    if (walk.pattern == GATHERED ? depends(data, access->address)
                                 : walk.pattern >= STRIDED && !is_interleaved(access, walk))
      return false;
  }
  return true;
}

/* The rows, each over `width` columns from `first` on; null if the block matters in another way too. */
static Statement *with_columns(const Loop *blocks, Node *first, Node *width) {
  const Statement *rows = blocks->body.items[0], *columns = inner_axis(rows->loop);
  Loop *wide = new_loop(index_constant(0), width);
  Merger merger = merger_of(blocks, columns->loop, exact_binary(OP_ADD, first, wide->counter));
  Block body = {0};
  FOR_EACH(load, rows->loop->body)
    if (load != columns) PUSH(body, rewrite_in_place(&merger.rewriter, load));
  Node *guard = rewrite(&merger.rewriter, columns->guard);
  wide->is_lane = true;
  finish_copy(&merger.rewriter, columns->loop, wide);
  emit_loop(&body, columns->site, guard, wide);
  return merger.has_failed ? NULL : emit_loop(&(Block){0}, rows->site, rows->guard, with_body(rows->loop, body));
}

static Node *are_independent(const Statement *rows) {
  Lowering lowering = begin_lowering(rows);
  trim_nest(&lowering);
  widen_indices(&lowering);
  Node *condition = is_nest_independent(lowering.current);
  return condition && moves_every_store(lowering.current->loop) ? as_one_test(both(lowering.condition, condition))
                                                                : NULL;
}

static bool untile_loop(Statement *statement, Block *out, void *context) {
  (void)context;
  const Loop *blocks = statement->loop;
  const Statement *rows = blocks->body.count == 1 ? inner_axis(blocks) : NULL,
                  *columns = rows ? inner_axis(rows->loop) : NULL;
  if (!columns || blocks->is_fallback || rows->loop->is_fallback || columns->loop->is_fallback) return false;
  if (blocks->carried.count || rows->loop->carried.count || columns->loop->carried.count || has_private_tile(blocks) ||
      has_private_tile(rows->loop) || depends(scope_of(blocks), rows->guard))
    return false;
  Node *width = columns->loop->end, *zero = index_constant(0);
  if (constant_trips(columns->loop) <= 0 || columns->loop->begin != zero || blocks->begin != zero ||
      !runs_along_rows(columns->loop) || !moves_every_store(columns->loop))
    return false;
  Node *all = multiply(maximum(blocks->end, zero), width);
  const Statement *whole = with_columns(blocks, zero, all);
  Node *condition = whole ? are_independent(whole) : NULL;
  if (!condition) return false;
  Loop *loop = with_body(
      blocks, block_of(with_columns(blocks, times(blocks->counter, width->value), choose(condition, all, width))));
  loop->end = choose(condition, minimum(blocks->end, index_constant(1)), blocks->end);
  emit_loop(out, statement->site, statement->guard, loop);
  return true;
}

void untile_rows(Region *region) { transform_loops(region, untile_loop, NULL); }
