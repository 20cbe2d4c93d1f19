/* Declaring tests, and the machine that they pretend to compile for. */
#ifndef TROWEL_UNIT_H
#define TROWEL_UNIT_H

#include <CUnit/CUnit.h>

#include "core.h"

/* Each test starts with an empty arena, the same random seed and a target of 32 bytes. */
#define TEST(name)                                                                               \
  static void name(void);                                                                        \
  __attribute__((constructor)) static void add_##name(void) { add_test(__FILE__, #name, name); } \
  static void name(void)

void add_test(const char *file, const char *name, void (*run)(void));

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* Fails unless the text, which may be null, has the words in it. */
#define ASSERT_SAYS(text, words) assert_says(text, words, __FILE__, __LINE__)
void assert_says(const char *text, const char *words, const char *file, int line);

/* Like SSE2, AVX2 or AVX-512. Any two pointers may alias, unless one is a declared object's or restrict. */
void set_target(int vector_bytes);

/* An input of the region that is like no other. */
Node *new_input(Type type, Object *object, bool is_restrict);
static inline Node *argument(Type type) { return new_input(type, NULL, false); }

#define I8 scalar_type(KIND_SIGNED, 8)
#define U8 scalar_type(KIND_UNSIGNED, 8)
#define I16 scalar_type(KIND_SIGNED, 16)
#define U16 scalar_type(KIND_UNSIGNED, 16)
#define I32 scalar_type(KIND_SIGNED, 32)
#define U32 scalar_type(KIND_UNSIGNED, 32)
#define I64 INDEX_TYPE
#define U64 SIZE_TYPE_64
#define F32 scalar_type(KIND_FLOAT, 32)
#define F64 scalar_type(KIND_FLOAT, 64)

#endif
