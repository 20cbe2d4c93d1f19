// Sobel edge strength of an M x N image of bytes, with the border repeated.
// case small: floats=5000 range=1 M=120 N=160 p=0 q=0
// case large: floats=520000 range=1 M=1080 N=1920 p=0 q=0
// tags: exact
#include "kernel.h"
#ifndef PEER
typedef struct {
  const uint8_t *pixels;
  int width, height;
} Image;

static inline int pixel(Image image, int x, int y) {
  return image.pixels[tl_clamp(y, 0, image.height - 1) * image.width + tl_clamp(x, 0, image.width - 1)];
}

KERNEL {
  const Image in = {(const uint8_t *)a, N, M};
  uint8_t *edges = (uint8_t *)out;
  tl_each(y, in.height, x, in.width) {
    int falling = pixel(in, x + 1, y + 1) - pixel(in, x - 1, y - 1);
    int rising = pixel(in, x + 1, y - 1) - pixel(in, x - 1, y + 1);
    int across = falling + rising + 2 * (pixel(in, x + 1, y) - pixel(in, x - 1, y));
    int down = falling - rising + 2 * (pixel(in, x, y + 1) - pixel(in, x, y - 1));
    int strength = tl_abs(across) + tl_abs(down);
    edges[y * in.width + x] = strength > 255 ? 255 : strength;
  }
}
#else
// The first and last columns are done apart, as anyone who wants this loop vectorised does.
#ifndef ISPC
#include <stdlib.h>
#endif
#define EDGE(kind, x, left, right)                                                                     \
  {                                                                                                    \
    kind falling = (kind)image[below + (right)] - (kind)image[above + (left)];                         \
    kind rising = (kind)image[above + (right)] - (kind)image[below + (left)];                          \
    kind across = falling + rising + 2 * ((kind)image[y * N + (right)] - (kind)image[y * N + (left)]); \
    kind down = falling - rising + 2 * ((kind)image[below + (x)] - (kind)image[above + (x)]);          \
    kind strength = abs(across) + abs(down);                                                           \
    edges[y * N + (x)] = strength > 255 ? 255 : strength;                                              \
  }
KERNEL {
  const uniform uint8_t *uniform image = (const uniform uint8_t *uniform)a;
  uniform uint8_t *uniform edges = (uniform uint8_t * uniform) out;
  ROWS(y, M) {
    uniform int above = clamp(y - 1, 0, M - 1) * N, below = clamp(y + 1, 0, M - 1) * N;
    EDGE(uniform int, 0, 0, 1)
    LANES(x, N - 2) EDGE(int, x + 1, x, x + 2)
    EDGE(uniform int, N - 1, N - 2, N - 1)
  }
}
#endif
