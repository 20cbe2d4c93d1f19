/* The meaning of scalar integer and boolean nodes, written without the core's own arithmetic. */
#ifndef TROWEL_UNIT_EVALUATE_H
#define TROWEL_UNIT_EVALUATE_H

#include "unit.h"

/* Holds a value of any type, signed or not. */
typedef __int128 Integer;

enum { MAX_LEAVES = 32 };

/* Values of inputs and variables. All zeros is empty. */
typedef struct {
  int count;
  const Node *leaves[MAX_LEAVES];
  Integer values[MAX_LEAVES];
} Point;

void assign(Point *point, const Node *leaf, Integer value);

/* The member of the type that is congruent to the value. */
Integer wrapped(Type type, Integer value);

Integer integer_of(Big value);

/* Where C would be undefined, this yields some value. */
Integer evaluate(const Point *point, const Node *node);

/* Whether no division under the node traps, no shift is out of range and no exact operation wraps. */
bool is_defined(const Point *point, const Node *node);

/* Ends the test unless the claim holds, and then prints the point and the nodes. */
#define ASSERT_AT(point, claim, ...) \
  assert_at(point, claim, #claim, __FILE__, __LINE__, (const Node *[]){__VA_ARGS__, NULL})
void assert_at(const Point *point, bool holds, const char *claim, const char *file, int line, const Node **nodes);

#endif
