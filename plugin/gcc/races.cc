/* Under OpenMP a grid's programs are threads, so a reduction into a variable from outside the grid is a race. */
#include "gcc/bridge.h"

namespace trowel {

namespace {

tree find_grid_extent(tree *node, int *, void *) {
  bool is_extent =
      VAR_P(*node) && DECL_NAME(*node) && !strncmp(IDENTIFIER_POINTER(DECL_NAME(*node)), "trowel_grid_", 12);
  return is_extent ? *node : NULL_TREE;
}

tree collect_own_variables(tree *node, int *, void *own) {
  if (TREE_CODE(*node) == BIND_EXPR)
    for (tree variable = BIND_EXPR_VARS(*node); variable; variable = DECL_CHAIN(variable))
      if (!TREE_STATIC(variable)) static_cast<std::set<tree> *>(own)->insert(variable);
  return NULL_TREE;
}

tree find_own_part(tree *node, int *, void *own) {
  bool is_own = static_cast<std::set<tree> *>(own)->count(*node) || (VAR_P(*node) && DECL_THREAD_LOCAL_P(*node));
  return is_own || TREE_CODE(*node) == CALL_EXPR ? *node : NULL_TREE;
}

tree check_accumulator(tree *node, int *descends, void *own) {
  if (TREE_CODE(*node) == OMP_CRITICAL || TREE_CODE(*node) == OMP_PARALLEL) *descends = 0;
  if (TREE_CODE(*node) != CALL_EXPR || marker_named(get_callee_fndecl(*node)) != ACCUMULATOR_MARKER) return NULL_TREE;
  if (!walk_tree_without_duplicates(&CALL_EXPR_ARG(*node, 0), find_own_part, own))
    error_at(linemap_resolve_location(line_table, EXPR_LOCATION(*node), LRK_MACRO_EXPANSION_POINT, nullptr),
             "reducing into a variable from outside %qs is a race between threads; reduce into a local variable, and "
             "combine that with %qs or its kin",
             "tl_grid", "tl_atomic_add");
  return NULL_TREE;
}

tree find_grid(tree *node, int *, void *) {
  if (TREE_CODE(*node) != OMP_FOR) return NULL_TREE;
  bool is_grid = walk_tree_without_duplicates(&OMP_FOR_COND(*node), find_grid_extent, nullptr) ||
                 walk_tree_without_duplicates(&OMP_FOR_PRE_BODY(*node), find_grid_extent, nullptr);
  return is_grid ? *node : NULL_TREE;
}

tree check_parallel(tree *node, int *, void *) {
  if (TREE_CODE(*node) != OMP_PARALLEL || !OMP_PARALLEL_COMBINED(*node)) return NULL_TREE;
  tree grid = walk_tree_without_duplicates(&OMP_PARALLEL_BODY(*node), find_grid, nullptr);
  if (!grid) return NULL_TREE;
  std::set<tree> own;
  walk_tree_without_duplicates(&OMP_FOR_BODY(grid), collect_own_variables, &own);
  for (int axis = 0; axis < TREE_VEC_LENGTH(OMP_FOR_INIT(grid)); axis++)
    own.insert(TREE_OPERAND(TREE_VEC_ELT(OMP_FOR_INIT(grid), axis), 0));
  walk_tree_without_duplicates(&OMP_FOR_BODY(grid), check_accumulator, &own);
  return NULL_TREE;
}

} // namespace

void check_grids(tree function) {
  if (flag_openmp) walk_tree_without_duplicates(&DECL_SAVED_TREE(function), check_parallel, nullptr);
}

} // namespace trowel
