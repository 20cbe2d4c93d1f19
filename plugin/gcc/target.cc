/* Answers the core's questions about the machine and about aliasing. */
#include "gcc/bridge.h"

namespace trowel {

namespace {

#ifdef TARGET_SSE2
const bool is_x86 = true;
bool has_vectors() { return TARGET_SSE2; }
bool has_wide_integers() { return TARGET_AVX2; }
bool has_widest_vectors() { return TARGET_AVX512BW && TARGET_AVX512VL && TARGET_AVX512DQ; }
bool has_rounding() { return TARGET_SSE4_1; }
bool has_byte_products() { return TARGET_AVX512VNNI && TARGET_AVX512VL; }
bool has_byte_shuffles() { return TARGET_SSSE3; }
bool has_byte_permutes() { return TARGET_AVX512VBMI; }
#else
const bool is_x86 = false;
bool has_vectors() { return true; }
bool has_wide_integers() { return true; }
bool has_widest_vectors() { return false; }
bool has_rounding() { return false; }
bool has_byte_products() { return false; }
bool has_byte_shuffles() { return true; }
bool has_byte_permutes() { return true; }
#endif

bool checks_memory() { return flag_sanitize & (SANITIZE_ADDRESS | SANITIZE_THREAD | SANITIZE_HWADDRESS); }

int preferred_vector_bytes() {
  machine_mode mode = targetm.vectorize.preferred_simd_mode(QImode);
  if (!has_vectors() || !VECTOR_MODE_P(mode) || BYTES_BIG_ENDIAN) return 0;
  unsigned short bytes = 0;
  if (!GET_MODE_SIZE(mode).is_constant(&bytes) || (bytes > 16 && !(is_x86 && has_wide_integers()))) return 16;
  return bytes < 16 ? 0 : bytes > 32 && !has_widest_vectors() ? 32 : bytes;
}

bool has_operation(Op op, Type type) {
  if (op == OP_SATURATED_PACK && type.kind == KIND_UNSIGNED && type.bits == 16) return has_rounding();
  if (op == OP_DOT_QUADS) return has_byte_products();
  if (op == OP_COMPRESS) return target.has_mask_registers && type.bits >= 32;
  if (op >= OP_DOT_PAIRS) return is_x86;
  if (op == OP_SCALE) return target.has_mask_registers;
  return internal_function_for(op, write_type(type)) != IFN_LAST || x86_builtin_for(op, type);
}

/* The sanitizers do not check masked accesses, so under them lanes go one by one. */
bool has_masked_access(Type type) {
  tree_pair types(write_type(type), write_type(truth_type(type)));
  return is_x86 && has_wide_integers() && type_bytes(type) >= 16 && !checks_memory() &&
         VECTOR_MODE_P(TYPE_MODE(types.first)) &&
         direct_internal_fn_supported_p(IFN_MASK_LOAD, types, OPTIMIZE_FOR_SPEED) &&
         direct_internal_fn_supported_p(IFN_MASK_STORE, types, OPTIMIZE_FOR_SPEED);
}

bool has_gather(Type type) { return is_x86 && has_wide_integers() && !checks_memory() && type.bits >= 32; }

bool inputs_may_alias(const Node *first, const Node *second) {
  return ptr_derefs_may_alias_p(static_cast<tree>(first->handle), static_cast<tree>(second->handle));
}

/* Only the function's own restrict pointers count: an inlined function's hold for one call, not across lanes. */
bool sites_may_alias(const Site *first, const Site *second) {
  tree a = get_base_address(reference_of(first)), b = get_base_address(reference_of(second));
  if (!a || !b || TREE_CODE(a) != MEM_REF || TREE_CODE(b) != MEM_REF) return true;
  return MR_DEPENDENCE_CLIQUE(a) != 1 || MR_DEPENDENCE_CLIQUE(b) != 1 || MR_DEPENDENCE_BASE(a) == MR_DEPENDENCE_BASE(b);
}

bool load_may_see_store(const Site *load, const Site *store) {
  return !load || !store || !flag_strict_aliasing ||
         alias_sets_conflict_p(get_alias_set(reference_of(load)), get_alias_set(reference_of(store)));
}

Node *read_constant(const Node *object, int64_t offset, Type type) {
  if (type.kind == KIND_POINTER || offset < 0 || offset + type_bytes(type) > object->object->bytes) return nullptr;
  tree bits = write_type(with_kind(type, KIND_UNSIGNED));
  tree value = fold_const_aggregate_ref(
      build2(MEM_REF, write_type(type), static_cast<tree>(object->handle), build_int_cst(ptr_type_node, offset)));
  if (value && CONSTANT_CLASS_P(value)) value = fold_unary(VIEW_CONVERT_EXPR, bits, value) ?: value;
  return value && TREE_CODE(value) == INTEGER_CST ? constant(type, (int64_t)TREE_INT_CST_LOW(value)) : nullptr;
}

__attribute__((noreturn)) void fail(const char *reason) { fatal_error(input_location, "trowel: %s", reason); }

} // namespace

tree reference_of(const Site *site) {
  const gimple *statement = static_cast<const gimple *>(site->handle);
  return gimple_store_p(statement) ? gimple_assign_lhs(statement) : gimple_assign_rhs1(statement);
}

tree x86_builtin(const char *name) {
  static std::map<std::string, unsigned> codes;
  if (!is_x86) return NULL_TREE;
  if (codes.count(name)) return targetm.builtin_decl(codes[name], true);
  const char *full_name = ACONCAT(("__builtin_ia32_", name, nullptr));
  tree builtin;
  for (unsigned code = 0; (builtin = targetm.builtin_decl(code, true)) != error_mark_node; code++) {
    if (!builtin || !id_equal(DECL_NAME(builtin), full_name)) continue;
    codes[name] = code;
    return builtin;
  }
  return NULL_TREE;
}

bool converts_directly(Type from, Type to) {
  if (!is_x86 || type_bytes(from) < 16 || type_bytes(to) < 16 || (from.kind == KIND_FLOAT) != (to.kind == KIND_FLOAT))
    return false;
  return from.kind == KIND_FLOAT ? from.bits + to.bits == 96 : to.bits > from.bits || target.has_mask_registers;
}

internal_fn internal_function_for(Op op, tree type) {
  static const std::map<Op, internal_fn> functions = {
      {OP_SQRT, IFN_SQRT}, {OP_FLOOR, IFN_FLOOR},       {OP_CEIL, IFN_CEIL}, {OP_TRUNCATE, IFN_TRUNC},
      {OP_RINT, IFN_RINT}, {OP_COPYSIGN, IFN_COPYSIGN}, {OP_FMA, IFN_FMA},   {OP_COUNT_ONES, IFN_POPCOUNT}};
  return direct_internal_fn_supported_p(functions.at(op), type, OPTIMIZE_FOR_SPEED) ? functions.at(op) : IFN_LAST;
}

/* GCC keeps these instructions from its internal functions while floating-point flags count. */
tree x86_builtin_for(Op op, Type type) {
  const char *stem = op == OP_FLOOR      ? "floor"
                     : op == OP_CEIL     ? "ceil"
                     : op == OP_TRUNCATE ? "trunc"
                     : op == OP_RINT     ? "rint"
                                         : nullptr;
  if (!stem || !has_rounding() || !is_vector(type) || type.bits < 32) return NULL_TREE;
  const char *width = type_bytes(type) == 64 ? "512" : type_bytes(type) == 32 ? "256" : "";
  return x86_builtin(ACONCAT((stem, type.bits == 32 ? "ps" : "pd", width, nullptr)));
}

void describe_target(function *fun) {
  target.vector_bytes = preferred_vector_bytes();
  target.has_mask_registers =
      target.vector_bytes && !VECTOR_MODE_P(TYPE_MODE(write_type(with_lanes(scalar_type(KIND_BOOL, 8), 16))));
  target.vector_registers = is_x86 && !target.has_mask_registers ? 16 : 32;
  target.has_byte_shuffles = has_byte_shuffles();
  target.has_byte_permutes = has_byte_permutes();
  target.has_streaming_stores = is_x86 && !checks_memory();
  target.may_read_gaps = !checks_memory();
  target.may_contract = flag_fp_contract_mode == FP_CONTRACT_FAST;
  target.favours_size = opt_for_fn(fun->decl, optimize_size);
  target.is_threaded = cgraph_node::get(fun->decl)->parallelized_function;
  target.has_operation = has_operation;
  target.has_masked_access = has_masked_access;
  target.has_gather = has_gather;
  target.inputs_may_alias = inputs_may_alias;
  target.sites_may_alias = sites_may_alias;
  target.load_may_see_store = load_may_see_store;
  target.read_constant = read_constant;
  target.fail = fail;
}

} // namespace trowel
