/* Conversions, with what they can save by looking at where their operand comes from. */
#include "ir/target.h"
#include "lower/axis/idioms.h"
#include "lower/vector/records.h"

static Lanes from_condition(Step *step, Node *node) {
  Type type = scalar_type(KIND_SIGNED, node->type.bits);
  return convert_lanes(
      select_lanes(mask_of(step, node->operands[0], type.bits), broadcast(constant(type, 1), step->lanes),
                   broadcast(constant(type, 0), step->lanes)),
      node->type);
}

/* Halves the width of signed lanes, holding each to the range of `kind`. The instruction works within 16-byte blocks.
 */
static Lanes packed(Lanes value, Kind kind) {
  Type from = part_type(value), to = with_lanes(scalar_type(kind, from.bits / 2), 2 * from.lanes);
  Type quarters = with_lanes(SIZE_TYPE_64, type_bytes(from) / 8);
  int wanted[MAX_REGISTER_LANES];
  for (int lane = 0; lane < quarters.lanes; lane++)
    wanted[lane] = 2 * lane % quarters.lanes + 2 * lane / quarters.lanes;
  Lanes result = {0};
  for (int at = 0; at < value.count; at += 2) {
    Node *pair[] = {value.items[at], value.items[at + (value.count > 1)]};
    Node *blocks = bitcast(quarters, make(OP_SATURATED_PACK, to, 2, pair));
    PUSH(result, bitcast(to, permute(blocks, blocks, wanted)));
  }
  return lanes_from(result, 0, lane_count(value));
}

/* A clamp to the whole range of a narrower type, and the conversion to it. No lanes if the node is not that. */
static Lanes saturated(Step *step, Node *node) {
  Node *source = saturated_operand(node);
  if (!source || source->type.bits > 32 || source->type.bits <= node->type.bits ||
      !fits(source, with_kind(source->type, KIND_SIGNED)) || !target.has_operation(OP_SATURATED_PACK, node->type))
    return (Lanes){0};
  Lanes value = convert_lanes(vector_of(step, source), with_kind(source->type, KIND_SIGNED));
  if (source->type.bits > 2 * node->type.bits) value = packed(value, KIND_SIGNED);
  return packed(value, node->type.kind);
}

Lanes converted(Step *step, Node *node) {
  Node *operand = node->operands[0];
  if (operand->type.kind == KIND_BOOL) return from_condition(step, node);
  Lanes value = saturated(step, node);
  if (value.count) return value;
  const Field *field = is_integer(operand->type) ? map_get(&step->fields, operand) : NULL;
  if (field) value = field_in_words(field, node->type.bits);
  int factor = node->type.bits / operand->type.bits;
  const Lanes *pieces = factor == 2 || factor == 4 ? map_get(&step->pieces[factor / 4], operand) : NULL;
  if (!value.count) value = pieces ? *pieces : vector_of(step, operand);
  /* Only signed integers convert to floats in one instruction everywhere. */
  Type as_signed = with_kind(element_type(part_type(value)), KIND_SIGNED);
  if (node->type.kind == KIND_FLOAT && operand->type.kind == KIND_UNSIGNED && as_signed.bits >= 32 &&
      fits(operand, as_signed))
    value = convert_lanes(value, as_signed);
  return convert_lanes(value, node->type);
}
