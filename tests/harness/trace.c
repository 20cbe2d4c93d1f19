/* The reference is compiled with -fsanitize=thread and -fsanitize-coverage=trace-pc but linked with neither runtime:
   the calls that GCC puts before each access and each block land here. */
#include "trace.h"

#include <math.h>
#include <signal.h>
#include <string.h>

#include "memory.h"

enum { STACK_BYTES = 1 << 18, MAX_BLOCKS = 1500000, MAX_SUM = 1 << 22, MAX_EXPONENT = 60 };

extern char etext, end; /* The program's constants and variables lie between them. */

static struct {
  bool is_on;
  uintptr_t stack_bottom;
  size_t lowest_unset;
  long blocks;
  double sum, exponent;
} trace;

/* One flag for each byte of the stack. */
static bool is_unset[STACK_BYTES];

static void require(bool holds) {
  if (!holds && trace.is_on) raise(SIGILL);
}

void trace_start(void) {
  memset(is_unset + trace.lowest_unset, false, STACK_BYTES - trace.lowest_unset);
  trace = (__typeof__(trace)){.is_on = true,
                              .stack_bottom = (uintptr_t)__builtin_frame_address(0) + 1024 - STACK_BYTES,
                              .lowest_unset = STACK_BYTES};
}

void trace_stop(void) { trace.is_on = false; }

void trace_unset(void *tile, size_t size) {
  if (!trace.is_on) return;
  size_t depth = (uintptr_t)tile - trace.stack_bottom;
  require(depth < STACK_BYTES - size);
  memset(is_unset + depth, true, size);
  if (depth < trace.lowest_unset) trace.lowest_unset = depth;
}

/* Sums of integers are exact in any order while their magnitudes add up to little. So are infinities and NaNs. */
void trace_sum(double acc, double term) {
  if (isfinite(term)) trace.sum += fabs(term);
  require(!(fabs(acc - rint(acc)) > 0) && !(fabs(term - rint(term)) > 0));
  require(trace.sum < MAX_SUM && (fabs(acc) < MAX_SUM || !isfinite(acc)));
}

/* Products of powers of two are exact while no part of them can overflow. */
void trace_product(double acc, double term) {
  int exponent;
  require(fabs(frexp(term, &exponent)) == 0.5);
  trace.exponent += fabs(exponent - 1.0);
  require(trace.exponent < MAX_EXPONENT && (acc == 0 || fabs(logb(acc)) < MAX_EXPONENT));
}

/* Order shows only in which of two zeros is kept. */
void trace_extreme(double acc, double term) { require(acc != 0 || term != 0 || !signbit(acc) == !signbit(term)); }

static void trace_access(const char *address, size_t size, bool is_write) {
  if (!trace.is_on || (address >= &etext && address < &end)) return;
  size_t depth = (uintptr_t)address - trace.stack_bottom;
  if (depth >= STACK_BYTES - size)
    require(memory_record(address, size, is_write));
  else if (is_write)
    memset(is_unset + depth, false, size);
  else
    require(!memchr(is_unset + depth, true, size));
}

/* NOLINTBEGIN(bugprone-reserved-identifier): GCC chose the names. */
#define DEFINE_HOOKS(size)                                                      \
  void __tsan_read##size(void *address) { trace_access(address, size, false); } \
  void __tsan_write##size(void *address) { trace_access(address, size, true); }

DEFINE_HOOKS(1)
DEFINE_HOOKS(2)
DEFINE_HOOKS(4)
DEFINE_HOOKS(8)
DEFINE_HOOKS(16)
void __tsan_read_range(void *address, size_t size) { trace_access(address, size, false); }
void __tsan_write_range(void *address, size_t size) { trace_access(address, size, true); }
int __tsan_atomic32_fetch_add(volatile void *address, int term, int order) {
  (void)order;
  trace_access((const char *)address, sizeof term, true);
  return __atomic_fetch_add((volatile int *)address, term, __ATOMIC_SEQ_CST);
}
void __tsan_init(void) {}
void __sanitizer_cov_trace_pc(void) { require(++trace.blocks < MAX_BLOCKS); }
/* NOLINTEND(bugprone-reserved-identifier) */
