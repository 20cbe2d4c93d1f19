/* Gray-Scott reaction-diffusion on a torus. The picture that it writes tiles without a seam.
   Usage: reaction_diffusion OUT.png WIDTH HEIGHT STEPS */
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <trowel.h>

enum { MAX_SIDE = 16384, MAX_STEPS = 100000000 };
static const float FEED = 0.037f, KILL = 0.06f;

typedef struct {
  float *food, *eater;
} Field;

static inline float laplacian(const float *cells, tl_index y, tl_index x, int height, int width) {
  return cells[tl_mod(y - 1, height) * width + x] + cells[tl_mod(y + 1, height) * width + x] +
         cells[y * width + tl_mod(x - 1, width)] + cells[y * width + tl_mod(x + 1, width)] - 4 * cells[y * width + x];
}

static void step(Field next, Field now, int height, int width) {
  tl_grid(y, height)
    tl_each(x, width) {
      tl_index at = y * width + x;
      float food = now.food[at], eater = now.eater[at], eaten = food * eater * eater;
      float food_change = 0.2f * laplacian(now.food, y, x, height, width) - eaten + FEED * (1 - food);
      float eater_change = 0.1f * laplacian(now.eater, y, x, height, width) + eaten - (FEED + KILL) * eater;
      next.food[at] = food + food_change;
      next.eater[at] = eater + eater_change;
    }
}

/* Eaters start in scattered squares of 8 by 8 cells. */
static void sow(Field field, int height, int width) {
  tl_each(y, height, x, width) {
    uint32_t square = (uint32_t)(y / 8 * 4099 + x / 8 + 1) * 2654435761u;
    bool is_sown = (square ^ square >> 15) * 2246822519u < UINT32_MAX / 16;
    field.food[y * width + x] = is_sown ? 0.5f : 1;
    field.eater[y * width + x] = is_sown ? 0.25f : 0;
  }
}

static void paint(uint8_t *rgb, const float *eater, tl_index cells) {
  tl_each(i, cells) {
    float level = tl_clamp(3 * eater[i], 0, 1);
    rgb[3 * i] = 20 + 235 * level;
    rgb[3 * i + 1] = 40 + 170 * level * level;
    rgb[3 * i + 2] = 110 - 40 * level;
  }
}

/* Zero unless the text is a number from 1 to `most`. */
static int count_of(const char *text, long most) {
  char *end;
  long count = strtol(text, &end, 10);
  return *end || count < 1 || count > most ? 0 : count;
}

int main(int argc, char **argv) {
  int width = argc == 5 ? count_of(argv[2], MAX_SIDE) : 0;
  int height = width ? count_of(argv[3], MAX_SIDE) : 0;
  int steps = height ? count_of(argv[4], MAX_STEPS) : 0;
  if (!steps) {
    fprintf(stderr, "usage: reaction_diffusion OUT.png WIDTH HEIGHT STEPS (sides up to %d)\n", MAX_SIDE);
    return EXIT_FAILURE;
  }
  tl_index cells = (tl_index)width * height;
  float *memory = calloc(4 * cells, sizeof *memory);
  if (!memory) {
    perror("reaction_diffusion");
    return EXIT_FAILURE;
  }
  Field fields[2] = {{memory, memory + cells}, {memory + 2 * cells, memory + 3 * cells}};
  uint8_t *rgb = (uint8_t *)fields[(steps + 1) % 2].food; /* The field that is spare at the end. */

  clock_t start = clock();
  sow(fields[0], height, width);
  for (int n = 0; n < steps; n++) step(fields[(n + 1) % 2], fields[n % 2], height, width);
  paint(rgb, fields[steps % 2].eater, cells);
  printf("time %.2f ms\n", 1e3 * (clock() - start) / CLOCKS_PER_SEC);

  png_image image = {.version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGB};
  bool is_written = png_image_write_to_file(&image, argv[1], false, rgb, 0, NULL);
  if (!is_written) fprintf(stderr, "%s: %s\n", argv[1], image.message);
  free(memory);
  return is_written ? EXIT_SUCCESS : EXIT_FAILURE;
}
