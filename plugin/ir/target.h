/* What the core knows of the machine and may ask of the compiler around it. */
#ifndef TROWEL_IR_TARGET_H
#define TROWEL_IR_TARGET_H

#include "ir/statement.h"

typedef struct {
  int vector_bytes; /* 16, 32 or 64; zero without a vector unit */
  int vector_registers;
  bool has_streaming_stores;
  bool has_mask_registers;
  bool has_byte_shuffles; /* any, within 16 bytes */
  bool has_byte_permutes; /* any, across two whole registers */
  bool favours_size;
  bool may_contract;  /* a product and a sum into one rounding */
  bool is_threaded;   /* the function runs one thread's share of a parallel loop */
  bool may_read_gaps; /* false under a sanitizer, which would blame a strided load for the bytes between its lanes */

  /* Whether the operation is an instruction on vectors of this type. Asked only of those that the compiler cannot
     expand by itself: OP_SQRT to OP_COUNT_ONES, OP_COPYSIGN, OP_FMA, OP_SCALE, and those from OP_COMPRESS on. */
  bool (*has_operation)(Op op, Type type);
  bool (*has_masked_access)(Type type);
  bool (*has_gather)(Type type); /* with indices as wide as the elements */

  /* False only if nothing reached from one input pointer is reached from the other. */
  bool (*inputs_may_alias)(const Node *first, const Node *second);
  /* False only if `restrict` keeps the two accesses apart. */
  bool (*sites_may_alias)(const Site *first, const Site *second);
  /* False only if the types forbid the load to read what the store wrote. */
  bool (*load_may_see_store)(const Site *load, const Site *store);

  /* What a read-only object holds at an offset, or null if that is not known. */
  Node *(*read_constant)(const Node *object, int64_t offset, Type type);

  /* Reports a fault that leaves nothing to fall back on. */
  __attribute__((noreturn)) void (*fail)(const char *reason);
} Target;

extern Target target;

#endif
