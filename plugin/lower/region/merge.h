/* Restates a nest in which two counters appear only as outer * extent + inner. */
#ifndef TROWEL_LOWER_MERGE_H
#define TROWEL_LOWER_MERGE_H

#include "analysis/scope.h"
#include "ir/rewrite.h"

typedef struct {
  Rewriter rewriter;
  const Loop *rows, *columns;
  Node *position;           /* what takes the place of that sum */
  Scope *counters, *moving; /* the two counters; those and all that the inner loop defines */
  bool has_failed;          /* a counter appeared in another way */
} Merger;

Merger merger_of(const Loop *rows, const Loop *columns, Node *position);

#endif
