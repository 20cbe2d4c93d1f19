/* The linker's --wrap sends the allocations of the library and the tests here, to be counted or refused. */
#include <errno.h>
#include <malloc.h>

#include "check.h"

struct Heap heap;

static bool is_refused(void) {
  if (heap.countdown <= 0 || --heap.countdown != 0) return false;
  errno = ENOMEM;
  return true;
}

static void *count(void *memory, int sign) {
  if (!memory) return NULL;
  heap.blocks += sign;
  heap.bytes += sign * (long)malloc_usable_size(memory);
  long bytes = heap.bytes;
  if (bytes > heap.peak_bytes) heap.peak_bytes = bytes;
  return memory;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker picks these names.
void *__real_calloc(size_t items, size_t size);
void *__real_realloc(void *memory, size_t size);
void __real_free(void *memory);

void *__wrap_calloc(size_t items, size_t size) { return is_refused() ? NULL : count(__real_calloc(items, size), 1); }

void *__wrap_realloc(void *memory, size_t size) {
  if (is_refused()) return NULL;
  void *moved = __real_realloc(count(memory, -1), size);
  count(moved ? moved : memory, 1);
  return moved;
}

void *__wrap_malloc(size_t size) { return __wrap_realloc(NULL, size); }
void __wrap_free(void *memory) { __real_free(count(memory, -1)); }
// NOLINTEND(bugprone-reserved-identifier)
