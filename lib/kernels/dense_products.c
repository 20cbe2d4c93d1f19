/* The kernels with dense operands: SpMV, SpMM, SDDMM and MTTKRP. One thread computes each element of a result. */
#include "kernels.h"

enum { GRAIN = 1 << 12 }; /* Multiplications. */

extern const Kernels trowel_kernels_f64, trowel_kernels_f32, trowel_kernels_i64, trowel_kernels_i32, trowel_kernels_i16,
    trowel_kernels_i8, trowel_kernels_c128, trowel_kernels_c64;

const Kernels *trowel_kernels_for(tl_sparse_type type) {
  static const Kernels *const by_type[] = {
      [TL_SPARSE_F64] = &trowel_kernels_f64,   [TL_SPARSE_F32] = &trowel_kernels_f32,
      [TL_SPARSE_I64] = &trowel_kernels_i64,   [TL_SPARSE_I32] = &trowel_kernels_i32,
      [TL_SPARSE_I16] = &trowel_kernels_i16,   [TL_SPARSE_I8] = &trowel_kernels_i8,
      [TL_SPARSE_C128] = &trowel_kernels_c128, [TL_SPARSE_C64] = &trowel_kernels_c64};
  return by_type[type];
}

/* Points *tensor at a CSF copy with this dimension first, unless it is CSF so already; its first level may be dense. */
static Status arrange(const tl_sparse **tensor, tl_sparse **copy, int first_dimension) {
  const tl_sparse_encoding *encoding = &(*tensor)->encoding;
  bool is_arranged = encoding->order[0] == first_dimension;
  for (int level = 1; level < encoding->rank; level++) is_arranged &= encoding->levels[level] == TL_SPARSE_COMPRESSED;
  if (is_arranged) return TL_SPARSE_OK;
  tl_sparse_encoding wanted = tl_sparse_csf(encoding->rank);
  wanted.order[first_dimension] = 0;
  wanted.order[0] = first_dimension;
  TRY(tl_sparse_copy(copy, *tensor, &wanted, TL_SPARSE_SOURCE_TYPE));
  *tensor = *copy;
  return TL_SPARSE_OK;
}

Status trowel_view_rows(Rows *rows, tl_sparse **copy, const tl_sparse *matrix) {
  TRY(arrange(&matrix, copy, 0));
  *rows = rows_at_level(matrix, 1);
  return TL_SPARSE_OK;
}

/* ---- Operands ---- */

typedef struct {
  const char *start;
  tl_index count;
} Bytes;

static Status check_tensor(const tl_sparse *tensor, int rank, tl_sparse_type type, tl_index columns) {
  TRY(trowel_check_readable(tensor));
  REQUIRE(tensor->encoding.rank == rank, "this kernel takes rank %d, not %d", rank, tensor->encoding.rank);
  REQUIRE(type == tensor->type, "the tensor holds %s, and the dense operands must too",
          tl_sparse_type_name(tensor->type));
  REQUIRE(columns >= 0, "the count of columns, %td, is negative", columns);
  return TL_SPARSE_OK;
}

/* Checks a dense operand that has a row for each coordinate of a dimension. */
static Status measure(Bytes *bytes, const void *data, const tl_sparse *tensor, int dimension, tl_index columns) {
  bytes->start = data;
  if (__builtin_mul_overflow(tensor->sizes[dimension], columns, &bytes->count) ||
      __builtin_mul_overflow(bytes->count, tensor->values.width, &bytes->count))
    return FAIL(TL_SPARSE_OVERFLOW, "a dense operand would take 2^63 bytes or more");
  REQUIRE(data || bytes->count == 0, "a dense operand is NULL");
  return TL_SPARSE_OK;
}

static Status check_input(Bytes output, const void *data, const tl_sparse *tensor, int dimension, tl_index columns) {
  Bytes input;
  TRY(measure(&input, data, tensor, dimension, columns));
  uintptr_t distance = (uintptr_t)output.start - (uintptr_t)input.start;
  REQUIRE(!output.count || !input.count || (distance >= (uintptr_t)input.count && -distance >= (uintptr_t)output.count),
          "the output overlaps an input");
  return TL_SPARSE_OK;
}

/* ---- Sharing out the work ---- */

typedef struct {
  const Kernels *kernels;
  const tl_sparse *tensor;
  Rows rows, fibres; /* Fibres only for MTTKRP, whose rows are slices. */
  void *out;
  const void *inputs[2];
  tl_index columns;
  int parts;
} Job;

static Status run_job(Job *job, Task *task) {
  job->kernels = trowel_kernels_for(job->tensor->type);
  job->parts = trowel_count_parts(tl_sparse_count(job->tensor), greater(GRAIN / (job->columns / 4 + 1), 1));
  return trowel_run_parts(job->parts, task, job);
}

/* The first row of a part, so that parts have about as many entries each. */
static tl_index first_row(const Job *job, int part) {
  if (part == 0 || part == job->parts) return part ? job->rows.count : 0;
  tl_index wanted = share_start(tl_sparse_count(job->tensor), part, job->parts);
  if (job->fibres.pointers.data) wanted = trowel_array_search(job->fibres.pointers, 0, job->fibres.count, wanted);
  return trowel_array_search(job->rows.pointers, 0, job->rows.count, wanted);
}

/* Runs a task that writes one row of the output for each stored row. */
static Status run_by_rows(Job *job, Task *task, Bytes output) {
  if (output.count == 0) return TL_SPARSE_OK;
  job->rows = rows_at_level(job->tensor, 1);
  if (job->rows.count < level_size(job->tensor, 0)) memset(job->out, 0, output.count);
  return run_job(job, task);
}

/* ---- The kernels ---- */

static Status multiply_part(void *context, int part) {
  const Job *job = context;
  tl_index first = first_row(job, part), end = first_row(job, part + 1);
  if (job->columns == 1)
    job->kernels->spmv(job->out, &job->rows, job->inputs[0], first, end);
  else
    job->kernels->spmm(job->out, &job->rows, job->inputs[0], job->columns, first, end);
  return TL_SPARSE_OK;
}

tl_sparse_status tl_sparse_spmm(void *c, const tl_sparse *a, const void *b, tl_index columns, tl_sparse_type type) {
  Bytes output;
  TRY(check_tensor(a, 2, type, columns));
  TRY(measure(&output, c, a, 0, columns));
  TRY(check_input(output, b, a, 1, columns));
  SCOPED_TENSOR tl_sparse *copy = NULL;
  TRY(arrange(&a, &copy, 0));
  return run_by_rows(&(Job){.tensor = a, .out = c, .inputs = {b}, .columns = columns}, multiply_part, output);
}

tl_sparse_status tl_sparse_spmv(void *y, const tl_sparse *a, const void *x, tl_sparse_type type) {
  return tl_sparse_spmm(y, a, x, 1, type);
}

static Status sample_part(void *context, int part) {
  const Job *job = context;
  tl_index count = tl_sparse_count(job->tensor);
  Walk walk;
  trowel_walk_start(&walk, job->tensor, share_start(count, part, job->parts), share_start(count, part + 1, job->parts));
  while (trowel_walk_next(&walk)) job->kernels->sddmm(job->out, &walk, job->inputs[0], job->inputs[1], job->columns);
  return TL_SPARSE_OK;
}

tl_sparse_status tl_sparse_sddmm(tl_sparse **result, const tl_sparse *sample, const void *left, const void *right,
                                 tl_index columns, tl_sparse_type type) {
  CLEAR_RESULT(result);
  TRY(check_tensor(sample, 2, type, columns));
  TRY(check_input((Bytes){0}, left, sample, 0, columns));
  TRY(check_input((Bytes){0}, right, sample, 1, columns));
  TRY(tl_sparse_copy(result, sample, NULL, type));
  Job job = {.tensor = sample, .out = (*result)->values.data, .inputs = {left, right}, .columns = columns};
  return run_job(&job, sample_part);
}

static Status mttkrp_part(void *context, int part) {
  const Job *job = context;
  job->kernels->mttkrp(job->out, &job->rows, &job->fibres, job->inputs[0], job->inputs[1], job->columns,
                       first_row(job, part), first_row(job, part + 1));
  return TL_SPARSE_OK;
}

tl_sparse_status tl_sparse_mttkrp(void *out, const tl_sparse *tensor, int mode, const void *const factors[3],
                                  tl_index columns, tl_sparse_type type) {
  Bytes output;
  TRY(check_tensor(tensor, 3, type, columns));
  REQUIRE(mode >= 0 && mode < 3, "the mode is %d, not 0, 1 or 2", mode);
  REQUIRE(factors, "the factors are NULL");
  TRY(measure(&output, out, tensor, mode, columns));
  for (int dimension = 0; dimension < 3; dimension++)
    if (dimension != mode) TRY(check_input(output, factors[dimension], tensor, dimension, columns));
  SCOPED_TENSOR tl_sparse *copy = NULL;
  TRY(arrange(&tensor, &copy, mode));
  const int *order = tensor->encoding.order;
  Job job = {.tensor = tensor,
             .fibres = rows_at_level(tensor, 2),
             .out = out,
             .inputs = {factors[order[1]], factors[order[2]]},
             .columns = columns};
  return run_by_rows(&job, mttkrp_part, output);
}
