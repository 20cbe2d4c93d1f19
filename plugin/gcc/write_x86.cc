/* x86 instructions that GIMPLE cannot express, or that GCC does not reliably find. */
#include "gcc/writer.h"

namespace trowel {

namespace {

enum { CURRENT_ROUNDING = 4 };

/* x86's maximum of floats is exactly a > b ? a : b. */
const char *extreme_in(const Node *select) {
  const Node *condition = select->operands[0];
  if (condition->op != OP_LESS || select->type.kind != KIND_FLOAT || select->type.bits < 32) return nullptr;
  bool takes_lesser = select->operands[1] == condition->operands[0];
  if (select->operands[1] != condition->operands[!takes_lesser] ||
      select->operands[2] != condition->operands[takes_lesser])
    return nullptr;
  return takes_lesser ? "min" : "max";
}

} // namespace

/* A builtin named _mask also takes what off lanes get, a mask, and for floats a rounding mode. */
tree Builder::x86_call(const std::string &name, Type type, std::vector<tree> arguments) {
  tree builtin = x86_builtin(name.c_str()), result = TREE_TYPE(TREE_TYPE(builtin));
  std::vector<tree> extras = {build_zero_cst(result), integer_minus_one_node,
                              build_int_cst(integer_type_node, CURRENT_ROUNDING)};
  size_t missing = type_num_arguments(TREE_TYPE(builtin)) - arguments.size();
  arguments.insert(arguments.end(), extras.begin(), extras.begin() + missing);
  return cast(write_type(type), call(builtin, arguments));
}

/* A piece of a mask register, or two side by side. */
tree Builder::regrouped_mask(const Node *node, const std::vector<tree> &operands) {
  static const std::map<int, std::string> modes = {{8, "qi"}, {16, "hi"}, {32, "si"}, {64, "di"}};
  Type source = node->operands[0]->type;
  tree bits = mask_bits(source, operands[0]);
  if (node->op == OP_BUILD)
    bits = call(x86_builtin(("kunpck" + modes.at(node->type.lanes)).c_str()), {mask_bits(source, operands[1]), bits});
  else if (node->value)
    bits = call(x86_builtin(("kshiftri" + modes.at(source.lanes)).c_str()),
                {bits, build_int_cst(integer_type_node, node->value)});
  bits = cast(write_type(scalar_type(KIND_UNSIGNED, node->type.lanes)), bits);
  return cast(write_type(node->type), opaque("=k", bits));
}

tree Builder::x86_operation(const Node *node, const std::vector<tree> &operands) {
  Type type = node->type, source = node->operands[0]->type;
  if (type.kind == KIND_BOOL && (node->op == OP_BUILD || node->op == OP_EXTRACT)) return regrouped_mask(node, operands);
  int bytes = std::max(type_bytes(type), type_bytes(source));
  if (bytes < 16 || !x86_builtin("maxps")) return NULL_TREE;
  std::string floats = type.bits == 32 ? "ps" : "pd", width = std::to_string(8 * bytes);
  std::string suffix = bytes == 64 ? "512_mask" : bytes == 32 ? "256" : "";
  std::string integers = (type.bits == 8 ? "b" : "w") + (bytes == 64 ? suffix : width);
  std::string sign = type.kind == KIND_UNSIGNED ? "u" : "";
  switch (node->op) {
  case OP_SATURATED_PACK:
    return x86_call("pack" + (sign.empty() ? "s" : sign) + (type.bits == 8 ? "sw" : "sd") + integers, type, operands);
  case OP_SATURATED_ADD: return x86_call("padd" + sign + "s" + integers, type, operands);
  case OP_SATURATED_SUBTRACT: return x86_call("psub" + sign + "s" + integers, type, operands);
  case OP_MEAN: return x86_call("pavg" + integers, type, operands);
  case OP_HIGH_PRODUCT: return x86_call("pmulh" + sign + integers, type, operands);
  case OP_SCALE: return x86_call("scalef" + floats + width + "_mask", type, {operands[1], operands[2]});
  case OP_DOT_QUADS:
    return x86_call("vpdpbusd_v" + std::to_string(type.lanes) + "si", type, {operands[2], operands[0], operands[1]});
  case OP_COMPRESS:
    return x86_call(std::string("compress") + (type.bits == 32 ? "s" : "d") + (type.kind == KIND_FLOAT ? "f" : "i") +
                        width + "_mask",
                    type, {operands[0], build_zero_cst(write_type(type)), mask_bits(truth_type(type), operands[1])});
  case OP_DISTANCES: return x86_call("psadbw" + width, type, operands);
  case OP_WIDE_PRODUCT: return x86_call("pmuludq" + (bytes == 16 ? width : suffix), type, operands);
  case OP_PERMUTE: { /* GCC 12 takes some permutes of eight doubles for vpermilpd, which cannot leave a 128-bit part. */
    if (type.kind != KIND_FLOAT || type.bits != 64 || type.lanes != 8) return NULL_TREE;
    tree words = write_type(with_kind(type, KIND_UNSIGNED));
    return cast(write_type(type),
                assign(words, VEC_PERM_EXPR, cast(words, operands[0]), cast(words, operands[1]), operands[2]));
  }
  case OP_SELECT:
    return extreme_in(node) ? x86_call(extreme_in(node) + floats + suffix, type, {operands[1], operands[2]})
                            : NULL_TREE;
  case OP_CONVERT:
    if (type.kind != KIND_FLOAT || source.kind != KIND_FLOAT || type.bits + source.bits != 48 || bytes < 32 ||
        !x86_builtin("vcvtph2ps256"))
      return NULL_TREE;
    if (source.bits == 16) return x86_call(bytes == 64 ? "vcvtph2ps512_mask" : "vcvtph2ps256", type, operands);
    return x86_call("vcvtps2ph" + suffix, type, {operands[0], build_int_cst(integer_type_node, CURRENT_ROUNDING)});
  default: return NULL_TREE;
  }
}

/* Not IFN_MASK_LOAD and IFN_MASK_STORE: GCC 12 may turn the first into a blend that reads every lane, and takes
   neither to touch an object smaller than the vector. */
tree Builder::masked_access(Type type, tree address, tree value, tree mask) {
  static const std::map<int, const char *> integers = {{8, "qi"}, {16, "hi"}, {32, "si"}, {64, "di"}};
  std::string verb = value ? "store" : "load", floats = type.bits == 32 ? "ps" : "pd";
  bool is_float = type.kind == KIND_FLOAT && type.bits >= 32,
       has_mask_register = !VECTOR_MODE_P(TYPE_MODE(TREE_TYPE(mask)));
  std::string name = has_mask_register
                         ? verb + (is_float ? "u" + floats : std::string("dqu") + integers.at(type.bits)) +
                               std::to_string(8 * type_bytes(type)) + "_mask"
                         : "mask" + verb +
                               (is_float          ? floats
                                : type.bits == 32 ? "d"
                                                  : "q") +
                               (type_bytes(type) == 32 ? "256" : "");
  tree builtin = x86_builtin(name.c_str());
  /* GCC would join a masked store of part of a register into one vextract, which faults on lanes that are off. */
  if (value && has_mask_register && type_bytes(type) < 64) value = opaque("=v", value);
  std::vector<tree> arguments = {address, has_mask_register ? mask_bits(truth_type(type), mask) : mask};
  if (has_mask_register)
    arguments.insert(arguments.begin() + 1, value ? value : build_zero_cst(TREE_TYPE(TREE_TYPE(builtin))));
  else if (value)
    arguments.push_back(value);
  tree result = call(builtin, arguments);
  return value ? NULL_TREE : cast(write_type(type), result);
}

/* A builtin's name counts the elements that would fill its vector of indices; AVX2's names for halves differ. */
tree Builder::gather(const Instruction *instruction) {
  Type type = instruction->node->type, indices = instruction->value->node->type;
  tree mask = name_of(instruction->mask);
  bool has_mask_register = !VECTOR_MODE_P(TYPE_MODE(TREE_TYPE(mask))),
       is_half = !has_mask_register && indices.bits > type.bits;
  std::string name = has_mask_register && type_bytes(indices) < 64 ? "gather3" : "gather";
  name += (indices.bits == 32 ? "siv" : "div") +
          std::to_string(is_half ? type.lanes : 8 * type_bytes(indices) / type.bits) + (type.bits == 32 ? "s" : "d") +
          (type.kind == KIND_FLOAT ? "f" : "i") + (is_half ? "256" : "");
  tree builtin = x86_builtin(name.c_str()), zeros = build_zero_cst(TREE_TYPE(TREE_TYPE(builtin)));
  if (has_mask_register) mask = mask_bits(truth_type(type), mask);
  tree origin = instruction->address ? address_of(instruction) : null_pointer_node;
  tree scale = build_int_cst(integer_type_node, instruction->address ? type.bits / 8 : 1);
  return cast(write_type(type), call(builtin, {zeros, origin, name_of(instruction->value), mask, scale}));
}

} // namespace trowel
