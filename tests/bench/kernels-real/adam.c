// One Adam step on N weights, in place; the output holds the weights and both moments, and a the gradients.
// case small: floats=7000 range=1 M=1 N=2100 p=0 q=0
// case large: floats=12100000 range=1 M=1 N=4000037 p=0 q=0
#include "kernel.h"
#ifndef PEER
typedef struct {
  float *weights, *mean, *variance;
  size_t count;
  float rate, beta1, beta2, epsilon;
} Optimiser;

static void step(const Optimiser *o, const float *gradients) {
  tl_each(i, o->count) {
    float g = gradients[i];
    o->mean[i] = o->beta1 * o->mean[i] + (1 - o->beta1) * g;
    o->variance[i] = o->beta2 * o->variance[i] + (1 - o->beta2) * g * g;
    o->weights[i] -= o->rate * o->mean[i] / (tl_sqrt(o->variance[i]) + o->epsilon);
  }
}

KERNEL {
  const Optimiser optimiser = {out, out + N, out + 2 * N, N, 1e-2f, 0.9f, 0.99f, 1e-8f};
  step(&optimiser, a);
}
#else
KERNEL {
  LANES(i, N) {
    float mean = 0.9f * out[N + i] + (1 - 0.9f) * a[i], variance = 0.99f * out[2 * N + i] + (1 - 0.99f) * a[i] * a[i];
    out[N + i] = mean;
    out[2 * N + i] = variance;
    out[i] -= 1e-2f * mean / (sqrtf(variance) + 1e-8f);
  }
}
#endif
