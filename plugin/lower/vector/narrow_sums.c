#include "lower/vector/narrow_sums.h"

#include "ir/target.h"
#include "lower/axis/idioms.h"

#define UNSIGNED_BYTE scalar_type(KIND_UNSIGNED, 8)
#define SIGNED_BYTE scalar_type(KIND_SIGNED, 8)
#define SHORT scalar_type(KIND_SIGNED, 16)

static bool take(NarrowSum *sum, Op op, Node *left, Type left_type, Node *right, Type right_type) {
  if (!fits(left, left_type) || !fits(right, right_type) || !target.has_operation(op, left_type)) return false;
  *sum = (NarrowSum){op, sum->guard, {convert(left_type, left), convert(right_type, right)}};
  return true;
}

static bool is_whole(Node *node, Op op) { return node->op == op && (never_wraps(node) || node->type.bits == 32); }

static bool take_bytes(NarrowSum *sum, Node *term) {
  Node *inner = term->op == OP_ABS ? without_widening(term->operands[0]) : term, **operands = inner->operands;
  if (inner != term && is_whole(inner, OP_SUBTRACT) &&
      take(sum, OP_DISTANCES, operands[0], UNSIGNED_BYTE, operands[1], UNSIGNED_BYTE))
    return true;
  for (int side = 0; side < 2 && is_whole(term, OP_MULTIPLY); side++)
    if (take(sum, OP_DOT_QUADS, operands[side], UNSIGNED_BYTE, operands[!side], SIGNED_BYTE)) return true;
  return (is_whole(term, OP_MULTIPLY) && take(sum, OP_DOT_QUADS, operands[0], SIGNED_BYTE, operands[1], SIGNED_BYTE)) ||
         take(sum, OP_DISTANCES, term, UNSIGNED_BYTE, index_constant(0), UNSIGNED_BYTE);
}

static bool take_shorts(NarrowSum *sum, Node *term) {
  return (is_whole(term, OP_MULTIPLY) && take(sum, OP_DOT_PAIRS, term->operands[0], SHORT, term->operands[1], SHORT)) ||
         take(sum, OP_DOT_PAIRS, term, SHORT, index_constant(1), SHORT);
}

static NarrowSum *as_narrow_sum(const Plan *plan, const Role *role, int narrowest_bits) {
  Type type = role->carried->inside->type;
  Fold fold;
  if (role->kind != REDUCTION || !is_integer(type) || type.bits != 32 || narrowest_bits > 16) return NULL;
  if (!as_fold(role->carried, role->carried->next, &fold) || fold.op != OP_ADD || !depends(plan->varying, fold.term))
    return NULL;
  Node *term = without_widening(convert(with_kind(type, KIND_SIGNED), fold.term));
  NarrowSum *sum = NEW(NarrowSum);
  sum->guard = fold.guard;
  return (narrowest_bits == 8 && take_bytes(sum, term)) || take_shorts(sum, term) ? sum : NULL;
}

/* Of two signed bytes, the second costs a correction. Sums that have it in common share that. */
static void put_shared_operand_last(NarrowSum *sum, const NarrowSum *other) {
  Node *first = sum->operands[0];
  if (!other || other == sum || !same_type(first->type, sum->operands[1]->type) ||
      sum->operands[1] == other->operands[1])
    return;
  if (first != other->operands[0] && first != other->operands[1]) return;
  sum->operands[0] = sum->operands[1];
  sum->operands[1] = first;
}

void find_narrow_sums(Plan *plan) {
  int bits = 64;
  NarrowSum *previous = NULL;
  FOR_EACH(access, plan->loop->body)
    if (is_access(access) && depends(plan->varying, access->address) && access_type(access).bits < bits)
      bits = access_type(access).bits;
  FOR_EACH(role, plan->roles) {
    NarrowSum *sum = as_narrow_sum(plan, role, bits);
    if (!sum) continue;
    map_put(&plan->narrow_sums, role, sum);
    if (previous) put_shared_operand_last(previous, sum);
    put_shared_operand_last(sum, previous);
    previous = sum;
  }
}

int terms_per_lane(const Plan *plan, const Role *role) {
  const NarrowSum *sum = map_get(&plan->narrow_sums, role);
  return sum ? 32 / sum->operands[0]->type.bits : 1;
}

static Node *add_part(Op op, Node *left, Node *right, Node *sums) {
  if (op == OP_DISTANCES) return add(sums, make(op, sums->type, 2, (Node *[]){left, right}));
  if (op == OP_DOT_QUADS && left->type.kind == KIND_SIGNED) { /* a * b = (a + 128) * b - 128 * b */
    Node *bias = constant(with_kind(left->type, KIND_UNSIGNED), 128);
    sums = subtract(sums, ternary(op, bias, right, constant(sums->type, 0)));
    left = binary(OP_XOR, convert(bias->type, left), bias);
  }
  return ternary(op, left, right, sums);
}

Lanes add_narrow_terms(Step *step, const NarrowSum *sum, Lanes sums) {
  Type type = sum->operands[0]->type, signed_type = with_kind(part_type(sums), KIND_SIGNED);
  Lanes right = vector_of(step, sum->operands[1]), result = {0};
  Lanes idle = sum->op == OP_DISTANCES ? right : broadcast(constant(type, 0), step->lanes);
  Lanes left = select_lanes(live_mask(step, sum->guard, type.bits), vector_of(step, sum->operands[0]), idle);
  for (int at = 0; at < sums.count; at++)
    PUSH(result, convert(part_type(sums),
                         add_part(sum->op, left.items[at], right.items[at], convert(signed_type, sums.items[at]))));
  return result;
}
