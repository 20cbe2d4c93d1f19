#include <malloc.h>
#include <math.h>
#include <omp.h>
#include <unistd.h>

#include "contender.h"

/* glibc moves these thresholds as blocks are freed, so whether a run paid for fresh pages would depend on the cases
   before it. They are fixed, for SciPy too, where they would settle: blocks up to 32 MiB are reused. */
__attribute__((constructor)) static void fix_malloc_thresholds(void) {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

double time_contender(const Contender *contender, const Problem *problem, double budget, int least_runs) {
  omp_set_num_threads(problem->threads);
  contender->prepare(problem);
  double best = INFINITY;
  double end = omp_get_wtime() + budget;
  for (int runs = 1;; runs++, contender->discard()) {
    if (problem->operation == WRITE) unlink(problem->path);
    double start = omp_get_wtime();
    contender->run(problem);
    double stop = omp_get_wtime();
    best = fmin(best, stop - start);
    if (stop > end && runs >= least_runs) break;
  }
  contender->report(problem);
  contender->discard();
  contender->finish();
  return best;
}
