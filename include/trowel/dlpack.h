/* Views to and from DLPack tensors, with no copy. trowel.h leaves this header out, because it needs DLPack's. */
#ifndef TROWEL_DLPACK_H
#define TROWEL_DLPACK_H

#include <dlpack/dlpack.h>

#include "convert.h"
#include "view.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

/* A DLTensor only points at its shape and strides; this holds all three. A copy still points into the original. */
typedef struct tl_dlpack {
  DLTensor tensor;
  int64_t shape[TROWEL_MOST_AXES], strides[TROWEL_MOST_AXES];
} tl_dlpack;

/* Describes the view in `*holder`, and yields its DLTensor *. */
#define tl_view_to_dlpack(holder, view) TROWEL_TO_DLPACK(TROWEL_NAME, holder, view)

/* Makes `*view_pointer` a view of the tensor and yields null, or leaves it alone and yields the reason as text. */
#define tl_view_from_dlpack(view_pointer, tensor) TROWEL_FROM_DLPACK(TROWEL_NAME, TROWEL_NAME, view_pointer, tensor)

/* The codes that DLPack 0.8 and 1.1 added, which older headers do not name. */
enum { TROWEL_DL_BOOL = 6, TROWEL_DL_E4M3 = 10, TROWEL_DL_E5M2 = 12, TROWEL_DL_E8M0 = 14 };

#define TROWEL_DL_CODE(type)                                         \
  (TROWEL_IS(type, bool)                       ? (int)TROWEL_DL_BOOL \
   : TROWEL_IS(type, tl_e4m3)                  ? (int)TROWEL_DL_E4M3 \
   : TROWEL_IS(type, tl_e5m2)                  ? (int)TROWEL_DL_E5M2 \
   : TROWEL_IS(type, tl_e8m0)                  ? (int)TROWEL_DL_E8M0 \
   : TROWEL_IS(type, tl_bf16)                  ? (int)kDLBfloat      \
   : TROWEL_SUBSETS(type) != 0                 ? (int)kDLFloat       \
   : TROWEL_IS_SIGNED(TROWEL_ARITHMETIC(type)) ? (int)kDLInt         \
                                               : (int)kDLUInt)
#define TROWEL_DL_TYPE(type)                                                          \
  (__extension__({ TROWEL_VERIFY(sizeof(type) <= 8, "DLPack has no long double"); }), \
   trowel_dl_type(TROWEL_DL_CODE(type), sizeof(type)))

#define TROWEL_TO_DLPACK(v, holder, view)                                                         \
  __extension__({                                                                                 \
    TROWEL_LET(v, view);                                                                          \
    typedef TROWEL_VIEW_ELEMENT(v) TROWEL_PART(v, scalar);                                        \
    trowel_to_dlpack(holder, v.base, TROWEL_GEOMETRY(v), TROWEL_DL_TYPE(TROWEL_PART(v, scalar))); \
  })
#define TROWEL_FROM_DLPACK(v, t, view_pointer, tensor)                                                          \
  __extension__({                                                                                               \
    TROWEL_LET(v, view_pointer);                                                                                \
    const DLTensor *const t = (tensor);                                                                         \
    typedef TROWEL_VIEW_ELEMENT(*v) TROWEL_PART(v, scalar);                                                     \
    const char *const TROWEL_PART(v, fault) =                                                                   \
        trowel_dlpack_fault(t, tl_view_rank(*v), TROWEL_DL_TYPE(TROWEL_PART(v, scalar)));                       \
    if (!TROWEL_PART(v, fault)) v->base = (TROWEL_PART(v, scalar) *)trowel_from_dlpack(t, TROWEL_GEOMETRY(*v)); \
    TROWEL_PART(v, fault);                                                                                      \
  })

static inline DLDataType trowel_dl_type(int code, size_t size) {
  DLDataType type = {(uint8_t)code, (uint8_t)(8 * size), 1};
  return type;
}

static inline DLTensor *trowel_to_dlpack(tl_dlpack *holder, const void *base, const tl_index *shape,
                                         const tl_index *stride, int rank, DLDataType type) {
  DLTensor tensor = {(void *)(uintptr_t)base, {kDLCPU, 0}, rank, type, holder->shape, holder->strides, 0};
  for (int axis = 0; axis < rank; axis++) {
    holder->shape[axis] = shape[axis];
    holder->strides[axis] = stride[axis];
  }
  holder->tensor = tensor;
  return &holder->tensor;
}

/* Why the tensor cannot be a view of this rank and type, or null. */
static inline const char *trowel_dlpack_fault(const DLTensor *tensor, int rank, DLDataType type) {
  if (!tensor) return "the tensor is null";
  DLDeviceType device = tensor->device.device_type;
  if (device != kDLCPU && device != kDLCUDAHost && device != kDLROCMHost) return "the tensor is not in host memory";
  if (tensor->ndim != rank) return "the tensor's rank is not the view's";
  if (tensor->dtype.code != type.code || tensor->dtype.bits != type.bits || tensor->dtype.lanes != 1)
    return "the tensor's element type is not the view's";
  if (!tensor->shape) return "the tensor has no shape";
  if (((uintptr_t)tensor->data + tensor->byte_offset) % (type.bits / 8U))
    return "the tensor's elements are not aligned";
  bool is_empty = false;
  int64_t room = PTRDIFF_MAX;
  for (int axis = 0; axis < rank; axis++) {
    if (tensor->shape[axis] < 0) return "the tensor has a negative extent";
    if (tensor->shape[axis] > 0) room /= tensor->shape[axis];
    is_empty |= tensor->shape[axis] == 0;
  }
  if (room == 0) return "the tensor has more elements than tl_index can count";
  return tensor->data || is_empty ? NULL : "the tensor has elements but no data";
}

/* Fills the shape and strides, and returns the base. A tensor without strides is dense and row-major. */
static inline void *trowel_from_dlpack(const DLTensor *tensor, tl_index *shape, tl_index *stride, int rank) {
  tl_index dense = 1;
  for (int axis = rank - 1; axis >= 0; axis--) {
    shape[axis] = (tl_index)tensor->shape[axis];
    stride[axis] = tensor->strides ? (tl_index)tensor->strides[axis] : dense;
    dense *= shape[axis];
  }
  return tensor->data ? (char *)tensor->data + tensor->byte_offset : NULL;
}

#endif
