/* The passes over a whole region, in the order that pipeline.c runs them. */
#ifndef TROWEL_LOWER_PASSES_H
#define TROWEL_LOWER_PASSES_H

#include "ir/rewrite.h"

/* Gives loops a trip count, and induction variables a closed form. */
void count_loops(Region *region);

/* Writes out dots too small to repay a call. */
void expand_small_dots(Region *region);

/* Unrolls short plain loops inside lane loops. */
void unroll_inner_loops(Region *region);

/* Replaces a load from a fixed place in a constant table by its value. */
void fold_tables(Region *region);

/* Hands a stored or loaded value straight to a later load of the same address in the same block. */
void reuse_values(Region *region);

/* Copies the loaded indices that go into a tile of pointers or offsets to a small tile first. */
void stage_indices(Region *region);

/* Replaces tiles by their formulas, and the padding of tiles by its value. */
void forward_tiles(Region *region);

/* Makes a lane loop of each row of a short nest, if its neighbours have other numbers of rows. */
void separate_few_rows(Region *region);

/* Joins neighbouring lane loops that pass a tile. */
void fuse_loops(Region *region);

/* Makes one lane loop of a loop over blocks or dense rows and the lane loop inside it. */
void merge_axes(Region *region);

/* Makes tiles as wide as the whole array, where their accesses all run along the rows. */
void untile_rows(Region *region);

/* Shortens loops and dots to the part of each tile that is read. */
void trim_to_demand(Region *region);

/* Points dots at the memory that their operands only copy, and that their sums are only copied to. */
void place_dots(Region *region);

/* Moves a loop that accumulates into a tile inside the tile's lane loop. */
void sink_accumulating_loops(Region *region);

/* Prefetches rows that a loaded index picks. */
void prefetch_rows(Region *region);

/* Vectorises each nest of lane loops. */
void lower_nests(Region *region);

/* Gives tiles room for a whole vector past their last element. */
void pad_tiles(Region *region);

/* Parts of passes that others use too. */

/* The loop with what fold_tables finds in read-only tables. */
Statement *with_constants_read(const Statement *loop);

void drop_unread_tiles(Region *region);

/* A Rewriter's on_statement that does what reuse_values does. */
bool reuse_statement(Rewriter *rewriter, Statement *statement, Block *out);
bool reuse_in_independent_loop(Rewriter *rewriter, Statement *statement, Block *out);

/* Emits every iteration of a loop with a constant count. */
void unroll(const Statement *statement, Block *out);

#endif
