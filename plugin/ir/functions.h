/* Library functions and builtins whose exact results a few of the IR's operations give. */
#ifndef TROWEL_IR_FUNCTIONS_H
#define TROWEL_IR_FUNCTIONS_H

#include "ir/node.h"

/* To the nearest whole number, with halves away from zero. */
Node *rounded_away(Node *real);

Node *bytes_swapped(Node *integer);

/* OP_COUNT_ONES in plain arithmetic. */
Node *ones_counted(Node *integer);

/* Where fmin and fmax are more than a comparison: for a NaN, and for zeros of both signs. */
Node *are_unranked(Node *first, Node *second);

#endif
