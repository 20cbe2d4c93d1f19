/* Writes a file in rounds. In each, every thread prints one piece, and the first also writes out the round before. */
#include "layout.h"
#include "output.h"
#include "print.h"

enum { PIECE_BYTES = 1 << 20, GRAIN = 1 << 11, MAX_PIECES = 32 };

typedef struct {
  const tl_sparse *tensor;
  const Header *header;
  Output *output;
  int parts, round;
  tl_index first, count; /* The positions that this round prints. */
  char *buffers;         /* [round % 2][part][PIECE_BYTES] */
  tl_index lengths[2][MAX_PIECES];
} Writer;

static char *piece_buffer(const Writer *writer, int round, int part) {
  return writer->buffers + (round % 2 * writer->parts + part) * PIECE_BYTES;
}

static char *print_line(char *to, const Header *header, const Walk *walk, tl_index at, const Numeral *value) {
  for (int dimension = 0; !header->is_array && dimension < header->rank; dimension++) {
    to = trowel_print_unsigned(to, walk->coordinates[dimension][at] + 1);
    *to++ = ' ';
  }
  for (const Numeral *end = value + count_value_fields(header->field); value < end; value++) {
    memcpy(to, value->text, LONGEST_NUMERAL);
    to += value->length;
    *to++ = ' ';
  }
  to[-1] = '\n';
  return to;
}

static char *print_tile(char *to, const Writer *writer, const Walk *walk) {
  const Header *header = writer->header;
  const tl_sparse *tensor = writer->tensor;
  int fields = count_value_fields(header->field);
  for (tl_index first = 0; first < walk->count; first += NUMERAL_BATCH / 2) {
    Numeral numerals[NUMERAL_BATCH];
    tl_index count = lesser(NUMERAL_BATCH / 2, walk->count - first);
    if (fields) trowel_print_values(numerals, tensor->type, array_from(tensor->values, walk->first + first), count);
    for (tl_index at = 0; at < count; at++)
      if (is_listed_at(header, walk, first + at)) to = print_line(to, header, walk, first + at, numerals + at * fields);
  }
  return to;
}

static Status write_last_round(Writer *writer) {
  for (int part = 0, round = writer->round + 1; part < writer->parts; part++)
    TRY(trowel_output_write(writer->output, piece_buffer(writer, round, part), writer->lengths[round % 2][part]));
  return TL_SPARSE_OK;
}

static Status print_part(void *context, int part) {
  Writer *writer = context;
  if (part == 0) TRY(write_last_round(writer));
  char *start = piece_buffer(writer, writer->round, part), *to = start;
  Walk walk;
  trowel_walk_start(&walk, writer->tensor, writer->first + share_start(writer->count, part, writer->parts),
                    writer->first + share_start(writer->count, part + 1, writer->parts));
  while (trowel_walk_next(&walk)) to = print_tile(to, writer, &walk);
  writer->lengths[writer->round % 2][part] = to - start;
  return TL_SPARSE_OK;
}

static Status write_entries(Output *output, const Header *header, const tl_sparse *tensor,
                            tl_sparse_progress progress) {
  tl_index count = tl_sparse_count(tensor);
  Writer writer = {tensor, header, output, .parts = lesser(trowel_count_parts(count, GRAIN), MAX_PIECES)};
  SCOPED_MEMORY char *buffers = allocate(2 * writer.parts, PIECE_BYTES);
  if (!buffers) return TL_SPARSE_NO_MEMORY;
  writer.buffers = buffers;
  tl_index longest_line = 20 * header->rank + 2 * (LONGEST_NUMERAL + 1);
  for (; writer.first < count; writer.first += writer.count, writer.round ^= 1) {
    writer.count = lesser(count - writer.first, (PIECE_BYTES - TEXT_PADDING) / longest_line * writer.parts);
    TRY(trowel_run_parts(writer.parts, print_part, &writer));
    if (progress.report && !progress.report(progress.context, (double)(writer.first + writer.count) / count))
      return FAIL(TL_SPARSE_CANCELLED, "writing was cancelled");
  }
  return write_last_round(&writer);
}

static Status write_file(const tl_sparse *tensor, const char *path, const tl_sparse_write_options *options) {
  Header header;
  SCOPED_TENSOR tl_sparse *copy = NULL;
  TRY(trowel_check_readable(tensor));
  TRY(trowel_lay_out(&header, &copy, tensor, path, options));
  char text[LONGEST_HEADER];
  SCOPED(trowel_output_close) Output output;
  TRY(trowel_output_open(&output, path));
  TRY(trowel_output_write(&output, text, trowel_print_header(text, &header) - text));
  TRY(write_entries(&output, &header, copy ? copy : tensor, options->progress));
  return trowel_output_commit(&output);
}

tl_sparse_status tl_sparse_write(const tl_sparse *tensor, const char *path, const tl_sparse_write_options *options) {
  static const tl_sparse_write_options defaults;
  REQUIRE(path, "the path is NULL");
  Status status = write_file(tensor, path, options ? options : &defaults);
  return status == TL_SPARSE_OK ? status : FAIL(status, "%s: %s", path, tl_sparse_message());
}
