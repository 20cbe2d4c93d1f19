#include "analysis/dependence.h"

#include "analysis/checker.h"
#include "analysis/inspector.h"
#include "analysis/pointer.h"
#include "analysis/reorder.h"
#include "ir/attempt.h"
#include "ir/logic.h"
#include "ir/target.h"

/* Their number grows with the square of the accesses, and GCC's time faster still. */
enum { MAX_TESTS = 256 };

static const char *const unknown_overlap =
    "two of its accesses may overlap in a way that no test before the loop can rule out; move one to a loop of its own";

static void record_nests(Checker *checker, Block block, Loops around) {
  FOR_EACH(statement, block) {
    Loops *kept = NEW(Loops);
    if (statement->loop) PUSH(*kept, statement->loop);
    FOR_EACH(loop, around) PUSH(*kept, loop);
    map_put(&checker->nests, statement, kept);
    if (statement->loop) record_nests(checker, statement->loop->body, *kept);
  }
}

Loops nest_of(const Checker *checker, const Statement *access) { return *(Loops *)map_get(&checker->nests, access); }

bool share_inner_loop(const Checker *checker, const Statement *first, const Statement *second) {
  Loops a = nest_of(checker, first), b = nest_of(checker, second);
  return a.count && b.count && a.items[a.count - 1] == b.items[b.count - 1];
}

void decline_overlap(void) {
  decline("one lane's access overlaps a nearby lane's store; write to another array, or load into a tile first");
}

void demand(Checker *checker, Node *condition) {
  if (!condition) decline(unknown_overlap);
  if (is_false(condition)) decline_overlap();
  if (!is_true(condition) && !map_get(&checker->tests, condition)) map_put(&checker->tests, condition, condition);
  if (checker->tests.count > MAX_TESTS)
    decline("too many of its accesses may overlap to test them all; use restrict, or split the loop");
  Node **kind = checker->has_two_bases ? &checker->result.between_bases : &checker->result.within_bases;
  *kind = both(*kind, both(checker->box->condition, condition));
}

static void measure(Checker *checker, const Statement *access);

Node *footprints_apart(Checker *checker, const Statement *first, const Statement *second) {
  measure(checker, first);
  measure(checker, second);
  return are_apart(checker->box, first, second);
}

/* An inspector reads memory as it is before the loop, which is right only if no store of the loop changes it. */
static void demand_unchanged(Checker *checker, const Statement *load) {
  FOR_EACH(store, checker->accesses) {
    if (store->kind != STORE || !may_alias(load, store) || !target.load_may_see_store(load->site, store->site))
      continue;
    Walk a = walk_of(load, checker->loop->counter, checker->varying),
         b = walk_of(store, checker->loop->counter, checker->varying);
    bool may_be_in_place = a.pattern == CONTIGUOUS && a.stride == b.stride && b.pattern == CONTIGUOUS &&
                           load->order < store->order && !depends(checker->box->scope, a.origin) &&
                           !depends(checker->box->scope, b.origin) && !share_inner_loop(checker, load, store);
    Node *apart = footprints_apart(checker, load, store);
    demand(checker, may_be_in_place ? either(equal(distance(a.origin, b.origin), index_constant(0)), apart) : apart);
  }
}

static void measure(Checker *checker, const Statement *access) {
  Interval bytes;
  if (checker->trusts_masks) {
    if (!bound_by_mask(checker->box, access, &checker->measuring)) decline(unknown_overlap);
    return;
  }
  if (find_footprint(checker->box, access, &bytes)) return;
  if (map_get(&checker->measuring, access)) decline(unknown_overlap);
  map_put(&checker->measuring, access, access);
  Inspector inspector = inspect(checker->statement, checker->box, access);
  FOR_EACH(load, inspector.steering_loads) demand_unchanged(checker, load);
  emit_all(&checker->result.inspectors, inspector.code,
           both(checker->result.within_bases, checker->result.between_bases));
  set_bounds(checker->box, inspector.subject, inspector.bounds);
  FOR_EACH(load, inspector.other_loads) demand_unchanged(checker, load);
}

static void check_accesses(Checker *checker, const Statement *earlier, const Statement *later) {
  bool is_swapped = earlier->order > later->order, repeats = share_inner_loop(checker, earlier, later);
  if ((earlier->kind == LOAD && later->kind == LOAD) || !may_alias(earlier, later)) return;
  if (checker->is_independent && !is_unchecked(earlier->address) &&
      !(is_swapped && same_address(earlier->address, later->address)))
    return;
  checker->has_two_bases = base_of(earlier->address) != base_of(later->address);
  if (earlier == later && !repeats) return; /* its lanes are stored in order */
  /* A load that overtakes a store matters only if it could have read what that wrote. */
  if (earlier->kind != LOAD || target.load_may_see_store(earlier->site, later->site))
    check_pair(checker, earlier, later, is_swapped);
  if (repeats && earlier != later) check_pair(checker, later, earlier, false);
}

typedef struct {
  Checker checker;
  const Map *serial;
} Check;

static void run_check(void *argument) {
  Check *check = argument;
  Checker *checker = &check->checker;
  checker->box = box_of_loop(checker->loop);
  for (int later = 0; later < checker->accesses.count; later++)
    for (int earlier = 0; earlier <= later; earlier++) {
      const Statement *first = checker->accesses.items[earlier], *second = checker->accesses.items[later];
      spend(1);
      if (!map_get(check->serial, first) || !map_get(check->serial, second)) check_accesses(checker, first, second);
    }
  test_hazards(checker);
}

/* Bounds from masks are free but may be loose, so the inspectors still run where they do not settle it. */
static Independence either_suffices(Independence by_masks, Independence inspected) {
  Node *is_settled = unary(OP_WHOLE, both(by_masks.within_bases, by_masks.between_bases));
  Independence result = {inspected.lanes, .within_bases = either(is_settled, inspected.within_bases),
                         .between_bases = either(is_settled, inspected.between_bases)};
  emit_all(&result.inspectors, inspected.inspectors, negation(is_settled));
  return result;
}

Independence check_dependences(const Statement *loop, Scope *varying, const Map *serial, int lanes) {
  Check exact = {{.statement = loop,
                  .loop = loop->loop,
                  .varying = varying,
                  .accesses = all_accesses(loop->loop->body),
                  .trips = difference(loop->loop->end, loop->loop->begin),
                  .is_independent = loop->loop->is_independent && moves_every_store(loop->loop),
                  .result = {.lanes = lanes, .within_bases = truth(true), .between_bases = truth(true)}},
                 serial};
  record_nests(&exact.checker, loop->loop->body, (Loops){0});
  Check loose = exact;
  loose.checker.trusts_masks = true;
  run_check(&exact);
  if (!exact.checker.result.inspectors.count || attempt(run_check, &loose)) return exact.checker.result;
  return either_suffices(loose.checker.result, exact.checker.result);
}
