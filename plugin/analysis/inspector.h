/* A gather or scatter has no bounds that arithmetic can give. An inspector is a copy of the loop, cut down to what
   computes the index, that finds the index's least and greatest value over the live lanes. */
#ifndef TROWEL_ANALYSIS_INSPECTOR_H
#define TROWEL_ANALYSIS_INSPECTOR_H

#include "analysis/bounds.h"

typedef struct {
  Node *subject; /* what is measured: an atom of the address, or the whole address as an index */
  Interval bounds;
  Block code;
  /* The loop's loads that the inspector repeats: those that decide what else it loads, and the rest. */
  Block steering_loads, other_loads;
} Inspector;

/* find_footprint must just have failed on the access. */
Inspector inspect(const Statement *loop, Box *box, const Statement *access);

#endif
