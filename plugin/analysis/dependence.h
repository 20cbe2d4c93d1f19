/* Whether a lane loop may run several lanes at once. A vector step does each statement for all its lanes before the
   next statement, so it is wrong where a later statement of an earlier lane touches what an earlier statement of a
   later lane does, and one of the two writes. */
#ifndef TROWEL_ANALYSIS_DEPENDENCE_H
#define TROWEL_ANALYSIS_DEPENDENCE_H

#include "analysis/scope.h"

typedef struct {
  int lanes;                          /* the most lanes that a step may have */
  Block inspectors;                   /* lane loops that measure the range of gathered indices; they run first */
  Node *within_bases, *between_bases; /* what must hold at run time, of accesses from one pointer and from two */
} Independence;

/* The body is in the order of the vector code, and Statement.order tells the source's. The accesses in `serial` are
   made together, lane after lane. Declines if no test can make steps safe. */
Independence check_dependences(const Statement *loop, Scope *varying, const Map *serial, int lanes);

/* Declines a loop whose lanes are certain to meet. */
void decline_overlap(void) __attribute__((noreturn));

#endif
