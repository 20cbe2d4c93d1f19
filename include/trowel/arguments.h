/* How macros take their arguments: optional ones, and lists in parentheses. */
#ifndef TROWEL_ARGUMENTS_H
#define TROWEL_ARGUMENTS_H

#include "base.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

/* The macro `then` if exactly `count` arguments follow, else `otherwise`. */
#define TROWEL_IF_COUNT(count, then, otherwise, ...) \
  TROWEL_SECOND(TROWEL_JOIN(TROWEL_EQUAL_##count##_, TROWEL_COUNT(__VA_ARGS__))(then), otherwise, ~)
#define TROWEL_SECOND(...) TROWEL_SECOND_NOW(__VA_ARGS__)
#define TROWEL_SECOND_NOW(first, second, ...) second
#define TROWEL_EQUAL_1_1(then) ~, then
#define TROWEL_EQUAL_2_2(then) ~, then
#define TROWEL_EQUAL_3_3(then) ~, then
#define TROWEL_EQUAL_4_4(then) ~, then
#define TROWEL_EQUAL_5_5(then) ~, then

/* The macro `brief` if `few` arguments follow, or `full` if `many` do. Any other count is an error that shows `form`.
 */
#define TROWEL_EITHER(few, brief, many, full, form, ...) \
  TROWEL_IF_COUNT(few, brief, TROWEL_IF_COUNT(many, full, TROWEL_WRONG_COUNT(form), __VA_ARGS__), __VA_ARGS__)
#define TROWEL_WRONG_COUNT(form) TROWEL_MISUSE("wrong number of arguments; the form is " form) TROWEL_IGNORE
#define TROWEL_IGNORE(...)

/* A list is one to five arguments in parentheses, as Triton's tuples are: (rows, columns). */
#define TROWEL_MOST_AXES 5
#define TROWEL_ITEMS(...) __VA_ARGS__
#define TROWEL_LIST_LENGTH(list) TROWEL_SECOND(TROWEL_PAST_LIST list(), TROWEL_NO_LIST, ~)(list)
#define TROWEL_PAST_LIST(...) TROWEL_AFTER_LIST /* Meets the () only if nothing follows the list. */
#define TROWEL_AFTER_LIST() ~, TROWEL_COUNT_ITEMS
#define TROWEL_COUNT_ITEMS(list) TROWEL_JOIN(TROWEL_COUNT list, u)
#define TROWEL_NO_LIST(list) (TROWEL_MISUSE("a list goes in parentheses, even with one item: (n), (rows, columns)"), 0u)

/* macro(first, a, b, c, d, e): the list's items, then as many of `fill` as make five. */
#define TROWEL_SPREAD(macro, first, list, fill) \
  TROWEL_SPREAD_ITEMS(macro, first, TROWEL_ITEMS list, fill, fill, fill, fill, ~)
#define TROWEL_SPREAD_ITEMS(...) TROWEL_SPREAD_FIVE(__VA_ARGS__)
#define TROWEL_SPREAD_FIVE(macro, first, a, b, c, d, e, ...) macro(first, a, b, c, d, e)

/* Declares an array of five indices. */
#define TROWEL_INDICES(name, list, fill) TROWEL_SPREAD(TROWEL_FIVE_INDICES, name, list, fill)
#define TROWEL_FIVE_INDICES(name, a, b, c, d, e) \
  const tl_index name[] = {(tl_index)(a), (tl_index)(b), (tl_index)(c), (tl_index)(d), (tl_index)(e)}

/* Whether a list of constants holds each axis below `rank` once. */
#define TROWEL_IS_PERMUTATION(order, rank) \
  (TROWEL_LIST_LENGTH(order) == (rank) && TROWEL_SPREAD(TROWEL_AXIS_SET, ~, order, -1) == (1 << (rank)) - 1)
#define TROWEL_AXIS_SET(unused, a, b, c, d, e) \
  (TROWEL_AXIS_BIT(a) | TROWEL_AXIS_BIT(b) | TROWEL_AXIS_BIT(c) | TROWEL_AXIS_BIT(d) | TROWEL_AXIS_BIT(e))
#define TROWEL_AXIS_BIT(axis) (((axis) / 8 == 0 && (axis) + 1 > 0) << ((axis)&7))

#endif
