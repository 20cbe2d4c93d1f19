/* Control flow. */
#include "gcc/writer.h"

namespace trowel {

namespace {

enum { GUESSED_TRIPS = 8 };

profile_probability chance_of(int times, int total) {
  return profile_probability::guessed_always().apply_scale(times, total);
}

class CodeWriter {
 public:
  explicit CodeWriter(basic_block first) : current(first), newest(first) {}

  void write(Code code) {
    FOR_EACH(instruction, code) {
      Builder builder(current, gimple_location(static_cast<gimple *>(instruction->site->handle)));
      switch (instruction->kind) {
      case BRANCH: write_branch(instruction); break;
      case REPEAT: write_loop(instruction); break;
      case PERFORM: instruction->name = builder.perform(instruction); break;
      case ADVANCE: instruction->name = builder.advance(instruction); break;
      default: instruction->name = builder.compute(instruction);
      }
    }
  }

  basic_block last_block() const { return current; }

 private:
  basic_block new_block(profile_count count, class loop *loop) {
    newest = create_empty_bb(newest);
    newest->count = count;
    add_bb_to_loop(newest, loop);
    return newest;
  }

  /* Ends the current block in a test, and continues where it holds. Returns the block where it does not. */
  basic_block split(const Instruction *condition, profile_probability chance) {
    Builder(current, UNKNOWN_LOCATION)
        .append(gimple_build_cond(NE_EXPR, name_of(condition), boolean_false_node, NULL_TREE, NULL_TREE));
    basic_block yes = new_block(current->count.apply_probability(chance), current->loop_father);
    basic_block no = new_block(current->count - yes->count, current->loop_father);
    make_edge(current, yes, EDGE_TRUE_VALUE)->probability = chance;
    make_edge(current, no, EDGE_FALSE_VALUE)->probability = chance.invert();
    current = yes;
    return no;
  }

  /* Continues in `block`, where the merges take their first operands from the current one. */
  void enter(basic_block block, Code merges) {
    edge first = make_single_succ_edge(current, block, EDGE_FALLTHRU);
    FOR_EACH(merge, merges) {
      gphi *phi = create_phi_node(make_ssa_name(write_type(merge->node->type)), block);
      add_phi_arg(phi, name_of(merge->operands.items[0]), first, UNKNOWN_LOCATION);
      merge->name = gimple_phi_result(phi);
    }
    current = block;
  }

  static void connect(basic_block from, basic_block to, Code merges) {
    edge second = make_single_succ_edge(from, to, EDGE_FALLTHRU);
    FOR_EACH(merge, merges)
      add_phi_arg(as_a<gphi *>(SSA_NAME_DEF_STMT(name_of(merge))), name_of(merge->operands.items[1]), second,
                  UNKNOWN_LOCATION);
  }

  void write_branch(const Instruction *branch) {
    basic_block other = split(branch->condition, chance_of(branch->is_unlikely ? 1 : branch->is_even ? 25 : 45, 50));
    write(branch->body);
    std::swap(current, other);
    write(branch->otherwise);
    std::swap(current, other);
    enter(new_block(current->count + other->count, current->loop_father), branch->merges);
    connect(other, current, branch->merges);
  }

  void write_loop(const Instruction *repeat) {
    class loop *loop = alloc_loop();
    place_new_loop(cfun, loop);
    flow_loop_tree_node_add(current->loop_father, loop);
    loop->header = new_block(current->count.apply_scale(GUESSED_TRIPS, 1), loop);
    loop->dont_vectorize = repeat->is_final;
    enter(loop->header, repeat->merges);
    write(repeat->body);
    basic_block exit = split(repeat->condition, chance_of(GUESSED_TRIPS - 1, GUESSED_TRIPS));
    loop->latch = current;
    connect(loop->latch, loop->header, repeat->merges);
    remove_bb_from_loops(exit);
    add_bb_to_loop(exit, loop_outer(loop));
    current = exit;
  }

  basic_block current, newest;
};

} // namespace

basic_block write_code(Code code, basic_block first) {
  CodeWriter writer(first);
  writer.write(code);
  return writer.last_block();
}

} // namespace trowel
