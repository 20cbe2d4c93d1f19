/* The arithmetic behind views, free of element types. Every function is inlined and indexes only by constants, so that
   the compiler replaces a layout by scalars before the plugin runs. */
#ifndef TROWEL_LAYOUT_H
#define TROWEL_LAYOUT_H

#include "check.h"

/* Axes past the rank have extent 1 and stride 0. `offset` is how far the operations have moved the base. */
typedef struct trowel_layout {
  tl_index offset, shape[TROWEL_MOST_AXES], stride[TROWEL_MOST_AXES];
} trowel_layout;

TROWEL_INLINE void trowel_set_axis(trowel_layout *layout, int axis, tl_index extent, tl_index stride) {
  layout->shape[axis] = extent;
  layout->stride[axis] = stride;
}

/* Sets an axis from axis `from` of these arrays, or to a unit axis where they have none. */
TROWEL_INLINE void trowel_take_axis(trowel_layout *layout, int axis, const tl_index *shape, const tl_index *stride,
                                    int rank, int from) {
  bool exists = from >= 0 && from < rank;
  trowel_set_axis(layout, axis, exists ? shape[from] : 1, exists ? stride[from] : 0);
}

TROWEL_INLINE tl_index trowel_offset(const tl_index *stride, int rank, const tl_index *at) {
  tl_index offset = 0;
  TROWEL_EACH_AXIS(axis, {
    if (axis < rank) offset += at[axis] * stride[axis];
  });
  return offset;
}

/* With & in place of &&, a stencil on views is several times slower without the plugin. */
TROWEL_INLINE bool trowel_inside(const tl_index *shape, int rank, const tl_index *at) {
  bool inside = true;
  TROWEL_EACH_AXIS(axis, {
    if (axis < rank) inside = inside && at[axis] >= 0 && at[axis] < shape[axis];
  });
  return inside;
}

TROWEL_INLINE void trowel_write_layout(const trowel_layout *layout, tl_index *shape, tl_index *stride, int rank) {
  TROWEL_EACH_AXIS(axis, {
    if (axis < rank) shape[axis] = layout->shape[axis], stride[axis] = layout->stride[axis];
  });
}

/* Each function from here on fills `to`, from a view's arrays and rank and its own arguments. */
#define TROWEL_LAYOUT_FROM trowel_layout *to, const tl_index *shape, const tl_index *stride, int rank

/* Axis k of the result is the axis that the k-th of a to e names, or a new unit axis for -1. */
TROWEL_INLINE void trowel_select_axes(TROWEL_LAYOUT_FROM, int a, int b, int c, int d, int e) {
  to->offset = 0;
  trowel_take_axis(to, 0, shape, stride, rank, a);
  trowel_take_axis(to, 1, shape, stride, rank, b);
  trowel_take_axis(to, 2, shape, stride, rank, c);
  trowel_take_axis(to, 3, shape, stride, rank, d);
  trowel_take_axis(to, 4, shape, stride, rank, e);
}

TROWEL_INLINE void trowel_same_layout(TROWEL_LAYOUT_FROM) {
  trowel_select_axes(to, shape, stride, rank, 0, 1, 2, 3, 4);
}

TROWEL_INLINE void trowel_pack_axis(trowel_layout *to, const tl_index *shape, int axis, tl_index *step) {
  if (axis < 0) return;
  trowel_set_axis(to, axis, shape[axis], *step);
  *step *= shape[axis];
}

/* Packs the shape with no gaps; a to e name its axes from the fastest to the slowest. */
TROWEL_INLINE void trowel_dense_layout(trowel_layout *to, const tl_index *shape, int a, int b, int c, int d, int e) {
  tl_index step = 1;
  trowel_same_layout(to, shape, shape, 0);
  trowel_pack_axis(to, shape, a, &step);
  trowel_pack_axis(to, shape, b, &step);
  trowel_pack_axis(to, shape, c, &step);
  trowel_pack_axis(to, shape, d, &step);
  trowel_pack_axis(to, shape, e, &step);
}

TROWEL_INLINE void trowel_row_major_layout(trowel_layout *to, const tl_index *shape, int rank) {
  trowel_dense_layout(to, shape, rank - 1, rank - 2, rank - 3, rank - 4, rank - 5);
}

TROWEL_INLINE void trowel_sublayout(TROWEL_LAYOUT_FROM, const tl_index *first, const tl_index *size,
                                    const tl_index *step) {
  trowel_same_layout(to, shape, stride, rank);
  to->offset = trowel_offset(stride, rank, first);
  TROWEL_EACH_AXIS(axis, {
    if (axis < rank) trowel_set_axis(to, axis, size[axis], stride[axis] * step[axis]);
  });
}

TROWEL_INLINE void trowel_drop_axis(TROWEL_LAYOUT_FROM, int dropped, tl_index index) {
  TROWEL_EACH_AXIS(axis, trowel_take_axis(to, axis, shape, stride, rank, axis + (axis >= dropped)));
  to->offset = index * stride[dropped];
}

TROWEL_INLINE void trowel_insert_axis(TROWEL_LAYOUT_FROM, int added) {
  TROWEL_EACH_AXIS(axis, trowel_take_axis(to, axis, shape, stride, rank, axis == added ? -1 : axis - (axis > added)));
  to->offset = 0;
}

TROWEL_INLINE void trowel_flip_axis(TROWEL_LAYOUT_FROM, int axis) {
  trowel_same_layout(to, shape, stride, rank);
  to->offset = ((shape[axis] > 1 ? shape[axis] : 1) - 1) * stride[axis];
  to->stride[axis] = -stride[axis];
}

TROWEL_INLINE void trowel_broadcast_layout(TROWEL_LAYOUT_FROM, const tl_index *new_shape, int new_rank) {
  TROWEL_EACH_AXIS(axis, {
    trowel_take_axis(to, axis, shape, stride, rank, axis + rank - new_rank);
    trowel_set_axis(to, axis, new_shape[axis], to->shape[axis] == new_shape[axis] ? to->stride[axis] : 0);
  });
  to->offset = 0;
}

/* The offset of the n-th element in row-major order: n last strides, and an axis's gap each time that it steps.
   A dense view has no gaps, which the compiler sees, so that no division remains. */
TROWEL_INLINE tl_index trowel_nth_offset(const tl_index *shape, const tl_index *stride, int rank, tl_index n) {
  tl_index offset = n * stride[rank - 1];
  TROWEL_EACH_AXIS(back, {
    int inner = rank - 1 - back;
    if (inner > 0) {
      n /= shape[inner] > 0 ? shape[inner] : 1;
      offset += n * (stride[inner - 1] - shape[inner] * stride[inner]);
    }
  });
  return offset;
}

TROWEL_INLINE void trowel_reshape_layout(TROWEL_LAYOUT_FROM, const tl_index *new_shape, int new_rank) {
  trowel_row_major_layout(to, new_shape, new_rank);
  TROWEL_EACH_AXIS(axis, to->stride[axis] = trowel_nth_offset(shape, stride, rank, to->stride[axis]));
}

#ifdef TROWEL_CHECK

static inline void trowel_check_shape(const char *position, const char *operation, const tl_index *shape, int rank) {
  for (int axis = 0; axis < rank; axis++)
    trowel_check(position, shape[axis] >= 0, "%s: axis %d has the negative extent %td", operation, axis, shape[axis]);
}

static inline void trowel_check_inside(const char *position, const tl_index *shape, int rank, const tl_index *at) {
  for (int axis = 0; axis < rank; axis++) trowel_check_index(position, "tl_at", axis, at[axis], shape[axis]);
}

static inline void trowel_check_subview(const char *position, const tl_index *shape, int rank, const tl_index *first,
                                        const tl_index *size, const tl_index *step) {
  trowel_check_shape(position, "tl_subview", size, rank);
  for (int axis = 0; axis < rank; axis++) {
    tl_index last = first[axis] + (size[axis] - 1) * step[axis], extent = shape[axis];
    bool fits = size[axis] == 0 || (first[axis] >= 0 && first[axis] < extent && last >= 0 && last < extent);
    trowel_check(position, fits, "tl_subview: offset %td, size %td and step %td leave axis %d, of extent %td",
                 first[axis], size[axis], step[axis], axis, extent);
  }
}

static inline void trowel_check_broadcast(const char *position, const tl_index *shape, int rank,
                                          const tl_index *new_shape, int new_rank) {
  for (int axis = 0; axis < rank; axis++) {
    tl_index wanted = new_shape[axis + new_rank - rank];
    trowel_check(position, shape[axis] == 1 || shape[axis] == wanted,
                 "tl_view_broadcast: axis %d has extent %td, not 1, and cannot become %td", axis, shape[axis], wanted);
  }
}

static inline tl_index trowel_count_from(const tl_index *shape, int axis, int rank) {
  return axis < rank ? shape[axis] * trowel_count_from(shape, axis + 1, rank) : 1;
}

/* Strides can express a reshape if the new shape has a boundary between axes at every gap of the old one. */
static inline void trowel_check_reshape(const char *position, const tl_index *shape, const tl_index *stride, int rank,
                                        const tl_index *new_shape, int new_rank) {
  tl_index count = trowel_count_from(shape, 0, rank), new_count = trowel_count_from(new_shape, 0, new_rank);
  trowel_check(position, count == new_count, "tl_view_reshape: %td elements cannot become %td", count, new_count);
  for (int axis = 0, outer = -1; axis < rank && count > 0; axis++) {
    if (shape[axis] == 1) continue;
    bool fits = outer < 0 || stride[outer] == shape[axis] * stride[axis];
    for (int new_axis = 0; new_axis < new_rank; new_axis++)
      fits |= trowel_count_from(new_shape, new_axis, new_rank) == trowel_count_from(shape, axis, rank);
    trowel_check(position, fits, "tl_view_reshape: axes %d and %d, of strides %td and %td, cannot merge", outer, axis,
                 stride[outer < 0 ? 0 : outer], stride[axis]);
    outer = axis;
  }
}

#endif

#endif
