/* The smallest user of Trowel, in C or C++: it runs one kernel, checks it, and says how it was built. */
#include <stdio.h>
#include <trowel.h>

#ifndef ATTRIBUTES
#define ATTRIBUTES __attribute__((noinline))
#endif

ATTRIBUTES float roll_and_sum(float *out, const float *ring, int size, int shift) {
  float sum = 0;
  tl_each(i, size) {
    float value = tl_load(ring + (i + shift) % size);
    tl_store(out + i, value, i < size - 1);
    tl_reduce_add(sum, value);
  }
  return sum;
}

int main(void) {
  static float ring[100], out[100];
  volatile int size = 100, shift = 37;
  for (int i = 0; i < size; i++) ring[i] = i;
  bool is_right = roll_and_sum(out, ring, size, shift) == 4950 && out[99] == 0;
  for (int i = 0; i < size - 1; i++) is_right &= out[i] == (i + shift) % size;
#ifdef TROWEL_PLUGIN
  printf("%s with the plugin\n", is_right ? "right" : "wrong");
#else
  printf("%s with the header alone\n", is_right ? "right" : "wrong");
#endif
  return !is_right;
}
