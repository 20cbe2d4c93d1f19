/* A file, gzipped or not, seen through a window of whole lines. */
#ifndef TROWEL_LIB_INPUT_H
#define TROWEL_LIB_INPUT_H

#include <zlib.h>

#include "text.h"

typedef struct {
  const char *path;
  gzFile file;
  tl_index file_size; /* 0 if it is not known. */
  char *buffer;
  tl_index capacity;
  tl_index start, end, filled; /* Unread whole lines are [start, end); the start of another is [end, filled). */
  bool is_exhausted;
  tl_index consumed; /* Bytes of text before `start`. */
  tl_index line;     /* The number of the line at `start`. */
} Input;

Status trowel_input_open(Input *input, const char *path);
void trowel_input_close(Input *input);

/* Reads about `bytes` more, and on until the window has gained a line or the file has ended. The window may move. */
Status trowel_input_extend(Input *input, tl_index bytes);

/* The line that starts `offset` bytes into the window, with its '\n'; empty at the end of the file. */
Status trowel_input_peek(Input *input, tl_index offset, Text *line);

static inline Text input_window(const Input *input) {
  return (Text){input->buffer + input->start, input->buffer + input->end};
}

static inline void input_consume(Input *input, Text text, tl_index lines) {
  input->start += text.end - text.start;
  input->consumed += text.end - text.start;
  input->line += lines;
}

/* How much of the file has been read, or 0 if that is not known. */
double trowel_input_fraction(const Input *input);

#endif
