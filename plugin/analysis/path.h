/* An access with the loops around it, and what their extents prove about its indices. */
#ifndef TROWEL_ANALYSIS_PATH_H
#define TROWEL_ANALYSIS_PATH_H

#include "analysis/footprint.h"

typedef struct {
  Statement *statement;
  Block loops; /* outermost first */
} Path;

typedef LIST(Path *) Paths;

/* Every statement in the block and its loops that is not itself a loop, in program order. */
Paths paths_in(Block block);

/* The guards of the loops and of the statement, together. */
Node *path_guard(const Path *path);

/* The loops, innermost first. */
Loops path_loops(const Path *path);

enum { MAX_RANK = 8 };

/* An offset as origin + the sum of stride * counter, with the longest stride first. */
typedef struct {
  int rank;
  Statement *loops[MAX_RANK];
  int64_t strides[MAX_RANK];
  Node *origin;
} Layout;

/* Succeeds if the access has a positive constant stride in each loop that moves it, and its other parts do not
   depend on the scope. */
bool find_layout(const Path *path, Scope *scope, Layout *layout);

/* Whether each axis ends before the next longer stride, so that coordinates and elements match one to one. */
bool has_separate_rows(const Layout *layout, const Statement *access);

/* Whether a store with this layout writes every byte of its tile once. */
bool covers_tile(const Layout *layout, const Statement *store);

/* False means "not shown". */
bool is_at_most(Node *left, Node *right);

/* If the condition is `counter < bound` in any spelling, with a bound that does not depend on the scope: the bound. */
Node *bound_in(Node *condition, const Loop *loop, Scope *scope);

/* The same for any conjunct of a guard. */
Node *bound_in_guard(Node *guard, const Loop *loop, Scope *scope);

#endif
