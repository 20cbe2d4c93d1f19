/* A load such as scales[i / 32], whose element serves a run of lanes. Each run in a register is one broadcast. */
#include "lower/vector/step.h"

/* The element of a lane, or of the last live lane if that comes first. */
static Node *element_for(Step *step, const Statement *load, Node *guard, int lane, int lanes) {
  Node *position = plus(step->first, lane);
  if (step->limit && lane) position = minimum(position, plus(step->limit, -1));
  Node *address = uniform_value(step, substitute(load->address, step->plan->loop->counter, position));
  return splat(emit_load(step->out, load->site, guard, access_type(load), address)->result, lanes);
}

/* How far into its run a lane is. Where steps are whole runs, that is the same in each. */
static Node *phase_at(Step *step, Repeat repeat, int lane) {
  Node *first = step->begin && step->lanes % repeat.period == 0 ? step->begin : step->first;
  Node *position = canonical(add(plus(first, lane), uniform_value(step, repeat.offset)));
  if (divide_evenly(form_of(position), repeat.period)) return index_constant(0);
  return binary(OP_AND, position, index_constant(repeat.period - 1));
}

static Node *load_runs(Step *step, const Statement *load, Node *guard, Repeat repeat, int first, Type type) {
  Node *phase = phase_at(step, repeat, first), *value = element_for(step, load, guard, first, type.lanes);
  for (int start = repeat.period; start - (repeat.period - 1) < type.lanes; start += repeat.period) {
    Node *before = minimum(subtract(index_constant(start), phase), index_constant(type.lanes));
    if (is_value(before, type.lanes)) break;
    Node *next = element_for(step, load, guard, first + (start < type.lanes ? start : type.lanes - 1), type.lanes);
    value = choose(first_lanes(before, type.bits, type.lanes).items[0], value, next);
  }
  return value;
}

Lanes load_repeated(Step *step, const Statement *load, Node *guard, Repeat repeat) {
  Type type = register_type(access_type(load), step->lanes);
  Lanes value = {0};
  for (int first = 0; first < step->lanes; first += type.lanes)
    PUSH(value, load_runs(step, load, guard, repeat, first, type));
  if (!step->limit) return value;
  return select_lanes(live_mask(step, truth(true), type.bits), value,
                      broadcast(constant(access_type(load), 0), step->lanes));
}
