/* CSR to CSC and back by one counting sort, which needs no list of entries. The names are those of CSR to CSC. */
#include "tensor.h"

enum { GRAIN = 1 << 14, AHEAD = 32, NEARBY_COLUMNS = 1 << 11 };

typedef struct {
  tl_sparse *tensor;
  const tl_sparse *source;
  tl_index count, columns;
  int parts;
  bool is_scattered; /* The places being written do not stay in the cache. */
  uint32_t *places;  /* [part][column]: first a count, then where that part's next entry goes. */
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

typedef struct {
  const Transposition *job;
  uint32_t *places;
  tl_index first, end;
} Stretch;

SPECIALISED void move_rows(int column_width, int row_width, int value_width, bool prefetches, Stretch stretch) {
  const tl_sparse *source = stretch.job->source, *tensor = stretch.job->tensor;
  Array pointers = source->levels[1].pointers;
  const void *columns = source->levels[1].indices.data, *from = source->values.data;
  char *rows = tensor->levels[1].indices.data, *values = tensor->values.data;
  tl_index row = trowel_array_search(pointers, 0, source->levels[0].positions, stretch.first + 1) - 1;
  for (tl_index at = stretch.first; at < stretch.end; row++) {
    __builtin_prefetch((const char *)from + (at + 8 * AHEAD) * value_width);
    for (tl_index stop = lesser(array_get(pointers, row + 1), stretch.end); at < stop; at++) {
      if (prefetches) {
        __builtin_prefetch(stretch.places + load_integer(column_width, columns, at + 2 * AHEAD), 1);
        tl_index coming = stretch.places[load_integer(column_width, columns, at + AHEAD)];
        __builtin_prefetch(rows + coming * row_width, 1);
        __builtin_prefetch(values + coming * value_width, 1);
      }
      tl_index place = stretch.places[load_integer(column_width, columns, at)]++;
      store_integer(row_width, rows, place, row);
      move_element(value_width, values, place, from, at);
    }
  }
}

SPECIALISED void move_sized(int row_width, int value_width, bool prefetches, Stretch stretch) {
  BY_WIDTH(stretch.job->source->levels[1].indices.width, move_rows, row_width, value_width, prefetches, stretch);
}

SPECIALISED void move_stretch(int value_width, bool prefetches, Stretch stretch) {
  BY_WIDTH(stretch.job->tensor->levels[1].indices.width, move_sized, value_width, prefetches, stretch);
}

static Status move_part(void *context, int part) {
  const Transposition *job = context;
  uint32_t *places = job->places + part * job->columns;
  tl_index first = share_start(job->count, part, job->parts), end = share_start(job->count, part + 1, job->parts);
  tl_index middle = job->is_scattered ? greater(first, end - 2 * AHEAD) : first;
  BY_ANY_WIDTH(job->source->values.width, move_stretch, true, (Stretch){job, places, first, middle});
  BY_ANY_WIDTH(job->source->values.width, move_stretch, false, (Stretch){job, places, middle, end});
  return TL_SPARSE_OK;
}

Status trowel_transpose(tl_sparse *tensor, const tl_sparse *source) {
  Transposition job = {tensor, source, tl_sparse_count(source), .columns = level_size(tensor, 0)};
  tl_index spread = trowel_array_spread(source->levels[1].indices, job.count);
  job.is_scattered = spread > NEARBY_COLUMNS;
  /* Threads that scatter write to the same lines, which only pays once those are out of the cache anyway. */
  job.parts = trowel_count_parts(job.count, greater(job.is_scattered ? 8 * GRAIN : GRAIN, job.columns));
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
