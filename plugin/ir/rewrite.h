/* Substitution and copying. A pass builds new statements from old ones, and the simplifier runs as it does. */
#ifndef TROWEL_IR_REWRITE_H
#define TROWEL_IR_REWRITE_H

#include "ir/statement.h"

/* All zeros is the identity. A pass that needs more state puts a Rewriter first in its own struct. */
typedef struct Rewriter Rewriter;
struct Rewriter {
  Map images;
  /* Optional: the image of a node, or null to rebuild it from its operands' images. */
  Node *(*on_node)(Rewriter *, Node *);
  /* Optional: copies a statement in its own way and returns true, or returns false. */
  bool (*on_statement)(Rewriter *, Statement *, Block *out);
};

void replace(Rewriter *rewriter, Node *from, Node *to);

/* Replaces each conjunct of the fact by true, and its negation by false. */
void assume(Rewriter *rewriter, Node *fact);

Node *rewrite(Rewriter *rewriter, Node *node);

/* The node rebuilt from its operands' images, without asking on_node about the node itself. */
Node *rewrite_operands(Rewriter *rewriter, Node *node);

Node *substitute(Node *node, Node *from, Node *to);

/* A node that equals `node` wherever the fact holds. */
Node *value_given(Node *node, Node *fact);

/* The statement with every operand rewritten, in its loops too. It defines the very same variables. */
Statement *rewrite_in_place(Rewriter *rewriter, const Statement *statement);

/* Copies define fresh variables, which become the images of the old ones. Statements that cannot run are dropped. */
void copy_block(Rewriter *rewriter, Block block, Block *out);
void copy_statement(Rewriter *rewriter, Statement *statement, Block *out);

/* A copy of a loop over other bounds, in two steps so that the caller can add to it. Neither emits it. */
Loop *open_copy(Rewriter *rewriter, const Loop *loop, Node *begin, Node *end);
void finish_copy(Rewriter *rewriter, const Loop *loop, Loop *copy);

/* Emits one iteration of the loop, under `guard`. `values` holds the carried values, before and after. */
void copy_iteration(const Loop *loop, Node *counter, Node **values, Node *guard, Block *out);

/* The loop with its body passed through the rewriter. It defines the same results, so it can take the loop's place. */
Statement *rewrite_loop(Rewriter *rewriter, const Statement *statement, Node *begin, Node *end);

/* Emits a copy of the loop under a further guard, and returns it. Its results are fresh variables. */
Loop *emit_loop_copy(Block *out, const Statement *statement, Node *guard);

void rewrite_region(Rewriter *rewriter, Region *region);

/* Copies the region, and hands each copied loop, inner ones first, to `transform`. That either emits statements
   that define the loop's results and returns true, or returns false to keep it. */
typedef bool LoopTransform(Statement *loop, Block *out, void *context);
void transform_loops(Region *region, LoopTransform *transform, void *context);

/* The block without the loads, calls, loops and carried values that nothing needs. Stores and `roots` are needed. */
Block without_dead_code(Block block, Nodes roots);

/* Dissolves binds and drops dead code. */
void tidy(Region *region);

#endif
