/* Each expression is printed on a line of its own before the first statement that reads it. */
#include "ir/print.h"

#include <inttypes.h>

typedef struct {
  FILE *file;
  Map seen;
  int depth;
} Printer;

static const char *const operation_names[] = {
#define OPERATION(enumerator, name) name,
#include "ir/operations.def"
#undef OPERATION
};

static const char *const statement_names[] = {"load", "store", "gather",   "call",  "dot",
                                              "loop", "bind",  "prefetch", "fence", "barrier"};

static const char *type_name(Type type) {
  const char *name = arena_format("%c%d", "biufp"[type.kind], type.bits);
  return is_vector(type) ? arena_format("%sx%d", name, type.lanes) : name;
}

static const char *name_of(const Node *node) {
  if (!is_constant(node)) return arena_format("%s%d", node->count ? "%" : operation_names[node->op], node->id);
  if (node->type.kind == KIND_BOOL) return node->value ? "true" : "false";
  return arena_format(node->type.kind == KIND_FLOAT ? "bits(%#" PRIx64 ")" : "%" PRId64, node->value);
}

static FILE *start_line(const Printer *printer) {
  fprintf(printer->file, "%*s", 2 * printer->depth, "");
  return printer->file;
}

static void print_expression(Printer *printer, Node *root) {
  Nodes nodes = {0};
  if (root) collect_nodes(&nodes, &printer->seen, root);
  FOR_EACH(node, nodes) {
    if (node->count == 0) continue;
    FILE *file = start_line(printer);
    fprintf(file, "%s = %s%s.%s", name_of(node), node->is_exact ? "exact " : "", operation_names[node->op],
            type_name(node->type));
    for (int at = 0; at < node->count; at++) fprintf(file, " %s", name_of(node->operands[at]));
    if (node->op == OP_EXTRACT) fprintf(file, " at %" PRId64, node->value);
    fputc('\n', file);
  }
}

static void end_line(const Printer *printer, const Statement *statement) {
  if (!is_true(statement->guard)) fprintf(printer->file, " if %s", name_of(statement->guard));
  fputc('\n', printer->file);
}

static void print_block(Printer *printer, Block block);

static void print_loop(Printer *printer, const Statement *statement) {
  const Loop *loop = statement->loop;
  print_expression(printer, loop->begin);
  print_expression(printer, loop->end);
  FOR_EACH(carried, loop->carried) print_expression(printer, carried->initial);
  fprintf(start_line(printer), "%s%s %s from %s to %s by %" PRId64, loop->is_fallback ? "fallback " : "",
          loop->is_lane ? "lanes" : "loop", name_of(loop->counter), name_of(loop->begin),
          loop->end ? name_of(loop->end) : "any", loop->step);
  end_line(printer, statement);
  printer->depth++;
  FOR_EACH(carried, loop->carried)
    fprintf(start_line(printer), "carry %s.%s from %s to %s\n", name_of(carried->inside),
            type_name(carried->inside->type), name_of(carried->initial), name_of(carried->result));
  print_block(printer, loop->body);
  FOR_EACH(carried, loop->carried) {
    print_expression(printer, carried->next);
    fprintf(start_line(printer), "next %s = %s\n", name_of(carried->inside), name_of(carried->next));
  }
  print_expression(printer, loop->again);
  if (!is_true(loop->again)) fprintf(start_line(printer), "again if %s\n", name_of(loop->again));
  printer->depth--;
}

static void print_simple(Printer *printer, const Statement *statement) {
  Nodes operands = operands_of(statement);
  FOR_EACH(operand, operands) print_expression(printer, operand);
  FILE *file = start_line(printer);
  if (statement->result) fprintf(file, "%s = ", name_of(statement->result));
  fprintf(file, "%s%s", statement->is_streaming ? "streaming " : "", statement_names[statement->kind]);
  if (is_access(statement)) fprintf(file, ".%s", type_name(access_type(statement)));
  for (int at = 1; at < operands.count; at++) fprintf(file, " %s", name_of(operands.items[at]));
  end_line(printer, statement);
}

static void print_block(Printer *printer, Block block) {
  FOR_EACH(statement, block) {
    print_expression(printer, statement->guard);
    (statement->loop ? print_loop : print_simple)(printer, statement);
  }
}

void print_region(FILE *file, const Region *region) {
  Printer printer = {.file = file, .depth = 1};
  print_block(&printer, region->body);
  FOR_EACH(output, region->outputs) {
    print_expression(&printer, output);
    fprintf(start_line(&printer), "output %s\n", name_of(output));
  }
}
