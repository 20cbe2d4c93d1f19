#include "ir/functions.h"

static Node *bits_of(Node *value) { return bitcast(with_kind(value->type, KIND_UNSIGNED), value); }
static Node *shifted(Op op, Node *value, int count) { return binary(op, value, constant(value->type, count)); }
static Node *masked(Node *value, uint64_t mask) { return binary(OP_AND, value, constant(value->type, (int64_t)mask)); }

/* Adding a whole half would carry the number just below it up to 1. */
Node *rounded_away(Node *real) {
  Node *under_half = constant(real->type, real->type.bits == 64 ? 0x3fdfffffffffffff : 0x3effffff);
  return unary(OP_TRUNCATE, add(real, binary(OP_COPYSIGN, under_half, real)));
}

Node *bytes_swapped(Node *integer) {
  Node *bits = bits_of(integer);
  for (int width = 8; width < integer->type.bits; width *= 2) {
    uint64_t lower = UINT64_MAX / (((uint64_t)1 << width) + 1);
    bits = binary(OP_OR, shifted(OP_SHIFT_LEFT, masked(bits, lower), width),
                  masked(shifted(OP_SHIFT_RIGHT, bits, width), lower));
  }
  return convert(integer->type, bits);
}

/* Fields of 2, 4 and 8 bits come to hold their own counts, and the bytes are then added up. */
Node *ones_counted(Node *integer) {
  Node *bits = bits_of(integer);
  bits = subtract(bits, masked(shifted(OP_SHIFT_RIGHT, bits, 1), UINT64_MAX / 3));
  bits = add(masked(bits, UINT64_MAX / 5), masked(shifted(OP_SHIFT_RIGHT, bits, 2), UINT64_MAX / 5));
  bits = masked(add(bits, shifted(OP_SHIFT_RIGHT, bits, 4)), UINT64_MAX / 17);
  for (int width = 8; width < integer->type.bits; width *= 2) bits = add(bits, shifted(OP_SHIFT_RIGHT, bits, width));
  return convert(integer->type, masked(bits, 127));
}

Node *are_unranked(Node *first, Node *second) {
  return both(negation(either(less(first, second), less(second, first))),
              negation(equal(bits_of(first), bits_of(second))));
}
