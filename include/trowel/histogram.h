/* The histogram of a tile. */
#ifndef TROWEL_HISTOGRAM_H
#define TROWEL_HISTOGRAM_H

#include "reduce.h"
#include "tile.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

/* tl_histogram(bins, values[, mask]): bins[k] becomes the count of the integers in `values` that equal k.
   Those outside the bins are dropped, as are those where the tile `mask` is zero. */
#define tl_histogram(...)                                                                                  \
  TROWEL_EITHER(2, TROWEL_HISTOGRAM_ALL, 3, TROWEL_HISTOGRAM_MASKED, "tl_histogram(bins, values[, mask])", \
                __VA_ARGS__)                                                                               \
  (__VA_ARGS__)

/* A bin costs one comparison for each vector of values: with fewer bins than lanes, that beats counting one by one. */
#define TROWEL_HISTOGRAM_ALL(bins, values) TROWEL_HISTOGRAM(bins, values, (void)0, true)
#define TROWEL_HISTOGRAM_MASKED(bins, values, mask)                                           \
  TROWEL_HISTOGRAM(bins, values, TROWEL_TILE(trowel_mask, mask, "tl_histogram");              \
                   TROWEL_VERIFY(TROWEL_SAME_SHAPE(trowel_mask, trowel_in),                   \
                                 "tl_histogram: the mask must have the shape of the values"), \
                   (TROWEL_FLAT(trowel_mask)[trowel_i] != 0))
#define TROWEL_HISTOGRAM(bins, values, prepare, counts)                                                            \
  __extension__({                                                                                                  \
    TROWEL_RESULT_TILE(trowel_out, bins, "tl_histogram");                                                          \
    TROWEL_TILE(trowel_in, values, "tl_histogram");                                                                \
    prepare;                                                                                                       \
    TROWEL_VERIFY_APART(trowel_out, bins, trowel_in, values, "tl_histogram");                                      \
    TROWEL_VERIFY(TROWEL_RANK(trowel_out) == 1, "tl_histogram: the bins must have one axis");                      \
    TROWEL_VERIFY_INTEGERS(trowel_in, "tl_histogram");                                                             \
    if (TROWEL_SIZE(trowel_out) <= TROWEL_LANES_OF(TROWEL_SUM_TYPE(trowel_in))) {                                  \
      for (int trowel_bin = 0; trowel_bin < TROWEL_SIZE(trowel_out); trowel_bin++) {                               \
        int trowel_count = 0;                                                                                      \
        TROWEL_LANES(                                                                                              \
            trowel_i, TROWEL_SIZE(trowel_in),                                                                      \
            tl_reduce_add(trowel_count,                                                                            \
                          (TROWEL_FLAT(trowel_in)[trowel_i] == (TROWEL_SUM_TYPE(trowel_in))trowel_bin) & counts)); \
        TROWEL_FLAT(trowel_out)[trowel_bin] = (TROWEL_ELEMENT(trowel_out))trowel_count;                            \
      }                                                                                                            \
    } else {                                                                                                       \
      TROWEL_LANES(trowel_bin, TROWEL_SIZE(trowel_out), TROWEL_FLAT(trowel_out)[trowel_bin] = 0);                  \
      for (tl_index trowel_i = 0; trowel_i < TROWEL_SIZE(trowel_in); trowel_i++) {                                 \
        uint64_t trowel_bin = (uint64_t)TROWEL_FLAT(trowel_in)[trowel_i];                                          \
        if ((trowel_bin < (uint64_t)TROWEL_SIZE(trowel_out)) & counts) TROWEL_FLAT(trowel_out)[trowel_bin]++;      \
      }                                                                                                            \
    }                                                                                                              \
  })

#endif
