/* Sorts entries of any rank in linear time.

   A long run is dealt into buckets by the top bits of its first varying level. A bucket fits in the cache. There its
   coordinates are packed, with each entry's position, into 64-bit keys; the keys are sorted, and the columns follow. */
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

/* Where the keys hold a level's coordinates, less `least`. */
typedef struct {
  uint64_t least;
  int shift, bits;
  bool is_whole; /* None of their bits is left out. */
} Field;

/* Each key is an entry's position, with bits of its coordinates above that. */
typedef struct {
  uint64_t *scratch; /* A spare array, a gap as long, and the keys: either array has room for any column beside it. */
  int used;          /* Bits. */
  Field levels[MAX_RANK + 1];
} Keys;

static uint64_t *allocate_scratch(tl_index count) { return allocate(3 * count, sizeof(uint64_t)); }

static void start_keys(Keys *keys, Run run) {
  keys->used = bit_length(run.count);
  for (int level = run.level; level <= run.entries->rank; level++) keys->levels[level].is_whole = false;
}

SPECIALISED void pack(int width, uint64_t *restrict keys, const void *restrict column, tl_index count, uint64_t least,
                      int skipped, int used) {
  bool is_first = used == bit_length(count);
  for (tl_index at = 0; at < count && is_first; at++)
    keys[at] = at | (load_integer(width, column, at) - least) >> skipped << used;
  for (tl_index at = 0; at < count && !is_first; at++)
    keys[at] |= (load_integer(width, column, at) - least) >> skipped << used;
}

/* Puts the bits of (column - least), but for the lowest `skipped`, above the `used` bits of each key. */
CLONED static void pack_column(uint64_t *keys, Array column, tl_index count, uint64_t least, int skipped, int used) {
  BY_WIDTH(column.width, pack, keys, column.data, count, least, skipped, used);
}

SPECIALISED void unpack(int width, void *restrict column, const uint64_t *restrict keys, tl_index count, uint64_t least,
                        int shift, uint64_t mask) {
  for (tl_index at = 0; at < count; at++) store_integer(width, column, at, least + (keys[at] >> shift & mask));
}

CLONED static void unpack_column(Array column, const uint64_t *keys, tl_index count, uint64_t least, int shift,
                                 int bits) {
  BY_WIDTH(column.width, unpack, column.data, keys, count, least, shift, ((uint64_t)1 << bits) - 1);
}

static void sort_by_keys(Run run, const Keys *keys) {
  int position_bits = bit_length(run.count);
  if (keys->used == position_bits) return;
  uint64_t *spare = keys->scratch;
  uint64_t *sorted =
      trowel_sort_keys(spare + 2 * run.count, spare, run.count, position_bits, keys->used - position_bits);
  for (int index = run.level; index <= run.entries->rank; index++) {
    Array column = run_column(run, index);
    Field field = keys->levels[index];
    if (field.is_whole) {
      unpack_column(column, sorted, run.count, field.least, field.shift, field.bits);
      continue;
    }
    /* Copying first brings the column into the cache in order. */
    Array old = borrow(sorted == spare ? spare + run.count : spare, column.width);
    trowel_array_copy(old, column, run.count);
    trowel_array_gather(column, old, sorted, ((uint64_t)1 << position_bits) - 1, run.count);
  }
}

/* Coordinates that overflow one key take several stable rounds, from the least significant bits up. */
static void sort_short_run(Run run, uint64_t *scratch) {
  if (run.count < 2) return;
  Keys keys = {.scratch = scratch};
  start_keys(&keys, run);
  for (int level = run.end_level - 1; level >= run.level; level--) {
    Array column = run_column(run, level);
    Range range = trowel_array_range(column, run.count);
    for (int packed = 0, bits = bit_length(range.most - range.least); packed < bits;) {
      pack_column(scratch + 2 * run.count, column, run.count, range.least, packed, keys.used);
      int taken = lesser(bits - packed, 64 - keys.used);
      keys.levels[level] = (Field){range.least, keys.used, bits, taken == bits};
      packed += taken;
      keys.used += taken;
      if (keys.used < 64) continue;
      sort_by_keys(run, &keys);
      start_keys(&keys, run);
    }
  }
  sort_by_keys(run, &keys);
}

/* ---- Dealing into buckets ---- */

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
  TRY(deal_in_batches(&deal));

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
