/* Assignments and memory accesses. */
#include "gcc/reader.h"

namespace trowel {

const char *const unknown_operation =
    "it uses a type or operation that has no vector form, such as long double, a complex number or a bit-field; use "
    "integers of 8 to 64 bits, float and double";
const char *const ordered_access =
    "it has a volatile or atomic access, or inline asm, which keeps its order; move that out of the lane loop";

namespace {

tree innermost_element(tree type) {
  while (TREE_CODE(type) == ARRAY_TYPE) type = TREE_TYPE(type);
  return type;
}

} // namespace

Site *StatementReader::new_site(SiteKind kind, gimple *statement) {
  Site *site = NEW(Site);
  site->kind = kind;
  site->handle = statement;
  PUSH(sites, site);
  return site;
}

/* A whole array or struct that is zeroed or copied becomes a lane loop of the core's own. */
bool StatementReader::read_fill(tree destination, tree source, HOST_WIDE_INT bytes, Node *guard, Block *out) {
  tree base = get_base_address(destination);
  Type type;
  if (!base || !read_type(innermost_element(TREE_TYPE(DECL_P(base) ? base : destination)), &type) || type.bits < 8 ||
      bytes % type_bytes(type))
    type = scalar_type(KIND_UNSIGNED, 8);
  Node *to = read_address(destination), *from = source ? read_address(source) : to;
  if (!to || !from || bytes < 0) return false;
  if (bytes <= 8 && pow2p_hwi(bytes)) {
    type = scalar_type(KIND_UNSIGNED, (int)bytes * 8);
    emit_store(out, nullptr, guard, to,
               source ? emit_load(out, nullptr, guard, type, from)->result : constant(type, 0));
    return true;
  }
  Loop *loop = new_loop(index_constant(0), index_constant(bytes / type_bytes(type)));
  loop->is_lane = loop->is_independent = true;
  Node *offset = times(loop->counter, type_bytes(type));
  Node *value =
      source ? emit_load(&loop->body, nullptr, truth(true), type, displace(from, offset))->result : constant(type, 0);
  emit_store(&loop->body, nullptr, truth(true), displace(to, offset), value);
  emit_loop(out, nullptr, guard, loop);
  return true;
}

const char *StatementReader::read_access(gassign *assignment, Node *guard, Block *out) {
  tree left = gimple_assign_lhs(assignment), right = gimple_assign_rhs1(assignment);
  bool is_store = gimple_store_p(assignment);
  tree reference = is_store ? left : right;
  Type type;
  if (!is_gimple_reg_type(TREE_TYPE(reference))) {
    tree source = TREE_CODE(right) == CONSTRUCTOR ? NULL_TREE : right;
    bool is_whole = !source || int_size_in_bytes(TREE_TYPE(source)) == int_size_in_bytes(TREE_TYPE(left));
    return is_whole && read_fill(left, source, int_size_in_bytes(TREE_TYPE(left)), guard, out) ? nullptr
                                                                                               : unknown_operation;
  }
  bool is_bit_field = TREE_CODE(reference) == BIT_FIELD_REF ||
                      (TREE_CODE(reference) == COMPONENT_REF && DECL_BIT_FIELD(TREE_OPERAND(reference, 1)));
  Node *address = read_address(reference), *value = is_store ? read_value(right) : address;
  if (is_bit_field || !address || !value || !read_type(TREE_TYPE(reference), &type)) return unknown_operation;
  Site *site = new_site(is_store ? SITE_STORE : SITE_LOAD, assignment);
  site->alignment = (int)(get_object_alignment(reference) / BITS_PER_UNIT);
  int count = 0;
  for (tree part = reference; handled_component_p(part) && count < 4; part = TREE_OPERAND(part, 0))
    if (TREE_CODE(part) == ARRAY_REF && TREE_CODE(TREE_OPERAND(part, 1)) == SSA_NAME)
      site->subscripts[count++] = int_size_in_bytes(TREE_TYPE(part));
  Type stored = type.kind == KIND_BOOL ? scalar_type(KIND_UNSIGNED, 8) : type;
  if (is_store) {
    emit_store(out, site, guard, address, convert(stored, value));
    return nullptr;
  }
  value = emit_load(out, site, guard, stored, address)->result;
  values[left] = type.kind == KIND_BOOL ? negation(equal(value, constant(stored, 0))) : value;
  return nullptr;
}

const char *StatementReader::read_assignment(gassign *assignment, Node *guard, Block *out) {
  if (gimple_clobber_p(assignment)) return nullptr;
  if (gimple_vuse(assignment) || gimple_store_p(assignment) || gimple_assign_load_p(assignment)) {
    tree base = gimple_store_p(assignment) ? NULL_TREE : get_base_address(gimple_assign_rhs1(assignment));
    if (!base || TREE_CODE(base) != SSA_NAME) return read_access(assignment, guard, out);
  }
  tree name = gimple_assign_lhs(assignment);
  Node *value = gimple_assign_single_p(assignment)
                    ? read_value(gimple_assign_rhs1(assignment))
                    : read_operation(gimple_assign_rhs_code(assignment), TREE_TYPE(name), gimple_ops(assignment) + 1);
  values[name] = value;
  return value ? nullptr : unknown_operation;
}

const char *StatementReader::read_statement(gimple *statement, Node *guard, Block *out) {
  if (gimple_has_volatile_ops(statement) && !gimple_clobber_p(statement)) return ordered_access;
  if (stmt_could_throw_p(cfun, statement)) return "it may throw an exception; make what it calls noexcept";
  switch (gimple_code(statement)) {
  case GIMPLE_ASSIGN: return read_assignment(as_a<gassign *>(statement), guard, out);
  case GIMPLE_CALL: return read_call(as_a<gcall *>(statement), guard, out);
  case GIMPLE_COND:
    return read_value(gimple_cond_lhs(statement)) && read_value(gimple_cond_rhs(statement)) ? nullptr
                                                                                            : unknown_operation;
  case GIMPLE_SWITCH: return read_value(gimple_switch_index(as_a<gswitch *>(statement))) ? nullptr : unknown_operation;
  case GIMPLE_PHI:
    if (virtual_operand_p(gimple_phi_result(statement))) return nullptr;
    for (unsigned at = 0; at < gimple_phi_num_args(statement); at++)
      if (!read_value(gimple_phi_arg_def(statement, at))) return unknown_operation;
    return nullptr;
  case GIMPLE_LABEL:
    return FORCED_LABEL(gimple_label_label(as_a<glabel *>(statement)))
               ? "a label in it has its address taken; remove the label"
               : nullptr;
  case GIMPLE_DEBUG:
  case GIMPLE_NOP:
  case GIMPLE_PREDICT: return nullptr;
  case GIMPLE_ASM: return ordered_access;
  default: return "it leaves the function; use a mask instead";
  }
}

const char *obstacle_in(gimple *statement) {
  if (!target.vector_bytes) return "the target has no vector unit that the plugin knows; enable one, such as -msse2";
  Block unused = {};
  return StatementReader().read_statement(statement, truth(true), &unused);
}

} // namespace trowel
