#include "array.h"

#include <malloc.h>

SPECIALISED void convert(int from_width, int to_width, void *restrict to, const void *restrict from, tl_index count) {
  if (from_width == to_width) return;
  for (tl_index at = 0; at < count; at++) store_integer(to_width, to, at, load_integer(from_width, from, at));
}

SPECIALISED void convert_to(int to_width, void *to, Array from, tl_index count) {
  BY_WIDTH(from.width, convert, to_width, to, from.data, count);
}

CLONED static void copy_converting(Array to, Array from, tl_index count) {
  BY_WIDTH(to.width, convert_to, to.data, from, count);
}

void trowel_array_copy(Array to, Array from, tl_index count) {
  if (to.width != from.width)
    copy_converting(to, from, count);
  else if (count > 0)
    memmove(to.data, from.data, count * to.width);
}

Status trowel_array_reshape(Array *array, tl_index count, tl_index capacity, int width) {
  if (array->width == width && !array->is_borrowed) {
    void *data = trowel_resize(array->data, capacity, width);
    if (!data) return TL_SPARSE_NO_MEMORY;
    array->data = data;
    return TL_SPARSE_OK;
  }
  Array reshaped;
  TRY(array_allocate(&reshaped, capacity, width));
  trowel_array_copy(reshaped, *array, count);
  array_free(array);
  *array = reshaped;
  return TL_SPARSE_OK;
}

Status trowel_array_trim(Array *array, tl_index count) {
  size_t bytes = count * array->width;
  if (array->data && malloc_usable_size(array->data) <= bytes + bytes / 4) return TL_SPARSE_OK;
  return trowel_array_reshape(array, count, count, array->width);
}

SPECIALISED void gather(int width, void *to, const void *from, const uint64_t *positions, uint64_t mask,
                        tl_index count) {
#pragma GCC unroll 4
  for (tl_index at = 0; at < count; at++) move_element(width, to, at, from, positions[at] & mask);
}

void trowel_array_gather(Array to, Array from, const uint64_t *positions, uint64_t mask, tl_index count) {
  BY_ANY_WIDTH(from.width, gather, to.data, from.data, positions, mask, count);
}

#define DEFINE_RANGE(name, type)                             \
  SPECIALISED Range name(const type *data, tl_index count) { \
    type least = data[0], most = data[0];                    \
    for (tl_index at = 0; at < count; at++) {                \
      least = data[at] < least ? data[at] : least;           \
      most = data[at] > most ? data[at] : most;              \
    }                                                        \
    return (Range){least, most};                             \
  }
FOR_EACH_INTEGER(DEFINE_RANGE, range)

CLONED static Range find_range(Array array, tl_index count) {
  return BY_INTEGER(array.width, range, array.data, count);
}

Range trowel_array_range(Array array, tl_index count) { return count ? find_range(array, count) : (Range){0, 0}; }

tl_index trowel_array_spread(Array array, tl_index count) {
  enum { SAMPLE = 128 };
  tl_index spread = 0;
  for (int third = 1; third <= 2; third++) {
    tl_index first = share_start(count, third, 3);
    Range range = trowel_array_range(array_from(array, first), lesser(count - first, SAMPLE));
    spread = greater(spread, range.most - range.least);
  }
  return spread;
}

tl_index trowel_array_search(Array array, tl_index first, tl_index end, tl_index wanted) {
  while (first < end) {
    tl_index middle = first + (end - first) / 2;
    if (array_get(array, middle) < wanted)
      first = middle + 1;
    else
      end = middle;
  }
  return first;
}

/* Parents are written in bursts, so that short runs cost no mispredicted branch. */
SPECIALISED void fill_parents(int width, uint64_t *parents, tl_index first, tl_index count, const void *pointers,
                              tl_index parent) {
  for (tl_index at = 0; at < count; parent++) {
    tl_index end = lesser(load_integer(width, pointers, parent + 1) - first, count);
    do {
      for (int lane = 0; lane < PARENTS_SLACK; lane++) parents[at + lane] = parent;
      at += PARENTS_SLACK;
    } while (at < end);
    at = end;
  }
}

CLONED static void list_parents(uint64_t *parents, tl_index first, tl_index count, Array pointers, tl_index parent) {
  BY_WIDTH(pointers.width, fill_parents, parents, first, count, pointers.data, parent);
}

void trowel_list_parents(uint64_t *parents, tl_index first, tl_index count, Array pointers, tl_index parent) {
  list_parents(parents, first, count, pointers, parent);
}
