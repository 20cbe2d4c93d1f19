/* Exact integers: immutable GMP values that live in the arena. */
#ifndef TROWEL_IR_BIG_H
#define TROWEL_IR_BIG_H

#include <gmp.h>
#include <stdbool.h>
#include <stdint.h>

typedef mpz_srcptr Big;

Big big(int64_t value);
Big big_unsigned(uint64_t value);
Big big_power_of_two(int exponent);
Big big_add(Big left, Big right);
Big big_subtract(Big left, Big right);
Big big_multiply(Big left, Big right);
Big big_negate(Big value);
Big big_floor_divide(Big dividend, Big divisor);
Big big_truncate_divide(Big dividend, Big divisor);

/* The member of [-2^(bits-1), 2^(bits-1)) that is congruent to the value. */
Big big_wrap(Big value, int bits);

/* The low 64 bits. */
int64_t big_low(Big value);

static inline int big_sign(Big value) { return mpz_sgn(value); }
static inline bool big_less(Big left, Big right) { return mpz_cmp(left, right) < 0; }
static inline bool big_equal(Big left, Big right) { return mpz_cmp(left, right) == 0; }
static inline Big big_min(Big left, Big right) { return big_less(right, left) ? right : left; }
static inline Big big_max(Big left, Big right) { return big_less(left, right) ? right : left; }

#endif
