/* Fills the inputs. */
#include "data.h"

#ifndef SUBJECT

#define FILL(type, array, value) FOR(n, (tl_index)(sizeof(array) / sizeof(type)))((type *)(array))[n] = (value)
#define RANDOM(below) (int)(tl_randint(__LINE__, n) % (below))
#define FILL_REAL(type, array) FILL(type, array, tl_cast(type, tl_rand(__LINE__, n) * 2 - 1, tl_rtne))

static void fill(void *data) {
  Data *d = data;
  FILL_REAL(float, d->x);
  FILL_REAL(float, d->y);
  FILL_REAL(float, d->pairs);
  FILL_REAL(float, d->cube);
  FILL_REAL(float, d->column);
  FILL_REAL(float, d->a);
  FILL_REAL(float, d->b);
  FILL_REAL(tl_f16, d->f16);
  FILL_REAL(tl_f16, d->a_f16);
  FILL_REAL(tl_f16, d->b_f16);
  FILL_REAL(tl_bf16, d->bf16);
  FILL_REAL(tl_bf16, d->a_bf16);
  FILL_REAL(tl_bf16, d->b_bf16);
  FILL_REAL(tl_e4m3, d->e4m3);
  FILL_REAL(tl_e4m3, d->a_e4m3);
  FILL_REAL(tl_e5m2, d->e5m2);
  FILL_REAL(tl_e5m2, d->b_e5m2);
  FILL(float, d->decay, 1 - tl_rand(1, n) / 16);
  FILL(int, d->index, RANDOM(C));
  FILL(int, d->octal, RANDOM(8));
  FILL(int, d->octets, RANDOM(256));
  FILL(int, d->rows, RANDOM(R));
  FILL(uint32_t, d->words, tl_randint(1, n));
  FILL(uint8_t, d->a_fp4, RANDOM(256));
  FILL(uint8_t, d->b_fp4, RANDOM(256));
  FILL(uint8_t, d->a_scale, 124 + RANDOM(3));
  FILL(uint8_t, d->b_scale, 124 + RANDOM(3));
  FILL(uint8_t, d->weights, RANDOM(256));
  FILL(int8_t, d->activations, RANDOM(255) - 127);
  FOR(i, R) FOR(n, C / 8) d->weights[i][n].scale = tl_cast(tl_f16, tl_rand(i, n) / 256, tl_rtne);
  d->height = R;
  d->width = C;
}

#ifdef LARGE
#define WORKSPACE large_workspace
#else
#define WORKSPACE small_workspace
#endif
const Workspace WORKSPACE = {sizeof(Data), offsetof(Data, out.ints), offsetof(Data, x), fill};

#endif
