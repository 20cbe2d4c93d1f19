/* Kernels large enough to stream and to prefetch, with every buffer against an inaccessible page.
   Prints a checksum of each result, for comparison with the build without the plugin. */
#include <stdio.h>
#include <sys/mman.h>
#include <trowel.h>

#define KERNEL static __attribute__((noipa))

enum { PAGE = 4096, COUNT = 4000003, INDICES = 100000, WIDTH = 50 };

static char *end_before_guard(size_t bytes) {
  size_t size = (bytes + PAGE - 1) / PAGE * PAGE;
  char *start = mmap(NULL, size + PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return start == MAP_FAILED || mprotect(start + size, PAGE, PROT_NONE) ? NULL : start + size;
}

static void print_checksum(const int *values, long count) {
  unsigned long sum = 0;
  for (long at = 0; at < count; at++) sum = sum * 31 + (unsigned)values[at];
  printf("%lx\n", sum);
}

KERNEL void interleave(int *out, const int *x, long n) {
  tl_each(i, n) {
    out[2 * i + 1] = x[i];
    out[2 * i] = -x[i];
  }
}

KERNEL void roll(int *out, const int *x, long n, long shift) {
  tl_each(i, n) out[i] = x[(i + shift) % n];
}

KERNEL void shift_rows(int *out, const int *x, long m, long n, long stride) {
  tl_each(i, m, j, n) out[i * stride + j] = tl_load(x + i * n + j - 1, j > 0) + 1;
}

KERNEL void sum_bags(int *out, const int *table, const int *rows, long bags, long length, long width) {
  tl_grid(bag, bags) {
    int sums[64] = {0};
    for (long at = 0; at < length; at++)
      tl_each(j, 64) sums[j] += tl_load(table + rows[bag * length + at] * width + j, j < width);
    tl_each(j, 64) tl_store(out + bag * width + j, sums[j], j < width);
  }
}

KERNEL void take_rows(int *out, const int *table, const int *rows, long m, long width) {
  tl_each(i, m, j, width) out[i * width + j] = table[rows[i] * width + j];
}

int main(void) {
  int *in = (int *)end_before_guard(sizeof(int) * COUNT), *out = (int *)end_before_guard(sizeof(int) * 2 * COUNT);
  if (!in || !out) return 1;
  int *x = in - COUNT;
  for (long at = 0; at < COUNT; at++) x[at] = at * 7 % 1000;
  interleave(out - 2 * COUNT, x, COUNT);
  print_checksum(out - 2 * COUNT, 2 * COUNT);
  roll(out - COUNT, x, COUNT, 77);
  print_checksum(out - COUNT, COUNT);
  shift_rows(out - 4000 * 1003, x, 4000, 1000, 1003);
  print_checksum(out - 4000 * 1003, 4000 * 1003);
  sum_bags(out - 1000 * WIDTH, x, in - INDICES, 1000, INDICES / 1000, WIDTH);
  print_checksum(out - 1000 * WIDTH, 1000 * WIDTH);
  take_rows(out - INDICES * WIDTH, x, in - INDICES, INDICES, WIDTH);
  print_checksum(out - INDICES * WIDTH, INDICES * WIDTH);
}
