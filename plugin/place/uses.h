/* When each value is needed. Time counts statements in program order, and a loop ends after its body. */
#ifndef TROWEL_PLACE_USES_H
#define TROWEL_PLACE_USES_H

#include "ir/statement.h"

typedef struct {
  int last;         /* the time of the last statement that needs it */
  int last_likely;  /* the same, leaving rare loops out */
  int shared_until; /* the same, for what is slow to compute again and for its operands; else zero */
  int readers;
} Uses;

typedef struct {
  Map uses; /* node -> Uses */
  Map ends; /* statement -> the time at which it is over */
} Timeline;

static inline bool is_rare(const Statement *statement) {
  return statement->loop && (statement->loop->is_fallback || statement->loop->is_rare);
}

Timeline timeline_of(const Region *region);
Uses *uses_of(Timeline *timeline, const Node *node);
int end_of(const Timeline *timeline, const Statement *statement);

#endif
