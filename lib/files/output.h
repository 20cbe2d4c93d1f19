/* A file that appears whole or not at all. It is gzipped if its name ends in ".gz". */
#ifndef TROWEL_LIB_OUTPUT_H
#define TROWEL_LIB_OUTPUT_H

#include <limits.h>
#include <zlib.h>

#include "../support.h"

typedef struct {
  gzFile file;
  char target[PATH_MAX]; /* The path, with symbolic links followed. */
  char *temporary;       /* Beside the target; NULL if that is a pipe or a device, which is written directly. */
} Output;

Status trowel_output_open(Output *output, const char *path);
Status trowel_output_write(Output *output, const char *text, tl_index length);

/* Puts the file in its place. */
Status trowel_output_commit(Output *output);

/* Releases the output, and removes the file unless it was committed. */
void trowel_output_close(Output *output);

#endif
