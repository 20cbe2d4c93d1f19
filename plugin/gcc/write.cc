/* Control flow. Neighbouring statements whose guards start alike share their ifs, and an expression is computed where
   it is first needed, or before the outermost loop in which it does not change. */
#include "gcc/writer.h"

namespace trowel {

namespace {

enum { GUESSED_TRIPS = 8 };

/* The region itself, the inside of an if, or a loop's body. */
struct Nest {
  Node *condition;       /* of an if */
  basic_block otherwise; /* of an if: where a false condition goes */
  basic_block preheader; /* of a loop */
  bool is_cold;          /* nothing is hoisted out of it */
  std::vector<const Node *> computed;
  std::vector<std::pair<Node *, Node *>> variables; /* each with its value if the condition is false, or null */
};

class RegionWriter {
 public:
  RegionWriter(basic_block first, location_t position) : current(first), position(position), nests(1) {}

  std::vector<tree> write(const Region &region) {
    FOR_EACH(output, region.outputs) note_use(output, INT_MAX);
    int count = 0;
    number(region.body, &count);
    for (auto use = uses.rbegin(); use != uses.rend(); ++use) {
      readers[use->first]++;
      note_use(use->first, use->second);
    }
    write_block(region.body);
    std::vector<tree> outputs;
    FOR_EACH(output, region.outputs) outputs.push_back(value(output));
    return outputs;
  }

  basic_block last_block() const { return current; }

 private:
  struct Value {
    tree name;
    size_t depth;
  };

  void number(Block block, int *count) {
    FOR_EACH(statement, block) {
      ++*count;
      if (statement->loop) number(statement->loop->body, count);
      FOR_EACH(operand, operands_of(statement)) uses.emplace_back(operand, *count + (statement->loop != nullptr));
    }
  }

  void note_use(const Node *node, int time) {
    if (last_uses.count(node) && last_uses[node] >= time) return;
    for (int at = 0; at < node->count && !last_uses.count(node); at++)
      readers[node->operands[at]] += node->op != OP_UNPACK_HIGH;
    last_uses[node] = time;
    for (int at = 0; at < node->count; at++) note_use(node->operands[at], time);
  }

  Builder builder() const { return Builder(current, position); }

  basic_block new_block(profile_count count, class loop *loop) {
    basic_block block = create_empty_bb(newest ? newest : current);
    block->count = count;
    add_bb_to_loop(block, loop);
    return newest = block;
  }

  /* Ends the current block in a test, and continues where it holds. Returns the block where it does not. */
  basic_block branch(tree condition, profile_probability chance) {
    builder().append(gimple_build_cond(NE_EXPR, condition, boolean_false_node, NULL_TREE, NULL_TREE));
    basic_block yes = new_block(current->count.apply_probability(chance), current->loop_father);
    basic_block no = new_block(current->count - yes->count, current->loop_father);
    make_edge(current, yes, EDGE_TRUE_VALUE)->probability = chance;
    make_edge(current, no, EDGE_FALSE_VALUE)->probability = chance.invert();
    current = yes;
    return no;
  }

  /* The new block's first predecessor is `first`. */
  void join(basic_block first, basic_block second) {
    current = new_block(first->count + second->count, first->loop_father);
    make_single_succ_edge(first, current, EDGE_FALLTHRU);
    make_single_succ_edge(second, current, EDGE_FALLTHRU);
  }

  tree merge(Type type, tree first, tree second) {
    gphi *phi = create_phi_node(make_ssa_name(write_type(type)), current);
    add_phi_arg(phi, first, EDGE_PRED(current, 0), UNKNOWN_LOCATION);
    if (second) add_phi_arg(phi, second, EDGE_PRED(current, 1), UNKNOWN_LOCATION);
    return gimple_phi_result(phi);
  }

  tree define(const Node *node, tree name, size_t depth) {
    values[node] = {name, depth};
    nests[depth].computed.push_back(node);
    return name;
  }

  void define_variable(Node *variable, tree name, Node *otherwise) {
    define(variable, name, nests.size() - 1);
    nests.back().variables.emplace_back(variable, otherwise);
  }

  /* The outermost nest from `depth` on that has a loop directly inside, with nothing cold below it. */
  size_t outermost_home(size_t depth) const {
    size_t home = nests.size() - 1;
    for (size_t at = home; at > depth && !nests[at].is_cold; at--)
      if (nests[at].preheader) home = at - 1;
    return home;
  }

  static std::vector<Node *> written_operands(Node *node) {
    std::vector<Node *> operands(node->operands, node->operands + node->count);
    bool shifts = node->op == OP_SHIFT_LEFT || node->op == OP_SHIFT_RIGHT;
    if (shifts && operands[1]->op == OP_SPLAT) operands[1] = operands[1]->operands[0];
    if ((node->op == OP_DIVIDE || node->op == OP_REMAINDER) && is_integer(node->type)) operands[1] = safe_divisor(node);
    return operands;
  }

  tree value(Node *node) {
    if (!node) return NULL_TREE;
    if (values.count(node)) return values[node].name;
    if (node->count == 0) return define(node, Builder(entry, position).leaf(node), 0);
    std::vector<tree> operands;
    size_t depth = 0;
    for (Node *operand : written_operands(node)) {
      operands.push_back(value(operand));
      depth = std::max(depth, values[operand].depth);
    }
    size_t home = outermost_home(depth);
    bool is_hoisted = home + 1 < nests.size();
    /* A real branch lets GCC thread it into the if that loaded one of the values. */
    if (!is_hoisted && node->op == OP_SELECT && !is_vector(node->operands[0]->type) &&
        (is_vector(node->type) || node->type.kind == KIND_FLOAT)) {
      basic_block otherwise = branch(operands[0], profile_probability::even());
      join(current, otherwise);
      return define(node, merge(node->type, operands[1], operands[2]), home);
    }
    tree name = Builder(is_hoisted ? nests[home + 1].preheader : current, position).operation(node, operands);
    return define(node, name, CONSTANT_CLASS_P(name) ? 0 : home);
  }

  /* Computes expressions of one shape operation by operation, so that their chains of latency overlap. */
  void compute_in_lockstep(std::vector<Node *> siblings) {
    siblings.erase(std::remove_if(siblings.begin(), siblings.end(), [&](Node *node) { return values.count(node); }),
                   siblings.end());
    while (!siblings.empty()) {
      const Node *model = siblings[0];
      auto others = std::stable_partition(siblings.begin(), siblings.end(), [&](Node *node) {
        return node->op == model->op && node->count == model->count;
      });
      std::vector<Node *> alike(siblings.begin(), others);
      siblings.erase(siblings.begin(), others);
      for (int at = 0; at < model->count && alike.size() > 1 && is_vector(model->type); at++) {
        std::vector<Node *> operands;
        for (Node *node : alike) operands.push_back(node->operands[at]);
        compute_in_lockstep(operands);
      }
      for (Node *node : alike) value(node);
    }
  }

  void open_if(Node *condition, bool is_cold) {
    tree test = value(condition);
    profile_probability chance = profile_probability::guessed_always().apply_scale(is_cold ? 1 : 45, 50);
    nests.push_back({condition, branch(test, chance), nullptr, is_cold, {}, {}});
  }

  Nest leave_nest() {
    Nest nest = std::move(nests.back());
    nests.pop_back();
    for (const Node *node : nest.computed) values.erase(node);
    return nest;
  }

  void close_if() {
    std::vector<tree> if_true, if_false;
    for (const auto &variable : nests.back().variables) if_true.push_back(value(variable.first));
    basic_block end_of_true = current;
    Nest nest = leave_nest();
    current = nest.otherwise;
    nests.push_back({nullptr, nullptr, nullptr, true, {}, {}});
    for (const auto &variable : nest.variables) {
      tree name = variable.second ? value(variable.second) : build_zero_cst(write_type(variable.first->type));
      if_false.push_back(define(variable.first, name, nests.size() - 1));
    }
    leave_nest();
    join(end_of_true, current);
    for (size_t at = 0; at < if_true.size(); at++) {
      Node *variable = nest.variables[at].first;
      if (last_uses[variable] >= now || is_initial.count(variable))
        define_variable(variable, merge(variable->type, if_true[at], if_false[at]), nest.variables[at].second);
    }
  }

  /* Leaves exactly the ifs of these conditions open above `base`. */
  void enter_guard(size_t base, Nodes conditions, bool is_cold) {
    size_t shared = 0;
    while (base + shared < nests.size() && (int)shared < conditions.count &&
           nests[base + shared].condition == conditions.items[shared])
      shared++;
    while (nests.size() > base + shared) close_if();
    for (int at = (int)shared; at < conditions.count; at++)
      open_if(conditions.items[at], is_cold && at == conditions.count - 1);
  }

  class loop *open_loop(bool is_fallback) {
    class loop *loop = alloc_loop();
    place_new_loop(cfun, loop);
    flow_loop_tree_node_add(current->loop_father, loop);
    loop->header = new_block(current->count.apply_scale(GUESSED_TRIPS, 1), loop);
    loop->dont_vectorize = is_fallback;
    make_single_succ_edge(current, loop->header, EDGE_FALLTHRU);
    nests.push_back({nullptr, nullptr, current, false, {}, {}});
    current = loop->header;
    return loop;
  }

  void write_loop(const Loop *loop) {
    std::vector<tree> names = {value(loop->begin)}, nexts;
    tree end = value(loop->end), index_type = write_type(INDEX_TYPE);
    FOR_EACH(carried, loop->carried) names.push_back(value(carried->initial));
    class loop *written = is_false(loop->again) ? nullptr : open_loop(loop->is_fallback || loop->step > 1);
    if (!written) nests.push_back({});
    for (size_t at = 0; at < names.size(); at++) {
      Node *variable = at ? loop->carried.items[at - 1]->inside : loop->counter;
      define(variable, names[at] = written ? merge(variable->type, names[at], NULL_TREE) : names[at], nests.size() - 1);
    }
    write_block(loop->body);
    std::vector<Node *> siblings;
    FOR_EACH(carried, loop->carried) siblings.push_back(carried->next);
    compute_in_lockstep(siblings);
    nexts.push_back(NULL_TREE);
    FOR_EACH(carried, loop->carried) nexts.push_back(value(carried->next));
    if (written) {
      tree again = value(loop->again);
      nexts[0] = builder().assign(index_type, PLUS_EXPR, names[0], build_int_cst(index_type, loop->step));
      tree is_below = end ? builder().assign(boolean_type_node, LT_EXPR, nexts[0], end) : boolean_true_node;
      close_loop(written, builder().assign(boolean_type_node, BIT_AND_EXPR, is_below, again), names, nexts);
    }
    leave_nest();
    for (int at = 0; at < loop->carried.count; at++)
      define_variable(loop->carried.items[at]->result, nexts[at + 1], loop->carried.items[at]->initial);
  }

  void close_loop(class loop *loop, tree again, const std::vector<tree> &phis, const std::vector<tree> &nexts) {
    basic_block exit =
        branch(again, profile_probability::guessed_always().apply_scale(GUESSED_TRIPS - 1, GUESSED_TRIPS));
    loop->latch = current;
    edge back = make_single_succ_edge(current, loop->header, EDGE_FALLTHRU);
    for (size_t at = 0; at < phis.size(); at++)
      add_phi_arg(as_a<gphi *>(SSA_NAME_DEF_STMT(phis[at])), nexts[at], back, UNKNOWN_LOCATION);
    remove_bb_from_loops(exit);
    add_bb_to_loop(exit, loop_outer(loop));
    current = exit;
  }

  void write_simple(const Statement *statement) {
    Node *address = statement->address;
    int64_t offset = 0;
    if (address && address->op == OP_OFFSET) {
      Node *bytes = offset_of(address), *last = bytes->op == OP_ADD ? bytes->operands[1] : bytes;
      offset = is_constant(last) ? last->value : 0;
      address = displace(base_of(address), plus(bytes, (int64_t) - (uint64_t)offset));
    }
    std::vector<tree> arguments;
    FOR_EACH(argument, statement->arguments) arguments.push_back(value(argument));
    tree pointer = value(address), stored = value(statement->value), mask = value(statement->mask);
    tree result = builder().statement(statement, pointer, offset, stored, mask, arguments);
    if (statement->kind == LOAD && !mask && readers[statement->result] > 1)
      result = builder().in_register(statement->result->type, result);
    if (statement->result) define_variable(statement->result, result, nullptr);
  }

  void write_block(Block block) {
    size_t base = nests.size();
    for (int at = 0; at < block.count; at++) {
      const Statement *statement = block.items[at];
      const Loop *loop = statement->loop;
      now++;
      if (statement->site) position = gimple_location(static_cast<gimple *>(statement->site->handle));
      Node *guard = loop && loop->end ? both(statement->guard, less(loop->begin, loop->end)) : statement->guard;
      if (loop)
        FOR_EACH(carried, loop->carried) note_initial(carried->initial);
      Nodes conditions = conjuncts(guard);
      bool is_cold = loop && loop->is_fallback;
      std::vector<Node *> siblings;
      for (int later = at;
           later < block.count && block.items[later]->kind == STORE && block.items[later]->guard == guard; later++)
        siblings.push_back(block.items[later]->value);
      if (statement->kind == STORE && statement->is_streaming && conditions.count &&
          !values.count(statement->value)) { /* The plain stores that follow need the same values. */
        enter_guard(base, {conditions.items, conditions.count - 1}, false);
        compute_in_lockstep(siblings);
      }
      enter_guard(base, conjuncts(statement->guard), is_cold);
      for (int more = conjuncts(statement->guard).count; more < conditions.count; more++)
        open_if(conditions.items[more], false);
      compute_in_lockstep(siblings);
      loop ? write_loop(loop) : write_simple(statement);
    }
    now++;
    enter_guard(base, {}, false);
    now--;
  }

  void note_initial(const Node *node) {
    if (!node->newest || !is_initial.insert(node).second) return;
    for (int at = 0; at < node->count; at++) note_initial(node->operands[at]);
  }

  basic_block entry = nullptr, current, newest = nullptr;
  location_t position;
  std::vector<Nest> nests;
  std::unordered_map<const Node *, Value> values;
  std::vector<std::pair<const Node *, int>> uses;
  std::unordered_map<const Node *, int> last_uses, readers;
  std::set<const Node *> is_initial;
  int now = 0;

 public:
  /* Inputs and addresses of objects go in a block of their own, ahead of everything. */
  void open() {
    entry = current;
    current = new_block(entry->count, entry->loop_father);
    make_single_succ_edge(entry, current, EDGE_FALLTHRU);
  }
};

} // namespace

std::vector<tree> write_region(const Region &region, basic_block *block) {
  RegionWriter writer(*block, gimple_location(static_cast<gimple *>(region.sites.items[0]->handle)));
  writer.open();
  std::vector<tree> outputs = writer.write(region);
  *block = writer.last_block();
  return outputs;
}

} // namespace trowel
