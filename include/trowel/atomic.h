/* Masked atomic operations on elements of up to 64 bits, with acquire and release order.
   Each takes an optional last argument, a mask. It yields the old value; where the mask is false, it yields zero and
   evaluates nothing else. */
#ifndef TROWEL_ATOMIC_H
#define TROWEL_ATOMIC_H

#include "convert.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

/* tl_atomic_add(pointer, value[, mask]) and kin. Integer sums wrap. Max and min skip a NaN value. */
#define tl_atomic_add(...) TROWEL_ATOMIC(__VA_ARGS__)(TROWEL_NAME, TROWEL_ATOMIC_ADD, ~, __VA_ARGS__)
#define tl_atomic_max(...) TROWEL_ATOMIC(__VA_ARGS__)(TROWEL_NAME, TROWEL_ATOMIC_EXTREME, >, __VA_ARGS__)
#define tl_atomic_min(...) TROWEL_ATOMIC(__VA_ARGS__)(TROWEL_NAME, TROWEL_ATOMIC_EXTREME, <, __VA_ARGS__)
#define tl_atomic_and(...) TROWEL_ATOMIC(__VA_ARGS__)(TROWEL_NAME, TROWEL_ATOMIC_BITS, TROWEL_FETCH_AND, __VA_ARGS__)
#define tl_atomic_or(...) TROWEL_ATOMIC(__VA_ARGS__)(TROWEL_NAME, TROWEL_ATOMIC_BITS, TROWEL_FETCH_OR, __VA_ARGS__)
#define tl_atomic_xor(...) TROWEL_ATOMIC(__VA_ARGS__)(TROWEL_NAME, TROWEL_ATOMIC_BITS, TROWEL_FETCH_XOR, __VA_ARGS__)
#define tl_atomic_xchg(...) TROWEL_ATOMIC(__VA_ARGS__)(TROWEL_NAME, TROWEL_ATOMIC_EXCHANGE, ~, __VA_ARGS__)

/* tl_atomic_cas(pointer, expected, value[, mask]): stores the value if the element has the bits of `expected`. */
#define tl_atomic_cas(...)                                                                                           \
  TROWEL_EITHER(3, TROWEL_CAS_ALWAYS, 4, TROWEL_CAS, "tl_atomic_cas(pointer, expected, value[, mask])", __VA_ARGS__) \
  (TROWEL_NAME, __VA_ARGS__)

/* The primitives, on unsigned words. Each fetch assigns the old word to `old`; so does a swap that fails. */
#ifdef __TINYC__
#if defined __x86_64__
static inline bool trowel_swap(volatile void *word, void *expected, uint64_t desired, size_t size) {
  uint64_t seen = 0, wanted;
  trowel_copy_bytes(&seen, expected, size);
  wanted = seen;
  if (size == 1) __asm__ volatile("lock; cmpxchgb %%cl, (%1)" : "+a"(seen) : "d"(word), "c"(desired) : "memory");
  if (size == 2) __asm__ volatile("lock; cmpxchgw %%cx, (%1)" : "+a"(seen) : "d"(word), "c"(desired) : "memory");
  if (size == 4) __asm__ volatile("lock; cmpxchgl %%ecx, (%1)" : "+a"(seen) : "d"(word), "c"(desired) : "memory");
  if (size == 8) __asm__ volatile("lock; cmpxchgq %%rcx, (%1)" : "+a"(seen) : "d"(word), "c"(desired) : "memory");
  trowel_copy_bytes(expected, &seen, size);
  return seen == wanted;
}
#define TROWEL_SWAP(word, old, desired) trowel_swap(word, &old, desired, sizeof old)
#else
#define TROWEL_SWAP(word, old, desired) (TROWEL_REQUIRE(0, "TCC has atomics only on x86-64"), 0)
#endif
#define TROWEL_PEEK(word) *(word)
#define TROWEL_FETCH(word, old, desired) for (old = *(word); !TROWEL_SWAP(word, old, desired);)
#define TROWEL_FETCH_ADD(word, old, value) TROWEL_FETCH(word, old, old + (value))
#define TROWEL_FETCH_AND(word, old, value) TROWEL_FETCH(word, old, old &(value))
#define TROWEL_FETCH_OR(word, old, value) TROWEL_FETCH(word, old, old | (value))
#define TROWEL_FETCH_XOR(word, old, value) TROWEL_FETCH(word, old, old ^ (value))
#define TROWEL_FETCH_SET(word, old, value) TROWEL_FETCH(word, old, value)
#else
#define TROWEL_SWAP(word, old, desired) \
  __atomic_compare_exchange_n(word, &old, desired, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)
#define TROWEL_PEEK(word) __atomic_load_n(word, __ATOMIC_ACQUIRE)
#define TROWEL_FETCH_ADD(word, old, value) old = __atomic_fetch_add(word, value, __ATOMIC_ACQ_REL)
#define TROWEL_FETCH_AND(word, old, value) old = __atomic_fetch_and(word, value, __ATOMIC_ACQ_REL)
#define TROWEL_FETCH_OR(word, old, value) old = __atomic_fetch_or(word, value, __ATOMIC_ACQ_REL)
#define TROWEL_FETCH_XOR(word, old, value) old = __atomic_fetch_xor(word, value, __ATOMIC_ACQ_REL)
#define TROWEL_FETCH_SET(word, old, value) old = __atomic_exchange_n(word, value, __ATOMIC_ACQ_REL)
#endif

#define TROWEL_ATOMIC(...)                                        \
  TROWEL_EITHER(2, TROWEL_ATOMIC_ALWAYS, 3, TROWEL_ATOMIC_MASKED, \
                "tl_atomic_add(pointer, value[, mask]), and so for its kin", __VA_ARGS__)
#define TROWEL_ATOMIC_ALWAYS(...) TROWEL_ATOMIC_MASKED(__VA_ARGS__, true)
#define TROWEL_CAS_ALWAYS(...) TROWEL_CAS(__VA_ARGS__, true)
#define TROWEL_CAS(a, pointer, expected, value, mask) \
  TROWEL_ATOMIC_MASKED(a, TROWEL_ATOMIC_COMPARE, expected, pointer, value, mask)

/* An update sees the element as the word *a, and has its type a_type, the operand a_value and the old word a_old.
   The last statement is an assignment so that Clang lets the result go unused. */
#define TROWEL_ATOMIC_MASKED(a, ...) TROWEL_ATOMIC_NAMED(a, __VA_ARGS__)
#define TROWEL_ATOMIC_NAMED(a, update, detail, pointer, value, mask)                                            \
  __extension__({                                                                                               \
    typedef __typeof__(*(pointer)) a##_target;                                                                  \
    typedef TROWEL_PLAIN(a##_target) a##_type;                                                                  \
    TROWEL_VERIFY(!TROWEL_IS(a##_target *, const a##_target *),                                                 \
                  "an atomic cannot write where the elements are const");                                       \
    TROWEL_VERIFY(sizeof(a##_type) <= 8, "an atomic element has up to 64 bits");                                \
    typedef __typeof__(TROWEL_CHOOSE(sizeof(a##_type) <= 2,                                                     \
                                     TROWEL_CHOOSE(sizeof(a##_type) == 1, (uint8_t)0, (uint16_t)0),             \
                                     TROWEL_CHOOSE(sizeof(a##_type) == 4, (uint32_t)0, (uint64_t)0))) a##_word; \
    a##_word a##_old = 0;                                                                                       \
    if (mask) {                                                                                                 \
      a##_target *const a##_element = (pointer);                                                                \
      volatile a##_word *const a = (volatile a##_word *)a##_element;                                            \
      const a##_type a##_value = (value);                                                                       \
      update(a, detail);                                                                                        \
    }                                                                                                           \
    a##_type a##_result __attribute__((__unused__));                                                            \
    a##_result = tl_bitcast(a##_type, a##_old);                                                                 \
  })

#define TROWEL_OPERAND_WORD(a) tl_bitcast(a##_word, a##_value)

/* Retries until the swap succeeds. The statement sees the element and the operand as a_seen and a_term. */
#define TROWEL_RETRY(a, ...)                                \
  for (a##_old = TROWEL_PEEK(a);;) {                        \
    const a##_type a##_now = tl_bitcast(a##_type, a##_old); \
    TROWEL_LET(a##_seen, TROWEL_WIDEN(a##_now));            \
    TROWEL_LET(a##_term, TROWEL_WIDEN(a##_value));          \
    __VA_ARGS__;                                            \
  }

#define TROWEL_ATOMIC_ADD(a, unused)                                                               \
  TROWEL_VERIFY(!TROWEL_IS(a##_type, bool), "tl_atomic_add: a bool has no sum; use tl_atomic_or"); \
  if (TROWEL_IS_INTEGER(a##_type)) {                                                               \
    TROWEL_FETCH_ADD(a, a##_old, TROWEL_OPERAND_WORD(a));                                          \
  } else                                                                                           \
    TROWEL_RETRY(a, {                                                                              \
      TROWEL_LET(a##_sum, a##_seen + a##_term);                                                    \
      const a##_word a##_new = tl_bitcast(a##_word, TROWEL_CONVERT(a##_type, a##_sum, tl_rtne));   \
      if (TROWEL_SWAP(a, a##_old, a##_new)) break;                                                 \
    })

/* A value that does not beat the element only reads it. */
#define TROWEL_ATOMIC_EXTREME(a, beats)                                        \
  TROWEL_RETRY(a, {                                                            \
    const a##_word a##_new = TROWEL_OPERAND_WORD(a);                           \
    if (!(a##_term beats a##_seen) || TROWEL_SWAP(a, a##_old, a##_new)) break; \
  })

#define TROWEL_ATOMIC_BITS(a, fetch)                                                                         \
  TROWEL_VERIFY(TROWEL_IS_INTEGER(a##_type), "tl_atomic_and, tl_atomic_or and tl_atomic_xor take integers"); \
  fetch(a, a##_old, TROWEL_OPERAND_WORD(a))
#define TROWEL_ATOMIC_EXCHANGE(a, unused) TROWEL_FETCH_SET(a, a##_old, TROWEL_OPERAND_WORD(a))
#define TROWEL_ATOMIC_COMPARE(a, expected)      \
  const a##_type a##_expected = (expected);     \
  a##_old = tl_bitcast(a##_word, a##_expected); \
  (void)TROWEL_SWAP(a, a##_old, TROWEL_OPERAND_WORD(a))

#endif
