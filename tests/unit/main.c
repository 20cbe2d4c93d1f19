/* Runs the tests, one suite to a file. UNIT_SEED in the environment gives the property tests other cases. */
#include <stdlib.h>
#include <string.h>

#include "random.h"
#include "unit.h"

static void set_up(void) {
  const char *seed = getenv("UNIT_SEED");
  seed_random(seed ? strtoull(seed, NULL, 0) : 1);
  set_target(32);
}

void add_test(const char *file, const char *name, void (*run)(void)) {
  CU_set_error_action(CUEA_ABORT);
  if (!CU_registry_initialized()) CU_initialize_registry();
  CU_pSuite suite = CU_get_suite_by_name(file, CU_get_registry());
  if (!suite) suite = CU_add_suite_with_setup_and_teardown(file, NULL, NULL, set_up, release_region);
  CU_add_test(suite, name, run);
}

void assert_says(const char *text, const char *words, const char *file, int line) {
  const char *complaint = arena_format("\"%s\" does not say \"%s\"", text ? text : "(nothing)", words);
  CU_assertImplementation(text && strstr(text, words), line, complaint, file, "", CU_FALSE);
}

static bool passes(CU_pSuite suite, CU_pTest test) {
  CU_run_test(suite, test);
  bool has_passed = CU_get_number_of_failures() == 0 && CU_get_number_of_asserts() > 0;
  printf("%s %s\n", has_passed ? "ok" : "not ok", test->pName);
  for (CU_pFailureRecord failure = CU_get_failure_list(); failure; failure = failure->pNext)
    printf("# %s:%u: %s\n", failure->strFileName, failure->uiLineNumber, failure->strCondition);
  fflush(stdout);
  return has_passed;
}

static bool is_picked(const char *name, char **prefixes) {
  for (char **prefix = prefixes; *prefix; prefix++)
    if (strncmp(name, *prefix, strlen(*prefix)) == 0) return true;
  return false;
}

int main(int argc, char **argv) {
  int runs = 0, failures = 0;
  for (CU_pSuite suite = CU_get_registry()->pSuite; suite; suite = suite->pNext)
    for (CU_pTest test = suite->pTest; test; test = test->pNext) {
      if (argc > 1 && !is_picked(test->pName, argv + 1)) continue;
      runs++;
      failures += !passes(suite, test);
    }
  CU_cleanup_registry();
  if (!runs) fputs("No test has a name that starts so.\n", stderr);
  return failures || !runs ? EXIT_FAILURE : EXIT_SUCCESS;
}
