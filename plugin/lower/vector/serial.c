/* Scatters, and the loads that only they use, are made one lane after another. Their indices may then repeat freely. */
#include "lower/vector/step.h"

typedef struct {
  Rewriter rewriter;
  Step *step;
  Scope *loaded; /* by the serial accesses */
  int lane;
  const Statement *previous;
  Node *previous_address;
} Lane;

static Node *take_from_lane(Rewriter *rewriter, Node *node) {
  Lane *lane = (Lane *)rewriter;
  return depends(lane->loaded, node) ? NULL : value_in_lane(lane->step, node, lane->lane);
}

static void access_in_lane(Lane *lane, const Statement *access) {
  Step *step = lane->step;
  Node *guard, *address, *value = rewrite(&lane->rewriter, access->value);
  if (depends(lane->loaded, access->guard)) {
    guard = both(passes_in_lane(step, truth(true), lane->lane), rewrite(&lane->rewriter, access->guard));
    address = value_in_lane(step, access->address, lane->lane);
  } else {
    guard = guard_of(step, access).whole;
    bool is_repeated =
        lane->previous && lane->previous->address == access->address && lane->previous->guard == access->guard;
    address = is_repeated ? lane->previous_address : safe_address(step, access, guard_of(step, access), lane->lane);
    lane->previous = access;
    lane->previous_address = address;
  }
  if (value)
    emit_store(step->out, access->site, guard, address, value);
  else
    replace(&lane->rewriter, access->result,
            emit_load(step->out, access->site, guard, access->result->type, address)->result);
}

void widen_serial(Step *step, Block accesses) {
  Scope *loaded = scope_of_block(accesses);
  for (int at = 0; at < step->lanes; at++) {
    Lane lane = {{.on_node = take_from_lane}, step, loaded, at};
    FOR_EACH(access, accesses) access_in_lane(&lane, access);
  }
}
