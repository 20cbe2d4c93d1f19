/* The reference's side of kernel.h. Its folds are plain C that also rejects any input on which another order could
   give another result. */
#ifndef HARNESS_REFERENCE_H
#define HARNESS_REFERENCE_H

#include "trace.h"

#define UNSET(tile) trace_unset(tile, sizeof(tile))

/* Defines kernel_NAME and has it checked. `arguments` is the parenthesised list that its functions are called with. */
#define DESCRIBE(name, seed, inputs, arguments, ...)                                                            \
  __typeof__(reference_##name) subject_##name;                                                                  \
  __attribute__((no_sanitize("all"))) static void call_##name(Function *function, void *const *buffers,         \
                                                              const int64_t *scalars) {                         \
    ((__typeof__(&reference_##name))function) arguments;                                                        \
  }                                                                                                             \
  const Kernel kernel_##name = {                                                                                \
      #name, seed, inputs, (Function *)reference_##name, (Function *)subject_##name, call_##name, __VA_ARGS__}; \
  __attribute__((constructor)) static void add_##name(void) { harness_add(&(Check){.kernel = &kernel_##name}); }

/* Even at -O0 GCC folds `mask ? *p : *p`, and with it loads that C makes. A call keeps them, as a marker does. */
static bool opaque(bool mask) { return mask; }
#undef TROWEL_MARK_LOAD
#undef TROWEL_MARK_STORE
#define TROWEL_MARK_LOAD(mask) opaque(mask)
#define TROWEL_MARK_STORE(mask) opaque(mask)

#define IS_REAL(x) _Generic((x), float : true, double : true, default : false)
#define CHECKED_FOLD(check, acc, value, result) \
  ({                                            \
    __typeof__(acc) *target = &(acc);           \
    __typeof__(acc) term = (value);             \
    if (IS_REAL(term)) check(*target, term);    \
    *target = (result);                         \
  })

#undef tl_scan_add
#undef tl_scan_mul
#undef tl_scan_max
#undef tl_scan_min
#undef tl_dot
#define tl_scan_add(acc, value) CHECKED_FOLD(trace_sum, acc, value, *target + term)
#define tl_scan_mul(acc, value) CHECKED_FOLD(trace_product, acc, value, *target *term)
#define tl_scan_max(acc, value) CHECKED_FOLD(trace_extreme, acc, value, term > *target ? term : *target)
#define tl_scan_min(acc, value) CHECKED_FOLD(trace_extreme, acc, value, term < *target ? term : *target)

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define tl_dot(acc, a, b)                                      \
  for (size_t row = 0; row < LENGTH(acc); row++)               \
    for (size_t inner = 0; inner < LENGTH(b); inner++)         \
      for (size_t column = 0; column < LENGTH(*(b)); column++) \
  tl_scan_add((acc)[row][column], (a)[row][inner] * (b)[inner][column])

#endif
