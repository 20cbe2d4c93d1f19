/* Single values of any type. Integers never pass through floating point. */
#ifndef TROWEL_LIB_VALUE_H
#define TROWEL_LIB_VALUE_H

#include "array.h"

static inline bool is_integer_type(tl_sparse_type type) { return type >= TL_SPARSE_I64 && type <= TL_SPARSE_I8; }
static inline bool is_complex_type(tl_sparse_type type) { return type == TL_SPARSE_C128 || type == TL_SPARSE_C64; }
static inline bool is_single_precision(tl_sparse_type type) { return type == TL_SPARSE_F32 || type == TL_SPARSE_C64; }

/* Holds a value of any type exactly. */
typedef struct {
  bool is_integer;
  int64_t integer;
  double real, imaginary;
} Scalar;

SPECIALISED Scalar load_scalar(tl_sparse_type type, const void *value) {
  const double *doubles = value;
  const float *floats = value;
  switch (type) {
  case TL_SPARSE_F64: return (Scalar){.real = doubles[0]};
  case TL_SPARSE_F32: return (Scalar){.real = floats[0]};
  case TL_SPARSE_C128: return (Scalar){.real = doubles[0], .imaginary = doubles[1]};
  case TL_SPARSE_C64: return (Scalar){.real = floats[0], .imaginary = floats[1]};
  case TL_SPARSE_I64: return (Scalar){.is_integer = true, .integer = *(const int64_t *)value};
  case TL_SPARSE_I32: return (Scalar){.is_integer = true, .integer = *(const int32_t *)value};
  case TL_SPARSE_I16: return (Scalar){.is_integer = true, .integer = *(const int16_t *)value};
  default: return (Scalar){.is_integer = true, .integer = *(const int8_t *)value};
  }
}

SPECIALISED bool is_zero_value(tl_sparse_type type, const void *value) {
  Scalar scalar = load_scalar(type, value);
  return scalar.integer == 0 && scalar.real == 0 && scalar.imaginary == 0;
}

/* Stores a scalar as `type`. Reals may round; any other loss is an error. */
Status trowel_store_scalar(tl_sparse_type type, void *value, Scalar scalar);

/* Converts values. The arrays may be the same if the types have one size. */
Status trowel_cast_values(tl_sparse_type to_type, Array to, tl_sparse_type from_type, Array from, tl_index count);

/* Sums `count` values from first to last. Only the total of integers has to fit. `sum` may be the first value. */
Status trowel_sum_values(tl_sparse_type type, void *sum, Array values, tl_index count);

/* The value that a symmetry puts on the other side of the diagonal. */
Status trowel_mirror_value(tl_sparse_type type, void *mirrored, const void *value, tl_sparse_symmetry symmetry);

#endif
