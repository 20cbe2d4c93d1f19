/* Changes to the shape of a nest. The caller has shown that they keep the result. */
#ifndef TROWEL_LOWER_RESHAPE_H
#define TROWEL_LOWER_RESHAPE_H

#include "lower/lowering.h"

/* A last axis of at most this many lanes is unrolled, if the one before it makes a better vector. */
enum { SHORT_AXIS = 8 };

/* The counted lane loop that ends a body of otherwise only loads, with bounds that do not vary in it; or null. */
Statement *inner_axis(const Loop *loop);

/* The nest with its two outer loops exchanged. Neither may carry a value. */
Statement *interchanged(const Statement *outer);

/* Emits `factor` iterations side by side, with their inner loops joined, for as long as there are that many.
   Returns the first iteration that is left. No statement of the loop may read a value that it carries. */
Node *jam(const Statement *statement, int factor, Block *out);

/* A copy of the nest with Loop.is_independent set throughout. */
Statement *marked_independent(const Statement *nest);

/* The nest with what its inner loops accumulate in memory carried instead, and their invariant loads outside. */
Statement *with_inner_accumulators(const Statement *nest);

#endif
