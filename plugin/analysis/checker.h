/* The state of one dependence check, which dependence.c drives and pair.c adds its tests to. */
#ifndef TROWEL_ANALYSIS_CHECKER_H
#define TROWEL_ANALYSIS_CHECKER_H

#include "analysis/dependence.h"
#include "analysis/footprint.h"

/* The distances, both ends excluded, at which two accesses with one stride collide. */
typedef struct {
  Node *distance, *span; /* without its constant; how far a step reaches */
  int64_t low, high;
  bool has_two_bases;
} Hazard;

typedef struct {
  const Statement *statement;
  const Loop *loop;
  Scope *varying;
  Box *box;
  Block accesses;
  Map nests; /* access -> the inner Loops around it, innermost first */
  Map measuring, tests, covers;
  LIST(Hazard *) hazards;
  Node *trips;
  bool is_independent;
  bool trusts_masks;  /* it bounds indices by their masks and types, and has no inspectors */
  bool has_two_bases; /* of the pair being checked */
  Independence result;
} Checker;

/* dependence.c */
Loops nest_of(const Checker *checker, const Statement *access);
bool share_inner_loop(const Checker *checker, const Statement *first, const Statement *second);
Node *footprints_apart(Checker *checker, const Statement *first, const Statement *second);

/* Adds to the run-time test. Declines if the condition is null or false. */
void demand(Checker *checker, Node *condition);

/* pair.c: `earlier` is made first in a step. The hazards that it collects are tested at the end. */
void check_pair(Checker *checker, const Statement *earlier, const Statement *later, bool is_swapped);
void test_hazards(Checker *checker);

#endif
