#include "model.h"

static tl_sparse *operand;

/* Fails each of the operation's allocations in turn. It must say so, and leave no memory or file behind. */
static void fail_each_allocation(const char *name, tl_sparse_status (*operation)(tl_sparse **result)) {
  for (long allocation = 1;; allocation++) {
    note("%s, allocation %ld", name, allocation);
    long blocks = heap.blocks, files = count_files();
    tl_sparse *result = NULL;
    heap.countdown = allocation;
    tl_sparse_status status = operation(&result);
    bool has_failed = heap.countdown <= 0;
    heap.countdown = 0;
    if (status != TL_SPARSE_OK) {
      FAILS(TL_SPARSE_NO_MEMORY, "memory", status);
      CHECK(has_failed && result == NULL && count_files() == files);
    }
    tl_sparse_release(result);
    CHECK(heap.blocks == blocks);
    if (has_failed) continue;
    CHECK(allocation > 1);
    return;
  }
}

static tl_sparse_status write_file(tl_sparse **result) {
  (void)result;
  return tl_sparse_write(operand, "a.tns", NULL);
}

static tl_sparse_status read_file(tl_sparse **result) { return tl_sparse_read(result, "a.tns", NULL); }

static tl_sparse_status copy_to_csc(tl_sparse **result) {
  tl_sparse_encoding csc = tl_sparse_csc();
  return tl_sparse_copy(result, operand, &csc, TL_SPARSE_F32);
}

static tl_sparse_status square(tl_sparse **result) { return tl_sparse_spgemm(result, operand, operand, NULL); }

/* After a failed step it tries again, so nothing may have been lost. */
static tl_sparse_status insert_and_retry(tl_sparse **result) {
  tl_sparse_encoding dcsr = tl_sparse_dcsr();
  tl_sparse_status status = tl_sparse_empty(result, &dcsr, TL_SPARSE_I8, (tl_index[]){9, 9});
  if (status != TL_SPARSE_OK) return status;
  for (tl_index at = 1; at < 4; at++)
    while (tl_sparse_insert(*result, (tl_index[]){at, 2 * at}, &(int8_t){at})) CHECK(heap.countdown == 0);
  if (tl_sparse_end_insert(*result)) OK(tl_sparse_end_insert(*result));
  HOLDS(*result, "9x9 i8: (1,2)=1 (2,4)=2 (3,6)=3");
  tl_sparse_workspace *workspace;
  if (tl_sparse_expand(&workspace, *result)) OK(tl_sparse_expand(&workspace, *result));
  tl_sparse_release_workspace(workspace);
  return TL_SPARSE_OK;
}

static void failed_allocations_are_reported_and_leak_nothing(void) {
  const tl_sparse_encoding encodings[] = {tl_sparse_csr(), tl_sparse_csc(), tl_sparse_dense(2), tl_sparse_coo(2)};
  const tl_index sizes[] = {30000, 50, 20, 100000}, counts[] = {40000, 200, 50, 300};
  for (int at = 0; at < COUNT(encodings); at++) {
    Model model = random_model(2, TL_SPARSE_F64, (tl_index[]){sizes[at], sizes[at]}, counts[at]);
    operand = tensor_of(&model, &encodings[at]);
    fail_each_allocation("write", write_file);
    fail_each_allocation("read", read_file);
    fail_each_allocation("copy", copy_to_csc);
    fail_each_allocation("product", square);
    check_matches(operand, &model);
    tl_sparse_release(operand);
    free(model.entries);
  }
  fail_each_allocation("insert", insert_and_retry);
}

static void memory_ignores_what_a_header_claims(void) {
  static const char *const texts[] = {
      "%%MatrixMarket matrix coordinate real general\n4000000000000 4000000000000 1\n4000000000000 7 1\n",
      "%%MatrixMarket matrix coordinate real symmetric\n9 9 4000000000\n1 1 1\n",
      "%%MatrixMarket matrix array real general\n40000 40000\n1\n",
      "3 2000000000\n2000000000 2000000000 2000000000\n1 1 1 1\n",
  };
  for (int at = 0; at < COUNT(texts); at++) {
    write_text("in", texts[at]);
    long before = heap.bytes;
    heap.peak_bytes = before;
    tl_sparse *tensor;
    CHECK(tl_sparse_read(&tensor, "in", NULL) == (at ? TL_SPARSE_MALFORMED : TL_SPARSE_OK));
    CHECK(heap.peak_bytes - before < 16 << 20);
    tl_sparse_release(tensor);
  }
}

/* Ten entries a row. A pattern has the most entries for its bytes. */
static void write_random_matrix(tl_index size, bool is_by_columns) {
  FILE *file = fopen("in", "w");
  CHECK(file);
  fprintf(file, "%%%%MatrixMarket matrix coordinate pattern general\n%td %td %td\n", size, size, 10 * size);
  for (tl_index at = 0; at < 10 * size; at++)
    fprintf(file, "%td %td\n", 1 + random_below(size), 1 + (is_by_columns ? at / 10 : random_below(size)));
  fclose(file);
}

/* This counts what is reserved, which is more than what is touched. */
static void check_reading_peak(tl_sparse_encoding encoding, tl_sparse_type type) {
  long before = heap.bytes;
  heap.peak_bytes = before;
  tl_sparse *matrix;
  OK(tl_sparse_read(&matrix, "in", &(tl_sparse_read_options){&encoding, .type = type}));
  note("%s: %ld bytes for %zu", tl_sparse_type_name(type), heap.peak_bytes - before, tl_sparse_bytes(matrix));
  CHECK(heap.peak_bytes - before < 2.5 * tl_sparse_bytes(matrix));
  tl_sparse_release(matrix);
}

static void reading_peaks_below_two_and_a_half_times_the_tensor(void) {
  const tl_sparse_encoding encodings[] = {tl_sparse_csr(), tl_sparse_dcsr(), tl_sparse_coo(2)};
  for (int trial = 0; trial < 4; trial++) {
    bool is_small = trial < 2, is_by_columns = trial % 2;
    write_random_matrix(is_small ? 1000 : 70000, is_by_columns);
    for (int at = 0; at < (is_by_columns ? 1 : COUNT(encodings)); at++) {
      check_reading_peak(encodings[at], TL_SPARSE_F64);
      if (!is_small) check_reading_peak(encodings[at], TL_SPARSE_F32);
    }
  }
}

void test_memory(void) {
  RUN(failed_allocations_are_reported_and_leak_nothing);
  RUN(memory_ignores_what_a_header_claims);
  RUN(reading_peaks_below_two_and_a_half_times_the_tensor);
}
