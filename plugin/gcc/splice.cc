/* Puts a rewritten region in the place of its old blocks. */
#include "gcc/writer.h"

namespace trowel {

namespace {

void replace_outside(tree name, tree replacement, const std::set<basic_block> &old_blocks) {
  imm_use_iterator uses;
  gimple *user;
  use_operand_p use;
  FOR_EACH_IMM_USE_STMT(user, uses, name) {
    if (old_blocks.count(gimple_bb(user))) continue;
    if (!replacement && !gimple_debug_bind_p(user)) continue;
    if (replacement) {
      FOR_EACH_IMM_USE_ON_STMT(use, uses) SET_USE(use, replacement);
    } else {
      gimple_debug_bind_reset_value(user);
    }
    update_stmt(user);
  }
}

/* Cuts the ties from the rest of the function to names that the old blocks define, and deletes those. */
void discard(const std::set<basic_block> &old_blocks, const std::vector<basic_block> &in_order) {
  for (basic_block block : in_order) {
    for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at)) {
      tree name = gimple_phi_result(at.phi());
      virtual_operand_p(name) ? mark_virtual_operand_for_renaming(name) : replace_outside(name, NULL_TREE, old_blocks);
    }
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
      tree name = gimple_get_lhs(gsi_stmt(at)), memory = gimple_vdef(gsi_stmt(at));
      if (name && TREE_CODE(name) == SSA_NAME) replace_outside(name, NULL_TREE, old_blocks);
      if (memory && TREE_CODE(memory) == SSA_NAME) mark_virtual_operand_for_renaming(memory);
    }
  }
  for (auto block = in_order.rbegin(); block != in_order.rend(); ++block) delete_basic_block(*block);
}

} // namespace

void write_span(const Span &span, const Reading &reading) {
  edge into_old = split_block_after_labels(span.entry);
  std::vector<basic_block> old_blocks = span.blocks;
  old_blocks[0] = into_old->dest;
  remove_edge(into_old);

  Program program = place_region(&reading.region);
  basic_block last = write_code(program.code, span.entry);
  std::vector<tree> outputs = names_of(program.outputs);
  Builder builder(last, UNKNOWN_LOCATION);
  std::set<basic_block> old_set(old_blocks.begin(), old_blocks.end());
  size_t next = 0;
  for (tree name : reading.names) {
    tree replacement = make_ssa_name(TREE_TYPE(name));
    builder.append(gimple_build_assign(replacement, builder.cast(TREE_TYPE(name), outputs[next++])));
    replace_outside(name, replacement, old_set);
  }
  std::vector<tree> merged; /* A new edge may move a PHI to a larger one, but its result stays. */
  for (gphi *phi : reading.phis) merged.push_back(gimple_phi_result(phi));
  edge out = make_single_succ_edge(last, span.exit, EDGE_FALLTHRU);
  for (tree name : merged)
    add_phi_arg(as_a<gphi *>(SSA_NAME_DEF_STMT(name)), builder.cast(TREE_TYPE(name), outputs[next++]), out,
                UNKNOWN_LOCATION);
  if (gphi *memory = get_virtual_phi(span.exit)) add_phi_arg(memory, gimple_vop(cfun), out, UNKNOWN_LOCATION);
  discard(old_set, old_blocks);
}

} // namespace trowel
