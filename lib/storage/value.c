#include "value.h"

#include <inttypes.h>
#include <math.h>

static const struct {
  const char *name;
  size_t size;
} types[] = {
    [TL_SPARSE_F64] = {"f64", 8},    [TL_SPARSE_F32] = {"f32", 4}, [TL_SPARSE_I64] = {"i64", 8},
    [TL_SPARSE_I32] = {"i32", 4},    [TL_SPARSE_I16] = {"i16", 2}, [TL_SPARSE_I8] = {"i8", 1},
    [TL_SPARSE_C128] = {"c128", 16}, [TL_SPARSE_C64] = {"c64", 8},
};

static bool is_listed(tl_sparse_type type) { return (size_t)type < sizeof types / sizeof *types; }

size_t tl_sparse_type_size(tl_sparse_type type) { return is_listed(type) ? types[type].size : 0; }

const char *tl_sparse_type_name(tl_sparse_type type) { return is_listed(type) ? types[type].name : NULL; }

static Status store_whole(tl_sparse_type type, void *value, Scalar scalar) {
  if (!scalar.is_integer) {
    if (!(scalar.real >= -0x1p63 && scalar.real < 0x1p63) || (double)(int64_t)scalar.real != scalar.real)
      return FAIL(TL_SPARSE_OVERFLOW, "the value %.17g does not fit %s", scalar.real, types[type].name);
    scalar.integer = (int64_t)scalar.real;
  }
  int64_t largest = INT64_MAX >> (64 - 8 * types[type].size);
  if (scalar.integer > largest || scalar.integer < -largest - 1)
    return FAIL(TL_SPARSE_OVERFLOW, "the value %" PRId64 " does not fit %s", scalar.integer, types[type].name);
  store_integer(types[type].size, value, 0, scalar.integer);
  return TL_SPARSE_OK;
}

static Status store_float(float *value, double number) {
  *value = (float)number;
  if (isinf(*value) && !isinf(number)) return FAIL(TL_SPARSE_OVERFLOW, "the value %.17g does not fit f32", number);
  return TL_SPARSE_OK;
}

Status trowel_store_scalar(tl_sparse_type type, void *value, Scalar scalar) {
  if (scalar.imaginary != 0 && !is_complex_type(type))
    return FAIL(TL_SPARSE_OVERFLOW, "a value with the imaginary part %.17g does not fit %s", scalar.imaginary,
                types[type].name);
  if (is_integer_type(type)) return store_whole(type, value, scalar);
  if (is_single_precision(type)) {
    float *parts = value;
    TRY(store_float(parts, scalar.is_integer ? (float)scalar.integer : scalar.real));
    return is_complex_type(type) ? store_float(parts + 1, scalar.imaginary) : TL_SPARSE_OK;
  }
  double *parts = value;
  parts[0] = scalar.is_integer ? (double)scalar.integer : scalar.real;
  if (is_complex_type(type)) parts[1] = scalar.imaginary;
  return TL_SPARSE_OK;
}

Status trowel_cast_values(tl_sparse_type to_type, Array to, tl_sparse_type from_type, Array from, tl_index count) {
  for (tl_index at = 0; at < count; at++)
    TRY(trowel_store_scalar(to_type, array_at(to, at), load_scalar(from_type, array_at(from, at))));
  return TL_SPARSE_OK;
}

Status trowel_sum_values(tl_sparse_type type, void *sum, Array values, tl_index count) {
  if (type == TL_SPARSE_F64) {
    double total = *(const double *)values.data;
    for (tl_index at = 1; at < count; at++) total += ((const double *)values.data)[at];
    *(double *)sum = total;
    return TL_SPARSE_OK;
  }
  Scalar total = load_scalar(type, values.data);
  tl_index wraps = 0;
  for (tl_index at = 1; at < count; at++) {
    Scalar term = load_scalar(type, array_at(values, at));
    if (__builtin_add_overflow(total.integer, term.integer, &total.integer)) wraps += term.integer > 0 ? 1 : -1;
    total.real += term.real;
    total.imaginary += term.imaginary;
  }
  if (wraps) return FAIL(TL_SPARSE_OVERFLOW, "the value does not fit %s", types[type].name);
  return trowel_store_scalar(type, sum, total);
}

Status trowel_mirror_value(tl_sparse_type type, void *mirrored, const void *value, tl_sparse_symmetry symmetry) {
  Scalar scalar = load_scalar(type, value);
  if (symmetry == TL_SPARSE_SKEW_SYMMETRIC) {
    if (scalar.integer == INT64_MIN)
      return FAIL(TL_SPARSE_OVERFLOW, "the negative of %" PRId64 " does not fit i64", scalar.integer);
    scalar.integer = -scalar.integer;
    scalar.real = -scalar.real;
  }
  if (symmetry == TL_SPARSE_SKEW_SYMMETRIC || symmetry == TL_SPARSE_HERMITIAN) scalar.imaginary = -scalar.imaginary;
  return trowel_store_scalar(type, mirrored, scalar);
}
