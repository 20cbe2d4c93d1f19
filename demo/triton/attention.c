/* Causal attention with an online softmax, so that the matrix of scores is never stored.
   Each tensor is [head][token][feature]. */
#include "compare.h"

enum { D = 64, BM = 48, BN = 64 };

typedef tl_view(float, 3) Tensor;

static void attention(Tensor out, Tensor q, Tensor k, Tensor v) {
  tl_grid(head, q.shape[0], block, tl_cdiv(q.shape[1], BM)) {
    tl_descriptor(float, 1, BM, D) queries = tl_make_descriptor(q), results = tl_make_descriptor(out);
    tl_descriptor(float, 1, D, BN) keys = tl_make_descriptor(tl_view_permute(k, (0, 2, 1)));
    tl_descriptor(float, 1, BN, D) values = tl_make_descriptor(v);
    tl_index m0 = block * BM;
    float query[BM][D], acc[BM][D] = {{0}}, top[BM], total[BM] = {0};
    tl_descriptor_load(query, queries, (head, m0, 0));
    tl_splat(top, -INFINITY);

    for (tl_index n0 = 0; n0 < tl_minimum(m0 + BM, k.shape[1]); n0 += BN) {
      float key[D][BN], value[BN][D], score[BM][BN] = {{0}}, peak[BM], sum[BM], decay[BM];
      tl_descriptor_load(key, keys, (head, 0, n0));
      tl_descriptor_load(value, values, (head, n0, 0));
      tl_dot(score, query, key);
      tl_each(i, BM, j, BN) score[i][j] = n0 + j <= m0 + i ? score[i][j] / tl_sqrt((float)D) : -INFINITY;
      tl_max(peak, score, 1);
      tl_each(i, BM) {
        peak[i] = tl_maximum(peak[i], top[i]);
        decay[i] = tl_exp(top[i] - peak[i]);
        top[i] = peak[i];
      }
      tl_each(i, BM, j, BN) score[i][j] = tl_exp(score[i][j] - top[i]);
      tl_sum(sum, score, 1);
      tl_each(i, BM) total[i] = total[i] * decay[i] + sum[i];
      tl_each(i, BM, d, D) acc[i][d] *= decay[i];
      tl_dot(acc, score, value);
    }
    tl_each(i, BM, d, D) acc[i][d] /= total[i];
    tl_descriptor_store(results, (head, m0, 0), acc);
  }
}

int main(void) {
  enum { HEADS = 3, TOKENS = 170 };
  static float q[HEADS][TOKENS][D], k[HEADS][TOKENS][D], v[HEADS][TOKENS][D], out[HEADS][TOKENS][D];
  randomise((float *)q, HEADS * TOKENS * D, 1);
  randomise((float *)k, HEADS * TOKENS * D, 2);
  randomise((float *)v, HEADS * TOKENS * D, 3);
  attention(tl_view_of(out), tl_view_of(q), tl_view_of(k), tl_view_of(v));
  for (int h = 0; h < HEADS; h++)
    for (int i = 0; i < TOKENS; i++) {
      double mix[D] = {0}, total = 0;
      for (int j = 0; j <= i; j++) {
        double score = 0;
        for (int d = 0; d < D; d++) score += q[h][i][d] * k[h][j][d];
        double weight = exp(score / sqrt(D));
        for (int d = 0; d < D; d++) mix[d] += weight * v[h][j][d];
        total += weight;
      }
      for (int d = 0; d < D; d++) compare(out[h][i][d], mix[d] / total);
    }
  return conclude("attention", 1e-5);
}
