#include <math.h>
#include <omp.h>
#include <unistd.h>

#include "contender.h"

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
