/* A stencil in Triton's style copies a block and its border to a tile, and reads that at several offsets. If the region
   stores nothing to the memory copied, forwarding can make those loads from there, and the tile goes. */
#include "analysis/path.h"
#include "analysis/pointer.h"
#include "ir/rewrite.h"
#include "lower/region/versions.h"

/* The load of a contiguous row that the store puts in a tile, with or without padding; or null. */
static Statement *copied_row(const Path *store) {
  const Loop *lanes = store->loops.count ? store->loops.items[store->loops.count - 1]->loop : NULL;
  if (!lanes || !lanes->is_lane || store->statement->kind != STORE || !tile_of(store->statement->address)) return NULL;
  FOR_EACH(load, lanes->body)
    if (load->kind == LOAD && is_copy_of(store->statement->value, load) && base_of(load->address)->op == OP_INPUT &&
        !base_of(load->address)->object && walk_of(load, lanes->counter, varying_in(lanes)).pattern == CONTIGUOUS)
      return load;
  return NULL;
}

/* Whether the store is the tile's only one, and something reads neighbours within a row of it. */
static bool fills_stencil_tile(const Path *store, Block accesses) {
  Layout layout;
  const Statement *first = NULL;
  bool has_neighbours = false;
  if (!find_layout(store, NEW(Scope), &layout) || !layout.rank) return false;
  FOR_EACH(access, accesses) {
    if (access == store->statement || base_of(access->address) != base_of(store->statement->address)) continue;
    if (access->kind == STORE) return false;
    Node *gap = distance((first = first ?: access)->address, access->address);
    has_neighbours |=
        is_constant(gap) && (layout.rank == 1 ? gap->value : gap->value % layout.strides[layout.rank - 2]);
  }
  return has_neighbours;
}

Node *assume_unchanged_sources(Region *region) {
  Block accesses = all_accesses(region->body), involved = {0};
  Rewriter rewriter = {0};
  FOR_EACH(path, paths_in(region->body)) {
    if (path->statement->kind == DOT) return NULL;
    const Statement *load = copied_row(path);
    if (load && fills_stencil_tile(path, accesses))
      replace(&rewriter, base_of(load->address), marked_input(base_of(load->address), INPUT_IS_ASSUMED));
  }
  if (!rewriter.images.count) return NULL;
  FOR_EACH(access, accesses) {
    bool is_source = map_get(&rewriter.images, base_of(access->address));
    if (is_source && access->kind == STORE) return NULL;
    if (is_source || (access->kind == STORE && !tile_of(access->address))) PUSH(involved, access);
  }
  Node *condition = bases_are_apart(box_of_block(region->body), involved);
  if (condition) rewrite_region(&rewriter, region);
  return condition;
}
