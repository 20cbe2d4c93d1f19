/* What the sparse tests share: checks, seeded randomness, scratch files and a count of allocations. */
#ifndef TROWEL_TESTS_SPARSE_CHECK_H
#define TROWEL_TESTS_SPARSE_CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <trowel/sparse.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* A failed check ends its test. So does memory that a test leaves allocated. */
#define RUN(test) run_test(#test, test)
#define CHECK(...) ((__VA_ARGS__) ? (void)0 : fail_test(__FILE__, __LINE__, #__VA_ARGS__))
#define OK(...) CHECK((__VA_ARGS__) == TL_SPARSE_OK)
#define FAILS(status, words, ...) CHECK((__VA_ARGS__) == (status) && strstr(tl_sparse_message(), words))

void run_test(const char *name, void (*test)(void));
_Noreturn void fail_test(const char *file, int line, const char *what);
void skip_test(const char *why);

/* Says which case is running; it is printed if the test fails. */
void note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The groups of tests. */
void test_storage(void);
void test_insertion(void);
void test_reading(void);
void test_writing(void);
void test_public_files(void);
void test_round_trips(void);
void test_kernels(void);
void test_memory(void);

/* Every test starts from the same seed. */
uint64_t random_bits(void);
static inline tl_index random_below(tl_index bound) { return random_bits() % bound; }

/* Tests run in an empty folder of their own. */
void write_text(const char *path, const char *text);
bool file_holds(const char *path, const char *text);
int count_files(void);

/* Never NULL. */
void *allocate_zeros(tl_index count, size_t size);

/* Counted by wrappers around malloc and its kin. */
extern struct Heap {
  _Atomic long blocks, bytes, peak_bytes;
  _Atomic long countdown; /* The allocation that brings this to zero fails. */
} heap;

#endif
