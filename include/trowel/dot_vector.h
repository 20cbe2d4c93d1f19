/* All that tl_dot knows of the target: its vector registers and their multiply-add.
   A register is a row of 32-bit words whatever it holds. Every function takes a constant `kind` that says what that
   is, so one kernel serves all three types. */
#ifndef TROWEL_DOT_VECTOR_H
#define TROWEL_DOT_VECTOR_H

#include "generic.h"

typedef enum { TROWEL_DOT_FLOAT, TROWEL_DOT_DOUBLE, TROWEL_DOT_INT8 } trowel_dot_kind;

#if defined __AVX512BW__ && defined __AVX512VL__
#define TROWEL_VECTOR_BYTES 64
#elif defined __AVX2__
#define TROWEL_VECTOR_BYTES 32
#else
#define TROWEL_VECTOR_BYTES 16
#endif

#if (TROWEL_VECTOR_BYTES == 64 && defined __x86_64__) || defined __aarch64__
#define TROWEL_VECTOR_REGISTERS 32
#else
#define TROWEL_VECTOR_REGISTERS 16
#endif

/* Instructions are named outright: C has no way to demand a fused multiply-add of vectors, and the compilers' builtins
   differ by vendor, version and width. Each adds the product of operands 1 and 2 to operand 0. */
#define TROWEL_X86(name) name " {%2, %1, %0|%0, %1, %2}"
#if defined __aarch64__
#define TROWEL_REGISTER "w"
#define TROWEL_FUSE_FLOATS "fmla %0.4s, %1.4s, %2.4s"
#define TROWEL_FUSE_DOUBLES "fmla %0.2d, %1.2d, %2.2d"
#elif TROWEL_VECTOR_BYTES == 64 || defined __FMA__
#define TROWEL_FUSE_FLOATS TROWEL_X86("vfmadd231ps")
#define TROWEL_FUSE_DOUBLES TROWEL_X86("vfmadd231pd")
#endif
#if TROWEL_VECTOR_BYTES == 64
#define TROWEL_REGISTER "v"
#elif defined __SSE2__
#define TROWEL_REGISTER "x"
#endif

/* For int8, a word holds TROWEL_WORD_TERMS consecutive terms, whose products one instruction sums.
   Where that instruction takes `a` as unsigned, TROWEL_WORD_BIAS is added to it. */
#if TROWEL_VECTOR_BYTES == 64 && defined __AVX512VNNI__
#define TROWEL_FUSE_BYTES TROWEL_X86("vpdpbusd")
#elif TROWEL_VECTOR_BYTES == 32 && defined __AVXVNNI__
#define TROWEL_FUSE_BYTES TROWEL_X86("%{vex%} vpdpbusd")
#elif defined __aarch64__ && defined __ARM_FEATURE_DOTPROD
#define TROWEL_FUSE_BYTES "sdot %0.4s, %1.16b, %2.16b"
#endif

#if defined TROWEL_FUSE_BYTES
#define TROWEL_WORD_TERMS 4
#elif defined __SSE2__
#define TROWEL_WORD_TERMS 2
#else
#define TROWEL_WORD_TERMS 1
#endif

#if defined TROWEL_FUSE_BYTES && defined __SSE2__
#define TROWEL_WORD_BIAS 0x80808080u
#else
#define TROWEL_WORD_BIAS 0u
#endif

#define TROWEL_VECTOR_WORDS (TROWEL_VECTOR_BYTES / 4)
#define TROWEL_VECTOR_OF(type) type __attribute__((__vector_size__(TROWEL_VECTOR_BYTES)))
typedef TROWEL_VECTOR_OF(uint32_t) trowel_words;
typedef TROWEL_VECTOR_OF(int) trowel_ints;
typedef TROWEL_VECTOR_OF(float) trowel_floats;
typedef TROWEL_VECTOR_OF(double) trowel_doubles;
typedef TROWEL_VECTOR_OF(uint64_t) trowel_long_words;

#define TROWEL_UNROLL _Pragma("GCC unroll 8")

#define TROWEL_FUSE(instruction, sum, a, b) \
  __asm__(instruction : "+" TROWEL_REGISTER(sum) : TROWEL_REGISTER(a), TROWEL_REGISTER(b))

/* Has a vector formed here and once. GCC would load it afresh for each use, or put off an addition and spill. */
TROWEL_INLINE trowel_words trowel_in_register(trowel_words vector) {
#ifdef TROWEL_REGISTER
  __asm__("" : "+" TROWEL_REGISTER(vector));
#endif
  return vector;
}

TROWEL_INLINE trowel_words trowel_multiply_add_words(trowel_words sum, trowel_words a, trowel_words b) {
#if defined TROWEL_FUSE_BYTES
  TROWEL_FUSE(TROWEL_FUSE_BYTES, sum, a, b);
  return sum;
#elif defined __AVX__
  trowel_words pairs;
  __asm__(TROWEL_X86("vpmaddwd") : "=" TROWEL_REGISTER(pairs) : TROWEL_REGISTER(a), TROWEL_REGISTER(b));
  return trowel_in_register(sum + pairs);
#elif defined __SSE2__
  typedef TROWEL_VECTOR_OF(short) shorts;
  return trowel_in_register(sum + (trowel_words)__builtin_ia32_pmaddwd128((shorts)a, (shorts)b));
#else
  return trowel_in_register(sum + a * b);
#endif
}

TROWEL_INLINE trowel_words trowel_multiply_add(trowel_dot_kind kind, trowel_words sum, trowel_words a, trowel_words b) {
  if (kind == TROWEL_DOT_INT8) return trowel_multiply_add_words(sum, a, b);
#ifdef TROWEL_FUSE_FLOATS
  if (kind == TROWEL_DOT_FLOAT) TROWEL_FUSE(TROWEL_FUSE_FLOATS, sum, a, b);
  if (kind == TROWEL_DOT_DOUBLE) TROWEL_FUSE(TROWEL_FUSE_DOUBLES, sum, a, b);
  return sum;
#else
  if (kind == TROWEL_DOT_FLOAT) sum = (trowel_words)((trowel_floats)sum + (trowel_floats)a * (trowel_floats)b);
  if (kind == TROWEL_DOT_DOUBLE) sum = (trowel_words)((trowel_doubles)sum + (trowel_doubles)a * (trowel_doubles)b);
  return trowel_in_register(sum);
#endif
}

/* The bytes of one lane: an element of the accumulator. */
TROWEL_INLINE tl_index trowel_lane_bytes(trowel_dot_kind kind) { return kind == TROWEL_DOT_DOUBLE ? 8 : 4; }

TROWEL_INLINE trowel_words trowel_broadcast(trowel_dot_kind kind, const char *from) {
  const trowel_words zeros = {0};
  if (kind == TROWEL_DOT_DOUBLE) {
    uint64_t long_word;
    __builtin_memcpy(&long_word, from, sizeof long_word);
    return (trowel_words)((trowel_long_words)zeros + long_word);
  }
  uint32_t word;
  __builtin_memcpy(&word, from, sizeof word);
  return zeros + word;
}

TROWEL_INLINE trowel_words trowel_load_vector(const char *from) {
  trowel_words vector;
  __builtin_memcpy(&vector, from, sizeof vector);
  return vector;
}

TROWEL_INLINE void trowel_store_vector(char *to, trowel_words vector) { __builtin_memcpy(to, &vector, sizeof vector); }

/* The mask of the first `count` lanes. */
#if TROWEL_VECTOR_BYTES == 64
TROWEL_INLINE uint16_t trowel_first_words(int count) { return (uint16_t)((1u << count) - 1); }
#elif TROWEL_VECTOR_BYTES == 32
TROWEL_INLINE trowel_ints trowel_first_words(int count) {
  const trowel_ints lanes = {0, 1, 2, 3, 4, 5, 6, 7};
  return lanes < count;
}
#endif

/* Loads the first `count` words, at least one, and zeros the rest. */
TROWEL_INLINE trowel_words trowel_load_words(const char *from, int count) {
#if TROWEL_VECTOR_BYTES == 64
  const trowel_ints zeros = {0};
  return (trowel_words)__builtin_ia32_loaddqusi512_mask((const int *)from, zeros, trowel_first_words(count));
#elif TROWEL_VECTOR_BYTES == 32
  if (count == TROWEL_VECTOR_WORDS) return trowel_load_vector(from);
  return (trowel_words)__builtin_ia32_maskloadd256((const trowel_ints *)from, trowel_first_words(count));
#else
  if (count == TROWEL_VECTOR_WORDS) return trowel_load_vector(from);
  uint32_t first, second = 0, third = 0;
  __builtin_memcpy(&first, from, 4);
  if (count > 1) __builtin_memcpy(&second, from + 4, 4);
  if (count > 2) __builtin_memcpy(&third, from + 8, 4);
  const trowel_words vector = {first, second, third, 0};
  return vector;
#endif
}

/* Stores the first `count` words, at least one. */
TROWEL_INLINE void trowel_store_words(char *to, trowel_words vector, int count) {
#if TROWEL_VECTOR_BYTES == 64
  __builtin_ia32_storedqusi512_mask((int *)to, (trowel_ints)vector, trowel_first_words(count));
#else
  if (count == TROWEL_VECTOR_WORDS) {
    trowel_store_vector(to, vector);
    return;
  }
#if TROWEL_VECTOR_BYTES == 32
  __builtin_ia32_maskstored256((trowel_ints *)to, trowel_first_words(count), (trowel_ints)vector);
#else
  const uint32_t first = vector[0], second = vector[1], third = vector[2];
  __builtin_memcpy(to, &first, 4);
  if (count > 1) __builtin_memcpy(to + 4, &second, 4);
  if (count > 2) __builtin_memcpy(to + 8, &third, 4);
#endif
#endif
}

#endif
