/* Expressions and addresses. */
#include "gcc/reader.h"

namespace trowel {

namespace {

/* How many definitions before the region are looked through, so that related inputs stay related. */
enum { MAX_INPUT_DEPTH = 8 };

Node *as_number(Node *node) { return node->type.kind == KIND_POINTER ? convert(SIZE_TYPE_64, node) : node; }

/* Pointer arithmetic does not wrap, so their offsets then order them. */
bool are_at_constant_distance(Node *first, Node *second) {
  return first->type.kind == KIND_POINTER && second->type.kind == KIND_POINTER && base_of(first) == base_of(second) &&
         is_constant(offset_of(first)) && is_constant(offset_of(second));
}

Node *converted(Type type, Node *node) {
  if (same_type(type, node->type)) return node;
  if (type.kind == KIND_BOOL)
    return negation(equal(binary(OP_AND, node, constant(node->type, 1)), constant(node->type, 0)));
  if (node->type.kind == KIND_BOOL && !is_integer(type)) node = convert(scalar_type(KIND_SIGNED, 32), node);
  if (type.kind == KIND_POINTER) node = to_index(node);
  return convert(type, node);
}

Node *comparison(tree_code code, Node *left, Node *right) {
  auto not_above = [](Node *a, Node *b) {
    return a->type.kind == KIND_FLOAT ? binary(OP_LESS_EQUAL, a, b) : at_most(a, b);
  };
  switch (code) {
  case LT_EXPR: return less(left, right);
  case GT_EXPR: return less(right, left);
  case LE_EXPR: return not_above(left, right);
  case GE_EXPR: return not_above(right, left);
  case EQ_EXPR: return equal(left, right);
  case LTGT_EXPR: return either(less(left, right), less(right, left));
  case ORDERED_EXPR: return both(equal(left, left), equal(right, right));
  default: break;
  }
  static const std::map<tree_code, tree_code> opposites = {
      {NE_EXPR, EQ_EXPR},   {UNLT_EXPR, GE_EXPR},   {UNLE_EXPR, GT_EXPR},          {UNGT_EXPR, LE_EXPR},
      {UNGE_EXPR, LT_EXPR}, {UNEQ_EXPR, LTGT_EXPR}, {UNORDERED_EXPR, ORDERED_EXPR}};
  return negation(comparison(opposites.at(code), left, right));
}

Node *rotated_left(Node *value, Node *count) {
  Type type = with_kind(value->type, KIND_UNSIGNED);
  Node *bits = convert(type, value), *last = constant(type, type.bits - 1);
  count = convert(type, count);
  return convert(value->type, binary(OP_OR, binary(OP_SHIFT_LEFT, bits, binary(OP_AND, count, last)),
                                     binary(OP_SHIFT_RIGHT, bits, binary(OP_AND, unary(OP_NEGATE, count), last))));
}

Node *arithmetic(tree_code code, bool is_exact, Node *left, Node *right) {
  static const std::map<tree_code, Op> operations = {{PLUS_EXPR, OP_ADD},
                                                     {MINUS_EXPR, OP_SUBTRACT},
                                                     {MULT_EXPR, OP_MULTIPLY},
                                                     {RDIV_EXPR, OP_DIVIDE},
                                                     {TRUNC_DIV_EXPR, OP_DIVIDE},
                                                     {EXACT_DIV_EXPR, OP_DIVIDE},
                                                     {TRUNC_MOD_EXPR, OP_REMAINDER},
                                                     {MIN_EXPR, OP_MIN},
                                                     {MAX_EXPR, OP_MAX},
                                                     {BIT_AND_EXPR, OP_AND},
                                                     {BIT_IOR_EXPR, OP_OR},
                                                     {BIT_XOR_EXPR, OP_XOR},
                                                     {LSHIFT_EXPR, OP_SHIFT_LEFT},
                                                     {RSHIFT_EXPR, OP_SHIFT_RIGHT}};
  if (!operations.count(code)) return nullptr;
  Op op = operations.at(code);
  if (left->type.kind == KIND_BOOL && (op < OP_MIN || op > OP_XOR)) return nullptr;
  if (left->type.kind == KIND_FLOAT && (op == OP_MIN || op == OP_MAX))
    return choose(op == OP_MIN ? less(left, right) : less(right, left), left, right);
  return (is_exact && op <= OP_MULTIPLY ? exact_binary : binary)(op, left, converted(left->type, right));
}

} // namespace

Node *StatementReader::read_operation(tree_code code, tree result_type, const tree *trees) {
  Type type;
  Node *operands[3] = {};
  if (!read_type(result_type, &type) || TREE_CODE_LENGTH(code) > 3) return nullptr;
  for (int at = 0; at < TREE_CODE_LENGTH(code); at++)
    if (!(operands[at] = read_value(trees[at]))) return nullptr;
  Node *first = operands[0], *second = operands[1];
  if (!first) return nullptr;
  if (TREE_CODE_CLASS(code) == tcc_comparison && are_at_constant_distance(first, second))
    return converted(type, comparison(code, offset_of(first), offset_of(second)));
  if (TREE_CODE_CLASS(code) == tcc_comparison)
    return converted(type, comparison(code, as_number(first), as_number(second)));
  if (is_integer(type) && !operation_no_trapping_overflow(result_type, code)) return nullptr;
  bool is_exact = is_integer(type) && TYPE_OVERFLOW_UNDEFINED(result_type);
  switch (code) {
  CASE_CONVERT:
  case FLOAT_EXPR:
  case FIX_TRUNC_EXPR:
  case PAREN_EXPR: return converted(type, first);
  case VIEW_CONVERT_EXPR:
    return type.kind == KIND_BOOL || first->type.kind == KIND_BOOL ? converted(type, first)
           : type.bits == first->type.bits                         ? bitcast(type, first)
                                                                   : nullptr;
  case NEGATE_EXPR:
    if (type.kind == KIND_BOOL) return first;
    return is_exact ? exact_binary(OP_SUBTRACT, constant(type, 0), first) : unary(OP_NEGATE, first);
  case BIT_NOT_EXPR: return unary(OP_NOT, first);
  case ABS_EXPR:
  case ABSU_EXPR: return convert(type, unary(OP_ABS, first));
  case COND_EXPR: return choose(converted(BOOL_TYPE, first), second, operands[2]);
  case POINTER_PLUS_EXPR: return displace(first, to_index(second));
  case POINTER_DIFF_EXPR: return convert(type, subtract(to_index(first), to_index(second)));
  case LROTATE_EXPR: return rotated_left(first, second);
  case RROTATE_EXPR: return rotated_left(first, unary(OP_NEGATE, second));
  default: break;
  }
  Node *result = second ? arithmetic(code, is_exact, as_number(first), as_number(second)) : nullptr;
  return result ? converted(type, result) : nullptr;
}

Node *StatementReader::read_constant(tree value, Type type) {
  if (TREE_CODE(value) == INTEGER_CST) return constant(type, (int64_t)TREE_INT_CST_LOW(value));
  tree bits = fold_unary(VIEW_CONVERT_EXPR, write_type(with_kind(type, KIND_UNSIGNED)), value);
  return bits && TREE_CODE(bits) == INTEGER_CST ? constant(type, (int64_t)TREE_INT_CST_LOW(bits)) : nullptr;
}

Node *StatementReader::read_input(tree name, Type type) {
  gimple *definition = SSA_NAME_DEF_STMT(name);
  if (SSA_NAME_IS_DEFAULT_DEF(name) && (!SSA_NAME_VAR(name) || VAR_P(SSA_NAME_VAR(name)))) return constant(type, 0);
  Node *node = nullptr;
  input_depth++;
  if (marker_of(definition) & (TERM_MARKER | MASK_MARKER)) {
    node = read_builtin(as_a<gcall *>(definition));
  } else if (input_depth <= MAX_INPUT_DEPTH && type.kind != KIND_FLOAT && is_gimple_assign(definition) &&
             !gimple_assign_single_p(definition)) {
    tree_code code = gimple_assign_rhs_code(definition);
    if (code != TRUNC_DIV_EXPR && code != TRUNC_MOD_EXPR && code != FIX_TRUNC_EXPR)
      node = read_operation(code, TREE_TYPE(name), gimple_ops(definition) + 1);
  }
  input_depth--;
  if (node) return node;
  node = input(type, name, nullptr);
  wide_int low, high;
  if (is_integer(type) && !node->range && recorded_range(name, &low, &high))
    set_range(node, {constant_value(constant(type, low.to_shwi())), constant_value(constant(type, high.to_shwi()))});
  return node;
}

Node *StatementReader::read_value(tree value) {
  Type type;
  if (!read_type(TREE_TYPE(value), &type)) return nullptr;
  switch (TREE_CODE(value)) {
  case INTEGER_CST:
  case REAL_CST: return read_constant(value, type);
  case ADDR_EXPR: return read_address(TREE_OPERAND(value, 0));
  case SSA_NAME:
    if (SSA_NAME_OCCURS_IN_ABNORMAL_PHI(value)) return nullptr;
    if (Node *node = defined_value(value)) return node;
    if (!inputs.count(value)) {
      Node *node = read_input(value, type);
      inputs[value] = node;
    }
    return inputs[value];
  default:
    if (!EXPR_P(value) || (REFERENCE_CLASS_P(value) && TREE_CODE(value) != VIEW_CONVERT_EXPR)) return nullptr;
    return read_operation(TREE_CODE(value), TREE_TYPE(value), &TREE_OPERAND(value, 0));
  }
}

/* A variable of such a type may be larger than the type. */
static bool has_flexible_array(tree type) {
  if (!RECORD_OR_UNION_TYPE_P(type)) return TREE_CODE(type) == ARRAY_TYPE && int_size_in_bytes(type) <= 0;
  for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
    if (TREE_CODE(field) == FIELD_DECL && has_flexible_array(TREE_TYPE(field))) return true;
  return false;
}

Node *StatementReader::read_object(tree declared) {
  if (inputs.count(declared)) return inputs[declared];
  Object *object = NEW(Object);
  object->bytes =
      has_flexible_array(TREE_TYPE(declared)) ? 0 : std::max<int64_t>(0, int_size_in_bytes(TREE_TYPE(declared)));
  object->is_local = is_local(declared);
  object->may_persist = is_repeated();
  object->is_read_only =
      TREE_CODE(declared) == STRING_CST || (VAR_P(declared) && is_global_var(declared) && TREE_READONLY(declared));
  return inputs[declared] = input(ADDRESS_TYPE, build_fold_addr_expr(declared), object);
}

Node *StatementReader::read_address(tree reference) {
  poly_int64 bits, position;
  tree offset;
  machine_mode mode;
  int is_unsigned, is_reversed = 0, is_volatile = 0;
  HOST_WIDE_INT first_bit = 0;
  tree base =
      get_inner_reference(reference, &bits, &position, &offset, &mode, &is_unsigned, &is_reversed, &is_volatile);
  if (is_reversed || !position.is_constant(&first_bit) || first_bit % BITS_PER_UNIT) return nullptr;
  if (!ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(base)))) return nullptr;
  Node *address = nullptr, *bytes = offset ? read_value(offset) : index_constant(0);
  if (TREE_CODE(base) == MEM_REF) {
    address = read_value(TREE_OPERAND(base, 0));
    if (address) address = displace(address, index_constant((int64_t)TREE_INT_CST_LOW(TREE_OPERAND(base, 1))));
  } else if ((VAR_P(base) && !DECL_HARD_REGISTER(base)) || TREE_CODE(base) == PARM_DECL ||
             TREE_CODE(base) == STRING_CST) {
    address = read_object(base);
  }
  return address && bytes ? displace(address, plus(to_index(bytes), first_bit / BITS_PER_UNIT)) : nullptr;
}

} // namespace trowel
