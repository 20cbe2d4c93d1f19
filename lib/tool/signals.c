/* A signal to stop waits until a half-written file has been removed. */
#include <signal.h>

#include "tool.h"

static volatile sig_atomic_t deferred_signal;

static void note_signal(int number) { deferred_signal = number; }

void defer_signals(void) {
  static const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
  struct sigaction action = {.sa_handler = note_signal}, old;
  for (size_t at = 0; at < sizeof numbers / sizeof *numbers; at++)
    if (sigaction(numbers[at], NULL, &old) == 0 && old.sa_handler != SIG_IGN) sigaction(numbers[at], &action, NULL);
  signal(SIGXFSZ, SIG_IGN); /* Passing the file size limit is then an ordinary failed write. */
}

bool has_deferred_signal(void) { return deferred_signal; }

void raise_deferred_signal(void) {
  if (!deferred_signal) return;
  signal(deferred_signal, SIG_DFL);
  raise(deferred_signal);
}
