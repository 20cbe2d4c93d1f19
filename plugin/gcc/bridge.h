/* The parts of the bridge, as they see one another. */
#ifndef TROWEL_GCC_BRIDGE_H
#define TROWEL_GCC_BRIDGE_H

#include "gcc/gcc.h"

namespace trowel {

struct Options {
  bool reports, is_strict, dumps;
};
extern Options options;

/* markers.cc */
enum Marker {
  NO_MARKER = 0,
  LANE_MARKER = 1,
  MASK_MARKER = 2,
  TERM_MARKER = 4,
  ACCUMULATOR_MARKER = 8,
  SCALE_MARKER = 16,
  ANY_MARKER = 31
};
void declare_markers();
Marker marker_named(tree function);
Marker marker_of(const gimple *statement);
bool has_marker(function *fun, int kinds);
bool strip_markers(function *fun, int kinds);

/* The lane marker of a lane loop; null for any other loop. */
gimple *lane_marker_of(class loop *loop);

/* prepare.cc: before the early optimisations. Returns TODO flags. */
unsigned prepare_function(function *fun);

/* races.cc: on a function's syntax tree. */
void check_grids(tree function);

/* regions.cc: blocks from `entry` up to, but without, `exit`. */
struct Span {
  basic_block entry, exit;
  std::vector<basic_block> blocks; /* in reverse postorder */
  std::set<tree> local_objects;    /* automatic variables that only these blocks name */
};

struct Survey {
  std::vector<Span> spans;
  std::map<basic_block, basic_block> dominators;
  std::map<gimple *, const char *> refusals; /* lane marker outside every span -> why */
};

/* Needs loops with preheaders and simple latches. */
Survey find_spans(function *fun);

/* read.cc. The region's outputs are the values of `names`, then those that the exit block's PHIs receive. */
struct Reading {
  Region region;
  std::vector<tree> names;
  std::vector<gphi *> phis;
};
Reading read_span(const Span &span, const Survey &survey);

/* Why the IR cannot express a statement, or null. */
const char *obstacle_in(gimple *statement);
bool is_dot_call(const gimple *statement);

/* splice.cc: puts the region's code in place of the span. */
void write_span(const Span &span, const Reading &reading);

/* types.cc */
bool read_type(tree type, Type *result);
tree write_type(Type type);

/* target.cc */
void describe_target(function *fun);

/* The memory reference of a load's or a store's site. */
tree reference_of(const Site *site);

/* An x86 builtin by its name without __builtin_ia32_, or null. */
tree x86_builtin(const char *name);

/* Whether a vector conversion is one instruction that GCC takes as a plain cast. */
bool converts_directly(Type from, Type to);

/* The internal function or else the x86 builtin that does an optional operation on the type. */
internal_fn internal_function_for(Op op, tree type);
tree x86_builtin_for(Op op, Type type);

/* report.cc */
location_t source_position(const gimple *statement);
void report_sites(const Region &region);
void report_refusal(const gimple *lane_marker, const char *reason);

} // namespace trowel

#endif
