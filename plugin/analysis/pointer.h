/* Pointer analysis: how an access moves from lane to lane, and what it may overlap. */
#ifndef TROWEL_ANALYSIS_POINTER_H
#define TROWEL_ANALYSIS_POINTER_H

#include "analysis/form.h"

typedef enum { UNIFORM, CONTIGUOUS, REVERSED, STRIDED, RUNTIME_STRIDED, GATHERED } Pattern;

typedef struct {
  Pattern pattern;
  Node *stride; /* bytes from one lane to the next; null if gathered */
  Node *origin; /* the address where the counter is zero; null if gathered */
} Walk;

Walk walk_of(const Statement *access, Node *counter, Scope *varying);

static inline int access_bytes(const Statement *access) { return type_bytes(access_type(access)); }

/* The tile that an address points into, or null. */
static inline Node *tile_of(Node *address) {
  Node *base = base_of(address);
  return base->object && base->object->is_tile ? base : NULL;
}

static inline bool is_unchecked(Node *address) {
  return base_of(address)->object && base_of(address)->object->is_unchecked;
}

/* Whether this version of the region stores to nothing that is loaded through the pointer. */
static inline bool is_frozen(const Node *base) { return base->op == OP_INPUT && base->value & INPUT_IS_ASSUMED; }

/* Whether the value is what the load read, or padding where it is off. */
bool is_copy_of(const Node *value, const Statement *load);

/* Sets Object.is_tile throughout the region. */
void find_tiles(const Region *region);

/* False only if the two accesses never touch the same byte, whatever their offsets. */
bool may_alias(const Statement *first, const Statement *second);

/* The same, for any statement that touches memory, dots included; false if neither writes. */
bool may_conflict(const Statement *first, const Statement *second);

/* The accesses that a statement stands for: itself, a loop's, or a dot's three operands and its result. */
Block memory_effects(const Statement *statement);

bool same_address(Node *first, Node *second);

/* The node `(counter + offset) op uniform`, if a load's address varies through it alone; else null. */
Node *only_step_of(const Statement *load, Op op, Node *counter, Scope *varying);

enum { SHORTEST_REPEAT = 4, LONGEST_REPEAT = 128 };

/* A load whose address changes only where counter + offset reaches a multiple of the period, a power of two. */
typedef struct {
  int period; /* zero for any other access */
  Node *offset;
} Repeat;

Repeat repeat_of(const Statement *load, Node *counter, Scope *varying);

#endif
