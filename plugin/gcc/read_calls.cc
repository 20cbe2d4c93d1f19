/* Calls: markers, functions that the IR can express, dots, and functions of their arguments alone. */
#include "gcc/reader.h"

namespace trowel {

namespace {

/* GCC may have put an internal function in the place of a library call, or made one from other operations. */
#define EITHER_FORM(name) CFN_##name : CASE_FLT_FN(CFN_BUILT_IN_##name)
#define INTEGER_FORMS(name) \
  CASE_FLT_FN(CFN_BUILT_IN_I##name) : CASE_FLT_FN(CFN_BUILT_IN_L##name) : CASE_FLT_FN(CFN_BUILT_IN_LL##name)

/* Null for a function that the IR has no expression for. */
Node *expression_for(combined_fn function, Node **arguments) {
  Node *first = arguments[0];
  switch (function) {
  case EITHER_FORM(SQRT):
    return unary(OP_SQRT, first);
    INTEGER_FORMS(FLOOR) : case EITHER_FORM(FLOOR) : return unary(OP_FLOOR, first);
    INTEGER_FORMS(CEIL) : case EITHER_FORM(CEIL) : return unary(OP_CEIL, first);
  case EITHER_FORM(TRUNC):
    return unary(OP_TRUNCATE, first);
    INTEGER_FORMS(RINT) : case EITHER_FORM(RINT) : case EITHER_FORM(NEARBYINT) : return unary(OP_RINT, first);
    INTEGER_FORMS(ROUND) : case EITHER_FORM(ROUND) : return flag_rounding_math ? nullptr : rounded_away(first);
  case EITHER_FORM(COPYSIGN): return binary(OP_COPYSIGN, first, arguments[1]);
  case EITHER_FORM(FMA): return ternary(OP_FMA, first, arguments[1], arguments[2]);
  case CFN_BUILT_IN_FABS:
  case CFN_BUILT_IN_FABSF: return unary(OP_ABS, first);
  case CFN_POPCOUNT:
  case CFN_BUILT_IN_POPCOUNT:
  case CFN_BUILT_IN_POPCOUNTL:
  case CFN_BUILT_IN_POPCOUNTLL: return unary(OP_COUNT_ONES, convert(with_kind(first->type, KIND_UNSIGNED), first));
  case CFN_BUILT_IN_BSWAP16:
  case CFN_BUILT_IN_BSWAP32:
  case CFN_BUILT_IN_BSWAP64: return bytes_swapped(first);
  case CFN_BUILT_IN_EXPECT:
  case CFN_BUILT_IN_EXPECT_WITH_PROBABILITY: return first;
  default: return nullptr;
  }
}

/* OP_MIN or OP_MAX for fmin or fmax; else OP_CONSTANT. */
Op extreme_in(combined_fn function) {
  switch (function) {
    CASE_FLT_FN(CFN_BUILT_IN_FMIN) : return OP_MIN;
    CASE_FLT_FN(CFN_BUILT_IN_FMAX) : return OP_MAX;
  default: return OP_CONSTANT;
  }
}

/* A libm function counts, since errno is unspecified. */
bool depends_on_arguments_alone(const gcall *call) {
  if (!gimple_call_fndecl(call)) return false;
  if ((gimple_call_flags(call) & (ECF_CONST | ECF_LOOPING_CONST_OR_PURE)) == ECF_CONST) return true;
  if (!gimple_call_builtin_p(call, BUILT_IN_NORMAL) || gimple_call_num_args(call) == 0) return false;
  for (unsigned at = 0; at < gimple_call_num_args(call); at++)
    if (POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, at)))) return false;
  return SCALAR_FLOAT_TYPE_P(TREE_TYPE(gimple_call_arg(call, 0))) &&
         DECL_FUNCTION_CODE(gimple_call_fndecl(call)) != BUILT_IN_LGAMMA &&
         DECL_FUNCTION_CODE(gimple_call_fndecl(call)) != BUILT_IN_LGAMMAF;
}

const char *call_obstacle(const gcall *call) {
  tree callee = gimple_call_fndecl(call);
  const char *name = callee && DECL_NAME(callee) ? IDENTIFIER_POINTER(DECL_NAME(callee)) : "";
  if (strstr(name, "__atomic_") || strstr(name, "__sync_")) return ordered_access;
  if (gimple_call_internal_p(call) ? flag_sanitize : strstr(name, "__ubsan_") != nullptr)
    return "a sanitizer checks it one lane at a time; build without -fsanitize for speed";
  if (gimple_call_internal_p(call)) return unknown_operation;
  return "it calls a function that may have effects; make the function static inline, or move the call out of the lane "
         "loop";
}

} // namespace

bool is_dot_call(const gimple *statement) {
  tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
  if (!callee || !DECL_NAME(callee) || gimple_call_num_args(statement) != DOT_STARTS_AT_ZERO + 1) return false;
  tree name = DECL_NAME(callee);
  return id_equal(name, "trowel_dot_float") || id_equal(name, "trowel_dot_double") || id_equal(name, "trowel_dot_int8");
}

bool StatementReader::read_arguments(const gcall *call, Nodes *arguments) {
  for (unsigned at = 0; at < gimple_call_num_args(call); at++) {
    Node *argument = read_value(gimple_call_arg(call, at));
    if (!argument) return false;
    PUSH(*arguments, argument);
  }
  return true;
}

Node *StatementReader::read_builtin(gcall *call) {
  Nodes arguments = {};
  Type type;
  Marker marker = marker_of(call);
  if (marker && marker != SCALE_MARKER) {
    Node *marked = read_value(gimple_call_arg(call, 0));
    return marked && marker == TERM_MARKER && !flag_rounding_math ? unary(OP_TERM, marked) : marked;
  }
  if (!read_arguments(call, &arguments) || !arguments.count) return nullptr;
  if (marker) return make(OP_SCALE, arguments.items[0]->type, 3, arguments.items);
  Node *value = expression_for(gimple_call_combined_fn(call), arguments.items);
  return value && gimple_call_lhs(call) && read_type(TREE_TYPE(gimple_call_lhs(call)), &type) ? convert(type, value)
                                                                                              : value;
}

const char *StatementReader::read_prefetch(const gcall *call, Node *guard, Block *out) {
  Nodes arguments = {};
  if (!read_arguments(call, &arguments)) return unknown_operation;
  Statement *hint = emit(out, PREFETCH, nullptr, guard);
  hint->address = arguments.items[0];
  hint->value = index_constant(0);
  hint->is_streaming = arguments.count == 3 && !is_value(arguments.items[2], 3);
  return nullptr;
}

const char *StatementReader::read_dot(gcall *call, Node *guard, Block *out) {
  Statement *dot = emit(out, DOT, new_site(SITE_DOT, call), guard);
  for (int at = 0; at < 2; at++) {
    tree pointer = TREE_VALUE(chain_index(at ? DOT_LEFT : DOT_SUMS, TYPE_ARG_TYPES(gimple_call_fntype(call))));
    dot->site->element_bytes[at] = (int)int_size_in_bytes(TREE_TYPE(pointer));
  }
  if (!read_arguments(call, &dot->arguments)) return unknown_operation;
  Node **arguments = dot->arguments.items, *sums = multiply(arguments[DOT_ROWS], arguments[DOT_COLUMNS]);
  if (is_constant(sums) && arguments[DOT_SUMS_STRIDE] == arguments[DOT_COLUMNS])
    dot->site->sums_bytes = sums->value * dot->site->element_bytes[0];
  return nullptr;
}

const char *StatementReader::read_function(gcall *call, Node *guard, Block *out) {
  Statement *statement = emit(out, CALL, new_site(SITE_CALL, call), guard);
  statement->site->name = IDENTIFIER_POINTER(DECL_NAME(gimple_call_fndecl(call)));
  statement->site->is_seldom_reached =
      gimple_block(call) && block_nonartificial_location(gimple_block(call)); /* in a tl_ function */
  Type type;
  if (!read_arguments(call, &statement->arguments) || !read_type(TREE_TYPE(gimple_call_lhs(call)), &type) ||
      type.kind == KIND_BOOL)
    return unknown_operation;
  FOR_EACH(argument, statement->arguments)
    if (argument->type.kind == KIND_BOOL) return unknown_operation;
  Node *value = statement->result = variable(type), **operands = statement->arguments.items;
  if (Op extreme = extreme_in(gimple_call_combined_fn(call))) {
    Node *needs_call = are_unranked(operands[0], operands[1]);
    statement->guard = both(guard, needs_call);
    statement->site->is_seldom_reached = true;
    value = choose(needs_call, value,
                   choose(less(operands[extreme == OP_MAX], operands[extreme == OP_MIN]), operands[0], operands[1]));
  }
  values[gimple_call_lhs(call)] = value;
  return nullptr;
}

const char *StatementReader::read_call(gcall *call, Node *guard, Block *out) {
  tree result = gimple_call_lhs(call);
  if (result && TREE_CODE(result) != SSA_NAME) return call_obstacle(call);
  if (Node *value = read_builtin(call)) {
    if (result) values[result] = value;
    return nullptr;
  }
  if (!result && gimple_call_builtin_p(call, BUILT_IN_MEMSET) && integer_zerop(gimple_call_arg(call, 1)) &&
      TREE_CODE(gimple_call_arg(call, 0)) == ADDR_EXPR && tree_fits_shwi_p(gimple_call_arg(call, 2)) &&
      read_fill(TREE_OPERAND(gimple_call_arg(call, 0), 0), NULL_TREE, tree_to_shwi(gimple_call_arg(call, 2)), guard,
                out))
    return nullptr;
  if (gimple_call_builtin_p(call, BUILT_IN_PREFETCH)) return read_prefetch(call, guard, out);
  if (is_dot_call(call)) return read_dot(call, guard, out);
  if (!depends_on_arguments_alone(call)) return call_obstacle(call);
  return result ? read_function(call, guard, out) : nullptr;
}

} // namespace trowel
