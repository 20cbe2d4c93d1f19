/* Memory traffic that straight-line code does not need. */
#include "analysis/pointer.h"
#include "ir/logic.h"
#include "ir/rewrite.h"
#include "lower/region/passes.h"

/* How many statements back a load looks for its value. */
enum { WINDOW = 256 };

static bool never_overlap(const Statement *first, const Statement *second) {
  if (!may_alias(first, second)) return true;
  Node *gap = distance(first->address, second->address);
  return is_constant(gap) && (gap->value >= access_bytes(first) || gap->value <= -access_bytes(second));
}

/* The latest access to the same element, if nothing since may have changed that. */
static const Statement *find_source(Block earlier, const Statement *load, bool is_independent) {
  for (int at = earlier.count - 1; at >= 0 && at >= earlier.count - WINDOW; at--) {
    const Statement *other = earlier.items[at];
    if (!is_access(other)) {
      if (may_conflict(other, load)) return NULL;
    } else if (same_address(other->address, load->address) && same_type(access_type(other), access_type(load))) {
      if (other->kind == STORE || implies(load->guard, other->guard)) return other;
    } else if (other->kind == STORE &&
               (is_independent && !is_unchecked(load->address) ? same_address(other->address, load->address)
                                                               : !never_overlap(other, load))) {
      return NULL;
    }
  }
  return NULL;
}

/* Returns the value that the load yields, and emits what is left of it. */
static Node *reuse_load(Block *out, Block earlier, Statement *load, bool is_independent) {
  const Statement *source = find_source(earlier, load, is_independent);
  if (source && source->kind == LOAD) return source->result;
  if (source && implies(load->guard, source->guard)) return source->value;
  if (!source || !tile_of(load->address)) {
    PUSH(*out, load);
    return load->result;
  }
  while (earlier.items[--earlier.count] != source) continue;
  return choose(source->guard, source->value, reuse_load(out, earlier, load, is_independent));
}

static bool reuse(Rewriter *rewriter, Statement *statement, Block *out, bool is_independent) {
  if (statement->kind != LOAD) return false;
  Block copied = {0};
  copy_statement(rewriter, statement, &copied);
  FOR_EACH(load, copied) replace(rewriter, statement->result, reuse_load(out, *out, load, is_independent));
  return true;
}

bool reuse_statement(Rewriter *rewriter, Statement *statement, Block *out) {
  return reuse(rewriter, statement, out, false);
}

bool reuse_in_independent_loop(Rewriter *rewriter, Statement *statement, Block *out) {
  return reuse(rewriter, statement, out, true);
}

void reuse_values(Region *region) {
  rewrite_region(&(Rewriter){.on_statement = reuse_statement}, region);
  drop_unread_tiles(region);
}

void drop_unread_tiles(Region *region) {
  for (bool has_changed = true; has_changed;) {
    region->body = without_dead_code(region->body, region->outputs);
    Map read = {0};
    Block statements = all_statements(region->body);
    FOR_EACH(statement, statements)
      if (!statement->loop)
        FOR_EACH(effect, memory_effects(statement))
          if (effect->kind == LOAD) map_put(&read, base_of(effect->address), effect);
    has_changed = false;
    FOR_EACH(store, statements) {
      if (store->kind != STORE || !tile_of(store->address) || map_get(&read, tile_of(store->address))) continue;
      store->guard = truth(false);
      has_changed = true;
    }
    if (has_changed) rewrite_region(&(Rewriter){0}, region);
  }
}
