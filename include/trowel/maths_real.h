/* The maths functions, written once: maths.h includes this file for float and again for double, and TROWEL_PICK chooses
   between the two. They use no table and only operations that every vector unit has, and all but a huge argument of
   sin or cos take one path. Comparisons are written so that a NaN passes through. */
#ifdef TROWEL_PICK

#define TROWEL_REAL TROWEL_PICK(float, double)
#define TROWEL_BITS TROWEL_PICK(uint32_t, uint64_t)
#define TROWEL_OWN(name) TROWEL_PICK(trowel_##name##_float, trowel_##name##_double)
#define TROWEL_NUMBER(name) TROWEL_PICK(TROWEL_##name##_float, TROWEL_##name##_double)
#define TROWEL_BUILTIN(name) TROWEL_PICK(TROWEL_LIBM(name##f), TROWEL_LIBM(name))
#define TROWEL_LITERAL(digits) TROWEL_PICK(digits##f, digits)
#define TROWEL_MAD TROWEL_OWN(mad)
#define TROWEL_SELECT TROWEL_OWN(select)
#define TROWEL_TO_BITS TROWEL_OWN(bits)
#define TROWEL_FROM_BITS TROWEL_OWN(from_bits)

#define TROWEL_FRACTION_BITS TROWEL_PICK(23, 52)
#define TROWEL_BIAS TROWEL_PICK(127, 1023)
#define TROWEL_EXPONENT_MASK ((TROWEL_BITS)(2 * TROWEL_BIAS + 1) << TROWEL_FRACTION_BITS)
#define TROWEL_SIGN_MASK ((TROWEL_BITS)1 << TROWEL_PICK(31, 63))
#define TROWEL_INFINITY TROWEL_FROM_BITS(TROWEL_EXPONENT_MASK)
#define TROWEL_NAN TROWEL_FROM_BITS(TROWEL_EXPONENT_MASK | TROWEL_EXPONENT_MASK >> 1)
/* Adding this rounds a small number to an integer, which then stands in the lowest bits of the sum. */
#define TROWEL_SHIFTER TROWEL_PICK(0x1.8p23f, 0x1.8p52)

/* Bits and selection */

TROWEL_INLINE TROWEL_BITS TROWEL_TO_BITS(TROWEL_REAL x) {
  const union {
    TROWEL_REAL real;
    TROWEL_BITS bits;
  } both = {x};
  return both.bits;
}

TROWEL_INLINE TROWEL_REAL TROWEL_FROM_BITS(TROWEL_BITS bits) {
  const union {
    TROWEL_BITS bits;
    TROWEL_REAL real;
  } both = {bits};
  return both.real;
}

/* Left to itself, GCC moves arithmetic into the arms of a ?: and then dares not vectorise it. The plugin reads
   this form as a select. */
TROWEL_INLINE TROWEL_REAL TROWEL_SELECT(bool condition, TROWEL_REAL yes, TROWEL_REAL no) {
#if defined __GNUC__ && !defined __clang__
  const TROWEL_BITS mask = 0 - (TROWEL_BITS)condition;
  return TROWEL_FROM_BITS((TROWEL_TO_BITS(yes) & mask) | (TROWEL_TO_BITS(no) & ~mask));
#else
  return condition ? yes : no;
#endif
}

TROWEL_INLINE TROWEL_REAL TROWEL_OWN(at_least)(TROWEL_REAL x, TROWEL_REAL low) {
  return TROWEL_SELECT(low > x, low, x);
}
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(at_most)(TROWEL_REAL x, TROWEL_REAL high) {
  return TROWEL_SELECT(high < x, high, x);
}
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(within)(TROWEL_REAL x, TROWEL_REAL low, TROWEL_REAL high) {
  return TROWEL_OWN(at_most)(TROWEL_OWN(at_least)(x, low), high);
}

/* x, made negative if `sign` is. */
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(or_sign)(TROWEL_REAL x, TROWEL_REAL sign) {
  return TROWEL_FROM_BITS(TROWEL_TO_BITS(x) | (TROWEL_TO_BITS(sign) & TROWEL_SIGN_MASK));
}

/* shifted - shifter, a small integer. */
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(unshift)(TROWEL_REAL shifted, TROWEL_REAL shifter) {
  if (TROWEL_ROUNDS_AS_WRITTEN) return shifted - shifter;
  return (TROWEL_REAL)(int32_t)(TROWEL_TO_BITS(shifted) - TROWEL_TO_BITS(shifter));
}

/* Single instructions */

TROWEL_INLINE TROWEL_REAL TROWEL_OWN(sqrt)(TROWEL_REAL x) { return TROWEL_BUILTIN(sqrt)(x); }
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(rsqrt)(TROWEL_REAL x) { return 1 / TROWEL_BUILTIN(sqrt)(x); }
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(floor)(TROWEL_REAL x) { return TROWEL_BUILTIN(floor)(x); }
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(ceil)(TROWEL_REAL x) { return TROWEL_BUILTIN(ceil)(x); }
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(trunc)(TROWEL_REAL x) { return TROWEL_BUILTIN(trunc)(x); }
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(rint)(TROWEL_REAL x) { return TROWEL_BUILTIN(rint)(x); }
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(fma)(TROWEL_REAL a, TROWEL_REAL b, TROWEL_REAL c) {
  return TROWEL_BUILTIN(fma)(a, b, c);
}

/* Adding a whole half would carry the number just below it up to one. */
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(round)(TROWEL_REAL x) {
  const TROWEL_REAL below_half = TROWEL_FROM_BITS(TROWEL_TO_BITS(TROWEL_LITERAL(0.5)) - 1);
  return TROWEL_BUILTIN(trunc)(x + TROWEL_OWN(or_sign)(below_half, x));
}

/* Exponentials: x = n log(2) + r, with a polynomial for the small r */

typedef struct {
  TROWEL_BITS exponent; /* n + bias, in the lowest bits. */
  TROWEL_REAL whole;    /* n */
  TROWEL_REAL rest;     /* r */
} TROWEL_OWN(reduced);

/* Unless `precise`, r may be wrong by about an ULP of x. */
TROWEL_INLINE TROWEL_OWN(reduced) TROWEL_OWN(reduce_by_ln2)(TROWEL_REAL x, int bias, bool precise) {
  const TROWEL_REAL shifter = TROWEL_SHIFTER + (TROWEL_REAL)bias;
  const TROWEL_REAL shifted = TROWEL_MAD(x, TROWEL_NUMBER(LOG2_E), shifter);
  const TROWEL_REAL n = TROWEL_OWN(unshift)(shifted, shifter);
  TROWEL_OWN(reduced) reduced;
  reduced.exponent = TROWEL_TO_BITS(shifted);
  reduced.whole = n;
  reduced.rest = precise ? TROWEL_MAD(n, -TROWEL_NUMBER(LN2_2), TROWEL_MAD(n, -TROWEL_NUMBER(LN2_1), x))
                         : TROWEL_MAD(n, -TROWEL_NUMBER(LN2), x);
  return reduced;
}

/* 2^n from n + TROWEL_BIAS, or zero if that is zero. */
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(power_of_two)(TROWEL_BITS exponent) {
  return TROWEL_FROM_BITS(exponent << TROWEL_FRACTION_BITS);
}

/* The first of two factors that make 2^n, from n + 2 TROWEL_BIAS. With two, a product overflows and underflows as it
   should. At the least n both are zero, which spares exp(-infinity) the time that some processors take to underflow. */
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(first_factor)(TROWEL_BITS exponent) {
  return TROWEL_FROM_BITS(exponent << (TROWEL_FRACTION_BITS - 1) & TROWEL_EXPONENT_MASK);
}

/* x 2^n. */
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(scale)(TROWEL_REAL x, TROWEL_OWN(reduced) by) {
  const TROWEL_REAL first = TROWEL_OWN(first_factor)(by.exponent);
  const TROWEL_REAL scaled =
      TROWEL_AS_WRITTEN(x * first) * TROWEL_FROM_BITS((by.exponent << TROWEL_FRACTION_BITS) - TROWEL_TO_BITS(first));
  return TROWEL_PICK(TROWEL_MARK_SCALE_FLOAT(scaled, x, by.whole), TROWEL_MARK_SCALE_DOUBLE(scaled, x, by.whole));
}

/* expm1(r), for |r| <= log(2) / 2. */
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(small_expm1)(TROWEL_REAL r) {
  return TROWEL_MAD(r * r, TROWEL_OWN(expm1_polynomial)(r), r);
}

TROWEL_INLINE TROWEL_OWN(reduced) TROWEL_OWN(reduce_for_exp)(TROWEL_REAL x) {
  x = TROWEL_OWN(within)(x, TROWEL_PICK(-176, -1418), TROWEL_PICK(89, 710));
  return TROWEL_OWN(reduce_by_ln2)(x, 2 * TROWEL_BIAS, true);
}

TROWEL_INLINE TROWEL_REAL TROWEL_OWN(exp)(TROWEL_REAL x) {
  const TROWEL_OWN(reduced) reduced = TROWEL_OWN(reduce_for_exp)(x);
  return TROWEL_OWN(scale)(TROWEL_MAD(reduced.rest, TROWEL_OWN(exp_polynomial)(reduced.rest), 1), reduced);
}

TROWEL_INLINE TROWEL_REAL TROWEL_OWN(exp2)(TROWEL_REAL x) {
  x = TROWEL_OWN(within)(x, -2 * TROWEL_BIAS, TROWEL_BIAS + 1);
  const TROWEL_REAL shifter = TROWEL_SHIFTER + 2 * TROWEL_BIAS, shifted = x + shifter;
  const TROWEL_REAL n = TROWEL_OWN(unshift)(shifted, shifter), r = x - n;
  const TROWEL_OWN(reduced) reduced = {TROWEL_TO_BITS(shifted), n, r};
  return TROWEL_OWN(scale)(TROWEL_MAD(r, TROWEL_OWN(exp2_polynomial)(r), 1), reduced);
}

/* expm1(x), for |x| < 64 and a caller that damps the error of a large x. */
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(bounded_expm1)(TROWEL_REAL x) {
  const TROWEL_OWN(reduced) reduced = TROWEL_OWN(reduce_by_ln2)(x, TROWEL_BIAS, false);
  const TROWEL_REAL power = TROWEL_OWN(power_of_two)(reduced.exponent);
  return TROWEL_MAD(power, TROWEL_OWN(small_expm1)(reduced.rest), power - 1);
}

/* Half the result is formed first, as 2^n itself may overflow. That would lose the last bit of a tiny x. */
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(expm1)(TROWEL_REAL x) {
  const TROWEL_REAL bounded = TROWEL_OWN(within)(x, -64, TROWEL_PICK(89, 710));
  const TROWEL_OWN(reduced) reduced = TROWEL_OWN(reduce_by_ln2)(bounded, TROWEL_BIAS - 1, true);
  const TROWEL_REAL power = TROWEL_OWN(power_of_two)(reduced.exponent);
  const TROWEL_REAL half = TROWEL_MAD(power, TROWEL_OWN(small_expm1)(reduced.rest), power - TROWEL_LITERAL(0.5));
  return TROWEL_SELECT(TROWEL_BUILTIN(fabs)(x) < TROWEL_LITERAL(0x1p-64), x, half + half);
}

TROWEL_INLINE TROWEL_REAL TROWEL_OWN(tanh)(TROWEL_REAL x) {
  const TROWEL_REAL size = TROWEL_OWN(at_most)(TROWEL_BUILTIN(fabs)(x), TROWEL_PICK(10, 20));
  const TROWEL_REAL grown = TROWEL_OWN(bounded_expm1)(size + size);
  return TROWEL_OWN(or_sign)(grown / (grown + 2), x);
}

/* With e = exp(-|x|), this is e / (1 + e) or 1 / (1 + e). Both terms are scaled up so that only the quotient
   underflows, and the least argument makes e zero. */
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(sigmoid)(TROWEL_REAL x) {
  const TROWEL_REAL one = TROWEL_LITERAL(0x1p64),
                    falling = TROWEL_OWN(at_least)(-TROWEL_BUILTIN(fabs)(x), TROWEL_PICK(-132.4f, -753.5));
  const TROWEL_OWN(reduced) reduced = TROWEL_OWN(reduce_by_ln2)(falling, TROWEL_BIAS + 64, true);
  const TROWEL_REAL power = TROWEL_OWN(power_of_two)(reduced.exponent);
  const TROWEL_REAL e = TROWEL_MAD(power, TROWEL_OWN(small_expm1)(reduced.rest), power);
  return TROWEL_SELECT(x < 0, e, one) / (one + e);
}

/* erf(x) = -expm1(log(erfc(x))), and that logarithm is smooth enough for one polynomial. */
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(erf)(TROWEL_REAL x) {
  const TROWEL_REAL size = TROWEL_OWN(at_most)(TROWEL_BUILTIN(fabs)(x), TROWEL_PICK(4, 6));
  const TROWEL_REAL logarithm = TROWEL_MAD(-size, TROWEL_OWN(erf_polynomial)(size), -size);
  return TROWEL_BUILTIN(copysign)(TROWEL_OWN(bounded_expm1)(logarithm), x);
}

/* Logarithms: x = 2^n (1 + f), with 1 + f within a factor sqrt(2) of 1 */

typedef struct {
  TROWEL_REAL exponent, fraction;
} TROWEL_OWN(parts);

/* Moves a positive normal x so that its exponent field holds n + TROWEL_BIAS. */
TROWEL_INLINE TROWEL_BITS TROWEL_OWN(centre)(TROWEL_REAL x) {
  return TROWEL_TO_BITS(x) + (TROWEL_TO_BITS(1) - TROWEL_TO_BITS(TROWEL_NUMBER(SQRT_HALF)));
}

/* The exponent field as a number, less what `shifter` has over TROWEL_SHIFTER. */
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(exponent_of)(TROWEL_BITS bits, TROWEL_REAL shifter) {
  return TROWEL_OWN(unshift)(TROWEL_FROM_BITS(bits >> TROWEL_FRACTION_BITS | TROWEL_TO_BITS(TROWEL_SHIFTER)), shifter);
}

/* n and f for a positive finite x; finite nonsense for any other. */
TROWEL_INLINE TROWEL_OWN(parts) TROWEL_OWN(split)(TROWEL_REAL x) {
  const bool is_subnormal = x < TROWEL_OWN(power_of_two)(1);
  const TROWEL_BITS centred = TROWEL_OWN(centre)(x * TROWEL_SELECT(is_subnormal, TROWEL_LITERAL(0x1p64), 1));
  const TROWEL_BITS fraction = centred & ~(TROWEL_SIGN_MASK | TROWEL_EXPONENT_MASK);
  const TROWEL_REAL shifter = TROWEL_SHIFTER + TROWEL_BIAS;
  TROWEL_OWN(parts) parts;
  parts.exponent = TROWEL_OWN(exponent_of)(centred, TROWEL_SELECT(is_subnormal, shifter + 64, shifter));
  parts.fraction = TROWEL_FROM_BITS(fraction + TROWEL_TO_BITS(TROWEL_NUMBER(SQRT_HALF))) - 1;
  return parts;
}

/* log(1 + f). A double needs so many terms that it pays to divide: this is 2 atanh(s), with s = f / (2 + f).
   Writing 2 s as f - s f damps the error of s. */
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(small_log1p)(TROWEL_REAL f) {
#if TROWEL_PICK(1, 0)
  return TROWEL_MAD(f * f, TROWEL_OWN(log_polynomial)(f), f);
#else
  const TROWEL_REAL s = f / (2 + f), square = s * s;
  return TROWEL_MAD(s, TROWEL_MAD(square, TROWEL_OWN(log_polynomial)(square), -f), f);
#endif
}

/* A logarithm of x, or its whole part: the `usual` value, unless x is not positive and finite. */
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(finish_log)(TROWEL_REAL x, TROWEL_REAL usual) {
  const TROWEL_REAL above = TROWEL_SELECT(x < TROWEL_INFINITY, usual, x);
  return TROWEL_SELECT(x < 0, TROWEL_NAN, TROWEL_SELECT(x == 0, -TROWEL_INFINITY, above));
}

TROWEL_INLINE TROWEL_REAL TROWEL_OWN(log)(TROWEL_REAL x) {
  const TROWEL_OWN(parts) parts = TROWEL_OWN(split)(x);
  const TROWEL_REAL exponent = TROWEL_OWN(finish_log)(x, parts.exponent);
  return TROWEL_MAD(exponent, TROWEL_NUMBER(LN2), TROWEL_OWN(small_log1p)(parts.fraction));
}

TROWEL_INLINE TROWEL_REAL TROWEL_OWN(log2)(TROWEL_REAL x) {
  const TROWEL_OWN(parts) parts = TROWEL_OWN(split)(x);
  const TROWEL_REAL exponent = TROWEL_OWN(finish_log)(x, parts.exponent);
  return TROWEL_MAD(TROWEL_OWN(small_log1p)(parts.fraction), TROWEL_NUMBER(LOG2_E), exponent);
}

/* 1 + x gives only n. Then f = x 2^-n + (2^-n - 1) loses nothing; 4 2^-n stays normal where 2^-n would not. */
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(log1p)(TROWEL_REAL x) {
  const TROWEL_REAL sum = x + 1;
  const TROWEL_BITS centred = TROWEL_OWN(centre)(sum), n = (centred & TROWEL_EXPONENT_MASK) - TROWEL_TO_BITS(1);
  const TROWEL_REAL offset = TROWEL_MAD(TROWEL_FROM_BITS(TROWEL_TO_BITS(4) - n), TROWEL_LITERAL(0.25), -1);
  const TROWEL_REAL f = TROWEL_FROM_BITS(TROWEL_TO_BITS(x) - n) + offset;
  const TROWEL_REAL exponent = TROWEL_OWN(exponent_of)(centred, TROWEL_SHIFTER + TROWEL_BIAS);
  const TROWEL_REAL usual = TROWEL_MAD(exponent, TROWEL_NUMBER(LN2), TROWEL_OWN(small_log1p)(f));
  return TROWEL_OWN(finish_log)(sum, TROWEL_OWN(or_sign)(usual, x));
}

/* Powers: exp(y log(x)) magnifies the error of its argument, so that is carried as the sum of two numbers */

typedef struct {
  TROWEL_REAL high, low;
} TROWEL_OWN(pair);

/* a + b exactly, where a is zero or at least as large as b. */
TROWEL_INLINE TROWEL_OWN(pair) TROWEL_OWN(exact_sum)(TROWEL_REAL a, TROWEL_REAL b) {
  TROWEL_OWN(pair) sum;
  sum.high = a + b;
  sum.low = (a - sum.high) + b;
  return sum;
}

/* a b exactly, or very nearly: without a fused multiply-add, from the halves of each. */
TROWEL_INLINE TROWEL_OWN(pair) TROWEL_OWN(exact_product)(TROWEL_REAL a, TROWEL_REAL b) {
  TROWEL_OWN(pair) product;
  product.high = a * b;
#if TROWEL_FUSES
  product.low = TROWEL_MAD(a, b, -product.high);
#else
  const TROWEL_BITS upper = ~(TROWEL_BITS)0 << TROWEL_PICK(12, 27);
  const TROWEL_REAL a_high = TROWEL_FROM_BITS(TROWEL_TO_BITS(a) & upper), a_low = a - a_high;
  const TROWEL_REAL b_high = TROWEL_FROM_BITS(TROWEL_TO_BITS(b) & upper), b_low = b - b_high;
  product.low = (a_high * b_high - product.high) + a_high * b_low + a_low * b_high + a_low * b_low;
#endif
  return product;
}

/* log(1 + f) / 2 = atanh(s) = s + s^3 / 3 + ..., with s = f / (2 + f). */
TROWEL_INLINE TROWEL_OWN(pair) TROWEL_OWN(half_log1p_pair)(TROWEL_REAL f) {
  const TROWEL_REAL inverse = 1 / (2 + f), s = f * inverse;
  const TROWEL_OWN(pair) back = TROWEL_OWN(exact_product)(s, f), square = TROWEL_OWN(exact_product)(s, s);
  const TROWEL_REAL s_low = (TROWEL_MAD(s, -2, f) - back.high - back.low) * inverse;
  const TROWEL_OWN(pair) cube = TROWEL_OWN(exact_product)(square.high, s);
  const TROWEL_OWN(pair) third = TROWEL_OWN(exact_product)(cube.high, TROWEL_NUMBER(THIRD_1));
  const TROWEL_REAL later = TROWEL_MAD(square.high, TROWEL_OWN(atanh_polynomial)(square.high), TROWEL_NUMBER(THIRD_2));
  TROWEL_REAL low = TROWEL_MAD(TROWEL_MAD(square.low, s, cube.low), TROWEL_NUMBER(THIRD_1), third.low);
  TROWEL_OWN(pair) sum = TROWEL_OWN(exact_sum)(s, third.high);
  low += TROWEL_MAD(s_low, square.high, s_low) + sum.low;
  sum.low = TROWEL_MAD(cube.high, later, low);
  return sum;
}

/* log(x), for a positive finite x. */
TROWEL_INLINE TROWEL_OWN(pair) TROWEL_OWN(log_pair)(TROWEL_REAL x) {
  const TROWEL_OWN(parts) parts = TROWEL_OWN(split)(x);
  const TROWEL_OWN(pair) half = TROWEL_OWN(half_log1p_pair)(parts.fraction);
  const TROWEL_OWN(pair) sum = TROWEL_OWN(exact_sum)(parts.exponent * TROWEL_NUMBER(LN2_1), half.high + half.high);
  return TROWEL_OWN(exact_sum)(sum.high,
                               TROWEL_MAD(half.low, 2, TROWEL_MAD(parts.exponent, TROWEL_NUMBER(LN2_2), sum.low)));
}

/* x^y, for x >= 0 and a finite y other than zero. */
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(positive_pow)(TROWEL_REAL x, TROWEL_REAL y) {
  const TROWEL_OWN(pair) logarithm = TROWEL_OWN(log_pair)(x);
  const TROWEL_OWN(pair) product = TROWEL_OWN(exact_product)(y, TROWEL_OWN(finish_log)(x, logarithm.high));
  const TROWEL_OWN(reduced) reduced = TROWEL_OWN(reduce_for_exp)(product.high);
  const bool is_in_range = TROWEL_BUILTIN(fabs)(product.high) < 1024;
  const TROWEL_REAL r = reduced.rest + TROWEL_SELECT(is_in_range, TROWEL_MAD(y, logarithm.low, product.low), 0);
  return TROWEL_OWN(scale)(1 + TROWEL_OWN(small_expm1)(r), reduced);
}

/* Every y past the bound is an even integer that gives what infinity does. */
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(pow)(TROWEL_REAL x, TROWEL_REAL y) {
  y = TROWEL_OWN(within)(y, -TROWEL_LITERAL(0x1p70), TROWEL_LITERAL(0x1p70));
  const TROWEL_REAL size = TROWEL_OWN(positive_pow)(TROWEL_BUILTIN(fabs)(x), y), half = y * TROWEL_LITERAL(0.5);
  const TROWEL_REAL if_whole = TROWEL_SELECT(TROWEL_BUILTIN(rint)(half) == half, size, TROWEL_OWN(or_sign)(size, x));
  const TROWEL_REAL if_not = TROWEL_SELECT((x < 0) & (x != -TROWEL_INFINITY), TROWEL_NAN, size);
  return TROWEL_SELECT((y == 0) | (x == 1), 1, TROWEL_SELECT(TROWEL_BUILTIN(rint)(y) == y, if_whole, if_not));
}

/* Sine and cosine: x = n pi + r, with a polynomial for sin(r) */

#define TROWEL_LARGEST_ANGLE TROWEL_PICK(0x1p20f, 0x1p23)

/* x - n pi, where 2 n is an integer below 2^23. Without fusing, pi comes in pieces whose products are exact. */
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(reduce_by_pi)(TROWEL_REAL x, TROWEL_REAL n) {
#if TROWEL_FUSES
  return TROWEL_MAD(n, -TROWEL_NUMBER(PI_3),
                    TROWEL_MAD(n, -TROWEL_NUMBER(PI_2), TROWEL_MAD(n, -TROWEL_NUMBER(PI_1), x)));
#else
  double rest = trowel_mad_double((double)n, -TROWEL_SHORT_PI_1_double, (double)x);
  rest = trowel_mad_double((double)n, -TROWEL_SHORT_PI_2_double, rest);
  rest = trowel_mad_double((double)n, -TROWEL_SHORT_PI_3_double, rest);
  return (TROWEL_REAL)TROWEL_PICK(rest, trowel_mad_double(n, -TROWEL_SHORT_PI_4_double, rest));
#endif
}

/* sin(r), negated if the lowest bit of `shifted` is set. */
TROWEL_INLINE TROWEL_REAL TROWEL_OWN(signed_sin)(TROWEL_REAL r, TROWEL_REAL shifted) {
  const TROWEL_REAL square = r * r, sine = TROWEL_MAD(r * square, TROWEL_OWN(sin_polynomial)(square), r);
  return TROWEL_FROM_BITS(TROWEL_TO_BITS(sine) ^ TROWEL_TO_BITS(shifted) << TROWEL_PICK(31, 63));
}

TROWEL_INLINE TROWEL_REAL TROWEL_OWN(sin)(TROWEL_REAL x) {
  const TROWEL_REAL size = TROWEL_BUILTIN(fabs)(x);
  if (__builtin_expect(size > TROWEL_LARGEST_ANGLE, 0)) return TROWEL_BUILTIN(sin)(x);
  const TROWEL_REAL shifted = TROWEL_MAD(size, TROWEL_NUMBER(INVERSE_PI), TROWEL_SHIFTER);
  const TROWEL_REAL r = TROWEL_OWN(reduce_by_pi)(size, TROWEL_OWN(unshift)(shifted, TROWEL_SHIFTER));
  return TROWEL_FROM_BITS(TROWEL_TO_BITS(TROWEL_OWN(signed_sin)(r, shifted)) ^ (TROWEL_TO_BITS(x) & TROWEL_SIGN_MASK));
}

TROWEL_INLINE TROWEL_REAL TROWEL_OWN(cos)(TROWEL_REAL x) {
  const TROWEL_REAL size = TROWEL_BUILTIN(fabs)(x);
  if (__builtin_expect(size > TROWEL_LARGEST_ANGLE, 0)) return TROWEL_BUILTIN(cos)(x);
  const TROWEL_REAL shifted = TROWEL_MAD(size + TROWEL_NUMBER(PI_1) / 2, TROWEL_NUMBER(INVERSE_PI), TROWEL_SHIFTER);
  const TROWEL_REAL r =
      TROWEL_OWN(reduce_by_pi)(size, TROWEL_OWN(unshift)(shifted, TROWEL_SHIFTER) - TROWEL_LITERAL(0.5));
  return TROWEL_OWN(signed_sin)(r, shifted);
}

#endif
