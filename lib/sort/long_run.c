/* Sorts a long run by dealing it into buckets, by the top bits of its first varying level. */
#include "run.h"

enum {
  BUCKET = USUAL_OR_FUZZING(1 << 13, 4), /* The length to aim for. */
  MIN_BUCKET_BITS = USUAL_OR_FUZZING(5, 1),
  MAX_BUCKET_BITS = 11,
  GRAIN = 1 << 14,
};

typedef struct {
  Run run;
  uint64_t least; /* An entry's bucket is (coordinate - least) >> shift. */
  int shift, buckets, parts;
  tl_index *places; /* [part][bucket]: where that part's entries go. Part 0's are where the buckets start. */
  int first_column, end_column; /* Those being dealt, */
  Array *dealt;                 /* and where they go, by column. */
} Deal;

SPECIALISED void find_buckets(int width, uint16_t *restrict buckets, const void *restrict column, tl_index count,
                              uint64_t least, int shift) {
  for (tl_index at = 0; at < count; at++) buckets[at] = (load_integer(width, column, at) - least) >> shift;
}

CLONED static void find_tile_buckets(const Deal *deal, uint16_t *buckets, tl_index first, tl_index count) {
  Array column = array_from(run_column(deal->run, deal->run.level), first);
  prefetch_bytes(array_at(column, 2 * TILE), TILE * column.width);
  BY_WIDTH(column.width, find_buckets, buckets, column.data, count, deal->least, deal->shift);
}

static Status count_part(void *context, int part) {
  const Deal *deal = context;
  tl_index *counts = deal->places + part * deal->buckets, end = share_start(deal->run.count, part + 1, deal->parts);
  for (tl_index first = share_start(deal->run.count, part, deal->parts); first < end; first += TILE) {
    uint16_t buckets[TILE];
    tl_index count = lesser(TILE, end - first);
    find_tile_buckets(deal, buckets, first, count);
#pragma GCC unroll 4
    for (tl_index at = 0; at < count; at++) counts[buckets[at]]++;
  }
  return TL_SPARSE_OK;
}

static void turn_counts_into_places(Deal *deal) {
  tl_index total = 0;
  for (int bucket = 0; bucket < deal->buckets; bucket++)
    for (int part = 0; part < deal->parts; part++) {
      tl_index *place = &deal->places[part * deal->buckets + bucket], count = *place;
      *place = total;
      total += count;
    }
}

/* There are too many streams for the hardware to follow, so each fetches its own next line. */
SPECIALISED void scatter(int width, char *to, const tl_index *places, const void *from, tl_index count) {
#pragma GCC unroll 4
  for (tl_index at = 0; at < count; at++) {
    char *target = to + places[at] * width;
    move_element(width, target, 0, from, at);
    __builtin_prefetch(target + 64, 1, 2);
  }
}

static void scatter_tile(Array to, const tl_index *places, Array from, tl_index count) {
  uint64_t converted[TILE];
  if (from.width != to.width) trowel_array_copy((Array){converted, to.width, true}, from, count);
  BY_ANY_WIDTH(to.width, scatter, to.data, places, from.width == to.width ? from.data : converted, count);
}

static Status deal_part(void *context, int part) {
  const Deal *deal = context;
  tl_index cursors[1 << MAX_BUCKET_BITS], end = share_start(deal->run.count, part + 1, deal->parts);
  memcpy(cursors, deal->places + part * deal->buckets, deal->buckets * sizeof *cursors);
  for (tl_index first = share_start(deal->run.count, part, deal->parts); first < end; first += TILE) {
    uint16_t buckets[TILE];
    tl_index places[TILE], count = lesser(TILE, end - first);
    find_tile_buckets(deal, buckets, first, count);
#pragma GCC unroll 4
    for (tl_index at = 0; at < count; at++) places[at] = cursors[buckets[at]]++;
    for (int index = deal->first_column; index < deal->end_column; index++)
      scatter_tile(deal->dealt[index], places, array_from(run_column(deal->run, index), first), count);
  }
  return TL_SPARSE_OK;
}

static Status deal_columns(Deal *deal, int first_column, int end_column) {
  Run run = deal->run;
  SCOPED(trowel_entries_free) Entries dealt = {.rank = run.entries->rank};
  for (int index = first_column; index < end_column; index++)
    TRY(array_allocate(&dealt.columns[index], run.count, run.widths[index]));
  deal->first_column = first_column;
  deal->end_column = end_column;
  deal->dealt = dealt.columns;
  Status status = trowel_run_parts(deal->parts, deal_part, deal);
  deal->dealt = NULL;
  for (int index = first_column; index < end_column; index++) {
    if (run.count < run.entries->count) {
      trowel_array_copy(run_column(run, index), dealt.columns[index], run.count);
    } else {
      array_free(&run.entries->columns[index]);
      run.entries->columns[index] = array_take(&dealt.columns[index]);
    }
  }
  return status;
}

/* A column is held twice while it is dealt, so no more are dealt together than would take the values' room.
   The column that picks the buckets goes last. */
static Status deal_in_batches(Deal *deal) {
  const Entries *entries = deal->run.entries;
  int end_column = entries->rank + 1, held = 0;
  for (int index = entries->rank; index >= deal->run.level; index--) {
    int width = entries->columns[index].is_borrowed ? 0 : entries->columns[index].width;
    if (held > 0 && held + width > entry_values(entries).width) {
      TRY(deal_columns(deal, index + 1, end_column));
      end_column = index + 1;
      held = 0;
    }
    held += width;
  }
  return deal_columns(deal, deal->run.level, end_column);
}

static Run bucket_run(const Deal *deal, int bucket) {
  Run run = deal->run;
  run.first += deal->places[bucket];
  run.count = (bucket + 1 < deal->buckets ? deal->places[bucket + 1] : run.count) - deal->places[bucket];
  return run;
}

/* Sorts the short buckets that start in this part's share of the entries. */
static Status sort_buckets_part(void *context, int part) {
  const Deal *deal = context;
  Array starts = borrow(deal->places, sizeof(tl_index));
  tl_index first = trowel_array_search(starts, 0, deal->buckets, share_start(deal->run.count, part, deal->parts));
  tl_index end = trowel_array_search(starts, 0, deal->buckets, share_start(deal->run.count, part + 1, deal->parts));
  tl_index longest = 0;
  for (tl_index bucket = first; bucket < end; bucket++) longest = greater(longest, bucket_run(deal, bucket).count);
  SCOPED_MEMORY uint64_t *scratch = allocate_scratch(lesser(longest, LONG_RUN));
  if (!scratch) return TL_SPARSE_NO_MEMORY;
  for (tl_index bucket = first; bucket < end; bucket++)
    if (bucket_run(deal, bucket).count <= LONG_RUN) trowel_sort_short_run(bucket_run(deal, bucket), scratch);
  return TL_SPARSE_OK;
}

Status trowel_sort_long_run(Run run) {
  Range range = {0, 0};
  for (; run.level < run.end_level; run.level++) {
    range = trowel_array_range(run_column(run, run.level), run.count);
    if (range.least != range.most) break;
  }
  if (run.level == run.end_level) return TL_SPARSE_OK;

  Deal deal = {.run = run, .least = range.least, .parts = trowel_count_parts(run.count, GRAIN)};
  int bucket_bits = lesser(greater(bit_length(run.count / BUCKET), MIN_BUCKET_BITS), MAX_BUCKET_BITS);
  deal.shift = greater(bit_length(range.most - range.least) - bucket_bits, 0);
  deal.buckets = ((range.most - range.least) >> deal.shift) + 1;
  SCOPED_MEMORY tl_index *places = trowel_allocate_zeros(deal.parts * deal.buckets, sizeof *places);
  if (!places) return TL_SPARSE_NO_MEMORY;
  deal.places = places;
  TRY(trowel_run_parts(deal.parts, count_part, &deal));
  turn_counts_into_places(&deal);
  TRY(deal_in_batches(&deal));

  TRY(trowel_run_parts(deal.parts, sort_buckets_part, &deal));
  for (int bucket = 0; bucket < deal.buckets; bucket++)
    if (bucket_run(&deal, bucket).count > LONG_RUN) TRY(trowel_sort_long_run(bucket_run(&deal, bucket)));
  return TL_SPARSE_OK;
}
