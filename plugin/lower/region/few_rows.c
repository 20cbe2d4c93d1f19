/*   tl_each(c, 3, i, n) v[c][i] = ...;  tl_each(i, n) ... v[0][i] * v[1][i] ...
   Nests of different shapes cannot be fused. Where they differ only in a few rows, each row becomes a lane loop of its
   own, and those can. */
#include "analysis/pointer.h"
#include "lower/nest/reshape.h"
#include "lower/region/passes.h"

enum { MAX_ROWS = 16, MAX_ACCESSES = 128 };

typedef struct {
  const Loop *last; /* null if the statement is no such nest */
  int64_t rows;
} Shape;

static bool passes_rows_of_tiles(const Loop *lanes) {
  bool has_tile = false;
  FOR_EACH(access, lanes->body) {
    if (!is_access(access) || !tile_of(access->address)) continue;
    if (walk_of(access, lanes->counter, varying_in(lanes)).pattern != CONTIGUOUS) return false;
    has_tile = true;
  }
  return has_tile;
}

static Shape shape_of(const Statement *nest) {
  const Loop *loop = nest->loop;
  if (!loop || !loop->is_lane || loop->is_fallback || !is_counted(loop) || loop->carried.count) return (Shape){0};
  if (!has_loop(loop->body)) return (Shape){passes_rows_of_tiles(loop) ? loop : NULL, 1};
  int64_t trips = constant_trips(loop);
  Shape shape = inner_axis(loop) && trips > 0 && trips <= MAX_ROWS ? shape_of(inner_axis(loop)) : (Shape){0};
  shape.rows *= trips;
  return shape.rows <= MAX_ROWS ? shape : (Shape){0};
}

static bool has_other_shapes(Block block, const Shape *shapes, Shape own) {
  int64_t accesses = 0;
  bool differs = false;
  for (int at = 0; at < block.count; at++) {
    if (!shapes[at].last || shapes[at].last->end != own.last->end) continue;
    accesses += shapes[at].rows * shapes[at].last->body.count;
    differs |= shapes[at].rows != own.rows;
  }
  return differs && accesses <= MAX_ACCESSES && !is_between(own.last->end, INT64_MIN, SHORT_AXIS);
}

static void emit_rows(Statement *statement, Block *out) {
  if (!statement->loop || !has_loop(statement->loop->body)) {
    PUSH(*out, statement);
    return;
  }
  Block rows = {0};
  unroll(statement, &rows);
  if (statement->site) statement->site->fused_into = inner_axis(statement->loop)->site;
  FOR_EACH(row, rows) emit_rows(row, out);
}

static Block separate_block(Block block) {
  Block out = {0};
  Shape *shapes = NEW_ARRAY(Shape, block.count + 1);
  for (int at = 0; at < block.count; at++) shapes[at] = shape_of(block.items[at]);
  for (int at = 0; at < block.count; at++) {
    Statement *statement = block.items[at];
    if (shapes[at].rows > 1 && shapes[at].last && has_other_shapes(block, shapes, shapes[at])) {
      emit_rows(statement, &out);
      continue;
    }
    if (statement->loop && !statement->loop->is_fallback) statement->loop->body = separate_block(statement->loop->body);
    PUSH(out, statement);
  }
  return out;
}

void separate_few_rows(Region *region) {
  FOR_EACH(statement, all_statements(region->body))
    if (statement->kind == DOT) return;
  region->body = separate_block(region->body);
}
