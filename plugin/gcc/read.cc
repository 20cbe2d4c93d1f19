/* Control flow. Each loop's body is laid out flat, with inner loops as single statements: a block's statements get
   the condition of reaching it as their guard, and a PHI becomes a choice between its arguments. */
#include "gcc/reader.h"

namespace trowel {

namespace {

class SpanReader : public StatementReader {
 public:
  SpanReader(const Span &span, const Survey &survey) : span(span), survey(survey), level(span.entry->loop_father) {
    for (basic_block block : span.blocks) {
      positions.emplace(block, positions.size());
      members[block->loop_father].push_back(block);
      if (block == block->loop_father->header && block != span.entry)
        members[loop_outer(block->loop_father)].push_back(block);
    }
  }

  Reading read() {
    Reading reading = {};
    read_level(span.entry, &reading.region.body);
    for (basic_block block : span.blocks) add_outputs(block, &reading);
    for (gphi_iterator at = gsi_start_phis(span.exit); !gsi_end_p(at); gsi_next(&at)) {
      if (virtual_operand_p(gimple_phi_result(at.phi()))) continue;
      reading.phis.push_back(at.phi());
      PUSH(reading.region.outputs, read_phi(at.phi(), span.entry));
    }
    reading.region.sites = sites;
    return reading;
  }

 private:
  bool is_local(tree object) override { return span.local_objects.count(object); }

  bool is_repeated() override {
    return loop_outer(span.entry->loop_father) || (span.entry->flags & BB_IRREDUCIBLE_LOOP);
  }

  /* A value from a finished inner loop leaves it as a carried result. */
  Node *defined_value(tree name) override {
    auto found = values.find(name);
    if (found == values.end()) return nullptr;
    return carried_out(found->second, gimple_bb(SSA_NAME_DEF_STMT(name))->loop_father);
  }

  Node *carried_out(Node *value, class loop *from) {
    for (; from != level && !flow_loop_nested_p(from, level); from = loop_outer(from)) {
      if (value->newest < loops.at(from)->counter->id) continue;
      Node *&result = results[{from, value}];
      if (!result) {
        Carried *carried = add_carried(loops.at(from), constant(value->type, 0));
        carried->next = value;
        result = carried->result;
      }
      value = result;
    }
    return value;
  }

  /* The block itself, or the header of the inner loop that stands for it at the current level. */
  basic_block stand_in(basic_block block) const {
    class loop *loop = block->loop_father;
    return loop == level ? block : superloop_at_depth(loop, loop_depth(level) + 1)->header;
  }

  basic_block dominator_of(basic_block block) const { return stand_in(survey.dominators.at(block)); }

  std::vector<edge> ways_out(basic_block block) const {
    std::vector<edge> ways;
    if (block->loop_father != level) return exits.at(block->loop_father);
    for (unsigned at = 0; at < EDGE_COUNT(block->succs); at++) ways.push_back(EDGE_SUCC(block, at));
    return ways;
  }

  std::vector<edge> ways_in(basic_block block) const {
    std::vector<edge> ways;
    for (unsigned at = 0; at < EDGE_COUNT(block->preds); at++) {
      edge way = EDGE_PRED(block, at);
      bool is_back_edge = block != span.exit && block == block->loop_father->header &&
                          flow_bb_inside_loop_p(block->loop_father, way->src);
      if (positions.count(way->src) && !is_back_edge) ways.push_back(way);
    }
    return ways;
  }

  bool always_reaches(basic_block from, basic_block to, std::set<basic_block> *seen) const {
    if (from == to || !seen->insert(from).second) return true;
    for (edge way : ways_out(from)) {
      basic_block next = way->dest;
      bool stays =
          positions.count(next) && next != level->header && (!loop_outer(level) || flow_bb_inside_loop_p(level, next));
      if (!stays || positions.at(next) > positions.at(to) || !always_reaches(next, to, seen)) return false;
    }
    return true;
  }

  Node *case_condition(gswitch *choice, edge way) {
    Node *index = read_value(gimple_switch_index(choice)), *elsewhere = truth(false), *here = truth(false);
    for (unsigned at = 1; at < gimple_switch_num_labels(choice); at++) {
      tree label = gimple_switch_label(choice, at);
      Node *low = convert(index->type, read_value(CASE_LOW(label)));
      Node *matches = CASE_HIGH(label) ? both(at_most(low, index),
                                              at_most(index, convert(index->type, read_value(CASE_HIGH(label)))))
                                       : equal(index, low);
      Node *&side = gimple_switch_label_bb(cfun, choice, at) == way->dest ? here : elsewhere;
      side = either(side, matches);
    }
    return gimple_switch_default_bb(cfun, choice) == way->dest ? negation(elsewhere) : here;
  }

  /* The condition for taking an edge, given that its source at this level is reached. */
  Node *edge_condition(edge way) {
    if (way->src->loop_father != level) return exit_conditions.at(way);
    if (single_succ_p(way->src)) return truth(true);
    gimple *last = gsi_stmt(gsi_last_nondebug_bb(way->src));
    if (gswitch *choice = dyn_cast<gswitch *>(last)) return case_condition(choice, way);
    tree operands[] = {gimple_cond_lhs(last), gimple_cond_rhs(last)};
    Node *condition = read_operation(gimple_cond_code(last), boolean_type_node, operands);
    return way->flags & EDGE_TRUE_VALUE ? condition : negation(condition);
  }

  /* The condition for reaching a block, given that a dominator is reached. */
  Node *path_to(basic_block block, basic_block dominator) {
    return block == dominator ? truth(true) : both(path_to(dominator_of(block), dominator), steps.at(block));
  }

  Node *path_along(edge way, basic_block dominator) {
    return both(path_to(stand_in(way->src), dominator), edge_condition(way));
  }

  Node *step_from_dominator(basic_block block) {
    std::set<basic_block> seen;
    if (always_reaches(dominator_of(block), block, &seen)) return truth(true);
    Node *condition = truth(false);
    for (edge way : ways_in(block)) condition = either(condition, path_along(way, dominator_of(block)));
    return condition;
  }

  /* The value that arrives by the most edges needs no condition, which keeps those of the others conjunctions. */
  Node *read_phi(gphi *phi, basic_block dominator) {
    struct Argument {
      Node *value, *condition;
      int edges;
    };
    std::vector<Argument> arguments;
    for (edge way : ways_in(gimple_bb(phi))) {
      Node *value = read_value(PHI_ARG_DEF_FROM_EDGE(phi, way));
      auto known = std::find_if(arguments.begin(), arguments.end(),
                                [&](const Argument &argument) { return argument.value == value; });
      if (known == arguments.end()) known = arguments.insert(known, {value, truth(false), 0});
      known->condition = either(known->condition, path_along(way, dominator));
      known->edges++;
    }
    std::stable_sort(arguments.begin(), arguments.end(), [](const Argument &a, const Argument &b) {
      return a.edges != b.edges ? a.edges > b.edges : a.value->newest < b.value->newest;
    });
    Node *value = nullptr;
    for (const Argument &argument : arguments)
      value = value ? choose(argument.condition, argument.value, value) : argument.value;
    return value;
  }

  void note_end_of_life(tree object, basic_block block) {
    if (!loops.count(level) || !is_local(object)) return;
    basic_block dominator = level->latch;
    while (dominator != block && dominator != level->header) dominator = survey.dominators.at(dominator);
    if (dominator == block) read_object(object)->object->lives_in = level;
  }

  void read_level(basic_block first, Block *out) {
    std::map<basic_block, Node *> guards;
    for (basic_block block : members[level]) {
      if (block != first) steps[block] = step_from_dominator(block);
      Node *guard = guards[block] = block == first ? truth(true) : both(guards.at(dominator_of(block)), steps[block]);
      if (block->loop_father != level) {
        read_loop(block->loop_father, guard, out);
        continue;
      }
      for (gphi_iterator at = gsi_start_phis(block); block != first && !gsi_end_p(at); gsi_next(&at)) {
        tree name = gimple_phi_result(at.phi());
        Node *value = virtual_operand_p(name) ? nullptr : read_phi(at.phi(), dominator_of(block));
        if (value) values[name] = value;
      }
      for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
        read_statement(gsi_stmt(at), guard, out);
        if (gimple_clobber_p(gsi_stmt(at))) note_end_of_life(gimple_assign_lhs(gsi_stmt(at)), block);
      }
    }
  }

  /* The axes of one tl_each share a site, and so a remark. */
  Site *site_of(class loop *source) {
    gimple *marker = lane_marker_of(source);
    if (!marker) return nullptr;
    Site *outer = loop_sites[loop_outer(source)];
    bool is_next_axis = outer && source_position(static_cast<gimple *>(outer->handle)) == source_position(marker);
    return loop_sites[source] = is_next_axis ? outer : new_site(SITE_LOOP, marker);
  }

  void read_loop(class loop *source, Node *guard, Block *out) {
    std::vector<gphi *> phis;
    std::vector<Node *> initials;
    edge entry = ways_in(source->header).at(0), back = find_edge(source->latch, source->header);
    for (gphi_iterator at = gsi_start_phis(source->header); !gsi_end_p(at); gsi_next(&at)) {
      if (virtual_operand_p(gimple_phi_result(at.phi()))) continue;
      phis.push_back(at.phi());
      initials.push_back(read_value(PHI_ARG_DEF_FROM_EDGE(at.phi(), entry)));
    }
    Loop *loop = loops[source] = new_loop(index_constant(0), nullptr);
    Site *site = site_of(source);
    loop->is_lane = site;
    loop->source = source;
    for (size_t at = 0; at < phis.size(); at++)
      values[gimple_phi_result(phis[at])] = add_carried(loop, initials[at])->inside;

    level = source;
    read_level(source->header, &loop->body);
    loop->again = path_along(back, source->header);
    for (size_t at = 0; at < phis.size(); at++)
      loop->carried.items[at]->next = read_value(PHI_ARG_DEF_FROM_EDGE(phis[at], back));
    for (basic_block block : members[source])
      for (edge way : block->loop_father == source ? ways_out(block) : std::vector<edge>())
        if (!flow_bb_inside_loop_p(source, way->dest)) exits[source].push_back(way);
    for (edge way : exits[source])
      exit_conditions[way] = exits[source].size() == 1 ? truth(true) : path_along(way, source->header);
    level = loop_outer(source);
    for (edge way : exits[source]) exit_conditions[way] = carried_out(exit_conditions[way], source);
    emit_loop(out, site, guard, loop);
  }

  bool is_used_outside(tree name) const {
    imm_use_iterator uses;
    use_operand_p use;
    FOR_EACH_IMM_USE_FAST(use, uses, name) {
      gimple *user = USE_STMT(use);
      basic_block block = gimple_bb(user);
      if (gphi *phi = dyn_cast<gphi *>(user)) block = gimple_phi_arg_edge(phi, PHI_ARG_INDEX_FROM_USE(use))->src;
      if (!is_gimple_debug(user) && !positions.count(block)) return true;
    }
    return false;
  }

  void add_output(tree name, Reading *reading) {
    if (!name || !values.count(name) || !is_used_outside(name)) return;
    reading->names.push_back(name);
    PUSH(reading->region.outputs, read_value(name));
  }

  void add_outputs(basic_block block, Reading *reading) {
    for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
      add_output(gimple_phi_result(at.phi()), reading);
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      add_output(gimple_get_lhs(gsi_stmt(at)), reading);
  }

  const Span &span;
  const Survey &survey;
  class loop *level;
  std::map<basic_block, size_t> positions;
  std::map<class loop *, std::vector<basic_block>> members; /* a loop's own blocks, and its inner loops' headers */
  std::map<basic_block, Node *> steps;                      /* the condition from a block's dominator to it */
  std::map<class loop *, Loop *> loops;
  std::map<class loop *, Site *> loop_sites;
  std::map<class loop *, std::vector<edge>> exits;
  std::map<edge, Node *> exit_conditions;
  std::map<std::pair<class loop *, Node *>, Node *> results;
};

} // namespace

Reading read_span(const Span &span, const Survey &survey) { return SpanReader(span, survey).read(); }

} // namespace trowel
