#include "place/uses.h"

#include <limits.h>

Uses *uses_of(Timeline *timeline, const Node *node) {
  if (!map_get(&timeline->uses, node)) map_put(&timeline->uses, node, NEW(Uses));
  return map_get(&timeline->uses, node);
}

int end_of(const Timeline *timeline, const Statement *statement) { return *(int *)map_get(&timeline->ends, statement); }

static int number(Timeline *timeline, Block block, int time) {
  FOR_EACH(statement, block) {
    int *end = NEW(int);
    *end = time = (statement->loop ? number(timeline, statement->loop->body, time) : time) + 1;
    map_put(&timeline->ends, statement, end);
  }
  return time;
}

/* Scalar work with a long latency, such as the end of a fold and the root that follows it. */
static bool is_slow(const Node *node) {
  return node->count && !is_vector(node->type) &&
         (node->type.kind == KIND_FLOAT || node->op == OP_EXTRACT || node->op == OP_OPAQUE || node->op == OP_DIVIDE ||
          node->op == OP_REMAINDER);
}

static int later(int first, int second) { return first > second ? first : second; }

static void note(Timeline *timeline, const Node *node, Uses more) {
  Uses *uses = uses_of(timeline, node);
  if (is_slow(node)) more.shared_until = more.last_likely;
  bool is_first = uses->last == 0;
  bool is_news =
      more.last > uses->last || more.last_likely > uses->last_likely || more.shared_until > uses->shared_until;
  *uses = (Uses){later(uses->last, more.last), later(uses->last_likely, more.last_likely),
                 later(uses->shared_until, more.shared_until), uses->readers + more.readers};
  more.readers = is_first && node->op != OP_UNPACK_HIGH;
  for (int at = 0; at < node->count && is_news; at++) note(timeline, node->operands[at], more);
}

/* Backwards, so that each node is settled by its first few visits. */
static void note_block(Timeline *timeline, Block block, bool is_likely) {
  for (int at = block.count; at--;) {
    const Statement *statement = block.items[at];
    const Loop *loop = statement->loop;
    bool runs_often = is_likely && !is_rare(statement);
    int time = end_of(timeline, statement);
    /* Wherever a loop is skipped, its initial values stand for its results. */
    if (loop)
      FOR_EACH(carried, loop->carried)
        note(timeline, carried->initial, (Uses){uses_of(timeline, carried->result)->last});
    FOR_EACH(operand, operands_of(statement))
      note(timeline, operand, (Uses){time, runs_often ? time : 0, .readers = 1});
    /* A plain store of the same value follows, under the opposite guard. */
    if (statement->kind == STORE && statement->is_streaming)
      note(timeline, statement->value, (Uses){.shared_until = uses_of(timeline, statement->value)->last});
    if (loop) note_block(timeline, loop->body, runs_often);
  }
}

Timeline timeline_of(const Region *region) {
  Timeline timeline = {0};
  number(&timeline, region->body, 0);
  FOR_EACH(output, region->outputs) note(&timeline, output, (Uses){INT_MAX, INT_MAX});
  note_block(&timeline, region->body, true);
  return timeline;
}
