/* Rows side by side go through memory in an order that the processor does not foresee. Where they adjoin and lie
   beyond the cache, a group fetches a later one in the order of its addresses. */
#include "analysis/path.h"
#include "analysis/pointer.h"
#include "lower/nest/nest.h"

/* The processor follows the rows of a larger group by itself. */
enum { LARGEST_GROUP_BYTES = 16384 };

typedef struct {
  const Loop *groups;
  int factor;
  Node *is_far;
  Map fetched; /* base pointers */
  Block body;
} Fetcher;

static void fetch_stream(Fetcher *fetcher, const Loop *pass, const Statement *access) {
  const Loop *groups = fetcher->groups;
  Walk along = walk_of(access, pass->counter, scope_of(pass));
  Node *bytes = walk_of(access, groups->counter, scope_of_variable(groups->counter)).stride;
  if (!bytes || is_value(bytes, 0) || !along.stride || !is_between(along.stride, 1, CACHE_LINE) ||
      depends(scope_of_block(groups->body), along.origin) || depends(scope_of(groups), add(bytes, pass->end)) ||
      map_get(&fetcher->fetched, base_of(access->address)))
    return;
  map_put(&fetcher->fetched, base_of(access->address), pass);
  Node *adjoining = times(plus(multiply(along.stride, pass->end), CACHE_LINE), fetcher->factor);
  Node *is_dense = at_most(bytes, minimum(adjoining, index_constant(LARGEST_GROUP_BYTES)));
  Loop *lines = new_loop(index_constant(0), floor_divide(plus(bytes, CACHE_LINE - 1), CACHE_LINE));
  Node *ahead = add(plus(bytes, STREAM_AHEAD_BYTES), times(lines->counter, CACHE_LINE));
  emit(&lines->body, PREFETCH, NULL, truth(true))->address = displace(along.origin, ahead);
  lines->is_rare = true;
  emit_loop(&fetcher->body, NULL, as_one_test(both(fetcher->is_far, is_dense)), lines);
}

static void fetch_pass(Fetcher *fetcher, const Loop *pass) {
  FOR_EACH(path, paths_in(pass->body)) {
    Statement access = *path->statement;
    if (!is_access(&access) || tile_of(access.address)) continue;
    FOR_EACH(inner, path->loops) access.address = substitute(access.address, inner->loop->counter, inner->loop->begin);
    fetch_stream(fetcher, pass, &access);
  }
}

static bool is_pass(const Statement *statement) {
  return statement->loop && statement->loop->is_lane && is_counted(statement->loop);
}

void prefetch_next_group(const Loop *rows, Loop *groups, int factor, const Surroundings *surroundings) {
  Surroundings inside = inside_of(rows, surroundings);
  Fetcher fetcher = {groups, factor, truth(false)};
  FOR_EACH(pass, rows->body)
    if (is_pass(pass) && pass->loop->carried.count && is_false(fetcher.is_far))
      fetcher.is_far = moves_more_than(UNCACHED_BYTES, pass->loop, pass->loop->end, &inside);
  if (is_false(fetcher.is_far)) return;
  FOR_EACH(statement, groups->body) {
    if (is_pass(statement)) fetch_pass(&fetcher, statement->loop);
    PUSH(fetcher.body, statement);
  }
  groups->body = fetcher.body;
}
