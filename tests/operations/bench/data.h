/* The tiles that the benchmarks work on, and the macros that bench.h describes. */
#ifndef OPERATIONS_BENCH_DATA_H
#define OPERATIONS_BENCH_DATA_H

#include <math.h>
#include <trowel.h>

#include "bench.h"

/* Tiles are R by C; dots are M by N by K. */
#ifdef LARGE
enum { IS_LARGE = true, R = 480, C = 992, M = 200, N = 224, K = 256 };
#else
enum { IS_LARGE = false, R = 16, C = 96, M = 16, N = 32, K = 64 };
#endif

typedef struct {
  tl_f16 scale;
  uint8_t pairs[16];
} Quantised;

#define ALIGNED __attribute__((aligned(64)))

typedef struct {
  struct {
    union {
      float two[2][R][C], pairs[R][C][2], wide[R][2 * C], turned[C][R], cube[C / 8][R][8], lines[3][R], line[C];
      float top[R][8], product[2][M][N];
    } ALIGNED;
    union {
      int ints[R][C], line_of_ints[C], few_bins[8], bins[256];
      uint32_t words[R][C];
      uint8_t bytes[R][C];
      tl_f16 f16[R][C];
      tl_bf16 bf16[R][C];
      tl_e4m3 e4m3[R][C];
      tl_e5m2 e5m2[R][C];
    } ALIGNED;
  } out;
  float x[R][C] ALIGNED, y[R][C], decay[R][C], pairs[R][C][2], cube[R][C / 8][8], column[R][1];
  int index[R][C] ALIGNED, octal[R][C], octets[R][C], rows[R];
  uint32_t words[R][C] ALIGNED;
  tl_f16 f16[R][C] ALIGNED, a_f16[2][M][K], b_f16[2][K][N];
  tl_bf16 bf16[R][C] ALIGNED, a_bf16[M][K], b_bf16[K][N];
  tl_e4m3 e4m3[R][C] ALIGNED, a_e4m3[M][K];
  tl_e5m2 e5m2[R][C] ALIGNED, b_e5m2[K][N];
  float a[2][M][K] ALIGNED, b[2][K][N];
  tl_e2m1x2 a_fp4[M][K / 2] ALIGNED, b_fp4[K / 2][N];
  tl_e8m0 a_scale[M][K / 32], b_scale[N][K / 32];
  Quantised weights[R][C / 8];
  int8_t activations[4 * C] ALIGNED;
  tl_index height, width; /* R and C, unknown to the compiler. */
} Data;

#define FOR(i, n) for (tl_index i = 0; i < (n); i++)
#define EVERY FOR(i, R) FOR(j, C)
#define OUT d->out.two[0]

#define USED(name, role)                                               \
  static void name##_##role(Data *d);                                  \
  static void run_##name##_##role(void *data) { name##_##role(data); } \
  __attribute__((constructor)) static void add_##name##_##role(void) { \
    add_entry((Entry){#name, role, IS_LARGE, run_##name##_##role});    \
  }                                                                    \
  static void name##_##role(Data *d)
#define UNUSED(name, role) static inline __attribute__((unused)) void name##_##role(Data *d)

#ifdef SUBJECT
#define WITH_PLUGIN USED
#define WITHOUT_PLUGIN UNUSED
#else
#define WITH_PLUGIN UNUSED
#define WITHOUT_PLUGIN USED
#endif
#define TROWEL(name) WITH_PLUGIN(name, AS_SUBJECT)
#define TWIN(name) WITH_PLUGIN(name, AS_TWIN)
#define PLAIN(name) WITHOUT_PLUGIN(name, AS_PLAIN)
#define INTRINSICS(name) WITHOUT_PLUGIN(name, AS_INTRINSICS)

#endif
