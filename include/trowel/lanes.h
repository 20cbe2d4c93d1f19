/* Lane loops and grids. */
#ifndef TROWEL_LANES_H
#define TROWEL_LANES_H

#include "markers.h"

#ifdef TROWEL_BLAME_CALLER
#pragma GCC system_header
#endif

/* tl_each(i, m, j, n, ...) statement: up to four nested lane loops, the last axis fastest.
   Each extent is evaluated on entry to its loop and may use outer lanes. */
#define tl_each(...) TROWEL_BY_COUNT(TROWEL_EACH_, __VA_ARGS__)

/* tl_each_range(i, first, end) statement: a lane loop over [first, end). */
#define tl_each_range(lane, first, end)                                                              \
  for (tl_index trowel_end_##lane = TROWEL_CAST(tl_index, end), lane = TROWEL_CAST(tl_index, first); \
       TROWEL_MARK_LANE(lane) < trowel_end_##lane; lane++)

#define TROWEL_EACH_2(i, m) tl_each_range(i, 0, m)
#define TROWEL_EACH_4(i, m, ...) TROWEL_EACH_2(i, m) TROWEL_EACH_2(__VA_ARGS__)
#define TROWEL_EACH_6(i, m, ...) TROWEL_EACH_2(i, m) TROWEL_EACH_4(__VA_ARGS__)
#define TROWEL_EACH_8(i, m, ...) TROWEL_EACH_2(i, m) TROWEL_EACH_6(__VA_ARGS__)
#define TROWEL_EACH_1(...) TROWEL_MISUSE("tl_each takes one to four pairs of lane and extent: tl_each(i, m, j, n)");
#define TROWEL_EACH_3 TROWEL_EACH_1
#define TROWEL_EACH_5 TROWEL_EACH_1
#define TROWEL_EACH_7 TROWEL_EACH_1
#define TROWEL_EACH_9 TROWEL_EACH_1
#define TROWEL_EACH_10 TROWEL_EACH_1

/* tl_grid(p, m, q, n, ...) statement: a rectangle of independent programs on up to three axes, which are threads
   under OpenMP. Every extent is evaluated once, before any program runs. No break or return may leave it. */
#define tl_grid(...) TROWEL_BY_COUNT(TROWEL_GRID_, __VA_ARGS__)

#define TROWEL_EXTENT(program, extent) trowel_grid_##program = TROWEL_CAST(tl_index, extent)
#define TROWEL_AXIS(program) for (tl_index program = 0; program < trowel_grid_##program; program++)

/* TROWEL_FIRST_AXIS(axes, is_many, p, extents...) declares the extents and opens the loop over p. */
#ifdef _OPENMP
#define TROWEL_PRAGMA(...) _Pragma(#__VA_ARGS__)
#define TROWEL_FIRST_AXIS(axes, is_many, p, ...)                                        \
  for (tl_index __VA_ARGS__, trowel_once_##p = 1; trowel_once_##p; trowel_once_##p = 0) \
  TROWEL_PRAGMA(omp parallel for collapse(axes) schedule(guided) if (is_many)) TROWEL_AXIS(p)
#else
#define TROWEL_FIRST_AXIS(axes, is_many, p, ...) for (tl_index __VA_ARGS__, p = 0; p < trowel_grid_##p; p++)
#endif

#define TROWEL_GRID_2(p, m) TROWEL_FIRST_AXIS(1, trowel_grid_##p > 1, p, TROWEL_EXTENT(p, m))
#define TROWEL_GRID_4(p, m, q, n)                                                                               \
  TROWEL_FIRST_AXIS(2, trowel_grid_##p > 1 || trowel_grid_##q > 1, p, TROWEL_EXTENT(p, m), TROWEL_EXTENT(q, n)) \
  TROWEL_AXIS(q)
#define TROWEL_GRID_6(p, m, q, n, r, o)                                                                           \
  TROWEL_FIRST_AXIS(3, trowel_grid_##p > 1 || trowel_grid_##q > 1 || trowel_grid_##r > 1, p, TROWEL_EXTENT(p, m), \
                    TROWEL_EXTENT(q, n), TROWEL_EXTENT(r, o))                                                     \
  TROWEL_AXIS(q) TROWEL_AXIS(r)
#define TROWEL_GRID_1(...) TROWEL_MISUSE("tl_grid takes one to three pairs of program and extent: tl_grid(p, n)");
#define TROWEL_GRID_3 TROWEL_GRID_1
#define TROWEL_GRID_5 TROWEL_GRID_1
#define TROWEL_GRID_7 TROWEL_GRID_1
#define TROWEL_GRID_8 TROWEL_GRID_1

#endif
