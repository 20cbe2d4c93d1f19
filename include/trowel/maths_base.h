/* What the maths functions need to know of the compiler and the target. */
#ifndef TROWEL_MATHS_BASE_H
#define TROWEL_MATHS_BASE_H

#include "generic.h"

#if defined __GNUC__ && !defined __TINYC__
#define TROWEL_LIBM(name) __builtin_##name
#else
#include <math.h>
#define TROWEL_LIBM(name) name
#endif

/* Does (x + c) - c round as written? Not if the compiler may reassociate, or keeps extra precision. */
#if defined __FAST_MATH__ || defined __ASSOCIATIVE_MATH__ || (defined __FLT_EVAL_METHOD__ && __FLT_EVAL_METHOD__ == 2)
#define TROWEL_ROUNDS_AS_WRITTEN 0
#else
#define TROWEL_ROUNDS_AS_WRITTEN 1
#endif

/* Keeps -ffast-math from regrouping across x, where the compiler offers a way. */
#if !TROWEL_ROUNDS_AS_WRITTEN && __GNUC__ >= 12
#define TROWEL_AS_WRITTEN(x) __builtin_assoc_barrier(x)
#else
#define TROWEL_AS_WRITTEN(x) (x)
#endif

/* trowel_mad is a * b + c, fused only where the target has the instruction. */
#if (defined __FP_FAST_FMAF && defined __FP_FAST_FMA) || defined __FMA__ || defined __aarch64__
#define TROWEL_FUSES 1
TROWEL_INLINE float trowel_mad_float(float a, float b, float c) { return TROWEL_LIBM(fmaf)(a, b, c); }
TROWEL_INLINE double trowel_mad_double(double a, double b, double c) { return TROWEL_LIBM(fma)(a, b, c); }
#else
#define TROWEL_FUSES 0
TROWEL_INLINE float trowel_mad_float(float a, float b, float c) { return TROWEL_AS_WRITTEN(a * b + c); }
TROWEL_INLINE double trowel_mad_double(double a, double b, double c) { return TROWEL_AS_WRITTEN(a * b + c); }
#endif

#endif
