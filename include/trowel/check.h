/* Run-time checks. They exist only under -DTROWEL_CHECK, where a failure prints its position and values and aborts. */
#ifndef TROWEL_CHECK_H
#define TROWEL_CHECK_H

#include "generic.h"

/* tl_assert(condition, format, ...): Triton's device_assert, with a message as printf takes it.
   Without TROWEL_CHECK nothing is evaluated. */
#define tl_assert(condition, ...) TROWEL_CHECKED(trowel_check, condition, __VA_ARGS__)

#ifdef TROWEL_CHECK

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Calls a checking function, whose first parameter is the position of the user's line. */
#define TROWEL_CHECKED(check, ...) check(__FILE__ ":" TROWEL_QUOTE(__LINE__), __VA_ARGS__)
#define TROWEL_QUOTE(number) TROWEL_QUOTE_NOW(number)
#define TROWEL_QUOTE_NOW(number) #number

__attribute__((__format__(__printf__, 3, 4))) static inline void trowel_check(const char *position, bool holds,
                                                                              const char *format, ...) {
  if (holds) return;
  va_list values;
  va_start(values, format);
  fprintf(stderr, "%s: trowel: ", position);
  vfprintf(stderr, format, values);
  fputc('\n', stderr);
  va_end(values);
  abort();
}

static inline void trowel_check_index(const char *position, const char *operation, int axis, tl_index index,
                                      tl_index extent) {
  trowel_check(position, index >= 0 && index < extent, "%s: index %td is outside axis %d, of extent %td", operation,
               index, axis, extent);
}

static inline void trowel_check_apart(const char *position, const char *operation, uintptr_t out, size_t out_size,
                                      uintptr_t in, size_t in_size) {
  trowel_check(position, out + out_size <= in || in + in_size <= out,
               "%s: the result (%zu bytes at %#jx) overlaps an input (%zu bytes at %#jx)", operation, out_size,
               (uintmax_t)out, in_size, (uintmax_t)in);
}

#else
#define TROWEL_CHECKED(...) ((void)0)
#endif

#endif
