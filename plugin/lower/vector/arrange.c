/* The shuffles between records and fields. */
#include "lower/vector/records.h"

Field plain_field(Lanes value) {
  Records *records = NEW(Records);
  *records = (Records){lane_count(value), 1, .memory = value};
  return (Field){records};
}

static int position_of(Field field, int lane) {
  const Records *records = field.records;
  int element = (records->is_reversed ? records->lanes - 1 - lane : lane) * records->stride + field.slot;
  return element < lane_count(records->memory) - part_type(records->memory).lanes ? element
                                                                                  : element + records->shortfall;
}

/* One round of a transposition between records and fields. A power-of-two stride takes fewer shuffles in such rounds
   than field by field, and they are the ones that every target does well. */
static Lanes shuffle_round(Lanes vectors, bool interleaves) {
  int lanes = part_type(vectors).lanes, half = vectors.count / 2, wanted[MAX_REGISTER_LANES];
  Lanes result = {0};
  for (int at = 0; at < vectors.count; at++) {
    for (int lane = 0; lane < lanes; lane++)
      wanted[lane] = interleaves ? at % 2 * lanes / 2 + lane / 2 + lane % 2 * lanes : 2 * lane + at / half;
    int first = interleaves ? at / 2 : at % half * 2;
    PUSH(result, permute(vectors.items[first], vectors.items[first + (interleaves ? half : 1)], wanted));
  }
  return result;
}

static Lanes shuffle_rounds(Lanes vectors, bool interleaves) {
  for (int round = 1; round < vectors.count; round *= 2) vectors = shuffle_round(vectors, interleaves);
  return vectors;
}

static bool suits_rounds(const Records *records) {
  return records->stride > 1 && is_power_of_two(records->stride) && !records->is_reversed && !records->shortfall;
}

static Lanes interleaved_in_rounds(const Records *shape, const Field *fields) {
  Lanes memory = {0};
  for (int slot = 0; slot < shape->stride; slot++)
    if (fields[slot].records->stride > 1 || (slot && fields[slot].records == fields[slot - 1].records)) return memory;
  for (int part = 0; part < fields[0].records->memory.count; part++) {
    Lanes by_slot = {0};
    for (int slot = 0; slot < shape->stride; slot++) PUSH(by_slot, fields[slot].records->memory.items[part]);
    FOR_EACH(vector, shuffle_rounds(by_slot, true)) PUSH(memory, vector);
  }
  return memory;
}

static Lanes separated_in_rounds(Field field) {
  const Records *records = field.records;
  Lanes value = {0};
  for (int first = 0; records->memory.count % records->stride == 0 && first < records->memory.count;
       first += records->stride)
    PUSH(value, shuffle_rounds((Lanes){records->memory.items + first, records->stride}, false).items[field.slot]);
  return value;
}

/* Appends each field's memory once, in registers of one length, and notes the lane at which it starts. */
static Lanes sources_of(const Field *fields, int count, int *starts) {
  Lanes sources = {0};
  int lanes = 0;
  for (int slot = 0; slot < count; slot++)
    if (part_type(fields[slot].records->memory).lanes > lanes) lanes = part_type(fields[slot].records->memory).lanes;
  for (int slot = 0; slot < count; slot++) {
    int first = 0;
    while (fields[first].records != fields[slot].records) first++;
    starts[slot] = first < slot ? starts[first] : sources.count * lanes;
    if (first < slot) continue;
    Lanes padded = {0};
    FOR_EACH(part, fields[slot].records->memory) PUSH(padded, part);
    while (lane_count(padded) % lanes) PUSH(padded, padded.items[0]);
    FOR_EACH(part, regroup(padded, lanes)) PUSH(sources, part);
  }
  return sources;
}

Lanes arranged(const Records *shape, const Field *fields) {
  Lanes memory = {0};
  if (suits_rounds(shape)) memory = interleaved_in_rounds(shape, fields);
  if (shape->stride == 1 && suits_rounds(fields->records)) memory = separated_in_rounds(*fields);
  if (memory.count) return memory;
  int starts[MAX_INTERLEAVE], wanted[MAX_REGISTER_LANES], total = shape->lanes * shape->stride;
  Lanes sources = sources_of(fields, shape->stride, starts);
  for (int first = 0, lanes = part_type(sources).lanes; first < total; first += lanes) {
    for (int element = first; element < first + lanes; element++) {
      int slot = element % shape->stride, record = element / shape->stride;
      int lane = shape->is_reversed ? shape->lanes - 1 - record : record;
      wanted[element - first] = element < total ? starts[slot] + position_of(fields[slot], lane) : -1;
    }
    PUSH(memory, pick(sources, wanted));
  }
  return memory;
}

Lanes lanes_from(Lanes value, int first, int count) {
  int lanes = register_type(element_type(part_type(value)), count).lanes;
  if (part_type(value).lanes > lanes) value = regroup(value, lanes);
  return regroup((Lanes){value.items + first / part_type(value).lanes, count / part_type(value).lanes}, lanes);
}

Lanes field_in_words(const Field *field, int bits) {
  const Records *records = field->records;
  Type element = part_type(records->memory);
  Lanes words = {0};
  if (!is_power_of_two(records->stride) || records->stride * element.bits > bits || records->is_reversed) return words;
  Type word = with_lanes(with_bits(element, records->stride * element.bits), element.lanes / records->stride);
  if (word.kind == KIND_SIGNED && word.bits == 64) return words; /* few targets shift those */
  for (int at = 0; at < records->memory.count; at++) {
    int below = (field->slot + (at == records->memory.count - 1 ? records->shortfall : 0)) * element.bits;
    int above = word.bits - element.bits - below;
    Node *value = bitcast(word, records->memory.items[at]);
    if (word.kind == KIND_SIGNED && above) value = binary(OP_SHIFT_LEFT, value, constant(word, above));
    if (word.kind == KIND_SIGNED) below += above;
    if (below) value = binary(OP_SHIFT_RIGHT, value, constant(word, below));
    if (word.kind == KIND_UNSIGNED && above)
      value = binary(OP_AND, value, constant(word, ((int64_t)1 << element.bits) - 1));
    PUSH(words, value);
  }
  return lanes_from(words, 0, records->lanes);
}
