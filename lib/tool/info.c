#include <math.h>
#include <stdio.h>

#include "../files/print.h"
#include "tool.h"

typedef struct {
  tl_sparse_type type;
  tl_index zeros;
  const void *least, *most; /* Of the values that have an order: not NaN, not complex. */
  long double real_sum, imaginary_sum;
} Summary;

static bool is_below(Scalar a, Scalar b) { return a.integer < b.integer || a.real < b.real; }

static bool summarise(void *context, const tl_index *coordinates, const void *value) {
  (void)coordinates;
  Summary *summary = context;
  Scalar scalar = load_scalar(summary->type, value);
  summary->zeros += is_zero_value(summary->type, value);
  summary->real_sum += scalar.is_integer ? (long double)scalar.integer : scalar.real;
  summary->imaginary_sum += scalar.imaginary;
  if (is_complex_type(summary->type) || isnan(scalar.real)) return true;
  if (!summary->least || is_below(scalar, load_scalar(summary->type, summary->least))) summary->least = value;
  if (!summary->most || is_below(load_scalar(summary->type, summary->most), scalar)) summary->most = value;
  return true;
}

static void print_extreme(const char *label, tl_sparse_type type, const void *value) {
  if (!value) return;
  Numeral numeral;
  trowel_print_values(&numeral, type, borrow(value, tl_sparse_type_size(type)), 1);
  printf("%-9s%.*s\n", label, numeral.length, numeral.text);
}

Status print_info(const tl_sparse *tensor) {
  Summary summary = {.type = tl_sparse_type_of(tensor)};
  TRY(tl_sparse_for_each(tensor, summarise, &summary));
  long double density = tl_sparse_count(tensor);
  printf("rank:    %d\nsizes:   ", tl_sparse_rank(tensor));
  for (int dimension = 0; dimension < tl_sparse_rank(tensor); dimension++) {
    printf("%s%td", dimension ? " x " : "", tl_sparse_size(tensor, dimension));
    density /= greater(tl_sparse_size(tensor, dimension), 1);
  }
  printf("\ntype:    %s\nentries: %td\nzeros:   %td\ndensity: %.3Lg\n", tl_sparse_type_name(summary.type),
         tl_sparse_count(tensor), summary.zeros, density);
  print_extreme("least:", summary.type, summary.least);
  print_extreme("most:", summary.type, summary.most);
  printf("sum:     %.*Lg", is_integer_type(summary.type) ? 19 : 15, summary.real_sum);
  if (is_complex_type(summary.type)) printf(" %+.15Lgi", summary.imaginary_sum);
  printf("\n");
  return TL_SPARSE_OK;
}
