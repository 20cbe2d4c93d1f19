/* Expressions. */
#include "gcc/writer.h"

#include "tree-vector-builder.h"

namespace trowel {

void Builder::append(gimple *statement) {
  gimple_stmt_iterator end = gsi_last_bb(block);
  gimple_set_location(statement, position);
  silence_warnings(statement);
  gsi_insert_after(&end, statement, GSI_NEW_STMT);
}

tree Builder::assign(tree type, tree_code code, tree first, tree second, tree third) {
  tree name = make_ssa_name(type);
  append(gimple_build_assign(name, code, first, second, third));
  return name;
}

tree Builder::assign(tree expression) {
  tree name = make_ssa_name(TYPE_MAIN_VARIANT(TREE_TYPE(expression)));
  append(gimple_build_assign(name, expression));
  return name;
}

tree Builder::call(gcall *call, tree type) {
  tree name = VOID_TYPE_P(type) ? NULL_TREE : make_ssa_name(type);
  gimple_call_set_lhs(call, name);
  gimple_call_set_nothrow(call, true);
  append(call);
  return name;
}

tree Builder::call(tree function, const std::vector<tree> &arguments) {
  auto_vec<tree> converted;
  tree parameters = TYPE_ARG_TYPES(TREE_TYPE(function));
  for (tree argument : arguments) {
    converted.safe_push(parameters ? cast(TREE_VALUE(parameters), argument) : argument);
    parameters = parameters ? TREE_CHAIN(parameters) : NULL_TREE;
  }
  return call(gimple_build_call_vec(function, converted), TREE_TYPE(TREE_TYPE(function)));
}

tree Builder::cast(tree type, tree value) {
  if (useless_type_conversion_p(type, TREE_TYPE(value))) return value;
  bool keeps_bits = VECTOR_TYPE_P(type) || VECTOR_TYPE_P(TREE_TYPE(value));
  if (CONSTANT_CLASS_P(value) && !VECTOR_BOOLEAN_TYPE_P(type))
    if (tree folded = fold_unary(keeps_bits ? VIEW_CONVERT_EXPR : NOP_EXPR, type, value))
      if (CONSTANT_CLASS_P(folded)) return TREE_OVERFLOW_P(folded) ? drop_tree_overflow(folded) : folded;
  return keeps_bits ? assign(build1(VIEW_CONVERT_EXPR, type, value)) : assign(type, NOP_EXPR, value);
}

/* Steps that cannot run may point outside a small object. GCC warns of that only at a statement with a position. */
void Builder::hide_position_in(const Node *address) {
  const Node *base = address->op == OP_OFFSET ? address->operands[0] : address;
  if ((base->object || base->op == OP_SCRATCH) && !flag_sanitize) position = UNKNOWN_LOCATION;
}

tree Builder::leaf(const Node *node, int alignment) {
  tree type = write_type(node->type);
  if (node->op == OP_CONSTANT && node->type.kind != KIND_FLOAT) return build_int_cst(type, node->value);
  if (node->op == OP_CONSTANT) {
    long words[] = {(long)(node->value & 0xffffffff), (long)(node->value >> 32 & 0xffffffff)};
    REAL_VALUE_TYPE real;
    real_from_target(&real, words, TYPE_MODE(type));
    return build_real(type, real);
  }
  tree object = node->op == OP_SCRATCH
                    ? create_tmp_var(build_array_type_nelts(unsigned_char_type_node, node->value), "lanes")
                    : NULL_TREE;
  if (!object && !node->object) return cast(type, static_cast<tree>(node->handle));
  if (!object) object = get_base_address(TREE_OPERAND(static_cast<tree>(node->handle), 0));
  if (node->op == OP_SCRATCH) without_warnings(object);
  if (DECL_P(object)) mark_addressable(object);
  if (auto_var_p(object) && VAR_P(object) && TREE_CODE(TREE_TYPE(object)) == ARRAY_TYPE) {
    if ((int)DECL_ALIGN_UNIT(object) < alignment) SET_DECL_ALIGN(object, alignment * BITS_PER_UNIT);
    DECL_USER_ALIGN(object) = 1;
  }
  return assign(build_fold_addr_expr(object));
}

/* The IR computes values that the source might not have, so none of its integer arithmetic may count as overflow. */
tree Builder::wrapping(tree_code code, tree type, tree first, tree second) {
  if (!ANY_INTEGRAL_TYPE_P(type)) return assign(type, code, first, second);
  tree bits = unsigned_type_for(type);
  first = cast(bits, first);
  if (second && code != LSHIFT_EXPR) second = cast(bits, second);
  return cast(type, assign(bits, code, first, second));
}

tree Builder::conversion(const Node *node, tree operand) {
  Type from = node->operands[0]->type, to = node->type;
  tree type = write_type(to);
  if (is_vector(to) && is_integer(from) && is_integer(to) && from.bits == to.bits) return cast(type, operand);
  if (is_vector(to) && !converts_directly(from, to))
    return call(gimple_build_call_internal(IFN_VEC_CONVERT, 1, operand), type);
  if (from.kind == KIND_POINTER) operand = cast(write_type(SIZE_TYPE_64), operand);
  if ((from.kind == KIND_FLOAT) == (to.kind == KIND_FLOAT)) return assign(type, NOP_EXPR, operand);
  return assign(type, to.kind == KIND_FLOAT ? FLOAT_EXPR : FIX_TRUNC_EXPR, operand);
}

/* GCC 12 takes a vector of doubles that goes to floats and back for unchanged. */
tree Builder::kept_rounded(const Node *node, tree value) {
  Type from = node->operands[0]->type;
  bool narrows = from.kind == KIND_FLOAT && node->type.kind == KIND_FLOAT && node->type.bits < from.bits;
  return narrows && VECTOR_MODE_P(TYPE_MODE(TREE_TYPE(value))) ? opaque(IN_VECTOR_REGISTER, value) : value;
}

tree Builder::function(const Node *node, const std::vector<tree> &operands) {
  static const std::map<Op, std::pair<built_in_function, built_in_function>> library = {
      {OP_SQRT, {BUILT_IN_SQRTF, BUILT_IN_SQRT}},
      {OP_FLOOR, {BUILT_IN_FLOORF, BUILT_IN_FLOOR}},
      {OP_CEIL, {BUILT_IN_CEILF, BUILT_IN_CEIL}},
      {OP_TRUNCATE, {BUILT_IN_TRUNCF, BUILT_IN_TRUNC}},
      {OP_RINT, {BUILT_IN_RINTF, BUILT_IN_RINT}},
      {OP_FMA, {BUILT_IN_FMAF, BUILT_IN_FMA}},
      {OP_COPYSIGN, {BUILT_IN_COPYSIGNF, BUILT_IN_COPYSIGN}}};
  tree type = write_type(node->type);
  internal_fn internal = internal_function_for(node->op, type);
  if (internal != IFN_LAST) {
    auto_vec<tree> arguments;
    for (tree operand : operands) arguments.safe_push(operand);
    return call(gimple_build_call_internal_vec(internal, arguments), type);
  }
  const auto &scalar = library.at(node->op);
  tree callee = is_vector(node->type) ? x86_builtin_for(node->op, node->type)
                                      : builtin_decl_explicit(node->type.bits == 64 ? scalar.second : scalar.first);
  return cast(type, call(callee, operands));
}

tree Builder::constructor(tree type, const std::vector<tree> &elements) {
  if (std::all_of(elements.begin(), elements.end(),
                  [](tree element) { return TREE_CODE(element) == INTEGER_CST || TREE_CODE(element) == REAL_CST; })) {
    tree_vector_builder constants(type, elements.size(), 1);
    for (tree element : elements) constants.quick_push(element);
    return constants.build();
  }
  vec<constructor_elt, va_gc> *list = nullptr;
  for (tree element : elements)
    CONSTRUCTOR_APPEND_ELT(list, NULL_TREE, TREE_CODE(element) == VECTOR_CST ? assign(element) : element);
  return assign(build_constructor(type, list));
}

tree Builder::splat_of(const Node *node, tree scalar) {
  tree type = write_type(node->type);
  if (node->type.kind != KIND_BOOL) return constructor(type, std::vector<tree>(node->type.lanes, scalar));
  if (TREE_CODE(scalar) == INTEGER_CST) return integer_zerop(scalar) ? build_zero_cst(type) : build_all_ones_cst(type);
  tree integers = write_type(with_kind(node->type, KIND_SIGNED));
  tree flags = constructor(integers, std::vector<tree>(node->type.lanes, cast(TREE_TYPE(integers), scalar)));
  return assign(type, GT_EXPR, flags, build_zero_cst(integers));
}

tree Builder::opaque(const char *constraint, tree value) {
  tree copy = make_ssa_name(TREE_TYPE(value));
  vec<tree, va_gc> *inputs = nullptr, *outputs = nullptr;
  vec_safe_push(inputs, asm_operand("0", value));
  vec_safe_push(outputs, asm_operand(constraint, copy));
  append(SSA_NAME_DEF_STMT(copy) = gimple_build_asm_vec("", inputs, outputs, nullptr, nullptr));
  return copy;
}

/* A mask register as an integer, whose bits past the lanes are unspecified. */
tree Builder::mask_bits(Type type, tree mask) {
  return cast(write_type(scalar_type(KIND_UNSIGNED, std::max<int>(8, type.lanes))), mask);
}

tree Builder::any_lane(const Node *node, tree mask) {
  Type type = node->operands[0]->type;
  tree bits, integers = write_type(with_kind(type, KIND_SIGNED));
  /* Not a plain cast: GCC would fold a constant mask of bytes to ones instead of all ones. */
  if (VECTOR_MODE_P(TYPE_MODE(TREE_TYPE(mask))))
    mask = assign(integers, VEC_COND_EXPR, mask, build_all_ones_cst(integers), build_zero_cst(integers));
  if (!VECTOR_MODE_P(TYPE_MODE(TREE_TYPE(mask)))) {
    bits = mask_bits(type, mask);
    if (type.lanes < 8)
      bits = assign(TREE_TYPE(bits), BIT_AND_EXPR, bits, build_int_cst(TREE_TYPE(bits), (1 << type.lanes) - 1));
  } else if (tree sign_bits = x86_builtin(type_bytes(type) == 32 ? "pmovmskb256" : "pmovmskb128")) {
    bits = call(sign_bits, {mask});
  } else {
    tree word = write_type(SIZE_TYPE_64), halves = cast(build_vector_type(word, 2), mask);
    tree low = assign(build3(BIT_FIELD_REF, word, halves, bitsize_int(64), bitsize_int(0)));
    bits =
        assign(word, BIT_IOR_EXPR, low, assign(build3(BIT_FIELD_REF, word, halves, bitsize_int(64), bitsize_int(64))));
  }
  return assign(boolean_type_node, NE_EXPR, bits, build_zero_cst(TREE_TYPE(bits)));
}

tree Builder::operation(const Node *node, const std::vector<tree> &operands) {
  static const std::map<Op, tree_code> plain = {{OP_NOT, BIT_NOT_EXPR},       {OP_REMAINDER, TRUNC_MOD_EXPR},
                                                {OP_MIN, MIN_EXPR},           {OP_MAX, MAX_EXPR},
                                                {OP_AND, BIT_AND_EXPR},       {OP_OR, BIT_IOR_EXPR},
                                                {OP_XOR, BIT_XOR_EXPR},       {OP_SHIFT_RIGHT, RSHIFT_EXPR},
                                                {OP_LESS, LT_EXPR},           {OP_LESS_EQUAL, LE_EXPR},
                                                {OP_EQUAL, EQ_EXPR},          {OP_PERMUTE, VEC_PERM_EXPR},
                                                {OP_DOT_PAIRS, DOT_PROD_EXPR}};
  if (node->op == OP_OFFSET) hide_position_in(node);
  tree type = write_type(node->type), first = operands[0];
  tree second = operands.size() > 1 ? operands[1] : NULL_TREE, third = operands.size() > 2 ? operands[2] : NULL_TREE;
  Type source = node->operands[0]->type;
  bool is_float = node->type.kind == KIND_FLOAT;
  if (tree special = is_vector(node->type) ? x86_operation(node, operands) : NULL_TREE) return special;
  if (plain.count(node->op)) return assign(type, plain.at(node->op), first, second, third);
  switch (node->op) {
  case OP_TERM:
  case OP_SCALE:
  case OP_WHOLE: return first;
  case OP_OPAQUE: return opaque(is_vector(node->type) ? IN_VECTOR_REGISTER : "=r", first);
  case OP_NEGATE: return wrapping(NEGATE_EXPR, type, first, second);
  case OP_ADD: return wrapping(PLUS_EXPR, type, first, second);
  case OP_SUBTRACT: return wrapping(MINUS_EXPR, type, first, second);
  case OP_MULTIPLY: return wrapping(MULT_EXPR, type, first, second);
  case OP_SHIFT_LEFT: return wrapping(LSHIFT_EXPR, type, first, second);
  case OP_DIVIDE: return assign(type, is_float ? RDIV_EXPR : TRUNC_DIV_EXPR, first, second);
  case OP_ABS:
    if (node->type.kind == KIND_UNSIGNED) return first;
    return is_float ? assign(type, ABS_EXPR, first) : cast(type, assign(unsigned_type_for(type), ABSU_EXPR, first));
  case OP_CONVERT: return kept_rounded(node, conversion(node, first));
  case OP_BITCAST:
    /* GCC would fold a comparison into a select of another width, find no instruction for the pair, and go lane by
     * lane. */
    if (node->type.kind == KIND_BOOL) return opaque("=k", first);
    return is_vector(node->type) ? cast(type, first) : assign(build1(VIEW_CONVERT_EXPR, type, first));
  case OP_OFFSET: return assign(type, POINTER_PLUS_EXPR, first, cast(sizetype, second));

  case OP_SELECT: return assign(type, is_vector(source) ? VEC_COND_EXPR : COND_EXPR, first, second, third);
  case OP_SPLAT: return splat_of(node, first);
  case OP_BUILD: return constructor(type, operands);
  case OP_EXTRACT:
    if (CONSTANT_CLASS_P(first)) first = assign(first);
    return assign(build3(BIT_FIELD_REF, type, first, TYPE_SIZE(type), bitsize_int(node->value * node->type.bits)));
  case OP_UNPACK_LOW:
  case OP_UNPACK_HIGH:
  case OP_PACK: {
    tree_code code = node->op == OP_PACK         ? VEC_PACK_TRUNC_EXPR
                     : node->op == OP_UNPACK_LOW ? VEC_UNPACK_LO_EXPR
                                                 : VEC_UNPACK_HI_EXPR;
    return cast(type, assign(write_type(with_kind(node->type, (Kind)source.kind)), code, first, second));
  }
  case OP_ANY: return any_lane(node, first);
  default: return function(node, operands);
  }
}

tree Builder::compute(const Instruction *instruction) {
  const Node *node = instruction->node;
  return node->count ? operation(node, names_of(instruction->operands)) : leaf(node, (int)instruction->amount);
}

tree Builder::advance(const Instruction *instruction) {
  tree counter = name_of(instruction->operands.items[0]);
  return assign(TREE_TYPE(counter), PLUS_EXPR, counter, build_int_cst(TREE_TYPE(counter), instruction->amount));
}

} // namespace trowel
