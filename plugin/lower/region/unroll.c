#include "ir/rewrite.h"
#include "lower/region/passes.h"

/* A 7 x 7 stencil with its weights still unrolls. */
enum { MAX_TRIPS = 16, MAX_ACCESSES = 100, MAX_NODES = 1500 };

void unroll(const Statement *statement, Block *out) {
  const Loop *loop = statement->loop;
  Node **values = NEW_ARRAY(Node *, loop->carried.count + 1);
  for (int at = 0; at < loop->carried.count; at++) values[at] = loop->carried.items[at]->initial;
  for (int64_t trip = 0; trip < constant_trips(loop); trip++)
    copy_iteration(loop, plus(loop->begin, trip * loop->step), values, statement->guard, out);
  for (int at = 0; at < loop->carried.count; at++) {
    const Carried *carried = loop->carried.items[at];
    emit_bind(out, carried->result, choose(statement->guard, values[at], carried->initial));
  }
}

static int count_varying_nodes(const Statement *statement) {
  int count = 0;
  FOR_EACH(node, all_nodes(statement)) count += node->newest >= statement->loop->counter->id;
  return count;
}

static bool is_worth_unrolling(const Statement *statement) {
  int64_t trips = constant_trips(statement->loop);
  return !statement->loop->is_lane && trips >= 0 && trips <= MAX_TRIPS && !has_loop(statement->loop->body) &&
         trips * statement->loop->body.count <= MAX_ACCESSES && trips * count_varying_nodes(statement) <= MAX_NODES;
}

typedef struct {
  Rewriter rewriter;
  int lane_depth;
} Unroller;

static bool unroll_statement(Rewriter *rewriter, Statement *statement, Block *out) {
  if (!statement->loop) return false;
  Unroller *unroller = (Unroller *)rewriter;
  Block copied = {0}, unrolled = {0};
  unroller->lane_depth += statement->loop->is_lane;
  copy_statement(rewriter, statement, &copied);
  unroller->lane_depth -= statement->loop->is_lane;
  if (unroller->lane_depth == 0 || copied.count == 0 || !is_worth_unrolling(copied.items[0])) {
    emit_all(out, copied, truth(true));
    return true;
  }
  unroll(copied.items[0], &unrolled);
  emit_all(out, unrolled, truth(true));
  return true;
}

void unroll_inner_loops(Region *region) {
  Unroller unroller = {.rewriter.on_statement = unroll_statement};
  rewrite_region(&unroller.rewriter, region);
}
