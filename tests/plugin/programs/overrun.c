/* Usage: overrun ACCESS EXCESS. Makes that kind of access to an array, with so many live lanes past its end. */
#include <stdlib.h>
#include <string.h>
#include <trowel.h>

enum { LENGTH = 37, BLOCK = 64 };

static float sink[BLOCK];
static int order[BLOCK];

int main(int argc, char **argv) {
  if (argc != 3) return EXIT_FAILURE;
  float *array = calloc(LENGTH, sizeof *array);
  int live = LENGTH + (int)strtol(argv[2], NULL, 10);
  for (int i = 0; i < live; i++) order[i] = live - 1 - i;
  __asm__("" : : "r"(array), "r"(order) : "memory");
  if (strcmp(argv[1], "load") == 0)
    tl_each(i, live) sink[i] = tl_load(array + i) + 1;
  if (strcmp(argv[1], "masked-load") == 0)
    tl_each(i, BLOCK) sink[i] = tl_load(array + i, order[i] || i == live - 1);
  if (strcmp(argv[1], "store") == 0)
    tl_each(i, live) tl_store(array + i, 1);
  if (strcmp(argv[1], "masked-store") == 0)
    tl_each(i, BLOCK) tl_store(array + i, 1, order[i] || i == live - 1);
  if (strcmp(argv[1], "gather") == 0)
    tl_each(i, live) sink[i] = tl_load(array + order[i]);
  __asm__("" : : "r"(array), "r"(sink) : "memory");
  free(array);
  return EXIT_SUCCESS;
}
