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

#define EXTREME(name, function)                                        \
  TROWEL(name) {                                                       \
    tl_each(i, R, j, C) OUT[i][j] = tl_##name(d->x[i][j], d->y[i][j]); \
  }                                                                    \
  PLAIN(name) { EVERY OUT[i][j] = function(d->x[i][j], d->y[i][j]); }

EXTREME(maximum, fmaxf)
EXTREME(minimum, fminf)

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
ATOMIC(and, __atomic_fetch_and)
ATOMIC(or, __atomic_fetch_or)
ATOMIC(xor, __atomic_fetch_xor)
ATOMIC(xchg, __atomic_exchange_n)

TROWEL(atomic_cas) {
  tl_each(i, R, j, C) tl_atomic_cas(BIN, 0, d->octal[i][j]);
}
PLAIN(atomic_cas) {
  EVERY __atomic_compare_exchange_n(BIN, &(int){0}, d->octal[i][j], false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

/* The bins start at zero, so the operands take the sign that can beat that. */
#define ATOMIC_EXTREME(name, beats, sign)                                                                         \
  TROWEL(atomic_##name) {                                                                                         \
    tl_each(i, R, j, C) tl_atomic_##name(BIN, (sign)*d->index[i][j]);                                             \
  }                                                                                                               \
  PLAIN(atomic_##name) {                                                                                          \
    EVERY for (int old = __atomic_load_n(BIN, __ATOMIC_ACQUIRE), term = (sign)*d->index[i][j]; term beats old;) { \
      if (__atomic_compare_exchange_n(BIN, &old, term, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) break;         \
    }                                                                                                             \
  }

ATOMIC_EXTREME(max, >, 1)
ATOMIC_EXTREME(min, <, -1)
