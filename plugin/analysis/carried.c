#include "analysis/carried.h"

#include "ir/attempt.h"
#include "ir/logic.h"
#include "ir/range.h"
#include "ir/rewrite.h"

static const char *const serial_reason =
    "each lane needs a value from the lane before it; use tl_reduce_* or tl_scan_*, or make another axis the lanes";
static const char *const ordered_reason =
    "a float sum or product must keep its order; write it with tl_reduce_add, tl_reduce_mul or tl_scan_add";

Node *identity_of(Op op, Type type) {
  if (type.kind == KIND_FLOAT) {
    int fraction_bits = type.bits == 64 ? 52 : type.bits == 32 ? 23 : 10;
    uint64_t sign = (uint64_t)1 << (type.bits - 1), infinity = (sign - 1) >> fraction_bits << fraction_bits;
    uint64_t one = infinity >> (fraction_bits + 1) << fraction_bits;
    return constant(type, (int64_t)(op == OP_ADD        ? sign
                                    : op == OP_MULTIPLY ? one
                                    : op == OP_MIN      ? infinity
                                                        : sign | infinity));
  }
  if (op == OP_MIN || op == OP_MAX)
    return constant(type, big_low(op == OP_MIN ? type_range(type).high : type_range(type).low));
  return constant(type, op == OP_MULTIPLY ? 1 : op == OP_AND ? -1 : 0);
}

Node *apply_fold(Op op, Node *accumulator, Node *term) {
  if (accumulator->type.kind != KIND_FLOAT || (op != OP_MIN && op != OP_MAX)) return binary(op, accumulator, term);
  return choose(op == OP_MAX ? less(accumulator, term) : less(term, accumulator), term, accumulator);
}

static bool is_associative(Op op) {
  return op == OP_ADD || op == OP_MULTIPLY || op == OP_MIN || op == OP_MAX || op == OP_AND || op == OP_OR ||
         op == OP_XOR;
}

static bool may_reorder(const Node *term) { return term->type.kind != KIND_FLOAT || term->op == OP_TERM; }

static Node *without_sign_change(Node *node) {
  bool changes_sign = node->op == OP_CONVERT && is_integer(node->type) && is_integer(node->operands[0]->type) &&
                      node->type.bits == node->operands[0]->type.bits;
  return changes_sign ? node->operands[0] : node;
}

/* If the literal says that `value` beats `incumbent`, OP_MAX or OP_MIN; else OP_CONSTANT. */
static Op contest_in(const Node *literal, const Node *incumbent, const Node *value, bool *allows_tie) {
  bool is_negated = literal->op == OP_NOT && is_integer(value->type);
  const Node *comparison = is_negated ? literal->operands[0] : literal;
  if (comparison->op != OP_LESS && comparison->op != OP_LESS_EQUAL) return OP_CONSTANT;
  *allows_tie = is_negated || comparison->op == OP_LESS_EQUAL;
  const Node *lesser = comparison->operands[is_negated], *greater = comparison->operands[!is_negated];
  return lesser == incumbent && greater == value   ? OP_MAX
         : lesser == value && greater == incumbent ? OP_MIN
                                                   : OP_CONSTANT;
}

/* node = condition ? value : kept */
static bool as_assignment(Node *node, const Node *kept, Node **condition, Node **value) {
  if (node->op != OP_SELECT || (node->operands[1] != kept && node->operands[2] != kept)) return false;
  bool keeps_if_true = node->operands[1] == kept;
  *condition = keeps_if_true ? negation(node->operands[0]) : node->operands[0];
  *value = node->operands[keeps_if_true ? 2 : 1];
  return true;
}

/* Splits an assignment's condition into the contest and a guard that does not depend on the incumbent. */
static Op split_contest(Node *condition, Node *incumbent, Node *value, Scope *own, Node **guard, bool *allows_tie) {
  Op op = OP_CONSTANT;
  *guard = truth(true);
  FOR_EACH(conjunct, conjuncts(condition)) {
    if (!depends(own, conjunct)) {
      *guard = both(*guard, conjunct);
      continue;
    }
    if (op != OP_CONSTANT) return OP_CONSTANT;
    op = contest_in(conjunct, incumbent, value, allows_tie);
    if (op == OP_CONSTANT) return op;
  }
  return op;
}

bool as_fold(const Carried *carried, Node *next, Fold *fold) {
  Node *inside = carried->inside, *condition, *value;
  Scope *own = scope_of_variable(inside);
  *fold = (Fold){.guard = truth(true), .combined = next};
  if (as_assignment(next, inside, &condition, &value)) {
    if (depends(own, value)) {
      if (depends(own, condition) || !as_fold(carried, value, fold)) return false;
      fold->guard = both(condition, fold->guard);
      return true;
    }
    bool allows_tie;
    fold->op = split_contest(condition, inside, value, own, &fold->guard, &allows_tie);
    fold->term = value;
    fold->may_reorder = may_reorder(value);
    return fold->op != OP_CONSTANT;
  }
  Node *operation = without_sign_change(next);
  bool subtracts = operation->op == OP_SUBTRACT && is_integer(next->type);
  if (!subtracts && !is_associative(operation->op)) return false;
  if (operation != next && (operation->op == OP_MIN || operation->op == OP_MAX)) return false;
  int side = without_sign_change(operation->operands[0]) != inside;
  Node *term = operation->operands[!side];
  if (without_sign_change(operation->operands[side]) != inside || depends(own, term) || (subtracts && side))
    return false;
  fold->op = subtracts ? OP_ADD : operation->op;
  fold->term = convert(inside->type, subtracts ? unary(OP_NEGATE, term) : term);
  fold->may_reorder = may_reorder(term);
  return true;
}

/* The search for a reduction: a chain of one operation that leads from the carried value to its next. */
typedef struct {
  Scope *own;   /* what depends on the carried value */
  Map sources;  /* an inner loop's variable -> Carried */
  Map verified; /* nodes known to be links */
  Op op;
  bool is_ordered;
} Chain;

static bool is_link(Chain *chain, Node *node);

static bool uses_operation(Chain *chain, Op op, const Node *term) {
  if (chain->op == OP_CONSTANT) chain->op = op;
  chain->is_ordered |= !may_reorder(term);
  return chain->op == op && !depends(chain->own, term);
}

static bool is_select_link(Chain *chain, Node *node) {
  Node **operands = node->operands, *condition, *value, *guard;
  if (!depends(chain->own, operands[0])) return is_link(chain, operands[1]) && is_link(chain, operands[2]);
  Node *incumbent = operands[depends(chain->own, operands[1]) ? 1 : 2];
  bool allows_tie;
  as_assignment(node, incumbent, &condition, &value);
  Op op = split_contest(condition, incumbent, value, chain->own, &guard, &allows_tie);
  return op != OP_CONSTANT && uses_operation(chain, op, value) && is_link(chain, incumbent);
}

static bool follows_chain(Chain *chain, Node *node) {
  if (node->op == OP_VARIABLE) {
    const Carried *inner = map_get(&chain->sources, node);
    return inner && is_link(chain, inner->initial) && is_link(chain, inner->next);
  }
  if (node->op == OP_SELECT) return is_select_link(chain, node);
  if (without_sign_change(node) != node)
    return is_link(chain, node->operands[0]) && chain->op != OP_MIN && chain->op != OP_MAX;
  if (node->op == OP_SUBTRACT)
    return uses_operation(chain, OP_ADD, node->operands[1]) && is_link(chain, node->operands[0]);
  if (!is_associative(node->op)) return false;
  int side = !depends(chain->own, node->operands[0]);
  return uses_operation(chain, node->op, node->operands[!side]) && is_link(chain, node->operands[side]);
}

static bool is_link(Chain *chain, Node *node) {
  if (map_get(&chain->verified, node)) return true;
  map_put(&chain->verified, node, node);
  return depends(chain->own, node) && follows_chain(chain, node);
}

/* Whether a statement looks at what depends on the scope, other than to hand it through an inner loop. */
static bool is_observed(const Loop *loop, Scope *scope) {
  if (depends(scope, loop->again)) return true;
  FOR_EACH(statement, all_statements(loop->body)) {
    if (statement->loop ? depends(scope, statement->guard) || is_divergent(scope, statement->loop)
                        : statement_depends(scope, statement))
      return true;
  }
  return false;
}

static bool feeds_another(const Loop *loop, const Carried *carried, Scope *own) {
  FOR_EACH(other, loop->carried)
    if (other != carried && depends(own, other->next)) return true;
  return false;
}

static bool is_reduction(const Loop *loop, Role *role, Scope *own, bool *is_ordered) {
  Chain chain = {.own = own, .op = OP_CONSTANT};
  FOR_EACH(statement, all_statements(loop->body))
    if (statement->loop)
      FOR_EACH(inner, statement->loop->carried) {
        map_put(&chain.sources, inner->inside, inner);
        map_put(&chain.sources, inner->result, inner);
      }
  map_put(&chain.verified, role->carried->inside, role);
  if (!is_link(&chain, role->carried->next)) return false;
  role->fold.op = chain.op == OP_CONSTANT ? OP_ADD : chain.op;
  *is_ordered = chain.is_ordered;
  return !chain.is_ordered && !is_observed(loop, own) && !feeds_another(loop, role->carried, own);
}

/* Whether the role is assigned under the key's contest alone, with a value that no selection affects. */
static bool follows_key(Role *role, Role *key, Scope *own) {
  Node *guard;
  if (!as_assignment(role->carried->next, role->carried->inside, &role->condition, &role->value)) return false;
  bool allows_tie = false;
  Op op = split_contest(role->condition, key->carried->inside, key->value, own, &guard, &allows_tie);
  if (op != key->fold.op || !implies(guard, key->fold.guard) || !implies(key->fold.guard, guard)) return false;
  if (key->condition && key->keeps_last != allows_tie) return false;
  key->condition = role->condition;
  key->keeps_last = allows_tie;
  role->value = value_given(role->value, role->condition);
  return !depends(own, role->value);
}

static Scope *own_scope(const Loop *loop, const Carried *carried) {
  Scope *own = scope_of_variable(carried->inside);
  spread_through(own, loop->body);
  return own;
}

/* Whether the value takes in the inner loop's result on every path. */
static bool always_includes(const Loop *loop, const Node *value, const Node *result) {
  spend(1);
  if (value == result || value->newest < result->id) return value == result;
  if (value->op == OP_SELECT)
    return always_includes(loop, value->operands[1], result) && always_includes(loop, value->operands[2], result);
  for (int at = 0; at < value->count; at++)
    if (always_includes(loop, value->operands[at], result)) return true;
  FOR_EACH(statement, loop->body)
    if (statement->loop)
      FOR_EACH(inner, statement->loop->carried)
        if (inner->result == value)
          return always_includes(loop, inner->initial, result) &&
                 always_includes(statement->loop, inner->next, inner->inside);
  return false;
}

bool is_plain_reduction(const Loop *loop, Carried *carried) {
  bool is_ordered;
  Scope *own = own_scope(loop, carried);
  if (!is_reduction(loop, &(Role){.carried = carried}, own, &is_ordered)) return false;
  FOR_EACH(statement, loop->body)
    if (statement->loop)
      FOR_EACH(inner, statement->loop->carried)
        if (depends(own, inner->result) && !always_includes(loop, carried->next, inner->result)) return false;
  return true;
}

/* Tries the role as the key of a selection, with every role that depends on it as a payload. */
static bool leads_selection(const Loop *loop, Roles roles, Role *key, Scope *own) {
  if ((key->fold.op != OP_MIN && key->fold.op != OP_MAX) || is_observed(loop, own)) return false;
  key->value = key->fold.term;
  Node *assigned, *guard;
  if (as_assignment(key->carried->next, key->carried->inside, &key->condition, &assigned) &&
      split_contest(key->condition, key->carried->inside, assigned, own, &guard, &key->keeps_last) == OP_CONSTANT)
    key->condition = NULL;
  Roles payloads = {0};
  FOR_EACH(role, roles) {
    if (role == key || !depends(own, role->carried->next)) continue;
    Scope *payload = own_scope(loop, role->carried);
    if (!follows_key(role, key, own) || depends(payload, role->value) || is_observed(loop, payload) ||
        feeds_another(loop, role->carried, payload))
      return false;
    PUSH(payloads, role);
  }
  if (!key->condition) return false;
  PUSH(payloads, key);
  FOR_EACH(role, payloads) {
    role->kind = SELECTION;
    role->leader = key;
  }
  return key->is_key = true;
}

static bool is_last_assignment(const Loop *loop, Role *role, Scope *own) {
  return as_assignment(role->carried->next, role->carried->inside, &role->condition, &role->value) &&
         !depends(own, role->condition) && !depends(own, role->value) && !is_observed(loop, own) &&
         !feeds_another(loop, role->carried, own);
}

static const char *classify(const Loop *loop, Roles roles, Role *role) {
  Carried *carried = role->carried;
  Scope *own = own_scope(loop, carried);
  bool is_ordered = false;
  if (!depends(own, carried->next)) {
    role->kind = RECURRENCE;
    return carried->inside->type.kind == KIND_BOOL ? serial_reason : NULL;
  }
  if (is_reduction(loop, role, own, &is_ordered)) return NULL;
  if (as_fold(carried, carried->next, &role->fold) && !depends(own, role->fold.term) &&
      !depends(own, role->fold.guard)) {
    if (leads_selection(loop, roles, role, own)) return NULL;
    role->kind = SCAN;
    if (role->fold.may_reorder && carried->inside->type.kind != KIND_BOOL) return NULL;
  } else if (is_last_assignment(loop, role, own)) {
    role->kind = SELECTION;
    role->leader = role;
    role->keeps_last = true;
    return NULL;
  }
  return is_ordered ? ordered_reason : serial_reason;
}

/* Scans and recurrences may feed one another, but not in a circle. */
static bool has_cycle(const Loop *loop, Roles roles) {
  Scope *pending = NEW(Scope);
  for (Roles left = roles, stuck; left.count; left = stuck) {
    stuck = (Roles){0};
    FOR_EACH(role, left) {
      *pending = (Scope){0};
      FOR_EACH(other, left)
        if (other != role && other->kind != SELECTION) scope_add(pending, other->carried->inside);
      spread_through(pending, loop->body);
      if (depends(pending, role->carried->next)) PUSH(stuck, role);
    }
    if (stuck.count == left.count) return true;
  }
  return false;
}

Roles find_roles(const Loop *loop) {
  Roles roles = {0};
  FOR_EACH(carried, loop->carried) {
    PUSH(roles, NEW(Role));
    roles.items[roles.count - 1]->carried = carried;
  }
  /* A payload has no role of its own until its key is found, so a refusal counts only at the end. */
  const char **reasons = NEW_ARRAY(const char *, roles.count + 1);
  for (int at = 0; at < roles.count; at++)
    if (!roles.items[at]->leader) reasons[at] = classify(loop, roles, roles.items[at]);
  for (int at = 0; at < roles.count; at++)
    if (reasons[at] && !roles.items[at]->leader) decline(reasons[at]);
  if (has_cycle(loop, roles)) decline(serial_reason);
  return roles;
}
