// Pans a mono track of N 16-bit samples into an interleaved stereo one, with gains in Q15 and saturation.
// case small: floats=500 range=1 M=1 N=480 p=23000 q=9000
// case large: floats=1500000 range=1 M=1 N=1440000 p=23000 q=9000
// tags: exact
#include "kernel.h"
#ifndef PEER
struct pan {
  int16_t left, right;
};

static inline int16_t saturate(int32_t sample) { return tl_clamp(sample, INT16_MIN, INT16_MAX); }

static void mix(int16_t *mixed, const int16_t *stereo, const int16_t *mono, size_t frames, const struct pan *pan) {
  tl_each(frame, frames) {
    mixed[2 * frame] = saturate(stereo[2 * frame] + (mono[frame] * pan->left >> 15));
    mixed[2 * frame + 1] = saturate(stereo[2 * frame + 1] + (mono[frame] * pan->right >> 15));
  }
}

KERNEL {
  const struct pan pan = {p, q};
  mix((int16_t *)out, (const int16_t *)a, (const int16_t *)b, N, &pan);
}
#else
#ifdef ISPC
#define int16_t int16
#endif
KERNEL {
  const uniform int16_t *uniform stereo = (const uniform int16_t *uniform)a;
  const uniform int16_t *uniform mono = (const uniform int16_t *uniform)b;
  uniform int16_t *uniform mixed = (uniform int16_t * uniform) out;
  uniform int16_t left_gain = p, right_gain = q;
  LANES(i, N) {
    int left = stereo[2 * i] + ((int)mono[i] * left_gain >> 15);
    int right = stereo[2 * i + 1] + ((int)mono[i] * right_gain >> 15);
    mixed[2 * i] = clamp(left, -32768, 32767);
    mixed[2 * i + 1] = clamp(right, -32768, 32767);
  }
}
#endif
