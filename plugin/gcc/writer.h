/* IR to GIMPLE, one operation at a time. write.cc decides nothing but where each goes. */
#ifndef TROWEL_GCC_WRITER_H
#define TROWEL_GCC_WRITER_H

#include "gcc/bridge.h"

namespace trowel {

inline tree asm_operand(const char *constraint, tree value) {
  return build_tree_list(build_tree_list(NULL_TREE, build_string((int)strlen(constraint) + 1, constraint)), value);
}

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

  tree in_register(Type type, tree loaded);
  tree leaf(const Node *node);
  tree operation(const Node *node, const std::vector<tree> &operands);

  /* Makes a load, store, call or hint. `address` is without the constant `offset`. Returns the result, if any. */
  tree statement(const Statement *statement, tree address, int64_t offset, tree value, tree mask,
                 const std::vector<tree> &arguments);

 private:
  void hide_position_in(const Node *address);
  tree wrapping(tree_code code, tree type, tree first, tree second);
  tree conversion(const Node *node, tree operand);
  tree function(const Node *node, const std::vector<tree> &operands);
  tree constructor(tree type, const std::vector<tree> &elements);
  tree splat_of(const Node *node, tree scalar);

  tree opaque(const char *constraint, tree value); /* a copy that GCC cannot see through */
  tree mask_bits(Type type, tree mask);
  tree any_lane(const Node *node, tree mask);

  tree access(const Statement *access, tree address, int64_t offset, tree value, tree mask);

  void barrier(tree address);

  /* write_x86.cc */
  tree x86_operation(const Node *node, const std::vector<tree> &operands); /* null if there is no special way */
  tree x86_call(const std::string &name, Type type, std::vector<tree> arguments);
  tree masked_access(Type type, tree address, tree value, tree mask);
  tree gather(Type type, tree address, tree indices, tree mask);

  basic_block block;
  location_t position;
};

/* Writes the region after `*block`, and moves that on to its last block. Returns the values of its outputs. */
std::vector<tree> write_region(const Region &region, basic_block *block);

} // namespace trowel

#endif
