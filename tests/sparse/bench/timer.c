/* What contenders.py calls. The clock is read here, so that a time leaves Python out. */
#include <omp.h>

#include "contender.h"

void prepare_contender(const Contender *contender, const Problem *problem) {
  omp_set_num_threads(problem->threads);
  contender->prepare(problem);
}

double time_run(const Contender *contender, const Problem *problem) {
  contender->discard();
  double start = omp_get_wtime();
  contender->run(problem);
  return omp_get_wtime() - start;
}

void report_result(const Contender *contender, const Problem *problem) { contender->report(problem); }
