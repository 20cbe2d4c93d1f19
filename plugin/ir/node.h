/* Values. A node is a pure expression with no place in the program: it is computed wherever it is needed.
   Nodes are immutable and interned, so equal expressions are the same pointer. Constructors simplify. */
#ifndef TROWEL_IR_NODE_H
#define TROWEL_IR_NODE_H

#include "ir/arena.h"
#include "ir/type.h"

typedef enum {
#define OPERATION(enumerator, name) enumerator,
#include "ir/operations.def"
#undef OPERATION
} Op;

/* A declared variable whose address is an input. */
typedef struct {
  int64_t bytes;        /* zero if unknown */
  bool is_local;        /* automatic, and named nowhere outside the region */
  bool may_persist;     /* the region is in a loop, so the variable may outlive one run of it */
  bool is_read_only;    /* no store can change it */
  bool is_tile;         /* local, and the region never takes its address but to access it; set by the core */
  bool is_unchecked;    /* a tile of which Loop.is_independent says nothing; set by the core */
  bool is_overrun;      /* a tile that vectors may read and rewrite past its end; set by the core */
  const void *lives_in; /* the source of a loop whose iterations each end its life, or null */
} Object;

/* The bits of an input's `value`. */
enum {
  INPUT_IS_ASSUMED = 1, /* in this version of the region, an integer is moderate; a pointer's memory is not stored to */
  INPUT_IS_LOADED = 2   /* `handle` is not the host's, but the variable that the region's prologue loads */
};

typedef struct Node Node;
struct Node {
  Op op;
  Type type;
  bool is_exact; /* integer arithmetic or a conversion that does not wrap wherever the program uses its value */
  int id;        /* rises with each new node, so operands come before their users */
  int newest;    /* the highest id among the variables under it, or zero */
  int count;
  int64_t value;
  void *handle;
  Object *object;
  Node **operands;

  /* Caches, owned by logic.c, range.c and form.c. */
  Node *negation;
  const struct Range *range;
  const struct Form *form, *modular_form;

  Node *next_interned;
};

typedef LIST(Node *) Nodes;

/* Forgets every node; the caller releases the arena. */
void nodes_reset(void);

/* Interns a node as described, without simplifying it. */
Node *intern(const Node *description);

/* The node like `model` with other operands, simplified. */
Node *rebuild(const Node *model, Node **operands);

Node *constant(Type type, int64_t value); /* a splat if the type is a vector */
Node *input(Type type, void *handle, Object *object);
Node *marked_input(const Node *input, int mark);
Node *variable(Type type);
Node *scratch(int64_t bytes);

Node *make(Op op, Type type, int count, Node **operands);
Node *unary(Op op, Node *operand);
Node *binary(Op op, Node *left, Node *right);
Node *ternary(Op op, Node *first, Node *second, Node *third); /* has the type of the third */
Node *exact_binary(Op op, Node *left, Node *right);
Node *convert(Type type, Node *operand);
Node *exact_convert(Type type, Node *operand);
Node *bitcast(Type type, Node *operand);
Node *splat(Node *scalar, int lanes);
Node *extract(Node *vector, int first, int lanes);

static inline Node *index_constant(int64_t value) { return constant(INDEX_TYPE, value); }
static inline Node *truth(bool value) { return constant(BOOL_TYPE, value); }
static inline Node *to_index(Node *node) { return convert(INDEX_TYPE, node); }
static inline Node *add(Node *left, Node *right) { return binary(OP_ADD, left, right); }
static inline Node *subtract(Node *left, Node *right) { return binary(OP_SUBTRACT, left, right); }
static inline Node *multiply(Node *left, Node *right) { return binary(OP_MULTIPLY, left, right); }
static inline Node *minimum(Node *left, Node *right) { return binary(OP_MIN, left, right); }
static inline Node *maximum(Node *left, Node *right) { return binary(OP_MAX, left, right); }
static inline Node *plus(Node *node, int64_t amount) { return add(node, constant(node->type, amount)); }
static inline Node *times(Node *node, int64_t factor) { return multiply(node, constant(node->type, factor)); }
static inline Node *displace(Node *pointer, Node *bytes) { return binary(OP_OFFSET, pointer, bytes); }
static inline Node *less(Node *left, Node *right) { return binary(OP_LESS, left, right); }
static inline Node *equal(Node *left, Node *right) { return binary(OP_EQUAL, left, right); }
static inline Node *negation(Node *condition) { return unary(OP_NOT, condition); }
static inline Node *at_most(Node *left, Node *right) { return negation(less(right, left)); }
static inline Node *both(Node *left, Node *right) { return binary(OP_AND, left, right); }
static inline Node *either(Node *left, Node *right) { return binary(OP_OR, left, right); }
static inline Node *choose(Node *condition, Node *yes, Node *no) { return ternary(OP_SELECT, condition, yes, no); }

static inline bool is_commutative(Op op) {
  return op == OP_ADD || op == OP_MULTIPLY || (op >= OP_MIN && op <= OP_XOR) || op == OP_EQUAL;
}

static inline bool is_constant(const Node *node) { return node->op == OP_CONSTANT; }
static inline bool is_value(const Node *node, int64_t value) { return is_constant(node) && node->value == value; }
static inline bool is_true(const Node *node) { return is_value(node, 1); }
static inline bool is_false(const Node *node) { return is_value(node, 0); }

/* A pointer is always a base, or one OP_OFFSET from it. */
static inline Node *base_of(Node *pointer) { return pointer->op == OP_OFFSET ? pointer->operands[0] : pointer; }
static inline Node *offset_of(Node *pointer) {
  return pointer->op == OP_OFFSET ? pointer->operands[1] : index_constant(0);
}

#endif
