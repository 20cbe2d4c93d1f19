/* Tools for macros that work on any type and rank, in C and C++ alike.

   Such a macro is a statement expression that first binds each argument to a variable, so that it is evaluated once.
   Macros that yield a value can nest, and take the names of their variables as leading arguments, from TROWEL_NAME. */
#ifndef TROWEL_GENERIC_H
#define TROWEL_GENERIC_H

#include "arguments.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

#define TROWEL_NAME TROWEL_JOIN(trowel_, __COUNTER__)
#define TROWEL_LESSER(a, b) ((a) < (b) ? (a) : (b))
#define TROWEL_CACHE_LINE 64

/* TROWEL_LET(name, value)         declares a variable of the value's type.
   TROWEL_CONSTANT(name, value)    declares an integer constant.
   TROWEL_VERIFY(condition, text)  is a statement that does not compile unless the constant holds.
   TROWEL_IS(type, other)          says whether two types are the same but for qualifiers.
   TROWEL_PLAIN(type)              is the type without qualifiers.
   TROWEL_CHOOSE(constant, a, b)   is a or b, whose types may differ. Both must compile and be free of effects. */
#ifdef __cplusplus
template <typename Type>
struct trowel_unqualified;
template <typename Type>
struct trowel_unqualified<const volatile Type> {
  using plain = Type;
};
template <typename Type>
using trowel_plain = typename trowel_unqualified<const volatile Type>::plain;
template <typename Type, typename Other>
constexpr bool trowel_is = false;
template <typename Type>
constexpr bool trowel_is<Type, Type> = true;
template <bool First, typename Then, typename Else>
TROWEL_INLINE auto trowel_choose([[maybe_unused]] Then a, [[maybe_unused]] Else b) {
  if constexpr (First)
    return a;
  else
    return b;
}
#define TROWEL_LET(name, ...) auto name = (__VA_ARGS__)
#define TROWEL_CONSTANT(name, ...) [[maybe_unused]] constexpr int name = static_cast<int>(__VA_ARGS__)
#define TROWEL_VERIFY(condition, text) static_assert(condition, text)
#define TROWEL_IS(type, other) (trowel_is<trowel_plain<type>, trowel_plain<other>>)
#define TROWEL_PLAIN(type) trowel_plain<type>
#define TROWEL_CHOOSE(constant, a, b) (trowel_choose<(constant)>(a, b))
#else
#define TROWEL_CONSTANT(name, ...) enum { name = (int)(__VA_ARGS__) }
#define TROWEL_IS(type, other) __builtin_types_compatible_p(type, other)
#define TROWEL_CHOOSE(constant, a, b) __builtin_choose_expr(constant, a, b)
#ifdef __TINYC__ /* It has no _Static_assert, and nothing but a list of types removes a qualifier there. */
#define TROWEL_VERIFY TROWEL_REQUIRE
#define TROWEL_LET(name, ...) __typeof__(__VA_ARGS__) name = (__VA_ARGS__)
#define TROWEL_PLAIN_CASE(suffix, type) const type * : *(type *)0,
#define TROWEL_PLAIN(type) \
  __typeof__(_Generic((type const *)0, TROWEL_ELEMENT_TYPES(TROWEL_PLAIN_CASE) default : *(type *)0))
#else
#define TROWEL_VERIFY(condition, text) _Static_assert(condition, text)
#define TROWEL_LET(name, ...) __auto_type name = ((void)0, (__VA_ARGS__))
#define TROWEL_PLAIN(type) TROWEL_TYPE(*(type *)0)
#endif
#endif

/* Declares the constant `name`: an axis below `rank`, where -1 is the last. */
#define TROWEL_AXIS_OF(name, axis, rank, operation)                                     \
  TROWEL_VERIFY(__builtin_constant_p(axis), operation ": the axis must be a constant"); \
  TROWEL_CONSTANT(name, (axis) + ((int)(axis) < 0) * (int)(rank));                      \
  TROWEL_VERIFY((int)name >= 0 && (int)name < (int)(rank), operation ": there is no such axis")

/* The statement once for each axis. A loop would keep the arrays that it indexes in memory. */
#define TROWEL_EACH_AXIS(axis, ...)        \
  do {                                     \
    TROWEL_WITH_AXIS(axis, 0, __VA_ARGS__) \
    TROWEL_WITH_AXIS(axis, 1, __VA_ARGS__) \
    TROWEL_WITH_AXIS(axis, 2, __VA_ARGS__) \
    TROWEL_WITH_AXIS(axis, 3, __VA_ARGS__) \
    TROWEL_WITH_AXIS(axis, 4, __VA_ARGS__) \
  } while (0)
#define TROWEL_WITH_AXIS(axis, number, ...) \
  {                                         \
    const int axis = number;                \
    __VA_ARGS__;                            \
  }

/* tl_bitcast(type, value): the same bits as another type of the same size. */
#define tl_bitcast(type, ...) TROWEL_BITCAST(TROWEL_NAME, TROWEL_NAME, type, __VA_ARGS__)
#define TROWEL_BITCAST(from, to, type, ...)                                              \
  __extension__({                                                                        \
    TROWEL_LET(from, __VA_ARGS__);                                                       \
    TROWEL_PLAIN(type) to;                                                               \
    TROWEL_VERIFY(sizeof from == sizeof to, "tl_bitcast: the two types differ in size"); \
    TROWEL_COPY_BYTES(&to, &from, sizeof to);                                            \
    to;                                                                                  \
  })

#ifdef __TINYC__
static inline void trowel_copy_bytes(void *to, const void *from, size_t size) {
  while (size--) ((char *)to)[size] = ((const char *)from)[size];
}
#define TROWEL_COPY_BYTES trowel_copy_bytes
#else
#define TROWEL_COPY_BYTES(to, from, size) __builtin_memcpy((void *)(to), from, size)
#endif

/* Stands for `static inline` on a function that lane bodies call, and is inlined whatever its size. */
#if defined __GNUC__ && !defined __TINYC__
#define tl_inline static inline __attribute__((__always_inline__))
#else
#define tl_inline static inline
#endif

/* A function that is neither inlined nor cloned. `inline` is there so that -O0 drops an unused one; GCC objects to
   that under -Wattributes, which the file must turn off. */
#if defined __GNUC__ && !defined __clang__
#define TROWEL_OUT_OF_LINE static inline __attribute__((__noipa__, __nothrow__, __unused__))
#else
#define TROWEL_OUT_OF_LINE static inline __attribute__((__noinline__, __nothrow__, __unused__))
#endif

#endif
