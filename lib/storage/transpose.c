/* CSR to CSC and back by one counting sort, which needs no list of entries. The names are those of CSR to CSC. */
#include "tensor.h"

enum { GRAIN = 1 << 14, AHEAD = 24 };

typedef struct {
  tl_sparse *tensor;
  const tl_sparse *source;
  tl_index count, columns;
  int parts;
  uint32_t *places; /* [part][column]: first a count, then where that part's next entry goes. */
} Transposition;

bool trowel_can_transpose(const tl_sparse *tensor, const tl_sparse *source) {
  return is_compressed_matrix(&tensor->encoding) && is_compressed_matrix(&source->encoding) &&
         tensor->encoding.order[0] != source->encoding.order[0] && tensor->type == source->type &&
         tl_sparse_count(source) <= UINT32_MAX && level_size(tensor, 0) <= 4 * tl_sparse_count(source) &&
         level_size(tensor, 1) - 1 <= trowel_index_limit(&tensor->encoding, 1);
}

SPECIALISED void count_columns(int width, uint32_t *counts, const void *columns, tl_index first, tl_index end) {
#pragma GCC unroll 4
  for (tl_index at = first; at < end; at++) counts[load_integer(width, columns, at)]++;
}

static Status count_part(void *context, int part) {
  const Transposition *job = context;
  Array columns = job->source->levels[1].indices;
  BY_WIDTH(columns.width, count_columns, job->places + part * job->columns, columns.data,
           share_start(job->count, part, job->parts), share_start(job->count, part + 1, job->parts));
  return TL_SPARSE_OK;
}

static void turn_counts_into_places(uint32_t *places, tl_index columns, int parts) {
  uint32_t total = 0;
  for (tl_index column = 0; column < columns; column++)
    for (uint32_t *place = places + column; place < places + parts * columns; place += columns) {
      uint32_t count = *place;
      *place = total;
      total += count;
    }
}

SPECIALISED void move_tile(int index_width, int value_width, const Transposition *job, uint32_t *places,
                           const Walk *walk) {
  const uint64_t *rows = walk->coordinates[job->source->encoding.order[0]];
  const uint64_t *columns = walk->coordinates[job->source->encoding.order[1]];
  const void *from = array_at(job->source->values, walk->first);
  void *indices = job->tensor->levels[1].indices.data, *values = job->tensor->values.data;
#pragma GCC unroll 2
  for (tl_index at = 0, count = walk->count; at < count; at++) {
    tl_index place = places[columns[at]]++;
    store_integer(index_width, indices, place, rows[at]);
    move_element(value_width, values, place, from, at);
  }
}

SPECIALISED void move_tile_of(int value_width, const Transposition *job, uint32_t *places, const Walk *walk) {
  BY_WIDTH(job->tensor->levels[1].indices.width, move_tile, value_width, job, places, walk);
}

static Status move_part(void *context, int part) {
  const Transposition *job = context;
  Walk walk;
  trowel_walk_start(&walk, job->source, share_start(job->count, part, job->parts),
                    share_start(job->count, part + 1, job->parts));
  while (trowel_walk_next(&walk))
    BY_ANY_WIDTH(job->source->values.width, move_tile_of, job, job->places + part * job->columns, &walk);
  return TL_SPARSE_OK;
}

Status trowel_transpose(tl_sparse *tensor, const tl_sparse *source) {
  Transposition job = {tensor, source, tl_sparse_count(source), level_size(tensor, 0), 0, NULL};
  job.parts = trowel_count_parts(job.count, greater(GRAIN, job.columns));
  Level *level = &tensor->levels[1];
  tensor->levels[0].positions = job.columns;
  level->positions = job.count;
  int pointer_width;
  TRY(trowel_pointer_width(&tensor->encoding, job.count, &pointer_width));
  TRY(array_allocate(&level->pointers, job.columns + 1, pointer_width));
  TRY(array_allocate(&level->indices, job.count, trowel_index_width(&tensor->encoding, 1, level_size(tensor, 1))));
  TRY(array_allocate(&tensor->values, job.count, source->values.width));
  SCOPED_MEMORY uint32_t *places = trowel_allocate_zeros(job.parts * job.columns, sizeof *places);
  if (!places) return TL_SPARSE_NO_MEMORY;
  job.places = places;
  TRY(trowel_run_parts(job.parts, count_part, &job));
  turn_counts_into_places(places, job.columns, job.parts);
  trowel_array_copy(level->pointers, borrow(places, sizeof *places), job.columns);
  array_set(level->pointers, job.columns, job.count);
  return trowel_run_parts(job.parts, move_part, &job);
}
