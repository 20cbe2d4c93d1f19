/* SpMM, a tile of columns at a time. `width` is that of the sparse columns. */
#ifndef TROWEL_LIB_TYPED_SPMM_H
#define TROWEL_LIB_TYPED_SPMM_H

#include "dense_rows.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { ROWS_AHEAD = 16, STREAMED_BYTES = 16 << 20 };

typedef struct {
  bool streams, prefetches_picks;
} Plan;

/* Can rows of this length be written past the cache? They must be whole tiles of whole 16-byte words. */
static bool can_stream(const Value *c, tl_index columns) { return (uintptr_t)c % 16 == 0 && columns % LANES == 0; }

/* Not tl_store_streaming, which caches a tile's partial lines: here the next tile completes them. */
SPECIALISED void stream_lanes(Value *to, const Value from[LANES]) {
#ifdef __SSE2__
#pragma GCC unroll 16
  for (tl_index lane = 0; lane < LANES; lane += 16 / sizeof(Value))
    _mm_stream_si128((__m128i *)(to + lane), _mm_loadu_si128((const __m128i *)(from + lane)));
#else
  tl_each(lane, LANES) tl_store(to + lane, from[lane]);
#endif
}

/* Fetches coming entries and, as in a band, the one row of b that a coming row may be the first to use. */
SPECIALISED void prefetch_streams(int width, tl_index lanes, const Rows *a, tl_index row, Dense b) {
  tl_index coming = array_get(a->pointers, lesser(row + ROWS_AHEAD, a->count));
  prefetch_entries(width, a, coming);
  if (coming > 0) prefetch_lanes(b.data + load_integer(width, a->columns.data, coming - 1) * b.stride, lanes);
}

/* Fetches the rows of b for entries a little past this row's. A loop of its own leaves the sums in registers, which
   matters while b is only one cache further away. */
SPECIALISED void prefetch_picks(int width, tl_index lanes, const Rows *a, tl_index row, Dense b) {
  tl_index first = array_get(a->pointers, row) + AHEAD;
  tl_index end = lesser(lesser(array_get(a->pointers, row + 1) + AHEAD, first + 4 * AHEAD), a->entries);
  for (tl_index at = first; at < end; at++)
    prefetch_lanes(b.data + load_integer(width, a->columns.data, at) * b.stride, lanes);
}

SPECIALISED void spmm_tile(int width, tl_index lanes, Value *c, const Rows *a, tl_index row, Dense b, Plan plan) {
  Value sums[LANES];
  if (!b.prefetches) prefetch_streams(width, lanes, a, row, b);
  if (plan.prefetches_picks) prefetch_picks(width, lanes, a, row, b);
  if (b.prefetches) prefetch_lanes(c + ROWS_AHEAD / 2 * b.stride, lanes);
  combine_rows(width, lanes, sums, a, row, b);
  if (plan.streams)
    stream_lanes(c, sums);
  else
    tl_each(lane, lanes) tl_store(c + lane, sums[lane]);
}

static Plan make_plan(const Value *c, const Rows *a, tl_index columns) {
  return (Plan){.streams = can_stream(c, columns) && a->count * columns > STREAMED_BYTES / (tl_index)sizeof(Value),
                .prefetches_picks = column_spread(a) > 2 * CACHED_VALUES / columns};
}

SPECIALISED void spmm_rows(int width, Value *c, Rows a, Dense dense, Plan plan, tl_index first, tl_index end) {
  for (tl_index row = first; row < end; row++) {
    Value *out = c + row_number(&a, row) * dense.stride;
    Dense b = dense;
    tl_index left = b.stride;
    for (; left >= LANES; left -= LANES, out += LANES, b.data += LANES) spmm_tile(width, LANES, out, &a, row, b, plan);
    if (left > 0) spmm_tile(width, left, out, &a, row, b, (Plan){.prefetches_picks = plan.prefetches_picks});
  }
  if (plan.streams) tl_streaming_fence();
}

/* A loop that prefetches waits on memory, so it need not be compiled for each width. */
CLONED static void spmm(void *c, const Rows *a, const void *b, tl_index columns, tl_index first, tl_index end) {
  Plan plan = make_plan(c, a, columns);
  if (is_scattered(a, columns))
    spmm_rows(a->columns.width, c, *a, (Dense){b, columns, true}, (Plan){0}, first, end);
  else
    BY_WIDTH(a->columns.width, spmm_rows, c, *a, (Dense){b, columns, false}, plan, first, end);
}

#endif
