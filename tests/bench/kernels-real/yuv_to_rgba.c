// Converts an M x N frame of planar YUV 4:2:0 to packed RGBA in fixed point; b holds U, then V.
// case small: floats=26000 range=1 M=144 N=176 p=0 q=0
// case large: floats=2100000 range=1 M=1080 N=1920 p=0 q=0
// tags: exact
#include "kernel.h"
#ifndef PEER
static inline uint32_t to_byte(int value) { return tl_clamp(value >> 8, 0, 255); }
KERNEL {
  const uint8_t *luma = (const uint8_t *)a, *blue = (const uint8_t *)b, *red = blue + M / 2 * (N / 2);
  uint32_t *rgba = (uint32_t *)out;
  tl_each(row, M, column, N) {
    tl_index chroma = row / 2 * (N / 2) + column / 2;
    int y = 298 * (luma[row * N + column] - 16) + 128, u = blue[chroma] - 128, v = red[chroma] - 128;
    rgba[row * N + column] =
        to_byte(y + 409 * v) | to_byte(y - 100 * u - 208 * v) << 8 | to_byte(y + 516 * u) << 16 | 0xff000000;
  }
}
#else
#ifdef ISPC
#define uint32_t unsigned int32
#endif
static inline uint32_t to_byte(int value) { return clamp(value >> 8, 0, 255); }
KERNEL {
  const uniform uint8_t *uniform luma = (const uniform uint8_t *uniform)a;
  const uniform uint8_t *uniform chroma = (const uniform uint8_t *uniform)b;
  uniform uint32_t *uniform rgba = (uniform uint32_t * uniform) out;
  ROWS(row, M)
    LANES(pair, N / 2) {
      int u = (int)chroma[row / 2 * (N / 2) + pair] - 128, v = (int)chroma[(M / 2 + row / 2) * (N / 2) + pair] - 128;
      ROWS(k, 2) {
        int y = 298 * ((int)luma[row * N + 2 * pair + k] - 16) + 128;
        rgba[row * N + 2 * pair + k] =
            to_byte(y + 409 * v) | to_byte(y - 100 * u - 208 * v) << 8 | to_byte(y + 516 * u) << 16 | 0xff000000;
      }
    }
}
#endif
