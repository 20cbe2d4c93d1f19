/* The values that a scalar integer can take. */
#ifndef TROWEL_IR_RANGE_H
#define TROWEL_IR_RANGE_H

#include "ir/big.h"
#include "ir/node.h"

/* Both ends are included. */
typedef struct Range {
  Big low, high;
} Range;

/* No loop finishes this many iterations, so counters stay below it. */
#define COUNTER_LIMIT ((int64_t)1 << 48)

Range range_of(Node *node);
Range type_range(Type type);

/* The range of an arithmetic node's mathematical result, before it wraps into its type. */
Range unwrapped_range(Node *node);

/* Records what is known of a new input or variable. */
void set_range(Node *leaf, Range range);

Range range_union(Range left, Range right);
Range range_add(Range left, Range right);
Range range_multiply(Range left, Range right);
Big constant_value(const Node *node);

static inline Range range_between(int64_t low, int64_t high) {
  Range range = {big(low), big(high)};
  return range;
}
static inline bool range_within(Range inner, Range outer) {
  return !big_less(inner.low, outer.low) && !big_less(outer.high, inner.high);
}
static inline bool is_between(Node *node, int64_t low, int64_t high) {
  return range_within(range_of(node), range_between(low, high));
}
static inline bool fits(Node *node, Type type) { return range_within(range_of(node), type_range(type)); }
static inline bool is_nonnegative(Node *node) { return big_sign(range_of(node).low) >= 0; }

/* Whether an addition, subtraction, product, negation, left shift or conversion yields its mathematical result. */
bool never_wraps(Node *node);

#endif
