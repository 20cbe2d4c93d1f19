/* Seeded properties: whatever way entries go through the library, they come out as the model has them. */
#include <math.h>

#include "model.h"

/* Gives distinct entries values with any bits but a NaN's, whose payload a file does not keep. */
static void randomise_values(Model *model) {
  for (Entry *entry = model->entries; entry < model->entries + model->count; entry++) {
    double _Complex value;
    do {
      uint64_t bits[] = {random_bits(), random_bits()};
      memcpy(entry->value, bits, tl_sparse_type_size(model->type));
      value = get_value(model->type, entry->value, 0);
    } while (isnan(creal(value)) || isnan(cimag(value)));
  }
}

static void through_a_file(tl_sparse **tensor, Model *model) {
  static const char *const paths[] = {"a.tns", "a.tns.gz", "a.mtx", "a.mtx.gz"};
  const char *path = paths[random_below(model->rank <= 2 ? 4 : 2)];
  bool is_small = (double)model->sizes[0] * (model->rank == 2 ? model->sizes[1] : 1) < 5000;
  OK(tl_sparse_write(*tensor, path,
                     &(tl_sparse_write_options){.as_array = path[2] == 'm' && is_small && random_below(2)}));
  tl_sparse_release(*tensor);
  tl_sparse_encoding encoding = random_encoding(model);
  OK(tl_sparse_read(tensor, path, &(tl_sparse_read_options){&encoding, model->type, .sizes = model->sizes}));
  check_matches(*tensor, model);
}

static void through_an_array(tl_sparse **tensor, Model *model) {
  double elements = 1;
  for (int dimension = 0; dimension < model->rank; dimension++) elements *= model->sizes[dimension];
  if (elements > 20000) return;
  size_t size = tl_sparse_type_size(model->type);
  char *dense = allocate_zeros((tl_index)elements, size);
  memset(dense, 1, (size_t)elements * size);
  OK(tl_sparse_to_dense(*tensor, dense));
  tl_sparse_release(*tensor);
  tl_sparse_encoding encoding = random_encoding(model);
  OK(tl_sparse_from_dense(tensor, &encoding, model->type, model->sizes, dense));
  check_matches(*tensor, model);
  free(dense);
}

static void through_a_conversion(tl_sparse *tensor, Model *model, tl_sparse_encoding encoding) {
  OK(tl_sparse_convert(tensor, &encoding));
  check_matches(tensor, model);
}

static void small_tensors_survive_every_encoding(void) {
  static const tl_index bounds[] = {3, 9, 9, 40, 300, 70000, 1L << 33, PTRDIFF_MAX};
  for (int trial = 0; trial < 4000; trial++) {
    note("trial %d", trial);
    tl_index sizes[MODEL_RANK];
    for (int at = 0; at < MODEL_RANK; at++) sizes[at] = 1 + random_below(bounds[random_below(trial % 2 ? 4 : 8)]);
    Model model = random_model(1 + trial % MODEL_RANK, random_type(), sizes, random_below(trial % 7 ? 40 : 700));
    tl_sparse_encoding encoding = random_encoding(&model);
    if (model.type != TL_SPARSE_I8) {
      tl_sparse *summed = tensor_of(&model, &encoding);
      check_matches(summed, &model);
      tl_sparse_release(summed);
    }
    normalise(&model, &encoding);
    randomise_values(&model);
    encoding = random_encoding(&model);
    tl_sparse *tensor = tensor_of(&model, &encoding);
    check_matches(tensor, &model);
    through_a_conversion(tensor, &model, random_encoding(&model));
    through_a_file(&tensor, &model);
    through_an_array(&tensor, &model);
    tl_sparse_release(tensor);
    free(model.entries);
  }
}

/* Long enough for threads and buckets. Crowding makes some buckets long enough to be dealt again. */
static void large_tensors_survive_every_encoding(void) {
  static const struct {
    tl_index rank, sizes[MODEL_RANK];
    bool is_crowded;
  } cases[] = {{1, {1L << 40}, true},    {2, {30000, 70000}, false}, {2, {200, 300}, false},
               {2, {1, 1000000}, false}, {2, {90000, 90000}, true},  {4, {2, PTRDIFF_MAX, 3, 1L << 50}, true}};
  for (int at = 0; at < COUNT(cases); at++) {
    note("case %d", at);
    Model model = random_model(cases[at].rank, at % 2 ? TL_SPARSE_F64 : TL_SPARSE_C128, cases[at].sizes, 170000);
    for (Entry *entry = model.entries; entry < model.entries + model.count; entry++) {
      if (cases[at].is_crowded && random_below(10)) entry->coordinates[0] /= 40000;
      /* Sums of these depend on their order. */
      set_value(model.type, entry->value, 0, 1.0 / (double)(1 + random_below(1000)));
    }
    tl_sparse_encoding encoding = model.rank == 2 ? tl_sparse_csr() : tl_sparse_csf(model.rank);
    tl_sparse *tensor = tensor_of(&model, &encoding);
    check_matches(tensor, &model);
    if (model.rank == 2) through_a_conversion(tensor, &model, tl_sparse_csc());
    through_a_file(&tensor, &model);
    through_a_conversion(tensor, &model, random_encoding(&model));
    tl_sparse_release(tensor);
    free(model.entries);
  }
}

typedef struct {
  const uint32_t *rows, *columns;
  tl_index seen, last;
} Numbered;

/* Each value is the entry's number in the lists. Entries must come in order of rows, and then of columns. */
static bool check_numbered_entry(void *context, const tl_index *coordinates, const void *value) {
  Numbered *list = context;
  tl_index number = *(const double *)value, key = coordinates[0] << 32 | coordinates[1];
  CHECK(list->rows[number] == coordinates[0] && list->columns[number] == coordinates[1] && key > list->last);
  list->last = key;
  list->seen++;
  return true;
}

/* Too long for the model. When crowded, the rows fall in one bucket, so that buckets are given up. */
static void matrices_past_the_cache_are_sorted_by_counting(void) {
  enum { ENTRIES = 440000, SIZE = 300007 };
  static uint32_t rows[ENTRIES], columns[ENTRIES];
  static double _Complex values[ENTRIES];
  for (int is_crowded = 0; is_crowded < 2; is_crowded++) {
    for (tl_index at = 0; at < ENTRIES; at++) {
      rows[at] = at * 7919 % (is_crowded ? 4001 : SIZE - 50000);
      columns[at] = at * 104729 % SIZE;
      values[at] = at;
    }
    tl_sparse *matrix;
    tl_sparse_encoding csr = tl_sparse_csr();
    OK(tl_sparse_from_coordinates(&matrix, &csr, TL_SPARSE_C128, (tl_index[]){SIZE, SIZE}, ENTRIES,
                                  (const void *[]){rows, columns}, 32, values));
    Numbered list = {rows, columns, .last = -1};
    OK(tl_sparse_for_each(matrix, check_numbered_entry, &list));
    CHECK(list.seen == ENTRIES);
    tl_sparse_release(matrix);
  }
}

static void symmetric_files_give_the_whole_matrix(void) {
  for (int trial = 0; trial < 120; trial++) {
    note("trial %d", trial);
    tl_sparse_symmetry symmetry = TL_SPARSE_SYMMETRIC + trial % 3;
    tl_sparse_type type = symmetry == TL_SPARSE_HERMITIAN ? TL_SPARSE_C64 : trial % 4 ? TL_SPARSE_F64 : TL_SPARSE_I32;
    tl_index size = trial < 6 ? 400 : 1 + random_below(30);
    Model model = random_model(2, type, (tl_index[]){size, size}, 2 * random_below(size * size / 4 + 2));
    for (Entry *entry = model.entries; entry < model.entries + model.count; entry += 2) {
      double _Complex value = get_value(type, entry->value, 0);
      entry[1].coordinates[0] = entry->coordinates[1];
      entry[1].coordinates[1] = entry->coordinates[0];
      set_value(type, entry[1].value, 0, symmetry == TL_SPARSE_SKEW_SYMMETRIC ? -value : conj(value));
    }
    tl_sparse_encoding encoding = random_encoding(&model);
    tl_sparse *tensor = tensor_of(&model, &encoding);
    OK(tl_sparse_write(tensor, "a.mtx", &(tl_sparse_write_options){.as_array = trial % 2, .symmetry = symmetry}));
    tl_sparse_release(tensor);
    OK(tl_sparse_read(&tensor, "a.mtx", &(tl_sparse_read_options){&encoding, .type = type}));
    check_matches(tensor, &model);
    tl_sparse_release(tensor);
    free(model.entries);
  }
}

void test_round_trips(void) {
  RUN(small_tensors_survive_every_encoding);
  RUN(large_tensors_survive_every_encoding);
  RUN(matrices_past_the_cache_are_sorted_by_counting);
  RUN(symmetric_files_give_the_whole_matrix);
}
