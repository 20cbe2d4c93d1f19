/* The entry point: arguments, the version check, and the three passes. */
#include "gcc/bridge.h"

#include "context.h"
#include "cpplib.h"
#include "plugin-version.h"

#define EXPORTED __attribute__((visibility("default")))
EXPORTED int plugin_is_GPL_compatible;

/* The link-time compiler has no preprocessor. */
extern cpp_reader *parse_in __attribute__((weak));

namespace trowel {

Options options;

namespace {

unsigned lower_function(function *fun) {
  if (!has_marker(fun, LANE_MARKER)) return strip_markers(fun, ANY_MARKER) ? TODO_cleanup_cfg : 0;
  loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
  describe_target(fun);
  Survey survey = find_spans(fun);
  release_region();
  loop_optimizer_finalize();
  free_dominance_info(CDI_DOMINATORS);
  for (const auto &refusal : survey.refusals) report_refusal(refusal.first, refusal.second);
  bool has_written = false;
  for (const Span &span : survey.spans) {
    Reading reading = read_span(span, survey);
    if (options.dumps) fprintf(stderr, ";; region at block %d of %s\n", span.entry->index, function_name(fun));
    bool has_improved = optimise_region(&reading.region, options.dumps ? stderr : nullptr);
    report_sites(reading.region);
    if (has_improved) write_span(span, reading);
    has_written |= has_improved;
    release_region();
  }
  strip_markers(fun, ANY_MARKER);
  if (!has_written) return TODO_cleanup_cfg;
  loops_state_set(LOOPS_NEED_FIXUP);
  mark_virtual_operands_for_renaming(fun);
  update_max_bb_count();
  return TODO_cleanup_cfg | TODO_update_ssa_only_virtuals | TODO_rebuild_alias;
}

unsigned strip_function(function *fun) {
  strip_markers(fun, ANY_MARKER);
  return 0;
}

class Pass : public gimple_opt_pass {
 public:
  Pass(const char *name, unsigned (*work)(function *))
      : gimple_opt_pass(
            {GIMPLE_PASS, name, OPTGROUP_LOOP | OPTGROUP_VEC, TV_PLUGIN_RUN, PROP_cfg | PROP_ssa, 0, 0, 0, 0}, g),
        work(work) {}
  unsigned execute(function *fun) override { return work(fun); }

 private:
  unsigned (*work)(function *);
};

void add_pass(const char *plugin, Pass *pass, pass_positioning_ops where, const char *anchor) {
  register_pass_info position = {pass, anchor, 1, where};
  register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, nullptr, &position);
}

void define_macro(void *, void *) {
  if (&parse_in && parse_in && !cpp_get_options(parse_in)->preprocessed) cpp_define(parse_in, "TROWEL_PLUGIN");
}

void start_unit(void *, void *) {
  if (&parse_in) declare_markers();
}

void check_function(void *function, void *) { check_grids(static_cast<tree>(function)); }

bool read_arguments(const plugin_name_args *plugin) {
  const std::pair<const char *, bool *> flags[] = {
      {"report", &options.reports}, {"strict", &options.is_strict}, {"dump", &options.dumps}};
  for (int at = 0; at < plugin->argc; at++) {
    const plugin_argument &argument = plugin->argv[at];
    const auto *flag = std::find_if(std::begin(flags), std::end(flags),
                                    [&](const auto &known) { return !strcmp(known.first, argument.key); });
    if (flag == std::end(flags))
      error("unknown argument %<-fplugin-arg-%s-%s%>; use %qs, %qs or %qs", plugin->base_name, argument.key, "report",
            "strict", "dump");
    else if (argument.value)
      error("%<-fplugin-arg-%s-%s%> takes no value; remove %<=%s%>", plugin->base_name, argument.key, argument.value);
    else
      *flag->second = true;
  }
  return !seen_error();
}

/* GCC's own check compares the whole configure line, whose paths some installers rewrite. */
std::string identity_of(const plugin_gcc_version &version) {
  std::string identity = std::string(version.basever) + " (" + version.datestamp + ")";
  if (const char *option = strstr(version.configuration_arguments, "--target=")) {
    const char *machine = strchr(option, '=') + 1;
    identity += " for " + std::string(machine, strcspn(machine, " "));
  }
  return identity;
}

/* Must use nothing of GCC's, whose symbols may be missing. */
bool is_built_for(const plugin_gcc_version *running, const char *path) {
  std::string built = identity_of(gcc_version), found = identity_of(*running);
  if (built == found) return true;
  fprintf(stderr,
          "%s: error: this plugin was built for GCC %s, but this is GCC %s; rebuild it with "
          "'make GCC=COMPILER BUILD=FOLDER'\n",
          path, built.c_str(), found.c_str());
  return false;
}

plugin_info description = {"0.2.0",
                           "Vectorises Trowel lane loops. Arguments: report (a remark for each lane loop and access), "
                           "strict (a lane loop that stays scalar is an error), dump (the IR after each step)."};

} // namespace
} // namespace trowel

EXPORTED int plugin_init(plugin_name_args *plugin, plugin_gcc_version *version) {
  using namespace trowel;
  if (!is_built_for(version, plugin->full_name) || !read_arguments(plugin)) return 1;
  const char *name = plugin->base_name;
  register_callback(name, PLUGIN_INFO, nullptr, &description);
  register_callback(name, PLUGIN_PRAGMAS, define_macro, nullptr); /* the one event that -E has too */
  register_callback(name, PLUGIN_START_UNIT, start_unit, nullptr);
  register_callback(name, PLUGIN_PRE_GENERICIZE, check_function, nullptr);
  add_pass(name, new Pass("trowel_prepare", prepare_function), PASS_POS_INSERT_AFTER, "einline");
  /* After inlining and cloning, and before unrolling takes the loops apart. */
  add_pass(name, new Pass("trowel", lower_function), PASS_POS_INSERT_BEFORE, "cunrolli");
  /* For code that was optimised at compile time and is linked with -O0. */
  add_pass(name, new Pass("trowel_strip", strip_function), PASS_POS_INSERT_BEFORE, "optimized");
  return 0;
}
