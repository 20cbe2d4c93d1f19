/* A least-significant-digit radix sort for keys that fit in the cache. */
#include "keys.h"

enum { FEW_KEYS = 20, MAX_DIGIT_BITS = 12 };

static void insertion_sort(uint64_t *keys, tl_index count) {
  for (tl_index next = 1; next < count; next++) {
    uint64_t key = keys[next];
    tl_index at = next;
    for (; at > 0 && keys[at - 1] > key; at--) keys[at] = keys[at - 1];
    keys[at] = key;
  }
}

/* Turns each digit's count into its first place, and clears the count. */
SPECIALISED void find_places(uint32_t *restrict places, uint32_t *restrict counts, uint64_t mask) {
  uint32_t total = 0;
#pragma GCC unroll 4
  for (uint64_t digit = 0; digit <= mask; digit++) {
    places[digit] = total;
    total += counts[digit];
  }
  memset(counts, 0, (mask + 1) * sizeof *counts);
}

CLONED static uint64_t *radix_sort(uint64_t *keys, uint64_t *spare, tl_index count, int shift, int bits) {
  int widest = lesser(bit_length(count), MAX_DIGIT_BITS);
  int passes = (bits + widest - 1) / widest, digit_bits = (bits + passes - 1) / passes;
  uint64_t mask = ((uint64_t)1 << digit_bits) - 1;
  uint32_t counts[1 << MAX_DIGIT_BITS], places[1 << MAX_DIGIT_BITS];
  memset(counts, 0, (mask + 1) * sizeof *counts);
#pragma GCC unroll 4
  for (tl_index at = 0; at < count; at++) counts[keys[at] >> shift & mask]++;
  for (; passes > 1; passes--, shift += digit_bits) {
    find_places(places, counts, mask);
#pragma GCC unroll 4
    for (tl_index at = 0; at < count; at++) {
      uint64_t key = keys[at];
      spare[places[key >> shift & mask]++] = key;
      counts[key >> (shift + digit_bits) & mask]++;
    }
    uint64_t *sorted = spare;
    spare = keys;
    keys = sorted;
  }
  find_places(places, counts, mask);
#pragma GCC unroll 4
  for (tl_index at = 0; at < count; at++) spare[places[keys[at] >> shift & mask]++] = keys[at];
  return spare;
}

uint64_t *trowel_sort_keys(uint64_t *keys, uint64_t *spare, tl_index count, int low_bit, int bits) {
  if (count > FEW_KEYS && bits > 0) return radix_sort(keys, spare, count, low_bit, bits);
  insertion_sort(keys, count);
  return keys;
}
