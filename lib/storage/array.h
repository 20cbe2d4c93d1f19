/* Arrays whose element width is known only at run time. */
#ifndef TROWEL_LIB_ARRAY_H
#define TROWEL_LIB_ARRAY_H

#include "../support.h"

/* Unsigned integers of 1, 2, 4 or 8 bytes, or values of up to 16. */
typedef struct {
  void *data;
  int width;
  bool is_borrowed; /* Someone else's memory: never written or freed. */
} Array;

/* How many elements a loop handles at once, so that its temporaries stay in the first-level cache. */
enum { TILE = USUAL_OR_FUZZING(512, 8) };

/* Call a SPECIALISED function with the width of an integer, or of any element, as a constant first argument. */
#define BY_WIDTH(width, function, ...)       \
  ((width) == 4   ? function(4, __VA_ARGS__) \
   : (width) == 2 ? function(2, __VA_ARGS__) \
   : (width) == 8 ? function(8, __VA_ARGS__) \
                  : function(1, __VA_ARGS__))
#define BY_ANY_WIDTH(width, function, ...) \
  ((width) == 16 ? function(16, __VA_ARGS__) : BY_WIDTH(width, function, __VA_ARGS__))

/* For loops that must compute in the elements' own type, so that a vector holds as many as it can:
   define(name_1, uint8_t) and so on, and a call of the one for a width. */
#define FOR_EACH_INTEGER(define, name) \
  define(name##_1, uint8_t) define(name##_2, uint16_t) define(name##_4, uint32_t) define(name##_8, uint64_t)
#define BY_INTEGER(width, name, ...)      \
  ((width) == 4   ? name##_4(__VA_ARGS__) \
   : (width) == 2 ? name##_2(__VA_ARGS__) \
   : (width) == 8 ? name##_8(__VA_ARGS__) \
                  : name##_1(__VA_ARGS__))

SPECIALISED uint64_t load_integer(int width, const void *data, tl_index at) {
  return tl_sparse_at((tl_sparse_view){.data = data, .bits = 8 * width}, at);
}

SPECIALISED void store_integer(int width, void *data, tl_index at, uint64_t integer) {
  switch (width) {
  case 1: ((uint8_t *)data)[at] = integer; break;
  case 2: ((uint16_t *)data)[at] = integer; break;
  case 4: ((uint32_t *)data)[at] = integer; break;
  default: ((uint64_t *)data)[at] = integer;
  }
}

SPECIALISED void move_element(int width, void *to, tl_index to_at, const void *from, tl_index from_at) {
  memcpy((char *)to + to_at * width, (const char *)from + from_at * width, width);
}

SPECIALISED tl_index array_get(Array array, tl_index at) { return load_integer(array.width, array.data, at); }
SPECIALISED void array_set(Array array, tl_index at, tl_index to) { store_integer(array.width, array.data, at, to); }
SPECIALISED void *array_at(Array array, tl_index at) { return (char *)array.data + at * array.width; }

SPECIALISED Array borrow(const void *data, int width) { return (Array){(void *)data, width, true}; }
SPECIALISED Array array_from(Array array, tl_index first) { return borrow(array_at(array, first), array.width); }

static inline int narrowest_width(tl_index largest) {
  return largest <= UINT8_MAX ? 1 : largest <= UINT16_MAX ? 2 : largest <= UINT32_MAX ? 4 : 8;
}

static inline tl_index largest_of_width(int width) { return width == 8 ? PTRDIFF_MAX : ((tl_index)1 << 8 * width) - 1; }

static inline void array_free(Array *array) {
  if (!array->is_borrowed) free(array->data);
  array->data = NULL;
  array->is_borrowed = false;
}

/* Moves an array out of its holder. */
static inline Array array_take(Array *array) {
  Array taken = *array;
  array->data = NULL;
  return taken;
}

static inline Status array_allocate(Array *array, tl_index count, int width) {
  *array = (Array){allocate(count, width), width, false};
  return array->data ? TL_SPARSE_OK : TL_SPARSE_NO_MEMORY;
}

static inline Status array_allocate_zeros(Array *array, tl_index count, int width) {
  *array = (Array){trowel_allocate_zeros(count, width), width, false};
  return array->data ? TL_SPARSE_OK : TL_SPARSE_NO_MEMORY;
}

/* Makes the array its own memory, of this width and capacity, and keeps its first `count` elements. */
Status trowel_array_reshape(Array *array, tl_index count, tl_index capacity, int width);

/* Gives back the memory past `count` elements of an array that owns it, unless that is little. */
Status trowel_array_trim(Array *array, tl_index count);

/* Copies elements, widening or narrowing integers. Arrays of one width may overlap. */
void trowel_array_copy(Array to, Array from, tl_index count);

/* to[k] = from[positions[k] & mask], for arrays of one width. */
void trowel_array_gather(Array to, Array from, const uint64_t *positions, uint64_t mask, tl_index count);

typedef struct {
  uint64_t least, most;
} Range;

/* {0, 0} if there are no elements. */
Range trowel_array_range(Array array, tl_index count);

/* How far apart neighbouring elements are, going by two samples. It decides whether prefetching is worth its cost. */
tl_index trowel_array_spread(Array array, tl_index count);

/* The first position in [first, end) of a sorted array whose element is at least `wanted`, or else `end`. */
tl_index trowel_array_search(Array array, tl_index first, tl_index end, tl_index wanted);

/* The parent whose run, by `pointers`, holds a position. */
static inline tl_index find_parent(Array pointers, tl_index parents, tl_index position) {
  return trowel_array_search(pointers, 0, parents, position + 1) - 1;
}

/* Lists the parents of `count` consecutive positions, none of which is before `parent`.
   It may write PARENTS_SLACK more. */
enum { PARENTS_SLACK = 16 };
void trowel_list_parents(uint64_t *parents, tl_index first, tl_index count, Array pointers, tl_index parent);

#endif
