// Blends N bytes of two images by the weight p / 255, adds q and saturates.
// case small: floats=1000 range=1 M=1 N=3001 p=77 q=20
// case large: floats=1600000 range=1 M=1 N=6220800 p=77 q=20
// tags: exact
#include "kernel.h"
#ifndef PEER
enum { BLOCK = 4096 };
KERNEL {
  const uint8_t *over = (const uint8_t *)a, *under = (const uint8_t *)b;
  uint8_t weight = p, lift = q;
  tl_grid(block, tl_cdiv(N, BLOCK))
    tl_each(i, BLOCK) {
      tl_index at = block * BLOCK + i;
      uint16_t mix = tl_load(over + at, at < N) * weight + tl_load(under + at, at < N) * (255 - weight);
      int value = mix / 255 + lift;
      tl_store((uint8_t *)out + at, value > 255 ? 255 : value, at < N);
    }
}
#else
KERNEL {
  const uniform uint8_t *uniform over = (const uniform uint8_t *uniform)a;
  const uniform uint8_t *uniform under = (const uniform uint8_t *uniform)b;
  uniform uint8_t *uniform to = (uniform uint8_t * uniform) out;
  uniform uint8_t weight = p, lift = q;
  LANES(i, N) {
    uint16_t mix = (int)over[i] * weight + (int)under[i] * (255 - weight);
    int value = mix / 255 + lift;
    to[i] = value > 255 ? 255 : value;
  }
}
#endif
