/* Where the machine's operations differ from the IR's. */
#ifndef TROWEL_PLACE_MACHINE_H
#define TROWEL_PLACE_MACHINE_H

#include "ir/node.h"

/* The expression to compute for the node, which is usually the node itself. */
Node *machine_form(Node *node);

/* What to give the node's instruction as one of its operands. */
Node *machine_operand(Node *node, int at);

#endif
