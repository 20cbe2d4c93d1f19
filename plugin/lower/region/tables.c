/* Weights and other small tables that are known while compiling. Their values show how narrow arithmetic can be. */
#include "analysis/pointer.h"
#include "ir/target.h"
#include "lower/region/passes.h"

typedef struct {
  Rewriter rewriter;
  Map entries;  /* an address in a tile -> the one constant that is stored there */
  Map widths;   /* tile -> the first store to it */
  Map changing; /* the tiles that get anything else */
} Folder;

static void note_store(Folder *folder, const Statement *store) {
  Node *tile = tile_of(store->address), *offset = offset_of(store->address);
  const Statement *first = map_get(&folder->widths, tile) ?: store;
  const Node *known = map_get(&folder->entries, store->address);
  if (!store->value || !is_constant(store->value) || !is_constant(offset) || (known && known != store->value) ||
      !first->value || access_bytes(store) != access_bytes(first) || offset->value % access_bytes(store))
    map_put(&folder->changing, tile, tile);
  map_put(&folder->widths, tile, first);
  map_put(&folder->entries, store->address, store->value);
}

static Node *known_value(const Folder *folder, const Statement *load) {
  Node *base = base_of(load->address), *offset = offset_of(load->address);
  if (!base->object || !is_constant(offset)) return NULL;
  if (base->object->is_read_only) return target.read_constant(base, offset->value, load->result->type);
  Node *value = map_get(&folder->changing, base) ? NULL : map_get(&folder->entries, load->address);
  return value && same_type(value->type, load->result->type) ? value : NULL;
}

static bool fold_load(Rewriter *rewriter, Statement *statement, Block *out) {
  (void)out;
  Node *value = statement->kind == LOAD ? known_value((Folder *)rewriter, statement) : NULL;
  if (!value) return false;
  replace(rewriter, statement->result, value);
  if (statement->site) statement->site->remark = "replaced by the table's value";
  return true;
}

void fold_tables(Region *region) {
  Folder folder = {.rewriter.on_statement = fold_load};
  FOR_EACH(statement, region->body)
    FOR_EACH(effect, memory_effects(statement))
      if (effect->kind == STORE && tile_of(effect->address)) note_store(&folder, effect);
  rewrite_region(&folder.rewriter, region);
}

Statement *with_constants_read(const Statement *loop) {
  Folder folder = {.rewriter.on_statement = fold_load};
  return rewrite_loop(&folder.rewriter, loop, loop->loop->begin, loop->loop->end);
}
