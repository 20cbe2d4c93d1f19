#include "ir/range.h"

Range type_range(Type type) {
  if (type.kind != KIND_SIGNED) return (Range){big(0), big_unsigned(UINT64_MAX >> (64 - type.bits))};
  int64_t highest = INT64_MAX >> (64 - type.bits);
  return range_between(-highest - 1, highest);
}

Big constant_value(const Node *node) {
  return node->type.kind == KIND_SIGNED ? big(node->value) : big_unsigned((uint64_t)node->value);
}

void set_range(Node *leaf, Range range) {
  Range *kept = NEW(Range);
  *kept = range;
  leaf->range = kept;
}

Range range_union(Range left, Range right) {
  return (Range){big_min(left.low, right.low), big_max(left.high, right.high)};
}

Range range_add(Range left, Range right) {
  return (Range){big_add(left.low, right.low), big_add(left.high, right.high)};
}

static Range range_negate(Range range) { return (Range){big_negate(range.high), big_negate(range.low)}; }

/* For an operation that is monotonic in each operand, the extremes lie at the corners. */
static Range corners(Big (*operation)(Big, Big), Range left, Range right) {
  Big a = operation(left.low, right.low), b = operation(left.low, right.high);
  Big c = operation(left.high, right.low), d = operation(left.high, right.high);
  return (Range){big_min(big_min(a, b), big_min(c, d)), big_max(big_max(a, b), big_max(c, d))};
}

Range range_multiply(Range left, Range right) { return corners(big_multiply, left, right); }

static Big magnitude(Range range) { return big_max(big_negate(range.low), range.high); }

/* Two to the power of a shift count. A count outside the type's width yields no defined value. */
static Range shift_factor(Node *shift) {
  Range count = range_of(shift->operands[1]);
  if (!range_within(count, range_between(0, shift->type.bits - 1))) count = range_between(0, shift->type.bits - 1);
  return (Range){big_power_of_two((int)big_low(count.low)), big_power_of_two((int)big_low(count.high))};
}

static Range quotient_range(Range dividend, Range divisor) {
  if (big_sign(divisor.low) > 0) return corners(big_truncate_divide, dividend, divisor);
  if (big_sign(divisor.low) == 0) return (Range){big_min(dividend.low, big(0)), big_max(dividend.high, big(0))};
  return (Range){big_negate(magnitude(dividend)), magnitude(dividend)};
}

static Range remainder_range(Range dividend, Range divisor) {
  Big largest = big_max(big_subtract(magnitude(divisor), big(1)), big(0));
  return (Range){big_max(big_min(dividend.low, big(0)), big_negate(largest)),
                 big_min(big_max(dividend.high, big(0)), largest)};
}

static Range bitwise_range(Node *node, Range left, Range right) {
  bool left_is_natural = big_sign(left.low) >= 0, right_is_natural = big_sign(right.low) >= 0;
  if (node->op == OP_AND && left_is_natural != right_is_natural)
    return (Range){big(0), left_is_natural ? left.high : right.high};
  if (!left_is_natural || !right_is_natural) return type_range(node->type);
  if (node->op == OP_AND) return (Range){big(0), big_min(left.high, right.high)};
  int bits = (int)mpz_sizeinbase(big_max(left.high, right.high), 2);
  return (Range){big(0), big_subtract(big_power_of_two(bits), big(1))};
}

static Range binary_range(Node *node) {
  Range left = range_of(node->operands[0]), right = range_of(node->operands[1]);
  switch (node->op) {
  case OP_ADD: return range_add(left, right);
  case OP_SUBTRACT: return range_add(left, range_negate(right));
  case OP_MULTIPLY: return range_multiply(left, right);
  case OP_DIVIDE: return quotient_range(left, right);
  case OP_REMAINDER: return remainder_range(left, right);
  case OP_MIN: return corners(big_min, left, right);
  case OP_MAX: return corners(big_max, left, right);
  case OP_SHIFT_LEFT: return range_multiply(left, shift_factor(node));
  case OP_SHIFT_RIGHT: return corners(big_floor_divide, left, shift_factor(node));
  default: return bitwise_range(node, left, right);
  }
}

Range unwrapped_range(Node *node) {
  Node **operands = node->operands;
  if (node->type.kind == KIND_BOOL && !is_constant(node)) return type_range(node->type);
  if (node->op >= OP_ADD && node->op <= OP_SHIFT_RIGHT) return binary_range(node);
  switch (node->op) {
  case OP_CONSTANT: return (Range){constant_value(node), constant_value(node)};
  case OP_COUNT_ONES: return range_between(0, node->type.bits);
  case OP_NEGATE: return range_negate(range_of(operands[0]));
  case OP_ABS: return (Range){big(0), magnitude(range_of(operands[0]))};
  case OP_CONVERT: return operands[0]->type.kind == KIND_FLOAT ? type_range(node->type) : range_of(operands[0]);
  case OP_NOT: {
    Range all_ones = range_of(constant(node->type, -1));
    return range_add(all_ones, range_negate(range_of(operands[0])));
  }
  case OP_SELECT: return range_union(range_of(operands[1]), range_of(operands[2]));
  default: return type_range(node->type);
  }
}

Range range_of(Node *node) {
  if (node->range) return *node->range;
  Range whole = type_range(node->type);
  Range range = is_integer(node->type) || node->type.kind == KIND_BOOL ? unwrapped_range(node) : whole;
  if (node->is_exact) range = (Range){big_max(range.low, whole.low), big_min(range.high, whole.high)};
  set_range(node, range_within(range, whole) && !big_less(range.high, range.low) ? range : whole);
  return *node->range;
}

bool never_wraps(Node *node) { return node->is_exact || range_within(unwrapped_range(node), type_range(node->type)); }
