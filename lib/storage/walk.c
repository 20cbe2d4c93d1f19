/* From positions back to coordinates, from the last level up. A level's tile first holds its positions; they give the
   positions of the level above, and are then replaced by coordinates. */
#include "tensor.h"

void trowel_walk_start(Walk *walk, const tl_sparse *tensor, tl_index first, tl_index end) {
  int rank = tensor->encoding.rank;
  walk->tensor = tensor;
  walk->first = first;
  walk->count = 0;
  walk->end = end;
  walk->tile = lesser(WALK_WORDS / rank - PARENTS_SLACK, TILE);
  for (int dimension = 0; dimension < rank; dimension++)
    walk->coordinates[dimension] = walk->words + dimension * (walk->tile + PARENTS_SLACK);
}

static void climb_dense(uint64_t *positions, uint64_t *parents, tl_index count, uint64_t size) {
  uint64_t parent = 0;
  for (tl_index at = 0; at < count; at++) {
    if (positions[at] - parent * size >= size) parent = positions[at] / size;
    parents[at] = parent;
    positions[at] -= parent * size;
  }
}

static void find_parents(const uint64_t *positions, uint64_t *parents, tl_index count, Array pointers,
                         tl_index parent) {
  for (tl_index at = 0; at < count; at++) {
    while (array_get(pointers, parent + 1) <= (tl_index)positions[at]) parent++;
    parents[at] = parent;
  }
}

static uint64_t *level_tile(const Walk *walk, int level) {
  return walk->coordinates[walk->tensor->encoding.order[level]];
}

/* The parent of a position in a compressed level. */
static tl_index parent_of(const tl_sparse *tensor, int level, tl_index position) {
  return find_parent(tensor->levels[level].pointers, count_parents(tensor, level), position);
}

/* The last compressed level and the singletons after it are at the values' own, consecutive positions.
   Returns the lowest level that is left, whose tile then holds its positions. */
static int climb_last_group(const Walk *walk) {
  const tl_sparse *tensor = walk->tensor;
  int level = last_level(tensor);
  if (is_dense_level(tensor, level)) {
    uint64_t *positions = level_tile(walk, level);
    for (tl_index at = 0, first = walk->first, count = walk->count; at < count; at++) positions[at] = first + at;
    return level;
  }
  for (;; level--) {
    Array indices = array_from(tensor->levels[level].indices, walk->first);
    trowel_array_copy(borrow(level_tile(walk, level), sizeof(uint64_t)), indices, walk->count);
    if (tensor->encoding.levels[level] == TL_SPARSE_COMPRESSED) break;
  }
  if (level > 0)
    trowel_list_parents(level_tile(walk, level - 1), walk->first, walk->count, tensor->levels[level].pointers,
                        parent_of(tensor, level, walk->first));
  return level - 1;
}

static void climb(const Walk *walk, int level) {
  const tl_sparse *tensor = walk->tensor;
  uint64_t *positions = level_tile(walk, level);
  if (level > 0) {
    uint64_t *parents = level_tile(walk, level - 1);
    switch (tensor->encoding.levels[level]) {
    case TL_SPARSE_DENSE: climb_dense(positions, parents, walk->count, level_size(tensor, level)); break;
    case TL_SPARSE_SINGLETON: memcpy(parents, positions, walk->count * sizeof *parents); break;
    case TL_SPARSE_COMPRESSED:
      find_parents(positions, parents, walk->count, tensor->levels[level].pointers,
                   parent_of(tensor, level, positions[0]));
    }
  }
  if (is_dense_level(tensor, level)) return;
  Array indices = tensor->levels[level].indices;
  for (tl_index at = 0, count = walk->count; at < count; at++) positions[at] = array_get(indices, positions[at]);
}

bool trowel_walk_next(Walk *walk) {
  walk->first += walk->count;
  walk->count = lesser(walk->tile, walk->end - walk->first);
  if (walk->count == 0) return false;
  for (int level = climb_last_group(walk); level >= 0; level--) climb(walk, level);
  return true;
}

tl_sparse_status tl_sparse_for_each(const tl_sparse *tensor, tl_sparse_visitor *visit, void *context) {
  TRY(trowel_check_readable(tensor));
  REQUIRE(visit, "the visitor is NULL");
  Walk walk;
  trowel_walk_start(&walk, tensor, 0, tl_sparse_count(tensor));
  while (trowel_walk_next(&walk))
    for (tl_index at = 0; at < walk.count; at++) {
      tl_index coordinates[MAX_RANK];
      for (int dimension = 0; dimension < tensor->encoding.rank; dimension++)
        coordinates[dimension] = walk.coordinates[dimension][at]; // NOLINT(clang-analyzer-core.*): the walk set them.
      if (!visit(context, coordinates, array_at(tensor->values, walk.first + at))) return TL_SPARSE_OK;
    }
  return TL_SPARSE_OK;
}
