/* A size that arrives as int has a range that keeps index arithmetic from overflowing, and one that arrives as size_t
   or tl_index has none. One test before the region gives it one, and a scalar copy serves if the test fails. */
#include "analysis/scope.h"
#include "ir/range.h"
#include "ir/rewrite.h"
#include "lower/versions.h"

/* No array has this many elements. */
#define LARGEST_SIZE ((int64_t)1 << 44)

static void collect_sizes(Nodes *sizes, Map *seen, Node *node) {
  if (map_get(seen, node) || !is_integer(node->type)) return;
  map_put(seen, node, node);
  if (node->op == OP_INPUT && !is_between(node, -LARGEST_SIZE, LARGEST_SIZE)) PUSH(*sizes, node);
  bool is_hash = node->op == OP_XOR || node->op == OP_OR || node->op == OP_AND;
  for (int at = 0; at < node->count && !is_hash; at++) collect_sizes(sizes, seen, node->operands[at]);
}

/* The inputs that are compared with counters, or that stand in addresses. */
static Nodes find_sizes(const Region *region) {
  Nodes sizes = {0}, nodes = {0};
  Map seen = {0}, listed = {0};
  Scope *counters = NEW(Scope), *data = NEW(Scope);
  FOR_EACH(statement, all_statements(region->body)) {
    if (statement->result) scope_add(data, statement->result);
    if (statement->loop) {
      scope_add(counters, statement->loop->counter);
      FOR_EACH(carried, statement->loop->carried) scope_add(counters, carried->inside);
    }
    FOR_EACH(operand, operands_of(statement)) collect_nodes(&nodes, &listed, operand);
  }
  FOR_EACH(node, nodes) {
    if (node->op == OP_OFFSET && !depends(data, node)) collect_sizes(&sizes, &seen, node->operands[1]);
    if (node->op == OP_LESS && depends(counters, node) && !depends(data, node))
      for (int at = 0; at < 2; at++) collect_sizes(&sizes, &seen, node->operands[at]);
  }
  return sizes;
}

Node *bound_sizes(Region *region) {
  Rewriter rewriter = {0};
  Node *condition = truth(true);
  FOR_EACH(size, find_sizes(region)) {
    int64_t lowest = size->type.kind == KIND_SIGNED ? -LARGEST_SIZE : 0;
    condition = both(
        condition, at_most(convert(SIZE_TYPE_64, plus(size, -lowest)), constant(SIZE_TYPE_64, LARGEST_SIZE - lowest)));
    Node description = *size;
    description.value = 1; /* which makes it another node for the same input */
    Node *bounded = intern(&description);
    set_range(bounded, range_between(lowest, LARGEST_SIZE));
    replace(&rewriter, size, bounded);
  }
  rewrite_region(&rewriter, region);
  return condition;
}
