/* Element-wise operations. The plain loop has the same body, unless C or its library has the operation. */
#include "data.h"

#define BOTH(name, ...)              \
  TROWEL(name) {                     \
    tl_each(i, R, j, C) __VA_ARGS__; \
  }                                  \
  PLAIN(name) { EVERY __VA_ARGS__; }
#define CONVERSIONS(format)                                                          \
  BOTH(from_##format, OUT[i][j] = tl_cast(float, d->format[i][j]))                   \
  BOTH(to_##format, d->out.format[i][j] = tl_cast(tl_##format, d->x[i][j], tl_rtne)) \
  BOTH(to_##format##_rtz, d->out.format[i][j] = tl_cast(tl_##format, d->x[i][j], tl_rtz))

CONVERSIONS(f16)
CONVERSIONS(bf16)
CONVERSIONS(e4m3)
CONVERSIONS(e5m2)
BOTH(bitcast, d->out.words[i][j] = tl_bitcast(uint32_t, d->x[i][j]) >> 23)
BOTH(saturate, d->out.bytes[i][j] = tl_saturate(uint8_t, d->x[i][j] * 300))
BOTH(mulhi, d->out.words[i][j] = tl_mulhi(d->words[i][j], 0x9e3779b9U))
BOTH(rand, OUT[i][j] = tl_rand(7, i *C + j))
BOTH(volatile_load, OUT[i][j] = tl_load_volatile(&d->x[i][j]))

TROWEL(maximum) {
  tl_each(i, R, j, C) OUT[i][j] = tl_maximum(d->x[i][j], d->y[i][j]);
}
PLAIN(maximum) { EVERY OUT[i][j] = fmaxf(d->x[i][j], d->y[i][j]); }

TROWEL(randn) {
  tl_each(i, R, j, C) OUT[i][j] = tl_randn(7, i * C + j);
}
PLAIN(randn) {
  EVERY {
    tl_float4 uniform = tl_rand4x(7, i * C + j);
    OUT[i][j] = sqrtf(-2 * logf(fmaxf(uniform.x, 1e-7F))) * cosf(6.2831853F * uniform.y);
  }
}

#define BIN (d->out.bins + d->octets[i][j])

TROWEL(atomic_add) {
  tl_each(i, R, j, C) tl_atomic_add(BIN, 1);
}
PLAIN(atomic_add) { EVERY __atomic_fetch_add(BIN, 1, __ATOMIC_ACQ_REL); }

TROWEL(atomic_max) {
  tl_each(i, R, j, C) tl_atomic_max(BIN, d->index[i][j]);
}
PLAIN(atomic_max) {
  EVERY for (int old = __atomic_load_n(BIN, __ATOMIC_ACQUIRE); d->index[i][j] > old;) {
    if (__atomic_compare_exchange_n(BIN, &old, d->index[i][j], false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) break;
  }
}
