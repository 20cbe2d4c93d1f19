/* One input of a kernel, drawn from its seed and a trial number. */
#ifndef HARNESS_INPUT_H
#define HARNESS_INPUT_H

#include <stdio.h>

#include "description.h"

/* A buffer starts `offset` bytes from the origin of a storage. Buffers that share a storage overlap. */
typedef struct {
  int storage;
  int64_t offset;
} Place;

typedef struct {
  const Kernel *kernel;
  uint64_t seed;
  bool is_example;
  int buffer_count, scalar_count;
  Place places[MAX_BUFFERS]; /* Storage n has the type and the content of buffer n. */
  int64_t scalars[MAX_SCALARS];
} Input;

/* Random bits that depend on both arguments and nothing else. */
uint64_t mix(uint64_t seed, uint64_t position);

/* Each buffer has a storage of its own. */
Input input_draw(const Kernel *kernel, int trial);

/* The bytes [low, high) of a buffer that a run touched; none if the two are equal. */
typedef struct {
  int64_t low, high;
  bool is_written;
} Span;

/* Moves one or two buffers onto others, so that what is written meets what else is touched: at the ends, where a test
   for overlap is most easily wrong, or a few lanes apart. False if C lets no such pair overlap. */
bool input_overlap(Input *input, const Span *spans);

/* Element n of DATA is 100 + n, RESULTS are all UNWRITTEN, INDICES repeat 5 0 3 3 7 1 2 6 and FLAGS 1 0 1 0 0 1 1 0.
   The trial only moves the edges of pages. */
enum { UNWRITTEN = -7 };
Input input_example(const Check *check, int trial);

/* Converts as C does, but wraps a negative value into an unsigned type. */
void element_write(const Buffer *buffer, char *element, long double value);
long double element_read(const Buffer *buffer, const char *element);

/* Writes what a storage holds at first in the bytes [offset, offset + size) from its origin. */
void input_fill(const Input *input, int storage, int64_t offset, char *bytes, int size);

void input_print(const Input *input, FILE *stream);

#endif
