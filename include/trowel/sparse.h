/* Sparse tensors: storage, files and kernels. Link with -ltrowel-sparse.

   A function that can fail returns a status, and tl_sparse_message() then gives the cause. It leaves its operands as
   they were and sets its result to NULL. Coordinates count from 0 and are listed by dimension, not by level.
   Any number of threads may read one tensor at once. */
#ifndef TROWEL_SPARSE_H
#define TROWEL_SPARSE_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

#if defined __GNUC__ && !defined __TINYC__
#pragma GCC visibility push(default)
#endif

#define TL_SPARSE_MAX_RANK 32

typedef struct tl_sparse tl_sparse;

/* ---- Errors ---- */

typedef enum {
  TL_SPARSE_OK,
  TL_SPARSE_INVALID,   /* An argument breaks the function's contract. */
  TL_SPARSE_MALFORMED, /* A file breaks its format. */
  TL_SPARSE_OVERFLOW,  /* A number does not fit its type or width, or passes a stated limit. */
  TL_SPARSE_NO_MEMORY,
  TL_SPARSE_IO,
  TL_SPARSE_CANCELLED /* A progress callback returned false. */
} tl_sparse_status;

/* The cause of this thread's latest failure, on one line. For a file it starts with "PATH:LINE: " or "PATH: ". */
const char *tl_sparse_message(void);

/* ---- Values ---- */

typedef enum {
  TL_SPARSE_SOURCE_TYPE, /* When reading or copying: whatever the source holds. */
  TL_SPARSE_F64,
  TL_SPARSE_F32,
  TL_SPARSE_I64,
  TL_SPARSE_I32,
  TL_SPARSE_I16,
  TL_SPARSE_I8,
  TL_SPARSE_C128, /* double _Complex */
  TL_SPARSE_C64   /* float _Complex */
} tl_sparse_type;

/* The bytes in one value, and a name such as "f64". They are 0 and NULL for what is not a value type. */
size_t tl_sparse_type_size(tl_sparse_type type);
const char *tl_sparse_type_name(tl_sparse_type type);

/* ---- Encodings ---- */

/* A tensor is a tree with one level a dimension. Under the parent at position p, a level holds: */
typedef enum {
  TL_SPARSE_DENSE,      /* every coordinate c, at position p * size + c; */
  TL_SPARSE_COMPRESSED, /* indices[q] for each position q in [pointers[p], pointers[p + 1]), in order; */
  TL_SPARSE_SINGLETON   /* indices[p], at position p. It follows a compressed or singleton level, which may repeat. */
} tl_sparse_level;

typedef struct {
  int rank;
  tl_sparse_level levels[TL_SPARSE_MAX_RANK];
  int order[TL_SPARSE_MAX_RANK]; /* The dimension that each level stores. */
  int pointer_bits, index_bits;  /* 8, 16, 32 or 64; 0 gives each level the narrowest that fits. */
} tl_sparse_encoding;

/* The usual encodings, with the narrowest widths. Change any field of the result. */
tl_sparse_encoding tl_sparse_csr(void);
tl_sparse_encoding tl_sparse_csc(void);
tl_sparse_encoding tl_sparse_dcsr(void);
tl_sparse_encoding tl_sparse_coo(int rank);
tl_sparse_encoding tl_sparse_csf(int rank);
tl_sparse_encoding tl_sparse_dense(int rank);

/* ---- Making and releasing ---- */

/* A tensor of zeros, ready for insertion. */
tl_sparse_status tl_sparse_empty(tl_sparse **result, const tl_sparse_encoding *encoding, tl_sparse_type type,
                                 const tl_index *sizes);

/* The non-zeros of a row-major array. */
tl_sparse_status tl_sparse_from_dense(tl_sparse **result, const tl_sparse_encoding *encoding, tl_sparse_type type,
                                      const tl_index *sizes, const void *dense);

/* `count` entries in any order; duplicates are summed in the order given. coordinates[d] is the array of their
   coordinates in dimension d, as unsigned integers of `coordinate_bits` bits. */
tl_sparse_status tl_sparse_from_coordinates(tl_sparse **result, const tl_sparse_encoding *encoding, tl_sparse_type type,
                                            const tl_index *sizes, tl_index count, const void *const *coordinates,
                                            int coordinate_bits, const void *values);

/* A new tensor with the same entries. A NULL encoding keeps the source's. Reals may round to a narrower type;
   any other loss is an error. The zeros of a dense last level are padding, and are not carried over. */
tl_sparse_status tl_sparse_copy(tl_sparse **result, const tl_sparse *tensor, const tl_sparse_encoding *encoding,
                                tl_sparse_type type);

/* Changes the encoding in place. If the storage would be the same, it does no work and views stay valid. */
tl_sparse_status tl_sparse_convert(tl_sparse *tensor, const tl_sparse_encoding *encoding);

/* Accepts NULL. */
void tl_sparse_release(tl_sparse *tensor);

/* ---- Looking inside ---- */

/* One of a tensor's own arrays: `count` unsigned integers of `bits` bits. It is empty if the level has none. */
typedef struct {
  const void *data;
  tl_index count;
  int bits;
} tl_sparse_view;

int tl_sparse_rank(const tl_sparse *tensor);
tl_index tl_sparse_size(const tl_sparse *tensor, int dimension); /* -1 if there is no such dimension. */
tl_index tl_sparse_count(const tl_sparse *tensor);               /* Stored values, explicit zeros included. */
size_t tl_sparse_bytes(const tl_sparse *tensor);                 /* In the pointers, indices and values. */
tl_sparse_type tl_sparse_type_of(const tl_sparse *tensor);
const tl_sparse_encoding *tl_sparse_encoding_of(const tl_sparse *tensor);

/* These copy nothing, and are valid until the tensor is converted, inserted into or released. */
tl_sparse_view tl_sparse_pointers(const tl_sparse *tensor, int level);
tl_sparse_view tl_sparse_indices(const tl_sparse *tensor, int level);
void *tl_sparse_values(const tl_sparse *tensor); /* They may be changed in place. */

/* An element of a view of any width. A kernel that fixes the width in its encoding can cast `data` instead. */
TROWEL_INLINE tl_index tl_sparse_at(tl_sparse_view view, tl_index position) {
  switch (view.bits) {
  case 8: return TROWEL_CAST(const uint8_t *, view.data)[position];
  case 16: return TROWEL_CAST(const uint16_t *, view.data)[position];
  case 32: return TROWEL_CAST(const uint32_t *, view.data)[position];
  default: return TROWEL_CAST(const int64_t *, view.data)[position];
  }
}

/* Calls `visit` for each stored value, in storage order, until it returns false. */
typedef bool tl_sparse_visitor(void *context, const tl_index *coordinates, const void *value);
tl_sparse_status tl_sparse_for_each(const tl_sparse *tensor, tl_sparse_visitor *visit, void *context);

/* Fills a row-major array of the tensor's type and sizes. */
tl_sparse_status tl_sparse_to_dense(const tl_sparse *tensor, void *dense);

/* ---- Insertion ---- */

/* Adds an entry to a tensor from tl_sparse_empty. Entries come in strictly rising lexicographic order of the levels.
   They appear at tl_sparse_end_insert; until then, functions that read entries refuse the tensor. */
tl_sparse_status tl_sparse_insert(tl_sparse *tensor, const tl_index *coordinates, const void *value);
tl_sparse_status tl_sparse_end_insert(tl_sparse *tensor);

/* One run of the innermost level, spread out so that it can be updated in any order. */
typedef struct {
  void *values;    /* `size` values, zero unless filled. */
  bool *filled;    /* Which of them are in use. */
  tl_index *added; /* The `count` filled coordinates, in any order. */
  tl_index count, size;
  tl_sparse_type type;
} tl_sparse_workspace;

/* A clear workspace for the tensor's innermost level, whose size must be below 2^32. */
tl_sparse_status tl_sparse_expand(tl_sparse_workspace **result, const tl_sparse *tensor);

/* Marks a coordinate in [0, size) as filled, and returns it: values[tl_sparse_touch(workspace, j)] += x. */
TROWEL_INLINE tl_index tl_sparse_touch(tl_sparse_workspace *workspace, tl_index coordinate) {
  workspace->added[workspace->count] = coordinate; /* There is one slot to spare. */
  workspace->count += !workspace->filled[coordinate];
  workspace->filled[coordinate] = true;
  return coordinate;
}

/* Inserts the filled values at `coordinates`, whose element for the innermost level is ignored, and clears the
   workspace in time proportional to their number. */
tl_sparse_status tl_sparse_compress(tl_sparse *tensor, const tl_index *coordinates, tl_sparse_workspace *workspace);

/* Accepts NULL. */
void tl_sparse_release_workspace(tl_sparse_workspace *workspace);

/* ---- Files ---- */

/* Hears, on the calling thread, what fraction of a file is done. Returning false cancels the work. */
typedef struct {
  bool (*report)(void *context, double fraction);
  void *context;
} tl_sparse_progress;

/* Zeros, or a NULL pointer to the whole, give the defaults. */
typedef struct {
  const tl_sparse_encoding *encoding; /* The default is CSF of the file's rank. */
  tl_sparse_type type;                /* The default is f64, i64 or c128, as the file's values are. */
  const tl_index *sizes;              /* The expected size of each of the encoding's dimensions, or 0 for any. */
  tl_sparse_progress progress;
} tl_sparse_read_options;

/* Reads a Matrix Market or FROSTT file, gzipped or not. */
tl_sparse_status tl_sparse_read(tl_sparse **result, const char *path, const tl_sparse_read_options *options);

typedef enum {
  TL_SPARSE_GENERAL,
  TL_SPARSE_SYMMETRIC,
  TL_SPARSE_SKEW_SYMMETRIC,
  TL_SPARSE_HERMITIAN
} tl_sparse_symmetry;

/* Zeros, or a NULL pointer to the whole, give the defaults. The first three are for Matrix Market. */
typedef struct {
  bool as_array;               /* Every value, column by column, with no coordinates. */
  bool as_pattern;             /* Coordinates with no values. */
  tl_sparse_symmetry symmetry; /* Only the lower triangle. It is an error if the matrix lacks the symmetry. */
  tl_sparse_progress progress;
} tl_sparse_write_options;

/* Writes the entries, sorted by coordinates, to a path that ends in .mtx, .tns, .mtx.gz or .tns.gz.
   The file appears whole or not at all. */
tl_sparse_status tl_sparse_write(const tl_sparse *tensor, const char *path, const tl_sparse_write_options *options);

/* ---- Kernels ----
   Dense operands are row-major arrays of `type`, which must be the tensor's. An output is overwritten and may not
   overlap an input. Integers wrap. Results do not depend on the number of threads.
   Any encoding works; one that a kernel does not name is converted on each call. */

/* y = a x, for CSR or DCSR. */
tl_sparse_status tl_sparse_spmv(void *y, const tl_sparse *a, const void *x, tl_sparse_type type);

/* c = a b, where b and c have `columns` columns, for CSR or DCSR. */
tl_sparse_status tl_sparse_spmm(void *c, const tl_sparse *a, const void *b, tl_index columns, tl_sparse_type type);

/* result[i][j] = sample[i][j] * dot(left[i], right[j]) at the sample's entries, in its encoding, whatever that is.
   left and right have `columns` columns. */
tl_sparse_status tl_sparse_sddmm(tl_sparse **result, const tl_sparse *sample, const void *left, const void *right,
                                 tl_index columns, tl_sparse_type type);

/* result = a b, for CSR or DCSR. A NULL encoding gives the result a's. Sums that cancel stay as explicit zeros. */
tl_sparse_status tl_sparse_spgemm(tl_sparse **result, const tl_sparse *a, const tl_sparse *b,
                                  const tl_sparse_encoding *encoding);

/* For mode 0, out[i][r] = sum of tensor[i][j][k] * factors[1][j][r] * factors[2][k][r]; likewise for modes 1 and 2.
   factors[mode] is not read. For CSF whose first level, compressed or dense, is the mode. */
tl_sparse_status tl_sparse_mttkrp(void *out, const tl_sparse *tensor, int mode, const void *const factors[3],
                                  tl_index columns, tl_sparse_type type);

#if defined __GNUC__ && !defined __TINYC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
