#include "ir/rewrite.h"

#include "ir/attempt.h"
#include "ir/logic.h"
#include "ir/range.h"

void replace(Rewriter *rewriter, Node *from, Node *to) { map_put(&rewriter->images, from, to); }

void assume(Rewriter *rewriter, Node *fact) {
  if (is_constant(fact)) return;
  FOR_EACH(conjunct, conjuncts(fact)) {
    replace(rewriter, conjunct, truth(true));
    replace(rewriter, negation(conjunct), truth(false));
  }
}

Node *rewrite_operands(Rewriter *rewriter, Node *node) {
  if (node->count == 0) return node;
  Node *operands[node->count];
  bool has_changed = false;
  for (int at = 0; at < node->count; at++) {
    operands[at] = rewrite(rewriter, node->operands[at]);
    has_changed |= operands[at] != node->operands[at];
  }
  return has_changed ? rebuild(node, operands) : node;
}

Node *rewrite(Rewriter *rewriter, Node *node) {
  if (!node || is_constant(node)) return node;
  Node *image = map_get(&rewriter->images, node);
  if (image) return image;
  spend(1);
  if (rewriter->on_node) image = rewriter->on_node(rewriter, node);
  if (!image) image = rewrite_operands(rewriter, node);
  replace(rewriter, node, image);
  return image;
}

/* A node older than everything replaced cannot contain any of it. */
typedef struct {
  Rewriter rewriter;
  int oldest;
} Shallow;

static Node *keep_if_older(Rewriter *rewriter, Node *node) {
  return node->id < ((Shallow *)rewriter)->oldest ? node : NULL;
}

Node *substitute(Node *node, Node *from, Node *to) {
  Shallow shallow = {{.on_node = keep_if_older}, from->id};
  replace(&shallow.rewriter, from, to);
  return rewrite(&shallow.rewriter, node);
}

Node *value_given(Node *node, Node *fact) {
  if (is_constant(fact)) return node;
  Shallow shallow = {{.on_node = keep_if_older}, fact->id};
  FOR_EACH(conjunct, conjuncts(fact)) {
    int id = conjunct->op == OP_NOT ? conjunct->operands[0]->id : conjunct->id;
    if (id < shallow.oldest) shallow.oldest = id;
  }
  assume(&shallow.rewriter, fact);
  return rewrite(&shallow.rewriter, node);
}

Loop *open_copy(Rewriter *rewriter, const Loop *loop, Node *begin, Node *end) {
  Loop *copy = new_loop(begin, end);
  copy->step = loop->step;
  copy->is_lane = loop->is_lane;
  copy->is_independent = loop->is_independent;
  copy->is_fallback = loop->is_fallback;
  copy->is_rare = loop->is_rare;
  copy->is_short = rewrite(rewriter, loop->is_short);
  copy->source = loop->source;
  replace(rewriter, loop->counter, copy->counter);
  FOR_EACH(carried, loop->carried)
    replace(rewriter, carried->inside, add_carried(copy, rewrite(rewriter, carried->initial))->inside);
  return copy;
}

void finish_copy(Rewriter *rewriter, const Loop *loop, Loop *copy) {
  copy_block(rewriter, loop->body, &copy->body);
  copy->again = rewrite(rewriter, loop->again);
  for (int at = 0; at < loop->carried.count; at++) {
    copy->carried.items[at]->next = rewrite(rewriter, loop->carried.items[at]->next);
    replace(rewriter, loop->carried.items[at]->result, copy->carried.items[at]->result);
  }
}

static void copy_loop(Rewriter *rewriter, const Statement *statement, Node *guard, Block *out) {
  const Loop *loop = statement->loop;
  Node *begin = rewrite(rewriter, loop->begin), *end = rewrite(rewriter, loop->end);
  if (is_false(guard) || (end && is_false(less(begin, end)))) {
    FOR_EACH(carried, loop->carried) replace(rewriter, carried->result, rewrite(rewriter, carried->initial));
    return;
  }
  Loop *copy = open_copy(rewriter, loop, begin, end);
  finish_copy(rewriter, loop, copy);
  emit_loop(out, statement->site, guard, copy);
}

void copy_statement(Rewriter *rewriter, Statement *statement, Block *out) {
  Node *guard = rewrite(rewriter, statement->guard), *result = statement->result;
  if (statement->kind == LOOP) {
    copy_loop(rewriter, statement, guard, out);
  } else if (statement->kind == BIND) {
    replace(rewriter, result, rewrite(rewriter, statement->value));
  } else if (is_false(guard)) {
    if (result) replace(rewriter, result, constant(result->type, 0));
  } else {
    Statement *copy = rewrite_in_place(rewriter, statement);
    if (result) replace(rewriter, result, copy->result = variable(result->type));
    PUSH(*out, copy);
  }
}

void copy_block(Rewriter *rewriter, Block block, Block *out) {
  FOR_EACH(statement, block)
    if (!rewriter->on_statement || !rewriter->on_statement(rewriter, statement, out))
      copy_statement(rewriter, statement, out);
}

void copy_iteration(const Loop *loop, Node *counter, Node **values, Node *guard, Block *out) {
  Rewriter rewriter = {0};
  replace(&rewriter, loop->counter, counter);
  for (int at = 0; at < loop->carried.count; at++) replace(&rewriter, loop->carried.items[at]->inside, values[at]);
  Block body = {0};
  copy_block(&rewriter, loop->body, &body);
  emit_all(out, body, guard);
  for (int at = 0; at < loop->carried.count; at++) values[at] = rewrite(&rewriter, loop->carried.items[at]->next);
}

Statement *rewrite_loop(Rewriter *rewriter, const Statement *statement, Node *begin, Node *end) {
  const Loop *loop = statement->loop;
  Loop *copy = open_copy(rewriter, loop, begin, end);
  finish_copy(rewriter, loop, copy);
  for (int at = 0; at < loop->carried.count; at++) {
    copy->carried.items[at]->initial = loop->carried.items[at]->initial;
    copy->carried.items[at]->result = loop->carried.items[at]->result;
  }
  return emit_loop(&(Block){0}, statement->site, statement->guard, copy);
}

Loop *emit_loop_copy(Block *out, const Statement *statement, Node *guard) {
  Rewriter rewriter = {0};
  Loop *copy = open_copy(&rewriter, statement->loop, statement->loop->begin, statement->loop->end);
  finish_copy(&rewriter, statement->loop, copy);
  emit_loop(out, statement->site, both(statement->guard, guard), copy);
  return copy;
}

void rewrite_region(Rewriter *rewriter, Region *region) {
  Block body = {0};
  Nodes outputs = {0};
  copy_block(rewriter, region->body, &body);
  FOR_EACH(output, region->outputs) PUSH(outputs, rewrite(rewriter, output));
  region->body = body;
  region->outputs = outputs;
}

typedef struct {
  Rewriter rewriter;
  LoopTransform *transform;
  void *context;
} Transformer;

static bool transform_statement(Rewriter *rewriter, Statement *statement, Block *out) {
  if (statement->kind != LOOP) return false;
  Transformer *transformer = (Transformer *)rewriter;
  Block copied = {0}, transformed = {0};
  copy_statement(rewriter, statement, &copied);
  if (copied.count == 0) return true;
  if (!transformer->transform(copied.items[0], &transformed, transformer->context)) {
    PUSH(*out, copied.items[0]);
    return true;
  }
  Rewriter dissolver = {0};
  copy_block(&dissolver, transformed, out);
  FOR_EACH(carried, statement->loop->carried)
    replace(rewriter, carried->result, rewrite(&dissolver, rewrite(rewriter, carried->result)));
  return true;
}

void transform_loops(Region *region, LoopTransform *transform, void *context) {
  Transformer transformer = {{.on_statement = transform_statement}, transform, context};
  rewrite_region(&transformer.rewriter, region);
}

void tidy(Region *region) {
  rewrite_region(&(Rewriter){0}, region);
  region->body = without_dead_code(region->body, region->outputs);
}

Statement *rewrite_in_place(Rewriter *rewriter, const Statement *statement) {
  Statement *copy = emit_copy(&(Block){0}, statement);
  copy->guard = rewrite(rewriter, statement->guard);
  copy->address = rewrite(rewriter, statement->address);
  copy->value = rewrite(rewriter, statement->value);
  copy->mask = rewrite(rewriter, statement->mask);
  copy->arguments = (Nodes){0};
  FOR_EACH(argument, statement->arguments) PUSH(copy->arguments, rewrite(rewriter, argument));
  if (!statement->loop) return copy;
  Loop *loop = copy->loop = with_body(statement->loop, (Block){0});
  FOR_EACH(inner, statement->loop->body) PUSH(loop->body, rewrite_in_place(rewriter, inner));
  loop->begin = rewrite(rewriter, loop->begin);
  loop->end = rewrite(rewriter, loop->end);
  loop->again = rewrite(rewriter, loop->again);
  FOR_EACH(carried, loop->carried) {
    carried->initial = rewrite(rewriter, carried->initial);
    carried->next = rewrite(rewriter, carried->next);
  }
  return copy;
}
