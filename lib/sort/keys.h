/* Sorts of plain integers that fit in the cache. */
#ifndef TROWEL_LIB_KEYS_H
#define TROWEL_LIB_KEYS_H

#include "../support.h"

/* Sorts fewer than 2^32 keys by their bits [low_bit, low_bit + bits). The higher bits are all zero, and the lower ones
   are already in order. The result is in `keys` or in `spare`, which is as long; returns which. */
uint64_t *trowel_sort_keys(uint64_t *keys, uint64_t *spare, tl_index count, int low_bit, int bits);

/* Sets ranks[k] to the number of keys that are less than keys[k], and says whether the keys are distinct.
   They are below `bound`. `ranks` has room for MOST_RANKED, and `count` is no more than that. */
enum { MOST_RANKED = 192 };
bool trowel_find_ranks(uint16_t *ranks, const uint32_t *keys, tl_index count, tl_index bound);

/* Sorts distinct keys below `bound` into `sorted`, in time proportional to count + bound / 64.
   `scratch` holds 2 * count_bitmap_words(bound) words. */
static inline tl_index count_bitmap_words(tl_index bound) { return bound / 64 + 1; }
void trowel_sort_by_bitmap(uint64_t *sorted, const uint64_t *keys, tl_index count, tl_index bound, uint64_t *scratch);

#endif
