/* What every Trowel header builds on: tl_index, and the few spellings that differ between C and C++.
   Names that start with trowel_ or TROWEL_ are internal. */
#ifndef TROWEL_BASE_H
#define TROWEL_BASE_H

#if defined __cplusplus ? __cplusplus < 201703L : defined __STRICT_ANSI__ && __STDC_VERSION__ < 201112L
#error "Trowel needs C11 or C++17: pass -std=c11, -std=c++17 or later"
#endif

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* GCC puts an error in a macro at the line that uses it only if the macro is in a system header, so each header with
   verifiers declares itself one. That also hides its warnings: -DTROWEL_HEADER_WARNINGS brings them back. */
#if defined __GNUC__ && !defined __clang__ && !defined __TINYC__ && !defined TROWEL_HEADER_WARNINGS
#define TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

typedef ptrdiff_t tl_index;

/* An artificial function lends its caller's source position to remarks and debuggers. */
#if defined __GNUC__ && !defined __TINYC__
#define TROWEL_INLINE static inline __attribute__((__always_inline__, __artificial__, __unused__))
#define TROWEL_EXTENSION __extension__
#else
#define TROWEL_INLINE static inline
#define TROWEL_EXTENSION
#endif

/* TROWEL_TYPE(x) is the type of x as a value, without qualifiers or references.
   TROWEL_REQUIRE(condition, message) is a void expression that does not compile unless the constant holds. */
#ifdef __cplusplus
template <typename Type>
Type trowel_value_of(Type);
template <bool Holds>
constexpr void trowel_require(const char *) {
  static_assert(Holds, "a Trowel macro is misused: the message is on the line that requires this");
}
#define TROWEL_TYPE(...) decltype(trowel_value_of(__VA_ARGS__))
#define TROWEL_CAST(type, ...) static_cast<type>(__VA_ARGS__)
#define TROWEL_ZERO(type) type()
#define TROWEL_REQUIRE(condition, message) trowel_require<(condition)>(message)
#define TROWEL_MISUSE(message) ((void)[] { static_assert(false, message); })
#else
#define TROWEL_TYPE(...) __typeof__(((void)0, (__VA_ARGS__)))
#define TROWEL_CAST(type, ...) (TROWEL_EXTENSION(type)(__VA_ARGS__))
#define TROWEL_ZERO(type) ((type){0})
#ifdef __TINYC__ /* It has no _Static_assert. */
#define TROWEL_REQUIRE(condition, message) ((void)sizeof(char[(condition) ? 1 : -1]))
#else
#define TROWEL_REQUIRE(condition, message) \
  ((void)sizeof(struct {                   \
    _Static_assert(condition, message);    \
    char trowel_unused;                    \
  }))
#endif
#endif

/* Fails wherever it is expanded. In C++ only this form can show the message, and it cannot stand inside decltype. */
#ifndef TROWEL_MISUSE
#define TROWEL_MISUSE(message) TROWEL_REQUIRE(0, message)
#endif

/* TROWEL_BY_COUNT(NAME_, a, b) is NAME_2(a, b); it counts up to twelve arguments. */
#define TROWEL_JOIN(left, right) TROWEL_JOIN_NOW(left, right)
#define TROWEL_JOIN_NOW(left, right) left##right
#define TROWEL_COUNT(...) TROWEL_THIRTEENTH(__VA_ARGS__, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define TROWEL_THIRTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, chosen, ...) chosen
#define TROWEL_BY_COUNT(name, ...) TROWEL_JOIN(name, TROWEL_COUNT(__VA_ARGS__))(__VA_ARGS__)

/* Calls `each(suffix, type)` for every standard arithmetic type, to define one function a type.
   TROWEL_GENERIC(name, x) then picks name_suffix by the type of x; C++ overloads one name instead. */
#define TROWEL_SIGNED_TYPES(each) each(int, int) each(long, long) each(long_long, long long)
#define TROWEL_UNSIGNED_TYPES(each) \
  each(unsigned, unsigned) each(unsigned_long, unsigned long) each(unsigned_long_long, unsigned long long)
#define TROWEL_NARROW_TYPES(each)                                                                        \
  each(boolean, bool) each(char, char) each(signed_char, signed char) each(unsigned_char, unsigned char) \
      each(short, short) each(unsigned_short, unsigned short)
#define TROWEL_REAL_TYPES(each) each(float, float) each(double, double) each(long_double, long double)
#define TROWEL_ARITHMETIC_TYPES(each) \
  TROWEL_NARROW_TYPES(each) TROWEL_SIGNED_TYPES(each) TROWEL_UNSIGNED_TYPES(each) TROWEL_REAL_TYPES(each)

#ifdef __cplusplus
#define TROWEL_VARIANT(name, suffix) name
#define TROWEL_GENERIC(name, x) name
#define TROWEL_GENERIC_INTEGER(name, x) name
#else
/* clang-format off */
#define TROWEL_VARIANT(name, suffix) name##_##suffix
#define TROWEL_INTEGER_CASES(name)                                                       \
  int: name##_int, long: name##_long, long long: name##_long_long, unsigned: name##_unsigned, \
  unsigned long: name##_unsigned_long, unsigned long long: name##_unsigned_long_long
#define TROWEL_GENERIC_INTEGER(name, x) _Generic((x), TROWEL_INTEGER_CASES(name))
#define TROWEL_GENERIC(name, x)                                                                         \
  _Generic((x), TROWEL_INTEGER_CASES(name), bool: name##_boolean, char: name##_char,                    \
           signed char: name##_signed_char, unsigned char: name##_unsigned_char, short: name##_short,   \
           unsigned short: name##_unsigned_short, float: name##_float, double: name##_double,           \
           long double: name##_long_double)
/* clang-format on */
#endif

#endif
