/* Memory accesses, calls and hints. */
#include "gcc/writer.h"

namespace trowel {

namespace {

/* A scalar access keeps its type's alias set. A vector may span several of the source's accesses, and has none. */
tree alias_pointer_type(const Statement *access) {
  if (access->site && !is_vector(access_type(access))) {
    tree reference = reference_of(access->site);
    if (get_alias_set(reference) == get_alias_set(TREE_TYPE(reference)))
      return build_pointer_type(TREE_TYPE(reference));
  }
  return build_pointer_type(char_type_node);
}

} // namespace

tree Builder::address_of(const Instruction *instruction) {
  return assign(ptr_type_node, POINTER_PLUS_EXPR, name_of(instruction->address), size_int(instruction->amount));
}

tree Builder::access(const Instruction *instruction) {
  const Statement *access = instruction->statement;
  tree value = name_of(instruction->value);
  Type type = access_type(access);
  tree alias = alias_pointer_type(access), accessed = write_type(type);
  int alignment = BITS_PER_UNIT * (access->site ? std::min(access->site->alignment, type.bits / 8) : 1);
  if (access->mask) return masked_access(type, address_of(instruction), value, name_of(instruction->mask));
  if (access->is_streaming) { /* Integers stream only as 64-bit elements. */
    if (type.kind != KIND_FLOAT || type.bits < 32) accessed = write_type(with_lanes(INDEX_TYPE, type_bytes(type) / 8));
    alignment = BITS_PER_UNIT * type_bytes(type);
  }
  tree reference = build2(MEM_REF, build_aligned_type(accessed, alignment), name_of(instruction->address),
                          build_int_cst(alias, instruction->amount));
  if (!value) {
    tree loaded = assign(without_warnings(reference));
    return instruction->stays_in_register && VECTOR_MODE_P(TYPE_MODE(accessed)) ? opaque(IN_VECTOR_REGISTER, loaded)
                                                                                : loaded;
  }
  gassign *store = gimple_build_assign(without_warnings(reference), cast(accessed, value));
  gimple_assign_set_nontemporal_move(store, access->is_streaming);
  append(store);
  return NULL_TREE;
}

void Builder::barrier(tree address) {
  vec<tree, va_gc> *inputs = nullptr, *outputs = nullptr;
  if (address) {
    tree object = TREE_OPERAND(gimple_assign_rhs1(SSA_NAME_DEF_STMT(address)), 0);
    vec_safe_push(inputs, asm_operand("m", object));
    vec_safe_push(outputs, asm_operand("=m", object));
  }
  gasm *nothing = gimple_build_asm_vec("", inputs, outputs, nullptr, nullptr);
  gimple_asm_set_volatile(nothing, !address);
  append(nothing);
}

tree Builder::perform(const Instruction *instruction) {
  const Statement *statement = instruction->statement;
  if (statement->address) hide_position_in(statement->address);
  switch (statement->kind) {
  case LOAD:
  case STORE: return access(instruction);
  case GATHER: return gather(instruction);
  case PREFETCH:
    return call(builtin_decl_explicit(BUILT_IN_PREFETCH),
                {address_of(instruction), integer_zero_node,
                 build_int_cst(integer_type_node, statement->is_streaming ? 2 : 3)});
  case FENCE: return call(x86_builtin("sfence"), {});
  case BARRIER: barrier(name_of(instruction->address)); return NULL_TREE;
  default: break;
  }
  tree result =
      call(gimple_call_fndecl(static_cast<gimple *>(statement->site->handle)), names_of(instruction->operands));
  return statement->result ? cast(write_type(statement->result->type), result) : NULL_TREE;
}

} // namespace trowel
