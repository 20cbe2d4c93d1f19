/* Views: a typed base, a shape and strides in elements, passed by value. A view owns nothing and copies no elements.
   Shapes, offsets and orders are lists in parentheses; an axis is a constant, and -1 is the last. */
#ifndef TROWEL_VIEW_H
#define TROWEL_VIEW_H

#include "access.h"
#include "layout.h"
#include "tile.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

/* tl_view(element, rank): the type, with the members base, shape[rank] and stride[rank]. The rank is 1 to 5. */
#ifdef __cplusplus
template <typename Element, int Rank>
struct trowel_view {
  static_assert(Rank >= 1 && Rank <= TROWEL_MOST_AXES, "a view has one to five axes");
  Element *base;
  tl_index shape[Rank], stride[Rank];
};
#define tl_view(element, rank) trowel_view<element, (rank)>
#else
/* C has no templates, so a family of five structs is declared for each element type. */
#define TROWEL_DEFINE_VIEW(name, element, rank) \
  struct trowel_view_##name##_##rank {          \
    element *base;                              \
    tl_index shape[rank], stride[rank];         \
  } of_rank_##rank;
#define TROWEL_DEFINE_FAMILY(name, element) \
  struct trowel_views_##name {              \
    TROWEL_DEFINE_VIEW(name, element, 1)    \
    TROWEL_DEFINE_VIEW(name, element, 2)    \
    TROWEL_DEFINE_VIEW(name, element, 3)    \
    TROWEL_DEFINE_VIEW(name, element, 4)    \
    TROWEL_DEFINE_VIEW(name, element, 5)    \
  };
#define TROWEL_DEFINE_FAMILIES(suffix, type) \
  TROWEL_DEFINE_FAMILY(suffix, type) TROWEL_DEFINE_FAMILY(const_##suffix, const type)
TROWEL_ELEMENT_TYPES(TROWEL_DEFINE_FAMILIES)

/* clang-format off */
#define TROWEL_FAMILY_CASE(suffix, type) \
  , type *: (struct trowel_views_##suffix *)0, const type *: (struct trowel_views_const_##suffix *)0
#define TROWEL_FAMILY(element) _Generic((element *)0 TROWEL_ELEMENT_TYPES(TROWEL_FAMILY_CASE))
#define tl_view(element, rank) TROWEL_OF_RANK(TROWEL_FAMILY(element), rank)
#define TROWEL_OF_RANK(family, rank)                                                                       \
  __typeof__(_Generic((char (*)[rank])0, char (*)[1]: family->of_rank_1, char (*)[2]: family->of_rank_2,   \
                      char (*)[3]: family->of_rank_3, char (*)[4]: family->of_rank_4, char (*)[5]: family->of_rank_5))
/* clang-format on */
#endif

/* The rank, a constant. The view is not evaluated. */
#define tl_view_rank(view) ((int)(sizeof((view).shape) / sizeof(tl_index)))

/* tl_make_view(base, shape[, strides]): without strides, the view is dense and row-major. */
#define tl_make_view(...)                                                                                          \
  TROWEL_EITHER(2, TROWEL_MAKE_DENSE, 3, TROWEL_MAKE_STRIDED, "tl_make_view(base, shape[, strides])", __VA_ARGS__) \
  (TROWEL_NAME, __VA_ARGS__)

/* A dense view whose axes run from the fastest to the slowest in `order`: (0, 1) is column-major. */
#define tl_make_ordered_view(base, shape, order) TROWEL_MAKE_ORDERED(TROWEL_NAME, base, shape, order)

/* The view of a whole tile. */
#define tl_view_of(tile) TROWEL_VIEW_OF(TROWEL_NAME, TROWEL_NAME, tile)

/* tl_at(view, i, j, ...): the address of an element. tl_inside(view, i, j, ...): whether there is one. */
#define tl_at(view, ...) TROWEL_AT(TROWEL_NAME, view, (__VA_ARGS__))
#define tl_inside(view, ...) TROWEL_INSIDE(TROWEL_NAME, view, (__VA_ARGS__))

/* tl_view_load(view, indices[, other]) and tl_view_store(view, indices, value): masked by tl_inside. */
#define tl_view_load(...)                                                                                           \
  TROWEL_EITHER(2, TROWEL_VIEW_LOAD_ZERO, 3, TROWEL_VIEW_LOAD, "tl_view_load(view, indices[, other])", __VA_ARGS__) \
  (TROWEL_NAME, __VA_ARGS__)
#define tl_view_store(view, indices, value) TROWEL_VIEW_STORE(TROWEL_NAME, view, indices, value)

/* tl_subview(view, offsets, sizes[, steps]): element i of an axis is element offset + i * step of the view's. */
#define tl_subview(...)                                                                                               \
  TROWEL_EITHER(3, TROWEL_SUBVIEW_DENSE, 4, TROWEL_SUBVIEW, "tl_subview(view, offsets, sizes[, steps])", __VA_ARGS__) \
  (TROWEL_NAME, __VA_ARGS__)

/* Fixes the index on one axis, which the result lacks. */
#define tl_view_drop(view, axis, index) TROWEL_VIEW_DROP(TROWEL_NAME, view, axis, index)
/* Inserts an axis of extent 1, which is `axis` of the result. */
#define tl_view_expand_dims(view, axis) TROWEL_VIEW_EXPAND(TROWEL_NAME, view, axis)
/* Reverses one axis. */
#define tl_view_flip(view, axis) TROWEL_VIEW_FLIP(TROWEL_NAME, view, axis)
/* Axis k of the result is axis order[k] of the view. */
#define tl_view_permute(view, order) TROWEL_VIEW_PERMUTE(TROWEL_NAME, view, order)
/* The same elements in row-major order. Axes may always split, and may merge where no gap lies between them. */
#define tl_view_reshape(view, shape) TROWEL_VIEW_RESHAPE(TROWEL_NAME, view, shape)
/* Repeats the view along its axes of extent 1, and along any leading axes that it lacks. */
#define tl_view_broadcast(view, shape) TROWEL_VIEW_BROADCAST(TROWEL_NAME, view, shape)
/* The same view with constant elements. */
#define tl_view_const(view) TROWEL_VIEW_CONST(TROWEL_NAME, view)

/* The macros below name their variables after v, and are reached through one above, which has expanded that name. */
#define TROWEL_PART(v, part) TROWEL_JOIN(v, _##part)
#define TROWEL_VIEW_ELEMENT(v) __typeof__(*(v).base)
#define TROWEL_GEOMETRY(v) (v).shape, (v).stride, tl_view_rank(v)

/* Declares the indices `part` of v, one for each axis of the view v. */
#define TROWEL_PER_AXIS(v, part, list, fill, operation)                         \
  TROWEL_VERIFY(TROWEL_LIST_LENGTH(list) == tl_view_rank(v),                    \
                operation ": a list needs one item for each axis of the view"); \
  TROWEL_INDICES(TROWEL_PART(v, part), list, fill)
#define TROWEL_NEW_SHAPE(v, list, operation)                                                              \
  TROWEL_VERIFY(TROWEL_LIST_LENGTH(list) <= TROWEL_MOST_AXES, operation ": a view has one to five axes"); \
  TROWEL_CONSTANT(TROWEL_PART(v, axes), TROWEL_LIST_LENGTH(list));                                        \
  TROWEL_INDICES(TROWEL_PART(v, sizes), list, 1);                                                         \
  TROWEL_CHECKED(trowel_check_shape, operation, TROWEL_PART(v, sizes), TROWEL_PART(v, axes))

/* Yields a view of this type at `start`, whose layout is what fill(&layout, ...) makes. */
#define TROWEL_YIELD_VIEW(v, type, start, fill, ...)                                     \
  trowel_layout TROWEL_PART(v, layout);                                                  \
  type TROWEL_PART(v, result);                                                           \
  fill(&TROWEL_PART(v, layout), __VA_ARGS__);                                            \
  TROWEL_PART(v, result).base = start + TROWEL_PART(v, layout).offset;                   \
  trowel_write_layout(&TROWEL_PART(v, layout), TROWEL_GEOMETRY(TROWEL_PART(v, result))); \
  TROWEL_PART(v, result)
#define TROWEL_YIELD_RANK(v, element, rank, start, ...)                                   \
  typedef element TROWEL_PART(v, scalar);                                                 \
  TROWEL_CONSTANT(TROWEL_PART(v, new_rank), rank);                                        \
  typedef tl_view(TROWEL_PART(v, scalar), TROWEL_PART(v, new_rank)) TROWEL_PART(v, type); \
  TROWEL_YIELD_VIEW(v, TROWEL_PART(v, type), start, __VA_ARGS__)
#define TROWEL_YIELD_ALIKE(v, fill, ...) \
  TROWEL_YIELD_RANK(v, TROWEL_VIEW_ELEMENT(v), tl_view_rank(v), v.base, fill, TROWEL_GEOMETRY(v), __VA_ARGS__)

#define TROWEL_MAKE(v, base, shape, operation, prepare, fill, ...)                                           \
  __extension__({                                                                                            \
    TROWEL_LET(v, &*(base));                                                                                 \
    TROWEL_NEW_SHAPE(v, shape, operation);                                                                   \
    prepare;                                                                                                 \
    TROWEL_YIELD_RANK(v, __typeof__(*v), TROWEL_PART(v, axes), v, fill, TROWEL_PART(v, sizes), __VA_ARGS__); \
  })
#define TROWEL_MAKE_DENSE(v, base, shape) \
  TROWEL_MAKE(v, base, shape, "tl_make_view", (void)0, trowel_row_major_layout, TROWEL_PART(v, axes))
#define TROWEL_MAKE_STRIDED(v, base, shape, strides)                                                        \
  TROWEL_MAKE(v, base, shape, "tl_make_view",                                                               \
              TROWEL_VERIFY(TROWEL_LIST_LENGTH(strides) == TROWEL_LIST_LENGTH(shape),                       \
                            "tl_make_view: each axis needs one stride");                                    \
              TROWEL_INDICES(TROWEL_PART(v, steps), strides, 0), trowel_same_layout, TROWEL_PART(v, steps), \
              TROWEL_PART(v, axes))
#define TROWEL_MAKE_ORDERED(v, base, shape, order)                                               \
  TROWEL_MAKE(v, base, shape, "tl_make_ordered_view",                                            \
              TROWEL_VERIFY(TROWEL_IS_PERMUTATION(order, TROWEL_LIST_LENGTH(shape)),             \
                            "tl_make_ordered_view: the order is not a permutation of the axes"), \
              trowel_dense_layout, TROWEL_SPREAD(TROWEL_FIVE, ~, order, -1))
#define TROWEL_FIVE(unused, a, b, c, d, e) a, b, c, d, e

#define TROWEL_VIEW_OF(v, t, tile)                                                                              \
  __extension__({                                                                                               \
    TROWEL_TILE(t, tile, "tl_view_of");                                                                         \
    TROWEL_EXTENTS(v, t);                                                                                       \
    TROWEL_YIELD_RANK(v, TROWEL_ELEMENT(t), TROWEL_RANK(t), (TROWEL_ELEMENT(t) *)t, trowel_row_major_layout, v, \
                      TROWEL_RANK(t));                                                                          \
  })

/* The address of the element of the view v at an array of indices, and whether it has one. */
#define TROWEL_ADDRESS(v, at) ((v).base + trowel_offset((v).stride, tl_view_rank(v), at))
#define TROWEL_HAS(v, at) trowel_inside((v).shape, tl_view_rank(v), at)
#define TROWEL_INDEXED(v, view, indices, operation, ...) \
  __extension__({                                        \
    TROWEL_LET(v, view);                                 \
    TROWEL_PER_AXIS(v, at, indices, 0, operation);       \
    __VA_ARGS__;                                         \
  })

#define TROWEL_AT(v, view, indices)                                                                 \
  TROWEL_INDEXED(v, view, indices, "tl_at",                                                         \
                 TROWEL_CHECKED(trowel_check_inside, v.shape, tl_view_rank(v), TROWEL_PART(v, at)); \
                 TROWEL_ADDRESS(v, TROWEL_PART(v, at)))
#define TROWEL_INSIDE(v, view, indices) TROWEL_INDEXED(v, view, indices, "tl_inside", TROWEL_HAS(v, TROWEL_PART(v, at)))
#define TROWEL_VIEW_LOAD_ZERO(v, view, indices)    \
  TROWEL_INDEXED(v, view, indices, "tl_view_load", \
                 tl_load(TROWEL_ADDRESS(v, TROWEL_PART(v, at)), TROWEL_HAS(v, TROWEL_PART(v, at))))
#define TROWEL_VIEW_LOAD(v, view, indices, other)  \
  TROWEL_INDEXED(v, view, indices, "tl_view_load", \
                 tl_load(TROWEL_ADDRESS(v, TROWEL_PART(v, at)), TROWEL_HAS(v, TROWEL_PART(v, at)), other))
#define TROWEL_VIEW_STORE(v, view, indices, value)                                                                   \
  TROWEL_INDEXED(v, view, indices, "tl_view_store", TROWEL_VERIFY_WRITABLE(TROWEL_VIEW_ELEMENT(v), "tl_view_store"); \
                 tl_store(TROWEL_ADDRESS(v, TROWEL_PART(v, at)), value, TROWEL_HAS(v, TROWEL_PART(v, at))))

#define TROWEL_SUBVIEW_DENSE(v, view, offsets, sizes) \
  TROWEL_SUBVIEW_WITH(v, view, offsets, sizes, TROWEL_INDICES(TROWEL_PART(v, steps), (1), 1))
#define TROWEL_SUBVIEW(v, view, offsets, sizes, by) \
  TROWEL_SUBVIEW_WITH(v, view, offsets, sizes, TROWEL_PER_AXIS(v, steps, by, 1, "tl_subview"))
#define TROWEL_SUBVIEW_WITH(v, view, offsets, extents, ...)                                                     \
  TROWEL_INDEXED(                                                                                               \
      v, view, offsets, "tl_subview", TROWEL_PER_AXIS(v, sizes, extents, 1, "tl_subview"); __VA_ARGS__;         \
      TROWEL_CHECKED(trowel_check_subview, v.shape, tl_view_rank(v), TROWEL_PART(v, at), TROWEL_PART(v, sizes), \
                     TROWEL_PART(v, steps));                                                                    \
      TROWEL_YIELD_ALIKE(v, trowel_sublayout, TROWEL_PART(v, at), TROWEL_PART(v, sizes), TROWEL_PART(v, steps)))

#define TROWEL_VIEW_DROP(v, view, which, index)                                                                     \
  __extension__({                                                                                                   \
    TROWEL_LET(v, view);                                                                                            \
    TROWEL_AXIS_OF(TROWEL_PART(v, axis), which, tl_view_rank(v), "tl_view_drop");                                   \
    TROWEL_VERIFY(tl_view_rank(v) > 1, "tl_view_drop: a view needs an axis; use tl_at for an element");             \
    const tl_index TROWEL_PART(v, at) = (tl_index)(index);                                                          \
    TROWEL_CHECKED(trowel_check_index, "tl_view_drop", TROWEL_PART(v, axis), TROWEL_PART(v, at),                    \
                   v.shape[TROWEL_PART(v, axis)]);                                                                  \
    TROWEL_YIELD_RANK(v, TROWEL_VIEW_ELEMENT(v), tl_view_rank(v) - 1, v.base, trowel_drop_axis, TROWEL_GEOMETRY(v), \
                      TROWEL_PART(v, axis), TROWEL_PART(v, at));                                                    \
  })
#define TROWEL_VIEW_EXPAND(v, view, which)                                                                            \
  __extension__({                                                                                                     \
    TROWEL_LET(v, view);                                                                                              \
    TROWEL_AXIS_OF(TROWEL_PART(v, axis), which, tl_view_rank(v) + 1, "tl_view_expand_dims");                          \
    TROWEL_VERIFY(tl_view_rank(v) < TROWEL_MOST_AXES, "tl_view_expand_dims: a view has one to five axes");            \
    TROWEL_YIELD_RANK(v, TROWEL_VIEW_ELEMENT(v), tl_view_rank(v) + 1, v.base, trowel_insert_axis, TROWEL_GEOMETRY(v), \
                      TROWEL_PART(v, axis));                                                                          \
  })
#define TROWEL_VIEW_FLIP(v, view, which)                                          \
  __extension__({                                                                 \
    TROWEL_LET(v, view);                                                          \
    TROWEL_AXIS_OF(TROWEL_PART(v, axis), which, tl_view_rank(v), "tl_view_flip"); \
    TROWEL_YIELD_ALIKE(v, trowel_flip_axis, TROWEL_PART(v, axis));                \
  })
#define TROWEL_VIEW_PERMUTE(v, view, order)                                              \
  __extension__({                                                                        \
    TROWEL_LET(v, view);                                                                 \
    TROWEL_VERIFY(TROWEL_IS_PERMUTATION(order, tl_view_rank(v)),                         \
                  "tl_view_permute: the order is not a permutation of the axes");        \
    TROWEL_YIELD_ALIKE(v, trowel_select_axes, TROWEL_SPREAD(TROWEL_FIVE, ~, order, -1)); \
  })
#define TROWEL_VIEW_RESHAPE(v, view, to)                                                                   \
  __extension__({                                                                                          \
    TROWEL_LET(v, view);                                                                                   \
    TROWEL_NEW_SHAPE(v, to, "tl_view_reshape");                                                            \
    TROWEL_CHECKED(trowel_check_reshape, TROWEL_GEOMETRY(v), TROWEL_PART(v, sizes), TROWEL_PART(v, axes)); \
    TROWEL_YIELD_SHAPE(v, trowel_reshape_layout);                                                          \
  })
#define TROWEL_VIEW_BROADCAST(v, view, to)                                                                         \
  __extension__({                                                                                                  \
    TROWEL_LET(v, view);                                                                                           \
    TROWEL_NEW_SHAPE(v, to, "tl_view_broadcast");                                                                  \
    TROWEL_VERIFY(TROWEL_PART(v, axes) >= tl_view_rank(v),                                                         \
                  "tl_view_broadcast: the shape has fewer axes than the view");                                    \
    TROWEL_CHECKED(trowel_check_broadcast, v.shape, tl_view_rank(v), TROWEL_PART(v, sizes), TROWEL_PART(v, axes)); \
    TROWEL_YIELD_SHAPE(v, trowel_broadcast_layout);                                                                \
  })
#define TROWEL_YIELD_SHAPE(v, fill)                                                                    \
  TROWEL_YIELD_RANK(v, TROWEL_VIEW_ELEMENT(v), TROWEL_PART(v, axes), v.base, fill, TROWEL_GEOMETRY(v), \
                    TROWEL_PART(v, sizes), TROWEL_PART(v, axes))
#define TROWEL_VIEW_CONST(v, view)                                                                  \
  __extension__({                                                                                   \
    TROWEL_LET(v, view);                                                                            \
    TROWEL_YIELD_RANK(v, const TROWEL_VIEW_ELEMENT(v), tl_view_rank(v), v.base, trowel_same_layout, \
                      TROWEL_GEOMETRY(v));                                                          \
  })

#endif
