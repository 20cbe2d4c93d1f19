/* Each kernel against its definition, on small whole numbers, whose sums are exact in any order. */
#include <math.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#include "model.h"

static void *random_dense(tl_sparse_type type, tl_index count) {
  void *dense = allocate_zeros(count, tl_sparse_type_size(type));
  for (tl_index at = 0; at < count; at++) set_value(type, dense, at, random_small_value(type));
  return dense;
}

/* One trial in forty is large enough for threads. */
static Model random_operand(int trial, int rank, tl_sparse_type type, const tl_index *sizes) {
  Model model = random_model(rank, type, sizes, trial % 40 ? random_below(200) : 12000);
  tl_sparse_encoding coo = tl_sparse_coo(rank);
  normalise(&model, &coo);
  return model;
}

static tl_index random_size(int trial) { return 1 + random_below(trial % 40 ? 30 : 700); }

static tl_sparse *random_tensor_of(const Model *model) {
  tl_sparse_encoding encoding = random_encoding(model);
  return tensor_of(model, &encoding);
}

/* out[coordinate in `mode`][r] = sum of value * factors[d][coordinate in d][r] over the other dimensions d.
   For a matrix and mode 0 that is SpMM. */
static void check_contraction(const Model *model, int mode, void *const *factors, tl_index columns) {
  tl_index count = model->sizes[mode] * columns;
  double _Complex *sums = allocate_zeros(count, sizeof *sums);
  for (const Entry *entry = model->entries; entry < model->entries + model->count; entry++)
    for (tl_index column = 0; column < columns; column++) {
      double _Complex term = get_value(model->type, entry->value, 0);
      for (int other = 0; other < model->rank; other++)
        if (other != mode) term *= get_value(model->type, factors[other], entry->coordinates[other] * columns + column);
      sums[entry->coordinates[mode] * columns + column] += term;
    }
  for (tl_index at = 0; at < count; at++) {
    Entry wrapped;
    set_value(model->type, wrapped.value, 0, sums[at]);
    CHECK(get_value(model->type, factors[mode], at) == get_value(model->type, wrapped.value, 0));
  }
  free(sums);
}

static void check_sddmm(const tl_sparse *sample, Model *model, void *const *factors, tl_index columns) {
  tl_sparse *result;
  OK(tl_sparse_sddmm(&result, sample, factors[0], factors[1], columns, model->type));
  for (Entry *entry = model->entries; entry < model->entries + model->count; entry++) {
    double _Complex dot = 0;
    for (tl_index column = 0; column < columns; column++)
      dot += get_value(model->type, factors[0], entry->coordinates[0] * columns + column) *
             get_value(model->type, factors[1], entry->coordinates[1] * columns + column);
    set_value(model->type, entry->value, 0, dot * get_value(model->type, entry->value, 0));
  }
  check_matches(result, model);
  tl_sparse_release(result);
}

typedef enum { SPMV, SPMM, SDDMM, MTTKRP } Kernel;

static void try_dense_kernel(Kernel kernel) {
  for (int trial = 0; trial < 640; trial++) {
    note("trial %d", trial);
    tl_index sizes[] = {random_size(trial), random_size(trial), random_size(trial)};
    Model model = random_operand(trial, kernel == MTTKRP ? 3 : 2, random_type(), sizes);
    tl_sparse *tensor = random_tensor_of(&model);
    tl_index columns = kernel == SPMV ? 1 : random_below(trial % 3 ? 40 : 140);
    int mode = kernel == MTTKRP ? random_below(3) : 0;
    void *factors[3];
    for (int at = 0; at < 3; at++) factors[at] = random_dense(model.type, sizes[at] * columns);
    if (kernel == SPMV) OK(tl_sparse_spmv(factors[0], tensor, factors[1], model.type));
    if (kernel == SPMM) OK(tl_sparse_spmm(factors[0], tensor, factors[1], columns, model.type));
    if (kernel == MTTKRP)
      OK(tl_sparse_mttkrp(factors[mode], tensor, mode, (const void **)factors, columns, model.type));
    if (kernel == SDDMM)
      check_sddmm(tensor, &model, factors, columns);
    else
      check_contraction(&model, mode, factors, columns);
    for (int at = 0; at < 3; at++) free(factors[at]);
    tl_sparse_release(tensor);
    free(model.entries);
  }
}

static void spmv_is_right(void) { try_dense_kernel(SPMV); }
static void spmm_is_right(void) { try_dense_kernel(SPMM); }
static void sddmm_is_right(void) { try_dense_kernel(SDDMM); }
static void mttkrp_is_right(void) { try_dense_kernel(MTTKRP); }

/* Lists every term of the product; b is sorted by rows. */
static Model multiply_models(const Model *a, const Model *b) {
  Model product = {2, a->type, {a->sizes[0], b->sizes[1]}, 0, NULL};
  for (int is_listing = 0; is_listing < 2; is_listing++) {
    if (is_listing) product.entries = allocate_zeros(product.count, sizeof(Entry));
    product.count = 0;
    for (const Entry *left = a->entries; left < a->entries + a->count; left++)
      for (const Entry *right = b->entries; right < b->entries + b->count; right++) {
        if (right->coordinates[0] > left->coordinates[1]) break;
        if (right->coordinates[0] < left->coordinates[1] || (++product.count && !is_listing)) continue;
        Entry *term = &product.entries[product.count - 1];
        *term = (Entry){.coordinates = {left->coordinates[0], right->coordinates[1]}};
        set_value(a->type, term->value, 0, get_value(a->type, left->value, 0) * get_value(a->type, right->value, 0));
      }
  }
  return product;
}

static void spgemm_is_right(void) {
  for (int trial = 0; trial < 900; trial++) {
    note("trial %d", trial);
    tl_index sizes[3];
    for (int at = 0; at < 3; at++) sizes[at] = trial % 50 ? 1 + random_below(40) : 300 + random_below(2000);
    if (trial % 3 == 1) sizes[random_below(3)] = 1L << (10 + random_below(52));
    tl_sparse_type type = random_type();
    tl_sparse_encoding coo = tl_sparse_coo(2), csr = tl_sparse_csr();
    Model models[2];
    tl_sparse *operands[2], *result;
    for (int at = 0; at < 2; at++) {
      models[at] = random_model(2, type, sizes + at, trial % 50 ? random_below(150) : 4000);
      normalise(&models[at], &coo);
      operands[at] = trial % 3 ? random_tensor_of(&models[at]) : tensor_of(&models[at], &csr);
    }
    Model product = multiply_models(&models[0], &models[1]);
    tl_sparse_encoding encoding = random_encoding(&product);
    encoding.pointer_bits = 0; /* An operand's padding adds entries. */
    OK(tl_sparse_spgemm(&result, operands[0], operands[1], trial % 3 ? &encoding : NULL));
    check_matches(result, &product);
    for (int at = 0; at < 2; at++) tl_sparse_release(operands[at]), free(models[at].entries);
    tl_sparse_release(result);
    free(product.entries);
  }
}

/* Operands that spread past the cache take the paths that prefetch. Some rows are longer than any batch. */
static void wide_matrices_are_right(void) {
  enum { SIZE = 2200000 };
  for (tl_sparse_type type = TL_SPARSE_F64; type <= TL_SPARSE_C64; type++) {
    note("%s", tl_sparse_type_name(type));
    Model a = random_model(2, type, (tl_index[]){3000, type == TL_SPARSE_F32 ? SIZE / 8 : SIZE}, 20000);
    for (int at = 0; at < 3000; at++) a.entries[at].coordinates[0] = 1 + at * at / 300000 * 90;
    tl_sparse_encoding encoding = type % 2 ? tl_sparse_csr() : tl_sparse_dcsr();
    normalise(&a, &encoding);
    tl_sparse *matrix = tensor_of(&a, &encoding);
    void *factors[MODEL_RANK] = {random_dense(type, 3000 * 2), allocate_zeros(SIZE * 2, tl_sparse_type_size(type))};
    for (int columns = 1; columns <= 2; columns++) {
      for (tl_index at = 0; at < a.count * columns; at++) /* Only the rows that are read. */
        set_value(type, factors[1], a.entries[at / columns].coordinates[1] * columns + at % columns,
                  random_small_value(type));
      OK(tl_sparse_spmm(factors[0], matrix, factors[1], columns, type));
      check_contraction(&a, 0, factors, columns);
    }
    free(factors[0]), free(factors[1]), free(a.entries);
    tl_sparse_release(matrix);
  }
}

static void large_results_are_streamed_right(void) {
  enum { ROWS = 34000, INNER = 20, COLUMNS = 64 };
  Model a = random_model(2, TL_SPARSE_F64, (tl_index[]){ROWS, INNER}, 3000);
  tl_sparse_encoding csr = tl_sparse_csr();
  tl_sparse *matrix = tensor_of(&a, &csr);
  void *factors[MODEL_RANK] = {allocate_zeros(ROWS * COLUMNS, sizeof(double)), random_dense(a.type, INNER * COLUMNS)};
  memset(factors[0], 1, sizeof(double[ROWS][COLUMNS]));
  OK(tl_sparse_spmm(factors[0], matrix, factors[1], COLUMNS, a.type));
  check_contraction(&a, 0, factors, COLUMNS);
  free(factors[0]), free(factors[1]), free(a.entries);
  tl_sparse_release(matrix);
}

/* Rows of every length, so that the workspace sorts in each of its ways. */
static void products_with_long_rows_are_right(void) {
  static const tl_index widths[] = {300, 5000, 65536, 65537, 100000};
  tl_sparse_encoding csr = tl_sparse_csr();
  for (int at = 0; at < COUNT(widths); at++) {
    note("width %td", widths[at]);
    Model a = random_model(2, TL_SPARSE_F64, (tl_index[]){60, 600}, 600);
    Model b = random_model(2, TL_SPARSE_F64, (tl_index[]){600, widths[at]}, 15000);
    for (int entry = 0; entry < 600; entry++) a.entries[entry].coordinates[0] /= 1 + entry % 8;
    for (int entry = 0; entry < 100; entry++) b.entries[entry].coordinates[1] = entry % 2 * (widths[at] - 1);
    normalise(&b, &csr);
    tl_sparse *left = tensor_of(&a, &csr), *right = tensor_of(&b, &csr), *result;
    Model product = multiply_models(&a, &b);
    OK(tl_sparse_spgemm(&result, left, right, NULL));
    check_matches(result, &product);
    tl_sparse_release(left), tl_sparse_release(right), tl_sparse_release(result);
    free(a.entries), free(b.entries), free(product.entries);
  }
}

static void infinities_reach_only_their_own_rows(void) {
  tl_sparse *matrix;
  tl_sparse_encoding csr = tl_sparse_csr();
  OK(tl_sparse_from_dense(&matrix, &csr, TL_SPARSE_F64, (tl_index[]){4, 2}, (double[]){0, 2, 1, 0, 0, 0, 0, 3}));
  double y[4];
  OK(tl_sparse_spmv(y, matrix, (double[]){INFINITY, 5}, TL_SPARSE_F64));
  CHECK(y[0] == 10 && y[1] == INFINITY && y[2] == 0 && y[3] == 15);
  tl_sparse_release(matrix);
}

static void threads_do_not_change_the_bits(void) {
#ifdef _OPENMP
  enum { SIZE = 100000 };
  static double x[SIZE], y[2][SIZE];
  Model model = random_model(2, TL_SPARSE_F64, (tl_index[]){3000, SIZE}, 60000);
  tl_sparse_encoding csr = tl_sparse_csr();
  tl_sparse *matrix = tensor_of(&model, &csr);
  for (int at = 0; at < SIZE; at++) x[at] = 1.0 / (at + 3);
  int usual = omp_get_max_threads();
  for (int run = 0; run < 2; run++) {
    omp_set_num_threads(run ? 5 : 1);
    OK(tl_sparse_spmv(y[run], matrix, x, TL_SPARSE_F64));
  }
  omp_set_num_threads(usual);
  for (int at = 0; at < SIZE; at++) CHECK(y[0][at] == y[1][at]);
  tl_sparse_release(matrix);
  free(model.entries);
#else
  skip_test("built without OpenMP");
#endif
}

static void bad_operands_are_named(void) {
  tl_sparse *wide, *result;
  tl_sparse_encoding csr = tl_sparse_csr();
  double x[8] = {1, 1, 1, 1, 1, 1};
  OK(tl_sparse_from_dense(&wide, &csr, TL_SPARSE_F64, (tl_index[]){2, 3}, x));
  FAILS(TL_SPARSE_INVALID, "the tensor holds f64", tl_sparse_spmv(x + 3, wide, x, TL_SPARSE_F32));
  FAILS(TL_SPARSE_INVALID, "overlaps", tl_sparse_spmv(x + 2, wide, x, TL_SPARSE_F64));
  FAILS(TL_SPARSE_INVALID, "overlaps", tl_sparse_spmv(x, wide, x + 1, TL_SPARSE_F64));
  OK(tl_sparse_spmv(x + 3, wide, x, TL_SPARSE_F64));
  OK(tl_sparse_spmv(x, wide, x + 2, TL_SPARSE_F64));
  FAILS(TL_SPARSE_INVALID, "NULL", tl_sparse_spmv(x, wide, NULL, TL_SPARSE_F64));
  FAILS(TL_SPARSE_INVALID, "negative", tl_sparse_spmm(x, wide, x + 2, -1, TL_SPARSE_F64));
  FAILS(TL_SPARSE_INVALID, "takes rank 3, not 2", tl_sparse_mttkrp(x, wide, 0, NULL, 1, TL_SPARSE_F64));
  FAILS(TL_SPARSE_INVALID, "2 x 3 matrix cannot multiply a 2 x 3", tl_sparse_spgemm(&result, wide, wide, NULL));
  tl_sparse_release(wide);
}

void test_kernels(void) {
  RUN(spmv_is_right);
  RUN(spmm_is_right);
  RUN(sddmm_is_right);
  RUN(mttkrp_is_right);
  RUN(spgemm_is_right);
  RUN(wide_matrices_are_right);
  RUN(large_results_are_streamed_right);
  RUN(products_with_long_rows_are_right);
  RUN(infinities_reach_only_their_own_rows);
  RUN(threads_do_not_change_the_bits);
  RUN(bad_operands_are_named);
}
