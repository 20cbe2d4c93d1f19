/* The tensor, and the two ways through it: assembly from entries, and the walk that gives them back. */
#ifndef TROWEL_LIB_TENSOR_H
#define TROWEL_LIB_TENSOR_H

#include "entries.h"

typedef struct {
  Array pointers, indices;
  tl_index positions;
} Level;

typedef enum { INSERTION_CLOSED, INSERTION_ALLOWED, INSERTION_OPEN } Insertion;

struct tl_sparse {
  tl_sparse_encoding encoding;
  tl_sparse_type type;
  tl_index sizes[MAX_RANK]; /* By dimension. */
  Level levels[MAX_RANK];
  Array values;
  Insertion insertion;
  Entries *inserted; /* While insertion is open. */
};

static inline int last_level(const tl_sparse *tensor) { return tensor->encoding.rank - 1; }
static inline tl_index level_size(const tl_sparse *tensor, int level) {
  return tensor->sizes[tensor->encoding.order[level]];
}
static inline bool is_dense_level(const tl_sparse *tensor, int level) {
  return tensor->encoding.levels[level] == TL_SPARSE_DENSE;
}
static inline tl_index count_parents(const tl_sparse *tensor, int level) {
  return level ? tensor->levels[level - 1].positions : 1;
}

/* Is this CSR or CSC? */
static inline bool is_compressed_matrix(const tl_sparse_encoding *encoding) {
  return encoding->rank == 2 && encoding->levels[0] == TL_SPARSE_DENSE && encoding->levels[1] == TL_SPARSE_COMPRESSED;
}

#define SCOPED_TENSOR SCOPED(release_variable)
static inline void release_variable(tl_sparse **tensor) { tl_sparse_release(*tensor); }

/* Moves a finished tensor out of its scoped variable. */
static inline Status hand_over(tl_sparse **result, tl_sparse **tensor) {
  *result = *tensor;
  *tensor = NULL;
  return TL_SPARSE_OK;
}

/* Every function that makes something starts so. */
#define CLEAR_RESULT(result)                       \
  do {                                             \
    REQUIRE(result, "the result pointer is NULL"); \
    *(result) = NULL;                              \
  } while (0)

/* ---- Encodings ---- */

Status trowel_check_encoding(const tl_sparse_encoding *encoding);

/* The largest coordinate that a level can store, whatever its size. */
tl_index trowel_index_limit(const tl_sparse_encoding *encoding, int level);

/* The width of a level's coordinates: as the encoding asks, or else the narrowest for its size. */
int trowel_index_width(const tl_sparse_encoding *encoding, int level, tl_index size);

/* The width of pointers that count up to `count`. Fails if the encoding's are too narrow. */
Status trowel_pointer_width(const tl_sparse_encoding *encoding, tl_index count, int *width);

/* Fails if the coordinate is outside its dimension, or too large for the level's indices. */
Status trowel_check_coordinate(const tl_sparse *tensor, int level, tl_index coordinate);

/* ---- Tensors ---- */

/* Checks the arguments, and makes a tensor that has no arrays yet. */
Status trowel_tensor_new(tl_sparse **result, const tl_sparse_encoding *encoding, tl_sparse_type type,
                         const tl_index *sizes);

/* Fails if the tensor is NULL or in the middle of insertion. */
Status trowel_check_readable(const tl_sparse *tensor);

/* Gives `tensor` the contents of `source`, and releases what it had. */
void trowel_tensor_replace(tl_sparse *tensor, tl_sparse **source);

/* An empty list whose columns have the widths that the tensor needs. */
void trowel_start_entries_for(Entries *entries, const tl_sparse *tensor);

/* Fills a new tensor from entries in any order, whose coordinates have been checked. It takes arrays from the list. */
Status trowel_assemble(tl_sparse *tensor, Entries *entries);

/* The same for sorted, distinct entries in columns of the right widths. On failure the list is as it was. */
Status trowel_build_levels(tl_sparse *tensor, Entries *entries);

/* `starts` cuts a list into the runs of `parents` parents. This cuts each of them again into `size` runs, by a column
   that is sorted within it. */
Status trowel_split_starts(Array *starts, tl_index parents, tl_index size, Array column);

/* Fills a new tensor from one of the same sizes, even if the encoding is the same. */
Status trowel_rebuild(tl_sparse *tensor, const tl_sparse *source);

/* Fills a new CSC matrix from a CSR one or the reverse, if trowel_can_transpose says so. */
bool trowel_can_transpose(const tl_sparse *tensor, const tl_sparse *source);
Status trowel_transpose(tl_sparse *tensor, const tl_sparse *source);

/* ---- Walking ---- */

enum { WALK_WORDS = 2048 };

/* Gives the coordinates of a range of stored values, a tile at a time. */
typedef struct {
  const tl_sparse *tensor;
  tl_index first, count;           /* The positions of this tile's values. */
  uint64_t *coordinates[MAX_RANK]; /* By dimension. The caller may overwrite them. */
  tl_index end, tile;
  uint64_t words[WALK_WORDS];
} Walk;

void trowel_walk_start(Walk *walk, const tl_sparse *tensor, tl_index first, tl_index end);

/* Moves to the next tile; false if there is none. */
bool trowel_walk_next(Walk *walk);

/* ---- Workspaces ---- */

Status trowel_workspace_new(tl_sparse_workspace **result, tl_sparse_type type, tl_index size);

/* Moves the filled coordinates and values out, in order, and leaves the workspace clear. */
void trowel_workspace_drain(tl_sparse_workspace *workspace, Array coordinates, Array values);

/* The same by the flags alone, when all that is filled lies in [first, end). Returns the count. Both arrays need room
   for the whole range. */
tl_index trowel_workspace_sweep(tl_sparse_workspace *workspace, tl_index first, tl_index end, Array coordinates,
                                Array values);

#endif
