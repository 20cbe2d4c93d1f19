/* Versions of a whole region, chosen by one test before it. */
#ifndef TROWEL_LOWER_VERSIONS_H
#define TROWEL_LOWER_VERSIONS_H

#include "ir/statement.h"

/* prologue.c: takes out the loads of integers and pointers that can come first, and puts them back. */
Block take_prologue(Region *region);
void restore_prologue(Region *region, Block prologue);

/* sizes.c: assumes that the region's sizes and offsets are moderate, and returns the condition that they are. */
Node *bound_sizes(Region *region);

/* wrapping.c: does the 32-bit index arithmetic of a region with counted loops in 64 bits; returns when that is the
 * same.
 */
Node *assume_no_wrapping(Region *region);

/* strides.c: assumes that run-time strides of last axes are 1, and returns that condition; null if there are none. */
Node *assume_unit_strides(Region *region);

/* halo.c: assumes that nothing changes the memory that a stencil's tile copies; returns that condition, or null. */
Node *assume_unchanged_sources(Region *region);

/* A copy of the region whose loops stay as they are. */
Region as_fallback(Region region);

/* Makes the region run only under the condition, and `other` otherwise. */
void choose_version(Region *region, Node *condition, Region other);

#endif
