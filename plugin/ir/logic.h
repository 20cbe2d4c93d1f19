/* Conditions. They are kept in negation normal form: OP_NOT stands only on a literal, and a chain of OP_AND leans
   left with the outermost condition first. */
#ifndef TROWEL_IR_LOGIC_H
#define TROWEL_IR_LOGIC_H

#include "ir/node.h"

/* The conditions that must all hold for this one to; none for `true`. */
Nodes conjuncts(Node *condition);

/* Whether `fact` visibly implies `claim`. False means "not shown". */
bool implies(Node *fact, Node *claim);

/* A simpler condition that equals `condition` wherever `fact` holds. */
Node *condition_given(Node *condition, Node *fact);

/* The conjuncts that both conditions have. */
Node *shared_conjuncts(Node *first, Node *second);

/* For the simplifier. */
Node *simplify_not(Node *condition);
Node *simplify_and(Node *left, Node *right);
Node *simplify_or(Node *left, Node *right);

#endif
