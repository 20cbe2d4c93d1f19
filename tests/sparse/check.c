#include "check.h"

#include <dirent.h>
#include <limits.h>
#include <setjmp.h>
#include <stdarg.h>
#include <unistd.h>

static jmp_buf end_of_test;
static char latest_note[512];
static const char *why_skipped;
static uint64_t random_state;
static int failures;

void fail_test(const char *file, int line, const char *what) {
  printf("# %s:%d: %s\n# case: %s\n# message: %s\n", file, line, what, latest_note, tl_sparse_message());
  longjmp(end_of_test, 1);
}

void skip_test(const char *why) { why_skipped = why; }

void note(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(latest_note, sizeof latest_note, format, arguments); // NOLINT(clang-analyzer-valist.Uninitialized)
  va_end(arguments);
}

static int visit_files(bool removes) {
  int count = 0;
  DIR *folder = opendir(".");
  for (const struct dirent *entry; folder && (entry = readdir(folder));) {
    if (entry->d_type == DT_DIR) continue;
    count++;
    if (removes) unlink(entry->d_name);
  }
  if (folder) closedir(folder);
  return count;
}

int count_files(void) { return visit_files(false); }

void run_test(const char *name, void (*test)(void)) {
  long blocks = heap.blocks;
  random_state = 0;
  heap.countdown = 0;
  latest_note[0] = '\0';
  why_skipped = NULL;
  if (setjmp(end_of_test) == 0) {
    test();
    CHECK(heap.blocks == blocks);
    printf("ok sparse %s%s%s\n", name, why_skipped ? " # SKIP " : "", why_skipped ? why_skipped : "");
  } else {
    printf("not ok sparse %s\n", name);
    failures++;
  }
  fflush(stdout);
  visit_files(true);
}

/* The upper halves of two steps of Knuth's 64-bit linear congruential generator. */
uint64_t random_bits(void) {
  uint64_t bits = 0;
  for (int half = 0; half < 2; half++) {
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    bits = bits << 32 | random_state >> 32;
  }
  return bits;
}

void write_text(const char *path, const char *text) {
  FILE *file = fopen(path, "w");
  CHECK(file);
  fputs(text, file);
  CHECK(fclose(file) == 0);
}

bool file_holds(const char *path, const char *text) {
  char content[4096] = "";
  FILE *file = fopen(path, "r");
  CHECK(file);
  content[fread(content, 1, sizeof content - 1, file)] = '\0';
  fclose(file);
  if (strcmp(content, text) != 0) note("the file holds:\n%s", content);
  return strcmp(content, text) == 0;
}

void *allocate_zeros(tl_index count, size_t size) {
  void *memory = calloc(count + 1, size);
  CHECK(memory);
  return memory;
}

int main(void) {
  char folder[PATH_MAX];
  const char *parent = getenv("TMPDIR");
  snprintf(folder, sizeof folder, "%s/trowel-sparse-XXXXXX", parent ? parent : P_tmpdir);
  if (!mkdtemp(folder) || chdir(folder) != 0) {
    perror(folder);
    return EXIT_FAILURE;
  }
  test_storage();
  test_insertion();
  test_reading();
  test_writing();
  test_public_files();
  test_round_trips();
  test_kernels();
  test_memory();
  rmdir(folder);
  return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
