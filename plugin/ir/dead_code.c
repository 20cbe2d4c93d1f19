/* Mark and sweep over statements. */
#include "ir/rewrite.h"

typedef struct {
  Map definitions; /* variable -> statement */
  Map carriers;    /* variable -> Carried */
  Map parents;     /* statement -> the loop statement around it */
  Map needed;      /* nodes, statements and Carried */
} Marker;

static void need_statement(Marker *marker, const Statement *statement);

static bool first_need(Marker *marker, const void *thing) {
  if (!thing || map_get(&marker->needed, thing)) return false;
  map_put(&marker->needed, thing, thing);
  return true;
}

static void need_node(Marker *marker, const Node *node) {
  if (!first_need(marker, node)) return;
  for (int at = 0; at < node->count; at++) need_node(marker, node->operands[at]);
  if (node->op != OP_VARIABLE) return;
  need_statement(marker, map_get(&marker->definitions, node));
  const Carried *carried = map_get(&marker->carriers, node);
  if (!first_need(marker, carried)) return;
  need_node(marker, carried->initial);
  need_node(marker, carried->next);
}

static void need_statement(Marker *marker, const Statement *statement) {
  if (!first_need(marker, statement)) return;
  need_statement(marker, map_get(&marker->parents, statement));
  if (statement->loop) {
    need_node(marker, statement->guard);
    need_node(marker, statement->loop->begin);
    need_node(marker, statement->loop->end);
    need_node(marker, statement->loop->again);
  } else {
    FOR_EACH(operand, operands_of(statement)) need_node(marker, operand);
  }
}

static void index_statement(Marker *marker, const Statement *statement) {
  if (statement->result) map_put(&marker->definitions, statement->result, statement);
  if (!statement->loop) return;
  FOR_EACH(inner, statement->loop->body) map_put(&marker->parents, inner, statement);
  FOR_EACH(carried, statement->loop->carried) {
    map_put(&marker->definitions, carried->result, statement);
    map_put(&marker->carriers, carried->result, carried);
    map_put(&marker->carriers, carried->inside, carried);
  }
}

static Block sweep(const Marker *marker, Block block) {
  Block kept = {0};
  FOR_EACH(statement, block) {
    if (!map_get(&marker->needed, statement)) continue;
    if (!statement->loop) {
      PUSH(kept, statement);
      continue;
    }
    Loop *loop = with_body(statement->loop, sweep(marker, statement->loop->body));
    loop->carried.count = 0;
    FOR_EACH(carried, statement->loop->carried)
      if (map_get(&marker->needed, carried)) PUSH(loop->carried, carried);
    emit_loop(&kept, statement->site, statement->guard, loop);
  }
  return kept;
}

/* A loop with no count may be meant to spin for ever. */
static bool has_effect(const Statement *statement) {
  return statement->loop ? !statement->loop->end : !statement->result;
}

Block without_dead_code(Block block, Nodes roots) {
  Marker marker = {0};
  Block statements = all_statements(block);
  FOR_EACH(statement, statements) index_statement(&marker, statement);
  FOR_EACH(statement, statements)
    if (has_effect(statement)) need_statement(&marker, statement);
  FOR_EACH(root, roots) need_node(&marker, root);
  return sweep(&marker, block);
}
