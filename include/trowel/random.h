/* Counter-based random numbers: Philox 4x32 (Salmon and others, SC 2011). A number depends only on its seed and
   offset, so lanes and threads share no state. The integers and uniform floats are those of Triton. */
#ifndef TROWEL_RANDOM_H
#define TROWEL_RANDOM_H

#include "generic.h"
#include "maths.h"

/* clang-format off */
typedef struct tl_uint4 { uint32_t x, y, z, w; } tl_uint4;
typedef struct tl_float4 { float x, y, z, w; } tl_float4;
/* clang-format on */

TROWEL_INLINE void trowel_philox_round(tl_uint4 *state, uint64_t seed, uint32_t round) {
  uint64_t first = (uint64_t)state->x * 0xd2511f53U, second = (uint64_t)state->z * 0xcd9e8d57U;
  state->x = (uint32_t)(second >> 32) ^ state->y ^ ((uint32_t)seed + round * 0x9e3779b9U);
  state->y = (uint32_t)second;
  state->z = (uint32_t)(first >> 32) ^ state->w ^ ((uint32_t)(seed >> 32) + round * 0xbb67ae85U);
  state->w = (uint32_t)first;
}

/* The block at this counter, after any number of rounds. The seed's low half is the first word of the key. */
TROWEL_INLINE tl_uint4 tl_philox(uint64_t seed, uint32_t x, uint32_t y, uint32_t z, uint32_t w, int rounds) {
  tl_uint4 state = {x, y, z, w};
  for (int round = 0; round < rounds; round++) trowel_philox_round(&state, seed, (uint32_t)round);
  return state;
}

/* A float in [0, 1) from 32 random bits. */
TROWEL_INLINE float tl_uint_to_uniform_float(uint32_t bits) {
  int32_t whole = (int32_t)bits;
  return (float)(whole < 0 ? ~whole : whole) * 4.6566127342e-10F;
}

/* Two standard normal numbers from two uniform ones, by the Box-Muller transform. */
TROWEL_INLINE void tl_pair_uniform_to_normal(float *first, float *second) {
  float radius = tl_sqrt(-2 * tl_log(*first > 1e-7F ? *first : 1e-7F)), angle = 6.283185307179586F * *second;
  *first = radius * tl_cos(angle);
  *second = radius * tl_sin(angle);
}

/* Four numbers cost little more than one. */
TROWEL_INLINE tl_uint4 tl_randint4x(uint64_t seed, uint64_t offset) {
  return tl_philox(seed, (uint32_t)offset, (uint32_t)(offset >> 32), 0, 0, 10);
}

TROWEL_INLINE tl_float4 tl_rand4x(uint64_t seed, uint64_t offset) {
  tl_uint4 bits = tl_randint4x(seed, offset);
  tl_float4 uniform = {tl_uint_to_uniform_float(bits.x), tl_uint_to_uniform_float(bits.y),
                       tl_uint_to_uniform_float(bits.z), tl_uint_to_uniform_float(bits.w)};
  return uniform;
}

TROWEL_INLINE tl_float4 tl_randn4x(uint64_t seed, uint64_t offset) {
  tl_float4 numbers = tl_rand4x(seed, offset);
  tl_pair_uniform_to_normal(&numbers.x, &numbers.y);
  tl_pair_uniform_to_normal(&numbers.z, &numbers.w);
  return numbers;
}

/* Each is the first of the four. */
TROWEL_INLINE uint32_t tl_randint(uint64_t seed, uint64_t offset) { return tl_randint4x(seed, offset).x; }
TROWEL_INLINE float tl_rand(uint64_t seed, uint64_t offset) {
  return tl_uint_to_uniform_float(tl_randint(seed, offset));
}
TROWEL_INLINE float tl_randn(uint64_t seed, uint64_t offset) {
  tl_float4 numbers = tl_rand4x(seed, offset);
  tl_pair_uniform_to_normal(&numbers.x, &numbers.y);
  return numbers.x;
}

#endif
