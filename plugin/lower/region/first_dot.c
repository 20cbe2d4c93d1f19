/* A tile of sums is zeroed, and the first dot then loads those zeros. That dot can start from zero by itself. */
#include "analysis/path.h"
#include "analysis/pointer.h"
#include "ir/logic.h"
#include "lower/region/passes.h"

/* The tile that a nest only writes zeros to, or null. */
static Node *zeroed_tile(Statement *nest) {
  Paths paths = nest->loop && !nest->loop->carried.count ? paths_in((Block){&nest, 1}) : (Paths){0};
  const Statement *store = paths.count == 1 ? paths.items[0]->statement : NULL;
  Layout layout;
  if (!store || store->kind != STORE || !is_value(store->value, 0) || !tile_of(store->address)) return NULL;
  bool is_whole = path_guard(paths.items[0]) == nest->guard &&
                  find_layout(paths.items[0], scope_of(nest->loop), &layout) && covers_tile(&layout, store);
  return is_whole ? tile_of(store->address) : NULL;
}

static bool touches(const Statement *statement, const Node *tile) {
  FOR_EACH(effect, memory_effects(statement))
    if (base_of(effect->address) == tile) return true;
  return false;
}

/* Finds the first statement of the block that touches the tile. If that is a dot into all of it, or a loop that starts
   with one, makes it start from zero where `is_first` holds. Returns when it is sure to run; `known` is what may be
   asked. */
static Node *start_first_dot(Block block, const Node *tile, Node *is_first, int known) {
  FOR_EACH(statement, block) {
    if (!touches(statement, tile)) continue;
    const Loop *loop = statement->loop;
    Node *runs = loop && loop->end ? both(statement->guard, less(loop->begin, loop->end)) : statement->guard;
    if (runs->newest >= known) break;
    if (loop)
      return both(runs, start_first_dot(loop->body, tile, both(is_first, equal(loop->counter, loop->begin)), known));
    Node **arguments = statement->arguments.items;
    if (statement->kind != DOT || arguments[DOT_SUMS] != tile || statement->site->sums_bytes != tile->object->bytes ||
        base_of(arguments[DOT_LEFT]) == tile || base_of(arguments[DOT_RIGHT]) == tile)
      break;
    arguments[DOT_STARTS_AT_ZERO] = either(arguments[DOT_STARTS_AT_ZERO], is_first);
    return runs;
  }
  return truth(false);
}

static void visit(Block block) {
  for (int at = 0; at < block.count; at++) {
    Statement *statement = block.items[at];
    Node *tile = zeroed_tile(statement);
    if (tile) {
      Block later = {block.items + at + 1, block.count - at - 1};
      Node *is_started = start_first_dot(later, tile, statement->guard, statement->loop->counter->id);
      statement->guard = both(statement->guard, negation(is_started));
    } else if (statement->loop) {
      visit(statement->loop->body);
    }
  }
}

void start_dots_at_zero(Region *region) { visit(region->body); }
