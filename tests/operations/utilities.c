/* Random numbers, hints, grid order, scratch tiles, printing, and the user's own code in lane bodies. */
#include "expect.h"

#include <trowel/print.h>
#include <trowel/scratch.h>

static bool is_block(tl_uint4 got, uint32_t x, uint32_t y, uint32_t z, uint32_t w) {
  return got.x == x && got.y == y && got.z == z && got.w == w;
}

/* The known answers that Random123, by the authors of Philox, publishes. */
static void philox(void) {
  const uint32_t ones = UINT32_MAX;
  EXPECT(is_block(tl_randint4x(0, 0), 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
  EXPECT(is_block(tl_philox(UINT64_MAX, ones, ones, ones, ones, 10), 0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd));
  EXPECT(is_block(tl_philox(0x299f31d0a4093822, 0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 10), 0xd16cfe09,
                  0x94fdcceb, 0x5001e420, 0x24126ea1));
  EXPECT(is_block(tl_philox(0, 0, 0, 0, 0, hidden(7)), 0x5f6fb709, 0x0d893f64, 0x4f121f81, 0x4f730a48));
  EXPECT(tl_randint(5, 0x200000003) == tl_philox(5, 3, 2, 0, 0, 10).x);

  /* Rounds past the tenth go on with the keys that would follow. */
  tl_uint4 ten = tl_randint4x(0, 0);
  uint64_t key = (uint64_t)(10 * 0xbb67ae85U) << 32 | 10 * 0x9e3779b9U;
  EXPECT(tl_philox(0, 0, 0, 0, 0, 12).z == tl_philox(key, ten.x, ten.y, ten.z, ten.w, 2).z);
}

static void distributions(void) {
  enum { N = 20000 };
  static float uniform[N], normal[N], fourth[N];
  tl_each(i, N) uniform[i] = tl_rand(7, i);
  tl_each(i, N) normal[i] = tl_randn(7, i);
  tl_each(i, N) fourth[i] = tl_randn4x(7, i).w;
  double squares = 0, product = 0;
  FOR(i, N) {
    EXPECT(uniform[i] == tl_rand4x(7, i).x);
    squares += normal[i] * normal[i] + fourth[i] * fourth[i];
    product += normal[i] * fourth[i];
  }
  EXPECT(tl_uint_to_uniform_float(0x7fffffff) < 1 && tl_uint_to_uniform_float(UINT32_MAX) == 0);
  EXPECT(fabs(tl_sum(uniform) / N - 0.5) < 0.01 && fabs(tl_sum(normal) / N) < 0.03);
  EXPECT(fabs(squares / N - 2) < 0.06 && fabs(product / N) < 0.03);

  float first = expf(-2), second = 0.25F; /* A radius of 2, and a quarter turn. */
  tl_pair_uniform_to_normal(&first, &second);
  EXPECT(fabs(first) < 1e-6 && fabs(second - 2) < 1e-6);
}

static void hints(void) {
  int x[3] = {1, 2, 3};
  tl_each(i, 3) tl_store_volatile(x + i, tl_load_volatile(x + i + 1, i < 2, 9), i > 0);
  tl_store_volatile(x, tl_load_volatile(x + 2));
  EXPECT_ALL(int, x, 9, 3, 9);
  EXPECT_EVALUATIONS(4, tl_prefetch(ONCE(x + 0), ONCE(3)); tl_prefetch_once(ONCE(x + 0), ONCE(0)));
  EXPECT_EVALUATIONS(2, tl_assume(ONCE(x[0]) == 9); EXPECT(tl_multiple_of(ONCE(x[0]), 3) == 9));

  short tile[2][100], frame[300];
  FILL(short, tile, n + 1);
  FOR(start, 40) for (int length = -1; length < 230; length += 7) {
    memset(frame, 0, sizeof frame);
    tl_store_streaming(frame + start, tile, length);
    tl_streaming_fence();
    FOR(i, 300) EXPECT(frame[i] == (i >= start && i - start < length && i - start < 200 ? i - start + 1 : 0));
  }
  tl_store_streaming(frame, tile);
  EXPECT(same_bytes(frame, tile, sizeof tile));
}

static void grouped_order(void) {
  int order[5][3], next = 0;
  EXPECT_EVALUATIONS(3, tl_grid_grouped(p, ONCE(5), q, ONCE(3), ONCE(2)) order[p][q] = next++);
  EXPECT_ALL(int, order, 0, 2, 4, 1, 3, 5, 6, 8, 10, 7, 9, 11, 12, 13, 14);
  tl_grid_grouped(p, 5, q, 3, 0) EXPECT(p * 3 + q + 15 == next++);
  tl_grid_grouped(p, -1, q, -1, 8) next += (int)(1 + p * q);
  EXPECT(next == 30 && tl_swizzle2d(1, 1, 4, 4, 9).column == 1);
}

static void scratch(void) {
  int(*big)[2048][2048] = tl_scratch(int[2048][2048]);
  EXPECT(big && (uintptr_t)big % 64 == 0);
  if (!big) return;
  tl_splat(*big, 3);
  EXPECT(tl_sum(*big) == 3 << 22);
  free(big);
}

static void printing(void) {
  char text[200] = "";
  FILE *file = tmpfile();
  EXPECT(file != NULL);
  if (!file) return;
  const int8_t cube[2][2][2] = {{{-1, 2}, {3, 4}}, {{5, 6}, {7, 8}}};
  const tl_f16 halves[2] = {{0x3555}, {0x7c00}};
  const float tenth = 0.1F;
  const uint64_t huge[1][1] = {{UINT64_MAX}};
  tl_fprint(file, "c", cube);
  tl_fprint(file, "100%s", halves);
  tl_fprint(file, "t", tenth);
  tl_fprint(file, "h", huge);
  rewind(file);
  EXPECT(fread(text, 1, sizeof text - 1, file) > 0);
  EXPECT(strcmp(text,
                "c = [[[-1, 2],\n      [3, 4]],\n     [[5, 6],\n      [7, 8]]]\n100%s = [0.33325, inf]\n"
                "t = 0.100000001\nh = [[18446744073709551615]]\n") == 0);
  fclose(file);
}

tl_inline uint32_t swap_bytes(uint32_t word) {
#if defined __x86_64__
  __asm__("bswap %0" : "+r"(word));
#elif defined __aarch64__
  __asm__("rev %w0, %w0" : "+r"(word));
#else
  word = __builtin_bswap32(word);
#endif
  return word;
}

static void own_code(void) {
  uint32_t words[40];
  tl_each(i, 40) words[i] = swap_bytes((uint32_t)i);
  FOR(i, 40) EXPECT(words[i] == (uint32_t)i << 24);
}

int main(void) {
  philox();
  distributions();
  hints();
  grouped_order();
  scratch();
  printing();
  own_code();
  return failures != 0;
}
