#include "model.h"

static tl_sparse *empty_matrix(tl_sparse_encoding encoding, tl_index rows, tl_index columns) {
  tl_sparse *matrix;
  OK(tl_sparse_empty(&matrix, &encoding, TL_SPARSE_F64, (tl_index[]){rows, columns}));
  return matrix;
}

static tl_sparse_status insert(tl_sparse *matrix, tl_index row, tl_index column, double value) {
  return tl_sparse_insert(matrix, (tl_index[]){row, column}, &value);
}

static void a_refused_insertion_changes_nothing(void) {
  tl_sparse *matrix = empty_matrix(tl_sparse_csc(), 3, 4);
  HOLDS(matrix, "3x4 f64:");
  OK(insert(matrix, 2, 0, 1));
  OK(insert(matrix, 1, 2, 2));
  FAILS(TL_SPARSE_INVALID, "out of order: coordinate 1 in dimension 1 comes after 2", insert(matrix, 2, 1, 9));
  FAILS(TL_SPARSE_INVALID, "out of order: coordinate 0 in dimension 0 comes after 1", insert(matrix, 0, 2, 9));
  FAILS(TL_SPARSE_INVALID, "repeats", insert(matrix, 1, 2, 9));
  FAILS(TL_SPARSE_INVALID, "outside dimension 0", insert(matrix, 3, 3, 9));
  FAILS(TL_SPARSE_INVALID, "tl_sparse_end_insert first", tl_sparse_write(matrix, "open.mtx", NULL));
  OK(insert(matrix, 0, 3, 3));
  OK(tl_sparse_end_insert(matrix));
  FAILS(TL_SPARSE_INVALID, "only until tl_sparse_end_insert", insert(matrix, 2, 3, 9));
  HOLDS(matrix, "3x4 f64: (2,0)=1 (1,2)=2 (0,3)=3");
  tl_sparse_release(matrix);
}

static void insertion_stops_at_the_widths(void) {
  tl_sparse_encoding narrow = tl_sparse_csr();
  narrow.index_bits = narrow.pointer_bits = 8;
  tl_sparse *matrix = empty_matrix(narrow, 300, 300);
  FAILS(TL_SPARSE_OVERFLOW, "8-bit indices", insert(matrix, 0, 256, 1));
  for (int row = 40; row < 295; row++) OK(insert(matrix, row, 255, 1));
  FAILS(TL_SPARSE_OVERFLOW, "8-bit pointers", insert(matrix, 299, 0, 1));
  OK(tl_sparse_end_insert(matrix));
  CHECK(tl_sparse_count(matrix) == 255);
  tl_sparse_release(matrix);
}

static void compress_sorts_and_clears(void) {
  tl_sparse *matrix = empty_matrix(tl_sparse_dcsr(), 9, 1000);
  tl_sparse_workspace *workspace;
  OK(tl_sparse_expand(&workspace, matrix));
  double *values = workspace->values;
  values[tl_sparse_touch(workspace, 999)] += 1;
  values[tl_sparse_touch(workspace, 3)] += 2;
  values[tl_sparse_touch(workspace, 999)] += 4;
  OK(tl_sparse_compress(matrix, (tl_index[]){5, -1}, workspace));
  CHECK(workspace->count == 0);
  for (int at = 0; at < 1000; at++) CHECK(values[at] == 0 && !workspace->filled[at]);
  OK(tl_sparse_compress(matrix, (tl_index[]){6, -1}, workspace));

  values[tl_sparse_touch(workspace, 7)] += 8;
  FAILS(TL_SPARSE_INVALID, "out of order", tl_sparse_compress(matrix, (tl_index[]){5, 0}, workspace));
  workspace->added[workspace->count++] = 7;
  FAILS(TL_SPARSE_INVALID, "adds coordinate 7 twice", tl_sparse_compress(matrix, (tl_index[]){8, 0}, workspace));
  workspace->added[1] = 1000;
  FAILS(TL_SPARSE_INVALID, "1000 is outside", tl_sparse_compress(matrix, (tl_index[]){8, 0}, workspace));
  workspace->count = 1;
  OK(tl_sparse_compress(matrix, (tl_index[]){8, 0}, workspace));
  OK(tl_sparse_end_insert(matrix));
  HOLDS(matrix, "9x1000 f64: (5,3)=2 (5,999)=5 (8,7)=8");
  tl_sparse_release(matrix);

  matrix = empty_matrix(tl_sparse_dcsr(), 9, 1L << 32);
  FAILS(TL_SPARSE_INVALID, "another type or size", tl_sparse_compress(matrix, (tl_index[]){0, 0}, workspace));
  tl_sparse_release_workspace(workspace);
  FAILS(TL_SPARSE_OVERFLOW, "past the limit", tl_sparse_expand(&workspace, matrix));
  OK(insert(matrix, 1, 1, 1));
  tl_sparse_release(matrix);
}

/* Feeds the entries from `first` that differ only in the innermost level, backwards. Returns their end. */
static tl_index compress_run(tl_sparse *tensor, tl_sparse_workspace *workspace, const Model *model, tl_index first) {
  int innermost = tl_sparse_encoding_of(tensor)->order[model->rank - 1];
  size_t size = tl_sparse_type_size(model->type);
  Entry key = model->entries[first];
  tl_index end = first;
  for (; end < model->count; end++) {
    key.coordinates[innermost] = model->entries[end].coordinates[innermost];
    if (memcmp(key.coordinates, model->entries[end].coordinates, sizeof key.coordinates) != 0) break;
  }
  for (tl_index at = end - 1; at >= first; at--) {
    const Entry *entry = &model->entries[at];
    memcpy((char *)workspace->values + size * tl_sparse_touch(workspace, entry->coordinates[innermost]), entry->value,
           size);
  }
  OK(tl_sparse_compress(tensor, key.coordinates, workspace));
  return end;
}

static void every_encoding_takes_insertions(void) {
  for (int trial = 0; trial < 1500; trial++) {
    note("trial %d", trial);
    tl_index sizes[] = {1 + random_below(3000), 1 + random_below(9), 1 + random_below(5), 1 + random_below(4)};
    Model model = random_model(1 + trial % 4, random_type(), sizes, random_below(300));
    tl_sparse_encoding encoding = random_encoding(&model);
    normalise(&model, &encoding);
    tl_sparse *tensor;
    tl_sparse_workspace *workspace;
    OK(tl_sparse_empty(&tensor, &encoding, model.type, sizes));
    OK(tl_sparse_expand(&workspace, tensor));
    for (tl_index at = 0; at < model.count;) {
      const Entry *entry = &model.entries[at];
      if (random_below(2))
        at = compress_run(tensor, workspace, &model, at);
      else
        at++, OK(tl_sparse_insert(tensor, entry->coordinates, entry->value));
    }
    OK(tl_sparse_end_insert(tensor));
    check_matches(tensor, &model);
    tl_sparse_release_workspace(workspace);
    tl_sparse_release(tensor);
    free(model.entries);
  }
}

void test_insertion(void) {
  RUN(a_refused_insertion_changes_nothing);
  RUN(insertion_stops_at_the_widths);
  RUN(compress_sorts_and_clears);
  RUN(every_encoding_takes_insertions);
}
