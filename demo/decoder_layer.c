/* One transformer decoder layer, a token at a time: RMS norms, rotary positions, attention over a sliding window, and
   a gated feed-forward block. Weights are bytes with one scale a group, and random. Keys and values live in pages that
   are scattered over a pool; once the window is full, each token takes the place of the oldest.
   Usage: decoder_layer TOKENS */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <trowel.h>

enum { HEADS = 8, HEAD = 64, MODEL = HEADS * HEAD, HIDDEN = 1408, GROUP = 64 };
enum { PAGE = 16, WINDOW = 256, POOL = 37, MAX_TOKENS = 1000000 };

typedef struct {
  int8_t weights[GROUP];
  float scale;
} Group;

typedef struct {
  Group query[MODEL * MODEL / GROUP], key[MODEL * MODEL / GROUP], value[MODEL * MODEL / GROUP];
  Group output[MODEL * MODEL / GROUP];
  Group gate[HIDDEN * MODEL / GROUP], up[HIDDEN * MODEL / GROUP], down[MODEL * HIDDEN / GROUP];
} Layer;

typedef struct {
  float keys[POOL * PAGE][MODEL], values[POOL * PAGE][MODEL];
  int pages[WINDOW / PAGE]; /* Where in the pool each page of the window is. */
} Cache;

static void multiply(float *out, const Group *matrix, const float *in, int rows, int columns) {
  tl_grid(row, rows) {
    const Group *groups = matrix + row * (columns / GROUP);
    float sum = 0;
    tl_each(g, columns / GROUP, i, GROUP)
      tl_reduce_add(sum, groups[g].scale * groups[g].weights[i] * in[g * GROUP + i]);
    out[row] = sum;
  }
}

static void normalise(float *out, const float *in) {
  float squares = 0;
  tl_each(i, MODEL) tl_reduce_add(squares, in[i] * in[i]);
  float scale = tl_rsqrt(squares / MODEL + 1e-5f);
  tl_each(i, MODEL) out[i] = scale * in[i];
}

/* Turns each pair of features by an angle that grows with the position. */
static void rotate(float *features, int position) {
  float cosine[HEAD / 2], sine[HEAD / 2];
  tl_each(i, HEAD / 2) {
    float angle = position * tl_exp((float)i * (-2 * logf(10000) / HEAD));
    cosine[i] = tl_cos(angle);
    sine[i] = tl_sin(angle);
  }
  tl_each(head, HEADS, i, HEAD / 2) {
    float *pair = features + head * HEAD + 2 * i, first = pair[0], second = pair[1];
    pair[0] = first * cosine[i] - second * sine[i];
    pair[1] = first * sine[i] + second * cosine[i];
  }
}

static inline tl_index slot_of(const Cache *cache, tl_index position) {
  return cache->pages[position % WINDOW / PAGE] * PAGE + position % PAGE;
}

static void attend(float *out, const float *query, const Cache *cache, int position) {
  int seen = position < WINDOW ? position + 1 : WINDOW, oldest = position + 1 - seen;
  tl_grid(head, HEADS) {
    tl_index first = head * HEAD;
    float scores[WINDOW] = {0}, mixed[HEAD] = {0}, top = -INFINITY, total = 0;
    tl_each(t, seen, i, HEAD)
      tl_reduce_add(scores[t], query[first + i] * cache->keys[slot_of(cache, oldest + t)][first + i]);
    tl_each(t, seen) tl_reduce_max(top, scores[t]);
    tl_each(t, seen) {
      scores[t] = tl_exp((scores[t] - top) / sqrtf(HEAD));
      tl_reduce_add(total, scores[t]);
    }
    tl_each(t, seen, i, HEAD) mixed[i] += scores[t] * cache->values[slot_of(cache, oldest + t)][first + i];
    tl_each(i, HEAD) out[first + i] = mixed[i] / total;
  }
}

static void decode(float *state, const Layer *layer, Cache *cache, int position) {
  float normal[MODEL], query[MODEL], attended[MODEL], change[MODEL], gate[HIDDEN], up[HIDDEN];
  tl_index slot = slot_of(cache, position);
  normalise(normal, state);
  multiply(query, layer->query, normal, MODEL, MODEL);
  multiply(cache->keys[slot], layer->key, normal, MODEL, MODEL);
  multiply(cache->values[slot], layer->value, normal, MODEL, MODEL);
  rotate(query, position);
  rotate(cache->keys[slot], position);
  attend(attended, query, cache, position);
  multiply(change, layer->output, attended, MODEL, MODEL);
  tl_each(i, MODEL) state[i] += change[i];

  normalise(normal, state);
  multiply(gate, layer->gate, normal, HIDDEN, MODEL);
  multiply(up, layer->up, normal, HIDDEN, MODEL);
  tl_each(i, HIDDEN) up[i] *= gate[i] * tl_sigmoid(gate[i]);
  multiply(change, layer->down, up, MODEL, HIDDEN);
  tl_each(i, MODEL) state[i] += change[i];
}

static int8_t random_byte(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (int8_t)(state >> 56);
}

int main(int argc, char **argv) {
  char *end = NULL;
  long tokens = argc == 2 ? strtol(argv[1], &end, 10) : 0;
  if (tokens < 1 || tokens > MAX_TOKENS || *end) {
    fprintf(stderr, "usage: decoder_layer TOKENS (from 1 to %d)\n", MAX_TOKENS);
    return EXIT_FAILURE;
  }
  static union {
    Layer layer;
    Group groups[sizeof(Layer) / sizeof(Group)];
  } model;
  for (Group *group = model.groups; group < model.groups + sizeof model / sizeof(Group); group++) {
    group->scale = (384 + random_byte()) * 2e-6f;
    for (int i = 0; i < GROUP; i++) group->weights[i] = random_byte();
  }
  static Cache cache;
  for (int page = 0; page < WINDOW / PAGE; page++) cache.pages[page] = page * 11 % POOL;

  float state[MODEL];
  clock_t start = clock();
  for (int position = 0; position < tokens; position++) {
    for (int i = 0; i < MODEL; i++) state[i] = random_byte() / 128.0f;
    decode(state, &model.layer, &cache, position);
  }
  printf("last token %.6f %.6f %.6f %.6f\n", state[0], state[1], state[MODEL / 2], state[MODEL - 1]);
  printf("time %.2f ms\n", 1e3 * (clock() - start) / CLOCKS_PER_SEC);
  return EXIT_SUCCESS;
}
