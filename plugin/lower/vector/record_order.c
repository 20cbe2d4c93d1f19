/* Where every slot of a record gets the same expression, as the channels of a pixel do, that is computed once on lanes
   in the order of memory. Only its leaves then need shuffles, and those that come from like records need none. */
#include "ir/attempt.h"
#include "lower/vector/records.h"

enum { REPEATED_DEPTH = 3 };

/* A place at which the slots' expressions differ, or have a value that varies by lane. */
typedef struct {
  Node *variable;
  Node *nodes[MAX_INTERLEAVE];
} Hole;

typedef struct {
  Step *step;
  const Records *shape;
  Map holes_by_first; /* a node of slot 0 -> a Hole whose variable is its generalisation */
  LIST(Hole *) holes;
} Generaliser;

static bool are_all(Node *const *nodes, int count, Node *const *others, int step) {
  for (int slot = 0; slot < count; slot++)
    if (nodes[slot] != others[slot * step]) return false;
  return true;
}

/* Whether the node is a few operations on fields, which are then cheaper to repeat than its result is to spread. */
static bool is_near_fields(const Step *step, const Node *node, int depth) {
  if (!is_varying(step, node) || map_get(&step->fields, node)) return true;
  bool is_near = depth > 0 && node->count && node->op != OP_DIVIDE && node->op != OP_SQRT;
  for (int at = 0; at < node->count && is_near; at++) is_near = is_near_fields(step, node->operands[at], depth - 1);
  return is_near;
}

static bool have_one_operation(const Generaliser *generaliser, Node **nodes) {
  const Node *model = nodes[0];
  bool needs_one_operand =
      model->op == OP_DIVIDE || model->op == OP_REMAINDER || model->op == OP_SHIFT_LEFT || model->op == OP_SHIFT_RIGHT;
  for (int slot = 1; slot < generaliser->shape->stride; slot++) {
    const Node *node = nodes[slot];
    if (node->op != model->op || !same_type(node->type, model->type) || node->count != model->count) return false;
    if (needs_one_operand && is_integer(node->type) && node->operands[1] != model->operands[1]) return false;
    for (int at = 0; at < node->count; at++)
      if (!same_type(node->operands[at]->type, model->operands[at]->type)) return false;
  }
  return model->count && model->type.kind != KIND_POINTER && is_varying(generaliser->step, model) &&
         (!are_all(nodes, generaliser->shape->stride, nodes, 0) ||
          is_near_fields(generaliser->step, model, REPEATED_DEPTH));
}

static Node *generalised(Generaliser *generaliser, Node **nodes);

/* How far down two expressions look alike. */
static int likeness(const Step *step, const Node *first, const Node *second, int depth) {
  const Field *a = map_get(&step->fields, first), *b = map_get(&step->fields, second);
  if (first == second) return 2 * depth + 2;
  if (first->op != second->op || first->count != second->count) return 0;
  if (a && b) return a->records == b->records;
  return 1 + (first->count && depth ? likeness(step, first->operands[0], second->operands[0], depth - 1) : 0);
}

/* The simplifier orders the operands of a sum or product by age, which may differ from slot to slot. */
static Node *matching_operand(const Step *step, const Node *model, const Node *node, int at) {
  int scores[2] = {0};
  for (int crossed = 0; crossed < 2 && is_commutative(node->op) && is_integer(node->type); crossed++)
    for (int side = 0; side < 2; side++)
      scores[crossed] += likeness(step, model->operands[side], node->operands[side ^ crossed], REPEATED_DEPTH);
  return without_zeroing(step, node->operands[scores[1] > scores[0] ? 1 - at : at]);
}

static Node *generalised_operation(Generaliser *generaliser, Node **nodes) {
  Node *operands[3], *column[MAX_INTERLEAVE];
  for (int at = 0; at < nodes[0]->count; at++) {
    for (int slot = 0; slot < generaliser->shape->stride; slot++)
      column[slot] = matching_operand(generaliser->step, nodes[0], nodes[slot], at);
    if (!(operands[at] = generalised(generaliser, column))) return NULL;
  }
  return make(nodes[0]->op, nodes[0]->type, nodes[0]->count, operands);
}

static Node *open_hole(Generaliser *generaliser, Hole *hole) {
  Node *stand_in = variable(hole->nodes[0]->type);
  Range range = range_of(hole->nodes[0]);
  for (int slot = 1; slot < generaliser->shape->stride; slot++) range = range_union(range, range_of(hole->nodes[slot]));
  set_range(stand_in, range);
  scope_add(generaliser->step->plan->varying, stand_in);
  PUSH(generaliser->holes, hole);
  return stand_in;
}

/* One expression over holes that stands for all the nodes. Null for conditions that have none. */
static Node *generalised(Generaliser *generaliser, Node **nodes) {
  int stride = generaliser->shape->stride;
  if (are_all(nodes, stride, nodes, 0) && !is_varying(generaliser->step, nodes[0])) return nodes[0];
  Hole *hole = map_get(&generaliser->holes_by_first, nodes[0]);
  if (hole && are_all(nodes, stride, hole->nodes, 1)) return hole->variable;
  spend(stride);
  hole = NEW(Hole);
  for (int slot = 0; slot < stride; slot++) hole->nodes[slot] = nodes[slot];
  if (have_one_operation(generaliser, nodes)) hole->variable = generalised_operation(generaliser, nodes);
  if (!hole->variable && nodes[0]->type.kind != KIND_BOOL) hole->variable = open_hole(generaliser, hole);
  map_put(&generaliser->holes_by_first, nodes[0], hole);
  return hole->variable;
}

/* Rounds of shuffles, counted against those that separate the hole's loads and join the slots again. */
static int extra_shuffles(const Generaliser *generaliser, const Hole *hole) {
  bool is_loaded = true, is_uniform = true, is_in_place = true;
  for (int slot = 0; slot < generaliser->shape->stride; slot++) {
    const Field *field = map_get(&generaliser->step->fields, hole->nodes[slot]);
    is_uniform &= !is_varying(generaliser->step, hole->nodes[slot]);
    is_loaded &= field != NULL;
    is_in_place &= field && field->slot == slot && field->records->stride == generaliser->shape->stride;
  }
  if (are_all(hole->nodes, generaliser->shape->stride, hole->nodes, 0)) return is_loaded ? 0 : 1;
  return is_uniform ? 0 : is_in_place ? -2 : is_loaded ? -1 : 2;
}

static Lanes slots_in_order(Step *step, const Records *shape, Node *const *nodes) {
  Field fields[MAX_INTERLEAVE];
  for (int slot = 0; slot < shape->stride; slot++) {
    const Field *loaded = map_get(&step->fields, nodes[slot]);
    fields[slot] = loaded                                   ? *loaded
                   : slot && nodes[slot] == nodes[slot - 1] ? fields[slot - 1]
                                                            : plain_field(vector_of(step, nodes[slot]));
  }
  return arranged(shape, fields);
}

/* In pieces whose length is a power of two. */
static Lanes computed_in_order(const Generaliser *generaliser, Node *model) {
  const Records *shape = generaliser->shape;
  int lanes = shape->lanes * (shape->stride & -shape->stride);
  Lanes memory = {0}, *leaves = NEW_ARRAY(Lanes, generaliser->holes.count + 1);
  for (int at = 0; at < generaliser->holes.count; at++)
    leaves[at] = slots_in_order(generaliser->step, shape, generaliser->holes.items[at]->nodes);
  for (int first = 0; first < shape->lanes * shape->stride; first += lanes) {
    Step piece = {generaliser->step->plan, lanes, .facts = truth(true), .enclosing = truth(true)};
    for (int at = 0; at < generaliser->holes.count; at++)
      set_value(&piece, generaliser->holes.items[at]->variable, lanes_from(leaves[at], first, lanes));
    FOR_EACH(part, vector_of(&piece, model)) PUSH(memory, part);
  }
  return memory;
}

Lanes records_of(Step *step, const Records *shape, Node **values) {
  Generaliser generaliser = {step, shape};
  Node *settled[MAX_INTERLEAVE];
  for (int slot = 0; slot < shape->stride; slot++)
    settled[slot] = uniform_value(step, without_zeroing(step, values[slot]));
  Node *model = step->lazy.count ? NULL : generalised(&generaliser, settled);
  int extra = 0;
  FOR_EACH(hole, generaliser.holes) extra += extra_shuffles(&generaliser, hole);
  if (model && extra < 2) return computed_in_order(&generaliser, model);
  return slots_in_order(step, shape, values);
}
