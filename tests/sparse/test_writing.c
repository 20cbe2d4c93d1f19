#include <float.h>
#include <locale.h>
#include <math.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "model.h"

#define BANNER "%%MatrixMarket matrix "

static tl_sparse *square(tl_sparse_type type, const void *four_values) {
  tl_sparse *matrix;
  tl_sparse_encoding csc = tl_sparse_csc();
  OK(tl_sparse_from_dense(&matrix, &csc, type, (tl_index[]){2, 2}, four_values));
  return matrix;
}

static void every_kind_of_file_is_written_sorted(void) {
  const double reals[] = {0, 1.5, -2, 4}, symmetric[] = {1, 2, 2, 0}, hermitian[] = {1, 0, 2, -3, 2, 3, 0, 0};
  const int8_t skew[] = {0, -5, 5, 0};
  const struct {
    const char *path;
    tl_sparse_type type;
    const void *values;
    tl_sparse_write_options options;
    const char *text;
  } cases[] = {
      {"a.mtx", TL_SPARSE_F64, reals, {0}, BANNER "coordinate real general\n2 2 3\n1 2 1.5\n2 1 -2.0\n2 2 4.0\n"},
      {"a.TNS", TL_SPARSE_F64, reals, {0}, "# extended FROSTT format\n2 3\n2 2\n1 2 1.5\n2 1 -2.0\n2 2 4.0\n"},
      {"a.tns",
       TL_SPARSE_C128,
       hermitian,
       {0},
       "# extended FROSTT format\n2 3\n2 2\n1 1 1.0 0.0\n1 2 2.0 -3.0\n2 1 2.0 3.0\n"},
      {"a.mtx", TL_SPARSE_F64, reals, {.as_array = true}, BANNER "array real general\n2 2\n0.0\n-2.0\n1.5\n4.0\n"},
      {"a.mtx",
       TL_SPARSE_F64,
       reals,
       {.as_pattern = true, .symmetry = TL_SPARSE_SYMMETRIC},
       BANNER "coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n"},
      {"a.mtx",
       TL_SPARSE_F64,
       symmetric,
       {.as_array = true, .symmetry = TL_SPARSE_SYMMETRIC},
       BANNER "array real symmetric\n2 2\n1.0\n2.0\n0.0\n"},
      {"a.mtx",
       TL_SPARSE_I8,
       skew,
       {.symmetry = TL_SPARSE_SKEW_SYMMETRIC},
       BANNER "coordinate integer skew-symmetric\n2 2 1\n2 1 5\n"},
      {"a.mtx",
       TL_SPARSE_C128,
       hermitian,
       {.symmetry = TL_SPARSE_HERMITIAN},
       BANNER "coordinate complex hermitian\n2 2 2\n1 1 1.0 0.0\n2 1 2.0 3.0\n"},
  };
  for (int at = 0; at < COUNT(cases); at++) {
    tl_sparse *matrix = square(cases[at].type, cases[at].values);
    OK(tl_sparse_write(matrix, cases[at].path, &cases[at].options));
    CHECK(file_holds(cases[at].path, cases[at].text));
    tl_sparse_release(matrix);
  }
}

static tl_sparse *vector_of(tl_sparse_type type, tl_index count, const void *values) {
  uint32_t *coordinates = allocate_zeros(count, sizeof *coordinates);
  for (tl_index at = 0; at < count; at++) coordinates[at] = at;
  tl_sparse *vector;
  tl_sparse_encoding csf = tl_sparse_csf(1);
  OK(tl_sparse_from_coordinates(&vector, &csf, type, &count, count, (const void *[]){coordinates}, 32, values));
  free(coordinates);
  return vector;
}

static void reals_are_shortest(void) {
  const double values[] = {0.1,  -0.0,    1e-4,   1e-5,      1e15, 1e16, 123456.789, 0.30000000000000004,
                           1e23, DBL_MAX, 5e-324, -INFINITY, NAN};
  tl_sparse *vector = vector_of(TL_SPARSE_F64, COUNT(values), values);
  OK(tl_sparse_write(vector, "a.mtx", NULL));
  CHECK(file_holds("a.mtx",
                   "%%MatrixMarket vector coordinate real general\n13 13\n1 0.1\n2 -0.0\n3 0.0001\n4 1e-5\n"
                   "5 1000000000000000.0\n6 1e16\n7 123456.789\n8 0.30000000000000004\n9 1e23\n"
                   "10 1.7976931348623157e308\n11 5e-324\n12 -inf\n13 nan\n"));
  tl_sparse_release(vector);
}

/* Numbers of every length and magnitude, checked against the C library's reading of the file. */
static void numbers_read_back_in_the_c_library(void) {
  enum { NUMBERS = 100000 };
  static double reals[NUMBERS];
  static int64_t integers[NUMBERS];
  for (int at = 0; at < NUMBERS; at++) {
    integers[at] = (int64_t)random_bits() >> random_below(64);
    reals[at] = (double)integers[at] * pow(10, (double)(at % 2 ? random_below(60) - 40 : random_below(600) - 320));
  }
  for (int is_real = 0; is_real < 2; is_real++) {
    tl_sparse *vector =
        is_real ? vector_of(TL_SPARSE_F64, NUMBERS, reals) : vector_of(TL_SPARSE_I64, NUMBERS, integers);
    OK(tl_sparse_write(vector, "a.tns", NULL));
    tl_sparse_release(vector);
    FILE *file = fopen("a.tns", "r");
    for (int at = -3; at < NUMBERS; at++) {
      char line[100], *value;
      CHECK(file && fgets(line, sizeof line, file));
      if (at < 0) continue;
      CHECK(strtol(line, &value, 10) == at + 1);
      CHECK(is_real ? strtod(value, &value) == reals[at] : strtoll(value, &value, 10) == integers[at]);
      CHECK(*value == '\n');
    }
    fclose(file);
  }
}

static void a_decimal_comma_locale_changes_nothing(void) {
  if (!setlocale(LC_ALL, "tr_TR.ISO-8859-9")) return skip_test("the locale tr_TR.ISO-8859-9 is not installed");
  bool has_comma = *localeconv()->decimal_point == ',';
  write_text("a.mtx", "%%MATRIXMARKET MATRIX COORDINATE REAL SYMMETRIC\n1 1 1\n1 1 +1.5\n");
  tl_sparse *matrix;
  bool works = tl_sparse_read(&matrix, "a.mtx", NULL) == TL_SPARSE_OK && !tl_sparse_write(matrix, "b.mtx", NULL);
  setlocale(LC_ALL, "C");
  CHECK(has_comma && works && file_holds("b.mtx", BANNER "coordinate real general\n1 1 1\n1 1 1.5\n"));
  tl_sparse_release(matrix);
}

static void impossible_requests_write_nothing(void) {
  tl_sparse *matrix = square(TL_SPARSE_F64, (double[]){1, 2, 0, 4}), *cube;
  FAILS(TL_SPARSE_INVALID, "a.txt: the name must end in .mtx", tl_sparse_write(matrix, "a.txt", NULL));
  FAILS(TL_SPARSE_IO, "none/a.mtx: No such file", tl_sparse_write(matrix, "none/a.mtx", NULL));
  FAILS(TL_SPARSE_INVALID, "Matrix Market only",
        tl_sparse_write(matrix, "a.tns", &(tl_sparse_write_options){.as_array = true}));
  FAILS(TL_SPARSE_INVALID, "not symmetric: see row 1, column 2",
        tl_sparse_write(matrix, "a.mtx", &(tl_sparse_write_options){.symmetry = TL_SPARSE_SYMMETRIC}));
  FAILS(TL_SPARSE_INVALID, "not skew-symmetric: see row 1, column 1",
        tl_sparse_write(matrix, "a.mtx", &(tl_sparse_write_options){.symmetry = TL_SPARSE_SKEW_SYMMETRIC}));
  tl_sparse_encoding csf = tl_sparse_csf(3);
  OK(tl_sparse_empty(&cube, &csf, TL_SPARSE_F64, (tl_index[]){1, 1, 1}));
  FAILS(TL_SPARSE_INVALID, "write rank 3 as .tns", tl_sparse_write(cube, "a.mtx", NULL));
  CHECK(count_files() == 0);
  tl_sparse_release(matrix);
  tl_sparse_release(cube);
}

/* A NaN passes for its own negative, but the file has no place for it. */
static void a_nan_on_the_diagonal_is_not_skew_symmetric(void) {
  tl_sparse *matrix = square(TL_SPARSE_F64, (double[]){0, 2, -2, NAN});
  FAILS(TL_SPARSE_INVALID, "not skew-symmetric: see row 2, column 2",
        tl_sparse_write(matrix, "a.mtx", &(tl_sparse_write_options){.symmetry = TL_SPARSE_SKEW_SYMMETRIC}));
  tl_sparse_release(matrix);
}

static bool refuse(void *context, double fraction) { return context && fraction < 0; }

static void a_failed_write_harms_nothing(void) {
  Model model = random_model(2, TL_SPARSE_F64, (tl_index[]){9999, 9999}, 50000);
  tl_sparse_encoding csr = tl_sparse_csr();
  tl_sparse *matrix = tensor_of(&model, &csr);
  write_text("old.mtx", "old");
  FAILS(TL_SPARSE_CANCELLED, "cancelled",
        tl_sparse_write(matrix, "old.mtx", &(tl_sparse_write_options){.progress = {refuse, NULL}}));
  struct rlimit usual;
  CHECK(getrlimit(RLIMIT_FSIZE, &usual) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
  CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){20000, usual.rlim_max}) == 0);
  tl_sparse_status zipped = tl_sparse_write(matrix, "new.mtx.gz", NULL),
                   plain = tl_sparse_write(matrix, "old.mtx", NULL);
  CHECK(setrlimit(RLIMIT_FSIZE, &usual) == 0 && zipped == TL_SPARSE_IO);
  FAILS(TL_SPARSE_IO, "old.mtx: File too large", plain);
  CHECK(file_holds("old.mtx", "old") && count_files() == 1);
  tl_sparse_release(matrix);
  free(model.entries);
}

static void replacing_keeps_links_and_permissions(void) {
  tl_sparse *matrix = square(TL_SPARSE_I8, (int8_t[]){0, 0, 0, 7});
  write_text("target", "old");
  CHECK(chmod("target", 0640) == 0 && symlink("target", "link.tns") == 0);
  OK(tl_sparse_write(matrix, "link.tns", NULL));
  struct stat about;
  CHECK(file_holds("target", "# extended FROSTT format\n2 1\n2 2\n2 2 7\n"));
  CHECK(stat("target", &about) == 0 && (about.st_mode & 0777) == 0640 && count_files() == 2);
  mode_t usual = umask(027);
  OK(tl_sparse_write(matrix, "new.tns", NULL));
  umask(usual);
  CHECK(stat("new.tns", &about) == 0 && (about.st_mode & 0777) == 0640);
  tl_sparse_release(matrix);
}

static void links_to_missing_files_are_followed(void) {
  tl_sparse *matrix = square(TL_SPARSE_I8, (int8_t[]){0, 0, 0, 7});
  CHECK(symlink("second", "first.tns") == 0 && symlink("target", "second") == 0);
  OK(tl_sparse_write(matrix, "./first.tns", NULL));
  CHECK(file_holds("target", "# extended FROSTT format\n2 1\n2 2\n2 2 7\n") && count_files() == 3);
  CHECK(symlink("loop.tns", "loop.tns") == 0);
  FAILS(TL_SPARSE_IO, "loop.tns: ", tl_sparse_write(matrix, "loop.tns", NULL));
  tl_sparse_release(matrix);
}

void test_writing(void) {
  RUN(every_kind_of_file_is_written_sorted);
  RUN(reals_are_shortest);
  RUN(numbers_read_back_in_the_c_library);
  RUN(a_decimal_comma_locale_changes_nothing);
  RUN(impossible_requests_write_nothing);
  RUN(a_nan_on_the_diagonal_is_not_skew_symmetric);
  RUN(a_failed_write_harms_nothing);
  RUN(replacing_keeps_links_and_permissions);
  RUN(links_to_missing_files_are_followed);
}
