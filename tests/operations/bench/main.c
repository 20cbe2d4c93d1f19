/* Checks each subject against its peer, times both, and prints the peer's time over the subject's.
   Arguments choose the benchmarks whose names contain them. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "bench.h"

enum { MOST_ENTRIES = 512, ROUNDS = 9 };
static const double round_seconds = 1e-3;

static Entry entries[MOST_ENTRIES];
static int entry_count;
static void *data[2];

void add_entry(Entry entry) {
  if (entry_count == MOST_ENTRIES) abort();
  entries[entry_count++] = entry;
}

static const Entry *find(const char *name, Role role, bool is_large) {
  for (const Entry *entry = entries; entry < entries + entry_count; entry++)
    if (entry->role == role && entry->is_large == is_large && strcmp(entry->name, name) == 0) return entry;
  return NULL;
}

static const Workspace *workspace_of(bool is_large) { return is_large ? &large_workspace : &small_workspace; }

static double seconds_for(const Entry *entry, long calls) {
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  for (long call = 0; call < calls; call++) entry->run(data[entry->is_large]);
  clock_gettime(CLOCK_MONOTONIC, &end);
  return ((double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec)) / (double)calls;
}

static bool agree(const Entry *subject, const Entry *peer) {
  const Workspace *space = workspace_of(peer->is_large);
  char *got = data[peer->is_large], *wanted = malloc(space->result_bytes);
  if (!wanted) return false;
  peer->run(memset(got, 0, space->result_bytes));
  memcpy(wanted, got, space->result_bytes);
  subject->run(memset(got, 0, space->result_bytes));
  bool agrees =
      memcmp(got + space->float_bytes, wanted + space->float_bytes, space->result_bytes - space->float_bytes) == 0;
  for (size_t i = 0; i < space->float_bytes / sizeof(float); i++)
    agrees &= fabsf(((float *)got)[i] - ((float *)wanted)[i]) <= 1e-3F * (1 + fabsf(((float *)wanted)[i]));
  free(wanted);
  return agrees;
}

/* The best of alternating rounds. */
static double speed_up(const Entry *subject, const Entry *peer) {
  const Entry *both[2] = {subject, peer};
  double best[2];
  for (int side = 0; side < 2; side++) best[side] = seconds_for(both[side], 1);
  for (int round = 0; round < ROUNDS; round++)
    for (int side = 0; side < 2; side++)
      best[side] = fmin(best[side], seconds_for(both[side], 1 + (long)(round_seconds / (best[side] + 1e-9))));
  printf(" | %9.2f | %6.2f", best[0] * 1e6, best[1] / best[0]);
  return best[1] / best[0];
}

static bool is_chosen(const char *name, char **words) {
  for (char **word = words; *word; word++)
    if (strstr(name, *word)) return true;
  return !*words;
}

/* Prints the table of the subjects with this kind of peer. False if any result is wrong. */
static bool compare_with(Role role, const char *title, char **words) {
  double logarithms = 0, least = INFINITY;
  int count = 0;
  printf("\n| %-28s |  small us |  ratio |  large us |  ratio |\n|---|--:|--:|--:|--:|\n", title);
  for (const Entry *entry = entries; entry < entries + entry_count; entry++) {
    if (entry->role != role || entry->is_large || !is_chosen(entry->name, words)) continue;
    printf("| %-28s", entry->name);
    for (int is_large = 0; is_large < 2; is_large++) {
      const Entry *subject = find(entry->name, AS_SUBJECT, is_large), *peer = find(entry->name, role, is_large);
      if (!subject || !peer || !agree(subject, peer)) {
        puts(" gives another result than its peer");
        return false;
      }
      double ratio = speed_up(subject, peer);
      logarithms += log(ratio), least = fmin(least, ratio), count++;
    }
    puts(" |");
  }
  if (count > 0) printf("\ngeometric mean %.2f, least %.2f, of %d cases\n", exp(logarithms / count), least, count);
  return true;
}

int main(int argc, char **argv) {
  (void)argc;
  for (int is_large = 0; is_large < 2; is_large++) {
    if (!(data[is_large] = aligned_alloc(64, workspace_of(is_large)->size))) return perror("bench-operations"), 1;
    workspace_of(is_large)->fill(data[is_large]);
  }
  bool is_right = compare_with(AS_PLAIN, "against plain C at -O3", argv + 1);
  is_right &= compare_with(AS_TWIN, "against raw pointers", argv + 1);
  is_right &= compare_with(AS_INTRINSICS, "against AVX2 intrinsics", argv + 1);
  return !is_right;
}
