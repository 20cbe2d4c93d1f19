/* The builtins. They are found by name, which survives precompiled headers and link-time optimisation. */
#include "gcc/bridge.h"

#include "langhooks.h"

namespace trowel {

namespace {

const char prefix[] = "__builtin_trowel_";

struct Builtin {
  const char *name;
  Marker marker;
  tree (*type)();
};

const Builtin builtins[] = {
    {"lane", LANE_MARKER, [] { return ptrdiff_type_node; }},
    {"load", MASK_MARKER, [] { return integer_type_node; }},
    {"store", MASK_MARKER, [] { return integer_type_node; }},
    {"reducef", TERM_MARKER, [] { return float_type_node; }},
    {"reduce", TERM_MARKER, [] { return double_type_node; }},
    {"scalef", SCALE_MARKER, [] { return float_type_node; }},
    {"scale", SCALE_MARKER, [] { return double_type_node; }},
    {"accumulator", ACCUMULATOR_MARKER,
     [] { return build_pointer_type(build_qualified_type(void_type_node, TYPE_QUAL_VOLATILE)); }},
};

} // namespace

void declare_markers() {
  for (const Builtin &builtin : builtins) {
    tree type = builtin.type();
    /* A marker reaches the linker only if -flto links without the plugin, so its symbol says what to do. */
    const char *symbol = ACONCAT(("add_fplugin_trowel_to_the_link_command__", builtin.name, nullptr));
    tree function = add_builtin_function(
        ACONCAT((prefix, builtin.name, nullptr)),
        builtin.marker == SCALE_MARKER ? build_function_type_list(type, type, type, type, NULL_TREE)
                                       : build_function_type_list(type, type, NULL_TREE),
        0, NOT_BUILT_IN, symbol, tree_cons(get_identifier("leaf"), NULL_TREE, NULL_TREE));
    TREE_READONLY(function) = 1;
    TREE_NOTHROW(function) = 1;
  }
}

Marker marker_named(tree function) {
  if (!function || !DECL_NAME(function)) return NO_MARKER;
  const char *name = IDENTIFIER_POINTER(DECL_NAME(function));
  if (strncmp(name, prefix, sizeof prefix - 1) != 0) return NO_MARKER;
  for (const Builtin &builtin : builtins)
    if (!strcmp(name + sizeof prefix - 1, builtin.name)) return builtin.marker;
  return NO_MARKER;
}

Marker marker_of(const gimple *statement) {
  return is_gimple_call(statement) && gimple_call_num_args(statement) > 0 ? marker_named(gimple_call_fndecl(statement))
                                                                          : NO_MARKER;
}

bool has_marker(function *fun, int kinds) {
  basic_block block;
  FOR_EACH_BB_FN(block, fun)
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      if (marker_of(gsi_stmt(at)) & kinds) return true;
  return false;
}

bool strip_markers(function *fun, int kinds) {
  bool has_changed = false;
  basic_block block;
  FOR_EACH_BB_FN(block, fun)
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
      gimple *call = gsi_stmt(at);
      Marker marker = marker_of(call);
      /* A constant mask hides nothing that the main pass needs, and would keep a dead branch alive. */
      if (!(marker & kinds) && !(marker == MASK_MARKER && TREE_CODE(gimple_call_arg(call, 0)) == INTEGER_CST)) continue;
      tree result = gimple_call_lhs(call);
      if (cgraph_node *caller = cgraph_node::get(fun->decl))
        if (cgraph_edge *edge = caller->get_edge(call)) cgraph_edge::remove(edge);
      gsi_replace(&at, result ? gimple_build_assign(result, gimple_call_arg(call, 0)) : gimple_build_nop(), true);
      has_changed = true;
    }
  return has_changed;
}

gimple *lane_marker_of(class loop *loop) {
  if (!loop_outer(loop) || !loop->header) return nullptr;
  for (gimple_stmt_iterator at = gsi_start_bb(loop->header); !gsi_end_p(at); gsi_next(&at)) {
    if (marker_of(gsi_stmt(at)) != LANE_MARKER) continue;
    tree lane = gimple_call_arg(gsi_stmt(at), 0);
    if (TREE_CODE(lane) == SSA_NAME && gimple_bb(SSA_NAME_DEF_STMT(lane)) == loop->header) return gsi_stmt(at);
  }
  return nullptr;
}

} // namespace trowel
