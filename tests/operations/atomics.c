/* Atomics: their values, their masks, and that threads lose no update. */
#include "expect.h"

#include <limits.h>
#include <pthread.h>

static void old_values(void) {
  int x[4] = {100, 101, 102, 103}, old[4];
  tl_each(i, 4) old[i] = tl_atomic_add(x + i, 1, i != 2);
  EXPECT_ALL(int, old, 100, 101, 0, 103);
  EXPECT_ALL(int, x, 101, 102, 102, 104);
  x[0] = INT_MAX;
  EXPECT(tl_atomic_add(x, 1) == INT_MAX && x[0] == INT_MIN);

  uint8_t bits = 12;
  EXPECT(tl_atomic_and(&bits, 10) == 12 && tl_atomic_or(&bits, 3) == 8 && tl_atomic_xor(&bits, 255) == 11);
  EXPECT(tl_atomic_xchg(&bits, 7) == 244 && tl_atomic_max(&bits, 200) == 7 && bits == 200);
  int64_t word = -5;
  EXPECT(tl_atomic_min(&word, 3) == -5 && tl_atomic_max(&word, 3) == -5 && word == 3);
  EXPECT(tl_atomic_cas(&word, 4, 9) == 3 && tl_atomic_cas(&word, 3, -9) == 3 &&
         tl_atomic_cas(&word, -9, 1, false) == 0);
  EXPECT(word == -9);
}

static void floats(void) {
  float x = -1;
  EXPECT(tl_atomic_add(&x, 0.5F) == -1 && tl_atomic_min(&x, -2) == -0.5F && tl_atomic_max(&x, NAN) == -2 && x == -2);
  x = NAN;
  EXPECT(isnan(tl_atomic_add(&x, 1)) && isnan(tl_atomic_cas(&x, x, 4)) && x == 4);
  tl_f16 half = tl_cast(tl_f16, 3);
  EXPECT(tl_atomic_add(&half, half).bits == 0x4200 && tl_cast(float, half) == 6);
}

static void evaluation(void) {
  int x = 0;
  EXPECT_EVALUATIONS(3, tl_atomic_max(ONCE(&x), ONCE(1), ONCE(true)));
  EXPECT_EVALUATIONS(4, tl_atomic_cas(ONCE(&x), ONCE(1), ONCE(2), ONCE(true)));
  EXPECT_EVALUATIONS(1, tl_atomic_add(ONCE(&x), ONCE(1), ONCE(false)));
}

enum { THREADS = 4, STEPS = 20000 };
static int tickets, greatest, locked_count, lock;
static double sum;
static uint16_t parity;

static void *contend(void *unused) {
  tl_each(i, STEPS) {
    int ticket = tl_atomic_add(&tickets, 1);
    tl_atomic_max(&greatest, ticket);
    tl_atomic_add(&sum, 0.25);
    tl_atomic_xor(&parity, (uint16_t)ticket);
    if (i % 64 > 0) continue;
    while (tl_atomic_cas(&lock, 0, 1) != 0) continue;
    locked_count++;
    tl_atomic_xchg(&lock, 0);
  }
  return unused;
}

static void threads(void) {
  pthread_t all[THREADS];
  FOR(i, THREADS) EXPECT(pthread_create(&all[i], NULL, contend, NULL) == 0);
  FOR(i, THREADS) pthread_join(all[i], NULL);
  EXPECT(tickets == THREADS * STEPS && greatest == tickets - 1 && sum == tickets * 0.25 && parity == 0);
  EXPECT(locked_count == THREADS * tl_cdiv(STEPS, 64));
}

int main(void) {
  old_values();
  floats();
  evaluation();
  threads();
  return failures != 0;
}
