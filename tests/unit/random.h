/* Random expressions and points. Expressions come as written: the simplifier has not seen them. */
#ifndef TROWEL_UNIT_RANDOM_H
#define TROWEL_UNIT_RANDOM_H

#include "evaluate.h"

void seed_random(uint64_t seed);
int random_below(int limit);
static inline bool one_in(int chances) { return random_below(chances) == 0; }

#define PICK(type, ...) ((type[]){__VA_ARGS__})[random_below(COUNT(((type[]){__VA_ARGS__})))]

Type random_type(void);

/* These favour small values, powers of two and the ends of the range. */
Integer random_within(Range range);
Node *random_constant(Type type);

/* Releases the last case, and returns a few inputs of random types. Some have narrower ranges than their types. */
Nodes new_case(void);

/* A value within its range for each leaf. */
Point random_point(Nodes leaves);

Node *random_integer(Nodes leaves, Type type, int depth);
Node *random_condition(Nodes leaves, int depth);

/* Mostly sums and products, with the conversions, quotients and clamps that indices have. */
Node *random_index(Nodes leaves, Type type, int depth);

/* A boolean formula over the given conditions. */
Node *random_formula(Nodes literals, int depth);

/* The expression built again by the core's constructors. */
Node *simplified(Node *written);

#endif
