/* Before GCC's early optimisations: helpers that lane bodies call are inlined whatever their size, and markers
   that the main pass will not need are removed, so that other code compiles as it would without them. */
#include "gcc/bridge.h"

namespace trowel {

namespace {

enum { MAX_HELPER_DEPTH = 16, MAX_INLINED_BLOCKS = 20000 };

/* glibc gives a thread this much stack when the limit is "unlimited"; other libraries give less. */
const HOST_WIDE_INT thread_stack_bytes = 2 << 20;

bool is_in_lane_loop(basic_block block) {
  for (class loop *loop = block->loop_father; loop; loop = loop_outer(loop))
    if (lane_marker_of(loop)) return true;
  return false;
}

bool is_helper(tree callee) { return DECL_DECLARED_INLINE_P(callee) || !TREE_PUBLIC(callee); }

bool calls_itself(cgraph_node *node) {
  for (cgraph_edge *edge = node->callees; edge; edge = edge->next_callee)
    if (edge->callee == node) return true;
  return false;
}

std::set<tree> helpers_in_lane_loops(function *fun) {
  std::set<tree> helpers;
  basic_block block;
  FOR_EACH_BB_FN(block, fun)
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
      tree decl = is_gimple_call(gsi_stmt(at)) ? gimple_call_fndecl(gsi_stmt(at)) : NULL_TREE;
      cgraph_node *callee = decl && decl != fun->decl ? cgraph_node::get(decl) : nullptr;
      if (!callee || !callee->definition || !is_helper(decl) || calls_itself(callee)) continue;
      if (!DECL_UNINLINABLE(decl) && !DECL_DISREGARD_INLINE_LIMITS(decl) && is_in_lane_loop(block))
        helpers.insert(decl);
    }
  return helpers;
}

unsigned inline_helpers(function *fun) {
  unsigned todo = 0;
  for (int depth = 0; depth < MAX_HELPER_DEPTH && n_basic_blocks_for_fn(fun) < MAX_INLINED_BLOCKS; depth++) {
    std::set<tree> helpers = helpers_in_lane_loops(fun);
    if (helpers.empty()) break;
    if (depth == 0) { /* The clean-up after GCC's own round left the call graph stale. */
      cgraph_edge::rebuild_edges();
      compute_fn_summary(cgraph_node::get(fun->decl), true);
    }
    for (tree helper : helpers) DECL_DISREGARD_INLINE_LIMITS(helper) = 1;
    unsigned more = early_inliner(fun);
    for (tree helper : helpers) DECL_DISREGARD_INLINE_LIMITS(helper) = 0;
    if (!more) break;
    todo |= more | TODO_cleanup_cfg | TODO_rebuild_cgraph_edges;
  }
  return todo;
}

void warn_of_large_tiles(function *fun) {
  unsigned at;
  tree variable;
  FOR_EACH_LOCAL_DECL(fun, at, variable) {
    if (!VAR_P(variable) || is_global_var(variable) || TREE_CODE(TREE_TYPE(variable)) != ARRAY_TYPE ||
        DECL_ABSTRACT_ORIGIN(variable))
      continue;
    HOST_WIDE_INT bytes = int_size_in_bytes(TREE_TYPE(variable));
    if (bytes >= thread_stack_bytes)
      warning_at(DECL_SOURCE_LOCATION(variable), 0,
                 "tile %qD takes %wd KiB, which may be too large for the stack of a thread; make it smaller or "
                 "allocate it on the heap",
                 variable, bytes >> 10);
  }
}

void refuse_all(function *fun) {
  basic_block block;
  FOR_EACH_BB_FN(block, fun)
    if (block->loop_father && block == block->loop_father->header && lane_marker_of(block->loop_father))
      report_refusal(lane_marker_of(block->loop_father), "optimisation is off; compile with -O1 or higher");
}

} // namespace

unsigned prepare_function(function *fun) {
  if (!has_marker(fun, ANY_MARKER)) return 0;
  bool has_lanes = has_marker(fun, LANE_MARKER);
  if (has_lanes) warn_of_large_tiles(fun);
  if (!optimize || optimize_debug) {
    refuse_all(fun);
    strip_markers(fun, ANY_MARKER);
    return 0;
  }
  unsigned todo = has_lanes ? inline_helpers(fun) : 0;
  int unneeded = ACCUMULATOR_MARKER;
  if (!has_lanes) unneeded |= is_helper(fun->decl) ? MASK_MARKER : MASK_MARKER | TERM_MARKER | SCALE_MARKER;
  strip_markers(fun, unneeded);
  return todo;
}

} // namespace trowel
