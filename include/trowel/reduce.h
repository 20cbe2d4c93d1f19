/* Reductions and scans. Each converts its value to the accumulator's type and folds it into that lvalue.
   The plugin may combine the values in another order. */
#ifndef TROWEL_REDUCE_H
#define TROWEL_REDUCE_H

#include "markers.h"

/* A scan yields the running value. Max and min skip a NaN value. */
#define tl_scan_add(acc, value) TROWEL_FOLD(+=, acc, value)
#define tl_scan_mul(acc, value) TROWEL_FOLD(*=, acc, value)
#define tl_scan_and(acc, value) TROWEL_FOLD(&=, acc, value)
#define tl_scan_or(acc, value) TROWEL_FOLD(|=, acc, value)
#define tl_scan_xor(acc, value) TROWEL_FOLD(^=, acc, value)
#define tl_scan_max(acc, value) TROWEL_FOLD_EXTREME(trowel_keep_greater, acc, value)
#define tl_scan_min(acc, value) TROWEL_FOLD_EXTREME(trowel_keep_lesser, acc, value)

#define tl_reduce_add(acc, value) ((void)tl_scan_add(acc, value))
#define tl_reduce_mul(acc, value) ((void)tl_scan_mul(acc, value))
#define tl_reduce_and(acc, value) ((void)tl_scan_and(acc, value))
#define tl_reduce_or(acc, value) ((void)tl_scan_or(acc, value))
#define tl_reduce_xor(acc, value) ((void)tl_scan_xor(acc, value))
#define tl_reduce_max(acc, value) ((void)tl_scan_max(acc, value))
#define tl_reduce_min(acc, value) ((void)tl_scan_min(acc, value))

/* Where the value beats `best`, it replaces it and `index` is assigned to `at`: the first extreme wins.
   `at` and `index` are evaluated only then. */
#define tl_reduce_argmax(best, at, value, index) TROWEL_FOLD_AT(trowel_raise, best, at, value, index)
#define tl_reduce_argmin(best, at, value, index) TROWEL_FOLD_AT(trowel_lower, best, at, value, index)

#define TROWEL_FOLD(assign, acc, value) (TROWEL_MARK_ACCUMULATOR(acc) assign TROWEL_MARK_TERM(TROWEL_TYPE(acc), value))
#define TROWEL_FOLD_EXTREME(keep, acc, value) \
  TROWEL_GENERIC(keep, acc)(&TROWEL_MARK_ACCUMULATOR(acc), TROWEL_MARK_TERM(TROWEL_TYPE(acc), value))
#define TROWEL_FOLD_AT(improve, best, at, value, index)                                                 \
  (TROWEL_GENERIC(improve, best)(&TROWEL_MARK_ACCUMULATOR(best), TROWEL_CAST(TROWEL_TYPE(best), value)) \
       ? (void)((at) = TROWEL_CAST(TROWEL_TYPE(at), index))                                             \
       : (void)0)

#define TROWEL_DEFINE_EXTREME(keep, improve, beats, suffix, type)              \
  TROWEL_INLINE type TROWEL_VARIANT(keep, suffix)(type * acc, type value) {    \
    return *acc = value beats * acc ? value : *acc;                            \
  }                                                                            \
  TROWEL_INLINE bool TROWEL_VARIANT(improve, suffix)(type * acc, type value) { \
    bool wins = value beats * acc;                                             \
    *acc = wins ? value : *acc;                                                \
    return wins;                                                               \
  }
#define TROWEL_DEFINE_EXTREMES(suffix, type)                                \
  TROWEL_DEFINE_EXTREME(trowel_keep_greater, trowel_raise, >, suffix, type) \
  TROWEL_DEFINE_EXTREME(trowel_keep_lesser, trowel_lower, <, suffix, type)

TROWEL_ARITHMETIC_TYPES(TROWEL_DEFINE_EXTREMES)

#endif
