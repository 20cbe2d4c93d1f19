#include "lower/vector/shuffle.h"

#include "ir/target.h"

Type register_type(Type scalar, int lanes) {
  int most = target.vector_bytes * 8 / scalar.bits;
  return with_lanes(scalar.kind == KIND_POINTER ? SIZE_TYPE_64 : scalar, lanes < most ? lanes : most);
}

Lanes broadcast(Node *scalar, int lanes) {
  Type type = register_type(scalar->type, lanes);
  Lanes value = {0};
  for (int lane = 0; lane < lanes; lane += type.lanes)
    PUSH(value, splat(convert(element_type(type), scalar), type.lanes));
  return value;
}

Lanes series(Type scalar, int lanes, int64_t first) {
  Type type = register_type(scalar, lanes);
  Lanes value = {0};
  Node *elements[MAX_REGISTER_LANES];
  for (int start = 0; start < lanes; start += type.lanes) {
    for (int lane = 0; lane < type.lanes; lane++) elements[lane] = constant(scalar, first + start + lane);
    PUSH(value, make(OP_BUILD, type, type.lanes, elements));
  }
  return value;
}

Node *permute(Node *first, Node *second, const int *wanted) {
  Type selector_type = with_kind(first->type, KIND_UNSIGNED);
  Node *selector[MAX_REGISTER_LANES];
  int lanes = first->type.lanes, kept = 0;
  for (int lane = 0; lane < lanes; lane++) {
    selector[lane] = constant(element_type(selector_type), wanted[lane]);
    kept += wanted[lane] == lane;
  }
  if (kept == lanes) return first;
  return make(OP_PERMUTE, first->type, 3, (Node *[]){first, second, make(OP_BUILD, selector_type, lanes, selector)});
}

/* Blending is cheaper than a two-source permute: if no two wanted elements share a lane, they are first
   blended where they stand and then moved by one permute. */
static bool stand_in_distinct_lanes(const int *wanted, int lanes, int *standing) {
  for (int lane = 0; lane < lanes; lane++) standing[lane] = -1;
  for (int lane = 0; lane < lanes; lane++) {
    if (wanted[lane] < 0) continue;
    if (standing[wanted[lane] % lanes] >= 0) return false;
    standing[wanted[lane] % lanes] = wanted[lane];
  }
  return true;
}

static Node *merge_sources(Lanes sources, const int *wanted) {
  int lanes = part_type(sources).lanes, place[MAX_REGISTER_LANES], merges = 0;
  Node *merged = NULL;
  for (int lane = 0; lane < lanes; lane++) place[lane] = lane;
  for (int source = 0; source < sources.count; source++) {
    bool is_used = false;
    for (int lane = 0; lane < lanes; lane++) {
      if (wanted[lane] < 0 || wanted[lane] / lanes != source) continue;
      place[lane] = wanted[lane] % lanes + (merged ? lanes : 0);
      is_used = true;
    }
    if (is_used && !merged) {
      merged = sources.items[source];
    } else if (is_used) {
      merged = permute(merged, sources.items[source], place);
      for (int lane = 0; lane < lanes; lane++) place[lane] = lane;
      merges++;
    }
  }
  return !merged ? sources.items[0] : merges ? merged : permute(merged, merged, place);
}

static int sources_used(const int *wanted, int lanes) {
  int count = 0;
  for (int lane = 0; lane < lanes; lane++) {
    int first = 0;
    while (first < lane && (wanted[first] < 0 || wanted[first] / lanes != wanted[lane] / lanes)) first++;
    count += first == lane && wanted[lane] >= 0;
  }
  return count;
}

Node *pick(Lanes sources, const int *wanted) {
  int lanes = part_type(sources).lanes, standing[MAX_REGISTER_LANES], moves[MAX_REGISTER_LANES];
  if (target.vector_bytes < 32 || sources_used(wanted, lanes) < 3 || !stand_in_distinct_lanes(wanted, lanes, standing))
    return merge_sources(sources, wanted);
  for (int lane = 0; lane < lanes; lane++) moves[lane] = wanted[lane] < 0 ? lane : wanted[lane] % lanes;
  Node *blended = merge_sources(sources, standing);
  return permute(blended, blended, moves);
}

Lanes regroup(Lanes value, int lanes_per_part) {
  Type type = part_type(value);
  Lanes result = {0};
  if (type.lanes >= lanes_per_part) {
    FOR_EACH(part, value)
      for (int lane = 0; lane < type.lanes; lane += lanes_per_part) PUSH(result, extract(part, lane, lanes_per_part));
    return result;
  }
  for (int at = 0; at < value.count; at += 2)
    PUSH(result, make(OP_BUILD, with_lanes(type, 2 * type.lanes), 2, value.items + at));
  return regroup(result, lanes_per_part);
}

/* Whether integers go to the other width in one instruction for each register of the wider ones. */
static bool resizes_directly(Lanes value, Type scalar) {
  int lanes = register_type(scalar, lane_count(value)).lanes, bits = part_type(value).bits;
  if (!is_integer(part_type(value)) || !is_integer(scalar) || target.vector_bytes < 32) return false;
  return scalar.bits > bits ? lanes * bits >= 128 : value.count == 1 && target.has_mask_registers;
}

/* To a type of the same, half or twice the width. */
static Lanes convert_one_step(Lanes value, Type scalar) {
  Type from = part_type(value), to = register_type(scalar, lane_count(value));
  bool keeps_kind = (from.kind == KIND_FLOAT) == (to.kind == KIND_FLOAT) && from.bits + to.bits != 48;
  if (is_integer(from) && is_integer(to)) keeps_kind = true;
  Lanes result = {0};
  if (keeps_kind && to.lanes < from.lanes) {
    FOR_EACH(part, value) {
      PUSH(result, make(OP_UNPACK_LOW, to, 1, &part));
      PUSH(result, make(OP_UNPACK_HIGH, to, 1, &part));
    }
  } else if (keeps_kind && to.lanes > from.lanes) {
    for (int at = 0; at < value.count; at += 2) PUSH(result, make(OP_PACK, to, 2, value.items + at));
  } else {
    int lanes = to.lanes < from.lanes ? to.lanes : from.lanes;
    FOR_EACH(part, regroup(value, lanes)) PUSH(result, convert(with_lanes(to, lanes), part));
  }
  return regroup(result, to.lanes);
}

/* The type that a conversion passes through, or `to` if it takes one step. */
static Type halfway(Type from, Type to) {
  Type integer = scalar_type(KIND_SIGNED, 32);
  if (from.kind == KIND_FLOAT && from.bits == 16) return with_bits(from, 32);
  if (from.kind == KIND_FLOAT) return to.kind != KIND_FLOAT && to.bits < 32 ? integer : to;
  if (to.kind == KIND_FLOAT) return from.bits < 32 ? integer : to.bits == 16 ? with_bits(to, from.bits) : to;
  return to.bits > 2 * from.bits   ? with_bits(from, 2 * from.bits)
         : 2 * to.bits < from.bits ? with_bits(from, from.bits / 2)
                                   : to;
}

Lanes convert_lanes(Lanes value, Type scalar) {
  Type from = element_type(part_type(value)), to = element_type(register_type(scalar, 1)), next = halfway(from, to);
  if (same_type(from, to)) return value;
  if (!resizes_directly(value, to))
    return same_type(next, to) ? convert_one_step(value, to) : convert_lanes(convert_lanes(value, next), to);
  Lanes result = {0};
  Type type = register_type(to, lane_count(value));
  FOR_EACH(part, regroup(value, type.lanes)) PUSH(result, convert(type, part));
  return result;
}

Lanes mask_to_integers(Lanes mask) {
  Type type = with_kind(part_type(mask), KIND_SIGNED);
  Lanes integers = {0};
  FOR_EACH(part, mask) PUSH(integers, choose(part, constant(type, -1), constant(type, 0)));
  return integers;
}

Node *integers_to_mask(Node *integers) { return less(integers, constant(integers->type, 0)); }

/* In mask registers, which have one bit a lane whatever the elements. */
static Lanes regroup_mask(Lanes mask, Type to) {
  Lanes result = {0};
  int lanes = part_type(mask).lanes;
  if (lanes == to.lanes) return mask;
  Type pair = with_lanes(with_bits(to, part_type(mask).bits / 2), 2 * lanes);
  for (int at = 0; lanes < to.lanes && at < mask.count; at += 2)
    PUSH(result,
         intern(&(Node){
             .op = OP_BUILD, .type = pair.lanes == to.lanes ? to : pair, .count = 2, .operands = mask.items + at}));
  for (int first = 0; lanes > to.lanes && first < lane_count(mask); first += to.lanes)
    PUSH(
        result,
        intern(&(Node){
            .op = OP_EXTRACT, .type = to, .value = first % lanes, .count = 1, .operands = mask.items + first / lanes}));
  return regroup_mask(result, to);
}

Lanes resize_mask(Lanes mask, int bits) {
  Type from = part_type(mask), to = register_type(scalar_type(KIND_BOOL, bits), lane_count(mask));
  Lanes result = {0};
  if (from.bits == bits) return mask;
  if (target.has_mask_registers && from.lanes == to.lanes) {
    FOR_EACH(part, mask) PUSH(result, bitcast(to, part));
    return result;
  }
  if (target.has_mask_registers && from.lanes >= 8 && to.lanes >= 8) return regroup_mask(mask, to);
  FOR_EACH(part, convert_lanes(mask_to_integers(mask), scalar_type(KIND_SIGNED, bits)))
    PUSH(result, integers_to_mask(part));
  return result;
}

void transpose_blocks(Nodes rows) {
  int lanes = part_type(rows).lanes, count = rows.count, wanted[2][MAX_REGISTER_LANES];
  for (int half = 0; half < 2; half++)
    for (int lane = 0; lane < lanes; lane++)
      wanted[half][lane] = lane / count * count + half * count / 2 + lane % count / 2 + lane % 2 * lanes;
  for (int round = 1; round < count; round *= 2) {
    Node *next[MAX_REGISTER_LANES];
    for (int row = 0; row < count; row++)
      next[row] = permute(rows.items[row / 2], rows.items[row / 2 + count / 2], wanted[row % 2]);
    for (int row = 0; row < count; row++) rows.items[row] = next[row];
  }
}
