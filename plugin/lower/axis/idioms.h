/* Spellings in C of what vector units do in one instruction. */
#ifndef TROWEL_LOWER_IDIOMS_H
#define TROWEL_LOWER_IDIOMS_H

#include "ir/range.h"

/* The integer under any conversions that keep its value. */
Node *without_widening(Node *node);

/* If the node clamps an integer to the range of its own type: that integer. Else null. */
Node *saturated_operand(Node *conversion);

/* The node as one of OP_SATURATED_ADD to OP_HIGH_PRODUCT, on lanes of at least so many bits; or null. */
Node *as_narrow_idiom(Node *node, int least_bits);

/* One of those on scalars, in plain arithmetic again. Any other node as it is. */
Node *idiom_spelled_out(Node *node);

#endif
