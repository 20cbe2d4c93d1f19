/* A program to GIMPLE, one instruction at a time. */
#ifndef TROWEL_GCC_WRITER_H
#define TROWEL_GCC_WRITER_H

#include "gcc/bridge.h"

namespace trowel {

inline tree asm_operand(const char *constraint, tree value) {
  return build_tree_list(build_tree_list(NULL_TREE, build_string((int)strlen(constraint) + 1, constraint)), value);
}

inline tree name_of(const Instruction *instruction) {
  return instruction ? static_cast<tree>(instruction->name) : NULL_TREE;
}

inline std::vector<tree> names_of(Code code) {
  std::vector<tree> names;
  FOR_EACH(instruction, code) names.push_back(name_of(instruction));
  return names;
}

/* The constraint of an asm's result. */
#ifdef TARGET_SSE2
#define IN_VECTOR_REGISTER "=v"
#else
#define IN_VECTOR_REGISTER "=w"
#endif

/* Appends statements to the end of one block. */
class Builder {
 public:
  Builder(basic_block block, location_t position) : block(block), position(position) {}

  void append(gimple *statement);
  tree assign(tree type, tree_code code, tree first, tree second = NULL_TREE, tree third = NULL_TREE);
  tree assign(tree expression);
  tree call(gcall *call, tree type);
  tree call(tree function, const std::vector<tree> &arguments);

  /* The same value or, for vectors, the same bits in another type. */
  tree cast(tree type, tree value);

  /* Each returns what an instruction of its kind yields, if anything. */
  tree compute(const Instruction *instruction);
  tree perform(const Instruction *instruction);
  tree advance(const Instruction *instruction);

 private:
  tree leaf(const Node *node, int alignment);
  tree operation(const Node *node, const std::vector<tree> &operands);
  void hide_position_in(const Node *address);
  tree wrapping(tree_code code, tree type, tree first, tree second);
  tree conversion(const Node *node, tree operand);
  tree kept_rounded(const Node *node, tree value);
  tree function(const Node *node, const std::vector<tree> &operands);
  tree constructor(tree type, const std::vector<tree> &elements);
  tree splat_of(const Node *node, tree scalar);

  tree opaque(const char *constraint, tree value); /* a copy that GCC cannot see through */
  tree mask_bits(Type type, tree mask);
  tree any_lane(const Node *node, tree mask);

  tree access(const Instruction *instruction);
  tree address_of(const Instruction *instruction);

  void barrier(tree address);

  /* write_x86.cc */
  tree x86_operation(const Node *node, const std::vector<tree> &operands); /* null if there is no special way */
  tree regrouped_mask(const Node *node, const std::vector<tree> &operands);
  tree x86_call(const std::string &name, Type type, std::vector<tree> arguments);
  tree masked_access(Type type, tree address, tree value, tree mask);
  tree gather(const Instruction *instruction);

  basic_block block;
  location_t position;
};

/* Writes the code at the end of a block, and returns the block in which it ends. */
basic_block write_code(Code code, basic_block first);

} // namespace trowel

#endif
