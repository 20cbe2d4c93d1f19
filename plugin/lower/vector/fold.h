/* Folding the lanes of vectors. All of these pair lanes in the same order, so they give the same bits. */
#ifndef TROWEL_LOWER_VECTOR_FOLD_H
#define TROWEL_LOWER_VECTOR_FOLD_H

#include "lower/vector/shuffle.h"

/* Like regroup, for masks too. */
Lanes regrouped(Lanes value, int lanes_per_part);

/* The lower (0) or upper (1) half of the lanes. */
Lanes half_of(Lanes value, int half);

/* Lane by lane. */
Lanes fold_lanes(Op op, Lanes left, Lanes right);

/* Folds or pads the lanes into one register of the type. */
Node *fold_to_register(Op op, Lanes value, Type type);

/* All lanes, into one scalar. */
Node *fold_across(Op op, Lanes value);

/* A register whose `count` equal parts each start with the fold of one of the vectors, which it overwrites. */
Node *fold_each(Op op, Node **vectors, int count);

/* Each lane's fold with all those before it. */
Node *prefix_in_register(Op op, Node *vector);

#endif
