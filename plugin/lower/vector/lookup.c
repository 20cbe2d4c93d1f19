/* Gathers from so few elements that those fit in registers, where a permute looks them up. */
#include "ir/target.h"
#include "lower/vector/fold.h"
#include "lower/vector/indexing.h"
#include "lower/vector/step.h"

static Node *everywhere(Node *vector, int lane) {
  int wanted[MAX_REGISTER_LANES];
  for (int at = 0; at < vector->type.lanes; at++) wanted[at] = lane;
  return permute(vector, vector, wanted);
}

/* The least and the greatest of the live lanes, each in every lane of a register. */
static Interval live_extremes(Lanes positions, Lanes mask, Type type) {
  Lanes highest = broadcast(constant(element_type(type), -1), lane_count(positions)), inverses = {0};
  FOR_EACH(part, positions) PUSH(inverses, unary(OP_NOT, part));
  Node *both_ways[] = {fold_to_register(OP_MIN, select_lanes(mask, positions, highest), type),
                       fold_to_register(OP_MIN, select_lanes(mask, inverses, highest), type)};
  Node *folded = fold_each(OP_MIN, both_ways, 2);
  return (Interval){everywhere(folded, 0), unary(OP_NOT, everywhere(folded, type.lanes / 2))};
}

/* The elements from `live.low` to `live.high` of a table, in an even number of registers. */
static Lanes load_table(Step *step, const Statement *load, Node *guard, Node *address, Interval live, int registers) {
  Type number = live.low->type, type = with_lanes(element_type(register_type(access_type(load), 1)), number.lanes);
  Lanes table = {0};
  while (table.count < registers) {
    Node *entries = series(element_type(number), number.lanes, table.count * number.lanes).items[0];
    Statement *part = emit_load(step->out, load->site, guard, type,
                                displace(address, index_constant(table.count * type_bytes(type))));
    part->mask = both(negation(less(entries, live.low)), negation(less(live.high, entries)));
    PUSH(table, part->result);
  }
  if (table.count % 2) PUSH(table, table.items[table.count - 1]);
  return table;
}

/* Each permute covers two registers, and a higher bit of the position chooses between two halves. */
static Node *looked_up(Node **table, int registers, Node *positions) {
  if (registers == 2) return make(OP_PERMUTE, table[0]->type, 3, (Node *[]){table[0], table[1], positions});
  int lower = 1 << (31 - __builtin_clz(registers - 1));
  Node *is_lower = equal(binary(OP_AND, positions, constant(positions->type, lower * positions->type.lanes)),
                         constant(positions->type, 0));
  return choose(is_lower, looked_up(table, lower, positions), looked_up(table + lower, registers - lower, positions));
}

Lanes look_up_in_table(Step *step, const Statement *load, Guard guard, const Indexing *indexing) {
  Type number = scalar_type(KIND_UNSIGNED, access_type(load).bits), type = register_type(number, MAX_REGISTER_LANES);
  Interval reach = table_reach(load, indexing);
  Lanes positions = vector_of(step, plus(convert(number, indexing->index), -reach.low->value));
  Lanes mask = live_mask(step, guard.per_lane, number.bits), values = {0};
  Interval live = is_known_table(indexing)
                      ? (Interval){constant(type, 0), constant(type, reach.high->value - reach.low->value)}
                      : live_extremes(positions, mask, type);
  Node *address = displace(uniform_value(step, indexing->origin), times(reach.low, access_bytes(load)));
  Lanes table = load_table(step, load, guard.whole, address, live, table_registers(load, indexing));
  FOR_EACH(part, positions)
    PUSH(values, extract(looked_up(table.items, table.count, fold_to_register(OP_OR, (Lanes){&part, 1}, type)), 0,
                         part->type.lanes));
  return select_lanes(mask, values, broadcast(constant(element_type(part_type(values)), 0), step->lanes));
}

Node *look_up_in_window(Step *step, const Statement *load, Node *guard, Node *address, Node *last, Node *offsets) {
  Interval live = {constant(offsets->type, 0), splat(convert(element_type(offsets->type), last), offsets->type.lanes)};
  return looked_up(load_table(step, load, guard, address, live, 2).items, 2, offsets);
}
