#include <math.h>

#include "model.h"

/* 0 1 0 2
   0 0 0 0
   3 0 0 4 */
static const tl_index sizes[] = {3, 4};
static const double dense[] = {0, 1, 0, 2, 0, 0, 0, 0, 3, 0, 0, 4};

static bool view_is(tl_sparse_view view, int bits, const char *digits) {
  for (tl_index at = 0; at < view.count; at++)
    if (tl_sparse_at(view, at) != digits[at] - '0') return false;
  return view.bits == bits && (size_t)view.count == strlen(digits);
}

static void usual_encodings_have_the_textbook_arrays(void) {
  const struct {
    tl_sparse_encoding encoding;
    const char *arrays[4];
    double values[4];
  } cases[] = {
      {tl_sparse_csr(), {"", "", "0224", "1303"}, {1, 2, 3, 4}},
      {tl_sparse_csc(), {"", "", "01224", "2002"}, {3, 1, 2, 4}},
      {tl_sparse_dcsr(), {"02", "02", "024", "1303"}, {1, 2, 3, 4}},
      {tl_sparse_coo(2), {"04", "0022", "", "1303"}, {1, 2, 3, 4}},
  };
  for (int at = 0; at < COUNT(cases); at++) {
    tl_sparse *matrix;
    OK(tl_sparse_from_dense(&matrix, &cases[at].encoding, TL_SPARSE_F64, sizes, dense));
    for (int array = 0; array < 4; array++) {
      const char *digits = cases[at].arrays[array];
      CHECK(view_is((array % 2 ? tl_sparse_indices : tl_sparse_pointers)(matrix, array / 2), *digits ? 8 : 0, digits));
    }
    for (int value = 0; value < 4; value++)
      CHECK(((double *)tl_sparse_values(matrix))[value] == cases[at].values[value]);
    CHECK(tl_sparse_size(matrix, 1) == 4 && tl_sparse_size(matrix, 2) == -1 && tl_sparse_size(matrix, -1) == -1);
    CHECK(!tl_sparse_indices(matrix, 2).data && !tl_sparse_pointers(matrix, -1).data);
    tl_sparse_release(matrix);
  }
}

static void converting_to_the_same_storage_does_no_work(void) {
  tl_sparse *matrix;
  tl_sparse_encoding csr = tl_sparse_csr();
  OK(tl_sparse_from_dense(&matrix, &csr, TL_SPARSE_F64, sizes, dense));
  const void *values = tl_sparse_values(matrix);
  heap.countdown = 1;
  OK(tl_sparse_convert(matrix, &csr));
  csr.index_bits = 8;
  OK(tl_sparse_convert(matrix, &csr));
  CHECK(tl_sparse_values(matrix) == values && heap.countdown == 1);
  heap.countdown = 0;
  csr.index_bits = 32;
  OK(tl_sparse_convert(matrix, &csr));
  CHECK(view_is(tl_sparse_indices(matrix, 1), 32, "1303") && tl_sparse_bytes(matrix) == 4 + 4 * 4 + 4 * 8);
  tl_sparse_release(matrix);
}

static tl_sparse_status make_vector(tl_sparse **vector, tl_sparse_encoding encoding, tl_sparse_type type, tl_index size,
                                    tl_index count, const tl_index *coordinates, const void *values) {
  return tl_sparse_from_coordinates(vector, &encoding, type, &size, count, (const void *[]){coordinates}, 64, values);
}

static void widths_are_the_narrowest_that_fit(void) {
  const tl_index edges[][2] = {{256, 8}, {257, 16}, {65536, 16}, {65537, 32}, {1L << 32, 32}, {(1L << 32) + 1, 64}};
  for (int at = 0; at < COUNT(edges); at++) {
    tl_sparse *vector;
    tl_index last = edges[at][0] - 1;
    OK(make_vector(&vector, tl_sparse_csf(1), TL_SPARSE_F64, last + 1, 1, &last, dense + 1));
    tl_sparse_view indices = tl_sparse_indices(vector, 0);
    CHECK(indices.bits == edges[at][1] && tl_sparse_at(indices, 0) == last);
    tl_sparse_release(vector);
  }
}

static void narrow_widths_never_overflow_in_silence(void) {
  tl_index coordinates[257];
  double values[257];
  for (int at = 0; at < 257; at++) values[at] = 1, coordinates[at] = at;
  tl_sparse *vector;
  tl_sparse_encoding narrow_indices = tl_sparse_csf(1), narrow_pointers = narrow_indices;
  narrow_indices.index_bits = narrow_pointers.pointer_bits = 8;
  FAILS(TL_SPARSE_OVERFLOW, "coordinate 256 in dimension 0 overflows 8-bit indices",
        make_vector(&vector, narrow_indices, TL_SPARSE_F64, 1000, 257, coordinates, values));
  FAILS(TL_SPARSE_OVERFLOW, "256 entries overflows 8-bit pointers",
        make_vector(&vector, narrow_pointers, TL_SPARSE_F64, 1000, 256, coordinates, values));
  CHECK(vector == NULL);
  OK(make_vector(&vector, narrow_pointers, TL_SPARSE_F64, 1000, 255, coordinates + 2, values));
  FAILS(TL_SPARSE_OVERFLOW, "8-bit indices", tl_sparse_convert(vector, &narrow_indices));
  CHECK(tl_sparse_count(vector) == 255 && tl_sparse_at(tl_sparse_indices(vector, 0), 254) == 256);
  tl_sparse_release(vector);
  OK(make_vector(&vector, narrow_indices, TL_SPARSE_F64, 1000, 256, coordinates, values));
  tl_sparse_release(vector);
}

static void duplicates_are_summed_exactly_and_in_order(void) {
  tl_sparse *vector;
  const tl_index same[] = {2, 2, 2};
  OK(make_vector(&vector, tl_sparse_csf(1), TL_SPARSE_I64, 3, 3, same, (int64_t[]){INT64_MAX, 5, -6}));
  HOLDS(vector, "3 i64: (2)=9223372036854775806");
  tl_sparse_release(vector);
  OK(make_vector(&vector, tl_sparse_csf(1), TL_SPARSE_F64, 3, 3, same, (double[]){1, 1e30, -1e30}));
  HOLDS(vector, "3 f64: (2)=0");
  tl_sparse_release(vector);
  FAILS(TL_SPARSE_OVERFLOW, "summing duplicate entries: the value does not fit i64",
        make_vector(&vector, tl_sparse_csf(1), TL_SPARSE_I64, 3, 2, same, (int64_t[]){INT64_MAX, 1}));
  FAILS(TL_SPARSE_OVERFLOW, "-200 does not fit i8",
        make_vector(&vector, tl_sparse_csf(1), TL_SPARSE_I8, 3, 2, same, (int8_t[]){-100, -100}));
}

static void casts_lose_nothing_but_rounding(void) {
  const struct {
    tl_sparse_type from, to;
    const void *value;
    const char *result;
  } cases[] = {
      {TL_SPARSE_F64, TL_SPARSE_I8, &(double){-128}, "1 i8: (0)=-128"},
      {TL_SPARSE_I8, TL_SPARSE_C64, &(int8_t){7}, "1 c64: (0)=7+0i"},
      {TL_SPARSE_C128, TL_SPARSE_F32, (double[]){0.5, 0}, "1 f32: (0)=0.5"},
      {TL_SPARSE_F64, TL_SPARSE_I64, &(double){-0x1p63}, "1 i64: (0)=-9223372036854775808"},
      {TL_SPARSE_F64, TL_SPARSE_I64, &(double){0x1p63}, NULL},
      {TL_SPARSE_F64, TL_SPARSE_I32, &(double){1.5}, NULL},
      {TL_SPARSE_F64, TL_SPARSE_I32, &(double){NAN}, NULL},
      {TL_SPARSE_F64, TL_SPARSE_F32, &(double){1e39}, NULL},
      {TL_SPARSE_I64, TL_SPARSE_I16, &(int64_t){32768}, NULL},
      {TL_SPARSE_C128, TL_SPARSE_F64, (double[]){1, 2}, NULL},
  };
  for (int at = 0; at < 2 * COUNT(cases); at++) {
    note("case %d", at);
    tl_sparse *vector, *cast;
    tl_sparse_encoding encoding = at % 2 ? tl_sparse_dense(1) : tl_sparse_csf(1);
    OK(make_vector(&vector, tl_sparse_csf(1), cases[at / 2].from, 1, 1, &(tl_index){0}, cases[at / 2].value));
    tl_sparse_status status = tl_sparse_copy(&cast, vector, &encoding, cases[at / 2].to);
    if (cases[at / 2].result)
      HOLDS(cast, cases[at / 2].result);
    else
      FAILS(TL_SPARSE_OVERFLOW, "does not fit", status);
    tl_sparse_release(vector);
    tl_sparse_release(cast);
  }
}

static void bad_arguments_are_named(void) {
  tl_sparse *tensor;
  const tl_sparse_level compressed = TL_SPARSE_COMPRESSED;
  const struct {
    tl_sparse_encoding encoding;
    const char *words;
  } cases[] = {
      {{.rank = 0}, "rank is 0"},
      {{.rank = 2}, "not a permutation"},
      {{.rank = 2, .order = {0, 2}}, "not a permutation"},
      {{.rank = 1, .levels = {TL_SPARSE_SINGLETON}}, "singleton level 0 must follow"},
      {{.rank = 2, .levels = {TL_SPARSE_DENSE, TL_SPARSE_SINGLETON}, .order = {0, 1}}, "singleton level 1 must follow"},
      {{.rank = 1, .levels = {7}}, "unknown type 7"},
      {{.rank = 1, .levels = {compressed}, .index_bits = 12}, "index_bits is 12"},
      {{.rank = 1, .levels = {compressed}, .pointer_bits = -8}, "pointer_bits is -8"},
  };
  for (int at = 0; at < COUNT(cases); at++)
    FAILS(TL_SPARSE_INVALID, cases[at].words, tl_sparse_empty(&tensor, &cases[at].encoding, TL_SPARSE_F64, sizes));
  tl_sparse_encoding csr = tl_sparse_csr(), deep = tl_sparse_csf(33), full = tl_sparse_dense(2);
  FAILS(TL_SPARSE_OVERFLOW, "rank 33 is past the limit of 32", tl_sparse_empty(&tensor, &deep, TL_SPARSE_F64, sizes));
  FAILS(TL_SPARSE_INVALID, "not a value type", tl_sparse_empty(&tensor, &csr, TL_SPARSE_SOURCE_TYPE, sizes));
  FAILS(TL_SPARSE_INVALID, "negative size", tl_sparse_empty(&tensor, &csr, TL_SPARSE_F64, (tl_index[]){1, -1}));
  FAILS(TL_SPARSE_INVALID, "NULL", tl_sparse_empty(NULL, &csr, TL_SPARSE_F64, sizes));
  FAILS(TL_SPARSE_INVALID, "NULL", tl_sparse_from_dense(&tensor, &csr, TL_SPARSE_F64, sizes, NULL));
  FAILS(TL_SPARSE_INVALID, "NULL", tl_sparse_copy(&tensor, NULL, NULL, TL_SPARSE_F64));
  FAILS(TL_SPARSE_OVERFLOW, "2^63", tl_sparse_empty(&tensor, &full, TL_SPARSE_I8, (tl_index[]){2, 1L << 62}));
  FAILS(TL_SPARSE_NO_MEMORY, "out of memory",
        tl_sparse_empty(&tensor, &full, TL_SPARSE_F64, (tl_index[]){2, 1L << 61}));
  FAILS(TL_SPARSE_INVALID, "coordinate 3 is outside dimension 0",
        make_vector(&tensor, tl_sparse_csf(1), TL_SPARSE_F64, 3, 1, &(tl_index){3}, dense));
  FAILS(TL_SPARSE_INVALID, "coordinate -1 is outside",
        make_vector(&tensor, tl_sparse_csf(1), TL_SPARSE_F64, 3, 2, (tl_index[]){-1, 0}, dense));
}

static void dimensions_may_be_empty(void) {
  const tl_sparse_encoding encodings[] = {tl_sparse_csr(), tl_sparse_csc(), tl_sparse_coo(2), tl_sparse_dense(2)};
  for (int at = 0; at < 16; at++) {
    tl_sparse *matrix;
    OK(tl_sparse_from_dense(&matrix, &encodings[at / 4], TL_SPARSE_F32, (tl_index[]){0, 5}, NULL));
    OK(tl_sparse_convert(matrix, &encodings[at % 4]));
    OK(tl_sparse_to_dense(matrix, NULL));
    HOLDS(matrix, "0x5 f32:");
    tl_sparse_release(matrix);
  }
}

static bool stop_at_once(void *visits, const tl_index *coordinates, const void *value) {
  CHECK(coordinates[0] == 0 && coordinates[31] == 9 && *(const double *)value == 1);
  ++*(int *)visits;
  return false;
}

static void the_highest_rank_works_and_iteration_stops(void) {
  tl_index deep_sizes[TL_SPARSE_MAX_RANK];
  const void *columns[TL_SPARSE_MAX_RANK];
  const uint8_t first[] = {1, 0}, rest[] = {4, 9};
  for (int at = 0; at < TL_SPARSE_MAX_RANK; at++) deep_sizes[at] = PTRDIFF_MAX, columns[at] = at ? rest : first;
  tl_sparse *tensor;
  tl_sparse_encoding csf = tl_sparse_csf(TL_SPARSE_MAX_RANK);
  OK(tl_sparse_from_coordinates(&tensor, &csf, TL_SPARSE_F64, deep_sizes, 2, columns, 8, dense));
  int visits = 0;
  OK(tl_sparse_for_each(tensor, stop_at_once, &visits));
  CHECK(visits == 1);
  tl_sparse_release(tensor);
}

void test_storage(void) {
  RUN(usual_encodings_have_the_textbook_arrays);
  RUN(converting_to_the_same_storage_does_no_work);
  RUN(widths_are_the_narrowest_that_fit);
  RUN(narrow_widths_never_overflow_in_silence);
  RUN(duplicates_are_summed_exactly_and_in_order);
  RUN(casts_lose_nothing_but_rounding);
  RUN(bad_arguments_are_named);
  RUN(dimensions_may_be_empty);
  RUN(the_highest_rank_works_and_iteration_stops);
}
