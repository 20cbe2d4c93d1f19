/* A row that a loaded index picks is a cache miss that the processor cannot foresee. The index a few iterations on is
   loaded early, held inside what the loop reads anyway, and its row is prefetched. */
#include "analysis/path.h"
#include "analysis/pointer.h"
#include "ir/logic.h"
#include "lower/passes.h"

enum { ROWS_AHEAD = 12 };

/* Below this many bytes of rows in all, they are taken to be in cache, where a prefetch only costs. */
enum { CACHED_BYTES = 4 << 20 };

/* The load of a row's index, and the loops around both it and the row. */
typedef struct {
  const Statement *load;
  Loops loops; /* innermost first */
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
      if (walk_of(load, loop->counter, scope_of_variable(loop->counter)).pattern != CONTIGUOUS) continue;
      if (index->load || !is_true(load->guard) || (loop->is_lane && !has_lane_loop(loop->body))) return false;
      *index = (Index){load, path_loops(&(Path){.loops = {row->loops.items, depth + 1}})};
    }
  }
  return index->load;
}

/* The last index that the loops read without a gap. An outer loop counts if its rows of indices adjoin. */
static Node *last_index(const Index *index, const Path *row, Node **count) {
  Node *offset = offset_of(index->load->address), *reach = index_constant(access_bytes(index->load));
  Node *last = offset;
  *count = index_constant(1);
  for (int at = 0; at < index->loops.count; at++) {
    const Loop *loop = index->loops.items[at];
    Linear line;
    if (!as_linear(form_of(offset), loop->counter, scope_of_variable(loop->counter), &line)) break;
    if (at && !is_true(row->loops.items[index->loops.count - at]->guard)) break;
    Scope *scope = scope_of(loop);
    if (at && (depends(scope, *count) || depends(scope, base_of(index->load->address)))) break;
    if (is_value(line.slope, 0) && loop->is_lane && !depends(scope, loop->end)) continue;
    Node *further = substitute(last, loop->counter, plus(loop->end, -1));
    if (line.slope != reach || !is_value(loop->begin, 0) || depends(scope, further)) break;
    bool is_steady = true;
    for (int inner = 0; inner < at; inner++) is_steady &= !depends(scope, index->loops.items[inner]->end);
    if (!is_steady) break;
    last = canonical(further);
    reach = canonical(multiply(reach, loop->end));
    *count = multiply(*count, loop->end);
  }
  return last;
}

static void prefetch_row(const Path *row, Map *done) {
  Statement *access = row->statement;
  const Loop *lanes = NULL;
  FOR_EACH(loop, row->loops) lanes = loop->loop->is_lane ? loop->loop : lanes;
  Index index;
  if (!lanes || tile_of(access->address) || walk_of(access, lanes->counter, varying_in(lanes)).pattern != CONTIGUOUS)
    return;
  if (map_get(done, access->address) || !find_index(row, &index)) return;
  map_put(done, access->address, access);
  Loop *home = (Loop *)index.loops.items[0], *body = row->loops.items[row->loops.count - 1]->loop;
  Node *count, *last = last_index(&index, row, &count);
  Node *is_large = less(index_constant(CACHED_BYTES / access_bytes(access)), multiply(count, lanes->end));
  if (is_false(is_large) || lanes->end->newest >= index.load->result->id) return;
  Node *ahead = minimum(plus(canonical(offset_of(index.load->address)), ROWS_AHEAD * access_bytes(index.load)), last);

  Block early = {0}, hinted = {0};
  Statement *load = emit_load(&early, index.load->site, is_large, index.load->result->type,
                              displace(base_of(index.load->address), ahead));
  load->is_unreported = true;
  FOR_EACH(statement, home->body) PUSH(early, statement);
  home->body = early;
  FOR_EACH(statement, body->body) {
    PUSH(hinted, statement);
    if (statement != access) continue;
    Statement *hint = emit(&hinted, PREFETCH, NULL, is_large);
    hint->address = substitute(access->address, index.load->result, load->result);
    hint->value = index_constant(access_bytes(access));
  }
  body->body = hinted;
}

void prefetch_rows(Region *region) {
  Map done = {0};
  FOR_EACH(path, paths_in(region->body))
    if (is_access(path->statement)) prefetch_row(path, &done);
}
