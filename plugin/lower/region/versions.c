#include "lower/region/versions.h"

#include "lower/lowering.h"

Region as_fallback(Region region) {
  rewrite_region(&(Rewriter){0}, &region);
  FOR_EACH(statement, region.body)
    if (statement->loop) statement->loop->is_fallback = true;
  return region;
}

void choose_version(Region *region, Node *condition, Region other) {
  if (is_true(condition)) return;
  condition = as_one_test(condition);
  Block body = {0};
  Nodes outputs = {0};
  emit_all(&body, region->body, condition);
  emit_all(&body, other.body, negation(condition));
  for (int at = 0; at < region->outputs.count; at++)
    PUSH(outputs, choose(condition, region->outputs.items[at], other.outputs.items[at]));
  region->body = body;
  region->outputs = outputs;
}
