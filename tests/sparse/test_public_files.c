/* Files from other projects, which this one does not carry. They are in the folder SPARSE_SAMPLES, where expected.tsv
   has a line of titles and then a row of right answers for each. */
#include <limits.h>
#include <math.h>

#include "model.h"

enum { NAME, RANK = 4, SIZES, STORED, SUM_REAL, SUM_IMAGINARY, WEIGHTED_SUM, SUM_ABSOLUTE, COLUMNS };

typedef struct {
  const tl_sparse *tensor;
  double sums[COLUMNS];
} Totals;

static bool add_entry(void *context, const tl_index *coordinates, const void *stored) {
  Totals *totals = context;
  double _Complex value = get_value(tl_sparse_type_of(totals->tensor), stored, 0);
  tl_index weight = 0;
  for (int dimension = 0; dimension < tl_sparse_rank(totals->tensor); dimension++)
    weight += (dimension + 1) * coordinates[dimension];
  totals->sums[SUM_REAL] += creal(value);
  totals->sums[SUM_IMAGINARY] += cimag(value);
  totals->sums[WEIGHTED_SUM] += creal(value) * (1 + weight % 7);
  totals->sums[SUM_ABSOLUTE] += cabs(value);
  return true;
}

static void check_file(const char *path, char *const *row, const char *copy_path) {
  tl_sparse *tensor;
  OK(tl_sparse_read(&tensor, path, NULL));
  CHECK(tl_sparse_rank(tensor) == strtol(row[RANK], NULL, 10));
  CHECK(tl_sparse_count(tensor) == strtol(row[STORED], NULL, 10));
  char *sizes = row[SIZES] - 1;
  for (int dimension = 0; dimension < tl_sparse_rank(tensor); dimension++)
    CHECK(tl_sparse_size(tensor, dimension) == strtol(sizes + 1, &sizes, 10));
  Totals totals = {.tensor = tensor};
  OK(tl_sparse_for_each(tensor, add_entry, &totals));
  for (int column = SUM_REAL; column < COLUMNS; column++)
    CHECK(fabs(totals.sums[column] - strtod(row[column], NULL)) <= 1e-12 * strtod(row[SUM_ABSOLUTE], NULL));
  if (copy_path) OK(tl_sparse_write(tensor, copy_path, NULL));
  tl_sparse_release(tensor);
}

static void public_files_give_their_expected_rows(void) {
  const char *folder = getenv("SPARSE_SAMPLES");
  char path[2 * PATH_MAX], line[2048];
  snprintf(path, sizeof path, "%s/expected.tsv", folder ? folder : ".");
  FILE *table = fopen(path, "r");
  if (!table) return skip_test("SPARSE_SAMPLES names no folder of samples");
  int files = -1;
  for (; fgets(line, sizeof line, table); files++) {
    if (files < 0) continue;
    char *row[COLUMNS], *rest = line;
    for (int column = 0; column < COLUMNS; column++) CHECK((row[column] = strsep(&rest, "\t")) != NULL);
    note("%s", row[NAME]);
    snprintf(path, sizeof path, "%s/%s", folder, row[NAME]);
    check_file(path, row, "copy.tns.gz");
    check_file("copy.tns.gz", row, NULL);
  }
  fclose(table);
  CHECK(files > 0);
}

void test_public_files(void) { RUN(public_files_give_their_expected_rows); }
