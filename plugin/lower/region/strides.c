/* A kernel on views has run-time strides, and is nearly always called with the last one equal to 1. The region is
   compiled once for that case, where every analysis sees contiguous rows, and once for any strides. */
#include "analysis/path.h"
#include "analysis/pointer.h"
#include "ir/rewrite.h"
#include "lower/region/versions.h"

/* The input that is the access's stride in elements along its innermost lane loop, if no loop has it contiguous. */
static Node *last_stride(const Path *path) {
  Node *stride = NULL;
  bool is_innermost = true;
  FOR_EACH(loop, path_loops(path)) {
    Walk walk = walk_of(path->statement, loop->counter, scope_of_variable(loop->counter));
    if (walk.pattern == CONTIGUOUS) return NULL;
    const Form *form = walk.pattern == RUNTIME_STRIDED && loop->is_lane && is_innermost ? form_of(walk.stride) : NULL;
    const Term *term = form && form->terms.count == 1 && !form->constant ? form->terms.items[0] : NULL;
    if (term && term->degree == 1 && term->coefficient == access_bytes(path->statement)) stride = term->factors[0];
    is_innermost &= !loop->is_lane;
  }
  return stride && stride->op == OP_INPUT ? stride : NULL;
}

Node *assume_unit_strides(Region *region) {
  Map extents = {0};
  FOR_EACH(statement, all_statements(region->body)) {
    collect_nodes(&(Nodes){0}, &extents, statement->guard);
    if (statement->loop && statement->loop->end) collect_nodes(&(Nodes){0}, &extents, statement->loop->end);
  }
  Rewriter rewriter = {0};
  Node *condition = truth(true);
  FOR_EACH(path, paths_in(region->body)) {
    Node *stride = is_access(path->statement) ? last_stride(path) : NULL;
    if (!stride || map_get(&extents, stride)) continue;
    replace(&rewriter, stride, constant(stride->type, 1));
    condition = both(condition, equal(stride, constant(stride->type, 1)));
  }
  if (!is_constant(condition)) rewrite_region(&rewriter, region);
  return is_constant(condition) ? NULL : condition;
}
