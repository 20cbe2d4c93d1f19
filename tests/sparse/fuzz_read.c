/* A libFuzzer target for the readers. The input's last two bytes pick the type and the encoding. Whatever is read must
   survive a write and a second read, and whatever is refused must have a message that names the file. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <trowel/sparse.h>
#include <unistd.h>

static char folder[] = "fuzz-XXXXXX", input_path[64], copy_paths[2][64];

static void remove_files(void) {
  unlink(input_path);
  unlink(copy_paths[0]);
  unlink(copy_paths[1]);
  rmdir(folder);
}

static void make_folder(void) {
  if (!mkdtemp(folder)) abort();
  sprintf(input_path, "%s/input", folder);
  sprintf(copy_paths[0], "%s/copy.tns", folder);
  sprintf(copy_paths[1], "%s/copy.mtx", folder);
  atexit(remove_files);
}

/* No level is dense: a file's sizes would then decide how much memory is right. */
static tl_sparse_encoding pick_encoding(uint8_t bits) {
  int rank = 1 + bits % 4;
  tl_sparse_encoding encoding = bits & 4 ? tl_sparse_coo(rank) : tl_sparse_csf(rank);
  for (int level = 0; level < rank && (bits & 8); level++) encoding.order[level] = rank - 1 - level;
  encoding.index_bits = bits & 16 ? 8 : 0;
  encoding.pointer_bits = bits & 32 ? 8 : 0;
  return encoding;
}

static bool is_same_view(tl_sparse_view a, tl_sparse_view b) {
  return a.count == b.count && a.bits == b.bits && (!a.count || memcmp(a.data, b.data, a.count * a.bits / 8) == 0);
}

static void check_reads_as(const char *path, const tl_sparse *tensor) {
  tl_sparse *again;
  tl_sparse_read_options options = {.encoding = tl_sparse_encoding_of(tensor), .type = tl_sparse_type_of(tensor)};
  if (tl_sparse_read(&again, path, &options)) abort();
  for (int level = 0; level < tl_sparse_rank(tensor); level++) {
    assert(tl_sparse_size(tensor, level) == tl_sparse_size(again, level));
    assert(is_same_view(tl_sparse_pointers(tensor, level), tl_sparse_pointers(again, level)));
    assert(is_same_view(tl_sparse_indices(tensor, level), tl_sparse_indices(again, level)));
  }
  size_t bytes = tl_sparse_count(tensor) * tl_sparse_type_size(options.type);
  assert(memcmp(tl_sparse_values(tensor), tl_sparse_values(again), bytes) == 0);
  tl_sparse_release(again);
}

static void check_round_trip(const tl_sparse *tensor, const char *path) {
  if (tl_sparse_write(tensor, path, NULL)) abort();
  check_reads_as(path, tensor);
}

/* CSR and CSC are assembled in a way of their own, and a small matrix can afford their dense level. */
static void check_compressed_matrix(const tl_sparse *tensor, bool is_by_columns) {
  if (tl_sparse_rank(tensor) != 2 || (tl_sparse_size(tensor, 0) | tl_sparse_size(tensor, 1)) >= 1024) return;
  tl_sparse *matrix;
  tl_sparse_encoding encoding = is_by_columns ? tl_sparse_csc() : tl_sparse_csr();
  if (tl_sparse_copy(&matrix, tensor, &encoding, TL_SPARSE_SOURCE_TYPE)) abort();
  check_reads_as(input_path, matrix);
  tl_sparse_release(matrix);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!input_path[0]) make_folder();
  if (size < 2) return 0;
  uint8_t type_byte = data[--size], encoding_byte = data[--size];
  FILE *file = fopen(input_path, "wb");
  if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0) abort();

  tl_sparse *tensor;
  tl_sparse_encoding encoding = pick_encoding(encoding_byte);
  tl_sparse_read_options options = {.encoding = encoding_byte & 128 ? &encoding : NULL, .type = type_byte % 9};
  tl_sparse_status status = tl_sparse_read(&tensor, input_path, &options);
  if (status != TL_SPARSE_OK) {
    assert(!tensor && status != TL_SPARSE_NO_MEMORY && strstr(tl_sparse_message(), input_path) == tl_sparse_message());
    return 0;
  }
  check_round_trip(tensor, copy_paths[tl_sparse_rank(tensor) <= 2 && (encoding_byte & 64)]);
  check_compressed_matrix(tensor, type_byte & 128);
  tl_sparse_release(tensor);
  return 0;
}
