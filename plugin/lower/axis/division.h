/* Indices that divide the lane by a constant. */
#ifndef TROWEL_LOWER_AXIS_DIVISION_H
#define TROWEL_LOWER_AXIS_DIVISION_H

#include "lower/lowering.h"

/* The quotient or remainder of counter + offset. */
typedef struct {
  Node *offset;
  int64_t divisor;
  bool is_quotient;
} Division;

/* Both add to the axis's requirement that the dividend is not negative. The first finds a remainder. */
bool divides_lanes(Axis *axis, Node *dividend, int64_t divisor, Division *division);
bool as_division(Axis *axis, Node *node, int64_t largest_divisor, Division *division);

/* Succeeds, with the divisions made shifts, if the loop's only irregular accesses are loads that repeat. */
bool keep_repeats(Lowering *lowering);

/* The run-time divisor, if the loop's only irregular accesses are loads at a quotient of the lane; else null. */
Node *divisor_of_loads(const Loop *loop);

#endif
