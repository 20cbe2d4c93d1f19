/* Wraparound. An index such as (start + i) % n, (start + i) / n or (start + i) & 255 is linear until it reaches the
   next multiple of n. The axis is cut there, at run time, with one division a run:

     for (start = begin; start < end; start = stop) { stop = the first lane at which any index wraps; lanes [start,
   stop) }

   An index that also moves with an inner loop, like a filter's window, wraps in different lanes for each tap. There
   the run ends when the whole window has wrapped, and the lanes that straddle the edge get a two-case address. */
#include <stdlib.h>

#include "analysis/pointer.h"
#include "ir/logic.h"
#include "lower/lowering.h"

/* Laps of fewer lanes cost more than a gather. */
enum { SHORTEST_PERIOD = 8 };

typedef struct {
  Rewriter rewriter;
  Axis axis;
  Map in_addresses;
  Node *start, *stop;
} Splitter;

/* A quotient or remainder by an invariant, positive modulus. */
typedef struct {
  Node *dividend, *modulus;
  bool is_quotient, is_floored;
  bool is_bitwise; /* the dividend may wrap in its own type, since the modulus divides that */
} Wrap;

static bool is_floored_remainder(Node *node, Wrap *wrap) {
  if (node->op == OP_REMAINDER && node->operands[0]->op == OP_ADD) { /* (x % n + n) % n */
    Node *modulus = node->operands[1], **sum = node->operands[0]->operands, *inner = sum[sum[0] == modulus];
    if (inner->op != OP_REMAINDER || inner->operands[1] != modulus || sum[sum[0] != modulus] != modulus) return false;
    *wrap = (Wrap){inner->operands[0], modulus, .is_floored = true};
    return node->operands[0]->is_exact;
  }
  if (node->op != OP_SELECT) return false;
  Node *inner = node->operands[node->operands[1]->op == OP_REMAINDER ? 1 : 2], *zero = constant(node->type, 0);
  if (inner->op != OP_REMAINDER) return false;
  Node *modulus = inner->operands[1], *plain = value_given(node, less(zero, modulus));
  *wrap = (Wrap){inner->operands[0], modulus, .is_floored = true};
  return plain == choose(less(inner, zero), exact_binary(OP_ADD, inner, modulus), inner);
}

static bool as_wrap(Splitter *splitter, Node *node, Wrap *wrap) {
  if (!is_integer(node->type)) return false;
  if (is_floored_remainder(node, wrap)) return true;
  Node **operands = node->operands;
  int side = node->op == OP_AND && !depends(splitter->axis.varying, operands[0]);
  if (node->op == OP_REMAINDER || node->op == OP_DIVIDE)
    *wrap = (Wrap){operands[0], operands[1], .is_quotient = node->op == OP_DIVIDE};
  else if (node->op == OP_AND)
    *wrap = (Wrap){operands[side], plus(to_index(operands[!side]), 1), .is_floored = true, .is_bitwise = true};
  else if (node->op == OP_SHIFT_RIGHT && is_constant(operands[1]) && operands[1]->value < 48)
    *wrap =
        (Wrap){operands[0], index_constant((int64_t)1 << operands[1]->value), .is_quotient = true, .is_floored = true};
  else if (node->type.kind == KIND_UNSIGNED && node->type.bits < 32 && node->count && !never_wraps(node) &&
           as_linear(modular_form(node), splitter->axis.loop->counter, splitter->axis.varying, &(Linear){0}))
    *wrap = (Wrap){form_node(modular_form(node)), index_constant((int64_t)1 << node->type.bits), .is_floored = true,
                   .is_bitwise = true};
  else
    return false;
  return true;
}

static void stop_after(Splitter *splitter, Node *lanes) {
  splitter->stop = minimum(splitter->stop, add(splitter->start, lanes));
}

static bool find_line(Splitter *splitter, const Wrap *wrap, Linear *line) {
  Axis *axis = &splitter->axis;
  Node *modulus = to_index(wrap->modulus), *zero = index_constant(0);
  if (depends(axis->box->scope, modulus)) return false;
  if (!require_on(axis, both(less(zero, modulus), less(modulus, index_constant(COUNTER_LIMIT))))) return false;
  if (wrap->is_bitwise) {
    if (!require_on(axis, equal(binary(OP_AND, modulus, plus(modulus, -1)), zero))) return false;
    if (!as_linear(modular_form(wrap->dividend), axis->loop->counter, axis->varying, line)) return false;
    if (!is_constant(line->slope) || !is_between(line->slope, -4096, 4096)) return false;
  } else {
    if (!as_line(axis, wrap->dividend, line)) return false;
    Node *value = add(line->rest, multiply(line->slope, axis->loop->counter));
    if (wrap->dividend->type.kind == KIND_UNSIGNED &&
        !require_on(axis, stays_within(axis->box, form_of(value), 0, INT64_MAX / 4)))
      return false;
  }
  int64_t slope = llabs(line->slope->value);
  return slope &&
         !(is_constant(modulus) && modulus->value < (wrap->is_quotient ? SHORTEST_RUN : SHORTEST_PERIOD) * slope);
}

static Node *remainder_of(const Wrap *wrap, Node *dividend) {
  Node *modulus = to_index(wrap->modulus);
  if (wrap->is_bitwise || (wrap->is_floored && wrap->is_quotient)) return binary(OP_AND, dividend, plus(modulus, -1));
  Node *rest = binary(OP_REMAINDER, dividend, modulus);
  return wrap->is_floored ? choose(less(rest, index_constant(0)), add(rest, modulus), rest) : rest;
}

/* How far the remainder can move before the quotient changes. C's truncation has one lap of double length around
   zero, and laps below it that end at their upper multiple. */
static Node *room_in_lap(const Wrap *wrap, Node *dividend, Node *rest, bool rises) {
  Node *last = plus(to_index(wrap->modulus), -1), *zero = index_constant(0);
  if (wrap->is_floored) return rises ? subtract(last, rest) : rest;
  Node *multiple = subtract(dividend, rest);
  if (rises) return subtract(choose(less(multiple, zero), zero, last), rest);
  return add(rest, choose(less(zero, multiple), zero, last));
}

static Node *linear_wrap(Splitter *splitter, const Wrap *wrap, Type type) {
  Axis *axis = &splitter->axis;
  Linear line;
  Interval window;
  if (!find_line(splitter, wrap, &line) || !find_bounds(axis->box, form_of(line.rest), &window)) return NULL;
  Node *modulus = to_index(wrap->modulus), *width = difference(window.high, window.low);
  bool straddles = !is_value(width, 0);
  if (straddles && (wrap->is_quotient ||
                    !require_on(axis, stays_within(axis->box, form_of(line.rest), -COUNTER_LIMIT, COUNTER_LIMIT))))
    return NULL;
  Node *first = canonical(add(window.low, multiply(line.slope, splitter->start))), *rest = remainder_of(wrap, first);
  Node *room = room_in_lap(wrap, first, rest, line.slope->value > 0);
  if (straddles) {
    Node *is_upward = wrap->is_floored ? truth(true) : less(unary(OP_NEGATE, modulus), first);
    if (!require_on(axis, both(is_upward, at_most(width, modulus)))) return NULL;
  }
  stop_after(splitter, plus(binary(OP_DIVIDE, room, unary(OP_ABS, line.slope)), 1));
  if (wrap->is_quotient)
    return convert(type, wrap->is_floored ? floor_divide(first, modulus->value) : binary(OP_DIVIDE, first, modulus));
  line.rest = canonical(add(line.rest, subtract(rest, first)));
  Node *value = canonical(add(line.rest, multiply(line.slope, axis->loop->counter)));
  if (straddles)
    value = choose(cut_where_negative(axis, (Linear){line.slope, difference(line.rest, modulus)}), value,
                   subtract(value, modulus));
  return exact_convert(type, value);
}

/* Makes each cut in the condition constant within a run. Returns null if it holds anything else that varies. */
static Node *settled(Splitter *splitter, Node *condition) {
  Axis *axis = &splitter->axis;
  if (!depends(axis->varying, condition)) return condition;
  if (condition->op == OP_AND || condition->op == OP_OR) {
    Node *left = settled(splitter, condition->operands[0]),
         *right = left ? settled(splitter, condition->operands[1]) : NULL;
    return right ? binary(condition->op, left, right) : NULL;
  }
  Node *threshold = threshold_of(condition, axis->loop->counter, axis->box->scope);
  if (!threshold) return NULL;
  Node *is_before = less(splitter->start, threshold);
  splitter->stop = choose(is_before, minimum(splitter->stop, threshold), splitter->stop);
  return condition->op == OP_NOT ? negation(is_before) : is_before;
}

/* A choice between two indices of one slope, as in i >= n ? i - n : i, is a jump in one line. */
static Node *linear_choice(Splitter *splitter, Node *node) {
  Axis *axis = &splitter->axis;
  Linear yes, no;
  if (node->op != OP_SELECT || !is_integer(node->type) || !depends(axis->varying, node->operands[0])) return NULL;
  if (!as_line(axis, node->operands[1], &yes) || !as_line(axis, node->operands[2], &no) || yes.slope != no.slope ||
      is_value(yes.slope, 0))
    return NULL;
  Node *condition = settled(splitter, condition_as_cuts(axis, node->operands[0]));
  if (!condition) return NULL;
  return convert(node->type, add(choose(condition, yes.rest, no.rest), multiply(yes.slope, axis->loop->counter)));
}

static Node *split_node(Rewriter *rewriter, Node *node) {
  Splitter *splitter = (Splitter *)rewriter;
  if (!depends(splitter->axis.varying, node)) return node;
  if (!map_get(&splitter->in_addresses, node)) return NULL;
  Node *requirement = splitter->axis.requirement, *stop = splitter->stop, *linear = NULL;
  Wrap wrap;
  if (as_wrap(splitter, node, &wrap)) {
    wrap.dividend = rewrite(rewriter, wrap.dividend);
    requirement = splitter->axis.requirement;
    stop = splitter->stop;
    linear = linear_wrap(splitter, &wrap, node->type);
  }
  if (linear) return linear;
  splitter->axis.requirement = requirement;
  splitter->stop = stop;
  node = rewrite_operands(rewriter, node);
  requirement = splitter->axis.requirement;
  linear = linear_choice(splitter, node);
  if (!linear) splitter->axis.requirement = requirement;
  return linear ? linear : node;
}

/* A cut with contiguous work on both sides, as in a concatenation, has no one interior; so it ends a run too. */
static void settle_two_sided_cuts(Splitter *splitter, Block accesses) {
  Axis *axis = &splitter->axis;
  Map guarding = {0};
  FOR_EACH(access, accesses) {
    if (walk_of(access, axis->loop->counter, axis->varying).pattern != CONTIGUOUS) continue;
    FOR_EACH(literal, conjuncts(access->guard)) {
      if (!threshold_of(literal, axis->loop->counter, axis->box->scope)) continue;
      map_put(&guarding, literal, literal);
      Node *cut = literal->op == OP_NOT ? literal->operands[0] : literal;
      if (map_get(&guarding, negation(literal)) && !map_get(&splitter->rewriter.images, cut))
        replace(&splitter->rewriter, cut, settled(splitter, cut));
    }
  }
}

static bool is_index_of_lanes(const Statement *access, const Axis *axis) {
  Nodes nodes = {0};
  collect_nodes(&nodes, &(Map){0}, access->address);
  FOR_EACH(node, nodes)
    if (node->op == OP_VARIABLE && node != axis->loop->counter && depends(axis->varying, node)) return false;
  return true;
}

static void name_shapes(const Loop *before, const Loop *after, Scope *varying) {
  Block old = all_accesses(before->body), new = all_accesses(after->body);
  for (int at = 0; at < old.count; at++)
    if (old.items[at]->address != new.items[at]->address &&
        walk_of(old.items[at], before->counter, varying).pattern == GATHERED)
      new.items[at]->shape = "wrapped columns";
}

/* The loop over one run, which starts from what the previous run carried. */
static Statement *run_of(const Statement *statement, const Loop *runs, Node *start, Node *stop) {
  Statement *run =
      emit_loop(&(Block){0}, statement->site, truth(true), with_body(statement->loop, statement->loop->body));
  for (int at = 0; at < run->loop->carried.count; at++) {
    run->loop->carried.items[at]->initial = runs->carried.items[at]->inside;
    run->loop->carried.items[at]->result = runs->carried.items[at]->next;
  }
  return rewrite_loop(&(Rewriter){0}, run, start, stop);
}

bool split_into_runs(const Statement *statement, Strategy *lower, const Surroundings *surroundings, Block *out) {
  const Loop *loop = statement->loop;
  Loop *runs = new_loop(index_constant(0), NULL);
  FOR_EACH(carried, loop->carried) {
    Carried *through = add_carried(runs, carried->initial);
    through->next = variable(carried->initial->type);
    through->result = carried->result;
  }
  Carried *position = add_carried(runs, loop->begin);
  set_range(position->inside, range_of(loop->counter));
  Splitter splitter = {{.on_node = split_node}, axis_of(loop), .start = position->inside, .stop = loop->end};
  Block accesses = all_accesses(loop->body);
  settle_two_sided_cuts(&splitter, accesses);
  FOR_EACH(access, accesses)
    if (is_index_of_lanes(access, &splitter.axis)) collect_nodes(&(Nodes){0}, &splitter.in_addresses, access->address);
  Statement *linear = rewrite_in_place(&splitter.rewriter, statement);
  if (splitter.stop == loop->end) return false;
  name_shapes(loop, linear->loop, splitter.axis.varying);

  Node *requirement = both(splitter.axis.requirement, splitter.axis.box->condition);
  position->next = choose(requirement, splitter.stop, loop->end);
  runs->again = less(position->next, loop->end);
  Lowering lowering = begin_lowering(run_of(statement, runs, position->inside, loop->end));
  require(&lowering, requirement);
  Statement *run = run_of(linear, runs, position->inside, splitter.stop);
  for (int at = 0; at < loop->carried.count; at++) run->loop->carried.items[at]->result = lowering.results[at];
  Block code = {0};
  lower(run, surroundings, &code);
  finish_lowering(&lowering, code, &runs->body);
  emit_loop(out, NULL, both(statement->guard, less(loop->begin, loop->end)), runs);
  return true;
}
