/* Sorting and top-k along the last axis of a tile, by a bitonic network on integer keys.
   A NaN is greater than every number, and -0 is less than +0. */
#ifndef TROWEL_SORT_H
#define TROWEL_SORT_H

#include "tile_reduce.h"

typedef enum tl_order { tl_ascending, tl_descending } tl_order;

/* tl_sort(out, in[, order]): ascending by default. `out` may be `in` itself. */
#define tl_sort(...) TROWEL_IF_COUNT(2, TROWEL_SORT_ASCENDING, TROWEL_SORT, __VA_ARGS__)(__VA_ARGS__)

/* tl_topk(out, in[, order]): the first k of that sort, where k is the last extent of `out`. Descending by default. */
#define tl_topk(...) TROWEL_IF_COUNT(2, TROWEL_TOPK_DESCENDING, TROWEL_TOPK, __VA_ARGS__)(__VA_ARGS__)

/* The keys of one line live on the stack, twice over. */
#define TROWEL_LONGEST_SORT 16384

/* How far the network reads past each end of its buffers: half of the widest vector. */
#define TROWEL_SORT_MARGIN 8

TROWEL_INLINE tl_index trowel_power_of_two(tl_index at_least) {
  tl_index power = 1;
  while (power < at_least) power *= 2;
  return power;
}

/* trowel_key maps a value's bits to an integer that sorts the same way, and trowel_unkey maps them back.
   A negative float has its magnitude inverted; the keys then move down so far that negative NaNs wrap to the top.

   trowel_sort sorts each `run` of `count` keys, a power of two, and returns the buffer that then holds them.
   trowel_select does so for one run, but only its first `wanted` keys need be right. */
#define TROWEL_DEFINE_SORT(width, mantissa)                                                                   \
  typedef int##width##_t trowel_key##width;                                                                   \
  TROWEL_INLINE trowel_key##width trowel_to_key##width(trowel_key##width bits, bool is_real, bool is_signed,  \
                                                       tl_order order) {                                      \
    uint##width##_t key = (uint##width##_t)(bits ^ (is_real     ? bits >> (width - 1) & INT##width##_MAX      \
                                                    : is_signed ? 0                                           \
                                                                : INT##width##_MIN));                         \
    return (trowel_key##width)(key - (is_real ? ((uint##width##_t)1 << mantissa) - 1 : 0)) ^                  \
           -(order == tl_descending);                                                                         \
  }                                                                                                           \
  TROWEL_INLINE trowel_key##width trowel_from_key##width(trowel_key##width key, bool is_real, bool is_signed, \
                                                         tl_order order) {                                    \
    trowel_key##width bits = (trowel_key##width)((uint##width##_t)(key ^ -(order == tl_descending)) +         \
                                                 (is_real ? ((uint##width##_t)1 << mantissa) - 1 : 0));       \
    return bits ^ (is_real ? bits >> (width - 1) & INT##width##_MAX : is_signed ? 0 : INT##width##_MIN);      \
  }                                                                                                           \
  TROWEL_DEFINE_NETWORK(width, trowel_key##width)                                                             \
  TROWEL_DEFINE_SELECT(width, trowel_key##width)

/* Keys a distance apart are put in order, falling where the index has the bit `falls`. Far apart, they are two rows.
   Nearer, each key looks to both sides and the outcome goes to the other buffer. Flipping all bits makes min a max. */
#define TROWEL_DEFINE_NETWORK(width, key)                                                                       \
  TROWEL_INLINE void trowel_exchange_far##width(key *keys, tl_index count, tl_index distance, tl_index falls) { \
    for (tl_index first = 0; first < count; first += 2 * distance) {                                            \
      key *left = keys + first, *right = left + distance, flip = -((first & falls) != 0);                       \
      tl_each(i, distance) {                                                                                    \
        key a = left[i], b = right[i], least = TROWEL_LESSER(a ^ flip, b ^ flip) ^ flip;                        \
        left[i] = least;                                                                                        \
        right[i] = a ^ b ^ least;                                                                               \
      }                                                                                                         \
    }                                                                                                           \
  }                                                                                                             \
  TROWEL_INLINE void trowel_exchange_near##width(key *to, const key *keys, tl_index count, tl_index distance,   \
                                                 tl_index falls) {                                              \
    tl_each(i, count) {                                                                                         \
      key own = keys[i], before = keys[i - distance], after = keys[i + distance];                               \
      key second = -(((key)i & (key)distance) != 0), flip = (key)i & (key)falls ? ~second : second;             \
      key other = second ? before : after;                                                                      \
      to[i] = TROWEL_LESSER(own ^ flip, other ^ flip) ^ flip;                                                   \
    }                                                                                                           \
  }                                                                                                             \
  static inline key *trowel_sort##width(key *keys, key *spare, tl_index count, tl_index run) {                  \
    for (tl_index i = 0; i < TROWEL_SORT_MARGIN; i++)                                                           \
      keys[-1 - i] = spare[-1 - i] = keys[count + i] = spare[count + i] = 0;                                    \
    for (tl_index merged = 2; merged <= run; merged *= 2)                                                       \
      for (tl_index distance = merged / 2; distance > 0; distance /= 2) {                                       \
        if (distance >= TROWEL_LANES_OF(key)) {                                                                 \
          trowel_exchange_far##width(keys, count, distance, merged % run);                                      \
        } else {                                                                                                \
          key *from = keys;                                                                                     \
          keys = spare, spare = from;                                                                           \
          trowel_exchange_near##width(keys, from, count, distance, merged % run);                               \
        }                                                                                                       \
      }                                                                                                         \
    return keys;                                                                                                \
  }

/* Up to this many keys are sorted sooner by comparing each with every other than by the network's many short steps. */
#define TROWEL_FEW_KEYS 32

/* Seen as rows of `columns` keys, the wanted-th least of the columns' minima bounds every wanted key, and only the few
   columns whose minimum is below that bound need a look. */
#define TROWEL_DEFINE_SELECT(width, key)                                                                      \
  static inline key *trowel_sort_run##width(key *keys, key *spare, tl_index run) {                            \
    if (run > TROWEL_FEW_KEYS || TROWEL_LANES_OF(key) < 8) return trowel_sort##width(keys, spare, run, run);  \
    key places[TROWEL_FEW_KEYS];                                                                              \
    tl_each(i, run) {                                                                                         \
      key own = keys[i], place = 0;                                                                           \
      for (key j = 0; j < (key)run; j++) place += (keys[j] < own) | ((keys[j] == own) & (j < (key)i));        \
      places[i] = place;                                                                                      \
    }                                                                                                         \
    for (tl_index i = 0; i < run; i++) spare[places[i]] = keys[i];                                            \
    return spare;                                                                                             \
  }                                                                                                           \
  static inline key *trowel_select##width(key *keys, key *spare, tl_index count, tl_index wanted) {           \
    tl_index columns = trowel_power_of_two(wanted > 8 ? 2 * wanted : 16), kept = 0;                           \
    while (9 * columns * columns < wanted * count) columns *= 2; /* Balances the two costs. */                \
    if (count < 4 * columns) return trowel_sort##width(keys, spare, count, count);                            \
    key *minima = spare + count - columns;                                                                    \
    for (tl_index left = 0; left < columns; left += 16) {                                                     \
      key least[16];                                                                                          \
      tl_each(j, 16) least[j] = keys[left + j];                                                               \
      for (const key *row = keys + left + columns; row < keys + count; row += columns)                        \
        tl_each(j, 16) least[j] = row[j] < least[j] ? row[j] : least[j];                                      \
      tl_each(j, 16) spare[left + j] = minima[left + j] = least[j];                                           \
    }                                                                                                         \
    key bound = trowel_sort_run##width(spare, spare + columns + 2 * TROWEL_SORT_MARGIN, columns)[wanted - 1]; \
    tl_index looks = 0;                                                                                       \
    for (tl_index j = 0; j < columns; j++) {                                                                  \
      bool is_below = minima[j] < bound;                                                                      \
      minima[looks] = (key)j;                                                                                 \
      looks += is_below;                                                                                      \
    }                                                                                                         \
    for (tl_index look = 0; look < looks; look++)                                                             \
      for (tl_index i = minima[look]; i < count; i += columns) {                                              \
        spare[kept] = keys[i];                                                                                \
        kept += keys[i] < bound;                                                                              \
      }                                                                                                       \
    tl_index run = trowel_power_of_two(kept > wanted ? kept : wanted);                                        \
    tl_each_range(i, kept, run) spare[i] = bound;                                                             \
    return trowel_sort_run##width(spare, keys, run);                                                          \
  }

TROWEL_DEFINE_SORT(32, 23)
TROWEL_DEFINE_SORT(64, 52)

#define TROWEL_SORT_ASCENDING(out, in) TROWEL_SORT(out, in, tl_ascending)
#define TROWEL_TOPK_DESCENDING(out, in) TROWEL_TOPK(out, in, tl_descending)
#define TROWEL_SORT(out, in, order) \
  TROWEL_SORT_LINES(out, in, order, "tl_sort", TROWEL_SAME_SHAPE(trowel_out, trowel_in), "the shapes differ")
#define TROWEL_TOPK(out, in, order)                                                                                    \
  TROWEL_SORT_LINES(                                                                                                   \
      out, in, order, "tl_topk",                                                                                       \
      TROWEL_SAME_SHAPE_BUT(trowel_out, trowel_in, trowel_axis) & (TROWEL_SIZE(trowel_out) <= TROWEL_SIZE(trowel_in)), \
      "the result must be the input with its last axis no longer")

/* The function of this name for the width of trowel_key. */
#define TROWEL_KEYED(name) TROWEL_CHOOSE(sizeof(trowel_key) == 4, &name##32, &name##64)
#define TROWEL_KEY_KIND TROWEL_IS_REAL(trowel_wide), TROWEL_IS_SIGNED(trowel_wide), trowel_order
#define TROWEL_SMEAR(bits, by) ((bits) | (bits) >> (by))

/* Lines are padded to a power of two, and short ones share a buffer so that the lane loops stay long. */
#define TROWEL_SORT_LINES(out, in, order, operation, fits, complaint)                                                  \
  TROWEL_EXTENSION({                                                                                                   \
    TROWEL_TILE(trowel_out, out, operation);                                                                           \
    TROWEL_TILE(trowel_in, in, operation);                                                                             \
    TROWEL_CONSTANT(trowel_axis, TROWEL_RANK(trowel_in) - 1);                                                          \
    TROWEL_VERIFY(fits, operation ": " complaint);                                                                     \
    TROWEL_VERIFY_ELEMENTS(trowel_out, trowel_in, operation);                                                          \
    const tl_order trowel_order = (order);                                                                             \
    TROWEL_CONSTANT(trowel_length, TROWEL_ALONG(trowel_in, trowel_axis));                                              \
    TROWEL_VERIFY(trowel_length <= TROWEL_LONGEST_SORT, operation ": the last axis may have up to 16384 elements");    \
    TROWEL_CONSTANT(trowel_run,                                                                                        \
                    TROWEL_SMEAR(TROWEL_SMEAR(TROWEL_SMEAR(TROWEL_SMEAR(trowel_length - 1, 1), 2), 4), 8) + 1);        \
    TROWEL_CONSTANT(trowel_lines, TROWEL_BEFORE(trowel_in, trowel_axis));                                              \
    TROWEL_CONSTANT(trowel_selects, (trowel_run >= 128) & (TROWEL_SIZE(trowel_out) < TROWEL_SIZE(trowel_in)));         \
    TROWEL_CONSTANT(trowel_batch, TROWEL_LESSER((int)trowel_lines, 1 + !trowel_selects * 511 / trowel_run));           \
    typedef TROWEL_SUM_TYPE(trowel_in) trowel_wide;                                                                    \
    typedef __typeof__(TROWEL_CHOOSE(sizeof(trowel_wide) == 4, (int32_t)0, (int64_t)0)) trowel_key;                    \
    for (tl_index trowel_first = 0; trowel_first < trowel_lines; trowel_first += trowel_batch) {                       \
      const tl_index trowel_count = TROWEL_LESSER(trowel_lines - trowel_first, trowel_batch), trowel_after = 0;        \
      trowel_key trowel_buffers[2][trowel_batch * trowel_run + 32] __attribute__((__aligned__(64)));                   \
      trowel_key *trowel_keys = trowel_buffers[0] + 16, *trowel_spare = trowel_buffers[1] + 16;                        \
      TROWEL_EACH_SORTED_LINE(TROWEL_READ_KEYS);                                                                       \
      trowel_keys = trowel_selects                                                                                     \
                        ? TROWEL_KEYED(trowel_select)(trowel_keys, trowel_spare, trowel_run,                           \
                                                      TROWEL_ALONG(trowel_out, trowel_axis))                           \
                        : TROWEL_KEYED(trowel_sort)(trowel_keys, trowel_spare, trowel_count * trowel_run, trowel_run); \
      TROWEL_EACH_SORTED_LINE(TROWEL_WRITE_KEYS);                                                                      \
    }                                                                                                                  \
  })
#define TROWEL_EACH_SORTED_LINE(...)                                                                          \
  for (tl_index trowel_before = trowel_first; trowel_before < trowel_first + trowel_count; trowel_before++) { \
    trowel_key *trowel_line = trowel_keys + (trowel_before - trowel_first) * trowel_run;                      \
    __VA_ARGS__                                                                                               \
  }
#define TROWEL_READ_KEYS                                                                                         \
  TROWEL_EACH_ALONG(trowel_in, {                                                                                 \
    TROWEL_READ(trowel_item, TROWEL_LINE(trowel_in, trowel_along));                                              \
    trowel_line[trowel_along] = TROWEL_MAP_KEY(trowel_to_key, tl_bitcast(trowel_key, (trowel_wide)trowel_item)); \
  });                                                                                                            \
  TROWEL_LANES(trowel_i, (int)trowel_run - (int)trowel_length,                                                   \
               trowel_line[trowel_length + trowel_i] = (trowel_key)TROWEL_MOST(trowel_key))
#define TROWEL_WRITE_KEYS                                                                                     \
  TROWEL_EACH_ALONG(trowel_out, {                                                                             \
    const trowel_wide trowel_item =                                                                           \
        tl_bitcast(trowel_wide, TROWEL_MAP_KEY(trowel_from_key, trowel_line[trowel_along]));                  \
    TROWEL_LINE(trowel_out, trowel_along) = TROWEL_CONVERT(TROWEL_ELEMENT(trowel_out), trowel_item, tl_rtne); \
  })
#define TROWEL_MAP_KEY(map, key) \
  (trowel_key)(sizeof(trowel_key) == 4 ? map##32((int32_t)(key), TROWEL_KEY_KIND) : map##64(key, TROWEL_KEY_KIND))

#endif
