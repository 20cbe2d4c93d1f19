#include "lower/vector/fold.h"

#include "analysis/carried.h"
#include "ir/target.h"

enum { BLOCK_BYTES = 16 };

/* Masks have no pieces, so they are regrouped as integers. */
Lanes regrouped(Lanes value, int lanes_per_part) {
  if (part_type(value).lanes == lanes_per_part) return value;
  if (part_type(value).kind != KIND_BOOL) return regroup(value, lanes_per_part);
  Lanes mask = {0};
  FOR_EACH(part, regroup(mask_to_integers(value), lanes_per_part)) PUSH(mask, integers_to_mask(part));
  return mask;
}

Lanes half_of(Lanes value, int half) {
  if (value.count == 1) value = regrouped(value, part_type(value).lanes / 2);
  return (Lanes){value.items + half * value.count / 2, value.count / 2};
}

static Node *identities(Op op, Type type) { return splat(identity_of(op, element_type(type)), type.lanes); }

Lanes fold_lanes(Op op, Lanes left, Lanes right) {
  Lanes result = {0};
  for (int at = 0; at < left.count; at++) {
    Node *other = right.items[at];
    bool is_untouched = other->type.kind != KIND_BOOL && other == identities(op, other->type);
    PUSH(result, is_untouched ? left.items[at] : apply_fold(op, left.items[at], other));
  }
  return result;
}

Node *fold_to_register(Op op, Lanes value, Type type) {
  while (lane_count(value) > type.lanes) value = fold_lanes(op, half_of(value, 0), half_of(value, 1));
  Lanes padded = {0};
  PUSH(padded, value.items[0]);
  while (lane_count(padded) < type.lanes) PUSH(padded, identities(op, part_type(value)));
  return regroup(padded, type.lanes).items[0];
}

/* Folds lanes that lie `apart`. A lane of the result comes from `second` if its number has that bit set. */
static Node *merge(Op op, Node *first, Node *second, int apart) {
  int lanes = first->type.lanes, lower[MAX_REGISTER_LANES], upper[MAX_REGISTER_LANES];
  for (int lane = 0; lane < lanes; lane++) {
    lower[lane] = (lane & ~apart) + (lane & apart ? lanes : 0);
    upper[lane] = lower[lane] + apart;
  }
  return apply_fold(op, permute(first, second, lower), permute(first, second, upper));
}

Node *fold_each(Op op, Node **vectors, int count) {
  int wanted[MAX_REGISTER_LANES], lanes = vectors[0]->type.lanes, apart = lanes / 2;
  for (count /= 2; count; count /= 2, apart /= 2)
    for (int at = 0; at < count; at++) vectors[at] = merge(op, vectors[at], vectors[at + count], apart);
  Node *vector = vectors[0];
  for (; apart; apart /= 2) {
    for (int lane = 0; lane < lanes; lane++) wanted[lane] = lane ^ apart;
    vector = apply_fold(op, vector, permute(vector, vector, wanted));
  }
  return vector;
}

Node *fold_across(Op op, Lanes value) {
  while (value.count > 1 || type_bytes(part_type(value)) > BLOCK_BYTES)
    value = fold_lanes(op, half_of(value, 0), half_of(value, 1));
  return extract(fold_each(op, (Node *[]){value.items[0]}, 1), 0, 1);
}

/* Within 16-byte blocks each lane takes the one `apart` before it; across them, the last of the previous group. */
Node *prefix_in_register(Op op, Node *vector) {
  int lanes = vector->type.lanes, wanted[MAX_REGISTER_LANES];
  int block = target.has_mask_registers && vector->type.bits >= 32 ? lanes : BLOCK_BYTES * 8 / vector->type.bits;
  for (int apart = 1; apart < lanes; apart *= 2) {
    for (int lane = 0; lane < lanes; lane++) {
      if (apart < block)
        wanted[lane] = lane % block >= apart ? lanes + lane - apart : lane + block - apart;
      else
        wanted[lane] = lane & apart ? lanes + lane / apart * apart - 1 : lane;
    }
    vector = apply_fold(op, permute(identities(op, vector->type), vector, wanted), vector);
  }
  return vector;
}
