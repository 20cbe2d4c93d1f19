/* Where dots keep their sums. */
#ifndef TROWEL_LOWER_SUMS_H
#define TROWEL_LOWER_SUMS_H

#include "lower/region/copies.h"

/* The memory that a tile of sums is finally copied to. */
typedef struct {
  Node *tile;
  Matrix matrix;
} Destination;

typedef LIST(Destination *) Destinations;

/* Also lets the first dot into each zeroed tile start from zero. The dots' operands must still be tiles. */
Destinations find_destinations(const Region *region);

/* The block with dots that add in those places, and no copies, where the conditions hold. */
Block with_sums_in_place(Block block, Destinations destinations);

#endif
