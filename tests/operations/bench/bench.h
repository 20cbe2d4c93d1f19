/* How a benchmark is written. Each file but main.c is compiled four times: small and large, and with the plugin at -O2
   (-DSUBJECT) and without it at -O3.

   TROWEL(name) { ... } is the subject. Its peer is PLAIN(name), a plain C loop; TWIN(name), the same kernel on raw
   pointers under the plugin; or INTRINSICS(name). Both read `d` and must leave the same results in d->out. */
#ifndef OPERATIONS_BENCH_H
#define OPERATIONS_BENCH_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { AS_PLAIN, AS_TWIN, AS_INTRINSICS, AS_SUBJECT } Role;

typedef struct {
  const char *name;
  Role role;
  bool is_large;
  void (*run)(void *data);
} Entry;

/* The results come first in the data. Floats among them may differ by rounding. */
typedef struct {
  size_t size, float_bytes, result_bytes;
  void (*fill)(void *data);
} Workspace;

void add_entry(Entry entry);
extern const Workspace small_workspace, large_workspace;

#endif
