/* A masked store cannot be forwarded to the load that follows it, which stalls every short row that passes through
   a tile. Nothing else can see a tile, so the tails of its accesses are whole vectors; this makes the room. */
#include "analysis/pointer.h"
#include "ir/target.h"
#include "lower/region/passes.h"

static Node *padded(Rewriter *rewriter, Node *node) {
  (void)rewriter;
  if (!node->object || !node->object->is_overrun) return NULL;
  return scratch((node->object->bytes + 2 * target.vector_bytes - 1) / target.vector_bytes * target.vector_bytes);
}

void pad_tiles(Region *region) { rewrite_region(&(Rewriter){.on_node = padded}, region); }
