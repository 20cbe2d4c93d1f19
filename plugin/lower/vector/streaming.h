/* Stores that bypass the cache and loads that are fetched ahead, for a nest that moves more than the cache holds. */
#ifndef TROWEL_LOWER_VECTOR_STREAMING_H
#define TROWEL_LOWER_VECTOR_STREAMING_H

#include "lower/vector/step.h"

typedef struct {
  Map stores;
  Block hints;   /* a prefetch for each stream of loads */
  Node *goes_on; /* the condition that the streams go on past the row */
  Node *applies; /* the run-time test of the nest's size */
  int lanes;     /* enough for each of the stores to fill a cache line */
} Streaming;

/* `facts` hold wherever the stores would stream. */
Streaming plan_streaming(const Plan *plan, Node *facts, const Surroundings *surroundings);
/* Makes `step` stream if the addresses at lane `begin` are aligned, and prefetches its loads. */
void prepare_streaming(const Streaming *streaming, Step *step, Node *begin);

#endif
