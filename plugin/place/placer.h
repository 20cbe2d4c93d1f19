/* The state of a walk over a region. control.c makes its branches and loops, and values.c puts expressions in them. */
#ifndef TROWEL_PLACE_PLACER_H
#define TROWEL_PLACE_PLACER_H

#include "place/program.h"
#include "place/uses.h"

typedef struct {
  Node *variable;
  Node *otherwise; /* its value where the statement that defines it does not run; null for zero */
} Definition;

/* The region itself, an arm of a branch, or a loop's body. It joins the code around it only when it is closed, so
   until then whatever is added to that code comes before it. */
typedef struct Nest Nest;
struct Nest {
  Nest *outer;
  Nest *rare; /* the innermost unlikely arm that it is, or is in; or null */
  int depth;
  int end; /* the time at which it is over */
  bool is_loop, is_closed;
  bool is_sealed; /* nothing moves out of it */
  Code code;
  LIST(Definition *) definitions;
};

typedef struct {
  Timeline timeline;
  Nest *region, *nest;
  const Site *site;
  Map places; /* node -> where it was computed last */
} Placer;

Instruction *new_instruction(const Placer *placer, InstructionKind kind, const Node *node);
Instruction *new_merge(const Placer *placer, const Node *node, Instruction *first, Instruction *second);

/* Makes the instruction the variable's value for the rest of the current nest. */
void define(Placer *placer, Node *variable, Instruction *instruction, Node *otherwise);

/* The instruction that yields the node at the end of the current nest. Null for null. */
Instruction *value_of(Placer *placer, Node *node);

/* Computes expressions of one shape operation by operation, so that their chains of latency overlap. */
void compute_in_lockstep(Placer *placer, Nodes siblings);

#endif
