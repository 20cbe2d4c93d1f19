/* The buffers of a kernel. The reference runs first, in memory that is filled as it is touched. The subject then runs
   in a copy where only the pages that the reference read can be read, only those that it wrote can be written, and
   each storage is shifted so that the edge of some access is the edge of a page. */
#ifndef HARNESS_MEMORY_H
#define HARNESS_MEMORY_H

#include <stddef.h>

#include "input.h"

/* Forgets the last input and gives the reference's pointers for this one, which must outlive the calls below. */
void memory_start(const Input *next, void **pointers);

/* Makes an access of the reference ready. False if it is outside every storage, or one too many. */
bool memory_record(const char *address, size_t size, bool is_write);

/* What the reference touched of each storage. */
void memory_spans(Span spans[MAX_BUFFERS]);

/* Lays out a fresh guarded copy and gives the subject's pointers. */
void memory_guard(void **pointers);

/* Whether the guarded copy holds what the reference left; if not, `difference` says where. Any NaN equals any other. */
bool memory_agrees(char *difference, size_t size);

/* An element as the reference left it. */
const char *memory_result(int storage, int64_t offset);

/* Names an address of the guarded copy. */
void memory_describe(const char *address, char *text, size_t size);

#endif
