#include "ir/statement.h"

#include "ir/range.h"

Statement *emit(Block *block, StatementKind kind, Site *site, Node *guard) {
  return emit_copy(block, &(Statement){.kind = kind, .site = site, .guard = guard});
}

Statement *emit_copy(Block *block, const Statement *original) {
  Statement *statement = NEW(Statement);
  *statement = *original;
  PUSH(*block, statement);
  return statement;
}

Statement *emit_load(Block *block, Site *site, Node *guard, Type type, Node *address) {
  Statement *load = emit(block, LOAD, site, guard);
  load->result = variable(type);
  load->address = address;
  return load;
}

Statement *emit_store(Block *block, Site *site, Node *guard, Node *address, Node *value) {
  Statement *store = emit(block, STORE, site, guard);
  store->address = address;
  store->value = value;
  return store;
}

Statement *emit_loop(Block *block, Site *site, Node *guard, Loop *loop) {
  Statement *statement = emit(block, LOOP, site, guard);
  statement->loop = loop;
  return statement;
}

void emit_bind(Block *block, Node *result, Node *value) {
  Statement *bind = emit(block, BIND, NULL, truth(true));
  bind->result = result;
  bind->value = value;
}

void emit_all(Block *block, Block statements, Node *guard) {
  FOR_EACH(statement, statements) {
    Statement *copy = emit_copy(block, statement);
    if (copy->kind != BIND) copy->guard = both(guard, copy->guard);
  }
}

Loop *new_loop(Node *begin, Node *end) {
  Loop *loop = NEW(Loop);
  *loop = (Loop){.counter = variable(INDEX_TYPE), .begin = begin, .end = end, .step = 1, .again = truth(true)};
  Big low = big_max(range_of(begin).low, big(0)), high = big(COUNTER_LIMIT);
  if (end) high = big_min(high, big_subtract(range_of(end).high, big(1)));
  set_range(loop->counter, (Range){low, big_max(low, high)});
  return loop;
}

Loop *with_body(const Loop *loop, Block body) {
  Loop *copy = NEW(Loop);
  *copy = *loop;
  copy->body = body;
  copy->carried.count = 0;
  FOR_EACH(carried, loop->carried) {
    PUSH(copy->carried, NEW(Carried));
    *copy->carried.items[copy->carried.count - 1] = *carried;
  }
  return copy;
}

Carried *add_carried(Loop *loop, Node *initial) {
  Carried *carried = NEW(Carried);
  *carried = (Carried){.inside = variable(initial->type), .initial = initial, .result = variable(initial->type)};
  carried->next = carried->inside;
  PUSH(loop->carried, carried);
  return carried;
}

int64_t constant_trips(const Loop *loop) {
  if (!is_counted(loop) || !is_constant(loop->begin) || !is_constant(loop->end)) return -1;
  return loop->end->value > loop->begin->value ? (loop->end->value - loop->begin->value - 1) / loop->step + 1 : 0;
}

Nodes operands_of(const Statement *statement) {
  Nodes operands = {0};
  const Loop *loop = statement->loop;
  Node *fields[] = {statement->guard,          statement->address,      statement->value,         statement->mask,
                    loop ? loop->begin : NULL, loop ? loop->end : NULL, loop ? loop->again : NULL};
  for (size_t at = 0; at < sizeof fields / sizeof *fields; at++)
    if (fields[at]) PUSH(operands, fields[at]);
  FOR_EACH(argument, statement->arguments) PUSH(operands, argument);
  if (!loop) return operands;
  FOR_EACH(carried, loop->carried) {
    PUSH(operands, carried->initial);
    PUSH(operands, carried->next);
  }
  return operands;
}

static void collect_statements(Block *list, Block block, bool only_accesses) {
  FOR_EACH(statement, block) {
    if (!only_accesses || is_access(statement)) PUSH(*list, statement);
    if (statement->loop) collect_statements(list, statement->loop->body, only_accesses);
  }
}

Block all_statements(Block block) {
  Block list = {0};
  collect_statements(&list, block, false);
  return list;
}

Block all_accesses(Block block) {
  Block list = {0};
  collect_statements(&list, block, true);
  return list;
}

void collect_nodes(Nodes *list, Map *seen, Node *root) {
  if (map_get(seen, root)) return;
  map_put(seen, root, root);
  for (int at = 0; at < root->count; at++) collect_nodes(list, seen, root->operands[at]);
  PUSH(*list, root);
}

Nodes all_nodes(const Statement *statement) {
  Nodes list = {0};
  Map seen = {0};
  FOR_EACH(inner, all_statements((Block){(Statement **)&statement, 1}))
    FOR_EACH(operand, operands_of(inner)) collect_nodes(&list, &seen, operand);
  return list;
}

bool has_loop(Block block) {
  FOR_EACH(statement, block)
    if (statement->loop) return true;
  return false;
}

bool has_lane_loop(Block block) {
  FOR_EACH(statement, block)
    if (statement->loop && (statement->loop->is_lane || has_lane_loop(statement->loop->body))) return true;
  return false;
}
