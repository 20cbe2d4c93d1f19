/* Sorting by ranks: a key's place is the number of smaller ones. Neither way of finding it branches on the keys. */
#include <trowel/lanes.h>
#include <trowel/reduce.h>

#include "keys.h"

/* Every key meets every other. Two tiles of two vectors count at once, which hides the latency of adding. The keys are
   made signed, since every vector unit can compare those. */
#define DEFINE_FIND_RANKS(name, Key, LEAST, MOST)                                                                \
  SPECIALISED void name(uint16_t *restrict ranks, const uint32_t *restrict keys, tl_index count) {               \
    enum { LANES = 128 / sizeof(Key) };                                                                          \
    _Static_assert(MOST_RANKED % LANES == 0, "whole tiles must fit");                                            \
    Key narrow[MOST_RANKED];                                                                                     \
    tl_each(at, (count + LANES - 1) / LANES * LANES) narrow[at] = at < count ? (int64_t)keys[at] + LEAST : MOST; \
    for (tl_index first = 0; first < count; first += LANES) {                                                    \
      Key even[LANES], odd[LANES];                                                                               \
      tl_each(lane, LANES) even[lane] = odd[lane] = 0;                                                           \
      for (tl_index other = 0; other < count; other += 2) {                                                      \
        tl_each(lane, LANES) {                                                                                   \
          even[lane] = narrow[other] < narrow[first + lane] ? even[lane] + 1 : even[lane];                       \
          odd[lane] = narrow[other + 1] < narrow[first + lane] ? odd[lane] + 1 : odd[lane];                      \
        }                                                                                                        \
      }                                                                                                          \
      tl_each(lane, LANES) ranks[first + lane] = even[lane] + odd[lane];                                         \
    }                                                                                                            \
  }
DEFINE_FIND_RANKS(find_ranks_16, int16_t, INT16_MIN, INT16_MAX)
DEFINE_FIND_RANKS(find_ranks_32, int32_t, INT32_MIN, INT32_MAX)

CLONED static bool find_ranks(uint16_t *ranks, const uint32_t *keys, tl_index count, tl_index bound) {
  if (bound <= 1 << 16)
    find_ranks_16(ranks, keys, count);
  else
    find_ranks_32(ranks, keys, count);
  uint16_t unequal_pairs = 0;
  tl_each(at, count) tl_reduce_add(unequal_pairs, ranks[at]);
  return unequal_pairs == count * (count - 1) / 2;
}

bool trowel_find_ranks(uint16_t *ranks, const uint32_t *keys, tl_index count, tl_index bound) {
  return find_ranks(ranks, keys, count, bound);
}

/* Each key sets a bit, and its rank is the number of bits before that one. */
CLONED static void sort_by_bitmap(uint64_t *sorted, const uint64_t *keys, tl_index count, tl_index words,
                                  uint64_t *scratch) {
  uint64_t *bits = memset(scratch, 0, words * sizeof *bits), *before = scratch + words, total = 0;
  for (tl_index at = 0; at < count; at++) bits[keys[at] / 64] |= (uint64_t)1 << keys[at] % 64;
  for (tl_index word = 0; word < words; word++) {
    before[word] = total;
    total += __builtin_popcountll(bits[word]);
  }
  for (tl_index at = 0; at < count; at++) {
    uint64_t key = keys[at], lower = bits[key / 64] & (((uint64_t)1 << key % 64) - 1);
    sorted[before[key / 64] + __builtin_popcountll(lower)] = key;
  }
}

void trowel_sort_by_bitmap(uint64_t *sorted, const uint64_t *keys, tl_index count, tl_index bound, uint64_t *scratch) {
  sort_by_bitmap(sorted, keys, count, count_bitmap_words(bound), scratch);
}
