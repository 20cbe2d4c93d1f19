/* Pointers, sizes and strides often arrive in a struct, such as a view. Their loads are set apart, and the rest of the
   region takes the results for inputs, so that it can be versioned on them like on any argument. */
#include "analysis/pointer.h"
#include "lower/lowering.h"
#include "lower/region/passes.h"
#include "lower/region/versions.h"

static bool loads_field(const Statement *load) {
  return load->kind == LOAD && !tile_of(load->address) &&
         (is_integer(load->result->type) || load->result->type.kind == KIND_POINTER);
}

static bool has_fixed_field(const Region *region) {
  FOR_EACH(access, all_accesses(region->body))
    if (loads_field(access) && !access->address->newest) return true;
  return false;
}

static Node *stand_in_for(Node *loaded) {
  Node *stand_in = marked_input(input(loaded->type, loaded, NULL), INPUT_IS_LOADED);
  set_range(stand_in, range_of(loaded));
  return stand_in;
}

static bool can_come_first(const Statement *load, Block earlier, Scope *later) {
  if (!loads_field(load) || statement_depends(later, load)) return false;
  FOR_EACH(statement, all_statements(earlier))
    if (statement->loop ? !statement->loop->end : may_conflict(statement, load)) return false;
  return true;
}

Block take_prologue(Region *region) {
  if (!has_fixed_field(region)) return (Block){0};
  Region counted = *region;
  Block prologue = {0}, rest = {0};
  Scope *later = NEW(Scope);
  Rewriter rewriter = {0};
  count_loops(&counted);
  tidy(&counted);
  FOR_EACH(statement, counted.body) {
    if (can_come_first(statement, rest, later)) {
      PUSH(prologue, statement);
      replace(&rewriter, statement->result, stand_in_for(statement->result));
    } else {
      PUSH(rest, statement);
      scope_add_block(later, block_of(statement));
    }
  }
  if (!prologue.count) return prologue;
  counted.body = rest;
  rewrite_region(&rewriter, &counted);
  *region = counted;
  return prologue;
}

static Node *as_loaded(Rewriter *rewriter, Node *node) {
  (void)rewriter;
  return node->op == OP_INPUT && node->value & INPUT_IS_LOADED ? node->handle : NULL;
}

void restore_prologue(Region *region, Block prologue) {
  if (!prologue.count) return;
  rewrite_region(&(Rewriter){.on_node = as_loaded}, region);
  FOR_EACH(statement, region->body) PUSH(prologue, statement);
  region->body = prologue;
}
