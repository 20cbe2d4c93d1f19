#include "core.h"

#include "analysis/pointer.h"
#include "ir/attempt.h"
#include "ir/print.h"
#include "ir/rewrite.h"
#include "ir/verify.h"
#include "lower/region/passes.h"
#include "lower/region/versions.h"

/* Units of work, each about one small allocation: a fixed allowance, and so much for each statement and node. */
enum { BASE_BUDGET = 4000000, BUDGET_PER_NODE = 1000 };

Target target;

typedef struct {
  Region *region;
  FILE *dump;
} Pipeline;

static void run(const Pipeline *pipeline, const char *name, void (*pass)(Region *)) {
  if (pass != pad_tiles) find_tiles(pipeline->region);
  pass(pipeline->region);
  const char *fault = find_fault(pipeline->region);
  if (!fault) tidy(pipeline->region);
  if (pipeline->dump) {
    fprintf(pipeline->dump, ";; after %s\n", name);
    print_region(pipeline->dump, pipeline->region);
  }
  if (fault) give_up(arena_format("the step \"%s\" made a faulty plan (%s); please report this loop", name, fault));
}

static void keep(Region *region) { (void)region; }

static void optimise(const Pipeline *pipeline) {
  run(pipeline, "fold tables", fold_tables);
  run(pipeline, "reuse values", reuse_values);
  run(pipeline, "stage indices", stage_indices);
  run(pipeline, "forward tiles", forward_tiles);
  run(pipeline, "count again", count_loops);
  run(pipeline, "separate few rows", separate_few_rows);
  run(pipeline, "fuse", fuse_loops);
  run(pipeline, "reuse again", reuse_values);
  run(pipeline, "trim to demand", trim_to_demand);
  run(pipeline, "dots in place", place_dots);
  run(pipeline, "merge axes", merge_axes);
  run(pipeline, "untile", untile_rows);
  run(pipeline, "sink accumulating loops", sink_accumulating_loops);
  run(pipeline, "unroll again", unroll_inner_loops);
  run(pipeline, "forward again", forward_tiles);
  run(pipeline, "fuse again", fuse_loops);
  run(pipeline, "prefetch", prefetch_rows);
  run(pipeline, "vectorise", lower_nests);
}

/* The region once for the arguments that it nearly always has, if that shows more, and once for any. */
static void optimise_versions(const Pipeline *pipeline) {
  Region *region = pipeline->region, usual = *region;
  Node *has_unit_strides = target.favours_size ? NULL : assume_unit_strides(&usual);
  Node *keeps_sources = target.favours_size ? NULL : assume_unchanged_sources(&usual);
  Node *is_usual = both(has_unit_strides ?: truth(true), keeps_sources ?: truth(true));
  if (has_unit_strides || keeps_sources) optimise(&(Pipeline){&usual, pipeline->dump});
  if (!keeps_sources || !is_true(is_usual)) {
    FOR_EACH(site, region->sites) {
      site->fused_into = NULL;
      site->is_declined = false;
    }
    optimise(pipeline);
  }
  if (!has_unit_strides && !keeps_sources) return;
  FOR_EACH(site, region->sites)
    if (has_unit_strides && site->kind == SITE_LOOP && site->remark && !site->is_declined)
      site->remark = arena_format("%s, strides of 1 tested at run time", site->remark);
  choose_version(&usual, is_usual, *region);
  *region = usual;
}

static void run_steps(void *argument) {
  const Pipeline *pipeline = argument;
  Region *region = pipeline->region;
  run(pipeline, "read", keep);
  Block prologue = take_prologue(region);
  Region original = *region;
  Node *has_moderate_sizes = bound_sizes(region);
  run(pipeline, "count loops", count_loops);
  has_moderate_sizes = both(has_moderate_sizes, assume_no_wrapping(region));
  run(pipeline, "expand small dots", expand_small_dots);
  run(pipeline, "unroll inner loops", unroll_inner_loops);
  optimise_versions(pipeline);
  if (!is_true(has_moderate_sizes)) choose_version(region, has_moderate_sizes, as_fallback(original));
  restore_prologue(region, prologue);
  run(pipeline, "pad tiles", pad_tiles);
}

bool optimise_region(Region *region, FILE *dump) {
  long size = 0;
  FOR_EACH(statement, region->body) size += all_nodes(statement).count;
  const char *failure = attempt_within(BASE_BUDGET + BUDGET_PER_NODE * size, run_steps, &(Pipeline){region, dump});
  bool has_improved = false;
  FOR_EACH(site, region->sites) {
    if (failure) {
      site->remark = site->kind == SITE_LOOP ? failure : NULL;
      site->is_declined = site->kind == SITE_LOOP;
    } else if (site->fused_into && site->fused_into != site) {
      site->is_declined = site->fused_into->is_declined;
      site->remark = site->is_declined ? site->fused_into->remark : "fused with another lane loop";
    } else if (site->kind == SITE_LOOP && !site->remark) {
      site->remark = "removed, since nothing needs what it does";
    }
    has_improved |= site->kind == SITE_LOOP && !site->is_declined;
  }
  return has_improved;
}

void release_region(void) {
  nodes_reset();
  arena_release();
}
