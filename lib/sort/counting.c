/* Keys are counted, the counts become places, and each entry moves to its key's next place.

   If those places would be scattered far beyond the cache, entries first move to buckets by their keys' high bits, and
   each bucket is then sorted by the low bits. */
#include "counting.h"

enum {
  GRAIN = 1 << 14,
  NEARBY_KEYS = USUAL_OR_FUZZING(1 << 11, 4),   /* Keys that spread no wider keep their places in the cache. */
  CACHED_BYTES = USUAL_OR_FUZZING(8 << 20, 64), /* A larger result is worth buckets. */
  BUCKET = USUAL_OR_FUZZING(1 << 14, 4),        /* The length to aim for. */
  MOST_BUCKETS = 1 << 10,
  STREAM_AHEAD = 256,
};

typedef struct {
  Triples from;
  Compressed to; /* With a run for each bucket. */
  bool is_scattered;
  int parts, shift;   /* An entry's bucket is key >> shift. */
  uint16_t *low_keys; /* The bits that were shifted out, by place. */
} Pass;

/* Where a part's next entry of each bucket goes. The last part's places lie where they end up as the pointers. */
static uint32_t *places_of(const Pass *pass, int part) {
  return (uint32_t *)pass->to.pointers.data + 1 + (pass->parts - 1 - part) * pass->to.runs;
}

/* ---- Counting ---- */

SPECIALISED void count_keys(int width, uint32_t *counts, const void *keys, int shift, tl_index first, tl_index end) {
#pragma GCC unroll 4
  for (tl_index at = first; at < end; at++) counts[load_integer(width, keys, at) >> shift]++;
}

static Status count_part(void *context, int part) {
  const Pass *pass = context;
  Array keys = pass->from.keys;
  tl_index first = share_start(pass->from.count, part, pass->parts),
           end = share_start(pass->from.count, part + 1, pass->parts);
  uint32_t *counts = memset(places_of(pass, part), 0, pass->to.runs * sizeof *counts);
  if (pass->shift)
    BY_WIDTH(keys.width, count_keys, counts, keys.data, pass->shift, first, end);
  else
    BY_WIDTH(keys.width, count_keys, counts, keys.data, 0, first, end);
  return TL_SPARSE_OK;
}

SPECIALISED void add_up(int parts, uint32_t *counts, tl_index buckets, uint32_t total) {
#pragma GCC unroll 4
  for (tl_index bucket = 0; bucket < buckets; bucket++)
    for (int part = parts - 1; part >= 0; part--) {
      uint32_t *place = counts + part * buckets + bucket, count = *place;
      *place = total;
      total += count;
    }
}

/* Sets the places, the first of which is `start`. */
static void find_places(Pass *pass, uint32_t start) {
  trowel_run_parts(pass->parts, count_part, pass);
  if (pass->parts == 1)
    add_up(1, places_of(pass, 0), pass->to.runs, start);
  else
    add_up(pass->parts, places_of(pass, pass->parts - 1), pass->to.runs, start);
}

/* ---- Moving ---- */

/* The entries [first, end), and the places of the part that moves them. */
typedef struct {
  const Pass *pass;
  uint32_t *places;
  tl_index first, end;
} Stretch;

SPECIALISED void move_runs(int key_width, int index_width, int value_width, Stretch stretch) {
  Triples from = stretch.pass->from;
  Compressed to = stretch.pass->to;
  for (tl_index at = stretch.first, run = find_parent(from.pointers, from.runs, at); at < stretch.end; run++) {
    __builtin_prefetch((const char *)from.values.data + (at + STREAM_AHEAD) * value_width);
    for (tl_index stop = lesser(array_get(from.pointers, run + 1), stretch.end); at < stop; at++) {
      tl_index place = stretch.places[load_integer(key_width, from.keys.data, at)]++;
      store_integer(index_width, to.indices.data, place, run);
      move_element(value_width, to.values.data, place, from.values.data, at);
    }
  }
}

SPECIALISED void move_runs_to(int index_width, int value_width, Stretch stretch) {
  BY_WIDTH(stretch.pass->from.keys.width, move_runs, index_width, value_width, stretch);
}

SPECIALISED void move_runs_of(int value_width, Stretch stretch) {
  BY_WIDTH(stretch.pass->to.indices.width, move_runs_to, value_width, stretch);
}

typedef struct {
  const uint32_t *keys, *others;
  const void *values;
  tl_index count;
} Tile;

/* Buckets are too many streams for the hardware to follow, so each fetches its own next line. */
SPECIALISED void move_tile(int index_width, int value_width, bool has_buckets, Stretch stretch, Tile tile) {
  char *indices = stretch.pass->to.indices.data, *values = stretch.pass->to.values.data;
  uint16_t *low_keys = stretch.pass->low_keys;
  uint32_t shift = has_buckets ? stretch.pass->shift : 0, low_mask = (1u << shift) - 1;
#pragma GCC unroll 4
  for (tl_index at = 0; at < tile.count; at++) {
    uint32_t key = tile.keys[at];
    tl_index place = stretch.places[key >> shift]++;
    store_integer(index_width, indices, place, tile.others[at]);
    move_element(value_width, values, place, tile.values, at);
    if (!has_buckets) continue;
    low_keys[place] = key & low_mask;
    __builtin_prefetch(low_keys + place + 32, 1);
    __builtin_prefetch(indices + place * index_width + 64, 1);
    __builtin_prefetch(values + place * value_width + 64, 1);
  }
}

SPECIALISED void move_tile_of(int value_width, Stretch stretch, Tile tile) {
  if (stretch.pass->shift)
    BY_WIDTH(stretch.pass->to.indices.width, move_tile, value_width, true, stretch, tile);
  else
    BY_WIDTH(stretch.pass->to.indices.width, move_tile, value_width, false, stretch, tile);
}

static const uint32_t *as_32_bits(Array array, tl_index count, uint32_t *spare) {
  if (array.width == sizeof *spare) return array.data;
  trowel_array_copy(borrow(spare, sizeof *spare), array, count);
  return spare;
}

/* A tile's loop is flat, so no mispredicted end of a run cancels the cache misses in flight. */
static void move_tiles(Stretch stretch) {
  const Triples *from = &stretch.pass->from;
  uint64_t runs[TILE + PARENTS_SLACK];
  uint32_t keys[TILE], others[TILE];
  tl_index run = from->others.data ? 0 : find_parent(from->pointers, from->runs, stretch.first);
  for (tl_index first = stretch.first; first < stretch.end; first += TILE) {
    tl_index count = lesser(TILE, stretch.end - first);
    if (!from->others.data) {
      trowel_list_parents(runs, first, count, from->pointers, run);
      run = runs[count - 1];
    }
    Array other_tile = from->others.data ? array_from(from->others, first) : borrow(runs, sizeof *runs);
    Tile tile = {as_32_bits(array_from(from->keys, first), count, keys), as_32_bits(other_tile, count, others),
                 array_at(from->values, first), count};
    BY_ANY_WIDTH(from->values.width, move_tile_of, stretch, tile);
  }
}

static Status move_part(void *context, int part) {
  const Pass *pass = context;
  tl_index count = pass->from.count;
  Stretch stretch = {pass, places_of(pass, part), share_start(count, part, pass->parts),
                     share_start(count, part + 1, pass->parts)};
  if (pass->is_scattered || pass->from.others.data)
    move_tiles(stretch);
  else
    BY_ANY_WIDTH(pass->from.values.width, move_runs_of, stretch);
  return TL_SPARSE_OK;
}

/* ---- One pass, or two ---- */

/* Allocates the pointers of a pass that has its buckets, and finds its places. */
static Status start_pass(Pass *pass) {
  /* Threads that scatter write to the same lines, which only pays once those are out of the cache anyway. */
  pass->parts = trowel_count_parts(pass->from.count, greater(pass->is_scattered ? 8 * GRAIN : GRAIN, pass->to.runs));
  TRY(array_allocate(&pass->to.pointers, 1 + pass->parts * pass->to.runs, sizeof(uint32_t)));
  array_set(pass->to.pointers, 0, 0);
  find_places(pass, 0);
  return TL_SPARSE_OK;
}

typedef struct {
  const Pass *first_pass;
  Array pointers;   /* The result's. */
  tl_index longest; /* Bucket. */
} Buckets;

/* Copies a bucket out to `spare`, and sorts it back. */
static void sort_bucket(const Buckets *buckets, tl_index bucket, const Compressed *spare) {
  const Pass *outer = buckets->first_pass;
  tl_index first = array_get(outer->to.pointers, bucket), count = array_get(outer->to.pointers, bucket + 1) - first;
  tl_index least = bucket << outer->shift, keys = lesser((tl_index)1 << outer->shift, outer->from.bound - least);
  trowel_array_copy(spare->indices, array_from(outer->to.indices, first), count);
  trowel_array_copy(spare->values, array_from(outer->to.values, first), count);
  Pass pass = {.from = {count, keys, borrow(outer->low_keys + first, sizeof(uint16_t)), spare->indices, spare->values},
               .to = {keys, array_from(buckets->pointers, least), outer->to.indices, outer->to.values},
               .parts = 1};
  find_places(&pass, first);
  move_part(&pass, 0);
}

/* Sorts the buckets that start in this part's share of the entries. */
static Status sort_buckets_part(void *context, int part) {
  const Buckets *buckets = context;
  const Pass *pass = buckets->first_pass;
  SCOPED(compressed_free) Compressed spare = {0};
  TRY(array_allocate(&spare.indices, buckets->longest, pass->to.indices.width));
  TRY(array_allocate(&spare.values, buckets->longest, pass->to.values.width));
  tl_index first = share_start(pass->from.count, part, pass->parts);
  tl_index end = share_start(pass->from.count, part + 1, pass->parts) + (part + 1 == pass->parts);
  for (tl_index bucket = trowel_array_search(pass->to.pointers, 0, pass->to.runs, first);
       bucket < pass->to.runs && array_get(pass->to.pointers, bucket) < end; bucket++)
    sort_bucket(buckets, bucket, &spare);
  return TL_SPARSE_OK;
}

static tl_index find_longest_bucket(const Pass *pass) {
  const uint32_t *starts = places_of(pass, 0);
  tl_index longest = pass->from.count - starts[pass->to.runs - 1];
  for (tl_index bucket = 1; bucket < pass->to.runs; bucket++)
    longest = greater(longest, starts[bucket] - starts[bucket - 1]);
  return longest;
}

static void release_pass(Pass *pass) {
  array_free(&pass->to.pointers);
  free(pass->low_keys);
}

/* Leaves the result without pointers if buckets would not help. */
static Status try_buckets(Compressed *result, const Triples *triples) {
  tl_index wanted = lesser(triples->count / BUCKET + 1, MOST_BUCKETS);
  SCOPED(release_pass) Pass pass = {*triples, *result, true, .shift = lesser(bit_length(triples->bound / wanted), 16)};
  if (pass.shift == 0) return TL_SPARSE_OK;
  pass.to.runs = ((triples->bound - 1) >> pass.shift) + 1;
  TRY(start_pass(&pass));
  tl_index longest = find_longest_bucket(&pass);
  if (longest > BUCKET && longest > triples->count / 8) return TL_SPARSE_OK;
  pass.low_keys = allocate(triples->count, sizeof *pass.low_keys);
  if (!pass.low_keys) return TL_SPARSE_NO_MEMORY;
  TRY(array_allocate(&result->pointers, triples->bound + 1, sizeof(uint32_t)));
  array_set(result->pointers, 0, 0);
  TRY(trowel_run_parts(pass.parts, move_part, &pass));
  return trowel_run_parts(pass.parts, sort_buckets_part, &(Buckets){&pass, result->pointers, longest});
}

Status trowel_sort_by_counting(Compressed *result, const Triples *triples, int index_width) {
  *result = (Compressed){.runs = triples->bound};
  TRY(array_allocate(&result->indices, triples->count, index_width));
  TRY(array_allocate(&result->values, triples->count, triples->values.width));
  bool is_scattered = trowel_array_spread(triples->keys, triples->count) > NEARBY_KEYS;
  if (is_scattered && triples->count * (index_width + triples->values.width) > CACHED_BYTES)
    TRY(try_buckets(result, triples));
  if (result->pointers.data) return TL_SPARSE_OK;
  Pass pass = {*triples, *result, .is_scattered = is_scattered};
  TRY(start_pass(&pass));
  result->pointers = pass.to.pointers;
  return trowel_run_parts(pass.parts, move_part, &pass);
}
