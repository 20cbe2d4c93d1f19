/* An index such as i / 2 or i % 3 repeats too often to cut the axis at. Instead one iteration does a whole period,
   in which each quotient is the new counter and each remainder a constant; the other accesses become interleaved.
   The few lanes before the first whole period and after the last stay scalar. */
#include "analysis/pointer.h"
#include "ir/logic.h"
#include "lower/axis/division.h"
#include "lower/region/passes.h"

enum { LONGEST_PERIOD = 8 };

/* The low bits that i ^ 1, i | 3 or i & ~3 may change, if they are few; else zero. */
static int64_t changed_bits(const Node *node) {
  if ((node->op != OP_XOR && node->op != OP_OR && node->op != OP_AND) || !is_integer(node->type) ||
      !is_constant(node->operands[1]))
    return 0;
  int64_t bits = node->op == OP_AND ? ~node->operands[1]->value : node->operands[1]->value;
  return bits > 0 && bits < LONGEST_PERIOD ? bits : 0;
}

static bool as_period(Axis *axis, Node *node, Division *division) {
  int64_t bits = changed_bits(node);
  return bits ? divides_lanes(axis, node->operands[0], 2 << (63 - __builtin_clzll(bits)), division)
              : as_division(axis, node, LONGEST_PERIOD, division);
}

static bool find_period(Axis *axis, Division *period) {
  period->divisor = 0;
  FOR_EACH(access, all_accesses(axis->loop->body)) {
    Nodes nodes = {0};
    Division division;
    collect_nodes(&nodes, &(Map){0}, access->address);
    FOR_EACH(node, nodes)
      if (as_period(axis, node, &division) && division.divisor > period->divisor) *period = division;
  }
  return period->divisor;
}

typedef struct {
  Rewriter rewriter;
  Axis *axis;
  const Division *period;
  Node *lap; /* (counter + period->offset) / period->divisor */
  int phase;
} Unfolder;

static Node *unfold_node(Rewriter *rewriter, Node *node) {
  const Unfolder *unfolder = (Unfolder *)rewriter;
  Division division;
  if (!as_period(unfolder->axis, node, &division) || unfolder->period->divisor % division.divisor) return NULL;
  Form shift = *form_of(subtract(division.offset, unfolder->period->offset));
  int64_t position = shift.constant + unfolder->phase,
          remainder = (position % division.divisor + division.divisor) % division.divisor;
  shift.constant = position - remainder;
  Node *laps = divide_evenly(&shift, division.divisor);
  if (!laps || !is_between(laps, -COUNTER_LIMIT, COUNTER_LIMIT)) return NULL;
  if (changed_bits(node)) {
    int64_t change = binary(node->op, constant(node->type, remainder), node->operands[1])->value - remainder;
    return exact_convert(node->type, plus(to_index(rewrite(rewriter, node->operands[0])), change));
  }
  if (!division.is_quotient) return constant(node->type, remainder);
  return exact_convert(node->type, add(times(unfolder->lap, unfolder->period->divisor / division.divisor), laps));
}

static void emit_scalar_lanes(const Statement *statement, Node *begin, Node *end, Node **values, Block *out) {
  Statement *part = rewrite_loop(&(Rewriter){0}, statement, begin, end);
  part->loop->is_fallback = true;
  for (int at = 0; at < part->loop->carried.count; at++) {
    Carried *carried = part->loop->carried.items[at];
    carried->initial = values[at];
    values[at] = carried->result = variable(carried->result->type);
  }
  PUSH(*out, part);
}

static Loop *loop_over_periods(Axis *axis, const Division *period, Node *start, Node *count, Node **values) {
  const Loop *loop = axis->loop;
  Loop *periods = new_loop(index_constant(0), count);
  periods->is_lane = true;
  periods->is_independent = loop->is_independent;
  periods->is_short = loop->is_short;
  for (int at = 0; at < loop->carried.count; at++) values[at] = add_carried(periods, values[at])->inside;
  Node *lap = add(floor_divide(canonical(add(start, period->offset)), period->divisor), periods->counter);
  for (int phase = 0; phase < period->divisor; phase++) {
    Unfolder unfolder = {{.on_node = unfold_node}, axis, period, lap, phase};
    replace(&unfolder.rewriter, loop->counter, plus(add(start, times(periods->counter, period->divisor)), phase));
    for (int at = 0; at < loop->carried.count; at++)
      replace(&unfolder.rewriter, loop->carried.items[at]->inside, values[at]);
    unfolder.rewriter.on_statement = loop->is_independent ? reuse_in_independent_loop : reuse_statement;
    copy_block(&unfolder.rewriter, loop->body, &periods->body);
    for (int at = 0; at < loop->carried.count; at++)
      values[at] = rewrite(&unfolder.rewriter, loop->carried.items[at]->next);
  }
  for (int at = 0; at < loop->carried.count; at++) {
    periods->carried.items[at]->next = values[at];
    values[at] = periods->carried.items[at]->result;
  }
  return periods;
}

bool has_short_period(const Loop *loop) {
  Axis axis = axis_of(loop);
  return find_period(&axis, &(Division){0});
}

/* Remarks speak of the source's accesses, not of the interleaved ones that they become. */
static void name_shapes(const Axis *axis) {
  FOR_EACH(access, all_accesses(axis->loop->body)) {
    Pattern pattern = walk_of(access, axis->loop->counter, axis->varying).pattern;
    if (pattern == CONTIGUOUS) access->shape = "contiguous";
    if (pattern == GATHERED && !depends(scope_of_block(axis->loop->body), access->address)) access->shape = "periodic";
  }
}

bool unfold_periods(const Statement *statement, Strategy *lower, const Surroundings *surroundings, Block *out) {
  Lowering lowering = begin_lowering(statement);
  const Statement *current = lowering.current;
  const Loop *loop = current->loop;
  Axis axis = axis_of(loop);
  Division period;
  if (!find_period(&axis, &period)) return false;
  name_shapes(&axis);
  Node *ahead = plus(canonical(add(loop->begin, period.offset)), period.divisor - 1);
  Node *start = difference(times(floor_divide(ahead, period.divisor), period.divisor), period.offset);
  Node *count = floor_divide(maximum(difference(loop->end, start), index_constant(0)), period.divisor);
  Node **values = lowering.results;
  for (int at = 0; at < loop->carried.count; at++) values[at] = loop->carried.items[at]->initial;
  Block code = {0};
  emit_scalar_lanes(current, loop->begin, minimum(start, loop->end), values, &code);
  Loop *periods = loop_over_periods(&axis, &period, start, count, values);
  Surroundings around = *surroundings;
  around.longest = floor_divide(surroundings->longest, period.divisor);
  lower(emit_loop(&(Block){0}, current->site, current->guard, periods), &around, &code);
  emit_scalar_lanes(current, add(start, times(count, period.divisor)), loop->end, values, &code);
  require(&lowering, axis.requirement);
  finish_lowering(&lowering, code, out);
  return true;
}
