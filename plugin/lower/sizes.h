/* Ranges for 64-bit sizes. */
#ifndef TROWEL_LOWER_SIZES_H
#define TROWEL_LOWER_SIZES_H

#include "ir/statement.h"

/* Assumes that the region's sizes and offsets are moderate, and returns the condition that they are. */
Node *bound_sizes(Region *region);

/* Makes the region run only under the condition, and `original` otherwise. */
void add_fallback(Region *region, Node *condition, Region original);

#endif
