/* Watches a run of the reference: records what it touches, and rejects an input that makes it invalid C. */
#ifndef HARNESS_TRACE_H
#define HARNESS_TRACE_H

#include <stddef.h>

/* Traces the calls that the caller makes from here on. A rejection raises SIGILL, as a UBSan trap does. */
void trace_start(void);
void trace_stop(void);

/* Reading an element of this tile before writing it rejects the input. */
void trace_unset(void *tile, size_t size);

/* Each rejects a term that could make a fold's result depend on its order. */
void trace_sum(double acc, double term);
void trace_product(double acc, double term);
void trace_extreme(double acc, double term);

#endif
