/* Statements: everything that has a place in program order. There is no branch. Each statement carries a guard,
   and does nothing where that is false; a value that depends on the path taken is an OP_SELECT. */
#ifndef TROWEL_IR_STATEMENT_H
#define TROWEL_IR_STATEMENT_H

#include "ir/node.h"

typedef enum { SITE_LOOP, SITE_LOAD, SITE_STORE, SITE_CALL, SITE_DOT } SiteKind;

/* A place in the user's source. Every copy of a statement shares it, and the core leaves its remark there. */
typedef struct Site {
  SiteKind kind;
  void *handle;            /* the host's statement */
  int64_t subscripts[4];   /* the strides of an access's variable array subscripts, which stay in bounds; then zeros */
  int alignment;           /* of an access, in bytes */
  int element_bytes[2];    /* of the sums of a dot, and of its operands */
  int64_t sums_bytes;      /* of a dot, if the source has them as one dense array of a constant size; else zero */
  const char *name;        /* of a called function */
  struct Site *fused_into; /* the lane loop that now does this one's work */
  const char *mask;        /* what an access's mask was made of, before any of it became loop bounds */
  const char *remark;
  bool is_settled;        /* the remark holds for the version that matters most, so other versions leave it */
  bool is_seldom_reached; /* a call that is made only for unusual arguments */
  bool is_declined;       /* a lane loop that stays scalar */
} Site;

typedef struct Statement Statement;
typedef LIST(Statement *) Block;

/* A value that one iteration hands to the next. */
typedef struct {
  Node *inside; /* variable: the value at the start of an iteration */
  Node *initial, *next;
  Node *result; /* variable: the value after the loop, which is `initial` if it never runs */
} Carried;

/* for (counter = begin; counter < end; counter += step) { body; carried = next; if (!again) break; }
   Until it is vectorised, a loop has step 1 and 0 <= begin. */
typedef struct {
  Node *counter, *begin, *end; /* `end` is null if only `again` ends the loop */
  int64_t step;
  LIST(Carried *) carried;
  Block body;
  Node *again;
  bool is_lane;        /* its iterations are lanes, to be run in vectors */
  bool is_independent; /* accesses overlap only at one address, where the counters in it agree */
  bool is_fallback;    /* it runs only when a run-time test fails */
  bool is_rare;        /* it seldom runs, or only when it is long, so nothing is prepared for it in advance */
  Node *is_short;      /* null, or when it should take steps of one register only */
  const void *source;  /* the host's loop, as long as this one has the same iterations */
} Loop;

/* The arguments of a dot, as the header's microkernel takes them. */
enum {
  DOT_ROWS,
  DOT_COLUMNS,
  DOT_DEPTH,
  DOT_SUMS,
  DOT_SUMS_STRIDE,
  DOT_LEFT,
  DOT_LEFT_STRIDE,
  DOT_RIGHT,
  DOT_RIGHT_STRIDE,
  DOT_STARTS_AT_ZERO
};

typedef enum {
  LOAD,   /* result = *address. Where it is off, a vector is zero and a scalar unspecified. */
  STORE,  /* *address = value */
  GATHER, /* result = under the mask, the elements of `address` at the indices `value`, or with none at those addresses
           */
  CALL,   /* result = a function of the arguments alone */
  DOT,    /* a call of the microkernel */
  LOOP,   /* loop */
  BIND,   /* result = value; copying a block dissolves it */
  PREFETCH, /* of address; `value` is the bytes that each lane stands for, zero for its own stride, or null for none */
  FENCE,    /* orders streaming stores */
  BARRIER   /* hides from the compiler what the scratch at `address` holds or, with none, that a loop only copies */
} StatementKind;

struct Statement {
  StatementKind kind;
  Site *site; /* null for what the core made up */
  Node *guard, *result, *address, *value;
  Node *mask; /* of a vector access, or null */
  Nodes arguments;
  Loop *loop;
  bool is_streaming;    /* an aligned vector store that bypasses the cache; a prefetch that stops short of the first */
  bool is_for_each_row; /* a prefetch that rows side by side each keep */
  bool is_unreported;   /* an access that the core added, which leaves no remark on its site */
  const char *shape;    /* what an access was before it was made linear, for its remark; or null */
  int order;            /* an access's place in its lane loop before scheduling moved it */
};

typedef LIST(Site *) Sites;

/* A single-entry, single-exit piece of a function. */
typedef struct {
  Block body;
  Nodes outputs; /* values that the rest of the function uses */
  Sites sites;
} Region;

/* Each appends a statement to the block. */
Statement *emit(Block *block, StatementKind kind, Site *site, Node *guard);
Statement *emit_copy(Block *block, const Statement *original);
Statement *emit_load(Block *block, Site *site, Node *guard, Type type, Node *address);
Statement *emit_store(Block *block, Site *site, Node *guard, Node *address, Node *value);
Statement *emit_loop(Block *block, Site *site, Node *guard, Loop *loop);
void emit_bind(Block *block, Node *result, Node *value);
void emit_all(Block *block, Block statements, Node *guard);

Loop *new_loop(Node *begin, Node *end);

/* The same loop, with the same variables, around another body. The caller may change it and its carried values. */
Loop *with_body(const Loop *loop, Block body);

/* The caller sets `next`. */
Carried *add_carried(Loop *loop, Node *initial);

static inline bool is_access(const Statement *statement) { return statement->kind == LOAD || statement->kind == STORE; }
static inline bool is_counted(const Loop *loop) { return loop->end && is_true(loop->again); }
static inline Type access_type(const Statement *access) {
  return access->kind == LOAD ? access->result->type : access->value->type;
}

/* The number of iterations if it is a constant, else -1. */
int64_t constant_trips(const Loop *loop);

/* The nodes that a statement reads, apart from those in a loop's body. */
Nodes operands_of(const Statement *statement);

/* Every statement in the block and in its loops, in program order. */
Block all_statements(Block block);

/* Every load and store among them. */
Block all_accesses(Block block);

/* Every distinct node that the statement and those inside it read, operands before users. */
Nodes all_nodes(const Statement *statement);

/* Appends the nodes under `root` that are not yet in `seen`, operands before users. */
void collect_nodes(Nodes *list, Map *seen, Node *root);

bool has_loop(Block block);
bool has_lane_loop(Block block);

#endif
