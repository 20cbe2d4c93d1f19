/* Failure, memory and threads: what every part of the library uses. */
#ifndef TROWEL_LIB_SUPPORT_H
#define TROWEL_LIB_SUPPORT_H

#include <stdlib.h>
#include <string.h>
#include <trowel/sparse.h>

typedef tl_sparse_status Status;

enum { MAX_RANK = TL_SPARSE_MAX_RANK };

/* A fuzzer's inputs are short, so it needs small blocks to reach the code for large ones. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define USUAL_OR_FUZZING(usual, when_fuzzing) (when_fuzzing)
#else
#define USUAL_OR_FUZZING(usual, when_fuzzing) (usual)
#endif

/* For a function whose callers pass constants that select its code. */
#define SPECIALISED static inline __attribute__((always_inline))

/* Compiles a function for each vector width; the loader picks one. */
#if defined __x86_64__ && defined __GLIBC__ && !defined __clang__ && !defined __AVX2__ && !defined TROWEL_NO_CLONES
#if __GNUC__ >= 12
#define CLONED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define CLONED __attribute__((target_clones("avx512f", "avx2", "default")))
#endif
#else
#define CLONED
#endif

static inline tl_index lesser(tl_index a, tl_index b) { return a < b ? a : b; }
static inline tl_index greater(tl_index a, tl_index b) { return a > b ? a : b; }
static inline int bit_length(uint64_t number) { return number ? 64 - __builtin_clzll(number) : 0; }

/* A hint, so any address will do. */
SPECIALISED void prefetch_bytes(const void *start, tl_index bytes) {
  for (tl_index at = 0; at < bytes; at += 64) __builtin_prefetch((const char *)start + at);
}

/* ---- Failure ---- */

/* Sets this thread's message. The arguments may include the old message. */
void trowel_set_message(const char *format, ...) __attribute__((format(printf, 1, 2), cold));

#define FAIL(status, ...) (trowel_set_message(__VA_ARGS__), (status))

#define TRY(...)                             \
  do {                                       \
    Status tried = (__VA_ARGS__);            \
    if (tried != TL_SPARSE_OK) return tried; \
  } while (0)

#define REQUIRE(condition, ...)                                    \
  do {                                                             \
    if (!(condition)) return FAIL(TL_SPARSE_INVALID, __VA_ARGS__); \
  } while (0)

/* ---- Memory ---- */

/* Calls release(&variable) when the variable goes out of scope. */
#define SCOPED(release) __attribute__((cleanup(release)))
#define SCOPED_MEMORY SCOPED(free_variable)
static inline void free_variable(void *variable) { free(*(void **)variable); }

/* Like realloc and calloc, but NULL always means failure, and the message is then set. */
void *trowel_resize(void *memory, tl_index count, size_t size);
void *trowel_allocate_zeros(tl_index count, size_t size);
static inline void *allocate(tl_index count, size_t size) { return trowel_resize(NULL, count, size); }

/* ---- Threads ---- */

enum { MAX_PARTS = 256 };

/* How many threads `work` deserves, if each should have at least `grain` of it. */
int trowel_count_parts(tl_index work, tl_index grain);

/* Runs task(context, part) for each part, in parallel. Gives the status and message of the first part that fails. */
typedef Status Task(void *context, int part);
Status trowel_run_parts(int parts, Task *task, void *context);

/* Where a part's equal share of `count` things starts. */
static inline tl_index share_start(tl_index count, int part, int parts) {
  return count / parts * part + lesser(part, count % parts);
}

#endif
