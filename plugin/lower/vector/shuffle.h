/* Moving elements between lanes and registers. */
#ifndef TROWEL_LOWER_VECTOR_SHUFFLE_H
#define TROWEL_LOWER_VECTOR_SHUFFLE_H

#include "ir/node.h"

/* A value for all the lanes of a step, as registers of equal type, lowest lanes first. */
typedef Nodes Lanes;

enum { MAX_REGISTER_LANES = 64 };

static inline Type part_type(Lanes value) { return value.items[0]->type; }
static inline int lane_count(Lanes value) { return value.count * part_type(value).lanes; }

/* The type of one register of a value with this many lanes. Pointers become unsigned integers. */
Type register_type(Type scalar, int lanes);

Lanes broadcast(Node *scalar, int lanes);

/* first, first + 1, ... */
Lanes series(Type scalar, int lanes, int64_t first);

/* `wanted[lane]` is a lane of the two vectors' concatenation. */
Node *permute(Node *first, Node *second, const int *wanted);

/* The same from any number of vectors; a negative entry leaves its lane unspecified. */
Node *pick(Lanes sources, const int *wanted);

/* The same lanes, in registers of another length. */
Lanes regroup(Lanes value, int lanes_per_part);

Lanes convert_lanes(Lanes value, Type scalar);
Lanes resize_mask(Lanes mask, int bits);

/* All ones where the mask is on, else zero; and back. */
Lanes mask_to_integers(Lanes mask);
Node *integers_to_mask(Node *integers);

/* Transposes each 16-byte column of the rows, of which there are as many as it has elements. */
void transpose_blocks(Nodes rows);

#endif
