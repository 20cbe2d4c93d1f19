/* Layer normalisation of each row, and its gradients. The backward pass sums the gradients of the weight and the bias
   over a group of rows, and then adds them to the shared totals atomically. */
#include "compare.h"

enum { M = 70, N = 333, GROUP = 16 };
static const float epsilon = 1e-5F;

/* Merges the mean, sum of squared deviations and count of two sets of numbers. */
tl_inline void welford(float *mean, float *squares, float *count, float their_mean, float their_squares, float more) {
  float delta = their_mean - *mean, share = more / (*count + more);
  *mean += delta * share;
  *squares += their_squares + delta * delta * *count * share;
  *count += more;
}

static void forward(float y[][N], float *mean, float *scale, float x[][N], const float *weight, const float *bias) {
  tl_grid(i, M) {
    float centre, squares, count;
    tl_reduce((centre, squares, count), (x[i], 0, 1), 0, welford);
    float factor = tl_rsqrt(squares / count + epsilon);
    tl_each(j, N) y[i][j] = (x[i][j] - centre) * factor * weight[j] + bias[j];
    mean[i] = centre;
    scale[i] = factor;
  }
}

static void backward(float dx[][N], float *dweight, float *dbias, float dy[][N], float x[][N], const float *weight,
                     const float *mean, const float *scale) {
  tl_grid(group, tl_cdiv(M, GROUP)) {
    float weight_sum[N] = {0}, bias_sum[N] = {0};
    for (tl_index i = group * GROUP; i < tl_minimum((group + 1) * GROUP, M); i++) {
      float normal[N], along = 0, shift = 0;
      tl_each(j, N) {
        normal[j] = (x[i][j] - mean[i]) * scale[i];
        tl_reduce_add(along, normal[j] * weight[j] * dy[i][j]);
        tl_reduce_add(shift, weight[j] * dy[i][j]);
        weight_sum[j] += dy[i][j] * normal[j];
        bias_sum[j] += dy[i][j];
      }
      tl_each(j, N) dx[i][j] = (weight[j] * dy[i][j] - (normal[j] * along + shift) / N) * scale[i];
    }
    for (tl_index j = 0; j < N; j++) {
      tl_atomic_add(dweight + j, weight_sum[j]);
      tl_atomic_add(dbias + j, bias_sum[j]);
    }
  }
}

static float x[M][N], y[M][N], dx[M][N], dy[M][N], weight[N], bias[N], dweight[N], dbias[N];

/* Row i of x normalised in plain loops, with `nudge` added to one column. Returns the loss whose gradient is dy. */
static double reference(double *normal, int i, int column, double nudge) {
  double mean = 0, variance = 0, loss = 0;
  for (int j = 0; j < N; j++) mean += (normal[j] = x[i][j] + (j == column ? nudge : 0)) / N;
  for (int j = 0; j < N; j++) variance += (normal[j] - mean) * (normal[j] - mean) / N;
  for (int j = 0; j < N; j++) {
    normal[j] = (normal[j] - mean) / sqrt(variance + epsilon);
    loss += normal[j] * weight[j] * dy[i][j];
  }
  return loss;
}

int main(void) {
  float mean[M], scale[M];
  randomise((float *)x, M * N, 1);
  randomise((float *)dy, M * N, 2);
  randomise(weight, N, 3);
  randomise(bias, N, 4);
  forward(y, mean, scale, x, weight, bias);
  backward(dx, dweight, dbias, dy, x, weight, mean, scale);

  double normal[N], weight_sum[N] = {0}, bias_sum[N] = {0};
  for (int i = 0; i < M; i++) {
    for (int j = i % 8; j < N; j += 8)
      compare(dx[i][j], (reference(normal, i, j, 1e-4) - reference(normal, i, j, -1e-4)) / 2e-4);
    reference(normal, i, 0, 0);
    for (int j = 0; j < N; j++) {
      compare(y[i][j], normal[j] * weight[j] + bias[j]);
      weight_sum[j] += dy[i][j] * normal[j];
      bias_sum[j] += dy[i][j];
    }
  }
  for (int j = 0; j < N; j++) {
    compare(dweight[j], weight_sum[j]);
    compare(dbias[j], bias_sum[j]);
  }
  return conclude("layer norm", 1e-4);
}
