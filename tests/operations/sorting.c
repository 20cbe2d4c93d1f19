/* tl_sort and tl_topk, against an insertion sort. */
#include "expect.h"

/* Defines a test on `lines` lines of `length` values drawn below `spread`, with both orders and the top `k`. */
#define DEFINE_TEST(name, type, lines, length, k, value)                                                        \
  static void name(int spread) {                                                                                \
    static type in[lines][length], wanted[lines][length], down[lines][length], top[lines][k], bottom[lines][k]; \
    FOR(i, lines) FOR(j, length) {                                                                              \
      int drawn = draw(spread) - spread / 2, at = j;                                                            \
      in[i][j] = (type)(value);                                                                                 \
      for (; at > 0 && wanted[i][at - 1] > in[i][j]; at--) wanted[i][at] = wanted[i][at - 1];                   \
      wanted[i][at] = in[i][j];                                                                                 \
    }                                                                                                           \
    tl_sort(down, in, tl_descending);                                                                           \
    tl_topk(top, in);                                                                                           \
    tl_topk(bottom, in, tl_ascending);                                                                          \
    tl_sort(in, in);                                                                                            \
    EXPECT(same_bytes(in, wanted, sizeof in));                                                                  \
    FOR(i, lines) FOR(j, length) EXPECT(down[i][j] == wanted[i][length - 1 - j]);                               \
    FOR(i, lines) FOR(j, k) EXPECT(top[i][j] == down[i][j] && bottom[i][j] == wanted[i][j]);                    \
  }

DEFINE_TEST(single, int, 2, 1, 1, drawn)
DEFINE_TEST(short_lines, int8_t, 150, 5, 2, drawn)
DEFINE_TEST(many_lines, float, 19, 131, 7, drawn)
DEFINE_TEST(floats, float, 3, 1000, 10, drawn / 8.0)
DEFINE_TEST(most_of_a_line, uint32_t, 5, 128, 100, drawn)
DEFINE_TEST(doubles, double, 2, 129, 1, drawn * 1e300)
DEFINE_TEST(words, uint64_t, 2, 600, 33, drawn)

static void special_values(void) {
  const float in[7] = {-NAN, 1, -INFINITY, 0.0F, NAN, -0.0F, INFINITY};
  float out[7], top[3];
  EXPECT_EVALUATIONS(3, tl_sort(ONCE_TILE(out), ONCE_TILE(in), ONCE(tl_ascending)));
  EXPECT(out[0] == -INFINITY && signbit(out[1]) && !signbit(out[2]) && out[3] == 1 && out[4] == INFINITY);
  tl_topk(top, in);
  EXPECT(isnan(out[5]) && isnan(out[6]) && isnan(top[0]) && isnan(top[1]) && top[2] == INFINITY);

  tl_bf16 small[3] = {{0x4000}, {0xbf80}, {0x0001}};
  tl_sort(small, small);
  EXPECT_ALL(tl_bf16, small, {0xbf80}, {0x0001}, {0x4000});
}

int main(void) {
  const int spreads[] = {1, 3, 100, 1000000};
  FOR(i, 4) {
    single(spreads[i]);
    short_lines(spreads[i]);
    many_lines(spreads[i]);
    floats(spreads[i]);
    most_of_a_line(spreads[i]);
    doubles(spreads[i]);
    words(spreads[i]);
  }
  special_values();
  return failures != 0;
}
