/* Turns Trowel's loops, accesses and reductions into the text that one would write without them, to show what the
   header's own forms cost. Unlike those, these may evaluate an argument twice. */
#ifndef PLAIN_H
#define PLAIN_H

#undef tl_each_range
#undef tl_grid
#undef tl_load
#undef tl_store
#undef tl_scan_add
#undef tl_reduce_add
#undef tl_reduce_max
#undef tl_reduce_min
#undef tl_reduce_argmax

#define tl_each_range(lane, first, end) for (tl_index lane = (first); lane < (tl_index)(end); lane++)
#define tl_grid tl_each

#define tl_load(...) TROWEL_BY_COUNT(PLAIN_LOAD_, __VA_ARGS__)
#define PLAIN_LOAD_1(pointer) (*(pointer))
#define PLAIN_LOAD_2(pointer, mask) ((mask) ? *(pointer) : 0)
#define PLAIN_LOAD_3(pointer, mask, other) ((mask) ? *(pointer) : (other))

#define tl_store(...) TROWEL_BY_COUNT(PLAIN_STORE_, __VA_ARGS__)
#define PLAIN_STORE_2(pointer, value) *(pointer) = (value)
#define PLAIN_STORE_3(pointer, value, mask) \
  if (mask) *(pointer) = (value)

#define tl_scan_add(acc, value) ((acc) += (value))
#define tl_reduce_add tl_scan_add
#define tl_reduce_max(acc, value) \
  if ((value) > (acc)) (acc) = (value)
#define tl_reduce_min(acc, value) \
  if ((value) < (acc)) (acc) = (value)
#define tl_reduce_argmax(best, at, value, index) \
  if ((value) > (best)) (best) = (value), (at) = (index)

#endif
