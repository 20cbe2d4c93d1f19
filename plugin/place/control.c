/* Guards become branches, which neighbouring statements share as far as their guards start alike. */
#include "ir/logic.h"
#include "ir/range.h"
#include "place/placer.h"

/* A load of this many bytes often spans two cache lines, which makes it costly to repeat. */
enum { WIDE_LOAD_BYTES = 32 };

typedef struct {
  const Statement *statement;
  Nodes conditions;
} Guarded;

/* Neighbouring statements, whose first `level` conditions are the same and have been tested. */
typedef struct {
  const Guarded *items;
  int count, level;
} Run;

static void place_block(Placer *placer, Block block);
static void place_run(Placer *placer, Run run);

static Nest *open_nest(Placer *placer, Nest nest) {
  nest.outer = placer->nest;
  nest.depth = nest.outer ? nest.outer->depth + 1 : 0;
  nest.rare = nest.outer ? nest.outer->rare : NULL;
  placer->nest = NEW(Nest);
  *placer->nest = nest;
  return placer->nest;
}

static Code close_nest(Placer *placer) {
  Nest *nest = placer->nest;
  nest->is_closed = true;
  placer->nest = nest->outer;
  return nest->code;
}

/* The constant in an address that can be left to the addressing mode. What remains must not point before an object:
   the compiler would lose sight of stores to it. */
static int64_t displacement_in(Node *address) {
  Node *base = base_of(address), *bytes = offset_of(address), *last = bytes->op == OP_ADD ? bytes->operands[1] : bytes;
  if (!is_constant(last)) return 0;
  bool is_declared = base->object || base->op == OP_SCRATCH;
  bool stays_inside = last->value > 0 ? is_nonnegative(subtract(bytes, last)) : !is_declared;
  return stays_inside || base->op == OP_OPAQUE ? last->value : 0;
}

static void place_simple(Placer *placer, const Statement *statement) {
  Instruction *instruction = new_instruction(placer, PERFORM, statement->result);
  Node *address = statement->address;
  if (address && address->op == OP_OFFSET) {
    instruction->amount = displacement_in(address);
    address = displace(base_of(address), subtract(offset_of(address), index_constant(instruction->amount)));
  }
  instruction->statement = statement;
  FOR_EACH(argument, statement->arguments) PUSH(instruction->operands, value_of(placer, argument));
  instruction->address = value_of(placer, address);
  instruction->value = value_of(placer, statement->value);
  instruction->mask = value_of(placer, statement->mask);
  instruction->stays_in_register = statement->kind == LOAD && !statement->mask &&
                                   type_bytes(statement->result->type) >= WIDE_LOAD_BYTES &&
                                   uses_of(&placer->timeline, statement->result)->readers > 1;
  PUSH(placer->nest->code, instruction);
  if (statement->result) define(placer, statement->result, instruction, NULL);
}

/* Places one iteration, given the counter and the carried values. Returns the carried values after it. */
static Code place_iteration(Placer *placer, const Loop *loop, Code values) {
  Nodes nexts = {0};
  Code results = {0};
  define(placer, loop->counter, values.items[0], NULL);
  for (int at = 0; at < loop->carried.count; at++) {
    define(placer, loop->carried.items[at]->inside, values.items[at + 1], NULL);
    if (loop->carried.items[at]->next->type.kind != KIND_BOOL) PUSH(nexts, loop->carried.items[at]->next);
  }
  place_block(placer, loop->body);
  compute_in_lockstep(placer, nexts); /* before the new masks, so that the old ones can give up their registers */
  FOR_EACH(carried, loop->carried) PUSH(results, value_of(placer, carried->next));
  return results;
}

static Code place_iterations(Placer *placer, const Loop *loop, Code initial) {
  Instruction *repeat = new_instruction(placer, REPEAT, NULL);
  Node *following = variable(INDEX_TYPE);
  Instruction *advance = new_instruction(placer, ADVANCE, following);
  repeat->is_final = loop->is_fallback || loop->step > 1;
  FOR_EACH(first, initial) PUSH(repeat->merges, new_merge(placer, first->node, first, advance));
  open_nest(placer, (Nest){.is_loop = true});
  Code results = place_iteration(placer, loop, repeat->merges);
  for (int at = 0; at < results.count; at++) repeat->merges.items[at + 1]->operands.items[1] = results.items[at];
  advance->amount = loop->step;
  PUSH(advance->operands, repeat->merges.items[0]);
  PUSH(placer->nest->code, advance);
  define(placer, following, advance, NULL);
  repeat->condition = value_of(placer, loop->end ? both(less(following, loop->end), loop->again) : loop->again);
  repeat->body = close_nest(placer);
  PUSH(placer->nest->code, repeat);
  return results;
}

static void place_loop(Placer *placer, const Loop *loop) {
  Code initial = {0};
  PUSH(initial, value_of(placer, loop->begin));
  FOR_EACH(carried, loop->carried) PUSH(initial, value_of(placer, carried->initial));
  Code results = (is_false(loop->again) ? place_iteration : place_iterations)(placer, loop, initial);
  for (int at = 0; at < results.count; at++)
    define(placer, loop->carried.items[at]->result, results.items[at], loop->carried.items[at]->initial);
}

/* Whether the run's last tested condition is the one that picks a rare loop. */
static bool is_unlikely(Run run) {
  int rare = 0;
  for (int at = 0; at < run.count; at++) {
    const Statement *statement = run.items[at].statement;
    if (!is_rare(statement)) continue;
    if (statement->loop->is_rare && conjuncts(statement->guard).count == run.level) return true;
    rare++;
  }
  return rare == run.count && conjuncts(run.items[0].statement->guard).count == run.level;
}

static void place_branch(Placer *placer, Run run) {
  Instruction *branch = new_instruction(placer, BRANCH, NULL);
  branch->condition = value_of(placer, run.items[0].conditions.items[run.level - 1]);
  branch->is_unlikely = is_unlikely(run);
  int end = end_of(&placer->timeline, run.items[run.count - 1].statement);
  Nest *taken = open_nest(placer, (Nest){.end = end, .is_sealed = branch->is_unlikely});
  if (branch->is_unlikely) taken->rare = taken;
  place_run(placer, run);
  LIST(Definition *) live = {0};
  FOR_EACH(definition, taken->definitions) {
    if (uses_of(&placer->timeline, definition->variable)->last <= end) continue;
    PUSH(live, definition);
    PUSH(branch->merges, new_merge(placer, definition->variable, value_of(placer, definition->variable), NULL));
  }
  branch->body = close_nest(placer);
  open_nest(placer, (Nest){.is_sealed = true});
  for (int at = 0; at < live.count; at++) {
    Node *variable = live.items[at]->variable;
    Instruction *skipped = value_of(placer, live.items[at]->otherwise ?: constant(variable->type, 0));
    define(placer, variable, branch->merges.items[at]->operands.items[1] = skipped, NULL);
  }
  branch->otherwise = close_nest(placer);
  PUSH(placer->nest->code, branch);
  for (int at = 0; at < live.count; at++)
    define(placer, live.items[at]->variable, branch->merges.items[at], live.items[at]->otherwise);
}

static Node *next_condition(Run run, int at) {
  return run.items[at].conditions.count > run.level ? run.items[at].conditions.items[run.level] : NULL;
}

static void place_run(Placer *placer, Run run) {
  for (int at = 0, stop; at < run.count; at = stop) {
    const Statement *statement = run.items[at].statement;
    Node *condition = next_condition(run, at);
    for (stop = at + 1; stop < run.count && next_condition(run, stop) == condition; stop++)
      if (!condition && (statement->kind != STORE || run.items[stop].statement->kind != STORE)) break;
    if (statement->site) placer->site = statement->site;
    if (condition) {
      place_branch(placer, (Run){run.items + at, stop - at, run.level + 1});
    } else if (statement->loop) {
      place_loop(placer, statement->loop);
    } else {
      Nodes values = {0};
      for (int store = at; store < stop && statement->kind == STORE; store++)
        PUSH(values, run.items[store].statement->value);
      compute_in_lockstep(placer, values);
      for (; at < stop; at++) place_simple(placer, run.items[at].statement);
    }
  }
}

static void place_block(Placer *placer, Block block) {
  Guarded *items = NEW_ARRAY(Guarded, block.count + 1);
  for (int at = 0; at < block.count; at++) {
    const Statement *statement = block.items[at];
    const Loop *loop = statement->loop;
    Node *guard = loop && loop->end ? both(statement->guard, less(loop->begin, loop->end)) : statement->guard;
    items[at] = (Guarded){statement, conjuncts(guard)};
  }
  place_run(placer, (Run){items, block.count});
}

Program place_region(const Region *region) {
  Placer placer = {timeline_of(region), .site = region->sites.count ? region->sites.items[0] : NULL};
  Program program = {0};
  placer.region = open_nest(&placer, (Nest){0});
  place_block(&placer, region->body);
  FOR_EACH(output, region->outputs) PUSH(program.outputs, value_of(&placer, output));
  program.code = close_nest(&placer);
  return program;
}
