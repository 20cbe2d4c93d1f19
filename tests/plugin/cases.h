/* How the files in cases/ are written.

   KERNEL(name) { ... } defines a kernel with the parameters below. The harness compares its two builds on many inputs,
   among them zero and negative extents and overlapping buffers, with guard pages at the edges of what it touches.
   GIVES(name, "y: 100 101", .length = 2) adds a worked example: see Check and input_example in the harness.

   Comment lines state the remarks, at every vector width, down to the next empty line:
     // expect: TEXT    some remark contains TEXT; a full stop matches a remark's end
     // never: TEXT     none does
   A kernel must earn a remark, and no loop may stay scalar, unless `no remark` or `stays scalar` is expected.
   `// also: FLAGS` at the top of a file runs it once more, for its results only. */
#ifndef PLUGIN_CASES_H
#define PLUGIN_CASES_H

#include "kernel.h"

#ifndef ELEMENT
#define ELEMENT float
#endif

enum { MAX_LENGTH = 300, MAX_ROWS = 20, MAX_COLUMNS = 80, MAX_TRIPS = 6 };

/* each(type, name, role, limit) */
#define SCALARS(each)                                                                                                 \
  each(int, length, EXTENT, MAX_LENGTH) each(int, rows, EXTENT, MAX_ROWS) each(int, columns, EXTENT, MAX_COLUMNS)     \
      each(int, r, EXTENT, MAX_TRIPS) each(int, t, EXTENT, MAX_TRIPS) each(int, s, OFFSET, 0) each(int, a, OFFSET, 0) \
          each(int, b, OFFSET, 0) each(int, n, MODULUS, 0) each(int, p, STRIDE, 0) each(int, f, FLAG, 0)              \
              each(unsigned, edge, EDGE, 0) each(tl_index, far, FAR, 0)

#define UNUSED __attribute__((unused))
#define SCALAR_PARAMETER(type, name, role, limit) , UNUSED type name
#define SCALAR_FIELD(type, name, role, limit) int64_t name;
#define SCALAR_ARGUMENT(type, name, role, limit) , scalars[offsetof(Scalars, name) / sizeof(int64_t)]
#define SCALAR_DESCRIPTION(type, name, role, limit) {#name, role, limit},

typedef struct {
  SCALARS(SCALAR_FIELD)
} Scalars;

/* y and z are for results, x and w hold data, idx indices and m flags. */
#define PARAMETERS(Out, In)                                                       \
  (UNUSED Out * y, UNUSED Out * z, UNUSED In * x, UNUSED In * w, UNUSED int *idx, \
   UNUSED int *m SCALARS(SCALAR_PARAMETER))
#define KERNEL(name) KERNEL_OF(name, ELEMENT, ELEMENT)

/* With -DFIXED_SHAPES each example runs a copy of its kernel whose extents are constants. */
#define FIXED_COPY TROWEL_JOIN(fixed_copy_, __LINE__)

#ifdef REFERENCE

#define BUFFER(name, type, content) \
  { name, (type)0.5 > 0 ? REAL : (type)-1 < 0 ? SIGNED : UNSIGNED, sizeof(type), content }
#define KERNEL_OF(name, Out, In)                                                                                \
  FUNCTION(name) PARAMETERS(Out, In);                                                                           \
  DESCRIBE(name, __LINE__, 60,                                                                                  \
           (buffers[0], buffers[1], buffers[2], buffers[3], buffers[4], buffers[5] SCALARS(SCALAR_ARGUMENT)),   \
           {BUFFER("y", Out, RESULTS), BUFFER("z", Out, RESULTS), BUFFER("x", In, DATA), BUFFER("w", In, DATA), \
            BUFFER("idx", int, INDICES), BUFFER("m", int, FLAGS)},                                              \
           {SCALARS(SCALAR_DESCRIPTION)})                                                                       \
  FUNCTION(name) PARAMETERS(Out, In)
#define GIVES(name, expected, ...)                                                     \
  __attribute__((weak)) Function FIXED_COPY;                                           \
  __attribute__((constructor)) static void TROWEL_JOIN(add_example_, __LINE__)(void) { \
    Check check = {&kernel_##name, expected, FIXED_COPY};                              \
    *(Scalars *)check.scalars = (Scalars){__VA_ARGS__};                                \
    harness_add(&check);                                                               \
  }                                                                                    \
  extern int semicolon_follows

#elif defined FIXED_SHAPES

#define KERNEL_OF(name, Out, In) void subject_##name PARAMETERS(Out, In)
#define GIVES(name, expected, ...)                                                                                  \
  __attribute__((flatten)) void FIXED_COPY PARAMETERS(void, void) {                                                 \
    const Scalars given = {__VA_ARGS__};                                                                            \
    subject_##name(y, z, x, w, idx, m, given.length, given.rows, given.columns, r, t, s, a, b, n, p, f, edge, far); \
  }                                                                                                                 \
  _Static_assert(true, expected)

#else

#define KERNEL_OF(name, Out, In) FUNCTION(name) PARAMETERS(Out, In)
#define GIVES(name, expected, ...) _Static_assert(true, expected)

#endif

/* Each takes tl_load's arguments, and fills y. */
#define LOAD_ROW(...) \
  tl_each(i, length) y[i] = tl_load(__VA_ARGS__)
#define LOAD_TILE(...) \
  tl_each(i, rows, j, columns) y[i * columns + j] = tl_load(__VA_ARGS__)
#define LOAD_STACK(...) \
  tl_each(i, r, j, rows, k, columns) y[(i * rows + j) * columns + k] = tl_load(__VA_ARGS__)

#endif
