/* Resizes a picture, blurs it, and inks its edges.
   Usage: image_pipeline OUT.png IN.png WIDTH */
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <trowel.h>

enum { MAX_SIDE = 16384, CHANNELS = 3 };

/* Rows of interleaved red, green and blue bytes. */
typedef struct {
  uint8_t *bytes;
  int height, width;
} Picture;

/* The input position that an output position's centre falls on, in 256ths of a pixel. */
static int source_position(tl_index position, int out_size, int in_size) {
  return tl_clamp((2 * position + 1) * in_size * 128 / out_size - 128, 0, (in_size - 1) * 256);
}

/* Bilinear: each output row blends two input rows, then gathers from the blend. */
static void resize(Picture out, Picture in) {
  static int left[MAX_SIDE * CHANNELS], share[MAX_SIDE * CHANNELS];
  for (int at = 0; at < out.width * CHANNELS; at++) {
    int position = source_position(at / CHANNELS, out.width, in.width);
    left[at] = position / 256 * CHANNELS + at % CHANNELS;
    share[at] = position % 256;
  }
  tl_grid(y, out.height) {
    int position = source_position(y, out.height, in.height), down = position % 256, pitch = in.width * CHANNELS;
    const uint8_t *row = in.bytes + (tl_index)(position / 256) * pitch;
    int blend[(MAX_SIDE + 1) * CHANNELS];
    tl_each(i, pitch + CHANNELS)
      blend[i] = (256 - down) * tl_load(row + i, i < pitch) + down * tl_load(row + pitch + i, i < pitch && down > 0);
    tl_each(i, out.width * CHANNELS) {
      /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): a row is never empty. */
      int sum = (256 - share[i]) * blend[left[i]] + share[i] * blend[left[i] + CHANNELS];
      out.bytes[y * out.width * CHANNELS + i] = (sum + 32768) >> 16;
    }
  }
}

/* A 5 by 5 binomial filter, down and then across. Past an edge, the edge repeats. */
static void blur(Picture out, Picture in) {
  static const uint16_t weights[5] = {1, 4, 6, 4, 1};
  tl_index pitch = in.width * CHANNELS;
  tl_grid(y, in.height) {
    uint16_t sums[(MAX_SIDE + 4) * CHANNELS], *row = sums + 2 * CHANNELS;
    tl_each(i, pitch) {
      uint16_t sum = 0;
      for (int k = 0; k < 5; k++) sum += weights[k] * in.bytes[tl_clamp(y + k - 2, 0, in.height - 1) * pitch + i];
      row[i] = sum;
    }
    for (int i = 0; i < 2 * CHANNELS; i++) {
      sums[i] = row[i % CHANNELS]; /* NOLINT(clang-analyzer-core.uninitialized.Assign): a row is never empty. */
      row[pitch + i] = row[pitch - CHANNELS + i % CHANNELS];
    }
    tl_each(i, pitch) {
      uint16_t sum = 128;
      for (int k = 0; k < 5; k++) sum += weights[k] * sums[i + k * CHANNELS];
      out.bytes[y * pitch + i] = sum >> 8;
    }
  }
}

static void find_brightness(uint8_t *brightness, Picture in) {
  tl_each(i, (tl_index)in.height * in.width)
    brightness[i] = (77 * in.bytes[3 * i] + 150 * in.bytes[3 * i + 1] + 29 * in.bytes[3 * i + 2]) >> 8;
}

static inline int nearest(const uint8_t *plane, tl_index y, tl_index x, Picture shape) {
  return plane[tl_clamp(y, 0, shape.height - 1) * shape.width + tl_clamp(x, 0, shape.width - 1)];
}

/* Darkens each pixel by the size of the Sobel gradient there. */
static void ink_edges(Picture picture, const uint8_t *brightness) {
  tl_grid(y, picture.height)
    tl_each(x, picture.width) {
      int across = 0, down = 0;
      for (int k = -1; k <= 1; k++) {
        int weight = k == 0 ? 2 : 1;
        across += weight * (nearest(brightness, y + k, x + 1, picture) - nearest(brightness, y + k, x - 1, picture));
        down += weight * (nearest(brightness, y + 1, x + k, picture) - nearest(brightness, y - 1, x + k, picture));
      }
      int kept = tl_clamp(320 - 3 * (int)tl_sqrt((float)(across * across + down * down)), 0, 256);
      uint8_t *pixel = picture.bytes + (y * picture.width + x) * CHANNELS;
      for (int channel = 0; channel < CHANNELS; channel++) pixel[channel] = pixel[channel] * kept >> 8;
    }
}

static int fail(const char *subject, const char *cause) {
  fprintf(stderr, "image_pipeline: %s: %s\n", subject, cause);
  return EXIT_FAILURE;
}

/* `memory` has room for the input and for two pictures of the output's size. */
static int convert(png_image *input, png_image *output, uint8_t *memory, char **paths) {
  Picture in = {memory, input->height, input->width};
  Picture resized = {in.bytes + PNG_IMAGE_SIZE(*input), output->height, output->width};
  Picture out = {resized.bytes + PNG_IMAGE_SIZE(*output), output->height, output->width};
  if (!png_image_finish_read(input, &(png_color){255, 255, 255}, in.bytes, 0, NULL))
    return fail(paths[2], input->message);

  clock_t start = clock();
  resize(resized, in);
  blur(out, resized);
  find_brightness(resized.bytes, out);
  ink_edges(out, resized.bytes);
  printf("time %.2f ms\n", 1e3 * (clock() - start) / CLOCKS_PER_SEC);

  return png_image_write_to_file(output, paths[1], false, out.bytes, 0, NULL) ? EXIT_SUCCESS
                                                                              : fail(paths[1], output->message);
}

int main(int argc, char **argv) {
  if (argc != 4) return fail("usage", "image_pipeline OUT.png IN.png WIDTH");
  char *end;
  long width = strtol(argv[3], &end, 10);
  if (*end || width < 1 || width > MAX_SIDE) return fail(argv[3], "the width must be from 1 to 16384");

  png_image input = {.version = PNG_IMAGE_VERSION};
  if (!png_image_begin_read_from_file(&input, argv[2])) return fail(argv[2], input.message);
  long height = tl_cdiv(width * input.height, input.width);
  if (input.width > MAX_SIDE || input.height > MAX_SIDE || height > MAX_SIDE)
    return fail(argv[2], "no side may pass 16384 pixels, before or after resizing");
  input.format = PNG_FORMAT_RGB;
  png_image output = {.version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGB};
  uint8_t *memory = calloc(PNG_IMAGE_SIZE(input) + 2 * (size_t)PNG_IMAGE_SIZE(output), 1);
  int status = memory ? convert(&input, &output, memory, argv) : fail(argv[2], "out of memory");
  free(memory);
  return status;
}
