/* Whether two accesses can meet in different lanes of one step. */
#include <stdlib.h>

#include "analysis/checker.h"
#include "analysis/pointer.h"
#include "ir/attempt.h"

/* Hazards on one distance that lie this close are tested as one; so are the rows of neighbouring accesses. */
enum { MERGED_BYTES = 256, NEIGHBOUR_BYTES = 16 };

/* Accesses with one stride, where `earlier` is made first in a step. */
typedef struct {
  const Statement *earlier, *later;
  Walk earlier_walk, later_walk;
  int nearest; /* the least lane distance that matters: zero if scheduling swapped the two */
  bool moves;  /* an origin differs between the trips of inner loops */
} Pair;

static bool is_small(Node *stride) { return is_constant(stride) && is_between(stride, -INT32_MAX, INT32_MAX); }

static void limit_lanes(Checker *checker, const Pair *pair, int64_t gap) {
  int64_t stride = pair->earlier_walk.stride->value, trips = constant_trips(checker->loop);
  for (int lanes = pair->nearest; lanes < checker->result.lanes && (trips < 0 || lanes < trips); lanes++) {
    int64_t apart = (int64_t)((uint64_t)gap - (uint64_t)stride * (uint64_t)lanes);
    if (apart <= -access_bytes(pair->later) || apart >= access_bytes(pair->earlier)) continue;
    if (lanes < 2) decline_overlap();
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
  if (pair->moves && is_small(pair->earlier_walk.stride))
    in_place = either(in_place, stay_in_own_columns(checker, pair, gap));
  bool needs_footprints = !is_constant(gap) || is_false(in_place) || pair->moves;
  if (is_true(in_place)) return;
  demand(checker, needs_footprints ? either(footprints_apart(checker, rows.earlier, rows.later), in_place) : in_place);
}

void check_pair(Checker *checker, const Statement *earlier, const Statement *later, bool is_swapped) {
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
  if (!is_small(stride) || (pair.moves && !is_between(stride, -NEIGHBOUR_BYTES, NEIGHBOUR_BYTES)))
    check_rows(checker, &pair, gap);
  else if (pair.moves)
    check_moving_pair(checker, &pair, gap);
  else if (is_constant(gap))
    limit_lanes(checker, &pair, gap->value);
  else
    add_hazard(checker, hazard_of(checker, &pair, gap));
}

void test_hazards(Checker *checker) {
  FOR_EACH(hazard, checker->hazards) {
    checker->has_two_bases = hazard->has_two_bases;
    demand(checker, avoids(hazard));
  }
}
