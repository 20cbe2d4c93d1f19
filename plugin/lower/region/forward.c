/* Tile forwarding. A tile of indices, pointers, masks or one value is replaced by its formula, and a tile that was
   padded under a mask by its padding where the mask was off. Stores that nothing then reads are dropped.
   A loop that advances such a tile carries only the amount it has been advanced by. */
#include "analysis/content.h"
#include "analysis/pointer.h"
#include "ir/logic.h"
#include "ir/rewrite.h"
#include "lower/region/passes.h"

typedef struct {
  Rewriter rewriter;
  Map contents;             /* tile -> Content */
  Map read;                 /* tiles that some statement reads from memory without a content */
  Map holds_more_than_zero; /* tiles in which something other than +0 is stored, but for dots */
  LIST(Content *) definitions;
  Loops around;
  Node *facts;
} Forwarder;

static Content *content_in(const Forwarder *forwarder, const Node *tile) { return map_get(&forwarder->contents, tile); }

static void observe(Forwarder *forwarder, Node *tile) {
  if (!tile) return;
  map_put(&forwarder->read, tile, tile);
  if (content_in(forwarder, tile)) content_in(forwarder, tile)->is_observed = true;
}

/* Before a tile is written: the contents that take from it are now only in memory. */
static void forget_dependants(Forwarder *forwarder, const Node *tile) {
  FOR_EACH(definition, forwarder->definitions) {
    Node *dependant = base_of(definition->store->address);
    const Content *content = content_in(forwarder, dependant);
    FOR_EACH(source, content ? content->sources : (Block){0})
      if (base_of(source->address) == tile) map_put(&forwarder->contents, dependant, NULL);
  }
}

static void forget(Forwarder *forwarder, Node *tile) {
  if (!tile) return;
  forget_dependants(forwarder, tile);
  map_put(&forwarder->contents, tile, NULL);
}

static void define(Forwarder *forwarder, const Path *store, Scope *nest) {
  Node *tile = tile_of(store->statement->address);
  Content *old = content_in(forwarder, tile), *content = content_of(store, nest);
  if (content) PUSH(forwarder->definitions, content);
  if (content) content->facts = forwarder->facts;
  map_put(&forwarder->contents, tile, content);
  if (!content || !old) return;
  if (content->is_whole && implies(both(old->facts, old->guard), both(content->facts, content->guard)))
    old->is_replaced = true;
  Node *before = is_false(content->in_memory) && is_false(old->in_memory) ? in_coordinates_of(content, old) : NULL;
  if (!before || implies(old->guard, content->guard) || !implies(content->guard, old->guard)) return;
  content->value = choose(condition_given(content->guard, old->guard), content->value, before);
  content->guard = old->guard;
}

static void remark_on_formula(Site *site, const Lookup *lookup) {
  site->is_settled = lookup->sources.count && is_frozen(base_of(lookup->sources.items[0]->address));
  site->remark = site->is_settled ? "read from the memory that the tile copies" : "replaced by the tile's formula";
}

static void forward_load(Forwarder *forwarder, const Statement *original, Statement *load, Block *out) {
  Node *tile = tile_of(load->address);
  const Content *content = content_in(forwarder, tile);
  Lookup lookup;
  if (content && look_up(content, load, forwarder->around, both(forwarder->facts, load->guard), &lookup)) {
    emit_all(out, lookup.sources, load->guard);
    load->guard = both(load->guard, lookup.in_memory);
    Node *loaded = is_false(load->guard) ? lookup.value : load->result;
    replace(&forwarder->rewriter, original->result, choose(lookup.in_memory, loaded, lookup.value));
    if (is_false(lookup.in_memory) && load->site) remark_on_formula(load->site, &lookup);
  } else {
    observe(forwarder, tile);
  }
  if (!is_false(load->guard)) PUSH(*out, load);
}

/* The depth from which an operand is all zeros, or null. */
static Node *zero_padded_from(const Forwarder *forwarder, const Statement *dot, int operand, int axis) {
  Node *address = dot->arguments.items[operand], *stride = dot->arguments.items[operand + 1];
  const Content *content = content_in(forwarder, tile_of(address));
  if (!content || !content->is_whole || content->layout.rank != 2 || address != tile_of(address) ||
      !is_value(content->value, 0))
    return NULL;
  if (!is_value(stride, content->layout.strides[0] / content->layout.strides[1]) ||
      !implies(both(forwarder->facts, dot->guard), content->guard))
    return NULL;
  return bound_in_guard(content->in_memory, content->layout.loops[axis]->loop, coordinates_of(content));
}

/* Zero times anything is not nothing, so only terms that are padding on both sides go. */
static void forward_dot(Forwarder *forwarder, Statement *dot) {
  Node *left = zero_padded_from(forwarder, dot, DOT_LEFT, 1), *right = zero_padded_from(forwarder, dot, DOT_RIGHT, 0);
  /* One padded term turns a sum of -0 into +0. A sum that starts from +0 is never -0. */
  Node *sums = tile_of(dot->arguments.items[DOT_SUMS]), **depth = &dot->arguments.items[DOT_DEPTH];
  bool needs_one = dot->site->element_bytes[1] > 1 && (!sums || map_get(&forwarder->holds_more_than_zero, sums));
  if (left && right)
    *depth = minimum(*depth, needs_one ? plus(maximum(minimum(maximum(left, right), *depth), index_constant(0)), 1)
                                       : maximum(left, right));
  FOR_EACH(effect, memory_effects(dot)) (effect->kind == LOAD ? observe : forget)(forwarder, tile_of(effect->address));
}

/* The one store of the loop to the tile, if each element is read only before it is written; else null. */
static Path *sole_update(Paths paths, Node *tile, Scope *nest) {
  Path *store = NULL;
  FOR_EACH(path, paths)
    FOR_EACH(effect, memory_effects(path->statement)) {
      if (base_of(effect->address) != tile) continue;
      if (store || path->statement->kind == DOT) return NULL;
      if (effect->kind == STORE) store = path;
    }
  FOR_EACH(path, paths) {
    const Statement *load = path->statement;
    if (load->kind == LOAD && base_of(load->address) == tile &&
        (!same_address(load->address, store->statement->address) ||
         access_bytes(load) != access_bytes(store->statement)))
      return NULL;
  }
  return content_of(store, nest) ? store : NULL;
}

/* A tile that a loop advances: its content is `start` plus a carried multiple of `unit`. */
typedef struct {
  Node *tile;
  Content *start;
  Node *unit;
  Carried *amount;
  bool has_failed;
} Advance;

typedef LIST(Advance *) Advances;

static Content *advanced(const Advance *advance, Node *amount) {
  Content *content = NEW(Content);
  *content = *advance->start;
  Node *value = content->value, *gain = multiply(amount, advance->unit);
  content->value = value->type.kind == KIND_POINTER ? displace(value, gain) : add(value, convert(value->type, gain));
  return content;
}

static Node *gain_between(Node *before, Node *after) {
  if (after->op == OP_SELECT) {
    Node *yes = gain_between(before, after->operands[1]), *no = gain_between(before, after->operands[2]);
    return choose(after->operands[0], yes, no);
  }
  return before->type.kind == KIND_POINTER ? distance(before, after) : form_node(modular_form(subtract(after, before)));
}

/* Sets the amount's next value from what the body left in the tile. Otherwise changes the guess, and returns false. */
static bool confirm(Forwarder *forwarder, Advance *advance, const Loop *copy) {
  const Content *end = content_in(forwarder, advance->tile), *begin = advanced(advance, advance->amount->inside);
  bool is_known = end && is_false(end->in_memory) && implies(both(forwarder->facts, begin->guard), end->guard);
  Node *after = is_known ? in_coordinates_of(begin, end) : NULL,
       *gain = after ? gain_between(begin->value, after) : NULL;
  bool is_plain = is_value(advance->unit, 1);
  FOR_EACH(source, begin->sources)
    if (depends(scope_of_variable(source->result), gain)) gain = NULL;
  if (gain && (is_plain ? !depends(coordinates_of(begin), gain) : gain == advance->unit)) {
    advance->amount->next = add(advance->amount->inside, is_plain ? gain : index_constant(1));
    return true;
  }
  advance->has_failed = !gain || !is_plain || depends(scope_of(copy), gain);
  advance->unit = gain;
  return false;
}

static Loop *copy_advancing(Forwarder *forwarder, const Loop *loop, Advances advances) {
  Rewriter *rewriter = &forwarder->rewriter;
  Forwarder before = *forwarder;
  if (advances.count) {
    rewriter->images = map_copy(&before.rewriter.images);
    forwarder->contents = map_copy(&before.contents);
  }
  Loop *copy = open_copy(rewriter, loop, rewrite(rewriter, loop->begin), rewrite(rewriter, loop->end));
  FOR_EACH(advance, advances) {
    if (!advance->has_failed) advance->amount = add_carried(copy, index_constant(0));
    map_put(&forwarder->contents, advance->tile,
            advance->has_failed ? NULL : advanced(advance, advance->amount->inside));
  }
  forwarder->around = (Loops){0};
  PUSH(forwarder->around, copy);
  FOR_EACH(outer, before.around) PUSH(forwarder->around, outer);
  finish_copy(rewriter, loop, copy);
  forwarder->around = before.around;
  bool holds = true;
  FOR_EACH(advance, advances) holds &= advance->has_failed || confirm(forwarder, advance, copy);
  if (holds) return copy;
  rewriter->images = before.rewriter.images;
  forwarder->contents = before.contents;
  return copy_advancing(forwarder, loop, advances);
}

static Nodes tiles_written(const Statement *statement) {
  Nodes tiles = {0};
  Map seen = {0};
  FOR_EACH(effect, memory_effects(statement))
    if (effect->kind == STORE && tile_of(effect->address)) collect_nodes(&tiles, &seen, tile_of(effect->address));
  return tiles;
}

static void forward_loop(Forwarder *forwarder, Statement *statement, Block *out) {
  Nodes tiles = tiles_written(statement);
  Paths paths = tiles.count ? paths_in((Block){&statement, 1}) : (Paths){0};
  Scope *nest = scope_of(statement->loop);
  Advances advances = {0};
  FOR_EACH(tile, tiles) forget_dependants(forwarder, tile);
  Map entering = {0}; /* tile -> the content that a sole update reads */
  FOR_EACH(tile, tiles) {
    Content *content = content_in(forwarder, tile);
    if (sole_update(paths, tile, nest)) {
      map_put(&entering, tile, content ? (void *)content : tile);
    } else if (content && is_false(content->in_memory) && content->value->type.kind != KIND_FLOAT) {
      PUSH(advances, NEW(Advance));
      *advances.items[advances.count - 1] = (Advance){tile, content, index_constant(1)};
    } else {
      forget(forwarder, tile);
    }
  }
  Node *facts = forwarder->facts, *guard = rewrite(&forwarder->rewriter, statement->guard);
  forwarder->facts = both(facts, guard);
  Statement *copy = emit_loop(out, statement->site, guard, copy_advancing(forwarder, statement->loop, advances));
  forwarder->facts = facts;

  paths = tiles.count ? paths_in((Block){&copy, 1}) : paths;
  nest = scope_of(copy->loop);
  FOR_EACH(tile, tiles) {
    void *old = map_get(&entering, tile);
    map_put(&forwarder->contents, tile, old == tile ? NULL : old);
    FOR_EACH(path, paths)
      if (old && path->statement->kind == STORE && base_of(path->statement->address) == tile)
        define(forwarder, path, nest);
  }
  FOR_EACH(advance, advances)
    if (!advance->has_failed) map_put(&forwarder->contents, advance->tile, advanced(advance, advance->amount->result));
}

static bool forward_statement(Rewriter *rewriter, Statement *statement, Block *out) {
  Forwarder *forwarder = (Forwarder *)rewriter;
  if (statement->loop) {
    forward_loop(forwarder, statement, out);
    return true;
  }
  Block copied = {0};
  copy_statement(rewriter, statement, &copied);
  FOR_EACH(copy, copied) {
    if (copy->kind == LOAD && tile_of(copy->address)) {
      forward_load(forwarder, statement, copy, out);
      continue;
    }
    if (copy->kind == DOT) forward_dot(forwarder, copy);
    if (copy->kind == STORE) forget(forwarder, tile_of(copy->address));
    PUSH(*out, copy);
  }
  return true;
}

void forward_tiles(Region *region) {
  Forwarder forwarder = {.rewriter.on_statement = forward_statement, .facts = truth(true)};
  FOR_EACH(store, all_accesses(region->body))
    if (store->kind == STORE && !is_value(store->value, 0))
      map_put(&forwarder.holds_more_than_zero, base_of(store->address), store);
  rewrite_region(&forwarder.rewriter, region);
  /* The outermost definition of a store comes last, and says all there is to say of it. */
  Map settled = {0};
  for (int at = forwarder.definitions.count; at--;) {
    const Content *content = forwarder.definitions.items[at];
    Statement *store = content->store;
    bool is_needed =
        map_get(&forwarder.read, base_of(store->address)) && (content->is_observed || !content->is_replaced);
    if (!map_get(&settled, store) && !is_needed) store->guard = both(store->guard, content->in_memory);
    map_put(&settled, store, store);
  }
  tidy(region);
  drop_unread_tiles(region);
}
