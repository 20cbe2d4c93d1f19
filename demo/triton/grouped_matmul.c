/* Several products of different sizes under one grid: a fixed number of programs deal out the tiles of them all. */
#include "compare.h"

enum { BM = 48, BN = 64, PROGRAMS = 8 };

typedef struct {
  tl_view(float, 2) c, a, b;
} Problem;

/* c += a * b for each problem. */
static void grouped_matmul(const Problem *problems, int count) {
  tl_grid(program, PROGRAMS) {
    tl_index tile = program;
    for (const Problem *p = problems; p < problems + count; p++) {
      tl_index m = p->c.shape[0], n = p->c.shape[1], k = p->a.shape[1];
      tl_index across = tl_cdiv(n, BN), tiles = tl_cdiv(m, BM) * across;
      for (; tile < tiles; tile += PROGRAMS) {
        tl_index m0 = tile / across * BM, n0 = tile % across * BN;
        tl_index rows = tl_minimum(m - m0, BM), columns = tl_minimum(n - n0, BN);
        tl_dot_views(tl_subview(p->c, (m0, n0), (rows, columns)), tl_subview(p->a, (m0, 0), (rows, k)),
                     tl_subview(p->b, (0, n0), (k, columns)));
      }
      tile -= tiles;
    }
  }
}

int main(void) {
  enum { COUNT = 4, ROOM = 200 * 200 };
  static const int sizes[COUNT][3] = {{200, 150, 64}, {1, 200, 200}, {0, 5, 5}, {97, 33, 7}};
  static float a[COUNT][ROOM], b[COUNT][ROOM], c[COUNT][ROOM];
  randomise((float *)a, COUNT * ROOM, 1);
  randomise((float *)b, COUNT * ROOM, 2);
  Problem problems[COUNT];
  for (int g = 0; g < COUNT; g++) {
    int m = sizes[g][0], n = sizes[g][1], k = sizes[g][2];
    problems[g] = (Problem){tl_make_view(c[g], (m, n)), tl_make_view(a[g], (m, k)), tl_make_view(b[g], (k, n))};
  }
  grouped_matmul(problems, COUNT);
  for (int g = 0; g < COUNT; g++)
    for (int i = 0; i < sizes[g][0]; i++)
      for (int j = 0, n = sizes[g][1], depth = sizes[g][2]; j < n; j++) {
        double sum = 0;
        for (int k = 0; k < depth; k++) sum += a[g][i * depth + k] * b[g][k * n + j];
        compare(c[g][i * n + j], sum);
      }
  return conclude("grouped matmul", 1e-4);
}
