/* Sorting and selection of integer keys, written once: sort.h includes this file for 32 bits and again for 64, and
   TROWEL_WIDTH chooses between the two. */
#ifdef TROWEL_WIDTH

#define TROWEL_KEY TROWEL_WIDTH(int32_t, int64_t)
#define TROWEL_UNSIGNED_KEY TROWEL_WIDTH(uint32_t, uint64_t)
#define TROWEL_FOR_KEYS(name) TROWEL_WIDTH(trowel_##name##32, trowel_##name##64)

/* Keys: a value's bits, mapped to an integer that sorts the same way */

/* Inverts the magnitude of a negative float, or the top bit of an unsigned integer. It undoes itself. */
TROWEL_INLINE TROWEL_KEY TROWEL_FOR_KEYS(as_signed)(TROWEL_KEY bits, bool is_real, bool is_signed) {
  if (is_real) return bits ^ (bits >> TROWEL_WIDTH(31, 63) & TROWEL_WIDTH(INT32_MAX, INT64_MAX));
  return is_signed ? bits : bits ^ TROWEL_WIDTH(INT32_MIN, INT64_MIN);
}

/* The keys of floats move down by the count of negative NaNs, which so wrap to the top. */
TROWEL_INLINE TROWEL_UNSIGNED_KEY TROWEL_FOR_KEYS(negative_nans)(bool is_real) {
  return is_real ? ((TROWEL_UNSIGNED_KEY)1 << TROWEL_WIDTH(23, 52)) - 1 : 0;
}

TROWEL_INLINE TROWEL_KEY TROWEL_FOR_KEYS(to_key)(TROWEL_KEY bits, bool is_real, bool is_signed, tl_order order) {
  const TROWEL_UNSIGNED_KEY key = (TROWEL_UNSIGNED_KEY)TROWEL_FOR_KEYS(as_signed)(bits, is_real, is_signed);
  return (TROWEL_KEY)(key - TROWEL_FOR_KEYS(negative_nans)(is_real)) ^ -(order == tl_descending);
}

TROWEL_INLINE TROWEL_KEY TROWEL_FOR_KEYS(from_key)(TROWEL_KEY key, bool is_real, bool is_signed, tl_order order) {
  const TROWEL_UNSIGNED_KEY rising = (TROWEL_UNSIGNED_KEY)(key ^ -(order == tl_descending));
  return TROWEL_FOR_KEYS(as_signed)((TROWEL_KEY)(rising + TROWEL_FOR_KEYS(negative_nans)(is_real)), is_real, is_signed);
}

/* A bitonic network. A step orders the keys that lie `distance` apart, falling where the index has the bit `falls`.
   Flipping all bits makes a minimum a maximum. */

/* Keys at least a vector apart are two rows. */
TROWEL_INLINE void TROWEL_FOR_KEYS(exchange_far)(TROWEL_KEY *keys, tl_index count, tl_index distance, tl_index falls) {
  for (tl_index first = 0; first < count; first += 2 * distance) {
    TROWEL_KEY *left = keys + first, *right = left + distance, flip = -((first & falls) != 0);
    tl_each(i, distance) {
      const TROWEL_KEY a = left[i], b = right[i], least = TROWEL_LESSER(a ^ flip, b ^ flip) ^ flip;
      left[i] = least;
      right[i] = a ^ b ^ least;
    }
  }
}

/* Nearer, each key looks to both sides, and the outcome goes to another buffer. */
TROWEL_INLINE void TROWEL_FOR_KEYS(exchange_near)(TROWEL_KEY *to, const TROWEL_KEY *keys, tl_index count,
                                                  tl_index distance, tl_index falls) {
  tl_each(i, count) {
    const TROWEL_KEY own = keys[i], before = keys[i - distance], after = keys[i + distance];
    const TROWEL_KEY second = -(((TROWEL_KEY)i & (TROWEL_KEY)distance) != 0);
    const TROWEL_KEY flip = (TROWEL_KEY)i & (TROWEL_KEY)falls ? ~second : second, other = second ? before : after;
    to[i] = TROWEL_LESSER(own ^ flip, other ^ flip) ^ flip;
  }
}

/* Sorts each `run` of `count` keys, a power of two, and returns the buffer that then holds them. Both buffers need
   TROWEL_SORT_MARGIN more keys at each end. */
static inline TROWEL_KEY *TROWEL_FOR_KEYS(sort)(TROWEL_KEY *keys, TROWEL_KEY *spare, tl_index count, tl_index run) {
  for (tl_index i = 0; i < TROWEL_SORT_MARGIN; i++)
    keys[-1 - i] = spare[-1 - i] = keys[count + i] = spare[count + i] = 0;
  for (tl_index merged = 2; merged <= run; merged *= 2)
    for (tl_index distance = merged / 2; distance > 0; distance /= 2) {
      if (distance >= TROWEL_LANES_OF(TROWEL_KEY)) {
        TROWEL_FOR_KEYS(exchange_far)(keys, count, distance, merged % run);
      } else {
        TROWEL_KEY *from = keys;
        keys = spare, spare = from;
        TROWEL_FOR_KEYS(exchange_near)(keys, from, count, distance, merged % run);
      }
    }
  return keys;
}

/* The same for one run. A few keys are placed sooner by comparing each with every other than by many short steps. */
static inline TROWEL_KEY *TROWEL_FOR_KEYS(sort_run)(TROWEL_KEY *keys, TROWEL_KEY *spare, tl_index run) {
  enum { FEW = 32 };
  if (run > FEW || TROWEL_LANES_OF(TROWEL_KEY) < 8) return TROWEL_FOR_KEYS(sort)(keys, spare, run, run);
  TROWEL_KEY places[FEW];
  tl_each(i, run) {
    TROWEL_KEY own = keys[i], place = 0;
    for (TROWEL_KEY j = 0; j < (TROWEL_KEY)run; j++)
      place += (keys[j] < own) | ((keys[j] == own) & (j < (TROWEL_KEY)i));
    places[i] = place;
  }
  for (tl_index i = 0; i < run; i++) spare[places[i]] = keys[i];
  return spare;
}

/* Selection, with the keys seen as rows of `columns`, a multiple of 16 */

/* Writes the least key of each column, twice. */
TROWEL_INLINE void TROWEL_FOR_KEYS(column_minima)(TROWEL_KEY *minima, TROWEL_KEY *copy, const TROWEL_KEY *keys,
                                                  tl_index count, tl_index columns) {
  for (tl_index left = 0; left < columns; left += 16) {
    TROWEL_KEY least[16];
    tl_each(j, 16) least[j] = keys[left + j];
    for (const TROWEL_KEY *row = keys + left + columns; row < keys + count; row += columns)
      tl_each(j, 16) least[j] = TROWEL_LESSER(row[j], least[j]);
    tl_each(j, 16) copy[left + j] = minima[left + j] = least[j];
  }
}

/* Collects the keys below `bound` and counts them. The minima say which columns have any, and are lost. */
TROWEL_INLINE tl_index TROWEL_FOR_KEYS(keep_below)(TROWEL_KEY *to, TROWEL_KEY bound, TROWEL_KEY *minima,
                                                   const TROWEL_KEY *keys, tl_index count, tl_index columns) {
  tl_index looks = 0, kept = 0;
  for (tl_index j = 0; j < columns; j++) {
    const bool is_below = minima[j] < bound;
    minima[looks] = (TROWEL_KEY)j;
    looks += is_below;
  }
  for (tl_index look = 0; look < looks; look++)
    for (tl_index i = minima[look]; i < count; i += columns) {
      to[kept] = keys[i];
      kept += keys[i] < bound;
    }
  return kept;
}

/* As a sort of one run, of which only the first `wanted` keys need be right. The wanted-th least of the columns' minima
   bounds them all. */
static inline TROWEL_KEY *TROWEL_FOR_KEYS(select)(TROWEL_KEY *keys, TROWEL_KEY *spare, tl_index count,
                                                  tl_index wanted) {
  tl_index columns = trowel_power_of_two(wanted > 8 ? 2 * wanted : 16);
  while (9 * columns * columns < wanted * count) columns *= 2; /* Balances the two costs. */
  if (count < 4 * columns) return TROWEL_FOR_KEYS(sort)(keys, spare, count, count);
  TROWEL_KEY *minima = spare + count - columns;
  TROWEL_FOR_KEYS(column_minima)(minima, spare, keys, count, columns);
  const TROWEL_KEY bound =
      TROWEL_FOR_KEYS(sort_run)(spare, spare + columns + 2 * TROWEL_SORT_MARGIN, columns)[wanted - 1];
  const tl_index kept = TROWEL_FOR_KEYS(keep_below)(spare, bound, minima, keys, count, columns);
  const tl_index run = trowel_power_of_two(kept > wanted ? kept : wanted);
  tl_each_range(i, kept, run) spare[i] = bound;
  return TROWEL_FOR_KEYS(sort_run)(spare, keys, run);
}

#endif
