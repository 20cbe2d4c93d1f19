// The prices of N call options; a gives each its spot price and b its time to expiry.
// case small: floats=1000 range=1 M=1 N=999 p=0 q=0
// case large: floats=1000000 range=1 M=1 N=1000000 p=0 q=0
#include "kernel.h"
#ifndef PEER
typedef struct {
  float strike, rate, volatility;
} Market;

static inline float normal_cdf(float x) { return 0.5f + 0.5f * tl_erf(x * 0.70710678f); }

static inline float call_price(Market m, float spot, float years) {
  float spread = m.volatility * tl_sqrt(years);
  float d = (tl_log(spot / m.strike) + (m.rate + 0.5f * m.volatility * m.volatility) * years) / spread;
  return spot * normal_cdf(d) - m.strike * tl_exp(-m.rate * years) * normal_cdf(d - spread);
}

KERNEL {
  const Market market = {100, 0.03f, 0.25f};
  tl_each(i, N) out[i] = call_price(market, 100 + 40 * a[i], 1.25f + b[i]);
}
#else
#ifdef ISPC
// ISPC has no erf: this is formula 7.1.26 of Abramowitz and Stegun.
static inline float erff(float x) {
  float t = 1 / (1 + 0.3275911f * abs(x));
  float tail = t * (0.254829592f + t * (-0.284496736f + t * (1.421413741f + t * (-1.453152027f + t * 1.061405429f))));
  float size = 1 - tail * exp(-x * x);
  return x < 0 ? -size : size;
}
#endif
static inline float normal_cdf(float x) { return 0.5f + 0.5f * erff(x * 0.70710678f); }
KERNEL {
  LANES(i, N) {
    float spot = 100 + 40 * a[i], years = 1.25f + b[i];
    float spread = 0.25f * sqrtf(years);
    float d = (logf(spot / 100) + (0.03f + 0.5f * 0.25f * 0.25f) * years) / spread;
    out[i] = spot * normal_cdf(d) - 100 * expf(-0.03f * years) * normal_cdf(d - spread);
  }
}
#endif
