/* A slow and plain model of a sparse tensor, to check the library against. */
#ifndef TROWEL_TESTS_SPARSE_MODEL_H
#define TROWEL_TESTS_SPARSE_MODEL_H

#include <complex.h>

#include "check.h"

enum { MODEL_RANK = 5 };

typedef struct {
  tl_index coordinates[MODEL_RANK];
  tl_index arrival;
  _Alignas(16) unsigned char value[16];
} Entry;

typedef struct {
  int rank;
  tl_sparse_type type;
  tl_index sizes[MODEL_RANK], count;
  Entry *entries;
} Model;

double _Complex get_value(tl_sparse_type type, const void *values, tl_index at);
void set_value(tl_sparse_type type, void *values, tl_index at, double _Complex value);

static inline bool is_complex(tl_sparse_type type) { return type >= TL_SPARSE_C128; }
static inline bool is_integer(tl_sparse_type type) { return type >= TL_SPARSE_I64 && type <= TL_SPARSE_I8; }
static inline tl_sparse_type random_type(void) { return TL_SPARSE_F64 + random_below(8); }

/* A small whole number, so that sums of products are exact in any order. */
double _Complex random_small_value(tl_sparse_type type);

/* Any legal levels, order and widths for the model. Levels are dense only while that stays small. */
tl_sparse_encoding random_encoding(const Model *model);

/* Entries in no order and with small values; some may coincide. */
Model random_model(int rank, tl_sparse_type type, const tl_index *sizes, tl_index count);

/* Sorts in the order of the encoding's levels, and sums duplicates. */
void normalise(Model *model, const tl_sparse_encoding *encoding);

tl_sparse *tensor_of(const Model *model, const tl_sparse_encoding *encoding);

/* Checks, by the definition of each level type, that the views hold the model's entries exactly and nothing else
   but zeros; and that iteration agrees with them. */
void check_matches(const tl_sparse *tensor, Model *model);

/* The tensor as text: "2x3 f64: (0,1)=1.5 (1,2)=-2". It lasts until the next call. */
const char *describe(const tl_sparse *tensor);
#define HOLDS(tensor, text) CHECK(strcmp(describe(tensor), text) == 0 || (puts(describe(tensor)), false))

#endif
