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
BOTH(from_e2m1, OUT[i][j] = tl_e2m1_unpack(tl_bitcast(tl_e2m1x2, d->e4m3[i][j]), 1))
BOTH(to_e2m1, d->out.bytes[i][j] = tl_e2m1_pack(6 * d->x[i][j], 6 * d->y[i][j], tl_rtne).bits)
BOTH(bitcast, d->out.words[i][j] = tl_bitcast(uint32_t, d->x[i][j]) >> 23)
BOTH(saturate, d->out.bytes[i][j] = tl_saturate(uint8_t, d->x[i][j] * 300))
BOTH(mulhi, d->out.words[i][j] = tl_mulhi(d->words[i][j], 0x9e3779b9U))
BOTH(rand, OUT[i][j] = tl_rand(7, i *C + j))
BOTH(volatile_load, OUT[i][j] = tl_load_volatile(&d->x[i][j]))

TROWEL(maximum) {
  tl_each(i, R, j, C) OUT[i][j] = tl_maximum(d->x[i][j], d->y[i][j]);
}
PLAIN(maximum) { EVERY OUT[i][j] = fmaxf(d->x[i][j], d->y[i][j]); }

TROWEL(lane_range) { FOR(i, R) tl_each_range(j, i, d->width) OUT[i][j] = 2 * d->x[i][j]; }
PLAIN(lane_range) { FOR(i, R) for (tl_index j = i; j < d->width; j++) OUT[i][j] = 2 * d->x[i][j]; }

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

#define ATOMIC(name, builtin)                                  \
  TROWEL(atomic_##name) {                                      \
    tl_each(i, R, j, C) tl_atomic_##name(BIN, d->octal[i][j]); \
  }                                                            \
  PLAIN(atomic_##name) { EVERY builtin(BIN, d->octal[i][j], __ATOMIC_ACQ_REL); }

ATOMIC(add, __atomic_fetch_add)
ATOMIC(xor, __atomic_fetch_xor)
ATOMIC(xchg, __atomic_exchange_n)

TROWEL(atomic_cas) {
  tl_each(i, R, j, C) tl_atomic_cas(BIN, 0, d->octal[i][j]);
}
PLAIN(atomic_cas) {
  EVERY __atomic_compare_exchange_n(BIN, &(int){0}, d->octal[i][j], false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

TROWEL(atomic_max) {
  tl_each(i, R, j, C) tl_atomic_max(BIN, d->index[i][j]);
}
PLAIN(atomic_max) {
  EVERY for (int old = __atomic_load_n(BIN, __ATOMIC_ACQUIRE); d->index[i][j] > old;) {
    if (__atomic_compare_exchange_n(BIN, &old, d->index[i][j], false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) break;
  }
}
