/* C widens bytes and shorts to int before any arithmetic. Ranges often show that narrower lanes give the same. */
#include "analysis/pointer.h"
#include "lower/axis/idioms.h"
#include "lower/lowering.h"

typedef struct {
  Rewriter rewriter;
  const Loop *loop;
  Scope *varying;
  int least_bits; /* of any access: narrower lanes than that would only add conversions */
  Map truncated[2][3];
} Narrower;

static bool keeps_low_bits(const Node *node, int bits) {
  switch (node->op) {
  case OP_ADD:
  case OP_SUBTRACT:
  case OP_AND:
  case OP_OR:
  case OP_XOR:
  case OP_NOT:
  case OP_NEGATE:
  case OP_SELECT: return true;
  case OP_MULTIPLY: return bits > 8; /* no target multiplies or shifts bytes well */
  case OP_SHIFT_LEFT: return bits > 8 && is_between(node->operands[1], 0, bits - 1);
  default: return false;
  }
}

/* The node converted to a type that is no wider, computed in that type where it can be. */
static Node *truncated(Narrower *narrower, Node *node, Type type) {
  if (!depends(narrower->varying, node)) return convert(type, node);
  if (type.bits < narrower->least_bits && node->type.bits >= narrower->least_bits)
    return convert(type, truncated(narrower, node, with_bits(type, narrower->least_bits)));
  if (node->op == OP_CONVERT && is_integer(node->operands[0]->type) && node->operands[0]->type.bits > type.bits)
    return truncated(narrower, node->operands[0], type);
  if (node->type.bits == type.bits) return convert(type, rewrite(&narrower->rewriter, node));
  if (type.bits == 8 && node->type.bits > 16 && node->op == OP_SHIFT_RIGHT && is_between(node->operands[1], 0, 8) &&
      !fits(node->operands[0], with_bits(node->type, 16))) {
    Type half = scalar_type(KIND_UNSIGNED, 16); /* A byte of the result needs no higher bits. */
    return convert(type, binary(OP_SHIFT_RIGHT, truncated(narrower, node->operands[0], half),
                                truncated(narrower, node->operands[1], half)));
  }
  if (type.bits == 8 && node->type.bits > 16 && !keeps_low_bits(node, 8) && keeps_low_bits(node, 16))
    return convert(type, truncated(narrower, node, with_bits(type, 16)));
  if (!keeps_low_bits(node, type.bits)) return convert(type, rewrite(&narrower->rewriter, node));
  Map *known = &narrower->truncated[type.kind == KIND_SIGNED][__builtin_ctz(type.bits / 8)];
  if (map_get(known, node)) return map_get(known, node);
  Node *operands[3];
  for (int at = 0; at < node->count; at++) {
    Node *operand = node->operands[at];
    operands[at] =
        operand->type.kind == KIND_BOOL ? rewrite(&narrower->rewriter, operand) : truncated(narrower, operand, type);
  }
  map_put(known, node, make(node->op, type, node->count, operands));
  return map_get(known, node);
}

/* The narrowest type, from `bits` up, that holds all the nodes; or their own. */
static Type type_holding(Node **nodes, int count, int bits) {
  for (; bits < nodes[0]->type.bits; bits *= 2)
    for (Kind kind = KIND_SIGNED; kind <= KIND_UNSIGNED; kind++) {
      bool holds = true;
      for (int at = 0; at < count; at++) holds &= fits(nodes[at], scalar_type(kind, bits));
      if (holds) return scalar_type(kind, bits);
    }
  return nodes[0]->type;
}

/* An operation that needs its operands whole. */
static Node *narrow_whole(Narrower *narrower, Node *node) {
  bool compares = node->type.kind == KIND_BOOL,
       is_slow_on_bytes = !compares && node->op != OP_MIN && node->op != OP_MAX && node->op != OP_ABS;
  Node *involved[3] = {node->operands[0], node->operands[node->count - 1], node};
  Type type = type_holding(involved, compares ? 2 : 3,
                           is_slow_on_bytes && narrower->least_bits < 16 ? 16 : narrower->least_bits);
  if (type.bits == node->operands[0]->type.bits) return NULL;
  if (node->op == OP_SHIFT_RIGHT && !is_between(node->operands[1], 0, type.bits - 1)) return NULL;
  Node *left = truncated(narrower, node->operands[0], type);
  Node *narrow =
      node->count == 1 ? unary(node->op, left) : binary(node->op, left, truncated(narrower, node->operands[1], type));
  return compares ? narrow : convert(node->type, narrow);
}

/* x < 0 ? -x : x, however the negation is spelled. */
static Node *as_magnitude(Node *node) {
  if (node->op != OP_SELECT || !is_integer(node->type) || node->operands[0]->op != OP_LESS) return NULL;
  Node *value = node->operands[0]->operands[0], *bound = node->operands[0]->operands[1];
  if (value->type.kind != KIND_SIGNED || value->type.bits > node->type.bits ||
      !(is_value(bound, 0) || is_value(bound, 1)))
    return NULL;
  Node *same = convert(node->type, value);
  const Form *kept = modular_form(subtract(node->operands[2], same)),
             *negated = modular_form(add(node->operands[1], same));
  return kept->terms.count || kept->constant || negated->terms.count || negated->constant
             ? NULL
             : convert(node->type, unary(OP_ABS, convert(with_kind(node->type, KIND_SIGNED), value)));
}

static Node *with_magnitudes(Rewriter *rewriter, Node *node) {
  node = rewrite_operands(rewriter, node);
  return as_magnitude(node) ?: node;
}

/* GCC narrows some operations by itself. Each of their results would have to be widened again. */
static Node *promoted(Node *node, int least_bits) {
  Type type = node->count ? node->operands[0]->type : BOOL_TYPE, wide = scalar_type(KIND_SIGNED, least_bits);
  if (!is_integer(type) || type.bits >= least_bits) return node;
  Node *left = node->operands[0], *right = node->operands[node->count - 1];
  if (node->op == OP_NOT) return convert(type, binary(OP_XOR, convert(wide, left), convert(wide, constant(type, -1))));
  if (node->op == OP_LESS && is_value(right, 0) && left->op == OP_CONVERT &&
      same_type(left->operands[0]->type, with_kind(type, KIND_UNSIGNED)))
    return negation(less(convert(wide, left->operands[0]), constant(wide, 1 << (type.bits - 1))));
  if (node->op == OP_LESS || node->op == OP_EQUAL) return binary(node->op, convert(wide, left), convert(wide, right));
  bool keeps_value = (node->op >= OP_MIN && node->op <= OP_XOR) || node->op == OP_SHIFT_RIGHT;
  return keeps_value ? convert(type, binary(node->op, convert(wide, left), convert(wide, right))) : node;
}

static Node *with_idioms(Rewriter *rewriter, Node *node) {
  Narrower *narrower = (Narrower *)rewriter;
  if (!depends(narrower->varying, node)) return node;
  node = rewrite_operands(rewriter, node);
  return (narrower->least_bits < 32 ? as_narrow_idiom(node, narrower->least_bits) : NULL)
             ?: promoted(node, narrower->least_bits);
}

static Node *narrow_node(Rewriter *rewriter, Node *node) {
  Narrower *narrower = (Narrower *)rewriter;
  Linear line;
  if (!node->count || !depends(narrower->varying, node) || node->type.kind == KIND_POINTER) return node;
  if (threshold_of(node, narrower->loop->counter, narrower->varying)) return node;
  if (is_integer(node->type) && as_linear(modular_form(node), narrower->loop->counter, narrower->varying, &line))
    return node;
  Node *last = node->operands[node->count - 1];
  if (!is_integer(last->type)) return NULL;
  switch (node->op) {
  case OP_LESS:
  case OP_EQUAL:
  case OP_MIN:
  case OP_MAX:
  case OP_ABS:
  case OP_DIVIDE:
  case OP_REMAINDER:
  case OP_SHIFT_RIGHT: return narrow_whole(narrower, node);
  case OP_CONVERT:
    if (node->type.kind == KIND_FLOAT && last->type.bits == 64 && fits(last, scalar_type(KIND_SIGNED, 32)))
      return convert(node->type, truncated(narrower, last, scalar_type(KIND_SIGNED, 32)));
    return is_integer(node->type) && node->type.bits < last->type.bits ? truncated(narrower, last, node->type) : NULL;
  default: break;
  }
  if (!is_integer(node->type) || !keeps_low_bits(node, node->type.bits)) return NULL;
  Type type = type_holding(&node, 1, narrower->least_bits < 16 && !keeps_low_bits(node, 8) ? 16 : narrower->least_bits);
  return type.bits < node->type.bits && keeps_low_bits(node, type.bits)
             ? convert(node->type, truncated(narrower, node, type))
             : NULL;
}

static void add_cost(Node *node, Narrower *narrower, Map *seen, int *cost) {
  if (!depends(narrower->varying, node) || node->type.kind == KIND_POINTER || map_get(seen, node)) return;
  map_put(seen, node, node);
  if (threshold_of(node, narrower->loop->counter, narrower->varying)) return;
  int bits = node->type.bits, from = node->count ? node->operands[0]->type.bits : bits;
  bool is_free =
      node->count == 0 || node->op == OP_TERM || ((node->op == OP_CONVERT || node->op == OP_BITCAST) && from == bits);
  bool resizes = node->op == OP_CONVERT && node->operands[0]->count;
  int widest = bits > from ? bits : from, factor = node->op == OP_DIVIDE || node->op == OP_REMAINDER ? 4
                                                   : resizes                                         ? 2
                                                                                                     : 1;
  *cost += is_free ? 0 : factor * (widest > narrower->least_bits ? widest : narrower->least_bits);
  for (int at = 0; at < node->count; at++) add_cost(node->operands[at], narrower, seen, cost);
}

/* Bits of vector work for each lane. Where some value stays wide, a step has too few lanes to fill narrow registers. */
static int cost_of(const Statement *loop, Narrower narrower, int widest) {
  Map seen = {0};
  int cost = 0;
  narrower.least_bits = loop->loop->is_short && is_true(loop->loop->is_short) ? widest : widest / 2;
  FOR_EACH(statement, all_statements(block_of((Statement *)loop)))
    FOR_EACH(operand, operands_of(statement)) add_cost(operand, &narrower, &seen, &cost);
  return cost;
}

static Statement *narrowed(const Statement *plain, Scope *varying, int least_bits) {
  Narrower narrower = {{.on_node = with_idioms}, plain->loop, varying, least_bits};
  plain = rewrite_in_place(&narrower.rewriter, plain);
  narrower.rewriter = (Rewriter){.on_node = narrow_node};
  return rewrite_in_place(&narrower.rewriter, plain);
}

void narrow_arithmetic(Lowering *lowering) {
  const Statement *plain = rewrite_in_place(&(Rewriter){.on_node = with_magnitudes}, lowering->current);

  Narrower judge = {.loop = plain->loop, .varying = varying_in(plain->loop)};
  int narrowest = 32, widest = 8;
  FOR_EACH(access, all_accesses(plain->loop->body)) {
    int bits = access_type(access).bits;
    if (depends(judge.varying, access->address) && bits < narrowest) narrowest = bits;
    if (depends(judge.varying, access->address) && bits > widest) widest = bits;
  }
  lowering->current = narrowed(plain, judge.varying, narrowest);
  for (int bits = 2 * narrowest; bits <= 32 && bits <= widest; bits *= 2) {
    Statement *wider = narrowed(plain, judge.varying, bits);
    if (cost_of(wider, judge, widest) <= cost_of(lowering->current, judge, widest)) lowering->current = wider;
  }
}
