/* A stable counting sort of a matrix's entries by one of their coordinates, the key. */
#ifndef TROWEL_LIB_COUNTING_H
#define TROWEL_LIB_COUNTING_H

#include "../storage/array.h"

/* Entries in runs: run r is those from pointers[r] to pointers[r + 1]. */
typedef struct {
  tl_index runs;
  Array pointers, indices, values;
} Compressed;

static inline void compressed_free(Compressed *compressed) {
  array_free(&compressed->pointers);
  array_free(&compressed->indices);
  array_free(&compressed->values);
}

/* The count and all coordinates are below 2^32. */
typedef struct {
  tl_index count, bound; /* Keys are below the bound. */
  Array keys, others, values;
  Array pointers; /* If there are no `others`, an entry's other coordinate is its run by these. */
  tl_index runs;
} Triples;

/* The entries of a compressed matrix, keyed by their indices. */
static inline Triples triples_of(const Compressed *matrix, tl_index bound) {
  return (Triples){array_get(matrix->pointers, matrix->runs),
                   bound,
                   .keys = matrix->indices,
                   .values = matrix->values,
                   .pointers = matrix->pointers,
                   .runs = matrix->runs};
}

/* Makes a run for each key, whose indices are the other coordinates and whose pointers have 32 bits.
   The caller frees the result, even after a failure. */
Status trowel_sort_by_counting(Compressed *result, const Triples *triples, int index_width);

#endif
