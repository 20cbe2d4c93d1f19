#include "support.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <trowel/index.h>
#include <unistd.h>
#ifdef _OPENMP
#include <omp.h>
#endif

enum { MESSAGE_SIZE = 4096 + 1024, HUGE_BLOCK = 4 << 20 };

static _Thread_local char message[MESSAGE_SIZE];

const char *tl_sparse_message(void) { return message; }

void trowel_set_message(const char *format, ...) {
  char text[MESSAGE_SIZE];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments); // NOLINT(clang-analyzer-valist.Uninitialized): started above.
  va_end(arguments);
  /* Paths and quoted fields are the user's text: they must not break the line or steer a terminal. */
  for (char *letter = text; *letter; letter++)
    if ((unsigned char)*letter < ' ' || *letter == '\x7f') *letter = '?';
  memcpy(message, text, strlen(text) + 1);
}

/* Huge pages make first touches and scattered accesses several times cheaper. The advice covers whole pages, so that
   the block stays one mapping, which realloc can move without copying. */
static void advise_huge_pages(void *memory, size_t bytes) {
#ifdef MADV_HUGEPAGE
  if (bytes < HUGE_BLOCK) return;
  size_t lead = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
  madvise((char *)memory - lead, lead + bytes, MADV_HUGEPAGE);
#else
  (void)memory, (void)bytes;
#endif
}

static void *obtain(void *memory, tl_index count, size_t size, bool is_zeroed) {
  tl_index bytes;
  void *block = NULL;
  if (!__builtin_mul_overflow(greater(count, 1), size, &bytes))
    block = is_zeroed ? calloc(bytes, 1) : realloc(memory, bytes);
  if (block)
    advise_huge_pages(block, bytes);
  else
    trowel_set_message("out of memory for %td items of %zu bytes", count, size);
  return block;
}

void *trowel_resize(void *memory, tl_index count, size_t size) { return obtain(memory, count, size, false); }

void *trowel_allocate_zeros(tl_index count, size_t size) { return obtain(NULL, count, size, true); }

int trowel_count_parts(tl_index work, tl_index grain) {
  int threads = USUAL_OR_FUZZING(1, 3); /* A fuzzer has no threads, but its parts can run in turn. */
#ifdef _OPENMP
  if (!omp_in_parallel()) threads = lesser(omp_get_max_threads(), MAX_PARTS);
#endif
  return tl_clamp(work / grain, 1, threads);
}

Status trowel_run_parts(int parts, Task *task, void *context) {
  if (parts == 1) return task(context, 0);
  char cause[MESSAGE_SIZE];
  pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  Status first_status = TL_SPARSE_OK;
  int first_part = parts;
  /* Not tl_grid: a fixed schedule gives a part the same thread each time, whose cache may still hold its data. */
#ifdef _OPENMP
#pragma omp parallel for schedule(static)
#endif
  for (int part = 0; part < parts; part++) {
    Status status = task(context, part);
    if (status == TL_SPARSE_OK) continue;
    pthread_mutex_lock(&lock);
    if (part < first_part) {
      first_part = part;
      first_status = status;
      memcpy(cause, message, sizeof cause);
    }
    pthread_mutex_unlock(&lock);
  }
  return first_status == TL_SPARSE_OK ? TL_SPARSE_OK : FAIL(first_status, "%s", cause);
}
