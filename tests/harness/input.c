#include "input.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define ONE_OF(bits, type, ...) ((type[]){__VA_ARGS__}[(bits) % (sizeof((type[]){__VA_ARGS__}) / sizeof(type))])

/* SplitMix64. */
uint64_t mix(uint64_t seed, uint64_t position) {
  uint64_t bits = seed + (position + 1) * 0x9e3779b97f4a7c15u;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
  return bits ^ bits >> 31;
}

static int64_t between(uint64_t bits, int64_t low, int64_t high) { return low + (int64_t)(bits % (high - low + 1)); }

static int64_t draw_extent(int dice, uint64_t bits, int limit) {
  int64_t near_vectors = (4 << (bits >> 32) % 7) + between(bits, -1, 1);
  if (dice == 0) return ONE_OF(bits, int, 0, 0, -1, -3);
  if (dice <= 2) return between(bits, 1, limit < 8 ? limit : 8);
  if (dice <= 5 && near_vectors <= limit) return near_vectors;
  return dice <= 7 ? limit : between(bits, 1, limit);
}

static int64_t draw_bound(uint64_t bits) {
  if (bits & 1) return between(bits >> 1, -4, bits & 2 ? 12 : 70);
  return ONE_OF(bits >> 1, int64_t, INT64_MIN, INT64_MAX, INT64_MAX, INT32_MIN, INT32_MAX, UINT32_MAX, UINT16_MAX, -1);
}

static int64_t draw_scalar(const Scalar *scalar, uint64_t bits) {
  int dice = bits % 16;
  bits /= 16;
  switch (scalar->role) {
  case EXTENT: return draw_extent(dice, bits, scalar->limit);
  case OFFSET: return dice < 3 ? 0 : dice < 9 ? between(bits, -4, 8) : between(bits, -40, 120);
  case STRIDE: return dice < 5 ? 1 : dice < 9 ? between(bits, -2, 5) : between(bits, 6, 300);
  case MODULUS: return dice == 0 ? between(bits, -9, -1) : dice < 5 ? between(bits, 1, 9) : between(bits, 10, 200);
  case FLAG: return dice > 4;
  case EDGE: return ONE_OF(dice, int64_t, 0, INT32_MAX, UINT32_MAX) + between(bits, -90, 5);
  case FAR: return ONE_OF(dice, int64_t, INT32_MAX, UINT32_MAX, INT32_MIN) + between(bits, -60, 60);
  case BOUND: return draw_bound(bits);
  }
  return 0;
}

/* Whether C lets the two overlap. Bytes go over integers only, where no NaN's payload can show. */
static bool may_overlap(const Buffer *first, const Buffer *second) {
  if (first->is_restrict || second->is_restrict) return false;
  if (first->kind == BOOLEAN || first->kind == REAL || second->kind == BOOLEAN || second->kind == REAL)
    return first->kind == second->kind && first->size == second->size;
  return first->size == second->size || second->size == 1;
}

static int64_t draw_distance(Span base, Span moved, int size, uint64_t bits) {
  int64_t reach = ONE_OF(mix(bits, 0), int, 0, 1, 1, 4, 17, 70, 300);
  int64_t near = between(mix(bits, 1), -reach, reach) * size, shared = ONE_OF(mix(bits, 2), int, 0, 1, 1, 1, 2) * size;
  return ONE_OF(bits, int64_t, near, base.low - moved.low + near, base.low - moved.low + near,
                base.high - moved.high + near, base.high - moved.low - shared, base.low - moved.high + shared);
}

bool input_overlap(Input *input, const Span *spans) {
  const Buffer *buffers = input->kernel->buffers;
  bool is_base[MAX_BUFFERS] = {false};
  int moves = 0, wanted = mix(input->seed, 200) % 4 ? 1 : 2;
  for (int attempt = 0; attempt < 100 && moves < wanted; attempt++) {
    uint64_t bits = mix(input->seed, 1000 + attempt);
    int base = mix(bits, 3) % input->buffer_count, moved = mix(bits, 4) % input->buffer_count;
    bool are_free = input->places[base].storage == base && input->places[moved].storage == moved && !is_base[moved];
    bool are_touched = spans[base].low < spans[base].high && spans[moved].low < spans[moved].high;
    bool can_matter = are_touched && (spans[base].is_written || spans[moved].is_written);
    if (base == moved || !are_free || !can_matter || !may_overlap(&buffers[base], &buffers[moved])) continue;
    input->places[moved] = (Place){base, draw_distance(spans[base], spans[moved], buffers[moved].size, bits)};
    is_base[base] = true;
    moves++;
  }
  return moves > 0;
}

Input input_draw(const Kernel *kernel, int trial) {
  Input input = {.kernel = kernel, .seed = mix(kernel->seed, trial)};
  for (int n = 0; kernel->scalars[n].name; input.scalar_count = ++n)
    input.scalars[n] = draw_scalar(&kernel->scalars[n], mix(input.seed, 100 + n));
  for (int n = 0; kernel->buffers[n].name; input.buffer_count = ++n) input.places[n] = (Place){n, 0};
  return input;
}

Input input_example(const Check *check, int trial) {
  Input input = input_draw(check->kernel, trial);
  input.is_example = true;
  memcpy(input.scalars, check->scalars, sizeof input.scalars);
  return input;
}

static int64_t draw_integer(const Buffer *buffer, uint64_t style, int64_t position, uint64_t bits) {
  int64_t highest = (int64_t)(UINT64_MAX >> (65 - 8 * buffer->size));
  if (buffer->content == FLAGS) {
    bool is_on = ONE_OF(style, bool, bits & 1, bits & 1, bits % 16, bits % 16 == 0, true, false, position & 32);
    return buffer->kind == BOOLEAN ? is_on : is_on * between(bits >> 8, 1, 4);
  }
  if (buffer->content == BOUNDS) return draw_bound(bits);
  if (buffer->content == INDICES)
    return ONE_OF(style, int64_t, bits % 4, bits % 40, bits % 128, between(bits, -2, 30), position & 127);
  return ONE_OF(style, int64_t, bits % 4, between(bits, -9, 9), between(bits, -300, 300), bits, bits,
                ONE_OF(bits, int64_t, 0, 1, -1, highest, -highest - 1, bits >> 8));
}

static double draw_real(bool is_whole, uint64_t style, uint64_t bits) {
  if (style / 16 % 5 == 0 && bits % 64 == 0) return ONE_OF(bits / 64, double, NAN, INFINITY, -INFINITY, -0.0);
  if (is_whole) return style & 4 ? between(bits >> 8, -5, 5) : between(bits >> 8, 1, 9);
  return (int32_t)(bits >> 8) / (style & 1 ? 3e7 : 7e8);
}

static int64_t example_value(const Buffer *buffer, uint64_t position) {
  if (buffer->content == INDICES) return ONE_OF(position, int, 5, 0, 3, 3, 7, 1, 2, 6);
  if (buffer->content == FLAGS) return ONE_OF(position, int, 1, 0, 1, 0, 0, 1, 1, 0);
  return buffer->content == RESULTS ? UNWRITTEN : 100 + (int64_t)position;
}

/* A narrow integer is the first bytes of a wide one. */
static void write_integer(const Buffer *buffer, char *element, int64_t value) { memcpy(element, &value, buffer->size); }

void element_write(const Buffer *buffer, char *element, long double value) {
  if (buffer->kind != REAL)
    write_integer(buffer, element, (int64_t)value);
  else if (buffer->size == sizeof(float))
    *(float *)element = value;
  else
    *(double *)element = value;
}

long double element_read(const Buffer *buffer, const char *element) {
  if (buffer->kind == REAL) return buffer->size == sizeof(float) ? *(const float *)element : *(const double *)element;
  uint64_t bits = 0;
  int spare = 64 - 8 * buffer->size;
  memcpy(&bits, element, buffer->size);
  return buffer->kind == SIGNED ? (long double)((int64_t)(bits << spare) >> spare) : bits;
}

/* Half of all inputs hold only small whole numbers as floats, so that folds in any order are exact. */
void input_fill(const Input *input, int storage, int64_t offset, char *bytes, int size) {
  const Buffer *buffer = &input->kernel->buffers[storage];
  uint64_t style = mix(input->seed, 300 + storage);
  int64_t position = offset / buffer->size;
  for (char *element = bytes; element < bytes + size; element += buffer->size, position++) {
    if (input->is_example)
      element_write(buffer, element, example_value(buffer, position));
    else if (buffer->kind == REAL)
      element_write(buffer, element, draw_real(input->seed & 1, style, mix(style, position)));
    else
      write_integer(buffer, element, draw_integer(buffer, style, position, mix(style, position)));
  }
}

void input_print(const Input *input, FILE *stream) {
  const Kernel *kernel = input->kernel;
  for (int n = 0; n < input->scalar_count; n++)
    fprintf(stream, " %s=%" PRId64, kernel->scalars[n].name, input->scalars[n]);
  for (int n = 0; n < input->buffer_count; n++) {
    Place place = input->places[n];
    if (place.storage != n)
      fprintf(stream, " %s=%s%+" PRId64 "bytes", kernel->buffers[n].name, kernel->buffers[place.storage].name,
              place.offset);
  }
}
