/* The cache misses that the processor cannot foresee, or does not get to in time:
   - The rows further down, where a loop reads a narrow strip of a large matrix.
   - The same row of the next tile, where a loop over blocks takes a short run from each of several rows.
   - A row that a loaded index picks. The index some iterations on is loaded early, held inside what the loops read
     anyway, and its row is prefetched.
   - The next row of a kernel that makes several passes over each. Memory is idle during the passes that work in
     cache, so the heaviest of them fetches what the others will need. */
#include "analysis/path.h"
#include "analysis/pointer.h"
#include "ir/logic.h"
#include "lower/lowering.h"
#include "lower/region/passes.h"

enum { ROWS_AHEAD = 12 };

/* The processor follows longer runs by itself. */
enum { LONGEST_RUN_BYTES = 2048 };

/* Below this many bytes in all, rows are taken to be in cache, where a prefetch only costs. */
enum { CACHED_BYTES = 4 << 20 };

/* The next row must fit in the second-level cache beside the current one. */
enum { LONGEST_ROW_BYTES = 128 << 10 };

/* A pass of no more float operations than this is over before a fetch from memory is. */
enum { LIGHT_PASS = 12 };

/* The vectoriser makes one prefetch for each cache line that a step covers. */
static Statement *emit_hint(Block *out, Node *guard, Node *address, const Statement *access) {
  Statement *hint = emit(out, PREFETCH, NULL, guard);
  hint->address = address;
  hint->value = index_constant(access_bytes(access));
  return hint;
}

static Node *is_large(Node *rows, const Loop *lanes, const Statement *access) {
  return less(index_constant(CACHED_BYTES / access_bytes(access)), multiply(rows, lanes->end));
}

/* The load of a row's index, and the loops around it. */
typedef struct {
  const Statement *load;
  Block loops; /* outermost first */
} Index;

static bool find_index(const Path *row, Index *index) {
  *index = (Index){0};
  for (int depth = 0; depth < row->loops.count; depth++) {
    const Loop *loop = row->loops.items[depth]->loop;
    if (!is_counted(loop) || loop->is_fallback) return false;
    FOR_EACH(load, loop->body) {
      if (load->kind != LOAD || load == row->statement ||
          !depends(scope_of_variable(load->result), row->statement->address))
        continue;
      if (walk_of(load, loop->counter, varying_in(loop)).pattern != CONTIGUOUS) continue;
      if (index->load || !is_true(load->guard) || (loop->is_lane && !has_lane_loop(loop->body))) return false;
      *index = (Index){load, {row->loops.items, depth + 1}};
    }
  }
  return index->load;
}

/* The offset of the last index that the loops read without a gap. An outer loop counts if its rows of indices adjoin.
 */
static Node *last_index(const Index *index, Node **count) {
  Node *offset = offset_of(index->load->address), *last = offset, *needed = base_of(index->load->address);
  *count = index_constant(1);
  for (int at = index->loops.count; at--;) {
    const Statement *statement = index->loops.items[at];
    const Loop *loop = statement->loop;
    Scope *scope = scope_of(loop);
    Linear line;
    if (depends(scope, needed) || !as_linear(form_of(offset), loop->counter, scope_of_variable(loop->counter), &line))
      break;
    if (!is_value(line.slope, 0)) {
      Node *further = canonical(substitute(last, loop->counter, plus(loop->end, -1)));
      if (line.slope != canonical(times(*count, access_bytes(index->load))) || !is_value(loop->begin, 0) ||
          depends(scope, further))
        break;
      last = further;
      *count = multiply(*count, loop->end);
    }
    /* Every iteration of a loop further out must get as far as this one does. */
    bool always_runs = is_value(line.slope, 0) ? is_true(less(loop->begin, loop->end)) || !loop->end->newest : true;
    if (!is_true(statement->guard) || !always_runs) break;
    needed = displace(needed, loop->end);
  }
  return last;
}

static void prefetch_picked_row(const Path *row, const Loop *lanes, const Index *index) {
  Statement *access = row->statement;
  Loop *home = index->loops.items[index->loops.count - 1]->loop,
       *innermost = row->loops.items[row->loops.count - 1]->loop;
  Node *count, *last = last_index(index, &count), *guard = is_large(count, lanes, access);
  if (is_false(guard) || depends(scope_of(home), lanes->end)) return;
  Node *ahead = minimum(plus(canonical(offset_of(index->load->address)), ROWS_AHEAD * access_bytes(index->load)), last);
  Block body = {0};
  Statement *load = emit_load(&body, index->load->site, guard, index->load->result->type,
                              displace(base_of(index->load->address), ahead));
  load->is_unreported = true;
  Node *address = substitute(access->address, index->load->result, load->result);
  Scope *unknown = scope_of_block(home->body);
  if (innermost == home && !depends(unknown, address)) {
    emit_hint(&body, guard, address, access)->is_for_each_row = true;
  } else if (innermost == lanes) {
    Node *bytes = times(bound_in_guard(access->guard, lanes, scope_of(home)) ?: lanes->end, access_bytes(access));
    Loop *lines =
        new_loop(index_constant(0),
                 floor_divide(plus(minimum(bytes, index_constant(16 * CACHE_LINE)), 2 * CACHE_LINE - 2), CACHE_LINE));
    address = displace(substitute(address, lanes->counter, lanes->begin), times(lines->counter, CACHE_LINE));
    if (depends(unknown, address)) return;
    emit(&lines->body, PREFETCH, NULL, truth(true))->address = address;
    emit_loop(&body, NULL, guard, lines);
  }
  FOR_EACH(statement, home->body) PUSH(body, statement);
  home->body = body;
}

static bool is_row_access(const Statement *access, const Loop *lanes) {
  return is_access(access) && !tile_of(access->address) &&
         walk_of(access, lanes->counter, varying_in(lanes)).pattern == CONTIGUOUS;
}

static Loop *heaviest_later_pass(Block passes) {
  Loop *heaviest = NULL;
  int most = LIGHT_PASS;
  for (int at = 1; at < passes.count; at++) {
    int weight = 0;
    FOR_EACH(node, all_nodes(passes.items[at]))
      weight += node->type.kind == KIND_FLOAT && node->newest >= passes.items[at]->loop->counter->id;
    if (weight > most) heaviest = passes.items[at]->loop, most = weight;
  }
  return heaviest;
}

static void prefetch_between_passes(const Loop *rows) {
  Block passes = {0};
  FOR_EACH(statement, rows->body)
    if (statement->loop && statement->loop->is_lane && !statement->loop->is_fallback && is_counted(statement->loop) &&
        !has_loop(statement->loop->body))
      PUSH(passes, statement);
  Loop *host = is_counted(rows) && !rows->is_fallback ? heaviest_later_pass(passes) : NULL;
  if (!host) return;
  Scope *row = scope_of_variable(rows->counter), *inside = scope_of_block(rows->body), *scope = scope_of(rows);
  Map done = {0};
  Block hints = {0};
  FOR_EACH(pass, passes)
    FOR_EACH(access, pass->loop->body) {
      if (!is_row_access(access, pass->loop) || !depends(row, access->address) ||
          map_get(&done, base_of(access->address)))
        continue;
      map_put(&done, base_of(access->address), access);
      Node *origin = substitute(access->address, pass->loop->counter, index_constant(0)),
           *length = bound_in_guard(access->guard, pass->loop, scope) ?: pass->loop->end;
      if (access->kind == STORE || depends(inside, origin) || depends(scope, length)) continue;
      Node *guard = both(less(index_constant(CACHED_BYTES / access_bytes(access)), multiply(rows->end, length)),
                         less(length, index_constant(LONGEST_ROW_BYTES / access_bytes(access))));
      origin = substitute(origin, rows->counter, plus(rows->counter, 1));

      emit_hint(&hints, as_one_test(guard), displace(origin, times(host->counter, access_bytes(access))), access)
          ->is_streaming = true;
    }
  FOR_EACH(statement, host->body) PUSH(hints, statement);
  host->body = hints;
}

/* A loop inside the lanes that walks down rows reads a narrow strip of each. */
static void prefetch_down_strip(const Path *path, const Loop *lanes) {
  Loop *rows = path->loops.items[path->loops.count - 1]->loop;
  const Statement *load = path->statement;
  if (rows == lanes || !is_counted(rows) || rows->is_fallback || load->kind != LOAD ||
      depends(scope_of(lanes), rows->end))
    return;
  Walk walk = walk_of(load, rows->counter, scope_of(rows));
  if (walk.pattern != RUNTIME_STRIDED && walk.pattern != STRIDED) return;
  Node *guard = both(less(index_constant(CACHED_BYTES), multiply(rows->end, walk.stride)),
                     less(index_constant(2 * CACHE_LINE), walk.stride));
  if (is_false(guard) || depends(scope_of(lanes), guard)) return;
  Block body = {0};
  emit_hint(&body, as_one_test(guard), displace(load->address, times(walk.stride, ROWS_AHEAD)), load);
  FOR_EACH(statement, rows->body) PUSH(body, statement);
  rows->body = body;
}

static Node *stride_along(const Statement *access, const Loop *loop) {
  Scope *scope = scope_of_variable(loop->counter);
  return depends(scope, access->address) ? walk_of(access, loop->counter, scope).stride : index_constant(0);
}

/* The innermost loop around the lanes that moves their run on by a constant, as one over blocks does; or -1. */
static int find_blocks(const Path *path, const Loop *lanes) {
  int found = -1;
  for (int at = 0; path->loops.items[at]->loop != lanes; at++) {
    Node *stride = stride_along(path->statement, path->loops.items[at]->loop);
    if (stride && is_constant(stride) && is_between(stride, CACHE_LINE, LONGEST_RUN_BYTES)) found = at;
  }
  return found;
}

static bool prefetch_next_tile(const Path *path, const Loop *lanes) {
  const Statement *access = path->statement;
  int blocks = find_blocks(path, lanes);
  if (blocks < 0 || !is_counted(lanes) || !is_between(lanes->end, INT64_MIN, LONGEST_RUN_BYTES)) return false;
  Node *run = stride_along(access, path->loops.items[blocks]->loop), *tile = run, *total = run;
  bool has_rows = false;
  for (int at = 0; at < path->loops.count; at++) {
    const Loop *loop = path->loops.items[at]->loop;
    if (!is_counted(loop) || loop->is_fallback) return false;
    if (loop == lanes || !depends(scope_of_variable(loop->counter), access->address)) continue;
    total = multiply(total, loop->end);
    Node *stride = stride_along(access, loop);
    if (at > blocks) tile = multiply(tile, loop->end);
    has_rows |= at > blocks && !(stride && is_between(stride, -run->value, run->value));
  }
  Interval sizes[2];
  Box *box = box_of_loop(path->loops.items[0]->loop);
  if (!has_rows || !find_bounds(box, form_of(tile), sizes) || !find_bounds(box, form_of(total), sizes + 1))
    return false;
  Node *guard = both(less(sizes[0].high, index_constant(2 * LONGEST_ROW_BYTES)),
                     less(index_constant(CACHED_BYTES), sizes[1].high));
  if (is_false(guard)) return false;
  Loop *home = path->loops.items[path->loops.count - 1]->loop;
  Block body = {0};
  FOR_EACH(statement, home->body) {
    if (statement == access) {
      Statement *hint =
          emit_hint(&body, both(access->guard, as_one_test(guard)), displace(access->address, run), access);
      hint->value = stride_along(access, lanes);
      hint->is_for_each_row = true;
    }
    PUSH(body, statement);
  }
  home->body = body;
  return true;
}

static bool is_dense(const Statement *access, const Loop *lanes) {
  if (!is_access(access) || tile_of(access->address)) return false;
  Walk walk = walk_of(access, lanes->counter, varying_in(lanes));
  return walk.stride && is_constant(walk.stride) && is_between(walk.stride, 1, CACHE_LINE);
}

void prefetch_rows(Region *region) {
  Map done = {0};
  FOR_EACH(path, paths_in(region->body)) {
    const Loop *lanes = NULL;
    Index index;
    FOR_EACH(loop, path->loops) lanes = loop->loop->is_lane ? loop->loop : lanes;
    if (!lanes || !is_dense(path->statement, lanes)) continue;
    Node *stream = form_node(&(Form){form_of(to_index(path->statement->address))->terms});
    if (map_get(&done, stream)) continue;
    map_put(&done, stream, path);
    if (is_row_access(path->statement, lanes) && find_index(path, &index))
      prefetch_picked_row(path, lanes, &index);
    else if (!prefetch_next_tile(path, lanes) && is_row_access(path->statement, lanes))
      prefetch_down_strip(path, lanes);
  }
  FOR_EACH(statement, all_statements(region->body))
    if (statement->loop) prefetch_between_passes(statement->loop);
}
