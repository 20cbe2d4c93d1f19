/* The types of IR values. */
#ifndef TROWEL_IR_TYPE_H
#define TROWEL_IR_TYPE_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { KIND_BOOL, KIND_SIGNED, KIND_UNSIGNED, KIND_FLOAT, KIND_POINTER } Kind;

/* A scalar has one lane. A vector of KIND_BOOL is a mask, whose `bits` are those of the elements it governs. */
typedef struct {
  uint8_t kind, bits, lanes;
} Type;

static inline Type scalar_type(Kind kind, int bits) {
  Type type = {(uint8_t)kind, (uint8_t)bits, 1};
  return type;
}

static inline Type with_lanes(Type type, int lanes) {
  type.lanes = (uint8_t)lanes;
  return type;
}

static inline Type with_kind(Type type, Kind kind) {
  type.kind = (uint8_t)kind;
  return type;
}

static inline Type with_bits(Type type, int bits) {
  type.bits = (uint8_t)bits;
  return type;
}

#define BOOL_TYPE scalar_type(KIND_BOOL, 1)
#define INDEX_TYPE scalar_type(KIND_SIGNED, 64)
#define SIZE_TYPE_64 scalar_type(KIND_UNSIGNED, 64)
#define ADDRESS_TYPE scalar_type(KIND_POINTER, 64)

static inline bool is_power_of_two(int64_t value) { return value > 0 && !(value & (value - 1)); }
static inline bool same_type(Type a, Type b) { return a.kind == b.kind && a.bits == b.bits && a.lanes == b.lanes; }
static inline bool is_vector(Type type) { return type.lanes > 1; }
static inline bool is_integer(Type type) { return type.kind == KIND_SIGNED || type.kind == KIND_UNSIGNED; }
static inline bool is_scalar_integer(Type type) { return is_integer(type) && !is_vector(type); }
static inline int type_bytes(Type type) { return type.bits / 8 * type.lanes; }
static inline Type element_type(Type type) { return type.kind == KIND_BOOL ? BOOL_TYPE : with_lanes(type, 1); }

/* The type of a comparison of two values of this type. */
static inline Type truth_type(Type type) { return is_vector(type) ? with_kind(type, KIND_BOOL) : BOOL_TYPE; }

#endif
