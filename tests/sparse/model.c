#include "model.h"

#include <inttypes.h>

#define EACH_TYPE(each)                                                                                        \
  each(F64, double) each(F32, float) each(I64, int64_t) each(I32, int32_t) each(I16, int16_t) each(I8, int8_t) \
      each(C128, double _Complex) each(C64, float _Complex)
#define GET(name, Type) \
  if (type == TL_SPARSE_##name) return ((const Type *)values)[at];
#define SET(name, Type) \
  if (type == TL_SPARSE_##name) ((Type *)values)[at] = is_integer(type) ? (Type)(int64_t)creal(value) : (Type)value;

double _Complex get_value(tl_sparse_type type, const void *values, tl_index at) {
  EACH_TYPE(GET)
  return 0;
}

void set_value(tl_sparse_type type, void *values, tl_index at, double _Complex value) { EACH_TYPE(SET) }

double _Complex random_small_value(tl_sparse_type type) {
  double real = (double)(random_below(7) - 3);
  return CMPLX(real, is_complex(type) ? (double)(random_below(5) - 2) : 0);
}

static int random_bits_for(tl_index largest) {
  static const int choices[] = {0, 64, 32, 16, 8};
  return choices[random_below(largest > UINT32_MAX ? 2 : largest > UINT16_MAX ? 3 : largest > UINT8_MAX ? 4 : 5)];
}

tl_sparse_encoding random_encoding(const Model *model) {
  tl_sparse_encoding encoding = tl_sparse_csf(model->rank);
  tl_index largest = 0;
  for (int level = 0; level < model->rank; level++) {
    int other = random_below(level + 1);
    encoding.order[level] = encoding.order[other];
    encoding.order[other] = level;
    if (model->sizes[level] - 1 > largest) largest = model->sizes[level] - 1;
  }
  double positions = 1;
  for (int level = 0; level < model->rank; level++) {
    double if_dense = positions * model->sizes[encoding.order[level]];
    tl_sparse_level kind = random_below(3);
    bool follows_sparse = level > 0 && encoding.levels[level - 1] != TL_SPARSE_DENSE;
    if (kind == TL_SPARSE_DENSE ? if_dense > 2000 + 2 * model->count : !follows_sparse) kind = TL_SPARSE_COMPRESSED;
    encoding.levels[level] = kind;
    positions = kind == TL_SPARSE_DENSE ? if_dense : model->count + 1;
  }
  encoding.index_bits = random_bits_for(largest);
  encoding.pointer_bits = random_bits_for(model->count);
  return encoding;
}

Model random_model(int rank, tl_sparse_type type, const tl_index *sizes, tl_index count) {
  Model model = {rank, type, .count = count, .entries = allocate_zeros(count, sizeof(Entry))};
  memcpy(model.sizes, sizes, rank * sizeof *sizes);
  for (Entry *entry = model.entries; entry < model.entries + count; entry++) {
    for (int dimension = 0; dimension < rank; dimension++)
      entry->coordinates[dimension] = random_below(sizes[dimension]);
    set_value(type, entry->value, 0, random_small_value(type));
  }
  return model;
}

static int compare_coordinates(const Entry *a, const Entry *b, const tl_sparse_encoding *encoding) {
  for (const int *dimension = encoding->order; dimension < encoding->order + encoding->rank; dimension++)
    if (a->coordinates[*dimension] != b->coordinates[*dimension])
      return a->coordinates[*dimension] < b->coordinates[*dimension] ? -1 : 1;
  return 0;
}

static int compare_entries(const void *a, const void *b, void *encoding) {
  int order = compare_coordinates(a, b, encoding);
  return order ? order : (int)(((const Entry *)a)->arrival - ((const Entry *)b)->arrival);
}

void normalise(Model *model, const tl_sparse_encoding *encoding) {
  for (tl_index at = 0; at < model->count; at++) model->entries[at].arrival = at;
  qsort_r(model->entries, model->count, sizeof(Entry), compare_entries, (void *)encoding);
  tl_index kept = 0;
  for (const Entry *entry = model->entries; entry < model->entries + model->count; entry++) {
    if (kept == 0 || compare_coordinates(&model->entries[kept - 1], entry, encoding) != 0) {
      model->entries[kept++] = *entry;
      continue;
    }
    void *sum = model->entries[kept - 1].value;
    set_value(model->type, sum, 0, get_value(model->type, sum, 0) + get_value(model->type, entry->value, 0));
  }
  model->count = kept;
}

tl_sparse *tensor_of(const Model *model, const tl_sparse_encoding *encoding) {
  size_t size = tl_sparse_type_size(model->type);
  tl_index *coordinates = allocate_zeros(model->rank * model->count, sizeof *coordinates);
  char *values = allocate_zeros(model->count, size);
  const void *columns[MODEL_RANK];
  for (int dimension = 0; dimension < model->rank; dimension++) {
    columns[dimension] = coordinates + dimension * model->count;
    for (tl_index at = 0; at < model->count; at++)
      coordinates[dimension * model->count + at] = model->entries[at].coordinates[dimension];
  }
  for (tl_index at = 0; at < model->count; at++) memcpy(values + at * size, model->entries[at].value, size);
  tl_sparse *tensor;
  OK(tl_sparse_from_coordinates(&tensor, encoding, model->type, model->sizes, model->count, columns, 64, values));
  free(coordinates);
  free(values);
  return tensor;
}

/* ---- Comparing ---- */

/* The stored values, as the views give them. */
typedef struct {
  const tl_sparse *tensor;
  Entry here, *entries;
  tl_index count, visited;
} Listing;

static void list_level(Listing *listing, int level, tl_index parent) {
  const tl_sparse *tensor = listing->tensor;
  const tl_sparse_encoding *encoding = tl_sparse_encoding_of(tensor);
  if (level == encoding->rank) {
    size_t size = tl_sparse_type_size(tl_sparse_type_of(tensor));
    CHECK(parent == listing->count && parent < tl_sparse_count(tensor));
    memcpy(listing->here.value, (const char *)tl_sparse_values(tensor) + parent * size, size);
    listing->entries[listing->count++] = listing->here;
    return;
  }
  tl_sparse_view pointers = tl_sparse_pointers(tensor, level), indices = tl_sparse_indices(tensor, level);
  tl_sparse_level kind = encoding->levels[level];
  tl_index size = tl_sparse_size(tensor, encoding->order[level]), first = parent, end = parent + 1;
  if (kind == TL_SPARSE_DENSE) first *= size, end *= size;
  if (kind == TL_SPARSE_COMPRESSED) {
    CHECK(end < pointers.count && (!encoding->pointer_bits || pointers.bits == encoding->pointer_bits));
    first = tl_sparse_at(pointers, first), end = tl_sparse_at(pointers, end);
  }
  if (kind != TL_SPARSE_DENSE) {
    CHECK(end <= indices.count && (!encoding->index_bits || indices.bits == encoding->index_bits));
    CHECK(end > first || level == 0 || encoding->levels[level - 1] == TL_SPARSE_DENSE);
  }
  for (tl_index at = first; at < end; at++) {
    listing->here.coordinates[encoding->order[level]] =
        kind == TL_SPARSE_DENSE ? at - first : tl_sparse_at(indices, at);
    list_level(listing, level + 1, at);
  }
}

static bool check_visit(void *context, const tl_index *coordinates, const void *value) {
  Listing *listing = context;
  CHECK(listing->visited < listing->count);
  const Entry *entry = &listing->entries[listing->visited++];
  CHECK(memcmp(coordinates, entry->coordinates, tl_sparse_rank(listing->tensor) * sizeof *coordinates) == 0);
  CHECK(memcmp(value, entry->value, tl_sparse_type_size(tl_sparse_type_of(listing->tensor))) == 0);
  return true;
}

void check_matches(const tl_sparse *tensor, Model *model) {
  const tl_sparse_encoding *encoding = tl_sparse_encoding_of(tensor);
  CHECK(encoding->rank == model->rank && tl_sparse_type_of(tensor) == model->type);
  for (int dimension = 0; dimension < model->rank; dimension++)
    CHECK(tl_sparse_size(tensor, dimension) == model->sizes[dimension]);
  Listing listing = {tensor, .entries = allocate_zeros(tl_sparse_count(tensor), sizeof(Entry))};
  list_level(&listing, 0, 0);
  OK(tl_sparse_for_each(tensor, check_visit, &listing));
  CHECK(listing.count == tl_sparse_count(tensor) && listing.visited == listing.count);

  normalise(model, encoding);
  const Entry *stored = listing.entries, *stored_end = stored + listing.count;
  const Entry *wanted = model->entries, *wanted_end = wanted + model->count;
  while (stored < stored_end || wanted < wanted_end) {
    int order = stored == stored_end ? 1 : wanted == wanted_end ? -1 : compare_coordinates(stored, wanted, encoding);
    if (order == 0 && is_integer(model->type)) CHECK(memcmp(stored->value, wanted->value, sizeof stored->value) == 0);
    CHECK((order > 0 ? 0 : get_value(model->type, stored->value, 0)) ==
          (order < 0 ? 0 : get_value(model->type, wanted->value, 0)));
    if (order <= 0 && ++stored < stored_end) CHECK(compare_coordinates(stored - 1, stored, encoding) < 0);
    wanted += order >= 0;
  }
  free(listing.entries);
}

/* ---- Describing ---- */

typedef struct {
  const tl_sparse *tensor;
  FILE *stream;
} Description;

static bool describe_entry(void *context, const tl_index *coordinates, const void *value) {
  const Description *description = context;
  FILE *stream = description->stream;
  tl_sparse_type type = tl_sparse_type_of(description->tensor);
  for (int dimension = 0; dimension < tl_sparse_rank(description->tensor); dimension++)
    fprintf(stream, "%s%td", dimension ? "," : " (", coordinates[dimension]);
  if (type == TL_SPARSE_I64)
    fprintf(stream, ")=%" PRId64, *(const int64_t *)value);
  else
    fprintf(stream, ")=%.15g", creal(get_value(type, value, 0)));
  if (is_complex(type)) fprintf(stream, "%+.15gi", cimag(get_value(type, value, 0)));
  return true;
}

const char *describe(const tl_sparse *tensor) {
  static char text[4096];
  Description description = {tensor, fmemopen(text, sizeof text, "w")};
  CHECK(description.stream);
  for (int dimension = 0; dimension < tl_sparse_rank(tensor); dimension++)
    fprintf(description.stream, "%s%td", dimension ? "x" : "", tl_sparse_size(tensor, dimension));
  fprintf(description.stream, " %s:", tl_sparse_type_name(tl_sparse_type_of(tensor)));
  OK(tl_sparse_for_each(tensor, describe_entry, &description));
  fclose(description.stream);
  return text;
}
