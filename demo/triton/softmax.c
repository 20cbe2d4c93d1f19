/* The softmax of each row, which is read and written once. Rows have up to BLOCK columns. */
#include "compare.h"

enum { BLOCK = 1024 };

static void softmax(tl_view(float, 2) out, tl_view(float, 2) in) {
  tl_grid(row, in.shape[0]) {
    tl_descriptor(float, 1, BLOCK) source = tl_make_descriptor(in), target = tl_make_descriptor(out);
    float x[BLOCK];
    tl_descriptor_load(x, source, (row, 0), -INFINITY);
    float top = tl_max(x);
    tl_each(j, BLOCK) x[j] = tl_exp(x[j] - top);
    float scale = 1 / tl_sum(x);
    tl_each(j, BLOCK) x[j] *= scale;
    tl_descriptor_store(target, (row, 0), x);
  }
}

int main(void) {
  enum { M = 123, N = 777 };
  static float in[M][N], out[M][N];
  randomise((float *)in, M * N, 1);
  softmax(tl_view_of(out), tl_view_of(in));
  for (int i = 0; i < M; i++) {
    double sum = 0;
    for (int j = 0; j < N; j++) sum += exp(in[i][j]);
    for (int j = 0; j < N; j++) compare(N * out[i][j], N * exp(in[i][j]) / sum);
  }
  return conclude("softmax", 1e-5);
}
