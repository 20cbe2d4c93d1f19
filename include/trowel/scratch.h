/* Tiles too large for the stack. trowel.h leaves this header out, because it needs <stdlib.h>. */
#ifndef TROWEL_SCRATCH_H
#define TROWEL_SCRATCH_H

#include <stdlib.h>

#include "base.h"

/* A pointer to a new tile of this array type, aligned for any vector and not initialised, or null if memory is short:
     float (*big)[M][N] = tl_scratch(float[M][N]);
   `*big` is then a tile like any other. Release it with free. */
#define tl_scratch(...) ((__typeof__(__VA_ARGS__) *)trowel_scratch(sizeof(__VA_ARGS__)))

#if defined __TINYC__ && __STDC_VERSION__ < 201112L
void *aligned_alloc(size_t alignment, size_t size);
#endif

/* aligned_alloc takes only whole multiples of the alignment. */
static inline void *trowel_scratch(size_t size) {
  return size > PTRDIFF_MAX ? NULL : aligned_alloc(64, (size | 63) + 1);
}

#endif
