#include "analysis/dependence.h"

#include <stdlib.h>

#include "analysis/footprint.h"
#include "analysis/inspector.h"
#include "analysis/pointer.h"
#include "analysis/reorder.h"
#include "ir/attempt.h"
#include "ir/logic.h"
#include "ir/target.h"

/* Hazards on one distance that lie this close are tested as one. */
enum { MERGED_BYTES = 256, NEIGHBOUR_BYTES = 16 };

/* Their number grows with the square of the accesses, and GCC's time faster still. */
enum { MAX_TESTS = 256 };

/* The distances, both ends excluded, at which two accesses with one stride collide. */
typedef struct {
  Node *distance, *span; /* without its constant; how far a step reaches */
  int64_t low, high;
  bool has_two_bases;
} Hazard;

typedef struct {
  const Statement *statement;
  const Loop *loop;
  Scope *varying;
  Box *box;
  Block accesses;
  Map nests; /* access -> the inner Loops around it, innermost first */
  Map measuring, tests, covers;
  LIST(Hazard *) hazards;
  Node *trips;
  bool is_independent;
  bool trusts_masks;  /* it bounds indices by their masks and types, and has no inspectors */
  bool has_two_bases; /* of the pair being checked */
  Independence result;
} Checker;

static const char *const unknown_overlap =
    "two of its accesses may overlap in a way that no test before the loop can rule out; move one to a loop of its own";
static const char *const certain_overlap =
    "one lane's access overlaps a nearby lane's store; write to another array, or load into a tile first";

static void record_nests(Checker *checker, Block block, Loops around) {
  FOR_EACH(statement, block) {
    Loops *kept = NEW(Loops);
    if (statement->loop) PUSH(*kept, statement->loop);
    FOR_EACH(loop, around) PUSH(*kept, loop);
    map_put(&checker->nests, statement, kept);
    if (statement->loop) record_nests(checker, statement->loop->body, *kept);
  }
}

static Loops nest_of(const Checker *checker, const Statement *access) {
  return *(Loops *)map_get(&checker->nests, access);
}

static bool share_inner_loop(const Checker *checker, const Statement *first, const Statement *second) {
  Loops a = nest_of(checker, first), b = nest_of(checker, second);
  return a.count && b.count && a.items[a.count - 1] == b.items[b.count - 1];
}

static void demand(Checker *checker, Node *condition) {
  if (!condition) decline(unknown_overlap);
  if (is_false(condition)) decline(certain_overlap);
  if (!is_true(condition) && !map_get(&checker->tests, condition)) map_put(&checker->tests, condition, condition);
  if (checker->tests.count > MAX_TESTS)
    decline("too many of its accesses may overlap to test them all; use restrict, or split the loop");
  Node **kind = checker->has_two_bases ? &checker->result.between_bases : &checker->result.within_bases;
  *kind = both(*kind, both(checker->box->condition, condition));
}

static void measure(Checker *checker, const Statement *access);

static Node *footprints_apart(Checker *checker, const Statement *first, const Statement *second) {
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

/* Accesses with one constant stride, where `earlier` is made first in a step. */
typedef struct {
  const Statement *earlier, *later;
  Walk earlier_walk, later_walk;
  int nearest; /* the least lane distance that matters: zero if scheduling swapped the two */
  bool moves;  /* an origin differs between the trips of inner loops */
} Pair;

static void limit_lanes(Checker *checker, const Pair *pair, int64_t gap) {
  int64_t stride = pair->earlier_walk.stride->value, trips = constant_trips(checker->loop);
  for (int lanes = pair->nearest; lanes < checker->result.lanes && (trips < 0 || lanes < trips); lanes++) {
    int64_t apart = (int64_t)((uint64_t)gap - (uint64_t)stride * (uint64_t)lanes);
    if (apart <= -access_bytes(pair->later) || apart >= access_bytes(pair->earlier)) continue;
    if (lanes < 2) decline(certain_overlap);
    checker->result.lanes = 1 << (31 - __builtin_clz(lanes));
  }
}

static Node *step_span(const Checker *checker, Node *stride) {
  return multiply(stride, plus(minimum(checker->trips, index_constant(checker->result.lanes)), -1));
}

/* Turned so that the stride is positive: the pair collides if low < distance < high + span. */
static Hazard hazard_of(const Checker *checker, const Pair *pair, Node *gap) {
  int64_t stride = pair->earlier_walk.stride->value;
  int before = access_bytes(stride < 0 ? pair->earlier : pair->later),
      after = access_bytes(stride < 0 ? pair->later : pair->earlier);
  Form variable_part = *form_of(stride < 0 ? unary(OP_NEGATE, gap) : gap);
  int64_t offset = variable_part.constant;
  variable_part.constant = 0;
  return (Hazard){form_node(&variable_part), step_span(checker, index_constant(llabs(stride))),
                  llabs(stride) * pair->nearest - before - offset, after - offset, checker->has_two_bases};
}

static void add_hazard(Checker *checker, Hazard hazard) {
  spend(checker->hazards.count);
  FOR_EACH(known, checker->hazards) {
    if (known->distance != hazard.distance || known->span != hazard.span ||
        llabs(known->low - hazard.low) > MERGED_BYTES)
      continue;
    if (hazard.low < known->low) known->low = hazard.low;
    if (hazard.high > known->high) known->high = hazard.high;
    return;
  }
  PUSH(checker->hazards, NEW(Hazard));
  *checker->hazards.items[checker->hazards.count - 1] = hazard;
}

static Node *avoids(const Hazard *hazard) {
  Node *position = convert(SIZE_TYPE_64, plus(hazard->distance, -hazard->low - 1));
  return at_most(convert(SIZE_TYPE_64, plus(hazard->span, hazard->high - hazard->low - 1)), position);
}

static Node *moving_part(Checker *checker, Node *address) {
  Form moving = {0};
  FOR_EACH(term, form_of(to_index(address))->terms)
    if (depends(checker->box->scope, term_node(term))) PUSH(moving.terms, term);
  return form_node(&moving);
}

/* An invariant that divides the pair's distance, whichever trips of their inner loops the two are in; or null. */
static Node *common_pitch(Checker *checker, const Pair *pair, Node *gap) {
  Node *moving = moving_part(checker, pair->earlier_walk.origin);
  const Form *source = form_of(is_value(moving, 0) ? gap : moving);
  FOR_EACH(term, source->terms)
    for (int at = 0; at < term->degree; at++) {
      Linear row;
      Node *atom = term->factors[at];
      if (depends(checker->box->scope, atom) && as_linear(source, atom, scope_of_variable(atom), &row) &&
          !depends(checker->box->scope, row.slope) && is_multiple_of(gap, row.slope) &&
          is_multiple_of(moving, row.slope))
        return row.slope;
    }
  return NULL;
}

/* The condition that the pair is whole rows apart and a step stays in its row, so that lanes keep to their columns. */
static Node *stay_in_own_columns(Checker *checker, const Pair *pair, Node *gap) {
  int bytes = access_bytes(pair->earlier);
  if (pair->nearest == 0 || bytes != access_bytes(pair->later) || llabs(pair->earlier_walk.stride->value) < bytes)
    return truth(false);
  Node *reach = plus(step_span(checker, unary(OP_ABS, pair->earlier_walk.stride)), bytes);
  Loops loops = nest_of(checker, pair->earlier);
  Node *are_distinct =
      is_value(gap, 0) && loops.count ? is_injective(checker->box, pair->earlier_walk.origin, reach, loops) : NULL;
  Node *pitch = are_distinct ? NULL : common_pitch(checker, pair, gap);
  return are_distinct ?: pitch ? at_most(reach, unary(OP_ABS, pitch)) : truth(false);
}

static bool bound_origins(Checker *checker, const Pair *pair, Interval *earlier, Interval *later) {
  return find_bounds(checker->box, form_of(to_index(pair->earlier_walk.origin)), earlier) &&
         find_bounds(checker->box, form_of(to_index(pair->later_walk.origin)), later);
}

/* Where scheduling swapped the pair, the condition that it does not meet within one lane. */
static Node *may_swap(Checker *checker, const Pair *pair, Node *gap) {
  if (pair->nearest) return truth(true);
  if (pair->moves && depends(checker->box->scope, gap)) return truth(false);
  return either(at_most(gap, index_constant(-access_bytes(pair->later))),
                at_most(index_constant(access_bytes(pair->earlier)), gap));
}

/* One load that covers an access in an inner loop and its near neighbours, so that they all share their tests. */
static const Statement *with_neighbours(Checker *checker, const Statement *access) {
  const Statement *known = map_get(&checker->covers, access);
  if (known) return known;
  int64_t low = 0, high = access_bytes(access);
  spend(checker->accesses.count);
  FOR_EACH(other, checker->accesses) {
    if (base_of(other->address) != base_of(access->address) || !share_inner_loop(checker, access, other)) continue;
    Node *gap = distance(access->address, other->address);
    if (!is_constant(gap) || !is_between(gap, -NEIGHBOUR_BYTES, NEIGHBOUR_BYTES)) continue;
    if (gap->value < low) low = gap->value;
    if (gap->value + access_bytes(other) > high) high = gap->value + access_bytes(other);
  }
  Type bytes = with_lanes(scalar_type(KIND_UNSIGNED, 8), (int)(high - low));
  Node *first = displace(base_of(access->address), canonical(plus(offset_of(access->address), low)));
  known = emit_load(&(Block){0}, access->site, access->guard, bytes, first);
  if (!find_bounds(checker->box, form_of(to_index(first)), &(Interval){0})) known = access; /* for an inspector */
  map_put(&checker->covers, access, known);
  return known;
}

/* The same pair, as far as a long stride and its inner loops go. */
static Pair widened(Checker *checker, Pair pair) {
  pair.earlier = with_neighbours(checker, pair.earlier);
  pair.later = with_neighbours(checker, pair.later);
  pair.earlier_walk = walk_of(pair.earlier, checker->loop->counter, checker->varying);
  pair.later_walk = walk_of(pair.later, checker->loop->counter, checker->varying);
  return pair;
}

/* The condition that all that a lane reaches through the pair, in its inner loops too, lies within one stride. */
static Node *stay_in_own_rows(Checker *checker, const Pair *pair, Node *gap) {
  Interval a = {index_constant(0), index_constant(0)}, b = {gap, gap};
  if (pair->moves && !bound_origins(checker, pair, &a, &b)) return truth(false);
  Node *stride = unary(OP_ABS, pair->earlier_walk.stride);
  Node *ahead = plus(difference(b.high, a.low), access_bytes(pair->later));
  Node *behind = plus(difference(a.high, b.low), access_bytes(pair->earlier));
  return both(at_most(ahead, stride), at_most(behind, stride));
}

/* The origins move with inner loops, so the distance is an interval. */
static void check_moving_pair(Checker *checker, const Pair *pair, Node *gap) {
  Node *safe = stay_in_own_columns(checker, pair, gap);
  Interval a, b;
  if (bound_origins(checker, pair, &a, &b)) {
    bool descends = pair->earlier_walk.stride->value < 0;
    Node *least = difference(b.low, a.high), *most = difference(b.high, a.low);
    Hazard near = hazard_of(checker, pair, descends ? least : most),
           far = hazard_of(checker, pair, descends ? most : least);
    safe = either(safe, either(at_most(near.distance, index_constant(near.low)),
                               at_most(plus(far.span, far.high), far.distance)));
  } else if (is_false(safe)) {
    safe = footprints_apart(checker, pair->earlier, pair->later);
  }
  demand(checker, safe);
}

/* With a stride that is long or known only at run time. */
static void check_rows(Checker *checker, const Pair *pair, Node *gap) {
  Pair rows = pair->moves ? widened(checker, *pair) : *pair;
  Node *in_place = both(may_swap(checker, pair, gap), stay_in_own_rows(checker, &rows, gap));
  if (pair->moves && is_between(pair->earlier_walk.stride, -INT32_MAX, INT32_MAX) &&
      is_constant(pair->earlier_walk.stride))
    in_place = either(in_place, stay_in_own_columns(checker, pair, gap));
  bool needs_footprints = !is_constant(gap) || is_false(in_place) || pair->moves;
  if (is_true(in_place)) return;
  demand(checker, needs_footprints ? either(footprints_apart(checker, rows.earlier, rows.later), in_place) : in_place);
}

static void check_pair(Checker *checker, const Statement *earlier, const Statement *later, bool is_swapped) {
  Node *counter = checker->loop->counter;
  Pair pair = {earlier, later, walk_of(earlier, counter, checker->varying), walk_of(later, counter, checker->varying),
               !is_swapped};
  Node *stride = pair.earlier_walk.stride;
  if (!stride || stride != pair.later_walk.stride || depends(checker->box->scope, stride)) {
    demand(checker, earlier == later ? NULL : footprints_apart(checker, earlier, later));
    return;
  }
  Node *gap = distance(pair.earlier_walk.origin, pair.later_walk.origin);
  pair.moves =
      depends(checker->box->scope, pair.earlier_walk.origin) || depends(checker->box->scope, pair.later_walk.origin);
  /* Outside inner loops, one origin that is loaded anew in each step still has one value in that step. */
  if (!nest_of(checker, earlier).count && !nest_of(checker, later).count && is_constant(gap)) pair.moves = false;
  bool is_small = is_constant(stride) && is_between(stride, -INT32_MAX, INT32_MAX);
  if (!is_small || (pair.moves && !is_between(stride, -NEIGHBOUR_BYTES, NEIGHBOUR_BYTES)))
    check_rows(checker, &pair, gap);
  else if (pair.moves)
    check_moving_pair(checker, &pair, gap);
  else if (is_constant(gap))
    limit_lanes(checker, &pair, gap->value);
  else
    add_hazard(checker, hazard_of(checker, &pair, gap));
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
  FOR_EACH(hazard, checker->hazards) {
    checker->has_two_bases = hazard->has_two_bases;
    demand(checker, avoids(hazard));
  }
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
