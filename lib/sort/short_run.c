/* Sorts a run that fits in the cache. Its coordinates are packed, with each entry's position, into 64-bit keys; the
   keys are sorted, and the columns follow. */
#include "keys.h"
#include "run.h"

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
void trowel_sort_short_run(Run run, uint64_t *scratch) {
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
