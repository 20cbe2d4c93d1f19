/* The parts of trowel-sparse. */
#ifndef TROWEL_LIB_TOOL_H
#define TROWEL_LIB_TOOL_H

#include "../support.h"

/* Prints the rank, sizes, type and a summary of the values on standard output. */
Status print_info(const tl_sparse *tensor);

/* Draws where the entries are, over the first two dimensions. */
Status write_spy_plot(const tl_sparse *tensor, const char *title, const char *path);

/* A progress bar on standard error, if that is a terminal and the work lasts. It cancels the work after a signal. */
typedef struct {
  const char *action;
  double start;
  int percent; /* As last drawn, or -1. */
} Bar;

tl_sparse_progress start_bar(Bar *bar, const char *action);
void clear_bar(Bar *bar);

/* From now on a signal to stop only cancels the work, so that a half-written file is removed. */
void defer_signals(void);
bool has_deferred_signal(void);

/* Ends the process by the signal that was deferred, if there was one. */
void raise_deferred_signal(void);

#endif
