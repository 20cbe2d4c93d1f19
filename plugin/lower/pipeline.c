#include "core.h"

#include "analysis/pointer.h"
#include "ir/attempt.h"
#include "ir/print.h"
#include "ir/rewrite.h"
#include "ir/verify.h"
#include "lower/passes.h"

/* Units of work, each about one small allocation: a fixed allowance, and so much for each statement and node. */
enum { BASE_BUDGET = 4000000, BUDGET_PER_NODE = 2000 };

Target target;

typedef struct {
  Region *region;
  FILE *dump;
} Pipeline;

static void run(const Pipeline *pipeline, const char *name, void (*pass)(Region *)) {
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

static void run_steps(void *argument) {
  const Pipeline *pipeline = argument;
  run(pipeline, "read", keep);
  find_tiles(pipeline->region);
  run(pipeline, "count loops", count_loops);
  run(pipeline, "unroll inner loops", unroll_inner_loops);
  find_tiles(pipeline->region);
  run(pipeline, "vectorise", lower_nests);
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
