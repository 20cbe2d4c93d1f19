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

tree Builder::x86_operation(const Node *node, const std::vector<tree> &operands) {
  Type type = node->type, source = node->operands[0]->type;
  int bytes = std::max(type_bytes(type), type_bytes(source));
  if (bytes < 16 || !x86_builtin("maxps")) return NULL_TREE;
  std::string floats = type.bits == 32 ? "ps" : "pd", width = std::to_string(8 * bytes);
  std::string suffix = bytes == 64 ? "512_mask" : bytes == 32 ? "256" : "";
  switch (node->op) {
  case OP_SCALE: return x86_call("scalef" + floats + width + "_mask", type, {operands[1], operands[2]});
  case OP_DISTANCES: return x86_call("psadbw" + width, type, operands);
  case OP_WIDE_PRODUCT: return x86_call("pmuludq" + (bytes == 16 ? width : suffix), type, operands);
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

/* Before 12.4, GCC may turn IFN_MASK_LOAD into a blend that reads every lane. It keeps these builtins as they are. */
tree Builder::load_under_mask_register(Type type, tree address, tree mask) {
  static const std::map<int, const char *> integers = {{8, "dquqi"}, {16, "dquhi"}, {32, "dqusi"}, {64, "dqudi"}};
  const char *element = type.kind != KIND_FLOAT || type.bits == 16 ? integers.at(type.bits)
                        : type.bits == 32                          ? "ups"
                                                                   : "upd";
  tree builtin = x86_builtin(("load" + (element + std::to_string(8 * type_bytes(type))) + "_mask").c_str());
  tree zeros = build_zero_cst(TREE_TYPE(TREE_TYPE(builtin)));
  return cast(write_type(type), call(builtin, {address, zeros, mask_bits(truth_type(type), mask)}));
}

tree Builder::gather(Type type, tree address, tree indices, tree mask) {
  bool has_mask_register = !VECTOR_MODE_P(TYPE_MODE(TREE_TYPE(mask)));
  std::string name = has_mask_register && type_bytes(type) < 64 ? "gather3" : "gather";
  name += (type.bits == 32 ? "siv" : "div") + std::to_string(type.lanes) + (type.bits == 32 ? "s" : "d") +
          (type.kind == KIND_FLOAT ? "f" : "i");
  tree builtin = x86_builtin(name.c_str()), zeros = build_zero_cst(TREE_TYPE(TREE_TYPE(builtin)));
  if (has_mask_register) mask = mask_bits(truth_type(type), mask);
  return cast(write_type(type),
              call(builtin, {zeros, address, indices, mask, build_int_cst(integer_type_node, type.bits / 8)}));
}

} // namespace trowel
