#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "tool.h"

enum { BAR_WIDTH = 40 };
static const double QUIET_SECONDS = 0.1;

static double seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + 1e-9 * now.tv_nsec;
}

static bool draw_bar(void *context, double fraction) {
  Bar *bar = context;
  int percent = (int)(100 * fraction);
  if (percent != bar->percent && seconds_now() - bar->start > QUIET_SECONDS && isatty(STDERR_FILENO)) {
    char done[BAR_WIDTH + 1] = "";
    memset(done, '#', BAR_WIDTH * percent / 100);
    fprintf(stderr, "\r%s [%-*s] %3d%%", bar->action, BAR_WIDTH, done, percent);
    bar->percent = percent;
  }
  return !has_deferred_signal();
}

tl_sparse_progress start_bar(Bar *bar, const char *action) {
  *bar = (Bar){action, seconds_now(), -1};
  return (tl_sparse_progress){draw_bar, bar};
}

void clear_bar(Bar *bar) {
  if (bar->percent >= 0) fprintf(stderr, "\r%*s\r", (int)(strlen(bar->action) + BAR_WIDTH + sizeof " [] 100%"), "");
}
