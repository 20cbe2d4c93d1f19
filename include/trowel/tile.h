/* How macros take a tile apart. A tile is an array of up to five axes with constant extents. */
#ifndef TROWEL_TILE_H
#define TROWEL_TILE_H

#include "check.h"
#include "convert.h"
#include "markers.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

/* TROWEL_PEEL(type) is the element of an array type, and any other type itself. */
#ifdef __cplusplus
template <typename Type>
struct trowel_array {
  using element = Type;
  static constexpr bool is_array = false;
};
template <typename Type, size_t Extent>
struct trowel_array<Type[Extent]> {
  using element = Type;
  static constexpr bool is_array = true;
};
#define TROWEL_IS_ARRAY(type) trowel_array<type>::is_array
#define TROWEL_PEEL(type) typename trowel_array<type>::element
#else
#ifdef __TINYC__ /* An array decays there only in ?:, which also promotes. */
#define TROWEL_IS_ARRAY(type) \
  !(TROWEL_IS(type, __typeof__(1 ? *(type *)0 : *(type *)0)) | TROWEL_IS(int, __typeof__(1 ? *(type *)0 : *(type *)0)))
#else
#define TROWEL_IS_ARRAY(type) !TROWEL_IS(type, TROWEL_PLAIN(type))
#endif
#define TROWEL_PEEL(type) __typeof__(*__builtin_choose_expr(TROWEL_IS_ARRAY(type), *(type *)0, (type *)0))
#endif

/* TROWEL_SHAPE(t, type) describes an array type under the name t, for the accessors below. */
#define TROWEL_SHAPE(t, ...) TROWEL_SHAPE_NOW(t, __VA_ARGS__)
#define TROWEL_SHAPE_NOW(t, ...)                                                                                  \
  typedef __VA_ARGS__ t##_0;                                                                                      \
  TROWEL_VERIFY(__builtin_constant_p(sizeof(t##_0)), "a tile needs constant extents; use a view or a lane loop"); \
  TROWEL_LEVEL(t, 0, 1);                                                                                          \
  TROWEL_LEVEL(t, 1, 2);                                                                                          \
  TROWEL_LEVEL(t, 2, 3);                                                                                          \
  TROWEL_LEVEL(t, 3, 4);                                                                                          \
  TROWEL_LEVEL(t, 4, 5);                                                                                          \
  TROWEL_CONSTANT(t##_rank, TROWEL_IS_ARRAY(t##_0) + TROWEL_IS_ARRAY(t##_1) + TROWEL_IS_ARRAY(t##_2) +            \
                                TROWEL_IS_ARRAY(t##_3) + TROWEL_IS_ARRAY(t##_4));                                 \
  TROWEL_VERIFY(!(TROWEL_IS_ARRAY(t##_5)), "a tile has at most five axes");                                       \
  TROWEL_VERIFY(sizeof(t##_0) / sizeof(t##_5) <= 0x7fffffff, "a tile has fewer than 2^31 elements")
#define TROWEL_LEVEL(t, axis, next)           \
  typedef TROWEL_PEEL(t##_##axis) t##_##next; \
  TROWEL_CONSTANT(t##_extent_##axis, sizeof(t##_##axis) / sizeof(t##_##next))

/* Describes a tile or a scalar, which has rank 0, and declares t as its address. */
#define TROWEL_TILE_OR_SCALAR(t, tile) \
  TROWEL_SHAPE(t, __typeof__(tile));   \
  TROWEL_JOIN(t, _0) *const t = &(tile)
#define TROWEL_TILE(t, tile, operation) \
  TROWEL_TILE_OR_SCALAR(t, tile);       \
  TROWEL_VERIFY(TROWEL_RANK(t) > 0, operation ": a tile is an array, not a pointer or a scalar")

/* The same two for what an operation writes. */
#define TROWEL_RESULT(t, tile, operation) \
  TROWEL_TILE_OR_SCALAR(t, tile);         \
  TROWEL_VERIFY_WRITABLE(TROWEL_ELEMENT(t), operation)
#define TROWEL_RESULT_TILE(t, tile, operation) \
  TROWEL_TILE(t, tile, operation);             \
  TROWEL_VERIFY_WRITABLE(TROWEL_ELEMENT(t), operation)

/* Axes past the rank, or before 0, have extent 1. */
#define TROWEL_ELEMENT(t) TROWEL_JOIN(t, _5)
#define TROWEL_RANK(t) ((int)TROWEL_JOIN(t, _rank))
#define TROWEL_SIZE(t) TROWEL_AFTER(t, -1)
#define TROWEL_DIMENSION(t, digit) ((int)TROWEL_JOIN(t, _extent_##digit))
#define TROWEL_ALONG(t, axis) TROWEL_PRODUCT(t, ==, axis)
#define TROWEL_BEFORE(t, axis) TROWEL_PRODUCT(t, <, axis)
#define TROWEL_AFTER(t, axis) TROWEL_PRODUCT(t, >, axis)
#define TROWEL_PRODUCT(t, relation, axis)                                                                            \
  (TROWEL_FACTOR(t, 0, relation, axis) * TROWEL_FACTOR(t, 1, relation, axis) * TROWEL_FACTOR(t, 2, relation, axis) * \
   TROWEL_FACTOR(t, 3, relation, axis) * TROWEL_FACTOR(t, 4, relation, axis))
#define TROWEL_FACTOR(t, digit, relation, axis) (1 + (digit relation(int)(axis)) * (TROWEL_DIMENSION(t, digit) - 1))
#define TROWEL_DIMENSIONS(t) \
  [TROWEL_DIMENSION(         \
      t, 0)][TROWEL_DIMENSION(t, 1)][TROWEL_DIMENSION(t, 2)][TROWEL_DIMENSION(t, 3)][TROWEL_DIMENSION(t, 4)]

/* Declares an array of the five extents. */
#define TROWEL_EXTENTS(name, t)                                                                     \
  TROWEL_FIVE_INDICES(name, TROWEL_DIMENSION(t, 0), TROWEL_DIMENSION(t, 1), TROWEL_DIMENSION(t, 2), \
                      TROWEL_DIMENSION(t, 3), TROWEL_DIMENSION(t, 4))

/* Whether test(digit, ...) holds on all five axes. */
#define TROWEL_ALL_AXES(test, ...) \
  (test(0, __VA_ARGS__) & test(1, __VA_ARGS__) & test(2, __VA_ARGS__) & test(3, __VA_ARGS__) & test(4, __VA_ARGS__))
#define TROWEL_AGREES(digit, t, u, except) \
  ((digit == (int)(except)) | (TROWEL_DIMENSION(t, digit) == TROWEL_DIMENSION(u, digit)))
#define TROWEL_SAME_SHAPE_BUT(t, u, axis) \
  ((TROWEL_RANK(t) == TROWEL_RANK(u)) & TROWEL_ALL_AXES(TROWEL_AGREES, t, u, axis))
#define TROWEL_SAME_SHAPE(t, u) TROWEL_SAME_SHAPE_BUT(t, u, -1)

/* Whether t is u without one axis. */
#define TROWEL_SKIPS(digit, t, u, axis) (TROWEL_DIMENSION(t, digit) == TROWEL_ALONG(u, digit + (digit >= (int)(axis))))
#define TROWEL_LACKS_AXIS(t, u, axis) \
  ((TROWEL_RANK(t) + 1 == TROWEL_RANK(u)) & TROWEL_ALL_AXES(TROWEL_SKIPS, t, u, axis))

/* The tile as an array of another shape: TROWEL_AS(t, [2][8]), with five axes, or flat. */
#define TROWEL_AS(t, dimensions) (*(TROWEL_ELEMENT(t)(*) dimensions)t)
#define TROWEL_AXES(t) TROWEL_AS(t, TROWEL_DIMENSIONS(t))
#define TROWEL_FLAT(t) TROWEL_AS(t, [TROWEL_SIZE(t)])

/* Declares `name` as an element, widened if it is a small float. */
#define TROWEL_READ(name, ...)                          \
  TROWEL_LET(TROWEL_JOIN(name, _element), __VA_ARGS__); \
  TROWEL_LET(name, TROWEL_WIDEN(TROWEL_JOIN(name, _element)))

/* The type that such an element has in arithmetic. */
#define TROWEL_SUM_TYPE(t) __typeof__(+(TROWEL_ARITHMETIC(TROWEL_ELEMENT(t)))0)

/* How many elements of a type the plugin's vectors hold; 1 without it. It chooses between algorithms. */
#if !defined TROWEL_PLUGIN
#define TROWEL_LANES_OF(type) 1
#elif defined __AVX512F__
#define TROWEL_LANES_OF(type) (int)(64 / sizeof(type))
#elif defined __AVX2__
#define TROWEL_LANES_OF(type) (int)(32 / sizeof(type))
#else
#define TROWEL_LANES_OF(type) (int)(16 / sizeof(type))
#endif

/* A lane loop of constant extent. One lane leaves no loop, so that the plugin sees only the axes that exist. */
#define TROWEL_LANES(lane, extent, ...)                                                       \
  for (tl_index lane = 0; (extent) == 1 ? true : TROWEL_MARK_LANE(lane) < (extent); lane++) { \
    __VA_ARGS__;                                                                              \
    if ((extent) == 1) break;                                                                 \
  }

/* Lanes over the whole tile: trowel_i0 to trowel_i4, which TROWEL_HERE subscripts with. */
#define TROWEL_EACH_ELEMENT(t, ...)                                                      \
  TROWEL_LANES(trowel_i0, TROWEL_DIMENSION(t, 0),                                        \
               TROWEL_LANES(trowel_i1, TROWEL_DIMENSION(t, 1),                           \
                            TROWEL_LANES(trowel_i2, TROWEL_DIMENSION(t, 2),              \
                                         TROWEL_LANES(trowel_i3, TROWEL_DIMENSION(t, 3), \
                                                      TROWEL_LANES(trowel_i4, TROWEL_DIMENSION(t, 4), __VA_ARGS__)))))
#define TROWEL_HERE [trowel_i0][trowel_i1][trowel_i2][trowel_i3][trowel_i4]

#define TROWEL_VERIFY_ELEMENTS(t, u, operation) \
  TROWEL_VERIFY(TROWEL_IS(TROWEL_ELEMENT(t), TROWEL_ELEMENT(u)), operation ": the element types differ")

#define TROWEL_VERIFY_INTEGERS(t, operation) \
  TROWEL_VERIFY(TROWEL_IS_INTEGER(TROWEL_ELEMENT(t)), operation ": the indices must be integers")
#define TROWEL_VERIFY_WRITABLE(element, operation) \
  TROWEL_VERIFY(!TROWEL_IS(element *, const element *), operation ": cannot write where the elements are const")

/* Refuses a result that is spelled as its input; TROWEL_CHECK finds every other overlap. */
#if defined __GNUC__ && !defined __TINYC__
#define TROWEL_SPELLED_APART(out, in) (__builtin_strcmp(#out, #in) != 0)
#else
#define TROWEL_SPELLED_APART(out, in) 1
#endif
#define TROWEL_VERIFY_APART(t, out, u, in, operation)                                               \
  TROWEL_VERIFY(TROWEL_SPELLED_APART(out, in), operation ": the result must be a tile of its own"); \
  TROWEL_CHECKED(trowel_check_apart, operation, (uintptr_t)t, sizeof *t, (uintptr_t)u, sizeof *u)

#endif
