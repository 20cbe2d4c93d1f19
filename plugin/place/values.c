/* An expression is computed where it is first needed, but before the outermost loop in which it does not change. A slow
   one also moves ahead of a branch if it is needed again after that. */
#include "ir/range.h"
#include "ir/target.h"
#include "place/machine.h"
#include "place/placer.h"

typedef struct Place {
  Instruction *instruction;
  Nest *nest;
  const struct Place *outer; /* of the same node, for when this one's nest is closed */
} Place;

static const Place *known_place(const Placer *placer, const Node *node) {
  const Place *place = map_get(&placer->places, node);
  while (place && place->nest->is_closed) place = place->outer;
  return place;
}

Instruction *new_instruction(const Placer *placer, InstructionKind kind, const Node *node) {
  Instruction *instruction = NEW(Instruction);
  *instruction = (Instruction){kind, node, placer->site};
  return instruction;
}

Instruction *new_merge(const Placer *placer, const Node *node, Instruction *first, Instruction *second) {
  Instruction *merge = new_instruction(placer, MERGE, node);
  PUSH(merge->operands, first);
  PUSH(merge->operands, second);
  return merge;
}

static const Place *record(Placer *placer, const Node *node, Place place) {
  Place *kept = NEW(Place);
  *kept = (Place){place.instruction, place.nest, known_place(placer, node)};
  map_put(&placer->places, node, kept);
  return kept;
}

void define(Placer *placer, Node *variable, Instruction *instruction, Node *otherwise) {
  Definition *definition = NEW(Definition);
  *definition = (Definition){variable, otherwise};
  PUSH(placer->nest->definitions, definition);
  record(placer, variable, (Place){instruction, placer->nest});
}

static Nest *home_of(Placer *placer, const Node *node, int operand_depth) {
  Nest *home = placer->nest;
  int shared_until = uses_of(&placer->timeline, node)->shared_until;
  for (Nest *nest = home; nest->depth > operand_depth && !nest->is_sealed; nest = nest->outer)
    if (nest->is_loop || shared_until > nest->end) home = nest->outer;
  return home;
}

/* A real branch lets the compiler thread it into the one that loaded one of the values. */
static Instruction *select_by_branch(const Placer *placer, const Instruction *select) {
  Instruction *branch = new_instruction(placer, BRANCH, NULL), **operands = select->operands.items;
  branch->condition = operands[0];
  branch->is_even = true;
  PUSH(branch->merges, new_merge(placer, select->node, operands[1], operands[2]));
  PUSH(placer->nest->code, branch);
  return branch->merges.items[0];
}

static int64_t alignment_for(const Node *leaf) {
  int64_t bytes = leaf->op == OP_SCRATCH ? leaf->value : leaf->object ? leaf->object->bytes : 0;
  bytes |= target.vector_bytes;
  return bytes & -bytes;
}

/* Rare code starts its index arithmetic again from values that it hides. The compiler would otherwise keep parts of it
   up to date in the loops around, and compute others before them. Returns null for what is to be computed again. */
static const Place *seen_from_rare_code(Placer *placer, Node *node, const Place *place) {
  bool is_index = is_scalar_integer(node->type) || node->type.kind == KIND_POINTER;
  if (!is_index || is_constant(node) || node->object || node->op == OP_SCRATCH) return place;
  if (node->op == OP_ADD || node->op == OP_SUBTRACT || node->op == OP_MULTIPLY || node->op == OP_OFFSET) return NULL;
  Instruction *hidden = new_instruction(placer, COMPUTE, unary(OP_OPAQUE, node));
  PUSH(hidden->operands, place->instruction);
  PUSH(placer->nest->rare->code, hidden);
  return record(placer, node, (Place){hidden, placer->nest->rare});
}

static const Place *place_of(Placer *placer, Node *node) {
  const Place *known = known_place(placer, node);
  if (known && placer->nest->rare && known->nest->depth < placer->nest->rare->depth)
    known = seen_from_rare_code(placer, node, known);
  if (known) return known;
  Node *other_form = machine_form(node);
  if (other_form != node) return record(placer, node, *place_of(placer, other_form));
  Instruction *instruction = new_instruction(placer, COMPUTE, node);
  int depth = 0;
  for (int at = 0; at < node->count; at++) {
    const Place *operand = place_of(placer, machine_operand(node, at));
    PUSH(instruction->operands, operand->instruction);
    if (operand->nest->depth > depth) depth = operand->nest->depth;
  }
  if (node->count == 0) instruction->amount = alignment_for(node);
  Nest *home = node->count ? home_of(placer, node, depth) : placer->region;
  if (home == placer->nest && node->op == OP_SELECT && !is_vector(node->operands[0]->type) &&
      (is_vector(node->type) || node->type.kind == KIND_FLOAT))
    return record(placer, node, (Place){select_by_branch(placer, instruction), home});
  PUSH(home->code, instruction);
  record(placer, node, (Place){instruction, home});
  return place_of(placer, node);
}

Instruction *value_of(Placer *placer, Node *node) { return node ? place_of(placer, node)->instruction : NULL; }

void compute_in_lockstep(Placer *placer, Nodes siblings) {
  while (siblings.count) {
    Nodes alike = {0}, others = {0};
    FOR_EACH(node, siblings) {
      if (known_place(placer, node)) continue;
      if (alike.count && (node->op != alike.items[0]->op || node->count != alike.items[0]->count))
        PUSH(others, node);
      else
        PUSH(alike, node);
    }
    for (int at = 0; alike.count > 1 && at < alike.items[0]->count && is_vector(alike.items[0]->type); at++) {
      Nodes operands = {0};
      FOR_EACH(node, alike) PUSH(operands, node->operands[at]);
      compute_in_lockstep(placer, operands);
    }
    FOR_EACH(node, alike) value_of(placer, node);
    siblings = others;
  }
}
