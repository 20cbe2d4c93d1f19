/* How a kernel describes itself, so that the harness can draw inputs for it and call it. */
#ifndef HARNESS_DESCRIPTION_H
#define HARNESS_DESCRIPTION_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_BUFFERS = 16, MAX_SCALARS = 24 };

typedef enum { BOOLEAN, SIGNED, UNSIGNED, REAL } Kind;

/* What a buffer holds. BOUNDS are as the scalar BOUND. */
typedef enum { DATA, RESULTS, INDICES, FLAGS, BOUNDS } Content;

/* What a scalar is for. EDGE lies near a limit of 32-bit integers, and FAR past one. A BOUND is either among the
   lanes or exactly a limit of some integer type. */
typedef enum { EXTENT, OFFSET, STRIDE, MODULUS, FLAG, EDGE, FAR, BOUND } Role;

typedef struct {
  const char *name;
  Kind kind;
  int size;
  Content content;
  bool is_restrict;
} Buffer;

typedef struct {
  const char *name;
  Role role;
  int limit; /* The largest EXTENT. */
} Scalar;

typedef void Function(void);

typedef struct {
  const char *name;
  uint64_t seed;
  int inputs; /* How many valid ones to try. */
  Function *reference, *subject;
  void (*call)(Function *function, void *const *buffers, const int64_t *scalars);
  Buffer buffers[MAX_BUFFERS + 1]; /* Both lists end at a null name. */
  Scalar scalars[MAX_SCALARS + 1];
} Kernel;

/* A kernel on random inputs or, where `expected` is set, on one worked example: buffers hold what input.h says, and
   `expected` is a buffer's name, a colon, and its first elements afterwards. A dot is one that was not written. */
typedef struct {
  const Kernel *kernel;
  const char *expected;
  Function *subject; /* In place of the kernel's, unless null. */
  int64_t scalars[MAX_SCALARS];
} Check;

/* Called before main. */
void harness_add(const Check *check);

#endif
