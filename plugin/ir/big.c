#include "ir/big.h"

#include <string.h>

#include "ir/arena.h"

_Static_assert(sizeof(long) == sizeof(int64_t), "GMP takes machine integers as long");

/* The one GMP value on the heap. Results pass through it, so that backing out of a pass leaks nothing. */
static mpz_ptr scratch(void) {
  static mpz_t value;
  static bool is_ready;
  if (!is_ready) mpz_init(value);
  is_ready = true;
  return value;
}

static Big keep_scratch(void) {
  size_t size = mpz_size(scratch());
  mpz_ptr kept = arena_allocate(sizeof(mpz_t) + (size + 1) * sizeof(mp_limb_t));
  mp_limb_t *limbs = memcpy(kept + 1, mpz_limbs_read(scratch()), size * sizeof(mp_limb_t));
  return mpz_roinit_n(kept, limbs, big_sign(scratch()) * (mp_size_t)size);
}

static Big apply(void (*operation)(mpz_ptr, Big, Big), Big left, Big right) {
  operation(scratch(), left, right);
  return keep_scratch();
}

Big big(int64_t value) {
  mpz_set_si(scratch(), value);
  return keep_scratch();
}

Big big_unsigned(uint64_t value) {
  mpz_set_ui(scratch(), value);
  return keep_scratch();
}

Big big_power_of_two(int exponent) {
  mpz_set_ui(scratch(), 0);
  mpz_setbit(scratch(), exponent);
  return keep_scratch();
}

Big big_add(Big left, Big right) { return apply(mpz_add, left, right); }
Big big_subtract(Big left, Big right) { return apply(mpz_sub, left, right); }
Big big_multiply(Big left, Big right) { return apply(mpz_mul, left, right); }
Big big_floor_divide(Big dividend, Big divisor) { return apply(mpz_fdiv_q, dividend, divisor); }
Big big_truncate_divide(Big dividend, Big divisor) { return apply(mpz_tdiv_q, dividend, divisor); }

Big big_negate(Big value) {
  mpz_neg(scratch(), value);
  return keep_scratch();
}

int64_t big_low(Big value) {
  uint64_t magnitude = mpz_get_ui(value);
  return (int64_t)(big_sign(value) < 0 ? -magnitude : magnitude);
}

Big big_wrap(Big value, int bits) {
  if (mpz_sizeinbase(value, 2) < (size_t)bits) return value;
  return big((int64_t)((uint64_t)big_low(value) << (64 - bits)) >> (64 - bits));
}
