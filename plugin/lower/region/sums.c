/* A tile of sums is zeroed, added to by dots, and copied out. The first dot can start from zero by itself; and if the
   copy's destination is apart from all that is read on the way, the dots can add there. */
#include "lower/region/sums.h"

#include "analysis/path.h"
#include "analysis/pointer.h"
#include "ir/logic.h"
#include "lower/lowering.h"

/* The tile that a nest only writes zeros to, or null. */
static Node *zeroed_tile(Statement *nest) {
  Paths paths = nest->loop && !nest->loop->carried.count ? paths_in((Block){&nest, 1}) : (Paths){0};
  const Statement *store = paths.count == 1 ? paths.items[0]->statement : NULL;
  Layout layout;
  if (!store || store->kind != STORE || !is_value(store->value, 0) || !tile_of(store->address)) return NULL;
  bool is_whole = path_guard(paths.items[0]) == nest->guard &&
                  find_layout(paths.items[0], scope_of(nest->loop), &layout) &&
                  layout.rank == paths.items[0]->loops.count && covers_tile(&layout, store);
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

static Block statements_after(Block block, int at) { return (Block){block.items + at + 1, block.count - at - 1}; }

static int count_uses(Block block, const Node *tile) {
  int count = 0;
  FOR_EACH(statement, all_statements(block)) count += !statement->loop && touches(statement, tile);
  return count;
}

static bool adds_to_matrix(const Statement *dot, const Node *tile, const Matrix *matrix) {
  Node **arguments = dot->arguments.items;
  return dot->kind == DOT && arguments[DOT_SUMS] == tile && arguments[DOT_SUMS_STRIDE] == matrix->tile_stride &&
         arguments[DOT_ROWS] == matrix->rows && arguments[DOT_COLUMNS] == matrix->columns &&
         base_of(arguments[DOT_LEFT]) != tile && base_of(arguments[DOT_RIGHT]) != tile &&
         dot->site->element_bytes[0] == access_bytes(matrix->access);
}

/* The condition that the statements before the copy cannot tell whether the sums are in the tile or there; or null. */
static Node *is_unobserved(Block before, const Node *tile, const Matrix *matrix) {
  Box *box = box_of_block(before);
  Node *condition = at_most(matrix->columns, matrix->stride), *start = to_index(matrix->address);
  Node *extent = add(multiply(plus(matrix->rows, -1), matrix->stride), matrix->columns);
  Interval written = {start, add(start, times(extent, access_bytes(matrix->access)))}, read;
  FOR_EACH(statement, all_statements(before)) {
    if (statement->loop) continue;
    if (touches(statement, tile) && !adds_to_matrix(statement, tile, matrix)) return NULL;
    if (statement->kind == DOT && may_conflict(statement, matrix->access)) return NULL;
    if (!is_access(statement) || !may_alias(statement, matrix->access)) continue;
    if (!find_footprint(box, statement, &read)) return NULL;
    condition = both(condition, are_disjoint(read, written));
  }
  return both(box->condition, condition);
}

/* A dot may yet come to read what an earlier statement copied to its operand. */
static Block with_operand_sources(Block earlier, Block later) {
  Block all = {0};
  FOR_EACH(statement, earlier)
    FOR_EACH(dot, later)
      if (dot->kind == DOT && statement->loop && may_conflict(statement, dot)) PUSH(all, statement);
  FOR_EACH(statement, later) PUSH(all, statement);
  return all;
}

/* The dots after the fill start from zero where `is_started` holds. */
static Destination *destination_of(const Region *region, Block block, int fill_at, Node *is_started) {
  Statement *fill = block.items[fill_at];
  Node *tile = zeroed_tile(fill);
  Block later = statements_after(block, fill_at);
  while (later.count && !touches(later.items[later.count - 1], tile)) later.count--;
  Matrix matrix;
  if (!later.count || !copies_matrix(later.items[--later.count], tile, STORE, &matrix) ||
      !implies(matrix.nest->guard, fill->guard) || count_uses(region->body, tile) != count_uses(later, tile) + 2)
    return NULL;
  Node *condition = is_unobserved(with_operand_sources((Block){block.items, fill_at}, later), tile, &matrix);
  if (!condition) return NULL;
  matrix.condition = both(both(matrix.nest->guard, is_started), both(matrix.condition, condition));
  int known = fill->loop->counter->id;
  if (is_false(matrix.condition) || matrix.condition->newest >= known || matrix.address->newest >= known) return NULL;
  Destination *destination = NEW(Destination);
  *destination = (Destination){tile, matrix};
  destination->matrix.condition = as_one_test(matrix.condition);
  return destination;
}

static void visit(const Region *region, Block block, Destinations *destinations) {
  for (int at = 0; at < block.count; at++) {
    Statement *statement = block.items[at];
    Node *tile = zeroed_tile(statement);
    if (tile) {
      Node *is_started =
          start_first_dot(statements_after(block, at), tile, statement->guard, statement->loop->counter->id);
      Destination *destination = destination_of(region, block, at, is_started);
      if (destination) PUSH(*destinations, destination);
      statement->guard = both(statement->guard, negation(is_started));
    } else if (statement->loop) {
      visit(region, statement->loop->body, destinations);
    }
  }
}

Destinations find_destinations(const Region *region) {
  Destinations destinations = {0};
  visit(region, region->body, &destinations);
  return destinations;
}

Block with_sums_in_place(Block block, Destinations destinations) {
  Block out = {0};
  FOR_EACH(statement, block) {
    if (statement->loop) statement->loop->body = with_sums_in_place(statement->loop->body, destinations);
    PUSH(out, statement);
    FOR_EACH(destination, destinations) {
      const Matrix *matrix = &destination->matrix;
      bool is_dot = statement->kind == DOT && statement->arguments.items[DOT_SUMS] == destination->tile;
      if (is_dot) {
        Statement *in_place = rewrite_in_place(&(Rewriter){0}, statement);
        in_place->guard = both(statement->guard, matrix->condition);
        point_dot_at(in_place, DOT_SUMS, matrix, "written in place by tl_dot");
        PUSH(out, in_place);
      }
      if (is_dot || statement == matrix->nest) statement->guard = both(statement->guard, negation(matrix->condition));
    }
  }
  return out;
}
