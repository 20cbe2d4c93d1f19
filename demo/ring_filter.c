/* A first kernel: filters the newest samples of a ring buffer. The index wraps and the last block is masked.
   Usage: ring_filter */
#include <stdio.h>
#include <time.h>
#include <trowel.h>

enum { BLOCK = 64, RING = 48000, OUTPUTS = 10000, TAPS = 63, ROUNDS = 300 };

void filter(float *out, int count, const float *ring, int size, int head, const float *weights, int taps) {
  tl_grid(block, tl_cdiv(count, BLOCK)) {
    tl_index first = block * BLOCK;
    float sum[BLOCK] = {0};
    for (int tap = 0; tap < taps; tap++)
      tl_each(i, BLOCK) sum[i] += weights[tap] * tl_load(ring + (head + first + i + tap) % size);
    tl_each(i, BLOCK) tl_store(out + first + i, sum[i], first + i < count);
  }
}

int main(void) {
  static float ring[RING], weights[TAPS], out[OUTPUTS];
  volatile int size = RING; /* As in a real program, the compiler does not know it. */
  for (int i = 0; i < RING; i++) ring[i] = (float)(i * 7919 % 1000) / 1000;
  for (int tap = 0; tap < TAPS; tap++) weights[tap] = (float)(tap + 1) * (TAPS - tap) / 43680;

  double checksum = 0;
  clock_t start = clock();
  for (int round = 0; round < ROUNDS; round++) {
    filter(out, OUTPUTS, ring, size, round * 997 % RING, weights, TAPS);
    checksum += out[round * 33];
  }
  printf("checksum %.9g\ntime %.2f ms\n", checksum, 1e3 * (clock() - start) / CLOCKS_PER_SEC);
  return 0;
}
