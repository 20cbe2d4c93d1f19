#include "lower/nest.h"

#include "analysis/pointer.h"
#include "ir/attempt.h"
#include "lower/passes.h"

typedef struct {
  const Statement *statement;
  const Surroundings *surroundings;
  Block code;
} Job;

static void try_axis(void *argument) {
  Job *job = argument;
  job->code = (Block){0};
  lower_axis(job->statement, job->surroundings, &job->code);
}

/* The loop around a lowered body. */
static Statement *around_lowered_body(const Statement *statement, const Surroundings *surroundings) {
  Surroundings inside = *surroundings;
  inside.loops = (Loops){0};
  PUSH(inside.loops, statement->loop);
  FOR_EACH(loop, surroundings->loops) PUSH(inside.loops, loop);
  Loop *loop = with_body(statement->loop, (Block){0});
  loop->is_lane = false;
  lower_block(statement->loop->body, &inside, &loop->body);
  return emit_loop(&(Block){0}, statement->site, statement->guard, loop);
}

static const Site *declined_inside(Block body) {
  FOR_EACH(statement, all_statements(body))
    if (statement->loop && statement->loop->is_lane && statement->site && statement->site->is_declined)
      return statement->site;
  return NULL;
}

/* An outer axis stays a scalar loop, but skips the rows that its masks leave nothing of. */
static void lower_outer_axis(const Statement *statement, const Surroundings *surroundings, Block *out) {
  Lowering lowering = begin_lowering(statement);
  if (is_counted(statement->loop)) {
    Lowering trimmed = lowering;
    normalise_masks(&trimmed);
    if (trim(&trimmed)) lowering = trimmed;
  }
  finish_lowering(&lowering, block_of(around_lowered_body(lowering.current, surroundings)), out);
}

static void lower_lanes(const Statement *statement, const Surroundings *surroundings, Block *out) {
  Site *site = statement->site;
  Job job = {statement, surroundings, {0}};
  Block by_rows = {0};
  bool is_nest = has_lane_loop(statement->loop->body);
  if (is_nest) {
    if (site) site->remark = "an outer axis of vectorised lanes";
    lower_outer_axis(statement, surroundings, &by_rows);
    if (!declined_inside(statement->loop->body)) {
      emit_all(out, by_rows, truth(true));
      return;
    }
  }
  const char *reason = attempt(try_axis, &job);
  if (reason && site && !site->is_declined && !is_nest) {
    site->remark = reason;
    site->is_declined = true;
  }
  emit_all(out, !reason ? job.code : is_nest ? by_rows : block_of((Statement *)statement), truth(true));
}

void lower_block(Block block, const Surroundings *surroundings, Block *out) {
  FOR_EACH(statement, block) {
    const Loop *loop = statement->loop;
    if (loop && !loop->is_fallback && loop->is_lane)
      lower_lanes(statement, surroundings, out);
    else if (loop && !loop->is_fallback && has_lane_loop(loop->body))
      PUSH(*out, around_lowered_body(statement, surroundings));
    else
      PUSH(*out, statement);
  }
}

void lower_nests(Region *region) {
  Block out = {0};
  FOR_EACH(statement, region->body) {
    Node *streams = truth(false);
    Surroundings surroundings = {.streams = &streams, .first_id = statement->loop ? statement->loop->counter->id : 0};
    lower_block(block_of(statement), &surroundings, &out);
    if (!is_false(streams)) emit(&out, FENCE, NULL, streams);
  }
  region->body = out;
}
