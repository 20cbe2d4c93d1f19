/* Sparse times sparse, by Gustavson's method: each row of the product is summed in a workspace, then compressed.
   Each thread appends its rows to a list of its own, and the lists are joined at the end. */
#include "kernels.h"

enum {
  GRAIN = 1 << 11,
  SPARSEST_WORKSPACE = 8, /* With more columns than this for each entry, b's empty columns are left out. */
  SAMPLES = 256,
  FIRST_CAPACITY = 1 << 20,
  CACHED_COLUMNS = 1 << 14, /* Entries that spread no wider than this need no prefetching. */
};

typedef struct {
  tl_index first_row, first; /* `first` is where its entries go in the product. */
  Entries entries;           /* Columns and values. */
} Block;

typedef struct {
  Rows a, b;
  tl_sparse *copies[2];  /* Of operands that were neither CSR nor DCSR. */
  Array renumbered[3];   /* What a and b point to where they have been renumbered. */
  tl_sparse *by_columns; /* b as DCSC, if its columns have been renumbered. */
  tl_index width;        /* Of the workspace. */
  tl_sparse_type type;
  int parts;
  Block *blocks;  /* One more than the parts; the last holds only the end. */
  tl_index *ends; /* After a leading 0, where each row ends. */
} Product;

static void release_product(Product *product) {
  for (int part = 0; product->blocks && part < product->parts; part++)
    trowel_entries_free(&product->blocks[part].entries);
  for (int at = 0; at < 3; at++) array_free(&product->renumbered[at]);
  tl_sparse_release(product->copies[0]);
  tl_sparse_release(product->copies[1]);
  tl_sparse_release(product->by_columns);
  free(product->blocks);
  free(product->ends);
}

/* ---- Operands with huge dimensions ---- */

/* Replaces each column by its position in a sorted list of `count` numbers, or by `count` if it is not there. */
static Status renumber_columns(Rows *rows, Array *renumbered, Array numbers, tl_index count) {
  TRY(array_allocate(renumbered, rows->entries, narrowest_width(count)));
  for (tl_index at = 0; at < rows->entries; at++) {
    tl_index column = array_get(rows->columns, at), position = trowel_array_search(numbers, 0, count, column);
    array_set(*renumbered, at, position < count && array_get(numbers, position) == column ? position : count);
  }
  rows->columns = *renumbered;
  return TL_SPARSE_OK;
}

/* Makes a's columns positions among b's stored rows. An empty row at the end stands for those that b lacks. */
static Status match_rows(Product *product) {
  Rows *b = &product->b;
  TRY(renumber_columns(&product->a, &product->renumbered[0], b->numbers, b->count));
  Array *pointers = &product->renumbered[1];
  *pointers = array_from(b->pointers, 0);
  TRY(trowel_array_reshape(pointers, b->count + 1, b->count + 2, pointers->width));
  array_set(*pointers, b->count + 1, b->entries);
  b->pointers = *pointers;
  return TL_SPARSE_OK;
}

static Status drop_empty_columns(Product *product, const tl_sparse *b) {
  tl_sparse_encoding dcsc = tl_sparse_csc();
  dcsc.levels[0] = TL_SPARSE_COMPRESSED;
  TRY(tl_sparse_copy(&product->by_columns, b, &dcsc, b->type));
  const Level *used = &product->by_columns->levels[0];
  product->width = used->positions;
  return renumber_columns(&product->b, &product->renumbered[2], used->indices, used->positions);
}

static Status prepare_operands(Product *product, const tl_sparse *a, const tl_sparse *b) {
  TRY(trowel_view_rows(&product->a, &product->copies[0], a));
  TRY(trowel_view_rows(&product->b, &product->copies[1], b));
  if (product->b.count < b->sizes[0]) TRY(match_rows(product));
  product->width = b->sizes[1];
  return product->width / SPARSEST_WORKSPACE > product->b.entries ? drop_empty_columns(product, b) : TL_SPARSE_OK;
}

/* ---- Multiplying ---- */

/* Cuts a's rows into blocks of about as many multiplications each, going by a sample of its entries. */
static Status plan_blocks(Product *product, int index_width) {
  const Rows *a = &product->a, *b = &product->b;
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

static void release_workspace(tl_sparse_workspace **workspace) { tl_sparse_release_workspace(*workspace); }

typedef struct {
  tl_index first, end;
} Span;

/* The columns that a row of the product lies in, if they are no more than its terms, as in a band; else none. */
static Span find_narrow_span(const Rows *left, const Rows *right, tl_index row) {
  Rows a = *left, b = *right;
  Span span = {PTRDIFF_MAX, 0};
  tl_index terms = 0, at = array_get(a.pointers, row), end = array_get(a.pointers, row + 1);
  for (tl_index rows = end - at; at < end; at++) {
    tl_index inner = array_get(a.columns, at);
    tl_index start = array_get(b.pointers, inner), stop = array_get(b.pointers, inner + 1);
    if (start == stop) continue;
    span.first = lesser(span.first, array_get(b.columns, start));
    span.end = greater(span.end, array_get(b.columns, stop - 1) + 1);
    terms += stop - start;
    if (span.end - span.first > terms * rows) return (Span){0, 0}; /* The terms are unlikely to catch up. */
  }
  return terms > 0 && span.end - span.first <= terms ? span : (Span){0, 0};
}

static Status multiply_part(void *context, int part) {
  const Product *product = context;
  const Rows *a = &product->a, *b = &product->b;
  const Kernels *kernels = trowel_kernels_for(product->type);
  Block *block = &product->blocks[part];
  Entries *entries = &block->entries;
  SCOPED(release_workspace) tl_sparse_workspace *workspace = NULL;
  TRY(trowel_workspace_new(&workspace, product->type, product->width));
  TRY(trowel_entries_reserve(entries, lesser(a->entries / 4, FIRST_CAPACITY)));
  bool prefetches = greater(column_spread(a), column_spread(b)) > CACHED_COLUMNS;
  /* The first block's list will hold the whole product. */
  tl_index start = array_get(a->pointers, block->first_row);
  double length = (part ? array_get(a->pointers, block[1].first_row) : a->entries) - start;
  for (tl_index row = block->first_row, end = block[1].first_row; row < end; row++) {
    Span span = find_narrow_span(a, b, row);
    if (span.end)
      kernels->expand_narrow_row(workspace, a, b, row);
    else
      kernels->expand_row(workspace, a, b, row, prefetches);
    tl_index count = workspace->count, room = entries->count + count + span.end - span.first;
    if (room > entries->capacity)
      TRY(trowel_entries_reserve_ahead(entries, room, length / (array_get(a->pointers, row + 1) - start)));
    Array columns = array_from(entries->columns[0], entries->count),
          values = array_from(entry_values(entries), entries->count);
    if (span.end)
      count = trowel_workspace_sweep(workspace, span.first, span.end, columns, values);
    else
      trowel_workspace_drain(workspace, columns, values);
    product->ends[row + 1] = entries->count += count;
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
  TRY(trowel_array_reshape(&columns->pointers, product->a.count + 1, product->a.count + 1, width));
  rows->positions = product->a.count;
  rows->indices = borrow(product->a.numbers.data, product->a.numbers.width);
  columns->positions = joined->count;
  columns->indices = array_take(&joined->columns[0]);
  tensor->values = array_take(&joined->columns[1]);
  for (tl_index at = 0; product->by_columns && at < joined->count; at++)
    array_set(columns->indices, at, array_get(product->by_columns->levels[0].indices, array_get(columns->indices, at)));
  return TL_SPARSE_OK;
}

static Status multiply(tl_sparse *tensor, Product *product) {
  product->ends = allocate(product->a.count + 1, sizeof *product->ends);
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
  TRY(prepare_operands(&product, a, b));
  if (is_compressed_matrix(encoding) && encoding->order[0] == 0 && !product.a.numbers.data &&
      sizes[1] - 1 <= trowel_index_limit(encoding, 1)) {
    TRY(multiply(tensor, &product));
  } else {
    tl_sparse_encoding natural = product.a.numbers.data ? tl_sparse_dcsr() : tl_sparse_csr();
    TRY(trowel_tensor_new(&by_rows, &natural, a->type, sizes));
    TRY(multiply(by_rows, &product));
    TRY(trowel_rebuild(tensor, by_rows));
  }
  return hand_over(result, &tensor);
}
