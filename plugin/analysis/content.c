#include "analysis/content.h"

#include "analysis/pointer.h"
#include "ir/logic.h"
#include "ir/rewrite.h"

/* A longer formula, or any arithmetic on floats, costs more to repeat than to load. */
enum { MAX_FORMULA_NODES = 40 };

Scope *coordinates_of(const Content *content) {
  Scope *scope = NEW(Scope);
  for (int at = 0; at < content->layout.rank; at++) scope_add(scope, content->layout.loops[at]->loop->counter);
  return scope;
}

/* Whether the node is cheap, and takes nothing from the nest but coordinates. */
static bool is_formula(Node *root, Scope *nest, Scope *coordinates) {
  Nodes nodes = {0};
  collect_nodes(&nodes, &(Map){0}, root);
  int cost = 0;
  FOR_EACH(node, nodes) {
    if (!depends(nest, node)) continue;
    if (node->type.kind == KIND_FLOAT || (node->op == OP_VARIABLE && !depends(coordinates, node))) return false;
    cost++;
  }
  return cost <= MAX_FORMULA_NODES;
}

typedef struct {
  Rewriter rewriter;
  Node *mask;
} Padder;

static Node *where_mask_is_off(Rewriter *rewriter, Node *node) {
  return node->type.kind == KIND_BOOL && implies(node, ((Padder *)rewriter)->mask) ? truth(false) : NULL;
}

static void find_padding(Content *content, Scope *nest, Scope *coordinates) {
  Nodes nodes = {0};
  collect_nodes(&nodes, &(Map){0}, content->value);
  FOR_EACH(node, nodes) {
    if (node->op != OP_SELECT || !depends(nest, node) || !is_formula(node->operands[0], nest, coordinates)) continue;
    for (int side = 0; side < 2; side++) {
      Padder padder = {{.on_node = where_mask_is_off}, side ? negation(node->operands[0]) : node->operands[0]};
      replace(&padder.rewriter, negation(padder.mask), truth(true));
      Node *padding = rewrite(&padder.rewriter, content->value);
      if (depends(nest, padding)) continue;
      content->in_memory = padder.mask;
      content->value = padding;
      return;
    }
    return;
  }
}

static bool is_padded_copy(Node *value, const Statement *load, Scope *nest, Scope *coordinates) {
  if (!is_frozen(base_of(load->address)) || !is_copy_of(value, load)) return false;
  return is_formula(value->operands[0], nest, coordinates) &&
         !depends(nest, value->operands[value->operands[1] == load->result ? 2 : 1]);
}

/* A value that is a copy of another tile, or index arithmetic on one, is a formula as long as that tile stays. So is a
   copy of memory that never changes. */
static bool find_sources(Content *content, const Path *path, Scope *nest) {
  Scope *known = coordinates_of(content), *coordinates = coordinates_of(content);
  Block sources = {0};
  bool is_copy = false, is_per_row = content->value->type.kind == KIND_POINTER;
  FOR_EACH(loop, path->loops)
    FOR_EACH(load, loop->loop->body) {
      if (load->kind != LOAD || !depends(scope_of_variable(load->result), content->value)) continue;
      bool stays = is_frozen(base_of(load->address)) ? is_formula(load->guard, nest, coordinates)
                                                     : tile_of(load->address) && is_true(load->guard);
      if (!stays || !is_formula(load->address, nest, coordinates)) return false;
      if (may_conflict(path->loops.items[0], load)) return false;
      scope_add(known, load->result);
      PUSH(sources, load);
      is_copy |= load->result == content->value || is_padded_copy(content->value, load, nest, coordinates);
      is_per_row |= loop != path->loops.items[path->loops.count - 1];
    }
  if (!is_copy && !(is_per_row && is_formula(content->value, nest, known))) return false;
  content->sources = sources;
  return true;
}

Content *content_of(const Path *path, Scope *nest) {
  Content *content = NEW(Content);
  *content = (Content){
      .store = path->statement, .guard = path_guard(path), .in_memory = truth(true), .value = path->statement->value};
  Layout *layout = &content->layout;
  if (depends(nest, content->guard) || !find_layout(path, nest, layout)) return NULL;
  int repeats = path->loops.count - layout->rank;
  FOR_EACH(statement, path->loops) {
    if (depends(nest, statement->loop->end)) return NULL;
    repeats -= constant_trips(statement->loop) == 1 &&
               !depends(scope_of_variable(statement->loop->counter), path->statement->address);
  }
  if (repeats || !has_separate_rows(layout, path->statement)) return NULL;
  content->is_whole = covers_tile(layout, path->statement);
  Scope *coordinates = coordinates_of(content);
  if (is_formula(content->value, nest, coordinates) || find_sources(content, path, nest))
    content->in_memory = truth(false);
  else
    find_padding(content, nest, coordinates);
  return content;
}

/* Each term goes to the longest stride that divides it, and so does as much of the constant as can. */
static bool find_coordinates(const Layout *layout, Node *offset, Node **coordinates) {
  const Form *form = form_of(subtract(offset, layout->origin));
  int64_t constant_part = form->constant;
  for (int at = 0; at < layout->rank; at++) {
    int64_t stride = layout->strides[at], steps = constant_part / stride;
    coordinates[at] = index_constant(steps);
    constant_part -= steps * stride;
  }
  FOR_EACH(term, form->terms) {
    int at = 0;
    while (at < layout->rank && term->coefficient % layout->strides[at]) at++;
    if (at == layout->rank) return false;
    Term steps = *term;
    steps.coefficient /= layout->strides[at];
    coordinates[at] = canonical(add(coordinates[at], term_node(&steps)));
  }
  return constant_part == 0;
}

static bool is_inside(Node *coordinate, Node *extent, Loops around, Node *facts) {
  if (!is_nonnegative(coordinate)) return false;
  FOR_EACH(loop, around) {
    Node *shift = difference(coordinate, loop->counter);
    bool is_shifted =
        is_constant(shift) && is_between(shift, 0, is_between(extent, -COUNTER_LIMIT, COUNTER_LIMIT) ? INT32_MAX : 0);
    if (is_shifted && loop->end && is_at_most(loop->end, plus(extent, -shift->value))) return true;
  }
  return implies(facts, less(coordinate, extent));
}

bool look_up(const Content *content, const Statement *load, Loops around, Node *facts, Lookup *lookup) {
  const Layout *layout = &content->layout;
  if (is_true(content->in_memory) || !implies(facts, content->guard)) return false;
  Type type = access_type(load);
  if (content->is_whole && is_false(content->in_memory) && is_value(content->value, 0)) {
    *lookup = (Lookup){content->in_memory, constant(type, 0)};
    return true;
  }
  Node *coordinates[MAX_RANK];
  if (type.bits != content->value->type.bits || !find_coordinates(layout, offset_of(load->address), coordinates))
    return false;
  if ((type.kind == KIND_POINTER) != (content->value->type.kind == KIND_POINTER)) return false;
  Rewriter rewriter = {0};
  for (int at = 0; at < layout->rank; at++) {
    const Loop *axis = layout->loops[at]->loop;
    /* Past the outermost axis of a whole tile lies nothing that a valid program reads. */
    if (!(at == 0 && content->is_whole) && !is_inside(coordinates[at], axis->end, around, facts)) return false;
    /* The masks of neighbours, as in a stencil, would each differ and cost more than the padding does. */
    if (!is_false(content->in_memory) && coordinates[at]->count && coordinates[at]->newest) return false;
    replace(&rewriter, axis->counter, coordinates[at]);
  }
  Block sources = {0};
  copy_block(&rewriter, content->sources, &sources);
  /* A transposed copy is worth keeping, unless this load undoes the transposition. */
  FOR_EACH(source, around.count ? sources : (Block){0}) {
    Pattern pattern = walk_of(source, around.items[0]->counter, scope_of_variable(around.items[0]->counter)).pattern;
    if (pattern != CONTIGUOUS && pattern != UNIFORM) return false;
  }
  *lookup =
      (Lookup){rewrite(&rewriter, content->in_memory), bitcast(type, rewrite(&rewriter, content->value)), sources};
  return true;
}

Node *in_coordinates_of(const Content *content, const Content *other) {
  const Layout *own = &content->layout, *theirs = &other->layout;
  if (content->sources.count != other->sources.count) return NULL;
  if (own->rank != theirs->rank || own->origin != theirs->origin ||
      !same_type(content->value->type, other->value->type))
    return NULL;
  Rewriter rewriter = {0};
  for (int at = 0; at < own->rank; at++) {
    if (own->strides[at] != theirs->strides[at] || own->loops[at]->loop->end != theirs->loops[at]->loop->end)
      return NULL;
    replace(&rewriter, theirs->loops[at]->loop->counter, own->loops[at]->loop->counter);
  }
  for (int at = 0; at < content->sources.count; at++) {
    const Statement *source = content->sources.items[at], *theirs_source = other->sources.items[at];
    if (!same_address(source->address, rewrite(&rewriter, theirs_source->address)) ||
        !same_type(access_type(source), access_type(theirs_source)))
      return NULL;
    replace(&rewriter, theirs_source->result, source->result);
  }
  return rewrite(&rewriter, other->value);
}
