/* GCC's headers, and every difference between its versions 11 to 16. */
#ifndef TROWEL_GCC_GCC_H
#define TROWEL_GCC_GCC_H

/* GCC poisons names that the standard headers use, so those come first. */
#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "gcc-plugin.h"

#include "bversion.h"
#include "backend.h"
#include "target.h"
#include "tree.h"
#include "gimple.h"
#include "cfghooks.h"
#include "tree-pass.h"
#include "ssa.h"
#include "cgraph.h"
#include "diagnostic.h"
#include "alias.h"
#include "fold-const.h"
#include "stor-layout.h"
#include "cfganal.h"
#include "cfgloop.h"
#include "gimple-iterator.h"
#include "gimple-fold.h"
#include "gimple-walk.h"
#include "gimplify.h"
#include "internal-fn.h"
#include "tree-cfg.h"
#include "tree-eh.h"
#include "tree-into-ssa.h"
#include "value-query.h"

#include "core.h"

/* Declared here because their headers include others that some distributions leave out. */
unsigned int get_object_alignment(tree);
unsigned int early_inliner(function *);
void compute_fn_summary(cgraph_node *, bool);

#define TROWEL_GCC_MAJOR BUILDING_GCC_MAJOR

namespace trowel {

/* The range that earlier passes recorded for an integer, if any. */
inline bool recorded_range(tree name, wide_int *low, wide_int *high) {
#if TROWEL_GCC_MAJOR < 12
  return get_range_info(name, low, high) == VR_RANGE;
#else
  int_range<2> range;
  if (!get_global_range_query()->range_of_expr(range, name) || range.undefined_p() || range.varying_p()) return false;
  *low = range.lower_bound();
  *high = range.upper_bound();
  return true;
#endif
}

inline void silence_warnings(gimple *statement) {
#if TROWEL_GCC_MAJOR < 12
  gimple_set_no_warning(statement, true);
#else
  suppress_warning(statement);
#endif
}

inline tree without_warnings(tree reference) {
#if TROWEL_GCC_MAJOR < 12
  TREE_NO_WARNING(reference) = 1;
#else
  suppress_warning(reference);
#endif
  return reference;
}

} // namespace trowel

#endif
