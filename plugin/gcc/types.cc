#include "gcc/bridge.h"

namespace trowel {

bool read_type(tree type, Type *result) {
  if (!INTEGRAL_TYPE_P(type) && !POINTER_TYPE_P(type) && !SCALAR_FLOAT_TYPE_P(type)) return false;
  int bits = TYPE_PRECISION(type);
  if (SCALAR_FLOAT_TYPE_P(type)) {
    *result = scalar_type(KIND_FLOAT, bits);
    return TYPE_MODE(type) == SFmode || TYPE_MODE(type) == DFmode ||
           (float16_type_node && TYPE_MODE(type) == TYPE_MODE(float16_type_node));
  }
  if (POINTER_TYPE_P(type)) {
    *result = ADDRESS_TYPE;
    return bits == 64 && ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(type)));
  }
  *result = scalar_type(bits == 1 ? KIND_BOOL : TYPE_UNSIGNED(type) ? KIND_UNSIGNED : KIND_SIGNED, bits);
  return bits == 1 ? TYPE_UNSIGNED(type) : bits == 8 || bits == 16 || bits == 32 || bits == 64;
}

tree write_type(Type type) {
  if (is_vector(type) && type.kind == KIND_BOOL) return truth_type_for(write_type(with_kind(type, KIND_SIGNED)));
  if (is_vector(type)) return build_vector_type(write_type(element_type(type)), type.lanes);
  switch (type.kind) {
  case KIND_BOOL: return boolean_type_node;
  case KIND_POINTER: return ptr_type_node;
  case KIND_FLOAT: return type.bits == 16 ? float16_type_node : type.bits == 32 ? float_type_node : double_type_node;
  default: return build_nonstandard_integer_type(type.bits, type.kind == KIND_UNSIGNED);
  }
}

} // namespace trowel
