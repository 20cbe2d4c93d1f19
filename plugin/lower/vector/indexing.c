#include "lower/vector/indexing.h"

#include "ir/target.h"

/* Where only the live indices show which elements exist, each step loads the table anew. */
enum { MAX_TABLE_REGISTERS = 16, MAX_RELOADED_REGISTERS = 8, MAX_REGISTERS_WITHOUT_MASKS = 4 };

typedef struct {
  Rewriter rewriter;
  Scope *varying;
  Node *index, *stand_in;
} Search;

static Node *find_index(Rewriter *rewriter, Node *node) {
  Search *search = (Search *)rewriter;
  if (!depends(search->varying, node)) return node;
  bool is_linear =
      node->op == OP_CONVERT || (node->op >= OP_ADD && node->op <= OP_MULTIPLY) || node->op == OP_SHIFT_LEFT;
  bool adds_constant = node->op == OP_ADD && is_constant(node->operands[1]) && never_wraps(node);
  if (!is_integer(node->type) || !fits(node, search->stand_in->type) || adds_constant ||
      (node->type.bits == 64 && is_linear))
    return NULL;
  if (!search->index) search->index = node;
  return search->index == node ? exact_convert(node->type, search->stand_in) : node;
}

bool as_indexing(const Plan *plan, const Statement *load, Indexing *indexing) {
  Search search = {{.on_node = find_index}, plan->varying, .stand_in = variable(scalar_type(KIND_SIGNED, 32))};
  Node *address = rewrite(&search.rewriter, load->address);
  Linear line;
  if (!search.index || depends(plan->varying, address) || base_of(address)->newest >= search.stand_in->id) return false;
  if (!as_linear(form_of(offset_of(address)), search.stand_in, scope_of_variable(search.stand_in), &line)) return false;
  *indexing = (Indexing){convert(search.stand_in->type, search.index), displace(base_of(address), line.rest)};
  return is_value(line.slope, access_bytes(load));
}

Interval table_reach(const Statement *load, const Indexing *indexing) {
  Interval reach = constant_interval(range_of(indexing->index));
  if (!is_known_table(indexing)) return reach;
  int64_t offset = offset_of(indexing->origin)->value, bytes = base_of(indexing->origin)->object->bytes;
  return (Interval){
      maximum(reach.low, floor_divide(index_constant(access_bytes(load) - 1 - offset), access_bytes(load))),
      minimum(reach.high, plus(floor_divide(index_constant(bytes - offset), access_bytes(load)), -1))};
}

int table_registers(const Statement *load, const Indexing *indexing) {
  Type type = with_lanes(access_type(load), target.vector_bytes / access_bytes(load));
  if (!target.has_masked_access(type) || !target.may_read_gaps || (type.bits == 8 && !target.has_byte_permutes))
    return 0;
  Interval reach = table_reach(load, indexing);
  int64_t entries = reach.high->value - reach.low->value + 1, registers = (entries + type.lanes - 1) / type.lanes;
  int most = !target.has_mask_registers ? MAX_REGISTERS_WITHOUT_MASKS
             : is_known_table(indexing) ? MAX_TABLE_REGISTERS
                                        : MAX_RELOADED_REGISTERS;
  return entries > 0 && registers <= most && (type.bits > 8 || entries <= 256) ? (int)registers : 0;
}
