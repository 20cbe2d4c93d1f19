/* The builtins that show the plugin where lanes, masks and reductions are. Each returns its first argument.
   The plugin defines TROWEL_PLUGIN and removes them all; without it they never appear. */
#ifndef TROWEL_MARKERS_H
#define TROWEL_MARKERS_H

#include "base.h"

#ifdef TROWEL_PLUGIN

#define TROWEL_WITHOUT_PLUGIN(...)
#define TROWEL_MARK_LANE(lane) __builtin_trowel_lane(lane)
#define TROWEL_MARK_LOAD(mask) __builtin_trowel_load(!!(mask))
#define TROWEL_MARK_STORE(mask) __builtin_trowel_store(!!(mask))

/* `result`, which must be exactly x * 2^n rounded once, for a whole n. Some targets have one instruction for that. */
#define TROWEL_MARK_SCALE_FLOAT(result, x, n) __builtin_trowel_scalef(result, x, n)
#define TROWEL_MARK_SCALE_DOUBLE(result, x, n) __builtin_trowel_scale(result, x, n)

/* Integer folds give the same result in any order, so only float and double terms need the permission. */
#ifdef __cplusplus
template <typename Type>
TROWEL_INLINE Type trowel_mark_term(Type term) {
  return term;
}
TROWEL_INLINE float trowel_mark_term(float term) { return __builtin_trowel_reducef(term); }
TROWEL_INLINE double trowel_mark_term(double term) { return __builtin_trowel_reduce(term); }
#define TROWEL_MARK_TERM(type, term) trowel_mark_term(TROWEL_CAST(type, term))
#else
/* clang-format off */
#define TROWEL_MARK_TERM(type, term)                                   \
  _Generic((type)0, float: __builtin_trowel_reducef((float)(term)),    \
           double: __builtin_trowel_reduce((double)(term)), default: (type)(term))
/* clang-format on */
#endif

#else

#define TROWEL_WITHOUT_PLUGIN(...) __VA_ARGS__
#define TROWEL_MARK_LANE(lane) lane
#define TROWEL_MARK_LOAD(mask) (mask)
#define TROWEL_MARK_STORE(mask) (mask)
#define TROWEL_MARK_SCALE_FLOAT(result, x, n) ((void)(x), (void)(n), result)
#define TROWEL_MARK_SCALE_DOUBLE TROWEL_MARK_SCALE_FLOAT
#define TROWEL_MARK_TERM(type, term) TROWEL_CAST(type, term)

#endif

/* Names the target of a reduction, so that the plugin can refuse one that threads would share. */
#if defined TROWEL_PLUGIN && defined _OPENMP
#define TROWEL_MARK_ACCUMULATOR(acc) (*(__typeof__(&(acc)))__builtin_trowel_accumulator(&(acc)))
#else
#define TROWEL_MARK_ACCUMULATOR(acc) (acc)
#endif

#endif
