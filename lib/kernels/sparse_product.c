/* Sparse times sparse, by Gustavson's method: each row of the product is summed in a workspace, then compressed.
   A row of few terms needs no workspace, since sorting them brings each column's together.

   Each thread appends its rows to a list of its own, and the lists are joined at the end. */
#include "factors.h"

enum {
  GRAIN = 1 << 11,
  SAMPLES = 256,
  FIRST_CAPACITY = 1 << 20,
  CACHED_COLUMNS = 1 << 12, /* Entries that spread no wider than this need no prefetching. */
};

typedef struct {
  tl_index first_row, first; /* `first` is where its entries go in the product. */
  Entries entries;           /* Columns and values. */
} Block;

typedef struct {
  Factors factors;
  tl_sparse_type type;
  int parts;
  Block *blocks;  /* One more than the parts; the last holds only the end. */
  tl_index *ends; /* After a leading 0, where each row ends. */
} Product;

static void release_product(Product *product) {
  for (int part = 0; product->blocks && part < product->parts; part++)
    trowel_entries_free(&product->blocks[part].entries);
  trowel_release_factors(&product->factors);
  free(product->blocks);
  free(product->ends);
}

/* ---- Multiplying ---- */

/* Cuts a's rows into blocks of about as many multiplications each, going by a sample of its entries. */
static Status plan_blocks(Product *product, int index_width) {
  const Rows *a = &product->factors.a, *b = &product->factors.b;
  tl_index samples = lesser(a->entries, SAMPLES * trowel_count_parts(PTRDIFF_MAX, 1));
  SCOPED_MEMORY tl_index *work = trowel_allocate_zeros(samples + 1, sizeof *work);
  if (!work) return TL_SPARSE_NO_MEMORY;
  for (tl_index sample = 0; sample < samples; sample++) {
    tl_index row = array_get(a->columns, share_start(a->entries, sample, samples));
    work[sample + 1] = work[sample] + 1 + array_get(b->pointers, row + 1) - array_get(b->pointers, row);
  }
  product->parts = samples ? trowel_count_parts(work[samples], greater(GRAIN * samples / a->entries, 1)) : 1;
  product->blocks = trowel_allocate_zeros(product->parts + 1, sizeof *product->blocks);
  if (!product->blocks) return TL_SPARSE_NO_MEMORY;
  for (int part = 0; part < product->parts; part++) {
    Block *block = &product->blocks[part];
    trowel_entries_start(&block->entries, 1, product->type);
    block->entries.columns[0].width = index_width;
    if (part == 0) continue;
    tl_index wanted = share_start(work[samples], part, product->parts);
    tl_index sample = trowel_array_search(borrow(work, sizeof *work), 0, samples, wanted);
    block->first_row = trowel_array_search(a->pointers, 0, a->count, share_start(a->entries, sample, samples));
  }
  product->blocks[product->parts].first_row = a->count;
  return TL_SPARSE_OK;
}

typedef struct {
  tl_index first, end;
} Span;

SPECIALISED Span measure_span(int pointer_width, int width, Rows a, Rows b, tl_index row) {
  Span span = {PTRDIFF_MAX, 0};
  tl_index terms = 0, at = array_get(a.pointers, row), end = array_get(a.pointers, row + 1);
  for (tl_index rows = end - at; at < end; at++) {
    tl_index inner = array_get(a.columns, at);
    tl_index start = load_integer(pointer_width, b.pointers.data, inner),
             stop = load_integer(pointer_width, b.pointers.data, inner + 1);
    if (start == stop) continue;
    span.first = lesser(span.first, load_integer(width, b.columns.data, start));
    span.end = greater(span.end, load_integer(width, b.columns.data, stop - 1) + 1);
    terms += stop - start;
    if (span.end - span.first > terms * rows) return (Span){0, 0}; /* The terms are unlikely to catch up. */
  }
  return terms > 0 && span.end - span.first <= terms ? span : (Span){0, 0};
}

SPECIALISED Span measure_span_of(int width, const Rows *a, const Rows *b, tl_index row) {
  return BY_WIDTH(b->pointers.width, measure_span, width, *a, *b, row);
}

/* The columns that a row of the product lies in, if they are no more than its terms, as in a band; else none. */
static Span find_narrow_span(const Rows *a, const Rows *b, tl_index row) {
  return BY_WIDTH(b->columns.width, measure_span_of, a, b, row);
}

/* One thread's state. */
typedef struct {
  const Rows *a, *b;
  const Kernels *kernels;
  tl_sparse_workspace *workspace;
  Entries *entries;
  tl_index first, end; /* The entries of a whose products the list will hold. */
  bool prefetches;
} Worker;

static void release_worker(Worker *worker) { tl_sparse_release_workspace(worker->workspace); }

static Array list_end(const Entries *entries, int column) {
  return array_from(entries->columns[column], entries->count);
}

static Status make_room(const Worker *worker, tl_index row, tl_index room) {
  Entries *entries = worker->entries;
  if (entries->count + room <= entries->capacity) return TL_SPARSE_OK;
  tl_index done = greater(array_get(worker->a->pointers, row + 1) - worker->first, 1);
  return trowel_entries_reserve_ahead(entries, entries->count + room,
                                      GROWTH_MARGIN * (worker->end - worker->first) / done);
}

static Status append_row(const Worker *worker, tl_index row) {
  Entries *entries = worker->entries;
  tl_sparse_workspace *workspace = worker->workspace;
  Span span = find_narrow_span(worker->a, worker->b, row);
  TRY(make_room(worker, row, span.end ? span.end - span.first : MOST_RANKED));
  if (span.end) {
    worker->kernels->expand_narrow_row(workspace, worker->a, worker->b, row);
    entries->count +=
        trowel_workspace_sweep(workspace, span.first, span.end, list_end(entries, 0), list_end(entries, 1));
    return TL_SPARSE_OK;
  }
  entries->count += worker->kernels->multiply_row(workspace, worker->a, worker->b, row, worker->prefetches,
                                                  list_end(entries, 0), list_end(entries, 1).data);
  tl_index expanded = workspace->count;
  if (expanded == 0) return TL_SPARSE_OK;
  TRY(make_room(worker, row, expanded));
  trowel_workspace_drain(workspace, list_end(entries, 0), list_end(entries, 1));
  entries->count += expanded;
  return TL_SPARSE_OK;
}

static Status multiply_part(void *context, int part) {
  const Product *product = context;
  const Rows *a = &product->factors.a, *b = &product->factors.b;
  Block *block = &product->blocks[part];
  SCOPED(release_worker)
  Worker worker = {
      .a = a,
      .b = b,
      .kernels = trowel_kernels_for(product->type),
      .entries = &block->entries,
      .first = array_get(a->pointers, block->first_row),
      .end = part ? array_get(a->pointers, block[1].first_row) : a->entries, /* The first list will hold them all. */
      .prefetches = greater(column_spread(a), column_spread(b)) > CACHED_COLUMNS,
  };
  TRY(trowel_workspace_new(&worker.workspace, product->type, product->factors.width));
  TRY(trowel_entries_reserve(worker.entries, lesser(a->entries / 4, FIRST_CAPACITY)));
  for (tl_index row = block->first_row, end = block[1].first_row; row < end; row++) {
    TRY(append_row(&worker, row));
    product->ends[row + 1] = worker.entries->count;
  }
  return TL_SPARSE_OK;
}

/* ---- Joining ---- */

/* Every thread copies a share of each later block to the end of the first. */
static Status join_part(void *context, int part) {
  const Product *product = context;
  for (const Block *block = product->blocks + 1; block < product->blocks + product->parts; block++) {
    tl_index first = share_start(block->entries.count, part, product->parts);
    tl_index count = share_start(block->entries.count, part + 1, product->parts) - first;
    for (int column = 0; column < 2; column++)
      trowel_array_copy(array_from(product->blocks->entries.columns[column], block->first + first),
                        array_from(block->entries.columns[column], first), count);
  }
  const Block *own = &product->blocks[part];
  for (tl_index row = own->first_row, end = own[1].first_row; row < end; row++) product->ends[row + 1] += own->first;
  return TL_SPARSE_OK;
}

static Status join_blocks(Product *product) {
  for (Block *block = product->blocks; block < product->blocks + product->parts; block++)
    block[1].first = block->first + block->entries.count;
  Entries *joined = &product->blocks->entries;
  tl_index count = product->blocks[product->parts].first;
  for (Array *column = joined->columns; column < joined->columns + 2; column++)
    TRY(count > joined->capacity ? trowel_array_reshape(column, joined->count, count, column->width)
                                 : trowel_array_trim(column, count));
  joined->count = count;
  return trowel_run_parts(product->parts, join_part, product);
}

/* Makes the joined rows the levels of a tensor. As DCSR it may have empty rows, so it is fit only to be rebuilt. */
static Status fill_levels(tl_sparse *tensor, Product *product) {
  Entries *joined = &product->blocks->entries;
  Level *rows = &tensor->levels[0], *columns = &tensor->levels[1];
  int width;
  TRY(trowel_pointer_width(&tensor->encoding, joined->count, &width));
  columns->pointers = borrow(product->ends, sizeof *product->ends);
  TRY(trowel_array_reshape(&columns->pointers, product->factors.a.count + 1, product->factors.a.count + 1, width));
  rows->positions = product->factors.a.count;
  rows->indices = borrow(product->factors.a.numbers.data, product->factors.a.numbers.width);
  columns->positions = joined->count;
  columns->indices = array_take(&joined->columns[0]);
  tensor->values = array_take(&joined->columns[1]);
  trowel_restore_columns(&product->factors, columns->indices, joined->count);
  return TL_SPARSE_OK;
}

static Status multiply(tl_sparse *tensor, Product *product) {
  product->ends = allocate(product->factors.a.count + 1, sizeof *product->ends);
  if (!product->ends) return TL_SPARSE_NO_MEMORY;
  product->ends[0] = 0;
  TRY(plan_blocks(product, trowel_index_width(&tensor->encoding, 1, tensor->sizes[1])));
  TRY(trowel_run_parts(product->parts, multiply_part, product));
  TRY(join_blocks(product));
  return fill_levels(tensor, product);
}

static Status check_operands(const tl_sparse *a, const tl_sparse *b, const tl_sparse_encoding *encoding) {
  TRY(trowel_check_readable(a));
  TRY(trowel_check_readable(b));
  REQUIRE(a->encoding.rank == 2 && b->encoding.rank == 2 && (!encoding || encoding->rank == 2),
          "the operands and the result of a product must have rank 2");
  REQUIRE(a->type == b->type, "one operand holds %s and the other %s", tl_sparse_type_name(a->type),
          tl_sparse_type_name(b->type));
  REQUIRE(a->sizes[1] == b->sizes[0], "a %td x %td matrix cannot multiply a %td x %td one", a->sizes[0], a->sizes[1],
          b->sizes[0], b->sizes[1]);
  return TL_SPARSE_OK;
}

tl_sparse_status tl_sparse_spgemm(tl_sparse **result, const tl_sparse *a, const tl_sparse *b,
                                  const tl_sparse_encoding *encoding) {
  CLEAR_RESULT(result);
  TRY(check_operands(a, b, encoding));
  if (!encoding) encoding = &a->encoding;
  tl_index sizes[] = {a->sizes[0], b->sizes[1]};
  SCOPED_TENSOR tl_sparse *tensor = NULL, *by_rows = NULL;
  TRY(trowel_tensor_new(&tensor, encoding, a->type, sizes));
  SCOPED(release_product) Product product = {.type = a->type};
  TRY(trowel_prepare_factors(&product.factors, a, b));
  if (is_compressed_matrix(encoding) && encoding->order[0] == 0 && !product.factors.a.numbers.data &&
      sizes[1] - 1 <= trowel_index_limit(encoding, 1)) {
    TRY(multiply(tensor, &product));
  } else {
    tl_sparse_encoding natural = product.factors.a.numbers.data ? tl_sparse_dcsr() : tl_sparse_csr();
    TRY(trowel_tensor_new(&by_rows, &natural, a->type, sizes));
    TRY(multiply(by_rows, &product));
    TRY(trowel_rebuild(tensor, by_rows));
  }
  return hand_over(result, &tensor);
}
