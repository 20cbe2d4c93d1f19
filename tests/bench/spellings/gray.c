// Brightness from interleaved bytes. A store of a byte may alias anything, the sizes in a struct included.
// case small: floats=6000 range=1 M=8 N=811 p=0 q=0
// tags: exact
#include "spelling.h"

typedef struct {
  uint8_t red, green, blue;
} Pixel;

typedef struct {
  uint8_t *bytes;
  int height, width;
} Image;

static inline uint8_t brightness(int red, int green, int blue) { return (77 * red + 150 * green + 29 * blue) >> 8; }

#define DECLARE_BYTES           \
  uint8_t *to = (uint8_t *)out; \
  const uint8_t *from = (const uint8_t *)a

#define GRAY(Index)                                                                     \
  DECLARE_BYTES;                                                                        \
  tl_each(i, M, j, N) {                                                                 \
    Index row = i, column = j, at = row * N + column;                                   \
    to[at] = (77 * from[3 * at] + 150 * from[3 * at + 1] + 29 * from[3 * at + 2]) >> 8; \
  }

SPELLING(wide_index) { GRAY(tl_index); }
SPELLING(int_index) { GRAY(int); }
SPELLING(unsigned_index) { GRAY(unsigned); }
SPELLING(size_index) { GRAY(size_t); }

SPELLING(pointers) {
  DECLARE_BYTES;
  tl_each(i, M, j, N) {
    const uint8_t *pixel = from + (i * N + j) * 3;
    tl_store(to + i * N + j, brightness(tl_load(pixel), tl_load(pixel + 1), tl_load(pixel + 2)));
  }
}

SPELLING(struct_by_value) {
  DECLARE_BYTES;
  tl_each(i, M, j, N) {
    Pixel pixel = ((const Pixel *)from)[i * N + j];
    to[i * N + j] = brightness(pixel.red, pixel.green, pixel.blue);
  }
}

SPELLING(bumped) {
  DECLARE_BYTES;
  tl_each(i, M, j, N) {
    int red = *from++, green = *from++, blue = *from++;
    *to++ = brightness(red, green, blue);
  }
}

SPELLING(channels_as_lanes) {
  static const int weights[3] = {77, 150, 29};
  DECLARE_BYTES;
  tl_each(i, M, j, N) {
    int sum = 0;
    tl_each(channel, 3) tl_reduce_add(sum, weights[channel] * from[(i * N + j) * 3 + channel]);
    to[i * N + j] = sum >> 8;
  }
}

SEPARATE void gray_arrays(int height, int width, uint8_t to[height][width], const uint8_t from[height][width][3]) {
  tl_each(i, height, j, width) to[i][j] = brightness(from[i][j][0], from[i][j][1], from[i][j][2]);
}

SPELLING(arrays) { gray_arrays(M, N, (void *)out, (const void *)a); }

SEPARATE void gray_fields(Image *to, const Image *from) {
  tl_each(i, from->height, j, from->width) {
    const uint8_t *pixel = &from->bytes[(i * from->width + j) * 3];
    to->bytes[i * to->width + j] = brightness(pixel[0], pixel[1], pixel[2]);
  }
}

SPELLING(fields) { gray_fields(&(Image){(uint8_t *)out, M, N}, &(Image){(uint8_t *)a, M, N}); }
