/* Finds the largest single-entry, single-exit spans of blocks that the IR can express. A span is a chain of pieces,
   each from one block to its post-dominator in the same loop, cut back to the first and last that matter. */
#include "gcc/bridge.h"

namespace trowel {

namespace {

typedef std::map<basic_block, const char *> Obstacles;

/* Gives each statement that the IR cannot express a block of its own, so that spans can reach right up to it. */
Obstacles isolate_obstacles(function *fun) {
  Obstacles obstacles;
  std::vector<std::pair<gimple *, const char *>> found;
  basic_block block;
  FOR_EACH_BB_FN(block, fun) {
    for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
      if (const char *reason = obstacle_in(at.phi())) obstacles[block] = reason;
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      if (const char *reason = obstacle_in(gsi_stmt(at))) found.emplace_back(gsi_stmt(at), reason);
  }
  for (const auto &obstacle : found) {
    gimple_stmt_iterator before = gsi_for_stmt(obstacle.first);
    gsi_prev(&before);
    bool can_move = gimple_code(obstacle.first) != GIMPLE_LABEL && !bb_has_abnormal_pred(gimple_bb(obstacle.first));
    if (can_move && !gsi_end_p(before)) split_block(gimple_bb(obstacle.first), gsi_stmt(before));
    if (can_move && !stmt_ends_bb_p(obstacle.first)) split_block(gimple_bb(obstacle.first), obstacle.first);
    obstacles[gimple_bb(obstacle.first)] = obstacle.second;
  }
  return obstacles;
}

void add_flow_obstacles(function *fun, Obstacles *obstacles) {
  basic_block block;
  edge out;
  edge_iterator at;
  FOR_EACH_BB_FN(block, fun)
    FOR_EACH_EDGE(out, at, block->succs) {
      class loop *loop = block->loop_father;
      if ((out->flags & EDGE_COMPLEX) || (block->flags & BB_IRREDUCIBLE_LOOP))
        obstacles->emplace(block, "it has a jump that is not a loop or an if; remove the goto or what may throw");
      else if (loop_depth(find_common_loop(loop, out->dest->loop_father)) + 1 < loop_depth(loop))
        obstacles->emplace(block, "it leaves two loops at once; use a mask or a flag instead of return or goto");
    }
}

bool note_mention(gimple *, tree base, tree, void *mentioned) {
  base = get_base_address(base);
  if (base && VAR_P(base) && !is_global_var(base)) static_cast<std::set<tree> *>(mentioned)->insert(base);
  return false;
}

std::set<tree> objects_in_phis(basic_block block) {
  std::set<tree> mentioned;
  for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
    walk_stmt_load_store_addr_ops(at.phi(), &mentioned, note_mention, note_mention, note_mention);
  return mentioned;
}

std::set<tree> objects_in(basic_block block) {
  std::set<tree> mentioned = objects_in_phis(block);
  for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at))
    if (!gimple_clobber_p(gsi_stmt(at)))
      walk_stmt_load_store_addr_ops(gsi_stmt(at), &mentioned, note_mention, note_mention, note_mention);
  return mentioned;
}

bool starts_lane_loop(basic_block block) {
  return block == block->loop_father->header && lane_marker_of(block->loop_father);
}

bool matters(basic_block block) {
  for (tree object : objects_in(block))
    if (TREE_CODE(TREE_TYPE(object)) == ARRAY_TYPE) return true;
  return starts_lane_loop(block);
}

basic_block next_in_same_loop(basic_block block) {
  class loop *loop = block->loop_father;
  do block = get_immediate_dominator(CDI_POST_DOMINATORS, block);
  while (block && flow_loop_nested_p(loop, block->loop_father));
  return block && block->index != EXIT_BLOCK && block->loop_father == loop && block != loop->header ? block : nullptr;
}

/* The blocks from `entry` to `exit`, or none if one is an obstacle or they can be entered or left another way. */
std::vector<basic_block> piece_between(basic_block entry, basic_block exit, const Obstacles &obstacles) {
  std::vector<basic_block> blocks = {entry};
  std::set<basic_block> seen = {entry, exit};
  edge out;
  edge_iterator at;
  for (size_t next = 0; next < blocks.size(); next++) {
    basic_block block = blocks[next];
    if (obstacles.count(block) || !dominated_by_p(CDI_DOMINATORS, block, entry) || EDGE_COUNT(block->succs) == 0)
      return {};
    if (loop_outer(entry->loop_father) && !flow_bb_inside_loop_p(entry->loop_father, block)) return {};
    FOR_EACH_EDGE(out, at, block->succs) {
      if (out->dest == entry || out->dest->index == EXIT_BLOCK) return {};
      if (seen.insert(out->dest).second) blocks.push_back(out->dest);
    }
  }
  return blocks;
}

Span grow_span(basic_block entry, const Obstacles &obstacles) {
  Span span = {entry, entry, {}, {}};
  size_t kept = 0;
  for (basic_block from = entry, to; (to = next_in_same_loop(from)); from = to) {
    std::vector<basic_block> piece = piece_between(from, to, obstacles);
    bool is_wanted = std::any_of(piece.begin(), piece.end(), matters);
    if (piece.empty() || (from == entry && !is_wanted)) break;
    span.blocks.insert(span.blocks.end(), piece.begin(), piece.end());
    if (is_wanted) {
      kept = span.blocks.size();
      span.exit = to;
    }
    if (!dominated_by_p(CDI_DOMINATORS, to, from)) break;
  }
  span.blocks.resize(kept);
  return span;
}

const char *reason_to_refuse(class loop *loop, const Obstacles &obstacles) {
  for (const auto &obstacle : obstacles)
    if (flow_bb_inside_loop_p(loop, obstacle.first)) return obstacle.second;
  return "it may leave through return, goto or a call that does not return; use a mask instead";
}

void find_local_objects(function *fun, const std::map<basic_block, int> &owners, Survey *survey) {
  std::map<tree, int> homes;
  basic_block block;
  FOR_EACH_BB_FN(block, fun) {
    int owner = owners.count(block) ? owners.at(block) : -1;
    for (tree object : objects_in(block))
      if (homes.emplace(object, owner).first->second != owner) homes[object] = -1;
  }
  for (const Span &span : survey->spans) /* The PHIs that open a span are inputs to it. */
    for (tree object : objects_in_phis(span.entry)) homes[object] = -1;
  for (const auto &home : homes)
    if (home.second >= 0) survey->spans[home.second].local_objects.insert(home.first);
}

} // namespace

Survey find_spans(function *fun) {
  Obstacles obstacles = isolate_obstacles(fun);
  add_flow_obstacles(fun, &obstacles);
  calculate_dominance_info(CDI_DOMINATORS);
  calculate_dominance_info(CDI_POST_DOMINATORS);
  std::vector<int> order(n_basic_blocks_for_fn(fun));
  order.resize(pre_and_rev_post_order_compute(nullptr, order.data(), false));

  Survey survey;
  std::map<basic_block, int> owners;
  for (int index : order) {
    basic_block block = BASIC_BLOCK_FOR_FN(fun, index);
    survey.dominators[block] = get_immediate_dominator(CDI_DOMINATORS, block);
    if (!owners.count(block)) {
      Span span = grow_span(block, obstacles);
      if (std::any_of(span.blocks.begin(), span.blocks.end(),
                      [&](basic_block own) { return own != block && starts_lane_loop(own); })) {
        for (basic_block own : span.blocks) owners[own] = (int)survey.spans.size();
        survey.spans.push_back({span.entry, span.exit, {}, {}});
      }
    }
    if (owners.count(block)) survey.spans[owners[block]].blocks.push_back(block);
    if (starts_lane_loop(block) && (!owners.count(block) || survey.spans[owners[block]].entry == block))
      survey.refusals[lane_marker_of(block->loop_father)] = reason_to_refuse(block->loop_father, obstacles);
  }
  find_local_objects(fun, owners, &survey);
  free_dominance_info(CDI_POST_DOMINATORS);
  return survey;
}

} // namespace trowel
