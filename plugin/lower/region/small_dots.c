/* A dot of a few hundred products takes less time than a call of the microkernel. It becomes two lane loops. */
#include "analysis/pointer.h"
#include "ir/target.h"
#include "lower/region/passes.h"

enum { MAX_PRODUCTS = 512, MAX_EXTENT = 16 };

static bool is_small(const Statement *dot) {
  Node **arguments = dot->arguments.items, *sums = tile_of(arguments[DOT_SUMS]);
  int64_t products = 1;
  for (int axis = DOT_ROWS; axis <= DOT_DEPTH; axis++) {
    if (!is_constant(arguments[axis]) || !is_between(arguments[axis], 1, MAX_EXTENT)) return false;
    products *= arguments[axis]->value;
  }
  return products <= MAX_PRODUCTS && dot->site->element_bytes[0] == dot->site->element_bytes[1] && sums &&
         sums != base_of(arguments[DOT_LEFT]) && sums != base_of(arguments[DOT_RIGHT]) &&
         is_false(arguments[DOT_STARTS_AT_ZERO]);
}

static Node *element_of(const Statement *dot, int operand, Node *row, Node *column) {
  Node **arguments = dot->arguments.items;
  return displace(arguments[operand],
                  times(add(multiply(row, arguments[operand + 1]), column), dot->site->element_bytes[0]));
}

static bool expand_dot(Rewriter *rewriter, Statement *statement, Block *out) {
  if (statement->kind != DOT || !is_small(statement)) return false;
  const Statement *dot = rewrite_in_place(rewriter, statement);
  Type type = scalar_type(KIND_FLOAT, 8 * dot->site->element_bytes[0]);
  Loop *rows = new_loop(index_constant(0), dot->arguments.items[DOT_ROWS]);
  Loop *columns = new_loop(index_constant(0), dot->arguments.items[DOT_COLUMNS]);
  Node *address = element_of(dot, DOT_SUMS, rows->counter, columns->counter);
  Node *sum = emit_load(&columns->body, NULL, truth(true), type, address)->result;
  for (int64_t at = 0; at < dot->arguments.items[DOT_DEPTH]->value; at++) {
    Node *left =
        emit_load(&columns->body, NULL, truth(true), type, element_of(dot, DOT_LEFT, rows->counter, index_constant(at)))
            ->result;
    Node *right = emit_load(&columns->body, NULL, truth(true), type,
                            element_of(dot, DOT_RIGHT, index_constant(at), columns->counter))
                      ->result;
    sum = target.has_operation(OP_FMA, type) ? ternary(OP_FMA, left, right, sum) : add(sum, multiply(left, right));
  }
  emit_store(&columns->body, NULL, truth(true), address, sum);
  rows->is_lane = columns->is_lane = true;
  emit_loop(&rows->body, NULL, truth(true), columns);
  emit_loop(out, NULL, dot->guard, rows);
  dot->site->remark = "small enough to run as lane loops";
  return true;
}

void expand_small_dots(Region *region) { rewrite_region(&(Rewriter){.on_statement = expand_dot}, region); }
