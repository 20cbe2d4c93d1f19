#include <unistd.h>
#include <zlib.h>

#include "model.h"

#define BANNER "%%MatrixMarket matrix "
#define REAL BANNER "coordinate real general\n"
#define INTEGER BANNER "coordinate integer general\n"

static tl_sparse_status read_text(tl_sparse **tensor, const char *text, tl_sparse_read_options options) {
  note("%.400s", text);
  write_text("in", text);
  return tl_sparse_read(tensor, "in", &options);
}

static void check_reads_as(const char *text, tl_sparse_read_options options, const char *expected) {
  tl_sparse *tensor;
  OK(read_text(&tensor, text, options));
  HOLDS(tensor, expected);
  tl_sparse_release(tensor);
}

static void check_refused(const char *text, tl_sparse_read_options options, tl_sparse_status status,
                          const char *words) {
  tl_sparse *tensor;
  FAILS(status, words, read_text(&tensor, text, options));
  CHECK(tensor == NULL);
}

static const tl_sparse_read_options defaults;

static void every_kind_of_file_is_read(void) {
  static const char *const cases[][2] = {
      {BANNER "coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n", "2x2 f64: (0,0)=1 (0,1)=1 (1,0)=1"},
      {BANNER "coordinate integer skew-symmetric\n2 2 1\n2 1 5\n", "2x2 i64: (0,1)=-5 (1,0)=5"},
      {BANNER "coordinate complex hermitian\n2 2 2\n2 1 1 2\n2 2 3 0\n", "2x2 c128: (0,1)=1-2i (1,0)=1+2i (1,1)=3+0i"},
      {BANNER "coordinate complex hermitian\n1 1 1\n1 1 3 1e-17\n", "1x1 c128: (0,0)=3+1e-17i"},
      {BANNER "coordinate complex symmetric\n2 2 1\n1 2 1 2\n", "2x2 c128: (0,1)=1+2i (1,0)=1+2i"},
      {BANNER "array real general\n2 3\n1\n2\n0\n4\n5\n0\n", "2x3 f64: (0,0)=1 (0,2)=5 (1,0)=2 (1,1)=4"},
      {BANNER "array integer symmetric\n2 2\n1\n2\n3\n", "2x2 i64: (0,0)=1 (0,1)=2 (1,0)=2 (1,1)=3"},
      {BANNER "array real skew-symmetric\n3 3\n1\n0\n3\n", "3x3 f64: (0,1)=-1 (1,0)=1 (1,2)=-3 (2,1)=3"},
      {BANNER "array real general\n0 7\n", "0x7 f64:"},
      {"%%MatrixMarket vector array complex general\n2\n0 0\n0 1\n", "2 c128: (1)=0+1i"},
      {"%%MatrixMarket vector coordinate real general\n4 3\n4 1\n2 0\n4 2\n", "4 f64: (1)=0 (3)=3"},
      {INTEGER "1 2 2\n1 1 9223372036854775807\n1 2 -9223372036854775808\n",
       "1x2 i64: (0,0)=9223372036854775807 (0,1)=-9223372036854775808"},
      {INTEGER "1 2 2\n1 1 9007199254740993.0\n1 2 1.2e3\n", "1x2 i64: (0,0)=9007199254740993 (0,1)=1200"},
      {REAL "1 3 3\n1 1 -Inf\n1 2 NaN\n1 3 1e-999\n", "1x3 f64: (0,0)=-inf (0,1)=nan (0,2)=0"},
      {REAL "9223372036854775807 123456789 1\n9223372036854775807 123456789 1\n",
       "9223372036854775807x123456789 f64: (9223372036854775806,123456788)=1"},
      {"2 1 3 1.5\n1 300 1 2\n", "2x300x3 f64: (0,299,0)=2 (1,0,2)=1.5"},
      {"1 1 9007199254740993\n", "1x1 i64: (0,0)=9007199254740993"},
      {"1 1 1\n1 2 -0\n", "1x2 f64: (0,0)=1 (0,1)=-0"},
      {"1 1 100000000000000000000\n", "1x1 f64: (0,0)=1e+20"},
      {"# c\n3 1\n# c\n4 5 6\n1 2 3 0.5 -1\n", "4x5x6 c128: (0,1,2)=0.5-1i"},
      {"1 1\n3\n2 7\n", "3 i64: (1)=7"},
      {"2 1\n3 4\n2 2 7\n", "3x4 i64: (1,1)=7"},
      {"2 0\n3 4\n", "3x4 i64:"},
      {"2 1\n3 4\n", "3 i64: (1)=1 (2)=4"},
      {"2 1\n3 4\n1 5\n", "3 i64: (0)=5 (1)=1 (2)=4"},
  };
  for (int at = 0; at < COUNT(cases); at++) check_reads_as(cases[at][0], defaults, cases[at][1]);
}

static void ordinary_spellings_read_the_same(void) {
  static const char *const spellings[] = {
      REAL "2 3 3\n1 1 1.5\n1 3 0.45\n2 2 150\n",
      REAL "2 3 3\n1 1 1.5\n1 3 0.45\n2 2 150",
      BANNER "coordinate real general\r\n%\r\n2 3 3\r\n1 1 1.5\r\n\r\n1 3 0.45\r\n2 2 150\r\n",
      "\xef\xbb\xbf" REAL "2\t3\t3\n1\t1\t1.5\t\n\t1 \t3 0.45\n2 2 150\n\n \n",
      "\n  %%matrixMARKET  Matrix COORDINATE Double General \n\n % c\n 2 3 3\n% c\n 1 1 1.5\n1 3 0.45\n2 2 150\n% c",
      "% MatrixMarket matrix coordinate real general\n2 3 3\n1 1 +1.5\n1 3 .45\n2 2 1.5D+02\n",
      REAL "2 3 3\n+1 0000000001 15d-1\n1.0 3.000e+00 4.5E-001\n2 2 150.\n",
      "\xef\xbb\xbf# c\r\n2 3\r\n\r\n2 3\r\n1 1 +1.5\r\n 1\t3 .45\r\n2 2 1.5d2",
      "2 2 150\n\n# c\n1 1 1.5\n1 3 0.45\n",
  };
  for (int at = 0; at < COUNT(spellings); at++)
    check_reads_as(spellings[at], defaults, "2x3 f64: (0,0)=1.5 (0,2)=0.45 (1,1)=150");
}

static char *append_random_digits(char *to, tl_index count) {
  for (bool is_zero = random_below(4) == 0; count > 0; count--, is_zero &= random_below(8) != 0)
    *to++ = is_zero ? '0' : '0' + random_below(10);
  return to;
}

static void reals_round_as_the_c_library_does(void) {
  enum { NUMBERS = 100000 };
  static char spellings[NUMBERS][64];
  FILE *file = fopen("in", "w");
  CHECK(file);
  fprintf(file, "%s1 %d %d\n", REAL, NUMBERS, NUMBERS);
  for (int at = 0; at < NUMBERS; at++) {
    char *end = append_random_digits(stpcpy(spellings[at], at % 2 ? "-" : ""), 1 + random_below(at % 3 ? 1 : 22));
    if (random_below(8)) end = append_random_digits(stpcpy(end, "."), random_below(26));
    if (random_below(2)) sprintf(end, at % 5 ? "e%td" : "E%+04td", 12 - random_below(at % 7 ? 60 : 350));
    fprintf(file, "1 %d %s\n", at + 1, spellings[at]);
  }
  fclose(file);
  tl_sparse *doubles, *floats;
  OK(tl_sparse_read(&doubles, "in", NULL));
  OK(tl_sparse_read(&floats, "in", &(tl_sparse_read_options){.type = TL_SPARSE_F32}));
  for (int at = 0; at < NUMBERS; at++) {
    note("%s", spellings[at]);
    CHECK(((double *)tl_sparse_values(doubles))[at] == strtod(spellings[at], NULL));
    CHECK(((float *)tl_sparse_values(floats))[at] == strtof(spellings[at], NULL));
  }
  tl_sparse_release(doubles);
  tl_sparse_release(floats);
}

static void lines_may_be_long_up_to_the_limit(void) {
  enum { LONG = 3 << 20, TOO_LONG = 70 << 20 };
  char *text = allocate_zeros(TOO_LONG + 100, 1);
  sprintf(text, "%s%%%*s\n1 1 1\n%%%*s\n1 1%*s2\n", REAL, LONG, "c", LONG, "c", LONG, "");
  check_reads_as(text, defaults, "1x1 f64: (0,0)=2");
  memset(text, '#', TOO_LONG);
  check_refused(text, defaults, TL_SPARSE_OVERFLOW, "in:1: a line, or the header, is past the limit of 64 MiB");
  free(text);
}

static void faults_give_the_line_and_cause(void) {
  static const char *const malformed[][2] = {
      {"", "in:1: the file is empty"},
      {"# only a comment\n", "the file has neither a header nor entries"},
      {"3 1\n2 2\n1 1 1 1\n", "in:2: the line of sizes should have 3 fields, but has 2"},
      {"\xff\xfe%", "in:1: the file is in UTF-16"},
      {"1 1 1\r2 2 2\r", "in:1: lines end in a bare carriage return"},
      {"row column value\n", "in:1: neither a Matrix Market banner nor FROSTT data"},
      {BANNER "coordinate real\n", "in:1: the banner ends where general, "},
      {BANNER "sparse real general\n", "in:1: the banner has 'sparse' where coordinate or array should be"},
      {BANNER "array real general 2\n", "in:1: trailing junk '2' after the banner"},
      {BANNER "array pattern general\n", "in:1: an array cannot be a pattern"},
      {"%%MatrixMarket vector array real symmetric\n", "in:1: a vector cannot be symmetric"},
      {REAL "% c\n", "in:3: the file ends before its line of sizes"},
      {REAL "2 2\n", "in:2: the line of sizes should have 3 fields, but has 2"},
      {REAL "2 -2 0\n", "in:2: the size or count '-2' is negative"},
      {BANNER "array real symmetric\n2 3\n", "in:2: a symmetric matrix must be square, not 2 x 3"},
      {REAL "2 2 2\n1 1 1\n", "in:3: fewer entries than declared: the file ends after 1 of the 2 on line 2"},
      {REAL "2 2 4000000000000\n", "in:2: fewer entries than declared"},
      {BANNER "array real general\n2000000000 2000000000\n1\n", "in:3: fewer entries than declared"},
      {"# extended FROSTT format\n2 5\n3 4\n", "in:3: fewer entries than declared"},
      {REAL "2 2 1\n1 1 1\n\n2 2 1\nx\n", "in:5: more entries than the 1 declared on line 2"},
      {BANNER "array real general\n0 0\n1\n", "in:3: more entries than the 0 declared"},
      {"1 1\n3\n1 1\n2 1\n", "in:4: more entries than the 1 declared on line 1"},
      {REAL "2 2 1\n0 1 1\n", "in:3: coordinate 0 is below 1"},
      {"1 -1 1\n", "in:1: coordinate -1 is below 1"},
      {REAL "2 2 1\n1 3 1\n", "in:3: coordinate 3 in field 2 is past the size, 2"},
      {REAL "2 2 1\n1.5 1 1\n", "in:3: the coordinate '1.5' has a fraction"},
      {INTEGER "2 2 1\n1 1 1.5\n", "in:3: the value '1.5' has a fraction"},
      {INTEGER "2 2 1\n1 1 1.00000000000000000001\n", "has a fraction"},
      {INTEGER "2 2 1\n1 1 nan\n", "in:3: the value 'nan' is not a number"},
      {REAL "2 2 1\n1 1 1 x\n", "in:3: trailing junk 'x' after the entry"},
      {REAL "2 2 1\n1 1 1\nend\n", "in:4: trailing junk after the last entry"},
      {REAL "2 2 1\n1 1 1.5x\n", "in:3: the value '1.5x' is not a number"},
      {REAL "2 2 1\n1 1 +-1\n", "is not a number"},
      {REAL "2 2 1\n1 1 1e\n", "is not a number"},
      {REAL "2 2 1\n1 1 \x1b[2J\n", "the value '?[2J' is not a number"},
      {REAL "2 2 1\n1 1 1,5\n", "the decimal mark is a point"},
      {REAL "2 2 1\n1 1\n", "in:3: ragged row: an entry has 3 fields, but this line has 2"},
      {BANNER "coordinate complex general\n2 2 1\n1 1 1\n", "in:3: ragged row"},
      {BANNER "coordinate pattern general\n2 2 1\n1 1 1\n", "in:3: ragged row"},
      {"1 1 1 1\n1 1 1 1 1\n", "in:2: ragged row: an entry has 4 fields, but this line has 5"},
      {"1 1\n1 1 1\n", "in:2: ragged row"},
      {"5\n", "in:1: an entry needs at least one coordinate and a value"},
      {BANNER "coordinate real skew-symmetric\n2 2 1\n1 1 1\n", "in:3: a skew-symmetric matrix has only zeros"},
  };
  static const char *const overflowing[][2] = {
      {REAL "2 9223372036854775808 0\n", "in:2: the size or count '9223372036854775808' overflows"},
      {BANNER "array real general\n4294967296 4294967296\n", "in:2: a 4294967296 x 4294967296 array has 2^63"},
      {"18446744073709551617 1 1\n", "in:1: the coordinate '18446744073709551617' overflows"},
      {INTEGER "1 1 1\n1 1 9223372036854775808\n", "in:3: the value '9223372036854775808' overflows"},
      {INTEGER "1 1 1\n1 1 1e99999999999999999999\n", "overflows"},
      {INTEGER "1 1 2\n1 1 9223372036854775807\n1 1 1\n", "in:2: summing duplicate entries"},
      {BANNER "coordinate integer skew-symmetric\n2 2 1\n2 1 -9223372036854775808\n", "in:3: the negative of"},
      {REAL "1 1 1\n1 1 1e999\n", "in:3: the value '1e999' overflows f64"},
      {"1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1\n",
       "in:1: rank 33 is past the limit of 32"},
      {"# extended FROSTT\n1000000000 1\n1 1 1\n", "in:2: rank 1000000000 is past the limit"},
  };
  for (int at = 0; at < COUNT(malformed); at++)
    check_refused(malformed[at][0], defaults, TL_SPARSE_MALFORMED, malformed[at][1]);
  for (int at = 0; at < COUNT(overflowing); at++)
    check_refused(overflowing[at][0], defaults, TL_SPARSE_OVERFLOW, overflowing[at][1]);
  tl_sparse *tensor;
  write_text("bare.mtx", "2 2 1\n1 1 1\n");
  FAILS(TL_SPARSE_MALFORMED, "bare.mtx:1: the file must start with a banner",
        tl_sparse_read(&tensor, "bare.mtx", NULL));
  FAILS(TL_SPARSE_IO, "absent.mtx: No such file", tl_sparse_read(&tensor, "absent.mtx", NULL));
  FAILS(TL_SPARSE_IO, ".: Is a directory", tl_sparse_read(&tensor, ".", NULL));
}

static tl_sparse_read_options as(tl_sparse_type type) { return (tl_sparse_read_options){.type = type}; }

static void values_take_the_type_asked_for(void) {
  check_reads_as(INTEGER "1 1 1\n1 1 -7\n", as(TL_SPARSE_C64), "1x1 c64: (0,0)=-7+0i");
  check_reads_as(REAL "1 1 1\n1 1 9007199254740993\n", as(TL_SPARSE_I64), "1x1 i64: (0,0)=9007199254740993");
  /* Rounding this to double first would give a tie, and then 1. */
  check_reads_as("1 1.00000005960464477539062501\n", as(TL_SPARSE_F32), "1 f32: (0)=1.00000011920929");
  check_refused(INTEGER "1 1 1\n1 1 1.5\n", as(TL_SPARSE_F64), TL_SPARSE_MALFORMED, "in:3: the value '1.5' has a frac");
  check_refused("1 127\n2 128\n", as(TL_SPARSE_I8), TL_SPARSE_OVERFLOW, "in:2: the value 128 does not fit i8");
  check_refused("1 1e39\n", as(TL_SPARSE_F32), TL_SPARSE_OVERFLOW, "in:1: the value '1e39' overflows f32");
  check_refused("1 1\n1\n1 1 2\n", as(TL_SPARSE_F64), TL_SPARSE_OVERFLOW, "in:3: a value with the imaginary part 2");
  tl_sparse_encoding coo = tl_sparse_coo(2);
  check_reads_as("1 2 3 4\n", (tl_sparse_read_options){&coo, .type = TL_SPARSE_C128}, "1x2 c128: (0,1)=3+4i");
}

static void expectations_and_widths_are_checked(void) {
  tl_sparse_encoding csr = tl_sparse_csr();
  tl_sparse_read_options options = {&csr, .sizes = (tl_index[]){0, 3}};
  check_reads_as(REAL "2 3 0\n", options, "2x3 f64:");
  check_reads_as("2 1 5\n", options, "2x3 i64: (1,0)=5");
  check_refused(REAL "2 4 0\n", options, TL_SPARSE_INVALID, "in:2: dimension 1 has size 4, but 3 is expected");
  check_refused("1 1 1\n1 4 1\n", options, TL_SPARSE_MALFORMED, "in:2: coordinate 4 in field 2 is past the size, 3");
  check_refused("1 1 1 1\n", options, TL_SPARSE_INVALID, "in:1: the file has rank 3, but rank 2 is expected");

  options.sizes = NULL;
  csr.index_bits = csr.pointer_bits = 8;
  check_reads_as(REAL "999 999 1\n999 256 1\n", options, "999x999 f64: (998,255)=1");
  check_refused(REAL "999 999 1\n1 257 1\n", options, TL_SPARSE_OVERFLOW,
                "in:3: coordinate 257 overflows 8-bit indices");
  check_refused(BANNER "coordinate real symmetric\n999 999 1\n257 1 1\n", options, TL_SPARSE_OVERFLOW, "in:3: coord");
  char text[1000], *end = text + sprintf(text, "%sarray real general\n1 257\n", BANNER);
  for (int at = 0; at < 257; at++) end = stpcpy(end, "1\n");
  check_refused(text, options, TL_SPARSE_OVERFLOW, "coordinate 257 overflows 8-bit indices");
  end[-2] = '0';
  check_refused(text, options, TL_SPARSE_OVERFLOW, "in:2: a count of 256 entries overflows 8-bit pointers");
}

/* A diagonal of whole numbers over many windows, with comments among them and one line replaced. */
static char *long_text(const char *header, int line, const char *replacement) {
  char *text = allocate_zeros(200000, 24), *end = stpcpy(text, header);
  for (int at = 1; at <= 200000; at++)
    if (at == line)
      end = stpcpy(end, replacement);
    else
      end += at % 100 ? sprintf(end, "%d %d %d\n", at, at, at) : sprintf(end, "# c\n");
  return text;
}

static void long_files_keep_their_line_numbers(void) {
  char *text = long_text("", 150001, "1 0 1\n");
  check_refused(text, defaults, TL_SPARSE_MALFORMED, "in:150001: coordinate 0");
  free(text);
  text = long_text("2 99000\n200000 200000\n", 100005, "junk\n");
  check_refused(text, defaults, TL_SPARSE_MALFORMED, "in:100003: more entries than the 99000");
  free(text);
}

static void a_late_real_makes_every_value_real(void) {
  tl_sparse *tensor;
  char *text = long_text("", 199999, "199999 199999 0.5\n");
  OK(read_text(&tensor, text, defaults));
  CHECK(tl_sparse_type_of(tensor) == TL_SPARSE_F64 && tl_sparse_count(tensor) == 198000);
  const double *values = tl_sparse_values(tensor);
  for (tl_index at = 0; at < 197999; at++) CHECK(values[at] == tl_sparse_at(tl_sparse_indices(tensor, 1), at) + 1);
  CHECK(values[197999] == 0.5);
  tl_sparse_release(tensor);
  free(text);
}

static void gzip_is_read_and_checked(void) {
  gzFile file = gzopen("in.mtx.gz", "wb");
  CHECK(file && gzputs(file, REAL "1 1 1\n1 1 2.5\n") > 0 && gzflush(file, Z_FINISH) == Z_OK);
  long size = gzoffset(file);
  gzclose(file);
  tl_sparse *tensor;
  OK(tl_sparse_read(&tensor, "in.mtx.gz", NULL));
  HOLDS(tensor, "1x1 f64: (0,0)=2.5");
  tl_sparse_release(tensor);
  CHECK(truncate("in.mtx.gz", size - 6) == 0);
  FAILS(TL_SPARSE_MALFORMED, "the gzip data is cut short", tl_sparse_read(&tensor, "in.mtx.gz", NULL));
  CHECK(truncate("in.mtx.gz", size) == 0);
  FAILS(TL_SPARSE_MALFORMED, "the gzip data is corrupt", tl_sparse_read(&tensor, "in.mtx.gz", NULL));
}

static bool go_until(void *context, double fraction) {
  double *latest_and_stop = context;
  CHECK(fraction >= latest_and_stop[0] && fraction <= 1);
  latest_and_stop[0] = fraction;
  return fraction < latest_and_stop[1];
}

static void progress_rises_and_can_cancel(void) {
  char *text = long_text("", 0, "");
  double latest_and_stop[] = {0, 0.01};
  check_refused(text, (tl_sparse_read_options){.progress = {go_until, latest_and_stop}}, TL_SPARSE_CANCELLED, "cancel");
  latest_and_stop[0] = 0;
  latest_and_stop[1] = 2;
  tl_sparse *tensor;
  OK(read_text(&tensor, text, (tl_sparse_read_options){.progress = {go_until, latest_and_stop}}));
  CHECK(latest_and_stop[0] == 1);
  tl_sparse_release(tensor);
  free(text);
}

void test_reading(void) {
  RUN(every_kind_of_file_is_read);
  RUN(ordinary_spellings_read_the_same);
  RUN(reals_round_as_the_c_library_does);
  RUN(lines_may_be_long_up_to_the_limit);
  RUN(faults_give_the_line_and_cause);
  RUN(values_take_the_type_asked_for);
  RUN(expectations_and_widths_are_checked);
  RUN(long_files_keep_their_line_numbers);
  RUN(a_late_real_makes_every_value_real);
  RUN(gzip_is_read_and_checked);
  RUN(progress_rises_and_can_cancel);
}
