/*   tl_each(i, m, j, n) pointers[i][j] = table + index[i] * width + j;
   Later stores may change `index`, so the tile cannot be replaced by a formula that loads from it. Once the indices
   are copied to a tile of their own it can, and its users see contiguous rows instead of a gather. */
#include "analysis/path.h"
#include "analysis/pointer.h"
#include "ir/rewrite.h"
#include "lower/region/passes.h"

/* The nest's one store, if that fills a tile with pointers, or a tile of several axes with integers. */
static const Path *store_of_indices(Statement *nest, Layout *layout) {
  const Path *store = NULL;
  FOR_EACH(path, paths_in((Block){&nest, 1})) {
    if (path->statement->kind == LOAD) continue;
    if (store || path->statement->kind != STORE || !tile_of(path->statement->address)) return NULL;
    store = path;
  }
  if (!store || !find_layout(store, scope_of(nest->loop), layout) || layout->rank != store->loops.count ||
      layout->loops[0] != nest)
    return NULL;
  Type type = store->statement->value->type;
  bool holds_indices = type.kind == KIND_POINTER || (is_integer(type) && type.bits >= 32 && layout->rank > 1);
  return holds_indices && is_value(layout->origin, 0) && is_true(store->statement->guard) && !nest->loop->carried.count
             ? store
             : NULL;
}

static void stage(Statement *nest, Statement *load, int64_t rows, Block *out) {
  /* The large tile has no more rows than this, unless its inner loops are empty; then any entry will do. */
  Node *tile = scratch(rows * access_bytes(load));
  tile->object = NEW(Object);
  *tile->object = (Object){tile->value, .is_local = true, .is_tile = true};
  Node *address = displace(tile, times(nest->loop->counter, access_bytes(load))),
       *end = minimum(nest->loop->end, index_constant(rows));
  Block body = {0};
  emit_copy(&body, load);
  emit_store(&body, NULL, truth(true), address, load->result);
  PUSH(*out, rewrite_loop(&(Rewriter){0}, emit_loop(&(Block){0}, NULL, nest->guard, with_body(nest->loop, body)),
                          nest->loop->begin, end));
  if (has_loop(nest->loop->body))
    address = substitute(address, nest->loop->counter, minimum(nest->loop->counter, index_constant(rows - 1)));
  *load = (Statement){LOAD, .guard = truth(true), .result = load->result, .address = address};
}

static Block stage_block(Block block) {
  Block out = {0};
  FOR_EACH(nest, block) {
    Layout layout;
    const Path *store = nest->loop && nest->loop->is_lane ? store_of_indices(nest, &layout) : NULL;
    if (nest->loop && !store) nest->loop->body = stage_block(nest->loop->body);
    FOR_EACH(load, store ? nest->loop->body : (Block){0}) {
      bool is_index = load->kind == LOAD && is_integer(load->result->type) && !tile_of(load->address);
      if (!is_index || statement_depends(scope_of_block(nest->loop->body), load)) continue;

      stage(nest, load, base_of(store->statement->address)->object->bytes / layout.strides[0] + 1, &out);
    }
    PUSH(out, nest);
  }
  return out;
}

void stage_indices(Region *region) { region->body = stage_block(region->body); }
