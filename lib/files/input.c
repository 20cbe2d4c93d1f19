#include "input.h"

#include <errno.h>
#include <sys/stat.h>

enum { LONGEST_LINE = 64 << 20, PEEK_BYTES = USUAL_OR_FUZZING(4 << 10, 16), ZLIB_BYTES = 2 << 10 };

Status trowel_input_open(Input *input, const char *path) {
  *input = (Input){.path = path, .file = gzopen(path, "rbe")};
  if (!input->file) return FAIL(errno == ENOMEM ? TL_SPARSE_NO_MEMORY : TL_SPARSE_IO, "%s", strerror(errno));
  struct stat about;
  if (stat(path, &about) == 0 && S_ISREG(about.st_mode)) input->file_size = about.st_size;
  /* Plain text bypasses zlib's buffers if it is read in larger blocks than they are. */
  if (!trowel_has_extension(path, ".gz")) gzbuffer(input->file, ZLIB_BYTES);
  input->line = 1;
  TRY(trowel_input_extend(input, PEEK_BYTES));
  Text text = input_window(input);
  if (trowel_starts_with(text, "\xef\xbb\xbf")) input->start += 3;
  if (trowel_starts_with(text, "\xff\xfe") || trowel_starts_with(text, "\xfe\xff"))
    return FAIL(TL_SPARSE_MALFORMED, "the file is in UTF-16; save it as ASCII or UTF-8");
  /* Such a file is one long line, which could pass for one entry of a high rank. */
  for (const char *cursor = text.start; cursor < text.end && *cursor != '\n'; cursor++)
    if (cursor[0] == '\r' && cursor[1] != '\r' && cursor[1] != '\n')
      return FAIL(TL_SPARSE_MALFORMED, "lines end in a bare carriage return; save the file with LF or CRLF");
  return TL_SPARSE_OK;
}

void trowel_input_close(Input *input) {
  if (input->file) gzclose(input->file);
  free(input->buffer);
  input->file = NULL;
  input->buffer = NULL;
}

/* Moves what is unread to the front, and makes room for `bytes` more, a final '\n' and the padding. */
static Status make_room(Input *input, tl_index bytes) {
  if (input->start > 0) memmove(input->buffer, input->buffer + input->start, input->filled - input->start);
  input->end -= input->start;
  input->filled -= input->start;
  input->start = 0;
  tl_index needed = input->filled + bytes + 1 + TEXT_PADDING;
  if (needed <= input->capacity) return TL_SPARSE_OK;
  char *buffer = trowel_resize(input->buffer, needed + needed / 16, 1);
  if (!buffer) return TL_SPARSE_NO_MEMORY;
  input->buffer = buffer;
  input->capacity = needed + needed / 16;
  return TL_SPARSE_OK;
}

static Status check_stream(const Input *input) {
  int code, cause = errno;
  gzerror(input->file, &code);
  switch (code) {
  case Z_OK: return TL_SPARSE_OK;
  case Z_ERRNO: return FAIL(TL_SPARSE_IO, "%s", strerror(cause));
  case Z_MEM_ERROR: return FAIL(TL_SPARSE_NO_MEMORY, "out of memory for zlib");
  case Z_BUF_ERROR: return FAIL(TL_SPARSE_MALFORMED, "the gzip data is cut short");
  default: return FAIL(TL_SPARSE_MALFORMED, "the gzip data is corrupt");
  }
}

static Status read_more(Input *input, tl_index bytes) {
  TRY(make_room(input, bytes));
  char *fresh = input->buffer + input->filled;
  int count = gzread(input->file, fresh, bytes);
  TRY(check_stream(input));
  input->filled += count;
  input->is_exhausted = count < bytes;
  if (input->is_exhausted && input->filled > input->end && input->buffer[input->filled - 1] != '\n')
    input->buffer[input->filled++] = '\n';
  memset(input->buffer + input->filled, 0, TEXT_PADDING);
  const char *last = memrchr(fresh, '\n', input->buffer + input->filled - fresh);
  if (last) input->end = last + 1 - input->buffer;
  return TL_SPARSE_OK;
}

Status trowel_input_extend(Input *input, tl_index bytes) {
  for (tl_index length = input->end - input->start; !input->is_exhausted && input->end - input->start == length;) {
    if (input->filled - input->start > LONGEST_LINE)
      return FAIL(TL_SPARSE_OVERFLOW, "a line, or the header, is past the limit of %d MiB", LONGEST_LINE >> 20);
    TRY(read_more(input, bytes));
  }
  return TL_SPARSE_OK;
}

Status trowel_input_peek(Input *input, tl_index offset, Text *line) {
  if (input->start + offset == input->end) TRY(trowel_input_extend(input, PEEK_BYTES));
  *line = input_window(input);
  line->start += offset;
  const char *newline = memchr(line->start, '\n', line->end - line->start);
  if (newline) line->end = newline + 1;
  return TL_SPARSE_OK;
}

double trowel_input_fraction(const Input *input) {
  return input->file_size ? (double)lesser(gzoffset(input->file), input->file_size) / input->file_size : 0;
}
