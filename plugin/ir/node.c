#include "ir/node.h"

#include <string.h>

static Node **buckets;
static size_t bucket_count, interned_count;
static int last_id;

void nodes_reset(void) {
  buckets = NULL;
  bucket_count = interned_count = 0;
  last_id = 0;
}

static size_t hash(const Node *node) {
  const uint64_t multiplier = 0x9E3779B97F4A7C15U;
  uint64_t sum = node->op << 24 | node->type.kind << 16 | node->type.bits << 8 | node->type.lanes;
  sum = (sum * multiplier + (uint64_t)node->value + (uintptr_t)node->handle) * multiplier;
  for (int at = 0; at < node->count; at++) sum = (sum + (uint64_t)node->operands[at]->id) * multiplier;
  return sum ^ sum >> 32;
}

static bool are_alike(const Node *a, const Node *b) {
  return a->op == b->op && same_type(a->type, b->type) && a->is_exact == b->is_exact && a->value == b->value &&
         a->handle == b->handle && a->count == b->count &&
         (a->count == 0 || memcmp(a->operands, b->operands, sizeof(Node *) * a->count) == 0);
}

static void link_into_bucket(Node *node) {
  Node **bucket = &buckets[hash(node) & (bucket_count - 1)];
  node->next_interned = *bucket;
  *bucket = node;
}

static void grow_buckets(void) {
  Node **old = buckets;
  size_t old_count = bucket_count, count = old_count ? 4 * old_count : 1024;
  buckets = NEW_ARRAY(Node *, count);
  bucket_count = count;
  for (size_t at = 0; at < old_count; at++)
    for (Node *node = old[at], *next; node; node = next) {
      next = node->next_interned;
      link_into_bucket(node);
    }
}

static Node *fresh(Op op, Type type) {
  Node *node = NEW(Node);
  node->op = op;
  node->type = type;
  node->id = ++last_id;
  return node;
}

Node *intern(const Node *description) {
  if (interned_count >= bucket_count) grow_buckets();
  for (Node *node = buckets[hash(description) & (bucket_count - 1)]; node; node = node->next_interned)
    if (are_alike(node, description)) return node;
  Node *node = fresh(description->op, description->type);
  node->is_exact = description->is_exact;
  node->value = description->value;
  node->handle = description->handle;
  node->object = description->object;
  node->count = description->count;
  node->operands = NEW_ARRAY(Node *, node->count);
  for (int at = 0; at < node->count; at++) {
    node->operands[at] = description->operands[at];
    if (node->operands[at]->newest > node->newest) node->newest = node->operands[at]->newest;
  }
  link_into_bucket(node);
  interned_count++;
  return node;
}

Node *constant(Type type, int64_t value) {
  if (is_vector(type)) return make(OP_SPLAT, type, 1, (Node *[]){constant(element_type(type), value)});
  int spare = 64 - type.bits;
  uint64_t raised = (uint64_t)value << spare;
  value = type.kind == KIND_SIGNED ? (int64_t)raised >> spare : (int64_t)(raised >> spare);
  return intern(&(Node){.op = OP_CONSTANT, .type = type, .value = value});
}

Node *input(Type type, void *handle, Object *object) {
  return intern(&(Node){.op = OP_INPUT, .type = type, .handle = handle, .object = object});
}

Node *marked_input(const Node *input, int mark) {
  Node description = *input;
  description.value |= mark;
  return intern(&description);
}

Node *variable(Type type) {
  Node *node = fresh(OP_VARIABLE, type);
  node->newest = node->id;
  return node;
}

Node *scratch(int64_t bytes) {
  Node *node = fresh(OP_SCRATCH, ADDRESS_TYPE);
  node->value = bytes;
  return node;
}

Node *make(Op op, Type type, int count, Node **operands) {
  return rebuild(&(Node){.op = op, .type = type, .count = count}, operands);
}

Node *unary(Op op, Node *operand) { return make(op, op == OP_ANY ? BOOL_TYPE : operand->type, 1, &operand); }

Node *binary(Op op, Node *left, Node *right) {
  bool compares = op == OP_LESS || op == OP_LESS_EQUAL || op == OP_EQUAL;
  return make(op, compares ? truth_type(left->type) : left->type, 2, (Node *[]){left, right});
}

Node *ternary(Op op, Node *first, Node *second, Node *third) {
  return make(op, third->type, 3, (Node *[]){first, second, third});
}

Node *exact_binary(Op op, Node *left, Node *right) {
  return rebuild(&(Node){.op = op, .type = left->type, .is_exact = true, .count = 2}, (Node *[]){left, right});
}

Node *convert(Type type, Node *operand) { return make(OP_CONVERT, type, 1, &operand); }

Node *exact_convert(Type type, Node *operand) {
  return rebuild(&(Node){.op = OP_CONVERT, .type = type, .is_exact = true, .count = 1}, &operand);
}

Node *bitcast(Type type, Node *operand) { return make(OP_BITCAST, type, 1, &operand); }

Node *splat(Node *scalar, int lanes) { return make(OP_SPLAT, with_lanes(scalar->type, lanes), 1, &scalar); }

Node *extract(Node *vector, int first, int lanes) {
  Node model = {.op = OP_EXTRACT, .type = with_lanes(vector->type, lanes), .value = first, .count = 1};
  return rebuild(&model, &vector);
}
