/* A region in the form that a compiler takes: branches instead of guards, and each value computed in one place. */
#ifndef TROWEL_PLACE_PROGRAM_H
#define TROWEL_PLACE_PROGRAM_H

#include "ir/statement.h"

typedef struct Instruction Instruction;
typedef LIST(Instruction *) Code;

typedef enum {
  COMPUTE, /* `node`, from `operands` */
  PERFORM, /* `statement`, which is no loop; `operands` are its arguments */
  BRANCH,  /* if (condition) body else otherwise; each of `merges` then has the value from the arm taken */
  REPEAT,  /* do body while (condition); each of `merges` has its first operand at first, and then its second */
  MERGE,   /* stands only in `merges` */
  ADVANCE  /* a counter plus `amount`, which does not overflow */
} InstructionKind;

struct Instruction {
  InstructionKind kind;
  const Node *node; /* what it yields, or null */
  const Site *site; /* of the statement that needs it, or null */
  Code operands;
  const Statement *statement;
  Instruction *address, *value, *mask, *condition;
  int64_t amount; /* also bytes to add to `address`, and the alignment that a local array or scratch should get */
  Code body, otherwise, merges;
  bool is_unlikely, is_even; /* of a branch's condition, which otherwise usually holds */
  bool is_final;             /* a loop that the compiler should not vectorise */
  bool stays_in_register;    /* a load that the compiler should not repeat for each use */
  void *name;                /* the host's, for what it yields */
};

typedef struct {
  Code code, outputs;
} Program;

Program place_region(const Region *region);

#endif
