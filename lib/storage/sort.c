/* Sorts entries of any rank in linear time.

   A long run is dealt into buckets by the top bits of its first varying level, one column at a time, so that only one
   column is ever held twice. A bucket fits in the cache. There its coordinates are packed, with each entry's position,
   into 64-bit keys; the keys are sorted, and the columns follow. */
#include "entries.h"

enum {
  LONG_RUN = BLOCK_SIZE(1 << 17, 32), /* A longer run is dealt into buckets. */
  BUCKET = BLOCK_SIZE(1 << 13, 4),    /* The length to aim for. */
  MAX_BUCKET_BITS = 11,
  GRAIN = 1 << 14,
};

/* The entries [first, first + count), which agree before `level` and need no sorting from `end_level` on. */
typedef struct {
  Entries *entries;
  const int *widths;
  tl_index first, count;
  int level, end_level;
} Run;

static Array run_column(Run run, int column) { return array_from(run.entries->columns[column], run.first); }

/* ---- In the cache ---- */

/* Two arrays of keys. The one that does not hold the result is followed by room enough for any column. */
static uint64_t *allocate_scratch(tl_index count) { return allocate(3 * count, sizeof(uint64_t)); }

SPECIALISED void pack(int width, uint64_t *restrict keys, const void *restrict column, tl_index count, uint64_t least,
                      int skipped, int used) {
  for (tl_index at = 0; at < count; at++) keys[at] |= (load_integer(width, column, at) - least) >> skipped << used;
}

/* Puts the bits of (column - least), but for the lowest `skipped`, above the `used` bits of each key. */
CLONED static void pack_column(uint64_t *keys, Array column, tl_index count, uint64_t least, int skipped, int used) {
  if (used == bit_length(count))
    for (tl_index at = 0; at < count; at++) keys[at] = at;
  BY_WIDTH(column.width, pack, keys, column.data, count, least, skipped, used);
}

static void sort_by_keys(Run run, uint64_t *scratch, int used) {
  int position_bits = bit_length(run.count);
  if (used == position_bits) return;
  uint64_t *keys = scratch + 2 * run.count, *spare = scratch;
  uint64_t *sorted = trowel_sort_keys(keys, spare, run.count, position_bits, used - position_bits);
  for (int index = run.level; index <= run.entries->rank; index++) {
    Array column = run_column(run, index);
    Array moved = borrow(sorted == keys ? scratch : scratch + run.count, column.width);
    trowel_array_gather(moved, column, sorted, ((uint64_t)1 << position_bits) - 1, run.count);
    trowel_array_copy(column, moved, run.count);
  }
}

/* Coordinates that overflow one key take several stable rounds, from the least significant bits up. */
static void sort_short_run(Run run, uint64_t *scratch) {
  if (run.count < 2) return;
  int used = bit_length(run.count);
  for (int level = run.end_level - 1; level >= run.level; level--) {
    Array column = run_column(run, level);
    Range range = trowel_array_range(column, run.count);
    for (int packed = 0, bits = bit_length(range.most - range.least); packed < bits;) {
      pack_column(scratch + 2 * run.count, column, run.count, range.least, packed, used);
      int taken = lesser(bits - packed, 64 - used);
      packed += taken;
      used += taken;
      if (used < 64) continue;
      sort_by_keys(run, scratch, used);
      used = bit_length(run.count);
    }
  }
  sort_by_keys(run, scratch, used);
}

/* ---- Dealing into buckets ---- */

typedef struct {
  Run run;
  uint64_t least; /* An entry's bucket is (coordinate - least) >> shift. */
  int shift, buckets, parts;
  tl_index *places; /* [part][bucket]: where that part's entries go. Part 0's are where the buckets start. */
  Array from, to;   /* The column being dealt. */
} Deal;

SPECIALISED void find_buckets(int width, uint16_t *restrict buckets, const void *restrict column, tl_index count,
                              uint64_t least, int shift) {
  for (tl_index at = 0; at < count; at++) buckets[at] = (load_integer(width, column, at) - least) >> shift;
}

CLONED static void find_tile_buckets(const Deal *deal, uint16_t *buckets, tl_index first, tl_index count) {
  Array column = array_from(run_column(deal->run, deal->run.level), first);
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
SPECIALISED void deal_tile(int width, char **cursors, const uint16_t *buckets, const void *from, tl_index count) {
#pragma GCC unroll 4
  for (tl_index at = 0; at < count; at++) {
    char *cursor = cursors[buckets[at]];
    cursors[buckets[at]] = cursor + width;
    move_element(width, cursor, 0, from, at);
    __builtin_prefetch(cursor + 64, 1, 2);
  }
}

static Status deal_part(void *context, int part) {
  const Deal *deal = context;
  char *cursors[1 << MAX_BUCKET_BITS];
  for (int bucket = 0; bucket < deal->buckets; bucket++)
    cursors[bucket] = array_at(deal->to, deal->places[part * deal->buckets + bucket]);
  tl_index end = share_start(deal->run.count, part + 1, deal->parts);
  for (tl_index first = share_start(deal->run.count, part, deal->parts); first < end; first += TILE) {
    uint16_t buckets[TILE];
    uint64_t converted[TILE];
    tl_index count = lesser(TILE, end - first);
    Array from = array_from(deal->from, first);
    if (from.width != deal->to.width) {
      trowel_array_copy(borrow(converted, deal->to.width), from, count);
      from = borrow(converted, deal->to.width);
    }
    find_tile_buckets(deal, buckets, first, count);
    BY_ANY_WIDTH(from.width, deal_tile, cursors, buckets, from.data, count);
  }
  return TL_SPARSE_OK;
}

static Status deal_column(Deal *deal, int index) {
  Run run = deal->run;
  SCOPED(array_free) Array dealt = {0};
  TRY(array_allocate(&dealt, run.count, run.widths[index]));
  deal->from = run_column(run, index);
  deal->to = dealt;
  TRY(trowel_run_parts(deal->parts, deal_part, deal));
  if (run.count < run.entries->count) {
    trowel_array_copy(deal->from, dealt, run.count);
  } else {
    array_free(&run.entries->columns[index]);
    run.entries->columns[index] = array_take(&dealt);
  }
  return TL_SPARSE_OK;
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
    if (bucket_run(deal, bucket).count <= LONG_RUN) sort_short_run(bucket_run(deal, bucket), scratch);
  return TL_SPARSE_OK;
}

static Status sort_long_run(Run run) {
  Range range = {0, 0};
  for (; run.level < run.end_level; run.level++) {
    range = trowel_array_range(run_column(run, run.level), run.count);
    if (range.least != range.most) break;
  }
  if (run.level == run.end_level) return TL_SPARSE_OK;

  Deal deal = {.run = run, .least = range.least, .parts = trowel_count_parts(run.count, GRAIN)};
  int bucket_bits = lesser(bit_length(run.count / BUCKET), MAX_BUCKET_BITS);
  deal.shift = greater(bit_length(range.most - range.least) - bucket_bits, 0);
  deal.buckets = ((range.most - range.least) >> deal.shift) + 1;
  SCOPED_MEMORY tl_index *places = trowel_allocate_zeros(deal.parts * deal.buckets, sizeof *places);
  if (!places) return TL_SPARSE_NO_MEMORY;
  deal.places = places;
  TRY(trowel_run_parts(deal.parts, count_part, &deal));
  turn_counts_into_places(&deal);
  /* The column that picks the buckets moves last. */
  for (int column = run.entries->rank; column >= run.level; column--) TRY(deal_column(&deal, column));

  TRY(trowel_run_parts(deal.parts, sort_buckets_part, &deal));
  for (int bucket = 0; bucket < deal.buckets; bucket++)
    if (bucket_run(&deal, bucket).count > LONG_RUN) TRY(sort_long_run(bucket_run(&deal, bucket)));
  return TL_SPARSE_OK;
}

/* ---- The whole list ---- */

static bool is_sorted_from(const Entries *entries, int level) {
  for (tl_index first = 1; first < entries->count; first += TILE) {
    int8_t steps[TILE];
    tl_index count = lesser(TILE, entries->count - first);
    trowel_entries_compare(entries, level, entries->rank, first, count, steps);
    if (memchr(steps, STEP_DOWN, count)) return false;
  }
  return true;
}

static Status own_columns(Entries *entries, const int *widths) {
  for (int index = 0; index <= entries->rank; index++) {
    Array *column = &entries->columns[index];
    if (column->is_borrowed || column->width != widths[index])
      TRY(trowel_array_reshape(column, entries->count, entries->count, widths[index]));
  }
  return TL_SPARSE_OK;
}

Status trowel_entries_sort(Entries *entries, const int *widths) {
  /* Entries that are in order on their last levels, as a transposed matrix is, need sorting only on the others. */
  Run run = {.entries = entries, .widths = widths, .count = entries->count};
  while (run.end_level < entries->rank && !is_sorted_from(entries, run.end_level)) run.end_level++;
  entries->capacity = entries->count;
  if (run.count > LONG_RUN / 4) {
    TRY(sort_long_run(run));
    return own_columns(entries, widths);
  }
  TRY(own_columns(entries, widths));
  if (run.end_level == 0) return TL_SPARSE_OK;
  SCOPED_MEMORY uint64_t *scratch = allocate_scratch(run.count);
  if (!scratch) return TL_SPARSE_NO_MEMORY;
  sort_short_run(run, scratch);
  return TL_SPARSE_OK;
}
