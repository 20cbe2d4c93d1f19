#include "ir/verify.h"

/* A loop body, or the region itself. */
typedef struct {
  int depth;
  bool is_closed;
} Level;

typedef struct {
  Map homes; /* node -> the innermost Level that defines one of its variables */
  Level *top, *current;
  const char *fault;
} Verifier;

static void require(Verifier *verifier, bool holds, const char *fault, const Node *node) {
  if (!holds && !verifier->fault) verifier->fault = arena_format("%s at node %d", fault, node->id);
}

static bool operands_have(const Node *node, int first, Type type) {
  for (int at = first; at < node->count; at++)
    if (!same_type(node->operands[at]->type, type)) return false;
  return true;
}

static bool is_well_typed(const Node *node) {
  if (node->count == 0) return true;
  Type type = node->type, first = node->operands[0]->type;
  switch (node->op) {
  case OP_CONVERT: return first.lanes == type.lanes && type.kind != KIND_BOOL;
  case OP_BITCAST: return type.kind == KIND_BOOL ? first.lanes == type.lanes : type_bytes(first) == type_bytes(type);
  case OP_UNPACK_LOW:
  case OP_UNPACK_HIGH: return type_bytes(first) == type_bytes(type);
  case OP_DISTANCES:
  case OP_SATURATED_PACK:
  case OP_PACK: return type_bytes(first) == type_bytes(type) && operands_have(node, 1, first);
  case OP_OFFSET: return same_type(first, ADDRESS_TYPE) && operands_have(node, 1, INDEX_TYPE);
  case OP_LESS:
  case OP_LESS_EQUAL:
  case OP_EQUAL: return same_type(type, truth_type(first)) && operands_have(node, 1, first);
  case OP_SELECT:
    return (same_type(first, BOOL_TYPE) || same_type(first, truth_type(type))) && operands_have(node, 1, type);
  case OP_SPLAT: return same_type(first, element_type(type));
  case OP_BUILD:
    return first.lanes * node->count == type.lanes &&
           operands_have(node, 0, type.kind == KIND_BOOL ? first : with_lanes(type, first.lanes));
  case OP_EXTRACT: return first.kind == type.kind && node->value + type.lanes <= first.lanes;
  case OP_PERMUTE:
    return same_type(first, type) && same_type(node->operands[1]->type, type) &&
           operands_have(node, 2, with_kind(type, KIND_UNSIGNED));
  case OP_COMPRESS: return same_type(first, type) && operands_have(node, 1, truth_type(type));
  case OP_ANY: return first.kind == KIND_BOOL && is_vector(first);
  case OP_DOT_QUADS:
  case OP_DOT_PAIRS: return type_bytes(first) == type_bytes(type) && operands_have(node, 2, type);
  default: return operands_have(node, 0, type);
  }
}

static Level *check_node(Verifier *verifier, const Node *node) {
  Level *home = map_get(&verifier->homes, node);
  if (!home) {
    require(verifier, node->op != OP_VARIABLE, "a use before its definition", node);
    require(verifier, is_well_typed(node), "operands of the wrong type", node);
    home = verifier->top;
    for (int at = 0; at < node->count; at++) {
      Level *level = check_node(verifier, node->operands[at]);
      if (level->depth > home->depth) home = level;
    }
    map_put(&verifier->homes, node, home);
  }
  require(verifier, !home->is_closed, "a use outside its loop", node);
  return home;
}

static void check_typed(Verifier *verifier, const Node *node, Type type) {
  if (!node) return;
  check_node(verifier, node);
  require(verifier, same_type(node->type, type), "a statement's operand of the wrong type", node);
}

static void define(Verifier *verifier, const Node *variable) {
  require(verifier, !map_get(&verifier->homes, variable), "a second definition", variable);
  map_put(&verifier->homes, variable, verifier->current);
}

static void check_block(Verifier *verifier, Block block);

static void check_loop(Verifier *verifier, const Loop *loop) {
  check_typed(verifier, loop->begin, INDEX_TYPE);
  check_typed(verifier, loop->end, INDEX_TYPE);
  FOR_EACH(carried, loop->carried) check_typed(verifier, carried->initial, carried->inside->type);
  Level *outer = verifier->current, *inner = NEW(Level);
  inner->depth = outer->depth + 1;
  verifier->current = inner;
  define(verifier, loop->counter);
  FOR_EACH(carried, loop->carried) define(verifier, carried->inside);
  check_block(verifier, loop->body);
  check_typed(verifier, loop->again, BOOL_TYPE);
  FOR_EACH(carried, loop->carried) check_typed(verifier, carried->next, carried->result->type);
  inner->is_closed = true;
  verifier->current = outer;
  FOR_EACH(carried, loop->carried) define(verifier, carried->result);
}

static void check_block(Verifier *verifier, Block block) {
  FOR_EACH(statement, block) {
    check_typed(verifier, statement->guard, BOOL_TYPE);
    if (statement->loop) {
      check_loop(verifier, statement->loop);
      continue;
    }
    FOR_EACH(operand, operands_of(statement)) check_node(verifier, operand);
    check_typed(verifier, statement->address, ADDRESS_TYPE);
    if (is_access(statement)) check_typed(verifier, statement->mask, truth_type(access_type(statement)));
    if (statement->kind == BIND) check_typed(verifier, statement->value, statement->result->type);
    if (statement->result) define(verifier, statement->result);
  }
}

const char *find_fault(const Region *region) {
  Verifier verifier = {0};
  verifier.top = verifier.current = NEW(Level);
  check_block(&verifier, region->body);
  FOR_EACH(output, region->outputs) check_node(&verifier, output);
  return verifier.fault;
}
