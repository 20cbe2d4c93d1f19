/* Sets of variables, and which expressions depend on them. */
#ifndef TROWEL_ANALYSIS_SCOPE_H
#define TROWEL_ANALYSIS_SCOPE_H

#include "ir/statement.h"

/* All zeros is empty. */
typedef struct {
  Map members, answers;
  int first_id; /* if not zero, every variable from this id on is a member */
} Scope;

void scope_add(Scope *scope, const Node *variable);

/* Adds what the block defines, in its loops too. */
void scope_add_block(Scope *scope, Block block);

Scope *scope_of_variable(const Node *variable);
Scope *scope_of_block(Block block);

/* Everything defined inside the loop. What depends on none of it is invariant. */
Scope *scope_of(const Loop *loop);

/* What differs between the lanes of one vector step. A load from one address under a lane's mask does not:
   it is made once if any lane wants it. */
Scope *varying_in(const Loop *loop);

/* Adds the variables of the block whose values follow from the scope's. */
void spread_through(Scope *scope, Block block);

/* False for a null node. */
bool depends(Scope *scope, const Node *node);

/* Whether anything that the statement or those inside it read depends on the scope. */
bool statement_depends(Scope *scope, const Statement *statement);

/* Whether lanes may leave an inner loop at different times. */
bool is_divergent(Scope *varying, const Loop *inner);

#endif
